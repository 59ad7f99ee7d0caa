#include "cpu/topk/ladders.h"

#include "cpu/bind.h"
#include "cpu/columns.h"
#include "cpu/threads.h"
#include "cpu/topk/lines.h"
#include "cpu/topk/search.h"
#include "cpu/tuning.h"
#include "src/core/planner.h"
#include <string.h>

enum { LADDERS = 16, LINES = LADDERS * SUMAC_LADDER_LINES, ROWS_BYTES = 8 << 10 };

struct room {
  _Alignas(64) char rungs[LINES * TOPK_TALLEST_LADDER * SUMAC_RUNG_BYTES];
  _Alignas(64) char rows[ROWS_BYTES], flags[ROWS_BYTES];
  uint8_t mask[ROWS_BYTES / 2];
  int32_t places[TOPK_TALLEST_LADDER * LINES];
};
_Static_assert(sizeof(struct room) <= SUMAC_ROOM_BYTES, "it must fit a thread's room");

static int64_t widest_port(const struct sumac_task *task) {
  const struct sumac_port *mask = &task->ports[SUMAC_MASK];
  return sumac_greater(task->top_k.order.size, mask->data ? sumac_port_size(mask) : 1);
}

bool sumac_suits_ladders(const struct sumac_task *task) {
  const struct sumac_plan *plan = &task->plan;
  const int64_t length = plan->reduced.count, k = task->slots;
  return plan->reduced.rank == 1 && k <= TOPK_TALLEST_LADDER &&
         length <= SUMAC_LONGEST_LADDER_LINE &&
         length * k * sumac_greater(task->top_k.order.size / 2, 1) <= TOPK_LADDER_STEPS &&
         plan->kept.axes[sumac_long_axis(&plan->kept)].extent >= SUMAC_LADDER_LINES / 2;
}

static void run_lines(const void *context, int64_t job, void *memory) {
  const struct sumac_columns *columns = context;
  const struct sumac_task *task = columns->task;
  const struct sumac_key_search *search = sumac_key_search(sumac_cpu_isa, &task->top_k.order);
  const struct sumac_axis *along = &task->plan.reduced.axes[0];
  const int64_t size = task->top_k.order.size;
  const int k = (int)task->slots;
  struct room *room = memory;
  struct sumac_cursor start;
  const int64_t lines = sumac_find_block(columns, job, &start);
  const int64_t pitch = sumac_pieces(lines, SUMAC_LADDER_LINES) * SUMAC_LADDER_LINES;
  const int64_t most = sumac_lesser(ROWS_BYTES / pitch / widest_port(task), along->extent);
  const bool is_masked = task->ports[SUMAC_MASK].data;
  if (lines < pitch) {
    memset(room->rows, 0, (size_t)(most * pitch * size));
    memset(room->flags, 0, is_masked ? (size_t)(most * pitch * widest_port(task)) : 0);
  }
  for (int64_t done = 0; done < along->extent; done += most) {
    const struct sumac_cursor first = sumac_advance(start, along->step, done);
    const int rows = (int)sumac_lesser(most, along->extent - done);
    sumac_load_lines(task, SUMAC_X, first, lines, rows,
                     (struct sumac_matrix){room->rows, 1, pitch});
    if (is_masked)
      sumac_load_lines(task, SUMAC_MASK, first, lines, rows,
                       (struct sumac_matrix){room->flags, 1, pitch});
    const uint8_t *mask =
        sumac_mask_in_bytes(task, is_masked ? room->flags : NULL, 1, rows * pitch, room->mask);
    search->climb(&(struct sumac_key_run){&task->top_k.order, room->rows, pitch, rows}, mask,
                  (int)done, k, room->rungs);
  }
  search->read_rungs(room->rungs, (int)pitch, k, room->places);
  sumac_write_places(task, start, lines, room->places, 1, pitch);
}

void sumac_run_ladders(struct sumac_cpu_scratch *scratch, const struct sumac_task *task) {
  const struct sumac_plan *plan = &task->plan;
  struct sumac_columns columns =
      sumac_choose_columns(task, sumac_long_axis(&plan->kept), &scratch->turned);
  /* A transposition reads whole lines, and many at once would spill from the cache. */
  const int64_t fit = ROWS_BYTES / SUMAC_LADDER_LINES / widest_port(task) / plan->reduced.count;
  sumac_cut_columns(&columns,
                    sumac_runs_across(plan)
                        ? LINES
                        : sumac_lesser(sumac_greater(fit, 2), LADDERS) * SUMAC_LADDER_LINES);
  sumac_cpu_for(scratch, columns.count,
                sumac_lesser(plan->kept.count * plan->reduced.count, INT64_MAX / 8) * 8, run_lines,
                &columns);
}
