/* Bad arguments, which must leave the results as they were. */
#include "support/harness.h"

#include <math.h>
#include <string.h>

static int32_t elements[2][3] = {{1, 2, 3}, {4, 5, 6}};
static double results[6];
static const double halves[] = {0.5, 0.5};

#define X SUMAC_ARRAY(&elements[0][0], 2, 3)

static void expect_refusal(sumac_status status, sumac_status wanted, const char *start) {
  assert_status(status, wanted);
  if (strncmp(sumac_last_error(), start, strlen(start)) != 0)
    fail_msg("\"%s\" does not begin \"%s\"", sumac_last_error(), start);
  assert_memory_equal(results, (double[6]){0}, sizeof results);
}

TEST(a_fraction_must_be_from_0_to_1) {
  const double strays[] = {-0x1p-1074, 1 + 0x1p-52, NAN, -NAN, INFINITY, 50};
  const sumac_view out = SUMAC_ARRAY(results, 2);
  for (int i = 0; i < COUNT_OF(strays); i++)
    expect_refusal(sumac_quantiles(NULL, X, (const double[]){0.5, strays[i]}, 2, out, NULL),
                   SUMAC_ERROR_ARGUMENT, "fractions: number 1 ");
  expect_refusal(sumac_quantiles(NULL, X, NULL, 2, out, NULL), SUMAC_ERROR_ARGUMENT, "fractions:");
  expect_refusal(sumac_quantiles(NULL, X, halves, 0, out, NULL), SUMAC_ERROR_ARGUMENT, "count:");
  expect_refusal(sumac_quantiles(NULL, X, halves, -1, out, NULL), SUMAC_ERROR_ARGUMENT, "count:");
}

TEST(the_output_must_fit) {
  const sumac_view outputs[] = {{0},
                                SUMAC_SCALAR(results),
                                SUMAC_ARRAY(results, 2),
                                SUMAC_ARRAY(results, 6),
                                SUMAC_ARRAY(results, 3, 2),
                                sumac_pitched(results, SUMAC_I32, 3, 2, 3),
                                sumac_pitched(results, SUMAC_CF32, 3, 2, 3),
                                sumac_pitched(elements, SUMAC_F32, 3, 2, 3),
                                sumac_broadcast(SUMAC_ARRAY(results, 3), 0, 2)};
  for (int i = 0; i < COUNT_OF(outputs); i++)
    expect_refusal(sumac_quantiles(NULL, X, halves, 2, outputs[i], SUMAC_OPTIONS(SUMAC_AXES(0))),
                   SUMAC_ERROR_ARGUMENT, "out:");
  expect_refusal(sumac_quantiles(NULL, X, halves, 1, sumac_scalar(results, SUMAC_I64),
                                 SUMAC_OPTIONS(.flags = SUMAC_LOWER)),
                 SUMAC_ERROR_ARGUMENT, "out: its type");
}

TEST(the_elements_must_be_real) {
  const sumac_view out = SUMAC_SCALAR(results);
  const sumac_cf64 number = 1;
  expect_refusal(sumac_quantiles(NULL, SUMAC_SCALAR(&number), halves, 1, out, NULL),
                 SUMAC_ERROR_UNSUPPORTED, "x:");
  expect_refusal(sumac_quantiles(NULL, (sumac_view){0}, halves, 1, out, NULL), SUMAC_ERROR_ARGUMENT,
                 "x:");
  expect_refusal(sumac_median(NULL, halves, -1, results), SUMAC_ERROR_ARGUMENT, "n:");
  expect_refusal(sumac_median(NULL, halves, 2, NULL), SUMAC_ERROR_ARGUMENT, "result:");
}

TEST(options_must_have_a_meaning) {
  const sumac_view out = SUMAC_SCALAR(results);
  const struct {
    sumac_options options;
    sumac_status status;
    const char *start;
  } cases[] = {{{.flags = SUMAC_LOWER | SUMAC_HIGHER}, SUMAC_ERROR_ARGUMENT, "flags:"},
               {{SUMAC_AXES(2)}, SUMAC_ERROR_ARGUMENT, "axes:"},
               {{.mask = SUMAC_ARRAY(elements[0], 3)}, SUMAC_ERROR_ARGUMENT, "mask:"},
               {{.weights = X}, SUMAC_ERROR_UNSUPPORTED, "weights:"},
               {{.ddof = 1}, SUMAC_ERROR_UNSUPPORTED, "ddof:"}};
  for (int i = 0; i < COUNT_OF(cases); i++)
    expect_refusal(sumac_quantiles(NULL, X, halves, 1, out, &cases[i].options), cases[i].status,
                   cases[i].start);
  expect_refusal(sumac_reduce(NULL, SUMAC_MEAN, X, out, SUMAC_OPTIONS(.flags = SUMAC_LOWER)),
                 SUMAC_ERROR_UNSUPPORTED, "flags");
}
