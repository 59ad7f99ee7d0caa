/* Top-k in pieces, for operands that the executor cannot reach and lines that are too long. */
#include "src/run/topk.h"

#include "cpu/executor.h"
#include "cpu/topk/topk.h"
#include "offload/topk/topk.h"
#include "src/core/planner.h"
#include "src/run/pieces.h"
#include "src/run/settings.h"
#include "src/run/stage.h"
#include <string.h>

/* Bytes that one element of the array takes in staging. */
static int64_t staged_size(struct sumac_site site, struct sumac_array array) {
  return array.data && array.device != site.executor ? (int64_t)sumac_type_size(array.type) : 0;
}

/* Gives the task room for one output at the stage's executor, if it lives elsewhere. */
static sumac_status stage_slots(struct sumac_stage *stage, struct sumac_topk_task *task, int port,
                                struct sumac_array *array, int64_t *slot_step,
                                struct sumac_copy *back) {
  if (!staged_size(stage->site, *array))
    return SUMAC_OK;
  struct sumac_plan slots = {task->plan.origin, task->plan.kept, {.count = task->k, .rank = 1}};
  slots.reduced.axes[0].extent = task->k;
  slots.reduced.axes[0].step.at[port] = *slot_step;
  const sumac_status status = sumac_stage_output(
      stage, &slots, port, array, sumac_make_conversion(array->type, array->type), false, back);
  task->plan.origin = slots.origin;
  task->plan.kept = slots.kept;
  *slot_step = slots.reduced.axes[0].step.at[port];
  return status;
}

/* Staged outputs on their way home. */
struct delivery {
  int value_home, index_home;
  struct sumac_copy values, indices;
};

static sumac_status stage_outputs(struct sumac_stage *stage, struct sumac_topk_task *task,
                                  struct delivery *delivery) {
  delivery->value_home = task->values.device;
  delivery->index_home = task->indices.device;
  delivery->values.to = delivery->indices.to = NULL;
  const sumac_status status =
      stage_slots(stage, task, SUMAC_OUT, &task->values, &task->value_step, &delivery->values);
  return status ? status
                : stage_slots(stage, task, SUMAC_TOPK_INDICES, &task->indices, &task->index_step,
                              &delivery->indices);
}

static sumac_status deliver(struct sumac_workspace *workspace, const struct delivery *delivery) {
  sumac_status status = SUMAC_OK;
  if (delivery->values.to)
    status = sumac_run_copy(workspace, delivery->value_home, &delivery->values);
  if (!status && delivery->indices.to)
    status = sumac_run_copy(workspace, delivery->index_home, &delivery->indices);
  return status;
}

static sumac_status execute(struct sumac_workspace *workspace, int executor,
                            const struct sumac_topk_task *task) {
  if (executor == SUMAC_HOST)
    return sumac_cpu_topk(task, sumac_settings.isa, &workspace->cpu.partials);
  struct sumac_device *device;
  const sumac_status status = sumac_open_device(workspace, executor, &device);
  return status ? status : sumac_offload_topk(device, task);
}

/* Runs a task whose staged operands fit at once, and leaves it changed. */
static sumac_status run_piece(struct sumac_workspace *workspace, struct sumac_site site,
                              struct sumac_topk_task *piece) {
  struct sumac_stage stage = {workspace, site, 0};
  struct delivery delivery;
  const bool across = sumac_runs_across(&piece->plan);
  sumac_status status = SUMAC_OK;
  if (staged_size(site, piece->x))
    status = sumac_stage_input(&stage, &piece->plan, SUMAC_X, &piece->x, piece->x.type, across);
  if (!status && staged_size(site, piece->mask))
    status =
        sumac_stage_input(&stage, &piece->plan, SUMAC_MASK, &piece->mask, piece->mask.type, across);
  if (!status)
    status = stage_outputs(&stage, piece, &delivery);
  if (!status)
    status = execute(workspace, site.executor, piece);
  return status ? status : deliver(workspace, &delivery);
}

/* A sorted list in host memory. An index of -1 ends it early. */
struct ranking {
  int64_t indices[SUMAC_MAX_K];
  uint64_t values[SUMAC_MAX_K]; /* room for elements of the input's size, packed */
};

static uint64_t key_of_slot(const struct sumac_key_order *order, const struct ranking *ranking,
                            int64_t slot) {
  const int size = (int)order->size;
  return sumac_key64(order, sumac_read_bits(ranking->values, slot, size), size, order->infinity);
}

/* Writes the best k of a, which has k slots, and b, which has `b_slots`. */
static void merge(const struct sumac_topk_task *task, struct ranking *to, const struct ranking *a,
                  const struct ranking *b, int64_t b_slots) {
  const int size = (int)task->order.size;
  for (int64_t i = 0, j = 0; i + j < task->k;) {
    bool takes_b = j < b_slots && b->indices[j] >= 0;
    if (takes_b && a->indices[i] >= 0) {
      const uint64_t a_key = key_of_slot(&task->order, a, i);
      const uint64_t b_key = key_of_slot(&task->order, b, j);
      takes_b = b_key > a_key || (b_key == a_key && b->indices[j] < a->indices[i]);
    }
    const struct ranking *from = takes_b ? b : a;
    const int64_t slot = i + j, source = takes_b ? j++ : i++;
    to->indices[slot] = from->indices[source];
    memcpy((char *)to->values + slot * size, (const char *)from->values + source * size,
           (size_t)size);
  }
}

/* Writes a ranking to the outputs of a task of one line. */
static sumac_status write_ranking(struct sumac_workspace *workspace, struct sumac_site site,
                                  struct sumac_topk_task *line, const struct ranking *ranking) {
  site.executor = SUMAC_HOST;
  struct sumac_stage stage = {workspace, site, 0};
  struct delivery delivery;
  const sumac_status status = stage_outputs(&stage, line, &delivery);
  if (status)
    return status;
  const int64_t size = line->order.size, *at = line->plan.origin.at;
  for (int64_t slot = 0; slot < line->k; slot++) {
    if (line->values.data)
      memcpy((char *)line->values.data + (at[SUMAC_OUT] + slot * line->value_step) * size,
             (const char *)ranking->values + slot * size, (size_t)size);
    if (line->indices.data)
      ((int64_t *)line->indices.data)[at[SUMAC_TOPK_INDICES] + slot * line->index_step] =
          ranking->indices[slot];
  }
  return deliver(workspace, &delivery);
}

/* Ranks one line in pieces of at most `limit` elements, and merges their rankings on the host. */
static sumac_status run_long_line(struct sumac_workspace *workspace, struct sumac_site site,
                                  struct sumac_topk_task *line, int64_t limit) {
  struct sumac_buffer *spare = &workspace->host[SUMAC_HOST_SPARE];
  sumac_status status = sumac_host_reserve(spare, 3 * sizeof(struct ranking));
  if (status)
    return status;
  struct ranking *best = spare->data, *merged = best + 1, *latest = best + 2;
  const int size = (int)line->order.size;
  for (int64_t slot = 0; slot < line->k; slot++) {
    best->indices[slot] = -1;
    memcpy((char *)best->values + slot * size, &line->identity, (size_t)size);
  }

  for (int64_t done = 0; done < line->plan.reduced.count;) {
    struct sumac_topk_task piece = *line;
    sumac_cut(&line->plan.reduced, done, limit, &piece.plan.reduced, &piece.plan.origin);
    done += piece.plan.reduced.count;
    piece.k = sumac_lesser(line->k, piece.plan.reduced.count);
    piece.values = (struct sumac_array){latest->values, line->x.type, SUMAC_HOST};
    piece.indices = (struct sumac_array){latest->indices, SUMAC_I64, SUMAC_HOST};
    piece.value_step = piece.index_step = 1;
    piece.plan.origin.at[SUMAC_OUT] = piece.plan.origin.at[SUMAC_TOPK_INDICES] = 0;
    status = run_piece(workspace, site, &piece);
    if (status)
      return status;
    merge(line, merged, best, latest, piece.k);
    struct ranking *const stale = best;
    best = merged;
    merged = stale;
  }
  return write_ranking(workspace, site, line, best);
}

sumac_status sumac_run_topk(struct sumac_workspace *workspace, struct sumac_site site,
                            const struct sumac_topk_task *task) {
  const int64_t element_bytes = staged_size(site, task->x) + staged_size(site, task->mask);
  const int64_t slot_bytes = staged_size(site, task->values) + staged_size(site, task->indices);
  const int64_t length = task->plan.reduced.count;
  int64_t longest = site.executor == SUMAC_HOST ? INT64_MAX : SUMAC_TOPK_LONGEST_LINE;
  if (element_bytes)
    longest = (SUMAC_STAGE_BYTES - (int64_t)sizeof(struct ranking)) / element_bytes;

  int64_t lines_at_once = 1;
  if (length <= longest) {
    const int64_t line_bytes = length * element_bytes + task->k * slot_bytes;
    lines_at_once = line_bytes ? SUMAC_STAGE_BYTES / line_bytes : task->plan.kept.count;
  }
  sumac_status status =
      lines_at_once < task->plan.kept.count ? sumac_reserve_stage(workspace, site) : SUMAC_OK;
  for (int64_t done = 0; !status && done < task->plan.kept.count;) {
    struct sumac_topk_task piece = *task;
    sumac_cut(&task->plan.kept, done, lines_at_once, &piece.plan.kept, &piece.plan.origin);
    done += piece.plan.kept.count;
    status = length <= longest ? run_piece(workspace, site, &piece)
                               : run_long_line(workspace, site, &piece, longest);
  }
  return status;
}
