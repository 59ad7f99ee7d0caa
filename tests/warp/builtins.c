/* The built-in operators' own paths: butterflies, single-instruction reductions, predicated adds.
 */
#define TRIAL_MAX_THREADS 128
#include "trial.h"

#include <sumac/operators.h>

enum { SUMS, EXTREMES, SAME_BITS };

/* Small enough that float sums are exact in any order. */
SUMAC_INLINE int32_t small_of(int thread) { return (int32_t)(bits_of(0, thread) % 2001) - 1000; }

SUMAC_INLINE void check_sums(int width, int valid, struct verdict *verdict) {
  const int lane = sumac_lane_id(width), first = sumac_thread_id() - lane;
  const int32_t x = small_of(first + lane);
  int32_t total = 0, before = 0;
  for (int i = 0; i < valid; i++) {
    total += small_of(first + i);
    before += i < lane ? small_of(first + i) : 0;
  }
  CHECK(sumac_add_i32_warp_reduce(x, width, valid) == total);
  CHECK(sumac_add_f32_warp_reduce((float)x, width, valid) == (float)total);
  CHECK(sumac_add_f64_warp_reduce(x, width, valid) == total);
  CHECK(sumac_add_i32_warp_inclusive_scan(x, width, valid) == before + x || lane >= valid);
  CHECK(sumac_add_f32_warp_exclusive_scan((float)x, width, valid) == (float)before ||
        lane >= valid);
  CHECK(sumac_add_f64_warp_scan(x, 0.5, width, valid).exclusive == before + 0.5 || lane >= valid);
}

#define REDUCED(op, x) op##_finish(op##_warp_reduce(op##_lift(x, lane), width, valid))

SUMAC_INLINE void check_extremes(int width, int valid, struct verdict *verdict) {
  const int lane = sumac_lane_id(width), first = sumac_thread_id() - lane;
  const int32_t x = small_of(first + lane) / 100;
  int32_t least = INT32_MAX, most = INT32_MIN;
  uint32_t least_unsigned = UINT32_MAX, most_unsigned = 0;
  int64_t where = -1;
  for (int i = 0; i < valid; i++) {
    const int32_t y = small_of(first + i) / 100;
    where = y > most ? i : where;
    least = y < least ? y : least;
    most = y > most ? y : most;
    least_unsigned = (uint32_t)y < least_unsigned ? (uint32_t)y : least_unsigned;
    most_unsigned = (uint32_t)y > most_unsigned ? (uint32_t)y : most_unsigned;
  }
  CHECK(REDUCED(sumac_min_i32, x) == least);
  CHECK(REDUCED(sumac_max_i32, x) == most);
  CHECK(REDUCED(sumac_min_u32, (uint32_t)x) == least_unsigned);
  CHECK(REDUCED(sumac_max_u32, (uint32_t)x) == most_unsigned);
  CHECK(REDUCED(sumac_min_f64, x) == (valid ? (double)least : __builtin_inf()));
  CHECK(REDUCED(sumac_argmax_f32, (float)x).index == where);
}

/* Sums that round: every lane must still hold the same result, or lanes would branch apart. */
SUMAC_INLINE void check_same_bits(int width, int valid, struct verdict *verdict) {
  const float sum = sumac_add_f32_warp_reduce((float)small_of(sumac_thread_id()) / 7, width, valid);
  CHECK(sumac_warp_broadcast(sum, 0, width) == sum);
}

SUMAC_INLINE void check(int kind, int width, int valid, struct verdict *verdict) {
  if (kind == SUMS)
    check_sums(width, valid, verdict);
  else if (kind == EXTREMES)
    check_extremes(width, valid, verdict);
  else
    check_same_bits(width, valid, verdict);
}

SUMAC_INLINE void run_trial(int kind, int width, struct verdict *verdict) {
  if (!in_a_warp(width))
    return;
  check(kind, width, valid_count(width, width), verdict);
  if (width == sumac_warp_size())
    check(kind, sumac_warp_size(), sumac_warp_size(), verdict);
  if (width == 8)
    check(kind, 8, 8, verdict);
}

static void every_width(void **state) { at_every_width((int)(intptr_t)*state, 1, 0); }

static void works_in_a_standard_target_region(void **state) {
  (void)state;
  if (!backend_is_device() || backend_is_emulated())
    skip_because("a target region has lanes only on a GPU");
  enum { COUNT = 1024 };
  int32_t sums[COUNT];
#pragma omp target teams distribute parallel for num_teams(4) thread_limit(128) num_threads(128)   \
    dist_schedule(static, 128) schedule(static, 1) map(from : sums)
  for (int32_t i = 0; i < COUNT; i++)
    sums[i] = sumac_add_i32_warp_reduce(i, 16, 16);
  for (int i = 0; i < COUNT; i++)
    assert_int_equal(sums[i], i / 16 * 256 + 120);
}

int main(int argc, char **argv) {
  const struct CMUnitTest tests[] = {
      TRIAL_TEST(every_width, SUMS),
      TRIAL_TEST(every_width, EXTREMES),
      TRIAL_TEST(every_width, SAME_BITS),
      cmocka_unit_test(works_in_a_standard_target_region),
  };
  return test_main(argc, argv, tests, COUNT_OF(tests));
}
