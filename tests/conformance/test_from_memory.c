/* Matrices too large for a cache, which the CPU reads in other ways than small ones. The values are
 * small integers, whose sums are exact in any order. */
#include "support/device.h"
#include "support/random.h"

#include <stdlib.h>

enum { ELEMENTS = 9 << 19 }; /* 18 MiB */

static const float INITIAL = 1000;

/* The sums along `axis` of ELEMENTS / pitch rows, against plain loops. */
static void check_sums(float *x, int64_t width, int64_t pitch, int axis) {
  const int64_t height = ELEMENTS / pitch;
  const int64_t count = axis ? height : width;
  float *sums = calloc((size_t)count, sizeof *sums);
  assert_non_null(sums);
  assert_ok(sumac_reduce(
      NULL, SUMAC_SUM,
      sumac_strided(x, SUMAC_F32, 2, (int64_t[]){height, width}, (int64_t[]){pitch, 1}),
      sumac_vector(sums, SUMAC_F32, count),
      SUMAC_OPTIONS(SUMAC_AXES(axis), .initial = SUMAC_SCALAR(&INITIAL))));
  for (int64_t row = 0; row < height; row++)
    for (int64_t column = 0; column < width; column++)
      sums[axis ? row : column] -= x[row * pitch + column];
  for (int64_t i = 0; i < count; i++)
    if (sums[i] != INITIAL)
      fail_msg("width %lld, axis %d: sum %lld is off by %g", (long long)width, axis, (long long)i,
               sums[i] - INITIAL);
  free(sums);
}

TEST(sums_of_a_matrix_from_memory) {
  if (test_scale() < 0.25)
    skip_because("TEST_SCALE is below 0.25");
  float *x = malloc(sizeof(float[ELEMENTS]));
  assert_non_null(x);
  rng r = {3};
  for (int64_t i = 0; i < ELEMENTS; i++)
    x[i] = (float)random_between(&r, -20, 20);
  const mirror m = mirror_begin(x, sizeof(float[ELEMENTS]));
  check_sums(x, 4, 4, 1);
  check_sums(x, 7, 7, 1);
  check_sums(x, 41, 43, 1);
  check_sums(x, 1001, 1100, 0);
  check_sums(x, 5003, 5003, 0);
  mirror_end(&m);
  free(x);
}
