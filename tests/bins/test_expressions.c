/* Fused expressions by index. Each reads arrays, so that the same model checks it. */
#include "cases.h"

#include <sumac/operators.h>

struct arrays {
  const void *x, *y;
  int64_t row_stride, y_row_stride;
};

static inline double element_at(int64_t i, const struct arrays *a) {
  return ((const double *)a->x)[i - 10];
}

#define SUMAC_EXPRESSION_NAME element
#define SUMAC_EXPRESSION_OP sumac_mean_f64
#define SUMAC_EXPRESSION_RANK 1
#define SUMAC_EXPRESSION_ARGUMENTS struct arrays
#define SUMAC_EXPRESSION_POINTERS x
#define SUMAC_EXPRESSION_SHAPES SUMAC_SHAPE_BY_INDEX
#include <sumac/define_expression.h>

static inline sumac_dot_f32_point product_at(int64_t j, int64_t i, const struct arrays *a) {
  return (sumac_dot_f32_point){{((const float *)a->x)[(j - 10) * a->row_stride + i],
                                ((const float *)a->y)[(j - 10) * a->y_row_stride + i]}};
}

#define SUMAC_EXPRESSION_NAME product
#define SUMAC_EXPRESSION_OP sumac_dot_f32
#define SUMAC_EXPRESSION_RANK 2
#define SUMAC_EXPRESSION_ARGUMENTS struct arrays
#define SUMAC_EXPRESSION_POINTERS x, y
#define SUMAC_EXPRESSION_SHAPES SUMAC_SHAPE_BY_INDEX
#include <sumac/define_expression.h>

static inline int32_t least_at(int64_t i, const struct arrays *a) {
  return ((const int32_t *)a->x)[i - 10];
}

#define SUMAC_EXPRESSION_NAME least
#define SUMAC_EXPRESSION_OP sumac_argmin_i32
#define SUMAC_EXPRESSION_RANK 1
#define SUMAC_EXPRESSION_ARGUMENTS struct arrays
#define SUMAC_EXPRESSION_POINTERS x
#define SUMAC_EXPRESSION_SHAPES SUMAC_SHAPE_BY_INDEX
#include <sumac/define_expression.h>

static void try_expression(const sumac_op *op, sumac_builtin builtin, sumac_type type,
                           int64_t width) {
  for (int64_t number = 0; number < scaled(12); number++) {
    rng r = {(uint64_t)number};
    struct bin_case c = {builtin, .n = random_below(&r, 6000), width, random_between(&r, 1, 5000)};
    const struct spread spread = draw_spread(&r, type);
    fill_array(&r, c.x = take_array(type, c.n, width), spread);
    fill_indices(&r, c.indices = take_array(SUMAC_I32, c.n, 0), c.bins);
    if (builtin == SUMAC_BUILTIN_DOT)
      fill_array(&r, c.options.y = take_array(type, c.n, width), spread);
    if (number % 3 == 0)
      fill_array(&r, c.options.mask = take_array(SUMAC_U8, c.n, width),
                 (struct spread){.reach = 1});
    c.options.flags = number % 2 ? SUMAC_SKIP_NAN : 0;
    c.options.first_index = builtin == SUMAC_BUILTIN_ARGMIN;
    c.out = take_array(sumac_result_type(op, SUMAC_INDICES), c.bins, width);
    const struct arrays arrays = {send_array(c.x).data, send_array(c.options.y).data, width, width};
    const sumac_options options = {.flags = c.options.flags,
                                   .mask = send_array(c.options.mask),
                                   .first_index = c.options.first_index,
                                   .arguments = &arrays,
                                   .origin = {10}};
    assert_ok(sumac_reduce_by_index(NULL, op, sumac_indices(c.x.rank, c.x.extents),
                                    number % 4 ? send_array(c.indices) : c.indices, c.out,
                                    &options));
    check_bin_case(&c, (sumac_view){0}, number);
    release_arrays();
  }
}

TEST(the_mean_of_an_expression) { try_expression(element_op(), SUMAC_BUILTIN_MEAN, SUMAC_F64, 0); }

TEST(rows_of_products) { try_expression(product_op(), SUMAC_BUILTIN_DOT, SUMAC_F32, 3); }

TEST(the_place_of_an_expressions_least) {
  try_expression(least_op(), SUMAC_BUILTIN_ARGMIN, SUMAC_I32, 0);
}
