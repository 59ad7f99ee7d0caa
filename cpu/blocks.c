#include "cpu/blocks.h"

#include "cpu/convert/convert.h"
#include "cpu/convert/drop.h"
#include "cpu/tuning.h"
#include <string.h>

const int64_t sumac_same_index[SUMAC_MOST_COLUMNS] = {0};

bool sumac_drops_elements(const struct sumac_task *task) {
  return task->ports[SUMAC_MASK].data || task->fold.skip_nan;
}

static bool fills_elements(const struct sumac_task *task) {
  return sumac_drops_elements(task) && sumac_has_filler(sumac_op_of(task));
}

bool sumac_is_filtered(const struct sumac_task *task) {
  return sumac_drops_elements(task) && !fills_elements(task);
}

static bool reads_in_place(const struct sumac_task *task, int input,
                           const struct sumac_cursor *step) {
  const struct sumac_op *op = sumac_op_of(task);
  return !op->expression_rank && step->at[input] == 1 && task->ports[input].conversion.count == 0;
}

static bool masks_in_place(const struct sumac_task *task, const struct sumac_cursor *step) {
  const struct sumac_port *mask = &task->ports[SUMAC_MASK];
  return !task->fold.skip_nan &&
         (!mask->data || (step->at[SUMAC_MASK] == 1 && sumac_port_size(mask) == 1));
}

int64_t sumac_packed_capacity(const struct sumac_task *task) {
  const struct sumac_port *mask = &task->ports[SUMAC_MASK];
  return SUMAC_BLOCK_BYTES /
         sumac_greater(sumac_op_of(task)->input_size, mask->data ? sumac_port_size(mask) : 1);
}

static bool all_read_in_place(const struct sumac_task *task, const struct sumac_cursor *step) {
  bool all = !fills_elements(task);
  for (int input = 0; input < sumac_op_of(task)->inputs; input++)
    all &= reads_in_place(task, input, step);
  return all;
}

int64_t sumac_block_capacity(const struct sumac_task *task, const struct sumac_cursor *step) {
  return all_read_in_place(task, step) && masks_in_place(task, step) ? INT64_MAX
                                                                     : sumac_packed_capacity(task);
}

bool sumac_rows_follow(const struct sumac_task *task, const struct sumac_cursor *step,
                       int64_t width, const struct sumac_cursor *pitch) {
  bool follow = sumac_block_capacity(task, step) == INT64_MAX &&
                (!task->ports[SUMAC_MASK].data || pitch->at[SUMAC_MASK] == width);
  for (int input = 0; input < sumac_op_of(task)->inputs; input++)
    follow &= pitch->at[input] == width;
  return follow;
}

/* Where a block's elements are in the task's arrays. */
struct box {
  struct sumac_cursor first;
  const struct sumac_cursor *step;
  int64_t width;
  const struct sumac_rows *rows, *layers, *stacks; /* each repeats the one before */
  bool packs_all;
};

static const struct sumac_rows just_one = {.count = 1};

/* Whether rows lie along an axis of the space, and if so, the step to what follows them in it. */
static bool find_sequel(const struct sumac_space *space, const struct sumac_rows *rows, int port,
                        int64_t *step) {
  for (const struct sumac_axis *axis = space->axes, *end = axis + space->rank; axis < end; axis++)
    if (memcmp(&axis->step, &rows->step, sizeof rows->step) == 0 &&
        (rows->count < axis->extent || axis + 1 < end)) {
      *step =
          rows->count < axis->extent ? rows->count * axis->step.at[port] : axis[1].step.at[port];
      return true;
    }
  return false;
}

/* How far on the next block is likely to be. Blocks go through the reduced space first. */
static int64_t step_to_next(const struct sumac_task *task, const struct box *box, int port) {
  const struct sumac_plan *plan = &task->plan;
  const struct sumac_rows *outer = box->stacks->count > 1   ? box->stacks
                                   : box->layers->count > 1 ? box->layers
                                                            : box->rows;
  int64_t step = plan->kept.axes[0].step.at[port];
  (void)(find_sequel(&plan->reduced, outer, port, &step) ||
         find_sequel(&plan->kept, box->rows, port, &step) ||
         find_sequel(&plan->kept, &(struct sumac_rows){box->width, *box->step}, port, &step));
  return step;
}

/* The processor does not foresee a jump to the next block, and stops fetching while a kernel works
 * on this one. So this asks for the same rows, `next` elements on. */
static void ask_for_next(struct sumac_matrix from, int64_t width, int64_t rows, int64_t next,
                         int size) {
  if (from.step != 1 || width * size < 64)
    return;
  for (int64_t row = 0; row < rows; row++)
    for (int64_t byte = 0; byte < width * size + 32; byte += 64)
      __builtin_prefetch(
          (void *)((uintptr_t)from.data + (uintptr_t)((next + row * from.pitch) * size + byte)), 0,
          2);
}

/* The levels of a box in one port, the first of which a converting copy takes whole. */
struct levels {
  int64_t width;
  struct level {
    int64_t count, from, to;
  } at[3];
};

/* Long slabs are read in the order of memory. A copy of a few short rows costs less than its call,
 * so then the longest level comes first. */
static struct levels levels_of(const struct box *box, int port, int size) {
  const int64_t each = box->width * box->rows->count;
  struct levels levels = {
      box->width,
      {{box->rows->count, box->rows->step.at[port], box->width},
       {box->layers->count, box->layers->step.at[port], each},
       {box->stacks->count, box->stacks->step.at[port], each * box->layers->count}}};
  const int longest = box->stacks->count > box->layers->count ? 2 : 1;
  struct level first = levels.at[0];
  if (box->step->at[port] != 1 || box->width == 1)
    return levels;
  if (sumac_copies_by_slabs(levels.at[1].count, levels.at[1].from, first.from, size)) {
    levels.at[0] = levels.at[1];
    levels.at[1] = first;
    return levels;
  }
  if (each * size >= COLUMNS_LEAST_COPY_BYTES || levels.at[longest].count < 2 * first.count)
    return levels;
  if (first.from == box->width) {
    levels.width = each;
    first.count = 1;
  }
  levels.at[0] = levels.at[longest];
  levels.at[longest] = first;
  return levels;
}

/* Gathers one port of the block into its buffer. Only adjacent elements convert in vectors. */
static void pack(const struct sumac_task *task, int port, const struct box *box,
                 struct sumac_block *block) {
  const struct sumac_port *array = &task->ports[port];
  const struct sumac_conversion *conversion = &array->conversion;
  const struct sumac_conversion copy = sumac_copy_of(conversion->from_size);
  const struct levels levels = levels_of(box, port, copy.from_size);
  const struct level rows = levels.at[0], layers = levels.at[1], stacks = levels.at[2];
  const int64_t width = levels.width;
  struct sumac_matrix from = {NULL, box->step->at[port], rows.from};
  const bool converts_later =
      conversion->count && (from.step != 1 || (width * copy.from_size < 256 &&
                                               (rows.from != width || rows.to != width)));
  const struct sumac_conversion *now = converts_later ? &copy : conversion;
  char *to = converts_later ? block->unconverted.bytes : block->buffers[port].bytes;
  const bool jumps = block->run.fetch != SUMAC_FROM_CACHE && rows.count > 1 && rows.from != width;
  const int64_t next = jumps ? step_to_next(task, box, port) : 0;
  for (int64_t stack = 0; stack < stacks.count; stack++)
    for (int64_t layer = 0; layer < layers.count; layer++) {
      const int64_t place = stack * stacks.to + layer * layers.to;
      from.data =
          sumac_element_at(array, box->first.at[port] + stack * stacks.from + layer * layers.from);
      sumac_cpu_convert_rows((struct sumac_matrix){to + place * now->to_size, 1, rows.to}, from,
                             width, rows.count, now);
      if (jumps)
        ask_for_next(from, width, rows.count, next, copy.from_size);
    }
  /* As much of a long run as can be on its way at once. */
  if (block->run.fetch != SUMAC_FROM_CACHE && !jumps && layers.count * stacks.count == 1)
    ask_for_next(from, sumac_lesser(width * rows.count, BYTES_IN_FLIGHT / copy.from_size), 1,
                 width * rows.count, copy.from_size);
  if (converts_later)
    sumac_cpu_convert(block->buffers[port].bytes, 1, to, 1,
                      width * rows.count * layers.count * stacks.count, conversion);
}

static void load_mask(const struct sumac_task *task, const struct box *box, bool packs,
                      struct sumac_block *block) {
  const struct sumac_port *mask = &task->ports[SUMAC_MASK];
  if (!sumac_drops_elements(task) || (!packs && masks_in_place(task, box->step))) {
    block->mask = sumac_element_at(mask, box->first.at[SUMAC_MASK]);
    return;
  }
  block->mask = (const uint8_t *)block->buffers[SUMAC_MASK].bytes;
  block->rows.step.at[SUMAC_MASK] = box->width;
  if (mask->data)
    pack(task, SUMAC_MASK, box, block);
  else
    memset(block->buffers[SUMAC_MASK].bytes, 1, (size_t)(box->width * block->rows.count));
}

static void evaluate(const struct sumac_task *task, const struct box *box,
                     struct sumac_block *block) {
  const struct sumac_operator *bound = task->fold.bound;
  const size_t row_bytes = (size_t)(box->width * bound->op.input_size);
  for (int64_t layer = 0, row = 0; layer < box->layers->count; layer++) {
    struct sumac_cursor start = sumac_advance(box->first, box->layers->step, layer);
    for (const int64_t end = row + box->rows->count; row < end; row++) {
      void *values[SUMAC_MAX_INPUTS];
      for (int input = 0; input < bound->op.inputs; input++) {
        values[input] = block->buffers[input].bytes + (size_t)row * row_bytes;
        if (block->mask)
          memset(values[input], 0, row_bytes);
      }
      bound->cpu.evaluate(
          &start, box->step, box->width,
          task->ports[SUMAC_MASK].data ? block->mask + row * block->rows.step.at[SUMAC_MASK] : NULL,
          bound->arguments, values);
      start = sumac_advance(start, box->rows->step, 1);
    }
  }
}

static void drop_nans(const struct sumac_op *op, int input, struct sumac_block *block) {
  const int64_t pitch = block->rows.step.at[input];
  const int64_t rows = pitch == block->run.count ? 1 : block->rows.count;
  const int64_t width = block->run.count * block->rows.count / rows;
  for (int64_t row = 0; row < rows; row++)
    sumac_drop_nans((uint8_t *)block->buffers[SUMAC_MASK].bytes + row * width,
                    (const char *)block->run.input[input] + row * pitch * op->input_size,
                    op->input_type, width);
}

/* It leaves the input's rows in its buffer, one behind the other. */
static void fill_dropped(const struct sumac_task *task, const struct box *box, int input,
                         struct sumac_block *block) {
  const struct sumac_op *op = sumac_op_of(task);
  int64_t *pitch = block->rows.step.at;
  const int64_t count = block->run.count, size = op->input_size;
  const bool is_dense = pitch[input] == count && (!block->mask || pitch[SUMAC_MASK] == count);
  const int64_t rows = is_dense ? 1 : block->rows.count;
  const int64_t width = count * block->rows.count / rows;
  const uint64_t filler = sumac_filler_of(op);
  const struct sumac_matrix from = {(char *)block->run.input[input], 1, pitch[input]};
  const bool jumps = block->run.fetch != SUMAC_FROM_CACHE && rows > 1;
  if (jumps && from.data != block->buffers[input].bytes)
    ask_for_next(from, width, rows, step_to_next(task, box, input), (int)size);
  if (jumps && input == 0 && block->mask && pitch[SUMAC_MASK] != count)
    ask_for_next((struct sumac_matrix){(char *)block->mask, 1, pitch[SUMAC_MASK]}, width, rows,
                 step_to_next(task, box, SUMAC_MASK), 1);
  for (int64_t row = 0; row < rows; row++)
    sumac_fill_dropped(block->buffers[input].bytes + row * width * size,
                       from.data + row * from.pitch * size, op->input_type,
                       block->mask ? block->mask + row * pitch[SUMAC_MASK] : NULL, filler, width);
  block->run.input[input] = block->buffers[input].bytes;
  pitch[input] = count;
}

/* One core of a Xeon reads memory faster in several sweeps than in one, and an EPYC's slower. */
static bool prefers_one_sweep(void) {
#if defined(__x86_64__)
  return __builtin_cpu_is("amd");
#else
  return false;
#endif
}

enum sumac_fetch sumac_fetch_for(const struct sumac_task *task) {
  /* Segments share one line of elements. */
  const int64_t lines = task->fold.offsets.data ? 1 : task->plan.kept.count;
  if (sumac_cost(task, lines * task->plan.reduced.count) <= CACHED_BYTES)
    return SUMAC_FROM_CACHE;
  return prefers_one_sweep() ? SUMAC_FROM_MEMORY_IN_ORDER : SUMAC_FROM_MEMORY_IN_SWEEPS;
}

/* If `dense`, rows stay where they are only if they follow each other. */
static void load(const struct sumac_task *task, const struct box *box, bool dense,
                 struct sumac_block *block) {
  const struct sumac_op *op = sumac_op_of(task);
  const bool fills = fills_elements(task);
  const bool joins = dense || (fills && box->width * op->input_size < COLUMNS_FILLED_ROW_BYTES);
  bool packs[SUMAC_MASK + 1];
  for (int port = 0; port <= SUMAC_MASK; port++)
    packs[port] = box->packs_all || box->layers->count > 1 ||
                  (joins && box->rows->count > 1 && box->rows->step.at[port] != box->width);
  block->run = (struct sumac_run){.count = box->width,
                                  .index = box->first.at[SUMAC_INDEX],
                                  .index_step = box->step->at[SUMAC_INDEX],
                                  .arguments = sumac_op_arguments(task->fold.bound),
                                  .fetch = sumac_fetch_for(task)};
  block->rows = (struct sumac_rows){box->rows->count * box->layers->count * box->stacks->count,
                                    box->rows->step};
  /* A lone input's NaNs are replaced with no mask in between. */
  const bool needs_mask = !fills || op->inputs > 1 || task->ports[SUMAC_MASK].data;
  block->mask = NULL;
  if (needs_mask)
    load_mask(task, box, packs[SUMAC_MASK], block);
  if (op->expression_rank)
    evaluate(task, box, block);
  for (int input = 0; input < op->inputs; input++) {
    if (!packs[input] && reads_in_place(task, input, box->step)) {
      block->run.input[input] = sumac_element_at(&task->ports[input], box->first.at[input]);
    } else {
      block->run.input[input] = block->buffers[input].bytes;
      block->rows.step.at[input] = box->width;
      if (!op->expression_rank)
        pack(task, input, box, block);
    }
    if (task->fold.skip_nan && needs_mask)
      drop_nans(op, input, block);
  }
  for (int input = 0; fills && input < op->inputs; input++)
    fill_dropped(task, box, input, block);
  if (fills)
    block->mask = NULL;
  if (block->run.input[SUMAC_X] == block->buffers[SUMAC_X].bytes)
    block->run.fetch = SUMAC_FROM_CACHE;
}

void sumac_load_block(const struct sumac_task *task, struct sumac_cursor first,
                      const struct sumac_cursor *step, int64_t width, const struct sumac_rows *rows,
                      struct sumac_block *block) {
  load(task,
       &(struct box){first, step, width, rows ? rows : &just_one, &just_one, &just_one, false},
       false, block);
}

void sumac_load_dense_block(const struct sumac_task *task, struct sumac_cursor first,
                            const struct sumac_cursor *step, int64_t width,
                            const struct sumac_rows *rows, const struct sumac_rows *layers,
                            struct sumac_block *block) {
  load(task, &(struct box){first, step, width, rows, layers ? layers : &just_one, &just_one, false},
       true, block);
}

void sumac_load_box(const struct sumac_task *task, struct sumac_cursor first,
                    const struct sumac_cursor *step, int64_t width, const struct sumac_rows rows[3],
                    struct sumac_block *block) {
  load(task, &(struct box){first, step, width, &rows[0], &rows[1], &rows[2], true}, true, block);
}

void sumac_take_rows(const struct sumac_space *space, int axis, int64_t begin, int64_t most,
                     struct sumac_rows *rows, struct sumac_rows *layers) {
  const struct sumac_axis *inner = &space->axes[axis];
  const int64_t left = inner->extent - (axis + 1 < space->rank ? begin % inner->extent : begin);
  *rows = (struct sumac_rows){sumac_lesser(most, left), inner->step};
  *layers = just_one;
  if (rows->count == inner->extent && axis + 1 < space->rank && sumac_continues_indices(inner + 1))
    *layers = (struct sumac_rows){
        sumac_lesser(most / left, inner[1].extent - begin / left % inner[1].extent), inner[1].step};
}

static void finish(const struct sumac_task *task, const void *before, const void *accumulators,
                   void *results, int64_t count) {
  const struct sumac_op *op = sumac_op_of(task);
  if (before)
    op->finish_after(before, accumulators, results, count, sumac_op_arguments(task->fold.bound));
  else
    op->finish(accumulators, results, count, sumac_op_arguments(task->fold.bound));
}

void sumac_store_results(const struct sumac_task *task, int port, int64_t offset, int64_t step,
                         const void *before, const void *accumulators, int64_t count) {
  const struct sumac_conversion *store = &task->ports[port].conversion;
  char *out = (char *)task->ports[port].data + offset * store->to_size;
  if (task->fold.raw) {
    sumac_convert_run(out, step, accumulators, 1, count, store);
    return;
  }
  if (store->count == 0 && (step == 1 || count == 1)) {
    finish(task, before, accumulators, out, count);
    return;
  }
  _Alignas(64) char results[4 * SUMAC_MAX_ELEMENT_BYTES];
  const int64_t most = (int64_t)sizeof results / store->from_size;
  for (int64_t done = 0; done < count; done += most) {
    const int64_t some = sumac_lesser(most, count - done);
    finish(task, before, (const char *)accumulators + done * sumac_op_of(task)->accumulator_size,
           results, some);
    sumac_cpu_convert(out + done * step * store->to_size, step, results, 1, some, store);
  }
}

void sumac_store_rows_of_results(const struct sumac_task *task, int port, int64_t offset,
                                 int64_t step, int64_t width, const struct sumac_rows *rows,
                                 const void *accumulators) {
  const struct sumac_conversion *store = &task->ports[port].conversion;
  const struct sumac_conversion copy = sumac_copy_of(store->to_size);
  const int64_t pitch = rows->step.at[port], size = sumac_op_of(task)->accumulator_size;
  _Alignas(64) char finished[2048], converted[2048];
  const int64_t most =
      (int64_t)sizeof finished / sumac_greater(store->from_size, store->to_size) / width;
  for (int64_t row = 0, some = 0; row < rows->count; row += some) {
    const char *next = (const char *)accumulators + row * width * size;
    some = task->fold.raw || most == 0 ? 1 : sumac_lesser(most, rows->count - row);
    if (some == 1) {
      sumac_store_results(task, port, offset + row * pitch, step, NULL, next, width);
      continue;
    }
    finish(task, NULL, next, finished, some * width);
    sumac_cpu_convert(converted, 1, finished, 1, some * width, store);
    sumac_cpu_convert_rows(
        (struct sumac_matrix){sumac_element_at(&task->ports[port], offset + row * pitch), step,
                              pitch},
        (struct sumac_matrix){converted, 1, width}, width, some, &copy);
  }
}

void sumac_start_accumulators(const struct sumac_task *task, struct sumac_cursor first,
                              void *accumulators, int64_t count) {
  const struct sumac_op *op = sumac_op_of(task);
  const struct sumac_conversion *load = &task->ports[SUMAC_INITIAL].conversion;
  const char *initial = task->ports[SUMAC_INITIAL].data;
  if (!initial) {
    op->identity(accumulators, count);
    return;
  }
  const int64_t step = task->plan.kept.axes[0].step.at[SUMAC_INITIAL];
  initial += first.at[SUMAC_INITIAL] * load->from_size;
  if (!task->fold.resumes) {
    sumac_convert_run(accumulators, 1, initial, step, count, load);
    return;
  }
  _Alignas(64) char results[1024];
  const int64_t most = (int64_t)sizeof results / load->to_size;
  for (int64_t done = 0; done < count; done += most) {
    const int64_t some = sumac_lesser(most, count - done);
    sumac_convert_run(results, 1, initial + done * step * load->from_size, step, some, load);
    op->resume(results, (char *)accumulators + done * op->accumulator_size, some);
  }
}

int64_t sumac_cost(const struct sumac_task *task, int64_t elements) {
  const struct sumac_op *op = sumac_op_of(task);
  /* An expression reads what it likes; guess two arrays for each input. */
  const int64_t each = (int64_t)op->inputs * op->input_size * (op->expression_rank ? 2 : 1);
  return sumac_lesser(elements, INT64_MAX / each) * each;
}
