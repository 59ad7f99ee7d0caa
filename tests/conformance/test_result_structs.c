/* Each of the library's result structs has a type of its own, and so has each 16-bit float. */
#include "support/device.h"

#include <math.h>
#include <string.h>

static void check_struct(const sumac_op *op, sumac_type input, sumac_type type, size_t size,
                         const char *name) {
  assert_int_equal(sumac_result_type(op, input), type);
  assert_int_equal(sumac_type_size(type), size);
  assert_string_equal(sumac_type_name(type), name);
}
#define CHECK_STRUCT(op, input, T) check_struct(op, input, SUMAC_TYPE_OF((T *)0), sizeof(T), #T)
#define CHECK_STRUCTS(input, suffix)                                                               \
  (CHECK_STRUCT(SUMAC_MINMAX, input, sumac_range_##suffix),                                        \
   CHECK_STRUCT(SUMAC_ARGMIN, input, sumac_location_##suffix),                                     \
   CHECK_STRUCT(SUMAC_STATISTICS, input, sumac_statistics_##suffix))

TEST(result_structs_have_their_own_types) {
  CHECK_STRUCTS(SUMAC_F16, f16);
  CHECK_STRUCTS(SUMAC_BF16, bf16);
  CHECK_STRUCTS(SUMAC_F32, f32);
  CHECK_STRUCTS(SUMAC_F64, f64);
  CHECK_STRUCTS(SUMAC_I8, i8);
  CHECK_STRUCTS(SUMAC_I16, i16);
  CHECK_STRUCTS(SUMAC_I32, i32);
  CHECK_STRUCTS(SUMAC_I64, i64);
  CHECK_STRUCTS(SUMAC_U8, u8);
  CHECK_STRUCTS(SUMAC_U16, u16);
  CHECK_STRUCTS(SUMAC_U32, u32);
  CHECK_STRUCTS(SUMAC_U64, u64);
  CHECK_STRUCT(SUMAC_ARGABSMAX, SUMAC_I16, sumac_location_u16);
  CHECK_STRUCT(SUMAC_ARGABSMAX, SUMAC_CF32, sumac_location_f32);
}

static const float x[] = {1, 5, 3};

TEST(result_structs_of_the_same_size_are_told_apart) {
  sumac_location_f64 wide = {7, 7};
  sumac_range_i64 range = {7, 7};
  assert_status(sumac_reduce(NULL, SUMAC_ARGMAX, SUMAC_ARRAY(x, 3), SUMAC_SCALAR(&wide), NULL),
                SUMAC_ERROR_ARGUMENT);
  assert_non_null(strstr(sumac_last_error(), "out: its type is sumac_location_f64"));
  assert_non_null(strstr(sumac_last_error(), "argmax gives sumac_location_f32"));
  assert_status(
      sumac_reduce(NULL, SUMAC_ARGMAX, SUMAC_ARRAY(&wide.index, 1), SUMAC_SCALAR(&range), NULL),
      SUMAC_ERROR_ARGUMENT);
  sumac_location_f32 scanned[3];
  assert_status(sumac_inclusive_scan(NULL, SUMAC_ARGMAX, SUMAC_ARRAY(x, 3), SUMAC_ARRAY(scanned, 3),
                                     SUMAC_OPTIONS(.total = SUMAC_SCALAR(&wide))),
                SUMAC_ERROR_ARGUMENT);
  assert_true(wide.index == 7 && wide.value == 7 && range.min == 7 && range.max == 7);
}

TEST(result_structs_go_into_no_other_struct) {
  struct {
    float value;
    int64_t index;
  } own = {7, 7};
  assert_status(sumac_reduce(NULL, SUMAC_ARGMAX, SUMAC_ARRAY(x, 3), SUMAC_SCALAR(&own), NULL),
                SUMAC_ERROR_ARGUMENT);
  assert_non_null(strstr(sumac_last_error(), "sumac_result_type()"));
  sumac_location_f32 found = {7, 7};
  assert_status(sumac_reduce(NULL, SUMAC_ARGMAX, SUMAC_ARRAY(x, 3), SUMAC_SCALAR(&found),
                             SUMAC_OPTIONS(.initial = SUMAC_SCALAR(&own))),
                SUMAC_ERROR_ARGUMENT);
  assert_true(own.index == 7 && own.value == 7 && found.index == 7);
}

TEST(halves_are_no_integers) {
  const sumac_f16 halves[] = {{0x3c00}, {0xc000}, {0x4200}}; /* 1, -2, 3 */
  const sumac_bf16 brains[] = {{0x3f80}, {0xc000}, {0x4040}};
  sumac_f16 half = {0};
  sumac_bf16 brain = {0};
  assert_ok(sumac_reduce(NULL, SUMAC_MAX, SUMAC_ARRAY(halves, 3), SUMAC_SCALAR(&half), NULL));
  assert_ok(sumac_reduce(NULL, SUMAC_MAX, SUMAC_ARRAY(brains, 3), SUMAC_SCALAR(&brain), NULL));
  assert_true(half.bits == 0x4200 && brain.bits == 0x4040);
  assert_int_equal(SUMAC_TYPE_OF((uint16_t *)NULL), SUMAC_U16);
#ifdef __FLT16_MAX__
  assert_int_equal(SUMAC_TYPE_OF((_Float16 *)NULL), SUMAC_F16);
#endif
#if defined(__clang__) || defined(__aarch64__)
  assert_int_equal(SUMAC_TYPE_OF((__bf16 *)NULL), SUMAC_BF16);
#endif
}

static inline sumac_range_f32 hull_identity(void) { return (sumac_range_f32){INFINITY, -INFINITY}; }
static inline sumac_range_f32 hull_lift(sumac_range_f32 range, int64_t index) {
  (void)index;
  return range;
}
static inline sumac_range_f32 hull_combine(sumac_range_f32 a, sumac_range_f32 b) {
  return (sumac_range_f32){fminf(a.min, b.min), fmaxf(a.max, b.max)};
}
static inline sumac_range_f32 hull_finish(sumac_range_f32 all) { return all; }
#define SUMAC_OP_NAME hull
#define SUMAC_OP_INPUT sumac_range_f32
#define SUMAC_OP_ACCUMULATOR sumac_range_f32
#define SUMAC_OP_RESULT sumac_range_f32
#define SUMAC_OP_COMMUTES 1
#define SUMAC_OP_SHAPES SUMAC_SHAPE_FLAT
#include <sumac/define_op.h>

TEST(result_structs_serve_in_a_users_operator) {
  const sumac_range_f32 ranges[] = {{1, 2}, {-3, 0}};
  sumac_queue *q = make_queue(SUMAC_EXECUTOR_CPU, 0, false);
  sumac_range_f32 result = {0}, accumulator = {0};
  assert_ok(
      sumac_accumulate(q, hull_op(), SUMAC_ARRAY(ranges, 1), SUMAC_SCALAR(&accumulator), NULL));
  assert_ok(sumac_reduce(q, hull_op(), SUMAC_ARRAY(ranges + 1, 1), SUMAC_SCALAR(&result),
                         SUMAC_OPTIONS(.initial = SUMAC_SCALAR(&accumulator))));
  assert_true(result.min == -3 && result.max == 2);
  sumac_range_i32 other = {0};
  assert_status(sumac_reduce(q, hull_op(), SUMAC_ARRAY(ranges, 2), SUMAC_SCALAR(&other), NULL),
                SUMAC_ERROR_ARGUMENT);
  assert_status(sumac_reduce(q, hull_op(), SUMAC_ARRAY(&other, 1), SUMAC_SCALAR(ranges), NULL),
                SUMAC_ERROR_UNSUPPORTED);
  assert_ok(sumac_queue_destroy(q));
}
