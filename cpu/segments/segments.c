/* Segmented reductions on the CPU. */
#include "cpu/segments/segments.h"

#include "cpu/exact/estimate.h"
#include "cpu/reduce/fold.h"
#include "cpu/reduce/reduce.h"
#include "cpu/segments/offsets.h"
#include "cpu/segments/padded.h"
#include "cpu/threads.h"
#include "cpu/tuning.h"
#include "src/ops/rows.h"

int64_t sumac_count_windows(const struct sumac_task *task) {
  const struct sumac_offsets offsets = sumac_offsets_of(task);
  const int64_t segments = task->plan.kept.count;
  return sumac_pieces(sumac_offset(offsets, segments) - sumac_offset(offsets, 0) +
                          segments * SUMAC_SEGMENT_WEIGHT,
                      SEGMENTS_WINDOW);
}

int64_t sumac_first_segment(const struct sumac_task *task, int64_t window) {
  const struct sumac_offsets offsets = sumac_offsets_of(task);
  if (window == 0)
    return 0;
  return 1 + sumac_find_segment(offsets, 0, task->plan.kept.count - 1,
                                sumac_offset(offsets, 0) + window * SEGMENTS_WINDOW - 1,
                                SUMAC_SEGMENT_WEIGHT);
}

int64_t sumac_next_huge_segment(const struct sumac_task *task, int64_t segment) {
  const struct sumac_offsets offsets = sumac_offsets_of(task);
  const int64_t segments = task->plan.kept.count;
  /* A segment that ends within a huge one's length of here is not huge. */
  while (segment < segments) {
    int64_t next = sumac_find_segment(offsets, segment, segments,
                                      sumac_offset(offsets, segment) + SEGMENTS_HUGE, 0);
    if (next == segment)
      break;
    segment = next;
  }
  return segment;
}

void sumac_isolate_segment(const struct sumac_task *task, int64_t segment,
                           struct sumac_task *alone) {
  const int64_t begin = sumac_offset(sumac_offsets_of(task), segment);
  const int64_t end = sumac_offset(sumac_offsets_of(task), segment + 1);
  *alone = *task;
  alone->fold.offsets.data = NULL;
  struct sumac_plan *plan = &alone->plan;
  plan->origin = sumac_advance(sumac_advance(plan->origin, plan->kept.axes[0].step, segment),
                               plan->reduced.axes[0].step, begin);
  plan->kept.count = plan->kept.axes[0].extent = 1;
  plan->reduced.count = plan->reduced.axes[0].extent = end - begin;
}

static struct sumac_cursor output_of(const struct sumac_task *task, int64_t segment) {
  return sumac_advance(task->plan.origin, task->plan.kept.axes[0].step, segment);
}

/* Makes each bound the number of marks ahead of it. */
static void count_marks(const struct sumac_marks *marks, int64_t *bounds, int64_t count) {
  int64_t ahead = 0;
  for (int64_t s = 1, word = 0; s <= count; s++) {
    for (; word < bounds[s] / 64; word++)
      ahead += __builtin_popcountll(marks->words[word]);
    const int rest = (int)(bounds[s] % 64);
    bounds[s] = ahead + (rest ? __builtin_popcountll(marks->words[word] << (64 - rest)) : 0);
  }
}

/* Folds as many segments from `first` on as fit a block, and gives their number. */
static int64_t fold_batch(const struct sumac_task *task, int64_t first, int64_t most,
                          struct sumac_fold_room *room) {
  struct sumac_block *block = &room->block;
  char *all = room->all.bytes;
  const struct sumac_op *op = sumac_op_of(task);
  const struct sumac_offsets offsets = sumac_offsets_of(task);
  const struct sumac_cursor *step = &task->plan.reduced.axes[0].step;
  /* Moving the elements that count together would lose their indices. */
  const bool needs_order = sumac_is_filtered(task) && op->uses_index;
  const int64_t longest =
      needs_order ? (op->builtin ? 2 : 8) * SEGMENTS_SHORT : SEGMENTS_LONGEST_IN_BATCH;
  const int64_t capacity = sumac_is_filtered(task) && !needs_order
                               ? sumac_lesser(sumac_block_capacity(task, step), sumac_most_kept(op))
                               : sumac_block_capacity(task, step);
  const int64_t begin = sumac_offset(offsets, first);
  struct sumac_segment_batch batch;
  sumac_list_segments(offsets, first, most, longest, capacity, &batch);
  if (sumac_trim_for_padding(task, &batch, task->plan.reduced.count - begin)) {
    sumac_start_accumulators(task, output_of(task, first), all, batch.count);
    sumac_load_block(task, sumac_advance(task->plan.origin, *step, begin), step,
                     batch.bounds[batch.count], NULL, block);
    sumac_fold_padded(task->fold.bound, &batch, all, room);
    return batch.count;
  }
  int64_t *bounds = batch.bounds;
  const int64_t count = batch.count;
  /* The least of two floats takes a scalar several steps. */
  const struct sumac_row *row = sumac_row_of(op->builtin);
  const int64_t short_length = sumac_needs_centre(row) ? SEGMENTS_PADDED_CENTRED
                               : sumac_has_nan(op->input_type) && sumac_picks(row)
                                   ? SEGMENTS_SHORT / 2
                                   : SEGMENTS_SHORT;
  const bool at_once = op->fold_segments && (needs_order || bounds[count] <= count * short_length);
  const bool has_initial = sumac_has_initial(task);
  if (!at_once || has_initial || bounds[count] == 0)
    sumac_start_accumulators(task, output_of(task, first), all, count);
  if (bounds[count] == 0)
    return count;
  sumac_load_block(task, sumac_advance(task->plan.origin, *step, begin), step, bounds[count], NULL,
                   block);
  if (block->mask && !needs_order) {
    struct sumac_marks marks;
    block->run = sumac_keep_marked(task->fold.bound, block->run, block->mask, &marks, room->kept);
    block->mask = NULL;
    count_marks(&marks, bounds, count);
  }
  struct sumac_run run = block->run;
  for (int64_t s = 0; !at_once && s < count; s++) {
    sumac_aim_at_part(op, &block->run, bounds[s], bounds[s + 1], &run);
    task->fold.bound->cpu.fold(&run, all + s * op->accumulator_size);
  }
  if (at_once)
    op->fold_segments(&block->run, block->mask, bounds, count,
                      has_initial ? room->spare.bytes : all);
  if (at_once && has_initial)
    op->merge(all, room->spare.bytes, count);
  return count;
}

static void run_window(const void *context, int64_t window, void *room) {
  const struct sumac_task *task = context;
  const struct sumac_offsets offsets = sumac_offsets_of(task);
  const int64_t out_step = task->plan.kept.axes[0].step.at[SUMAC_OUT];
  const int64_t most = sumac_lesser(SEGMENTS_BATCH, sumac_most_outputs(task));
  const int64_t last = sumac_first_segment(task, window + 1);
  char *all = ((struct sumac_fold_room *)room)->all.bytes;
  for (int64_t segment = sumac_first_segment(task, window), count = 0; segment < last;
       segment += count) {
    count = fold_batch(task, segment, sumac_lesser(most, last - segment), room);
    if (count == 0) {
      const int64_t begin = sumac_offset(offsets, segment);
      const int64_t end = sumac_offset(offsets, segment + 1);
      count = 1;
      if (end - begin > SEGMENTS_HUGE)
        continue;
      sumac_start_accumulators(task, output_of(task, segment), all, 1);
      sumac_fold_along(task, task->plan.origin, begin, end, all, room);
    }
    sumac_store_results(task, SUMAC_OUT, output_of(task, segment).at[SUMAC_OUT], out_step, NULL,
                        all, count);
  }
}

static sumac_status reduce_segments(struct sumac_context *context, const struct sumac_task *task) {
  struct sumac_cpu_scratch *scratch = sumac_scratch_of(context);
  const int64_t segments = task->plan.kept.count;
  int64_t huge = sumac_next_huge_segment(task, 0);
  /* Before any output is written. */
  sumac_status status =
      huge < segments ? sumac_reserve(context, &scratch->partials, REDUCE_PARTIAL_BYTES) : SUMAC_OK;
  for (; !status && huge < segments; huge = sumac_next_huge_segment(task, huge + 1)) {
    struct sumac_task alone;
    sumac_isolate_segment(task, huge, &alone);
    status = sumac_cpu_reduce(context, &alone);
  }
  if (!status) {
    const int64_t windows = sumac_count_windows(task);
    sumac_cpu_for(scratch, windows, sumac_cost(task, windows * SEGMENTS_WINDOW), run_window, task);
  }
  return status;
}

sumac_status sumac_cpu_segments(struct sumac_context *context, const struct sumac_task *task) {
  const sumac_status status = sumac_cpu_check_offsets(context, task);
  if (status)
    return status;
  return sumac_op_of(task)->exact &&
                 task->plan.kept.count > task->plan.reduced.count / EXACT_SHORT_SUM
             ? sumac_estimate_first(context, task, reduce_segments)
             : reduce_segments(context, sumac_leave_nans_to_kernel(
                                            sumac_scratch_of(context), task,
                                            task->plan.reduced.count /
                                                sumac_greater(task->plan.kept.count, 1)));
}
