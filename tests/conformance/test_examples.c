/* The examples of docs/numerics.md, with their answers written out. They hold the reference to the
 * contract too, since the library has to agree with both. */
#include "number.h"
#include "operators.h"
#include "support/device.h"
#include "support/fp_mode.h"

#include <float.h>
#include <string.h>

typedef struct example {
  sumac_builtin op;
  sumac_type type;
  int n;
  double x[4];
  double result; /* of a location: the index */
  double y[4];
  uint32_t flags;
  int ddof;
  double tolerance; /* relative */
} example;

#define OF(NAME, TYPE) .op = SUMAC_BUILTIN_##NAME, .type = SUMAC_##TYPE
#define X(...) .n = HOW_MANY(__VA_ARGS__), .x = {__VA_ARGS__}
#define HOW_MANY(...) (int)(sizeof((double[]){__VA_ARGS__}) / sizeof(double))

static const example EXAMPLES[] = {
    {OF(SUM, F64), .result = 0},
    {OF(PROD, F32), .result = 1},
    {OF(MIN, F32), .result = INFINITY},
    {OF(MAX, F64), .result = -INFINITY},
    {OF(MAX, I32), .result = INT32_MIN},
    {OF(ARGMAX, F32), .result = -1},
    {OF(MEAN, F32), .result = NAN},
    {OF(VARIANCE, F64), .result = NAN},
    {OF(ALL, U8), .result = 1},
    {OF(ANY, U8), .result = 0},
    {OF(MIN, F32), X(INFINITY), .result = INFINITY},
    {OF(ARGMIN, F64), X(INFINITY), .result = 0},
    {OF(ARGMAX, I32), X(INT32_MIN), .result = 0},
    {OF(MAX, F32), X(-1), .result = -1},
    {OF(ARGMAX, F32), X(1, NAN, 2, NAN), .result = 1},
    {OF(MIN, F64), X(1, NAN, -2), .result = NAN},
    {OF(ARGMIN, F32), X(NAN, INFINITY), .flags = SUMAC_SKIP_NAN, .result = 1},
    {OF(MEAN, F64), X(1, NAN, 3), .flags = SUMAC_SKIP_NAN, .result = 2},
    {OF(ARGMAX, F32), X(1, 1, 1, 1), .result = 0},
    {OF(MIN, F32), X(0.0, -0.0), .result = -0.0},
    {OF(MAX, F64), X(-0.0, 0.0), .result = 0.0},
    {OF(ARGMIN, F32), X(0.0, -0.0), .result = 0},
    {OF(COUNT, F32), X(-0.0, NAN, 0x1p-149), .result = 2},
    {OF(SUM, U8), X(255, 255), .result = 510},
    {OF(SUM, I64), X(0x1p62, 0x1p62), .result = -0x1p63},
    {OF(ABSMAX, I8), X(-128, 127), .result = 128},
    {OF(DISTANCE_MAX, I32), X(INT32_MIN), .y = {INT32_MAX}, .result = UINT32_MAX},
    {OF(SUM, F16), X(65504, 65504), .result = 131008},
    {OF(VARIANCE, F32), X(2281.5, 2281.25), .ddof = 1, .result = 0.03125},
    {OF(VARIANCE, F64), X(1e15 + 1, 1e15 + 2, 1e15 + 3), .ddof = 1, .result = 1},
    {OF(VARIANCE, F64), X(7), .ddof = 1, .result = NAN},
    {OF(NRM2, F64), X(3e200, 4e200), .result = 5e200, .tolerance = 0x1p-51},
    {OF(NRM2, F64), X(3e-200, 4e-200), .result = 5e-200, .tolerance = 0x1p-51},
    {OF(NRM2, F32), X(0x3p-149, 0x4p-149), .result = 0x5p-149},
    {OF(NRM2, F32), X(0x3p125, 0x4p125), .result = 0x5p125},
    {OF(NRM2, F64), X(DBL_MAX, DBL_MAX), .result = INFINITY},
    {OF(SUM, F32), X(0x1p-149, 0x1p-149), .result = 0x1p-148},
    {OF(SUM, F64), X(0x1p-1074, 0x1p-1074), .result = 0x1p-1073},
    {OF(SUM, BF16), X(0x1p-133, 0x1p-133), .result = 0x1p-132},

    {OF(EXACT_SUM, F64), X(1e300, 1, -1e300), .result = 1},
    {OF(EXACT_SUM, F64), X(DBL_MAX, DBL_MAX, -DBL_MAX), .result = DBL_MAX},
    {OF(EXACT_SUM, F32), X(FLT_MAX, FLT_MAX, -FLT_MAX), .result = FLT_MAX},
    {OF(EXACT_SUM, F64), X(DBL_MAX, 0x1p970), .result = INFINITY},
    {OF(EXACT_SUM, F64), X(DBL_MAX, 0x1p970, -0x1p-1074), .result = DBL_MAX},
    {OF(EXACT_SUM, F64), X(1, 0x1p-53), .result = 1},
    {OF(EXACT_SUM, F64), X(1, 0x1p-53, 0x1p-1074), .result = 1 + 0x1p-52},
    {OF(EXACT_SUM, F64), X(1 + 0x1p-52, 0x1p-53), .result = 1 + 0x1p-51},
    {OF(EXACT_SUM, F32), X(1, 0x1p-24, 0x1p-149), .result = 1 + 0x1p-23},
    {OF(EXACT_SUM, F32), X(0x1p-149, 0x1p-149), .result = 0x1p-148},
    {OF(EXACT_SUM, F64), X(-1, 1, -0.0), .result = 0.0},
    {OF(EXACT_SUM, F64), X(INFINITY, -DBL_MAX, -DBL_MAX), .result = INFINITY},
    {OF(EXACT_SUM, F32), X(INFINITY, -INFINITY), .result = NAN},
    {OF(EXACT_ASUM, F64), X(-INFINITY, INFINITY), .result = INFINITY},
    {OF(EXACT_SUMSQ, F64), X(0x1p-538, 0x1p-538, 0x1p-538, 0x1p-538), .result = 0x1p-1074},
    {OF(EXACT_DOT, F64), X(1e300, 3, 1e300), .y = {1e300, 2, -1e300}, .result = 6},
    {OF(EXACT_DOT, F64), X(1 + 0x1p-30, -1), .y = {1 - 0x1p-30, 1}, .result = -0x1p-60},
    {OF(EXACT_DOT, F32), X(0), .y = {INFINITY}, .result = NAN}};

static void store_all(sumac_type type, void *elements, const double *values, int n) {
  for (int i = 0; i < n; i++)
    store(type, elements, i, is_kind(type, INTEGER) ? whole((int64_t)values[i]) : real(values[i]));
}

static bool holds(const example *e, int fp_mode) {
  const op_info *op = &OPS[e->op];
  const sumac_type out_type = is_location(op) ? SUMAC_I64 : result_type(op, e->type);
  uint64_t operands[2][4];
  uint64_t result = 0;
  store_all(e->type, operands[0], e->x, e->n);
  store_all(e->type, operands[1], e->y, e->n);
  sumac_options options = {.flags = e->flags, .ddof = e->ddof};
  if (op->traits & TAKES_Y)
    options.y = sumac_vector(operands[1], e->type, e->n);
  const mirror m = mirror_begin(operands, sizeof operands);
  set_fp_mode(fp_mode);
  const sumac_status status =
      sumac_reduce(NULL, sumac_builtin_op(e->op), sumac_vector(operands[0], e->type, e->n),
                   sumac_scalar(&result, out_type), &options);
  set_fp_mode(0);
  mirror_end(&m);
  const double got = load(out_type, &result, 0).re;
  const bool is_equal = got == e->result && !signbit(got) == !signbit(e->result);
  const bool is_near = fabs(got - e->result) < e->tolerance * fabs(e->result);
  if (status == SUMAC_OK && (is_equal || is_near || (isnan(got) && isnan(e->result))))
    return true;
  print_error("example %d, %s of %d %s, fp mode %d: %s, %a and not %a\n", (int)(e - EXAMPLES),
              op->name, e->n, TYPES[e->type].name, fp_mode, sumac_status_name(status), got,
              e->result);
  return false;
}

TEST(examples_of_values) {
  int failures = 0;
  for (const example *e = EXAMPLES; e < EXAMPLES + COUNT_OF(EXAMPLES); e++)
    for (int mode = 0; mode < (OPS[e->op].traits & EXACT ? FP_MODE_COUNT : 1); mode++)
      failures += !holds(e, mode);
  assert_int_equal(failures, 0);
}

TEST(the_mean_of_statistics_is_never_finite_and_wrong) {
  double x[] = {1e308, -1e308, 1e308, 1e308, 1, 2, INFINITY};
  sumac_statistics_f64 overflowed;
  sumac_statistics_f64 infinite;
  const mirror m = mirror_begin(x, sizeof x);
  assert_ok(
      sumac_reduce(NULL, SUMAC_STATISTICS, SUMAC_ARRAY(x, 4), SUMAC_SCALAR(&overflowed), NULL));
  assert_ok(
      sumac_reduce(NULL, SUMAC_STATISTICS, SUMAC_ARRAY(x + 4, 3), SUMAC_SCALAR(&infinite), NULL));
  mirror_end(&m);
  assert_true(isnan(overflowed.mean) || fabs(overflowed.mean - 5e307) < 1e295);
  assert_true(infinite.mean == INFINITY);
}

TEST(examples_of_empty_shapes) {
  const float x[] = {1, 2, 3};
  float out[] = {9, 9, 9};
  assert_ok(sumac_reduce(NULL, SUMAC_SUM, SUMAC_ARRAY(x, 2, 0), SUMAC_ARRAY(out, 2),
                         SUMAC_OPTIONS(SUMAC_AXES(1))));
  assert_true(out[0] == 0 && out[1] == 0 && out[2] == 9);

  const int64_t offsets[] = {0, 2, 2, 3};
  assert_ok(sumac_reduce_segments(NULL, SUMAC_MIN, SUMAC_ARRAY(x, 3), SUMAC_ARRAY(offsets, 4),
                                  SUMAC_ARRAY(out, 3), NULL));
  assert_true(out[0] == 1 && out[1] == INFINITY && out[2] == 3);

  int64_t index = 9;
  assert_ok(sumac_topk_f32(NULL, x, 3, 0, out, &index));
  assert_true(out[0] == 1 && index == 9);

  /* With no elements to read or write, a null pointer is fine. */
  assert_ok(sumac_sum_f32(NULL, NULL, 0, &out[0]));
  assert_ok(sumac_exclusive_sum_f32(NULL, NULL, 0, NULL, &out[1]));
  assert_ok(sumac_sum_2d_f32(NULL, NULL, 0, 5, 0, &out[2]));
  assert_true(out[0] == 0 && out[1] == 0 && out[2] == 0);
}

TEST(examples_of_order) {
  const double unordered[] = {NAN, INFINITY, 3};
  double value = 0;
  int64_t index = 0;
  assert_ok(sumac_bottom_k(NULL, SUMAC_ARRAY(unordered, 3), 1, SUMAC_ARRAY(&value, 1),
                           SUMAC_ARRAY(&index, 1), NULL));
  assert_true(value == 3 && index == 2);
  assert_ok(sumac_topk(NULL, unordered, 3, 1, &value, &index));
  assert_true(isnan(value) && index == 0);

  const int32_t by_columns[] = {3, 4, 1, 2};
  const sumac_view matrix = sumac_column_major(by_columns, SUMAC_I32, 2, (const int64_t[]){2, 2});
  assert_ok(sumac_reduce(NULL, SUMAC_ARGMAX, matrix, SUMAC_SCALAR(&index), NULL));
  assert_int_equal(index, 2);
}

TEST(examples_of_options) {
  const double x[] = {1, 2, 3, NAN};
  const double ten = 10;
  const bool mask[] = {true, false, true, false};
  double sum = 0;
  assert_ok(sumac_reduce(NULL, SUMAC_SUM, SUMAC_ARRAY(x, 3), SUMAC_SCALAR(&sum),
                         SUMAC_OPTIONS(.initial = SUMAC_SCALAR(&ten))));
  assert_true(sum == 16);
  assert_ok(sumac_reduce(NULL, SUMAC_SUM, SUMAC_ARRAY(x, 4), SUMAC_SCALAR(&sum),
                         SUMAC_OPTIONS(.mask = SUMAC_ARRAY(mask, 4))));
  assert_true(sum == 4);

  uint8_t ones[256];
  uint64_t count = 0;
  memset(ones, 1, sizeof ones);
  assert_ok(sumac_reduce(NULL, SUMAC_SUM, SUMAC_ARRAY(ones, 256), SUMAC_SCALAR(&count), NULL));
  assert_int_equal(count, 256);
}

/* The result of an empty part, with its index of -1, must not win over any element. */
TEST(examples_of_resuming_from_an_empty_location) {
  const float x[] = {-INFINITY, -INFINITY};
  sumac_location_f32 empty = {0};
  sumac_location_f32 found = {.index = -1};
  assert_ok(sumac_reduce(NULL, SUMAC_ARGMAX, SUMAC_ARRAY(x, 0), SUMAC_SCALAR(&empty), NULL));
  assert_ok(sumac_reduce(NULL, SUMAC_ARGMAX, SUMAC_ARRAY(x, 2), SUMAC_SCALAR(&found),
                         SUMAC_OPTIONS(.initial = SUMAC_SCALAR(&empty))));
  assert_true(empty.index == -1 && found.index == 0);
}

TEST(result_types_match_the_header) {
  int failures = 0;
  for (const op_info *op = &OPS[FIRST_OP]; op <= &OPS[LAST_OP]; op++) {
    assert_string_equal(sumac_op_name(sumac_builtin_op(op->number)), op->name);
    for (sumac_type type = SUMAC_NO_TYPE; type <= SUMAC_INDICES + 1; type++) {
      const sumac_type got = sumac_result_type(sumac_builtin_op(op->number), type);
      const sumac_type expected = result_type(op, type);
      if (got == expected)
        continue;
      print_error("%s of type %d gives %#x, not %#x\n", op->name, type, got, expected);
      failures++;
    }
  }
  assert_int_equal(failures, 0);
  assert_int_equal(result_type(&OPS[SUMAC_BUILTIN_STATISTICS], SUMAC_F16),
                   SUMAC_TYPE_OF((sumac_statistics_f16 *)NULL));
  assert_int_equal(result_type(&OPS[SUMAC_BUILTIN_ARGMIN], SUMAC_U8),
                   SUMAC_TYPE_OF((sumac_location_u8 *)NULL));
}

TEST(types_have_names_and_sizes) {
  for (sumac_type type = FIRST_TYPE; type <= LAST_TYPE; type++) {
    assert_string_equal(sumac_type_name(type), TYPES[type].name);
    assert_int_equal(sumac_type_size(type), TYPES[type].size);
  }
  assert_string_equal(sumac_type_name(SUMAC_STRUCT(example)), "struct");
  assert_int_equal(sumac_type_size(SUMAC_STRUCT(example)), sizeof(example));
  assert_int_equal(sumac_type_size(SUMAC_INDICES), 0);
  assert_int_equal(sumac_type_size(-1), 0);
}
