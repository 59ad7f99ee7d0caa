#include "cpu/topk/lines.h"

#include <stdlib.h>

void sumac_load_lines(const struct sumac_task *task, int port, struct sumac_cursor first,
                      int64_t lines, int64_t rows, struct sumac_matrix to) {
  enum { BAND = 32 };
  const int size = sumac_port_size(&task->ports[port]);
  const struct sumac_conversion copy = sumac_copy_of(size);
  struct sumac_matrix from = {NULL, task->plan.kept.axes[0].step.at[port],
                              task->plan.reduced.axes[0].step.at[port]};
  /* The processor cannot foresee a jump to the next row, so each band asks for the one below. */
  const bool in_bands = llabs(from.step) < llabs(from.pitch);
  const bool jumps =
      in_bands && from.step > 0 && from.step * size < 64 && from.pitch != lines * from.step;
  for (int64_t top = 0, count = 0; top < rows; top += count) {
    count = in_bands && rows - top >= 2 * BAND ? BAND : rows - top;
    from.data = sumac_element_at(&task->ports[port], first.at[port] + top * from.pitch);
    for (int64_t row = count; jumps && row < sumac_lesser(count + BAND, rows - top); row++)
      for (int64_t byte = 0; byte < lines * from.step * size + 63; byte += 64)
        __builtin_prefetch(
            (void *)((uintptr_t)from.data + (uintptr_t)(row * from.pitch * size + byte)), 0, 2);
    sumac_cpu_convert_rows(
        (struct sumac_matrix){to.data + top * to.pitch * size, to.step, to.pitch}, from, lines,
        count, &copy);
  }
}

const uint8_t *sumac_mask_in_bytes(const struct sumac_task *task, const void *flags, int64_t step,
                                   int64_t count, uint8_t *room) {
  const int size = sumac_port_size(&task->ports[SUMAC_MASK]);
  if (!flags || (size == 1 && step == 1))
    return flags;
  const struct sumac_conversion to_truth =
      sumac_make_conversion(SUMAC_U8 + __builtin_ctz((unsigned)size), SUMAC_TRUTH);
  sumac_cpu_convert(room, 1, flags, step, count, &to_truth);
  return room;
}

/* The lines or the slots, and the steps from each to the next. */
struct side {
  int64_t count, place, x, out, position;
};

SUMAC_INLINE void write_sized(const struct sumac_task *task, struct sumac_cursor first,
                              const int32_t *places, struct side outer, struct side inner,
                              int size) {
  const struct sumac_cursor along = task->plan.reduced.axes[0].step;
  const uint64_t identity = task->top_k.identity;
  for (int64_t o = 0; o < outer.count; o++, places += outer.place) {
    const char *x = sumac_element_at(&task->ports[SUMAC_X], first.at[SUMAC_X] + o * outer.x);
    char *out = sumac_element_at(&task->ports[SUMAC_OUT], first.at[SUMAC_OUT] + o * outer.out);
    int64_t *positions = sumac_element_at(&task->ports[SUMAC_POSITIONS],
                                          first.at[SUMAC_POSITIONS] + o * outer.position);
    for (int64_t i = 0; positions && inner.position == 1 && i < inner.count; i += 8)
      __builtin_prefetch((void *)((uintptr_t)(positions + i) +
                                  (uintptr_t)sumac_greater(2 * outer.position, inner.count) * 8));
    SUMAC_ROLLED
    for (int64_t i = 0; i < inner.count; i++) {
      const int64_t place = places[i * inner.place];
      if (out)
        sumac_write_integer(
            out + i * inner.out * size, size,
            place < 0 ? identity
                      : sumac_read_bits(x, i * inner.x + place * along.at[SUMAC_X], size));
      if (positions)
        positions[i * inner.position] =
            place < 0 ? -1 : first.at[SUMAC_INDEX] + place * along.at[SUMAC_INDEX];
    }
  }
}

void sumac_write_places(const struct sumac_task *task, struct sumac_cursor first, int64_t lines,
                        const int32_t *places, int64_t line_step, int64_t slot_step) {
  enum { FEW_SLOTS = 8 };
  const int64_t *across = task->plan.kept.axes[0].step.at;
  const struct side of_lines = {lines, line_step, across[SUMAC_X], across[SUMAC_OUT],
                                across[SUMAC_POSITIONS]};
  const struct side of_slots = {task->slots, slot_step, 0, task->ports[SUMAC_OUT].slot_step,
                                task->ports[SUMAC_POSITIONS].slot_step};
  const bool along_slots = (of_slots.out == 1 || of_slots.position == 1) &&
                           task->slots >= sumac_lesser(FEW_SLOTS, lines);
  const struct side outer = along_slots ? of_lines : of_slots;
  const struct side inner = along_slots ? of_slots : of_lines;
  const int64_t size = task->top_k.order.size;
  if (size == 1)
    write_sized(task, first, places, outer, inner, 1);
  else if (size == 2)
    write_sized(task, first, places, outer, inner, 2);
  else if (size == 4)
    write_sized(task, first, places, outer, inner, 4);
  else
    write_sized(task, first, places, outer, inner, 8);
}
