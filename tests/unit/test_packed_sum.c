/* Packed sums, against the arithmetic of sumac_exact, for more ranks than a test can start. */
#include "src/mpi/window.h"
#include "support/harness.h"
#include "support/random.h"

#include <limits.h>
#include <string.h>
#include <sumac/detail/long_sum.h>

enum { MOST_WORDS = MESSAGE_SUM + 1 + SUMAC_LONG_SUM_LIMBS };

static const int RANKS[] = {1, 2, 3, 16, 17, 10000, 1 << 20, INT_MAX};

/* A few limbs that are not carried, often with single bits, so that rounding meets ties. */
static sumac_exact draw_sum(rng *r, const struct packing *packing) {
  sumac_exact sum = {{0}};
  const int room = packing->limbs - 2;
  const int begin = (int)random_below(r, room);
  const int end = one_in(r, 8) ? room : begin + (int)random_between(r, 0, 4);
  const bool single_bits = one_in(r, 2);
  for (int i = begin; i < end && i < room; i++) {
    const int64_t limb = single_bits ? INT64_C(1) << random_below(r, 62)
                                     : (int64_t)(random_bits(r) >> random_between(r, 3, 63));
    sum.words[packing->first_limb + i] = one_in(r, 4) ? 0 : one_in(r, 2) ? limb : -limb;
  }
  if (one_in(r, 20))
    sum.words[SUMAC_LONG_SUM_NAN + random_below(r, 3)] = 5;
  return sum;
}

static sumac_exact multiple_of(sumac_exact sum, int times) {
  sumac_exact total = {{0}};
  for (; times > 0; times /= 2) {
    if (times % 2)
      sumac_long_sum_merge(total.words, sum.words);
    sumac_long_sum_carry(total.words);
    sumac_long_sum_merge(sum.words, sum.words);
    sumac_long_sum_carry(sum.words);
  }
  return total;
}

static void assert_packed_is(const struct packing *packing, const uint64_t *packed,
                             sumac_exact expected) {
  sumac_exact unpacked;
  sumac_mpi_unpack_sum(packing, packed, &unpacked);
  sumac_long_sum_carry(unpacked.words);
  assert_memory_equal(unpacked.words, expected.words, sizeof(int64_t[SUMAC_LONG_SUM_LIMBS]));
  uint32_t narrow;
  uint64_t wide;
  sumac_mpi_round_sum(packing, packed, SUMAC_F32, &narrow);
  sumac_mpi_round_sum(packing, packed, SUMAC_F64, &wide);
  assert_int_equal(narrow, sumac_long_sum_round(expected.words, 8, 23));
  assert_int_equal(wide, sumac_long_sum_round(expected.words, 11, 52));
}

TEST(packed_sums_add_up_and_round_as_long_sums_do) {
  rng r = {1};
  for (int64_t round = 0; round < scaled(40000); round++) {
    const int ranks = RANKS[random_below(&r, COUNT_OF(RANKS))];
    const struct packing packing = sumac_mpi_packing(one_in(&r, 2) ? SUMAC_F32 : SUMAC_F64,
                                                     (int)random_between(&r, 1, 3), ranks);
    sumac_exact sum = draw_sum(&r, &packing);
    const sumac_exact expected = multiple_of(sum, ranks);
    uint64_t packed[MOST_WORDS] = {0};
    assert_true(sumac_mpi_pack_sum(&packing, &sum, packed));
    for (int i = 0; i < sumac_mpi_packed_words(&packing); i++)
      packed[i] *= (uint64_t)ranks;
    assert_packed_is(&packing, packed, expected);
  }
}

/* Just below, at and just above half a unit, on both sides of every power of two. */
TEST(packed_sums_round_ties_to_even) {
  const struct packing packing = sumac_mpi_packing(SUMAC_F64, 2, 16);
  for (int exponent = -1100; exponent <= 1030; exponent++)
    for (int form = 0; form < 48; form++) {
      const int64_t sign = form % 2 ? -1 : 1;
      const int precision = form / 2 % 2 ? 24 : 53;
      const int64_t halves = (INT64_C(1) << (precision + 1)) + (int[]){-3, -1, 2, 6}[form / 4 % 4];
      sumac_exact sum = {{0}};
      sumac_long_sum_add(sum.words, sumac_digits_of_scaled(sign * halves, exponent - precision));
      sumac_long_sum_add(sum.words, sumac_digits_of_scaled(form / 16 - 1, exponent - 300));
      const sumac_exact expected = multiple_of(sum, 1);
      uint64_t packed[MOST_WORDS] = {0};
      assert_true(sumac_mpi_pack_sum(&packing, &sum, packed));
      assert_packed_is(&packing, packed, expected);
    }
}

TEST(packing_judges_reach_by_the_carried_sum) {
  const struct packing packing = sumac_mpi_packing(SUMAC_F64, 3, 16);
  const int last = packing.first_limb + packing.limbs - 1;
  uint64_t packed[MOST_WORDS] = {0};
  sumac_exact sum = {{0}};
  sum.words[last] = INT64_C(1) << 40;
  assert_false(sumac_mpi_pack_sum(&packing, &sum, packed));
  sum.words[last] = 7 - (INT64_C(1) << 40);
  const sumac_exact expected = multiple_of(sum, 1);
  assert_true(sumac_mpi_pack_sum(&packing, &sum, packed));
  assert_packed_is(&packing, packed, expected);
}

static bool window_holds(int factors, int ranks, int exponent) {
  const struct packing packing = sumac_mpi_packing(SUMAC_F64, factors, ranks);
  assert_true(sumac_mpi_needs_window(&packing));
  sumac_exact sum = {{0}};
  sumac_long_sum_add(sum.words, sumac_digits_of_scaled(-1, exponent));
  uint64_t message[MOST_WORDS] = {0};
  assert_true(sumac_mpi_pack_sum(&packing, &sum, message + MESSAGE_SUM));
  struct window window;
  sumac_mpi_fill_window(&packing, message, &window);
  uint64_t taken[MOST_WORDS] = {0};
  if (!sumac_mpi_take_window(&packing, &window, ranks, taken))
    return false;
  assert_memory_equal(taken, message, sizeof message);
  return true;
}

TEST(windows_hold_ordinary_sums_and_notice_the_rest) {
  for (int factors = 1; factors <= 3; factors++)
    for (int i = 0; RANKS[i] <= 10000; i++) {
      const int lowest = RANKS[i] <= 16 ? -1074 : -840;
      for (int exponent = -1074 * factors; exponent <= 1024 * factors; exponent++)
        assert_true(window_holds(factors, RANKS[i], exponent) || exponent < lowest ||
                    exponent > 384);
    }
}
