#include "cpu/topk/ladders.h"

#include "cpu/bind.h"
#include "cpu/columns.h"
#include "cpu/convert/convert.h"
#include "cpu/threads.h"
#include "cpu/topk/search.h"
#include "cpu/tuning.h"
#include "src/core/planner.h"
#include <string.h>

enum { LADDERS = 4, LINES = LADDERS * SUMAC_LADDER_LINES, ROWS_BYTES = 16 << 10 };

struct room {
  sumac_rung ladders[LADDERS][TOPK_TALLEST_LADDER];
  _Alignas(64) char rows[ROWS_BYTES];
};
_Static_assert(sizeof(struct room) <= SUMAC_ROOM_BYTES, "it must fit a thread's room");

bool sumac_suits_ladders(const struct sumac_task *task) {
  const struct sumac_plan *plan = &task->plan;
  const int64_t each = sumac_runs_across(plan) || task->top_k.order.size == 1
                           ? 4 * TOPK_ELEMENTS_PER_RUNG
                           : TOPK_ELEMENTS_PER_RUNG;
  return !task->ports[SUMAC_MASK].data && plan->reduced.rank == 1 &&
         task->slots <= TOPK_TALLEST_LADDER &&
         plan->reduced.count <= sumac_lesser(SUMAC_LONGEST_LADDER_LINE, task->slots * each) &&
         plan->kept.axes[sumac_long_axis(&plan->kept)].extent >= SUMAC_LADDER_LINES / 2;
}

static void write_rung(const struct sumac_task *task, struct sumac_cursor first, int slot,
                       const int32_t *places, int64_t lines, int size) {
  const int64_t *across = task->plan.kept.axes[0].step.at;
  const int64_t *along = task->plan.reduced.axes[0].step.at;
  const struct sumac_port *out = &task->ports[SUMAC_OUT];
  const struct sumac_port *positions = &task->ports[SUMAC_POSITIONS];
  const char *x = sumac_element_at(&task->ports[SUMAC_X], first.at[SUMAC_X]);
  char *values = sumac_element_at(out, first.at[SUMAC_OUT] + slot * out->slot_step);
  int64_t *indices =
      sumac_element_at(positions, first.at[SUMAC_POSITIONS] + slot * positions->slot_step);
  for (int64_t c = 0; values && c < lines; c++)
    sumac_write_integer(
        values + c * across[SUMAC_OUT] * size, size,
        places[c] < 0 ? task->top_k.identity
                      : sumac_read_bits(x, c * across[SUMAC_X] + places[c] * along[SUMAC_X], size));
  for (int64_t c = 0; indices && c < lines; c++)
    indices[c * across[SUMAC_POSITIONS]] =
        places[c] < 0 ? -1 : first.at[SUMAC_INDEX] + places[c] * along[SUMAC_INDEX];
}

static void run_lines(const void *context, int64_t job, void *memory) {
  const struct sumac_columns *columns = context;
  const struct sumac_task *task = columns->task;
  const struct sumac_key_search *search = sumac_key_search(sumac_cpu_isa, &task->top_k.order);
  const struct sumac_cursor *across = &task->plan.kept.axes[0].step;
  const int64_t down = task->plan.reduced.axes[0].step.at[SUMAC_X];
  const int size = (int)task->top_k.order.size;
  const int length = (int)task->plan.reduced.count;
  const struct sumac_conversion copy = sumac_copy_of(size);
  struct room *room = memory;
  struct sumac_cursor start;
  const int64_t lines = sumac_find_block(columns, job, &start);
  const int64_t ladders = sumac_pieces(lines, SUMAC_LADDER_LINES);
  if (lines % SUMAC_LADDER_LINES)
    memset(room->rows, 0, (size_t)sumac_lesser(ROWS_BYTES, length * LINES * size));
  for (int first = 0, rows = 0; first < length; first += rows) {
    char *x = sumac_element_at(&task->ports[SUMAC_X], start.at[SUMAC_X] + first * down);
    rows = (int)sumac_lesser(ROWS_BYTES / LINES / size, length - first);
    /* Too many rows for the processor to follow, so each asks for its part of the next job. */
    for (int row = 0; across->at[SUMAC_X] == 1 && row < rows; row++)
      for (int byte = LINES * size; byte < 2 * LINES * size; byte += 64)
        __builtin_prefetch((void *)((uintptr_t)x + (uintptr_t)(row * down * size + byte + 63)), 0,
                           2);
    sumac_cpu_convert_rows((struct sumac_matrix){room->rows, 1, LINES},
                           (struct sumac_matrix){x, across->at[SUMAC_X], down}, lines, rows, &copy);
    for (int i = 0; i < ladders; i++)
      search->climb(&(struct sumac_key_run){&task->top_k.order,
                                            room->rows + i * SUMAC_LADDER_LINES * size, LINES,
                                            rows},
                    first, (int)task->slots, room->ladders[i]);
  }
  for (int slot = 0; slot < task->slots; slot++) {
    int32_t places[LINES] = {0};
    for (int i = 0; i < ladders; i++)
      search->read_rung(room->ladders[i], slot, places + i * SUMAC_LADDER_LINES);
    write_rung(task, start, slot, places, lines, size);
  }
}

void sumac_run_ladders(struct sumac_cpu_scratch *scratch, const struct sumac_task *task) {
  const struct sumac_plan *plan = &task->plan;
  struct sumac_columns columns =
      sumac_choose_columns(task, sumac_long_axis(&plan->kept), &scratch->turned);
  sumac_cut_columns(&columns, LINES);
  sumac_cpu_for(scratch, columns.count,
                sumac_lesser(plan->kept.count * plan->reduced.count, INT64_MAX / 8) * 8, run_lines,
                &columns);
}
