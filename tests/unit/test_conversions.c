/* The CPU's vector conversions against those of one number at a time. */
#include "cpu/bind.h"
#include "cpu/convert/convert.h"
#include "support/harness.h"
#include "support/random.h"

enum { COUNT = 20000 };

static uint64_t numbers[COUNT];

static void expect_same(sumac_type from, sumac_type to) {
  static uint64_t got[COUNT], wanted[COUNT];
  const struct sumac_conversion conversion = sumac_make_conversion(from, to);
  sumac_convert_run(wanted, 1, numbers, 1, COUNT, &conversion);
  for (sumac_cpu_isa = SUMAC_ISA_PORTABLE; sumac_cpu_isa < SUMAC_ISAS; sumac_cpu_isa++)
    if (sumac_cpu_has(sumac_cpu_isa)) {
      sumac_cpu_convert(got, 1, numbers, 1, COUNT, &conversion);
      assert_memory_equal(got, wanted, (size_t)COUNT * (size_t)conversion.to_size);
    }
}

/* A few leading bits and then zeros, or the number just below or above that. So many are ties. */
static uint64_t draw_near_tie(rng *r, uint64_t bits, int leading) {
  return (bits >> (64 - leading) << (64 - leading)) + (uint64_t)random_between(r, -1, 1);
}

static void doubles_become_halves_in_one_rounding(void **state __attribute__((unused))) {
  rng r = {1};
  for (int i = 0; i < COUNT; i++) {
    const int64_t exponent =
        one_in(&r, 2) ? random_between(&r, -28, 17) : random_between(&r, -152, 129);
    const uint64_t bits = (random_bits(&r) & ~(0x7ffULL << 52)) | (uint64_t)(exponent + 1023) << 52;
    numbers[i] = draw_near_tie(&r, bits, (int)random_between(&r, 12, 26));
  }
  expect_same(SUMAC_F64, SUMAC_F16);
  expect_same(SUMAC_F64, SUMAC_BF16);
}

static void wide_integers_become_doubles_in_one_rounding(void **state __attribute__((unused))) {
  rng r = {1};
  for (int i = 0; i < COUNT; i++)
    numbers[i] = draw_near_tie(&r, random_bits(&r), (int)random_between(&r, 1, 64)) >>
                 random_below(&r, one_in(&r, 2) ? 64 : 1);
  expect_same(SUMAC_I64, SUMAC_F64);
  expect_same(SUMAC_U64, SUMAC_F64);
}

int main(int argc, char **argv) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(doubles_become_halves_in_one_rounding),
      cmocka_unit_test(wide_integers_become_doubles_in_one_rounding)};
  return test_main(argc, argv, tests, COUNT_OF(tests));
}
