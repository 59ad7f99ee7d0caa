/* Where selection and the search for runs change their way of working: the ends of words, warps,
 * tiles and rounds, and masks that are not aligned. Random cases seldom land exactly there. */
#include "support/device.h"
#include "support/random.h"

#include <stdlib.h>
#include <string.h>

enum { UNWRITTEN = 0xa5, MOST_SKEW = 16 };

static mirror make_bytes(int64_t count) {
  void *bytes = malloc((size_t)count);
  assert_non_null(bytes);
  return mirror_begin(memset(bytes, UNWRITTEN, (size_t)count), (size_t)count);
}

static void release(const mirror *m) {
  mirror_end(m);
  free(m->host);
}

static void assert_unwritten_from(const mirror *m, size_t first) {
  while (first < m->bytes && ((const uint8_t *)m->host)[first] == UNWRITTEN)
    first++;
  assert_int_equal(first, m->bytes);
}

enum pattern { NONE, ALL, HALF, SPARSE, ENDS, PATTERNS };

/* The output holds the elements of x whose mask is set, or else the others, and no more. */
static void check_side(const mirror *out, const mirror *x, int size, const uint8_t *mask,
                       bool is_set) {
  mirror_fetch(out);
  size_t written = 0;
  for (size_t at = 0; at < x->bytes; at += (size_t)size)
    if ((*mask++ != 0) == is_set) {
      assert_memory_equal((char *)out->host + written, (char *)x->host + at, (size_t)size);
      written += (size_t)size;
    }
  assert_unwritten_from(out, written);
}

static void check_partition(const mirror *x, int size, const uint8_t *mask, int64_t expected) {
  const sumac_type type = SUMAC_STRUCT_BASE + size;
  const int64_t n = (int64_t)x->bytes / size;
  const mirror out = make_bytes((n + 8) * size);
  const mirror rest = make_bytes((n + 8) * size);
  const sumac_view values = sumac_vector(x->host, type, n);
  int64_t count = -1;
  if (expected < n) {
    assert_status(sumac_partition(NULL, values, SUMAC_ARRAY(mask, n),
                                  sumac_vector(out.host, type, n),
                                  sumac_vector(rest.host, type, n - expected - 1), &count),
                  SUMAC_ERROR_DATA);
    assert_non_null(strstr(sumac_last_error(), "rest: it holds"));
    mirror_fetch(&out);
    assert_unwritten_from(&out, 0);
    assert_int_equal(count, -1);
  }
  assert_ok(sumac_partition(NULL, values, SUMAC_ARRAY(mask, n), sumac_vector(out.host, type, n + 8),
                            sumac_vector(rest.host, type, n + 8), &count));
  assert_int_equal(count, expected);
  check_side(&out, x, size, mask, true);
  check_side(&rest, x, size, mask, false);
  release(&out);
  release(&rest);
}

static void check_selection(rng *r, int64_t n, int size, int skew, enum pattern pattern) {
  const sumac_type type = SUMAC_STRUCT_BASE + size;
  const mirror x = make_bytes(n * size);
  const mirror padded = make_bytes(n + 2 * MOST_SKEW);
  const mirror out = make_bytes((n + 8) * size);
  uint8_t *values = x.host;
  uint8_t *mask = (uint8_t *)padded.host + skew;
  int64_t expected = 0;
  for (int64_t i = 0; i < n * size; i++)
    values[i] = (uint8_t)random_bits(r);
  for (int64_t i = 0; i < n; i++) {
    const bool set[PATTERNS] = {false, true, one_in(r, 2), one_in(r, 70), i == 0 || i == n - 1};
    mask[i] = (uint8_t)(set[pattern] << random_below(r, 8));
    expected += set[pattern];
  }
  mirror_send(&x);
  mirror_send(&padded);

  int64_t count = -1;
  if (expected > 0) {
    assert_status(sumac_select(NULL, sumac_vector(values, type, n), SUMAC_ARRAY(mask, n),
                               sumac_vector(out.host, type, expected - 1), &count),
                  SUMAC_ERROR_DATA);
    mirror_fetch(&out);
    assert_unwritten_from(&out, 0);
    assert_int_equal(count, -1);
  }
  assert_ok(sumac_select(NULL, sumac_vector(values, type, n), SUMAC_ARRAY(mask, n),
                         sumac_vector(out.host, type, n + 8), &count));
  assert_int_equal(count, expected);
  check_side(&out, &x, size, mask, true);
  if (n <= 1 << 16)
    check_partition(&x, size, mask, expected);
  release(&x);
  release(&padded);
  release(&out);
}

TEST(selection_at_the_ends_of_tiles) {
  static const int64_t ENDS_OF[] = {8, 64, 1024, 2048, 4096, 8192, 32768, 32 * 8192};
  static const int SIZES[] = {1, 2, 3, 4, 8, 12, 16};
  rng r = {1};
  int round = 0;
  for (int i = 0; i < COUNT_OF(ENDS_OF); i++)
    for (int64_t repeat = 0; repeat < (ENDS_OF[i] > 8192 ? 1 : scaled(7)); repeat++)
      for (int beyond = -1; beyond <= 1; beyond++, round++) {
        const int skew = one_in(&r, 3) ? 0 : (int)random_below(&r, MOST_SKEW);
        const int64_t n = ENDS_OF[i] + beyond - (ENDS_OF[i] > 64 && one_in(&r, 2) ? skew : 0);
        check_selection(&r, n, SIZES[round % COUNT_OF(SIZES)], skew, round % PATTERNS);
      }
}

TEST(selection_refuses_indices_that_would_not_fit) {
  const uint8_t unset = 0;
  int32_t index = -1;
  int64_t count = -1;
  const sumac_view mask = sumac_broadcast(SUMAC_SCALAR(&unset), 0, (int64_t)INT32_MAX + 2);
  assert_status(sumac_select_indices(NULL, mask, SUMAC_ARRAY(&index, 1), &count),
                SUMAC_ERROR_ARGUMENT);
  assert_int_equal(count, -1);
}

/* `count` runs of `length` elements each. */
struct stretch {
  int64_t count, length;
};

/* The keys are also the elements, so the largest of a run is at its first index. */
static void check_runs(const struct stretch *stretches, int count, int64_t spare) {
  int64_t n = 0;
  int64_t expected = 0;
  for (int i = 0; i < count; i++) {
    n += stretches[i].count * stretches[i].length;
    expected += stretches[i].count;
  }
  const int64_t room = expected + spare;
  const mirror keys = make_bytes(n * 4);
  const mirror out = make_bytes(room * 8);
  const mirror run_keys = make_bytes(room * 4);
  int32_t *key = keys.host;
  for (int32_t i = 0, run = 0; i < count; i++)
    for (int64_t j = 0; j < stretches[i].count; j++, run++)
      for (int64_t k = 0; k < stretches[i].length; k++)
        *key++ = run;
  mirror_send(&keys);

  const sumac_view x = sumac_vector(keys.host, SUMAC_I32, n);
  int64_t runs = -1;
  assert_ok(sumac_reduce_by_key(NULL, SUMAC_ARGMAX, x, x, sumac_vector(out.host, SUMAC_I64, room),
                                sumac_vector(run_keys.host, SUMAC_I32, room), &runs, NULL));
  assert_int_equal(runs, expected);
  mirror_fetch(&out);
  mirror_fetch(&run_keys);
  int64_t start = 0;
  for (int32_t i = 0, run = 0; i < count; i++)
    for (int64_t j = 0; j < stretches[i].count; j++, run++, start += stretches[i].length) {
      assert_int_equal(((const int64_t *)out.host)[run], start);
      assert_int_equal(((const int32_t *)run_keys.host)[run], run);
    }
  assert_unwritten_from(&out, (size_t)runs * 8);
  assert_unwritten_from(&run_keys, (size_t)runs * 4);
  release(&keys);
  release(&out);
  release(&run_keys);
}

/* One round holds 2 MiB of 32-bit offsets, one more than it has runs. */
TEST(runs_at_the_end_of_a_round) {
  enum { ROUND = (1 << 19) - 1 };
  for (int beyond = 0; beyond <= 1; beyond++) {
    /* The long run widens the search, which then takes in all the short ones at once. */
    const struct stretch stretches[] = {{1, ROUND}, {ROUND - 1 + beyond, 1}};
    check_runs(stretches, COUNT_OF(stretches), ROUND);
  }
}

TEST(runs_whose_length_changes_abruptly) {
  const struct stretch stretches[] = {{3, 400000}, {700000, 1}, {1, 900000}, {1000, 3}};
  check_runs(stretches, COUNT_OF(stretches), 0);
}
