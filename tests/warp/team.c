/* Team collectives, with an operator that does not commute. */
#define TRIAL_MAX_THREADS 1024
#include "affine.h"

enum { WHOLE_TEAM, GROUPS, CALLS };

/* Two rounds on one scratch show a missing barrier. */
SUMAC_INLINE void check_whole_team(struct verdict *verdict) {
  struct map *scratch = sumac_team_memory();
  const int thread = sumac_thread_id(), size = sumac_team_size();
  for (int round = 0; round < 2; round++) {
    const struct map value = map_of(round, thread), initial = map_of(2, round);
    const struct map before = composed(round, 0, thread, 1);
    const struct map total = compose(before, composed(round, thread, size - thread, 1));
    CHECK(same(affine_team_reduce(value, scratch), total) || thread != 0);

    const affine_scans scans = affine_team_scan(value, initial, scratch);
    CHECK(same(scans.total, total));
    CHECK(same(scans.exclusive, compose(initial, before)));
    CHECK(same(scans.inclusive, compose(scans.exclusive, value)));

    const int source = (int)(bits_of(3, round) % (unsigned)size);
    CHECK(same(sumac_team_broadcast(value, source, scratch), map_of(round, source)));
  }
}

SUMAC_INLINE void check_groups(int spacing, int members, struct verdict *verdict) {
  const int thread = sumac_thread_id();
  for (int round = 0; round < 2; round++) {
    const struct map result =
        affine_team_reduce_groups(map_of(round, thread), spacing, members, sumac_team_memory());
    if (thread / spacing % members == 0)
      CHECK(same(result, composed(round, thread, members, spacing)));
  }
}

/* One finds team memory itself, and the other is always given its start. */
__attribute__((noinline)) static void write_in_a_call(int slot, uint64_t bits) {
  ((uint64_t *)sumac_team_memory())[slot] = bits;
}

__attribute__((noinline)) static uint64_t read_in_a_call(const uint64_t *slots, int slot) {
  return slots[slot];
}

SUMAC_INLINE void check_calls(struct verdict *verdict) {
  const int thread = sumac_thread_id(), other = sumac_team_size() - 1 - thread;
  const uint64_t *slots = sumac_team_memory();
  write_in_a_call(thread, bits_of(0, thread));
  sumac_team_barrier();
  CHECK(slots[other] == bits_of(0, other));
  CHECK(read_in_a_call(slots, other) == bits_of(0, other));
}

/* For groups, `width` packs the logarithms of the spacing and of the members. */
SUMAC_INLINE void run_trial(int kind, int width, struct verdict *verdict) {
  if (kind == WHOLE_TEAM)
    check_whole_team(verdict);
  else if (kind == CALLS)
    check_calls(verdict);
  else
    check_groups(1 << width / 16, 1 << width % 16, verdict);
}

static int emulated_or_narrowest_warp(void) {
  return backend_is_device() ? 32 : sumac_emulated_lanes();
}

static void every_team_size(void **state) {
  (void)state;
  const int lanes = emulated_or_narrowest_warp();
  for (int size = 1; size <= SUMAC_MAX_TEAM_SIZE; size += size < 200 ? 1 : 103) {
    const size_t slots = (size_t)(size + lanes - 1) / (size_t)lanes;
    assert_int_equal(run_trials(WHOLE_TEAM, 0, 2, size, slots * sizeof(struct map)), 20 * size);
  }
}

static void every_group_shape(void **state) {
  (void)state;
  const int lanes = emulated_or_narrowest_warp(), sizes[] = {16, 96, 256, 1024};
  for (int s = 0; s < COUNT_OF(sizes); s++)
    for (int shape = 0; shape < 11 * 16; shape++) {
      const int size = sizes[s], spacing = 1 << shape / 16, members = 1 << shape % 16;
      if (size % (spacing * members) != 0)
        continue;
      const bool spans_warps = members > 1 && spacing * members > lanes;
      const int slots = spans_warps ? size / (spacing > lanes ? spacing : lanes) * spacing : 0;
      affine_log.calls = 0;
      assert_int_equal(run_trials(GROUPS, shape, 1, size, (size_t)slots * sizeof(struct map)),
                       2 * size / members);
      if (!backend_is_device())
        assert_int_equal(affine_log.calls, 2 * (size - size / members));
    }
}

static void team_memory_outside_the_kernel(void **state) {
  (void)state;
  assert_int_equal(run_trials(CALLS, 0, 3, RAGGED_TEAM, RAGGED_TEAM * sizeof(uint64_t)),
                   2 * 3 * RAGGED_TEAM);
}

int main(int argc, char **argv) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(every_team_size),
                                     cmocka_unit_test(every_group_shape),
                                     cmocka_unit_test(team_memory_outside_the_kernel)};
  return test_main(argc, argv, tests, COUNT_OF(tests));
}
