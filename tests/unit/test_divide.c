/* Division by multiplication, against the processor's own. */
#include "support/harness.h"
#include "support/random.h"
#include <sumac/detail/plan.h>

/* Every length in bits is as likely as any other. */
static int64_t draw_number(rng *r) { return (int64_t)(random_bits(r) >> random_between(r, 1, 63)); }

/* A multiplier that is slightly off shows first on either side of a multiple, and of the last. */
static void check_divisor(rng *r, int64_t divisor) {
  const struct sumac_divisor by = sumac_make_divisor(divisor);
  const int64_t any = draw_number(r);
  const int64_t multiple = any / divisor * divisor;
  const int64_t last = INT64_MAX / divisor * divisor;
  const int64_t dividends[] = {
      0,        1,        divisor - 1, divisor,   any,
      multiple, last - 1, last,        INT64_MAX, multiple - (multiple > 0)};
  for (int i = 0; i < COUNT_OF(dividends); i++)
    assert_int_equal(sumac_divide(dividends[i], by), dividends[i] / divisor);
}

TEST(small_divisors) {
  rng r = {1};
  for (int64_t divisor = 1; divisor <= 5000; divisor++)
    check_divisor(&r, divisor);
}

TEST(divisors_around_powers_of_two) {
  rng r = {2};
  for (int bit = 1; bit < 63; bit++)
    for (int offset = -1; offset <= 1; offset++)
      check_divisor(&r, ((int64_t)1 << bit) + offset);
  check_divisor(&r, INT64_MAX);
}

TEST(random_divisors) {
  rng r = {3};
  for (int64_t trial = 0; trial < scaled(100000); trial++)
    check_divisor(&r, sumac_greater(draw_number(&r), 1));
}
