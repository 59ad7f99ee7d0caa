/* The vector kernels of estimates, included by kernel.h. Each lane is a sumac_estimate. */
#include <sumac/detail/estimate.h>

struct estimates {
  doubles high, low, doubt;
};

/* Knuth's two-sum: adds to *sum, and gives what that lost. */
EXACT_INLINE doubles add_exactly(doubles *sum, doubles term) {
  const doubles before = *sum;
  *sum = before + term;
  const doubles part = *sum - before;
  return (before - (*sum - part)) + (term - part);
}

EXACT_INLINE void add_small_terms(struct estimates *all, doubles terms) {
  all->doubt += (doubles)magnitude(add_exactly(&all->low, terms));
}

/* The error of a product is not exact if that is near underflow. All ones make the doubt NaN. */
EXACT_INLINE doubles multiply_exactly(struct estimates *all, doubles a, doubles b, doubles *error) {
  const doubles product = a * b;
  *error = fused(a, b, -product);
  all->doubt = (doubles)((bits64)all->doubt |
                         (bits64)(((doubles)magnitude(product) < 0x1p-960) & (a != 0) & (b != 0)));
  return product;
}

/* Lanes from `count` on are zero. */
EXACT_INLINE doubles load_some(const void *input, sumac_type type, int64_t i, int64_t count) {
  if (count >= LANES)
    return load(input, type, i);
  doubles some = {0};
#pragma GCC unroll 8
  for (int lane = 0; lane < LANES - 1; lane++)
    if (lane < count)
      some[lane] =
          type == SUMAC_F32 ? ((const float *)input)[i + lane] : ((const double *)input)[i + lane];
  return some;
}

/* Of a run, with each factor's input in its place. */
struct factors {
  const void *input[3];
  int64_t pitch[3];
  uint64_t keep; /* the first factor's bits */
};

EXACT_INLINE struct factors factors_of(const struct sumac_run *run, const struct sumac_rows *rows) {
  const struct sumac_exact_recipe *recipe = run->arguments;
  struct factors factors = {.keep = recipe->absolute ? INT64_MAX : UINT64_MAX};
  for (int k = 0; k < 3; k++) {
    factors.input[k] = run->input[k < recipe->inputs ? k : 0];
    factors.pitch[k] = rows ? rows->step.at[k < recipe->inputs ? k : 0] : 0;
  }
  return factors;
}

EXACT_INLINE void estimate_terms(struct estimates *all, const struct factors *from, sumac_type type,
                                 int factors, int64_t row, int64_t column, int64_t count) {
  doubles each[3];
#pragma GCC unroll 3
  for (int k = 0; k < factors; k++)
    each[k] = load_some(from->input[k], type, row * from->pitch[k] + column, count);
  doubles term = (doubles)((bits64)each[0] & from->keep);
  doubles error;
  doubles more[2];
  if (factors > 1)
    term = type == SUMAC_F32 ? term * each[1] : multiply_exactly(all, term, each[1], &error);
  if (factors == 3 && type == SUMAC_F64) {
    add_small_terms(all, multiply_exactly(all, error, each[2], &more[0]));
    add_small_terms(all, more[0]);
  }
  if (factors == 3)
    term = multiply_exactly(all, term, each[2], &error);
  if (strip_count(type, factors) > 1)
    add_small_terms(all, error);
  add_small_terms(all, add_exactly(&all->high, term));
}

EXACT_INLINE void estimate_run(const struct sumac_run *run, sumac_estimate *sum, sumac_type type,
                               int factors) {
  const struct factors from = factors_of(run, NULL);
  struct estimates all = {{sum->high}, {sum->low}, {sum->doubt}};
  int64_t i = 0;
  for (; i + LANES <= run->count; i += LANES)
    estimate_terms(&all, &from, type, factors, 0, i, LANES);
  if (i < run->count)
    estimate_terms(&all, &from, type, factors, 0, i, run->count - i);
  *sum = (sumac_estimate){all.high[0], all.low[0], all.doubt[0]};
  for (int lane = 1; lane < LANES && lane < run->count; lane++)
    *sum = sumac_join_estimates(*sum,
                                (sumac_estimate){all.high[lane], all.low[lane], all.doubt[lane]});
}

/* A vector of columns stays in registers for a band of rows. */
EXACT_INLINE void estimate_columns_of(const struct sumac_run *run, const struct sumac_rows *rows,
                                      sumac_estimate *sums, sumac_type type, int factors) {
  const int64_t band = run->fetch == SUMAC_FROM_CACHE ? 64 : 8;
  const struct factors from = factors_of(run, rows);
  for (int64_t top = 0; top < rows->count; top += band)
    for (int64_t column = 0; column < run->count; column += LANES) {
      const int64_t count = sumac_lesser(LANES, run->count - column);
      const int64_t bottom = sumac_lesser(top + band, rows->count);
      sumac_estimate *own = sums + column;
      doubles high = {0};
      doubles low = {0};
      doubles doubt = {0};
#pragma GCC unroll 8
      for (int lane = 0; lane < LANES; lane++) {
        const sumac_estimate one = own[lane < count ? lane : 0];
        high[lane] = one.high;
        low[lane] = one.low;
        doubt[lane] = one.doubt;
      }
      struct estimates all = {high, low, doubt};
      for (int64_t row = top; row < bottom; row++) {
        for (int k = 0; k < factors; k++)
          __builtin_prefetch((void *)((uintptr_t)from.input[k] +
                                      (uintptr_t)((row + band) * from.pitch[k] + column) *
                                          (type == SUMAC_F32 ? 4 : 8)),
                             0, 2);
        estimate_terms(&all, &from, type, factors, row, column, count);
      }
#pragma GCC unroll 8
      for (int lane = 0; lane < LANES; lane++)
        if (lane < count)
          own[lane] = (sumac_estimate){all.high[lane], all.low[lane], all.doubt[lane]};
    }
}

/* Without `rows`, the run is one sum. */
EXACT_INLINE void estimate_as(const struct sumac_run *run, const struct sumac_rows *rows,
                              void *sums, sumac_type type, int factors) {
  if (rows)
    estimate_columns_of(run, rows, sums, type, factors);
  else
    estimate_run(run, sums, type, factors);
}

EXACT_INLINE void estimate_of_type(const struct sumac_run *run, const struct sumac_rows *rows,
                                   void *sums, sumac_type type) {
  const int factors = ((const struct sumac_exact_recipe *)run->arguments)->factors;
  if (factors == 1)
    estimate_as(run, rows, sums, type, 1);
  else if (factors == 2)
    estimate_as(run, rows, sums, type, 2);
  else
    estimate_as(run, rows, sums, type, 3);
}

EXACT_TARGET static void estimate(const struct sumac_run *run, const struct sumac_rows *rows,
                                  void *sums) {
  if (((const struct sumac_exact_recipe *)run->arguments)->type == SUMAC_F32)
    estimate_of_type(run, rows, sums, SUMAC_F32);
  else
    estimate_of_type(run, rows, sums, SUMAC_F64);
}
