#include "src/run/pass.h"

#include <math.h>

static sumac_status reduce_terms(struct sumac_stage stage, struct sumac_task task,
                                 const struct sumac_pass *pass, double *results) {
  task.pass.terms = pass;
  task.pass.results = results;
  return sumac_run_directly(stage, &task);
}

static sumac_status get_reply(struct sumac_stage stage, double **results) {
  return sumac_get_reply(stage.workspace, stage.site.executor, SUMAC_PASS_TERMS * sizeof **results,
                         (void **)results);
}

static bool is_identity_of_end(const struct sumac_pass_term *term, double result) {
  return term->opposite && result == (term->combine == SUMAC_PASS_LEAST ? INFINITY : -INFINITY);
}

/* A maximum of -inf had no element only if the minimum is +inf, which a second pass finds out. */
SUMAC_OWN_FRAME static sumac_status
mark_empty_ends(struct sumac_stage stage, const struct sumac_task *task, double *results) {
  const struct sumac_pass *pass = task->pass.terms;
  sumac_status status = sumac_wait(stage.workspace);
  struct sumac_pass opposite = *pass;
  opposite.term_count = 0;
  for (int i = 0; !status && i < pass->term_count; i++) {
    struct sumac_pass_term term = pass->terms[i];
    if (!is_identity_of_end(&term, results[i]))
      continue;
    term.kernels = term.opposite;
    term.combine = term.combine == SUMAC_PASS_LEAST ? SUMAC_PASS_GREATEST : SUMAC_PASS_LEAST;
    term.slot = i;
    opposite.terms[opposite.term_count++] = term;
  }
  if (opposite.term_count == 0)
    return status;
  double *other_ends;
  status = get_reply(stage, &other_ends);
  if (!status)
    status = reduce_terms(stage, *task, &opposite, other_ends);
  if (!status)
    status = sumac_wait(stage.workspace);
  for (int i = 0; !status && i < opposite.term_count; i++)
    if (is_identity_of_end(&opposite.terms[i], other_ends[i]))
      results[opposite.terms[i].slot] = NAN;
  return status;
}

static bool may_have_empty_ends(const struct sumac_pass *pass) {
  for (int i = 0; pass->skip_nan && i < pass->term_count; i++)
    if (pass->terms[i].opposite)
      return true;
  return false;
}

/* The end of the terms from `first` on that have adjacent slots. */
static int end_of_run(const struct sumac_pass *pass, int first) {
  int end = first + 1;
  while (end < pass->term_count && pass->terms[end].slot == pass->terms[end - 1].slot + 1)
    end++;
  return end;
}

static sumac_status send_run(struct sumac_stage stage, const struct sumac_port *out, int64_t slot,
                             const double *results, int count) {
  if (stage.site.executor == SUMAC_HOST)
    return sumac_send(stage, out, slot * out->slot_step, results, SUMAC_F64, count);
  const struct sumac_axis line = {.extent = count,
                                  .step = {{[SUMAC_X] = 1, [SUMAC_OUT] = out->slot_step}}};
  return sumac_start_transfer(
      stage.workspace,
      &(struct sumac_transfer){out->device, true, sumac_element_at(out, slot * out->slot_step),
                               results, sumac_make_conversion(SUMAC_F64, out->type),
                               .space = {count, 1, {line}}});
}

sumac_status sumac_run_pass(struct sumac_stage stage, const struct sumac_task *task) {
  const struct sumac_pass *pass = task->pass.terms;
  const struct sumac_port *out = &task->ports[SUMAC_OUT];
  const bool marks_ends = may_have_empty_ends(pass);
  if (out->device == stage.site.executor && out->type == SUMAC_F64 && out->slot_step == 1 &&
      !marks_ends && end_of_run(pass, 0) == pass->term_count)
    return reduce_terms(stage, *task, pass, sumac_element_at(out, pass->terms[0].slot));
  double *results;
  sumac_status status = get_reply(stage, &results);
  if (!status)
    status = reduce_terms(stage, *task, pass, results);
  if (!status && marks_ends)
    status = mark_empty_ends(stage, task, results);
  for (int first = 0; first < pass->term_count && !status; first = end_of_run(pass, first))
    status = send_run(stage, out, pass->terms[first].slot, &results[first],
                      end_of_run(pass, first) - first);
  return status;
}
