/* The CPU's vector kernels give the very sum that single digits give, before any rounding. */
#include "cases.h"
#include "cpu/exact/exact.h"
#include "support/harness.h"

#include <math.h>
#include <string.h>
#include <sumac/detail/descriptor.h>
#include <sumac/detail/long_sum.h>

static const int64_t word_limit = (int64_t)1 << 62;

static bool cpu_has(int isa) {
#if defined(__x86_64__)
  if (isa == SUMAC_ISA_AVX2)
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  if (isa == SUMAC_ISA_AVX512)
    return __builtin_cpu_supports("avx512dq");
#elif defined(__aarch64__)
  if (isa == SUMAC_ISA_NEON)
    return true;
#endif
  return isa == SUMAC_ISA_PORTABLE;
}

static void add_digits(sumac_exact *sum, const struct exact_case *c) {
  for (int64_t i = 0; i < c->n; i++) {
    const double a = c->absolute ? fabs(c->values[0][i]) : c->values[0][i];
    const struct sumac_term_digits term = sumac_digits_of_triple(
        a, c->factors >= 2 ? c->values[1][i] : 1, c->factors == 3 ? c->values[2][i] : 1);
    for (int d = 0; d < term.count; d++)
      sum->words[term.first + d] += term.digit[d];
  }
}

static void add_part(int isa, sumac_exact *sum, const struct exact_case *c, int64_t begin,
                     int64_t end) {
  const void *input[3] = {NULL, NULL, NULL};
  for (int k = 0; k < c->factors; k++)
    input[k] = (const char *)c->input[k] + begin * (c->type == SUMAC_F32 ? 4 : 8);
  sumac_cpu_exact_add(isa, sum, c->type, c->factors, c->absolute, input, end - begin);
}

static void matches_digits(int isa) {
  if (!cpu_has(isa))
    skip_because("this CPU lacks the ISA");
  rng r = {1};
  for (int64_t number = 0; number < scaled(4000); number++) {
    const struct exact_case *const c = draw_case(number);
    sumac_exact expected = {{0}};
    /* Some sums start a step away from the limit, where the kernel has to carry. */
    const int64_t start = one_in(&r, 8) ? (word_limit - 1) * (one_in(&r, 2) ? 1 : -1) : 0;
    for (int i = 0; i < SUMAC_LONG_SUM_LIMBS - 1; i++)
      expected.words[i] = start;
    sumac_exact sum = expected;
    add_digits(&expected, c);

    const int64_t split = one_in(&r, 2) ? 0 : random_between(&r, 0, c->n);
    add_part(isa, &sum, c, split, c->n);
    add_part(isa, &sum, c, 0, split);
    for (int i = 0; i < SUMAC_EXACT_WORDS; i++)
      assert_true(sum.words[i] < word_limit && sum.words[i] > -word_limit);
    sumac_long_sum_carry(expected.words);
    sumac_long_sum_carry(sum.words);
    if (memcmp(&sum, &expected, sizeof sum) != 0)
      fail_msg("case %lld differs", (long long)number);
  }
}

static void portable_matches_digits(void **state) {
  (void)state;
  matches_digits(SUMAC_ISA_PORTABLE);
}

static void avx2_matches_digits(void **state) {
  (void)state;
  matches_digits(SUMAC_ISA_AVX2);
}

static void avx512_matches_digits(void **state) {
  (void)state;
  matches_digits(SUMAC_ISA_AVX512);
}

static void neon_matches_digits(void **state) {
  (void)state;
  matches_digits(SUMAC_ISA_NEON);
}

int main(int argc, char **argv) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(portable_matches_digits),
      cmocka_unit_test(avx2_matches_digits),
      cmocka_unit_test(avx512_matches_digits),
      cmocka_unit_test(neon_matches_digits),
  };
  return test_main(argc, argv, tests, COUNT_OF(tests));
}
