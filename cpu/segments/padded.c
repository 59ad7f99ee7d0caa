#include "cpu/segments/padded.h"

#include "cpu/convert/convert.h"
#include "cpu/convert/drop.h"
#include "cpu/tuning.h"
#include "src/ops/rows.h"

bool sumac_trim_for_padding(const struct sumac_task *task, struct sumac_segment_batch *batch,
                            int64_t readable) {
  const struct sumac_operator *bound = task->fold.bound;
  const struct sumac_op *op = &bound->op;
  const bool is_complex = sumac_is_complex(op->input_type);
  const bool is_heavy = op->accumulator_size > (is_complex && !op->uses_index ? 16 : 8);
  const int64_t count = batch->count - batch->count % COLUMNS_ENOUGH;
  const int64_t elements = batch->bounds[count];
  const bool are_short = elements * op->input_size * op->inputs <=
                             count * SEGMENTS_PADDED_BYTES * (is_heavy ? 2 : 1) ||
                         (sumac_needs_centre(sumac_row_of(op->builtin)) &&
                          elements <= count * SEGMENTS_PADDED_CENTRED);
  /* The generic kernel vectorises neither heavy accumulators nor complex numbers. */
  if (elements == 0 || (elements <= count && !is_heavy) || !batch->are_short || !op->builtin ||
      !bound->cpu.fold_columns || op->input_size > 8 ||
      elements + UINT8_MAX + SUMAC_LEAST_TRANSPOSED > readable ||
      ((is_heavy || is_complex) && bound->cpu.fold_columns == op->cpu[bound->isa]->fold_columns) ||
      !are_short || sumac_longest_segment(batch, count) * count > SEGMENTS_MOST_PADDING * elements)
    return false;
  batch->count = count;
  return true;
}

/* Which elements of rows top .. top + rows - 1 are their segment's, and count. */
static void mark_rows(uint8_t *restrict keep, const uint8_t *lengths, int64_t columns, int64_t top,
                      int64_t rows, bool is_masked) {
  typedef uint8_t bytes __attribute__((vector_size(16), aligned(1), may_alias));
  for (int64_t row = 0; row < rows; row++)
    for (int64_t c = 0; c < columns; c += sizeof(bytes)) {
      bytes *some = (bytes *)(keep + row * columns + c);
      const bytes within = (bytes)(*(const bytes *)(lengths + c) > (uint8_t)(top + row));
      if (is_masked)
        *some &= within;
      else
        *some = within;
    }
}

static void fold_band(const struct sumac_operator *bound, const int64_t *starts,
                      const uint8_t *lengths, int64_t columns, int64_t top, int64_t rows,
                      void *accumulators, struct sumac_fold_room *room) {
  const struct sumac_op *op = &bound->op;
  const struct sumac_block *block = &room->block;
  const bool fills = sumac_has_filler(op);
  uint8_t *keep = (uint8_t *)room->spare.bytes;
  if (block->mask)
    sumac_cpu_transpose_runs(keep, block->mask + top, starts, columns, rows, 1);
  mark_rows(keep, lengths, columns, top, rows, block->mask);
  struct sumac_run run = {.count = columns,
                          .index = block->run.index + top * block->run.index_step,
                          .arguments = block->run.arguments};
  for (int input = 0; input < op->inputs; input++) {
    char *matrix = room->kept[input];
    sumac_cpu_transpose_runs(matrix, (const char *)block->run.input[input] + top * op->input_size,
                             starts, columns, rows, op->input_size);
    if (fills)
      sumac_fill_dropped(matrix, matrix, op->input_type, keep, sumac_filler_of(op), rows * columns);
    run.input[input] = matrix;
  }
  /* A segment's index counts its elements, or else is not used. */
  bound->cpu.fold_columns(
      &run,
      &(struct sumac_rows){rows, {{columns, columns, columns, columns, block->run.index_step}}},
      fills ? NULL : keep, starts, accumulators);
}

void sumac_fold_padded(const struct sumac_operator *bound, const struct sumac_segment_batch *batch,
                       void *accumulators, struct sumac_fold_room *room) {
  const int64_t *bounds = batch->bounds, count = batch->count;
  const int64_t capacity = SUMAC_KEPT_BYTES / bound->op.input_size;
  const int64_t longest = sumac_greater(sumac_longest_segment(batch, count), 1);
  const int64_t most = sumac_greater(capacity / longest / COLUMNS_ENOUGH, 1) * COLUMNS_ENOUGH;
  for (int64_t first = 0; first < count; first += most) {
    const int64_t columns = sumac_lesser(most, count - first), depth = capacity / columns;
    for (int64_t top = 0; top < longest; top += depth)
      fold_band(bound, bounds + first, batch->lengths + first, columns, top,
                sumac_lesser(depth, longest - top),
                (char *)accumulators + first * bound->op.accumulator_size, room);
    sumac_ask_for_run(&bound->op, &room->block.run, bounds[count] + bounds[first],
                      bounds[count] + bounds[first + columns]);
  }
}
