/* Warp collectives with an operator that does not commute. */
#define TRIAL_MAX_THREADS 128
#include "affine.h"

enum { IDS, BROADCAST, REDUCE_AND_SCAN, CONSTANT_WIDTH, SEGMENTS, BATCH, DIVERGENT };

/* The reference walks the team and deals out the lanes. */
SUMAC_INLINE void check_ids(int width, struct verdict *verdict) {
  const int size = sumac_warp_size(), thread = sumac_thread_id();
  int warps = 0, own_warp = -1, own_first = 0;
  for (int first = 0; first + width <= sumac_team_size();) {
    if (first % size + width > size) {
      first += size - first % size;
      continue;
    }
    if (thread >= first && thread < first + width) {
      own_warp = warps;
      own_first = first;
    }
    warps++;
    first += width;
  }
  CHECK(sumac_warp_count(width) == warps);
  CHECK(sumac_warp_id(width) == own_warp);
  CHECK(own_warp < 0 || sumac_lane_id(width) == thread - own_first);
  CHECK(own_warp < 0 || sumac_warp_base(width) == own_first % size);
}

SUMAC_INLINE void check_broadcast(int width, struct verdict *verdict) {
  const int thread = sumac_thread_id(), first = thread - sumac_lane_id(width);
  const int source = valid_count(width, width - 1);
  CHECK(same(sumac_warp_broadcast(map_of(0, thread), source, width), map_of(0, first + source)));
  CHECK(sumac_warp_broadcast(thread + 0.1, source, width) == first + source + 0.1);
  CHECK(sumac_warp_broadcast((uint8_t)thread, source, width) == first + source);

  struct {
    uint8_t byte[31];
  } odd;
  for (int i = 0; i < 31; i++)
    odd.byte[i] = (uint8_t)(thread + i);
  odd = sumac_warp_broadcast(odd, source, width);
  for (int i = 0; i < 31; i++)
    CHECK(odd.byte[i] == first + source + i);

  const uint64_t flags = bits_of(1, first);
  CHECK(sumac_warp_ballot(flags >> (thread - first) & 1, width) ==
        (flags & UINT64_MAX >> (64 - width)));
}

SUMAC_INLINE struct map own_map(int sequence, int width, int valid) {
  struct map value = map_of(sequence, sumac_thread_id());
  value.invalid = sumac_lane_id(width) >= valid;
  return value;
}

SUMAC_INLINE void check_reduce_and_scan(int width, struct verdict *verdict) {
  const int lane = sumac_lane_id(width), first = sumac_thread_id() - lane;
  const int valid = valid_count(width, width);
  const struct map value = own_map(0, width, valid), initial = map_of(1, first);
  const struct map total = composed(0, first, valid, 1), before = composed(0, first, lane, 1);

  CHECK(same(affine_warp_reduce(value, width, valid), total));
  const struct map inclusive = affine_warp_inclusive_scan(value, width, valid);
  const struct map exclusive = affine_warp_exclusive_scan(value, width, valid);
  const struct map seeded = affine_warp_exclusive_scan_from(value, initial, width, valid);
  const affine_scans scans = affine_warp_scan(value, initial, width, valid);
  CHECK(same(scans.total, total));
  if (lane >= valid)
    return;
  CHECK(same(inclusive, compose(before, value)));
  CHECK(same(exclusive, before));
  CHECK(same(seeded, compose(initial, before)));
  CHECK(same(scans.exclusive, seeded));
  CHECK(same(scans.inclusive, compose(seeded, value)));
}

/* An optimised GPU build has code for each constant width. The other trials pass it at run time. */
SUMAC_INLINE void reduce_and_scan_if(int constant, int width, int valid, struct map results[2]) {
  if (constant == width && constant <= sumac_warp_size()) {
    results[0] = affine_warp_reduce(results[0], constant, valid);
    results[1] = affine_warp_exclusive_scan(results[1], constant, valid);
  }
}
#define WIDTHS_1(w) reduce_and_scan_if(w, width, valid, results)
#define WIDTHS_4(w) WIDTHS_1(w), WIDTHS_1((w) + 1), WIDTHS_1((w) + 2), WIDTHS_1((w) + 3)
#define WIDTHS_16(w) WIDTHS_4(w), WIDTHS_4((w) + 4), WIDTHS_4((w) + 8), WIDTHS_4((w) + 12)

SUMAC_INLINE void check_constant_width(int width, struct verdict *verdict) {
  const int lane = sumac_lane_id(width), first = sumac_thread_id() - lane;
  const int valid = valid_count(width, width);
  struct map results[2] = {own_map(0, width, valid), own_map(0, width, valid)};
#if SUMAC_ON_GPU && defined(__OPTIMIZE__)
  WIDTHS_16(1), WIDTHS_16(17), WIDTHS_16(33), WIDTHS_16(49);
#else
  WIDTHS_1(width);
#endif
  CHECK(same(results[0], composed(0, first, valid, 1)));
  CHECK(lane >= valid || same(results[1], composed(0, first, lane, 1)));
}

/* From no flags to all, by the trial. Any value but zero is a flag. */
SUMAC_INLINE int flag_of(int width, int thread) {
  return (int)(bits_of(2, thread) % (unsigned)width) < sumac_team_id() * sumac_team_id() / width
             ? 4
             : 0;
}

SUMAC_INLINE void check_segments(int width, struct verdict *verdict) {
  const int thread = sumac_thread_id(), first = thread - sumac_lane_id(width);
  const int last = first + width - 1, flag = flag_of(width, thread);
  const struct map value = map_of(0, thread);
  const struct map scanned = affine_warp_segmented_scan(value, flag, width);
  const struct map by_heads = affine_warp_reduce_by_heads(value, flag, width);
  const struct map by_tails = affine_warp_reduce_by_tails(value, flag, width);

  int head = thread, before_head = thread, tail = thread;
  while (head > first && !flag_of(width, head))
    head--;
  while (before_head < last && !flag_of(width, before_head + 1))
    before_head++;
  while (tail < last && !flag_of(width, tail))
    tail++;
  CHECK(same(scanned, composed(0, head, thread - head + 1, 1)));
  if (thread == head)
    CHECK(same(by_heads, composed(0, thread, before_head - thread + 1, 1)));
  if (thread == first || flag_of(width, thread - 1))
    CHECK(same(by_tails, composed(0, thread, tail - thread + 1, 1)));
}

enum { MAX_BATCH = 11 };

SUMAC_INLINE void check_batch(int count, int width, struct verdict *verdict) {
  const int lane = sumac_lane_id(width), valid = valid_count(width, width);
  struct map values[MAX_BATCH];
  for (int b = 0; b < count; b++)
    values[b] = own_map(b, width, valid);
  affine_warp_reduce_batch(values, count, width, valid);
  for (int b = lane; b < count; b += width)
    CHECK(same(values[b / width], composed(b, sumac_thread_id() - lane, valid, 1)));
}

/* Neighbouring logical warps make different calls, and different numbers of them. */
SUMAC_INLINE void check_divergent(int width, struct verdict *verdict) {
  const int thread = sumac_thread_id(), lane = sumac_lane_id(width), first = thread - lane;
  for (int round = (int)(bits_of(3, first) % 4); round >= 0; round--) {
    const struct map value = map_of(round, thread);
    if (bits_of(4 + round, first) & 1)
      CHECK(same(affine_warp_reduce(value, width, width), composed(round, first, width, 1)));
    else
      CHECK(same(affine_warp_segmented_scan(value, 0, width), composed(round, first, lane + 1, 1)));
  }
}

SUMAC_INLINE void run_trial(int kind, int width, struct verdict *verdict) {
  if (kind == IDS && width <= sumac_warp_size())
    check_ids(width, verdict);
  if (!in_a_warp(width))
    return;
  if (kind == BROADCAST)
    check_broadcast(width, verdict);
  if (kind == REDUCE_AND_SCAN)
    check_reduce_and_scan(width, verdict);
  if (kind == CONSTANT_WIDTH)
    check_constant_width(width, verdict);
  if (kind == SEGMENTS)
    check_segments(width, verdict);
  if (kind == DIVERGENT)
    check_divergent(width, verdict);
  if (kind == BATCH) {
    check_batch(1, width, verdict);
    check_batch(4, width, verdict);
    check_batch(MAX_BATCH, width, verdict);
  }
}

static void every_width(void **state) {
  affine_log.invalid_operands = 0;
  at_every_width((int)(intptr_t)*state, 1, 0);
  assert_int_equal(affine_log.invalid_operands, 0);
}

int main(int argc, char **argv) {
  const struct CMUnitTest tests[] = {
      TRIAL_TEST(every_width, IDS),
      TRIAL_TEST(every_width, BROADCAST),
      TRIAL_TEST(every_width, REDUCE_AND_SCAN),
      TRIAL_TEST(every_width, CONSTANT_WIDTH),
      TRIAL_TEST(every_width, SEGMENTS),
      TRIAL_TEST(every_width, BATCH),
      TRIAL_TEST(every_width, DIVERGENT),
  };
  return test_main(argc, argv, tests, COUNT_OF(tests));
}
