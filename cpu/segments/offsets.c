#include "cpu/segments/offsets.h"

#include "cpu/threads.h"
#include "cpu/tuning.h"
#include <stdatomic.h>

struct check {
  struct sumac_offsets offsets;
  int64_t segments;
  atomic_bool *decreases;
};

/* Without a branch for each offset, so that it vectorises. */
SUMAC_INLINE bool any_decreases(struct sumac_offsets offsets, int64_t first, int64_t end) {
  int64_t signs = 0;
  for (int64_t i = first; i < end; i++) {
    int64_t next = sumac_offset(offsets, i + 1);
    signs |= next | (int64_t)((uint64_t)next - (uint64_t)sumac_offset(offsets, i));
  }
  return signs < 0;
}

static void check_window(const void *context, int64_t window, void *room) {
  (void)room;
  const struct check *check = context;
  const void *data = check->offsets.data;
  const int64_t first = window * SEGMENTS_WINDOW,
                end = sumac_lesser(first + SEGMENTS_WINDOW, check->segments);
  if (check->offsets.type == SUMAC_I32
          ? any_decreases((struct sumac_offsets){data, SUMAC_I32}, first, end)
      : check->offsets.type == SUMAC_U32
          ? any_decreases((struct sumac_offsets){data, SUMAC_U32}, first, end)
          : any_decreases((struct sumac_offsets){data, SUMAC_I64}, first, end))
    atomic_store_explicit(check->decreases, true, memory_order_relaxed);
}

sumac_status sumac_cpu_check_offsets(struct sumac_context *context, const struct sumac_task *task) {
  (void)context;
  const struct sumac_offsets offsets = sumac_offsets_of(task);
  const int64_t segments = task->plan.kept.count;
  const int64_t length = task->plan.reduced.count;
  atomic_bool decreases = false;
  sumac_cpu_for(NULL, sumac_pieces(segments, SEGMENTS_WINDOW),
                segments * sumac_integer_bytes(offsets.type), check_window,
                &(struct check){offsets, segments, &decreases});
  if (!decreases && sumac_offset(offsets, 0) >= 0 && sumac_offset(offsets, segments) <= length)
    return SUMAC_OK;
  int64_t bad = 0;
  while (!sumac_is_bad_offset(offsets, bad, length))
    bad++;
  return sumac_explain_refusal(SUMAC_BAD_OFFSET, bad, length);
}
