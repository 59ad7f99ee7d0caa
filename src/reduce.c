/* The general calls that take an operator. */
#include "src/call.h"
#include "src/device_shortcut.h"
#include "src/shortcut.h"
#include <string.h>
#include <sumac/scan.h>

static sumac_status run_reduction(void *job, struct sumac_workspace *workspace) {
  return sumac_run_reduction(workspace, ((struct sumac_job *)job)->site, sumac_task_of(job));
}

static sumac_status run_segments(void *job, struct sumac_workspace *workspace) {
  return sumac_run_segments(workspace, ((struct sumac_job *)job)->site, sumac_task_of(job));
}

static sumac_status run_scan(void *job, struct sumac_workspace *workspace) {
  return sumac_run_scan(workspace, ((struct sumac_job *)job)->site, sumac_task_of(job));
}

static sumac_status submit(sumac_queue *q, struct sumac_call call, sumac_job_function *run) {
  struct sumac_job job;
  call.q = q;
  sumac_status status = sumac_prepare(&call, &job);
  if (status || job.check_only)
    return status;
  return sumac_submit(q, run, &job,
                      job.has_initial ? sizeof job : offsetof(struct sumac_job, initial));
}

static bool is_plain(const sumac_view *view, int rank, sumac_type type) {
  return view->rank == rank && view->type == type && type <= SUMAC_CF64 && !view->problem &&
         (view->memory == SUMAC_MEMORY_AUTO || view->memory == SUMAC_MEMORY_HOST);
}

static bool are_defaults(const sumac_options *options) {
  static const sumac_options defaults = {.size = sizeof defaults};
  return !options ||
         (options->size == sizeof defaults && memcmp(options, &defaults, sizeof defaults) == 0);
}

/* The call that NAME_reduce() makes for a user's operator from numbers to a number. */
static bool try_shortcut(const sumac_op *op, const sumac_view *x, const sumac_view *out) {
  if (!op || op->version != SUMAC_DESCRIPTOR_VERSION || op->builtin || op->expression_rank ||
      op->inputs != 1 || op->arguments_size || !(op->shapes & SUMAC_SHAPE_ALL))
    return false;
  if (!is_plain(x, 1, op->input_type) || x->strides[0] != 1 || !is_plain(out, 0, op->result_type))
    return false;

  const struct sumac_run run = {{x->data, x->data}, x->extents[0], 0, 1, NULL};
  return sumac_read_settings() == SUMAC_OK && sumac_allows_shortcuts() &&
         sumac_try_shortcut(op, op->cpu[sumac_settings.isa]->fold, &run, out->data);
}

sumac_status sumac_reduce(sumac_queue *q, const sumac_op *op, sumac_view x, sumac_view out,
                          const sumac_options *options) {
  sumac_status status = SUMAC_OK;
  if (are_defaults(options) && ((!q && try_shortcut(op, &x, &out)) ||
                                sumac_try_device_shortcut(q, op, &x, &out, NULL, &status)))
    return status;
  return submit(q,
                (struct sumac_call){.name = "reduce",
                                    .op = op,
                                    .x = &x,
                                    .out = &out,
                                    .options = options,
                                    .shape = SUMAC_SHAPE_AXES},
                run_reduction);
}

sumac_status sumac_accumulate(sumac_queue *q, const sumac_op *op, sumac_view x,
                              sumac_view accumulators, const sumac_options *options) {
  return submit(q,
                (struct sumac_call){.name = "accumulate",
                                    .op = op,
                                    .x = &x,
                                    .out = &accumulators,
                                    .options = options,
                                    .shape = SUMAC_SHAPE_AXES,
                                    .raw = true},
                run_reduction);
}

sumac_status sumac_reduce_segments(sumac_queue *q, const sumac_op *op, sumac_view x,
                                   sumac_view offsets, sumac_view out,
                                   const sumac_options *options) {
  return submit(q,
                (struct sumac_call){.name = "segments",
                                    .op = op,
                                    .x = &x,
                                    .out = &out,
                                    .offsets = &offsets,
                                    .options = options,
                                    .shape = SUMAC_SHAPE_SEGMENTS},
                run_segments);
}

sumac_status sumac_inclusive_scan(sumac_queue *q, const sumac_op *op, sumac_view x, sumac_view out,
                                  const sumac_options *options) {
  return submit(q,
                (struct sumac_call){.name = "inclusive scan",
                                    .op = op,
                                    .x = &x,
                                    .out = &out,
                                    .options = options,
                                    .shape = SUMAC_SHAPE_SCAN},
                run_scan);
}

sumac_status sumac_exclusive_scan(sumac_queue *q, const sumac_op *op, sumac_view x, sumac_view out,
                                  const sumac_options *options) {
  return submit(q,
                (struct sumac_call){.name = "exclusive scan",
                                    .op = op,
                                    .x = &x,
                                    .out = &out,
                                    .options = options,
                                    .shape = SUMAC_SHAPE_SCAN,
                                    .exclusive = true},
                run_scan);
}
