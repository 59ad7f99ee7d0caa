/* The vector kernels of estimates, included by kernel.h. Each lane is a sumac_estimate. */
#include <sumac/detail/estimate.h>

struct estimates {
  doubles high, low, doubt;
  bool is_rough;
};

/* Knuth's two-sum: adds to *sum, and gives what that lost. */
EXACT_INLINE doubles add_exactly(doubles *sum, doubles term) {
  const doubles before = *sum;
  *sum = before + term;
  const doubles part = *sum - before;
  return (before - (*sum - part)) + (term - part);
}

/* A rough estimate only bounds what that loses. It leaves an exact tie in doubt unless `low` stays
 * zero, as it nearly always does where a float's rounding is a tie. */
EXACT_INLINE void add_small_terms(struct estimates *all, doubles terms) {
  if (!all->is_rough) {
    all->doubt += (doubles)magnitude(add_exactly(&all->low, terms));
    return;
  }
  all->low += terms;
  const doubles size = (doubles)magnitude(all->low), half_ulp = (doubles){0} + 0x1p-53;
  all->doubt = EXACT_HAS_FMA ? fused(size, half_ulp, all->doubt) : size * half_ulp + all->doubt;
}

EXACT_INLINE doubles split_product(doubles a, doubles b, doubles *error) {
  const doubles product = a * b;
  *error = fused(a, b, -product);
  return product;
}

/* The error is not exact if the product is near underflow, which one of floats never is. All ones
 * make the doubt NaN. */
EXACT_INLINE doubles multiply_exactly(struct estimates *all, doubles a, doubles b, doubles *error) {
  const doubles product = split_product(a, b, error);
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
  bool is_rough;
  uint64_t keep; /* the first factor's bits */
};

EXACT_INLINE struct factors factors_of(const struct sumac_run *run, const struct sumac_rows *rows) {
  const struct sumac_exact_recipe *recipe = run->arguments;
  struct factors factors = {.is_rough = recipe->rounds_to_float,
                            .keep = recipe->absolute ? INT64_MAX : UINT64_MAX};
  for (int k = 0; k < 3; k++) {
    factors.input[k] = run->input[k < recipe->inputs ? k : 0];
    factors.pitch[k] = rows ? rows->step.at[k < recipe->inputs ? k : 0] : 0;
  }
  return factors;
}

/* It may be beyond the run. */
EXACT_INLINE void ask_for(const struct factors *from, int k, sumac_type type, int64_t element) {
  __builtin_prefetch(
      (void *)((uintptr_t)from->input[k] + (uintptr_t)element * (type == SUMAC_F32 ? 4 : 8)), 0, 2);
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
    term = type == SUMAC_F32 ? split_product(term, each[2], &error)
                             : multiply_exactly(all, term, each[2], &error);
  if (strip_count(type, factors) > 1)
    add_small_terms(all, error);
  add_small_terms(all, add_exactly(&all->high, term));
}

EXACT_INLINE void estimate_run(const struct sumac_run *run, sumac_estimate *sum, sumac_type type,
                               int factors) {
  enum { AHEAD = 384 };
  const struct factors from = factors_of(run, NULL);
  struct estimates all = {
      {sum->high}, {sum->low}, {sum->doubt}, type == SUMAC_F32 && from.is_rough};
  int64_t i = 0;
  for (; i + LANES <= run->count; i += LANES) {
    for (int k = 0; k < factors; k++)
      ask_for(&from, k, type, i + AHEAD);
    estimate_terms(&all, &from, type, factors, 0, i, LANES);
  }
  if (i < run->count)
    estimate_terms(&all, &from, type, factors, 0, i, run->count - i);
#pragma GCC unroll 3
  for (int apart = LANES / 2; apart > 0; apart /= 2) {
    struct estimates other = all;
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++) {
      other.high[lane] = all.high[lane ^ apart];
      other.low[lane] = all.low[lane ^ apart];
      other.doubt[lane] = all.doubt[lane ^ apart];
    }
    all.doubt += other.doubt;
    add_small_terms(&all, other.low);
    add_small_terms(&all, add_exactly(&all.high, other.high));
  }
  *sum = (sumac_estimate){all.high[0], all.low[0], all.doubt[0]};
}

/* Between bands, a whole vector of columns waits in its accumulators' place as three vectors. */
EXACT_INLINE void load_estimates(struct estimates *all, const sumac_estimate *sums, int64_t count,
                                 bool are_vectors) {
  doubles fields[3] = {{0}};
  if (are_vectors)
    __builtin_memcpy(fields, sums, sizeof fields);
#pragma GCC unroll 8
  for (int lane = 0; lane < LANES; lane++)
    if (!are_vectors) {
      const sumac_estimate one = sums[lane < count ? lane : 0];
      fields[0][lane] = one.high;
      fields[1][lane] = one.low;
      fields[2][lane] = one.doubt;
    }
  all->high = fields[0];
  all->low = fields[1];
  all->doubt = fields[2];
}

EXACT_INLINE void store_estimates(sumac_estimate *sums, const struct estimates *all, int64_t count,
                                  bool as_vectors) {
  const doubles fields[3] = {all->high, all->low, all->doubt};
  if (as_vectors) {
    __builtin_memcpy(sums, fields, sizeof fields);
    return;
  }
#pragma GCC unroll 8
  for (int lane = 0; lane < LANES; lane++)
    if (lane < count)
      sums[lane] = (sumac_estimate){all->high[lane], all->low[lane], all->doubt[lane]};
}

/* A vector of columns stays in registers for a band of rows. Rows from memory may all fall into one
 * set of the cache, so a band has few of those. */
EXACT_INLINE void estimate_columns_of(const struct sumac_run *run, const struct sumac_rows *rows,
                                      sumac_estimate *sums, sumac_type type, int factors) {
  enum { BESIDE = 128 };
  const int64_t band = run->fetch == SUMAC_FROM_CACHE ? 64 : 4;
  const int64_t height = rows->count, width = run->count;
  const struct factors from = factors_of(run, rows);
  for (int64_t top = 0; top < height; top += band) {
    const int64_t bottom = sumac_lesser(top + band, height);
    int64_t ahead[3];
    for (int k = 0; k < factors; k++)
      ahead[k] = bottom < height ? band * from.pitch[k] : BESIDE;
    for (int64_t column = 0; column < width; column += LANES) {
      const int64_t count = sumac_lesser(LANES, width - column);
      struct estimates all = {.is_rough = type == SUMAC_F32 && from.is_rough};
      load_estimates(&all, sums + column, count, count == LANES && top > 0);
      for (int64_t row = top; row < bottom; row++) {
        for (int k = 0; k < factors; k++)
          ask_for(&from, k, type, row * from.pitch[k] + column + ahead[k]);
        estimate_terms(&all, &from, type, factors, row, column, count);
      }
      store_estimates(sums + column, &all, count, count == LANES && bottom < height);
    }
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
