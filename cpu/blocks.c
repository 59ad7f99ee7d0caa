#include "cpu/blocks.h"

#include "cpu/tuning.h"
#include <string.h>

const int64_t sumac_same_index[SUMAC_BLOCK_BYTES / 4] = {0};

static bool drops_elements(const struct sumac_task *task) {
  return task->ports[SUMAC_MASK].data || task->fold.skip_nan;
}

bool sumac_is_filtered(const struct sumac_task *task) {
  return drops_elements(task) && !sumac_op_of(task)->exact;
}

static bool reads_in_place(const struct sumac_task *task, int input,
                           const struct sumac_cursor *step) {
  const struct sumac_op *op = sumac_op_of(task);
  return !op->expression_rank && step->at[input] == 1 && task->ports[input].conversion.count == 0 &&
         !(op->exact && drops_elements(task));
}

static bool masks_in_place(const struct sumac_task *task, const struct sumac_cursor *step) {
  const struct sumac_port *mask = &task->ports[SUMAC_MASK];
  return !task->fold.skip_nan &&
         (!mask->data || (step->at[SUMAC_MASK] == 1 && sumac_port_size(mask) == 1));
}

int64_t sumac_block_capacity(const struct sumac_task *task, const struct sumac_cursor *step) {
  const struct sumac_op *op = sumac_op_of(task);
  for (int input = 0; input < op->inputs; input++)
    if (!reads_in_place(task, input, step))
      return SUMAC_BLOCK_BYTES / op->input_size;
  return masks_in_place(task, step) ? INT64_MAX : SUMAC_BLOCK_BYTES;
}

/* Gathers one port of the block into its buffer. */
static void pack(const struct sumac_port *array, int port, struct sumac_cursor first,
                 const struct sumac_cursor *step, struct sumac_block *block) {
  const struct sumac_conversion conversion = array->conversion;
  const int64_t width = block->run.count;
  const int64_t rows = block->rows.count;
  const int64_t row_step = block->rows.step.at[port];
  const bool one_run = row_step == width * step->at[port];
  for (int64_t row = 0; row < (one_run ? 1 : rows); row++)
    sumac_convert_run(block->buffers[port].bytes + row * width * conversion.to_size, 1,
                      sumac_element_at(array, first.at[port] + row * row_step), step->at[port],
                      one_run ? width * rows : width, &conversion);
  block->rows.step.at[port] = width;
}

static void load_mask(const struct sumac_task *task, struct sumac_cursor first,
                      const struct sumac_cursor *step, struct sumac_block *block) {
  const struct sumac_port *mask = &task->ports[SUMAC_MASK];
  if (masks_in_place(task, step)) {
    block->mask = mask->data ? (const uint8_t *)mask->data + first.at[SUMAC_MASK] : NULL;
    return;
  }
  block->mask = (const uint8_t *)block->buffers[SUMAC_MASK].bytes;
  if (mask->data) {
    pack(mask, SUMAC_MASK, first, step, block);
    return;
  }
  memset(block->buffers[SUMAC_MASK].bytes, 1, (size_t)(block->run.count * block->rows.count));
  block->rows.step.at[SUMAC_MASK] = block->run.count;
}

static void evaluate(const struct sumac_task *task, struct sumac_cursor first,
                     const struct sumac_cursor *step, struct sumac_block *block) {
  const struct sumac_operator *bound = task->fold.bound;
  const int64_t width = block->run.count;
  const size_t row_bytes = (size_t)(width * bound->op.input_size);
  for (int64_t row = 0; row < block->rows.count; row++) {
    void *values[SUMAC_MAX_INPUTS];
    for (int input = 0; input < bound->op.inputs; input++) {
      values[input] = block->buffers[input].bytes + (size_t)row * row_bytes;
      if (block->mask)
        memset(values[input], 0, row_bytes);
    }
    const struct sumac_cursor start = sumac_advance(first, block->rows.step, row);
    bound->cpu.evaluate(
        &start, step, width,
        task->ports[SUMAC_MASK].data ? block->mask + row * block->rows.step.at[SUMAC_MASK] : NULL,
        bound->arguments, values);
  }
  for (int input = 0; input < bound->op.inputs; input++)
    block->rows.step.at[input] = width;
}

SUMAC_INLINE void drop_nans_of(uint8_t *restrict keep, const char *restrict elements, int64_t count,
                               sumac_type type, int64_t size) {
  for (int64_t i = 0; i < count; i++)
    keep[i] = sumac_is_nan(elements + i * size, type) ? 0 : keep[i];
}

static void drop_nans(const struct sumac_op *op, struct sumac_block *block) {
  const int64_t width = block->run.count;
  for (int64_t row = 0; row < block->rows.count; row++)
    for (int input = 0; input < op->inputs; input++) {
      uint8_t *keep = (uint8_t *)block->buffers[SUMAC_MASK].bytes + row * width;
      const char *elements =
          (const char *)block->run.input[input] + row * block->rows.step.at[input] * op->input_size;
      if (op->input_type == SUMAC_F32)
        drop_nans_of(keep, elements, width, SUMAC_F32, sizeof(float));
      else if (op->input_type == SUMAC_F64)
        drop_nans_of(keep, elements, width, SUMAC_F64, sizeof(double));
      else
        drop_nans_of(keep, elements, width, op->input_type, op->input_size);
    }
}

SUMAC_INLINE void zero_dropped_of(char *restrict elements, const uint8_t *restrict keep,
                                  int64_t count, size_t size) {
  for (int64_t i = 0; i < count; i++) {
    uint64_t bits = 0;
    memcpy(&bits, elements + (size_t)i * size, size);
    bits &= 0 - (uint64_t)(keep[i] != 0);
    memcpy(elements + (size_t)i * size, &bits, size);
  }
}

/* An exact operator's blocks have one row. */
static void zero_dropped(const struct sumac_op *op, struct sumac_block *block) {
  for (int input = 0; input < op->inputs; input++)
    if (op->input_type == SUMAC_F32)
      zero_dropped_of(block->buffers[input].bytes, block->mask, block->run.count, sizeof(float));
    else
      zero_dropped_of(block->buffers[input].bytes, block->mask, block->run.count, sizeof(double));
  block->mask = NULL;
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

void sumac_load_block(const struct sumac_task *task, struct sumac_cursor first,
                      const struct sumac_cursor *step, int64_t width, const struct sumac_rows *rows,
                      struct sumac_block *block) {
  const struct sumac_op *op = sumac_op_of(task);
  block->run = (struct sumac_run){.count = width,
                                  .index = first.at[SUMAC_INDEX],
                                  .index_step = step->at[SUMAC_INDEX],
                                  .arguments = sumac_op_arguments(task->fold.bound),
                                  .fetch = sumac_fetch_for(task)};
  block->rows = rows ? *rows : (struct sumac_rows){.count = 1};
  load_mask(task, first, step, block);
  if (op->expression_rank)
    evaluate(task, first, step, block);
  for (int input = 0; input < op->inputs; input++) {
    block->run.input[input] = block->buffers[input].bytes;
    if (reads_in_place(task, input, step))
      block->run.input[input] = sumac_element_at(&task->ports[input], first.at[input]);
    else if (!op->expression_rank)
      pack(&task->ports[input], input, first, step, block);
  }
  if (task->fold.skip_nan)
    drop_nans(op, block);
  if (op->exact && block->mask)
    zero_dropped(op, block);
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
  _Alignas(64) char results[2 * SUMAC_MAX_ELEMENT_BYTES];
  const int64_t most = (int64_t)sizeof results / store->from_size;
  for (int64_t done = 0; done < count; done += most) {
    const int64_t some = sumac_lesser(most, count - done);
    finish(task, before, (const char *)accumulators + done * sumac_op_of(task)->accumulator_size,
           results, some);
    sumac_convert_run(out + done * step * store->to_size, step, results, 1, some, store);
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
