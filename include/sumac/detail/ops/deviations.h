/* Template: from a batch of one real type to the sums of spread.h. Each point has `inputs`
 * elements, of which the last is its weight if it `weighs`. */
#include <sumac/detail/ops/spread.h>

/* Floats are chosen among as they are, in half the registers of doubles. */
#if SUMAC_ELEMENT_IS(SUMAC_FLOAT)
typedef SUMAC_ELEMENT_TYPE SUMAC_ELEMENT(sample);
#else
typedef double SUMAC_ELEMENT(sample);
#endif

typedef struct {
  const SUMAC_ELEMENT_TYPE *x;
  int inputs;
  bool weighs;
  uint32_t kept;
} SUMAC_ELEMENT(samples);

SUMAC_INLINE bool SUMAC_ELEMENT(is_double)(void) {
  return SUMAC_ELEMENT_IS(SUMAC_FLOAT) && sizeof(SUMAC_ELEMENT_TYPE) == 8;
}

SUMAC_INLINE SUMAC_ELEMENT(sample) SUMAC_ELEMENT(weight_at)(SUMAC_ELEMENT(samples) from, int k) {
  const SUMAC_ELEMENT(sample) last = (SUMAC_ELEMENT(sample))from.x[(k + 1) * from.inputs - 1];
  return SUMAC_IEEE(!(from.kept >> k & 1) ? 0 : from.weighs ? last : 1);
}

/* An input's element of the greatest weight. Deviations from that cancel by no more than a factor
 * of `count`. One that is not finite must stay a deviation, for the mean to show it. */
SUMAC_INLINE SUMAC_ELEMENT(sample)
    SUMAC_ELEMENT(heaviest)(SUMAC_ELEMENT(samples) from, int count, int input) {
  SUMAC_ELEMENT(sample) origin = 0, most = 0;
  SUMAC_BATCH_LOOP
  for (int k = 0; k < count; k++) {
    const SUMAC_ELEMENT(sample) element = (SUMAC_ELEMENT(sample))from.x[k * from.inputs + input];
    const SUMAC_ELEMENT(sample) size =
        (SUMAC_ELEMENT(sample))sumac_fabs(SUMAC_ELEMENT(weight_at)(from, k));
    origin = SUMAC_IEEE(size > most ? element : origin);
    most = SUMAC_IEEE(size > most ? size : most);
  }
  return SUMAC_IEEE(sumac_isfinite(origin) ? origin : 0);
}

/* The origin in place of an element that does not count. So too for a finite double of no weight,
 * which might be a huge mark of missing data, and must not set the scale. */
SUMAC_INLINE double SUMAC_ELEMENT(sample_at)(SUMAC_ELEMENT(samples) from, int k, int input,
                                             SUMAC_ELEMENT(sample) origin) {
  SUMAC_ELEMENT(sample) element = (SUMAC_ELEMENT(sample))from.x[k * from.inputs + input];
  if (from.weighs && SUMAC_ELEMENT(is_double)())
    element =
        SUMAC_IEEE(SUMAC_ELEMENT(weight_at)(from, k) == 0 ? origin + (element - element) : element);
  return SUMAC_IEEE(from.kept >> k & 1 ? element : origin);
}

/* A double holds the squares of any other type's deviations. */
SUMAC_INLINE int SUMAC_ELEMENT(scale_for)(SUMAC_ELEMENT(samples) from, int count,
                                          SUMAC_ELEMENT(sample) origin) {
  if (!SUMAC_ELEMENT(is_double)() || count == 1)
    return 0;
  double reach = 0;
  SUMAC_BATCH_LOOP
  for (int k = 0; k < count; k++) {
    const double size = sumac_fabs(SUMAC_ELEMENT(sample_at)(from, k, 0, origin) - origin);
    reach = SUMAC_IEEE(size > reach ? size : reach);
  }
  return reach == 0 ? 0 : sumac_scale_for(sumac_scale_of(reach));
}

SUMAC_INLINE sumac_spread SUMAC_ELEMENT(spread_of)(SUMAC_ELEMENT(samples) from, int count) {
  const SUMAC_ELEMENT(sample) origin = SUMAC_ELEMENT(heaviest)(from, count, 0);
  const int scale = SUMAC_ELEMENT(scale_for)(from, count, origin);
  sumac_spread all = {origin, 0, 0, 0, scale};
  SUMAC_BATCH_LOOP
  for (int k = 0; k < count; k++) {
    const double weight = SUMAC_ELEMENT(weight_at)(from, k);
    const double deviation =
        sumac_deviation(SUMAC_ELEMENT(sample_at)(from, k, 0, origin), origin, scale);
    const double term = SUMAC_IEEE(from.weighs ? weight * deviation : deviation);
    all.weight += weight;
    all.sum += term;
    all.squares = sumac_multiply_add(term, deviation, all.squares);
  }
  return all;
}

SUMAC_INLINE sumac_joint_spread SUMAC_ELEMENT(joint_spread_of)(SUMAC_ELEMENT(samples) from,
                                                               int count) {
  const SUMAC_ELEMENT(sample) x_origin = SUMAC_ELEMENT(heaviest)(from, count, 0);
  const SUMAC_ELEMENT(sample) y_origin = SUMAC_ELEMENT(heaviest)(from, count, 1);
  sumac_joint_spread all = {{x_origin, 0, 0}, {y_origin, 0, 0}, 0, 0};
  SUMAC_BATCH_LOOP
  for (int k = 0; k < count; k++) {
    const double weight = SUMAC_ELEMENT(weight_at)(from, k);
    const double x = SUMAC_ELEMENT(sample_at)(from, k, 0, x_origin) - x_origin;
    const double y = SUMAC_ELEMENT(sample_at)(from, k, 1, y_origin) - y_origin;
    const double x_term = SUMAC_IEEE(from.weighs ? weight * x : x);
    const double y_term = SUMAC_IEEE(from.weighs ? weight * y : y);
    all.weight += weight;
    all.x.sum += x_term;
    all.y.sum += y_term;
    all.x.squares = sumac_multiply_add(x_term, x, all.x.squares);
    all.y.squares = sumac_multiply_add(y_term, y, all.y.squares);
    all.products = sumac_multiply_add(x_term, y, all.products);
  }
  return all;
}
