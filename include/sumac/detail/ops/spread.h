/* Weighted deviations, of one variable or of two. Their sums are taken from an origin, which a
 * merge moves to the mean if it lies so far off that bits would cancel. The sum of the deviations
 * is kept too, so most merges need no division, and parts whose weights add up to zero merge like
 * others. */
#ifndef SUMAC_DETAIL_OPS_SPREAD_H
#define SUMAC_DETAIL_OPS_SPREAD_H

#include <sumac/detail/ops/common.h>

/* Deviations are in units of 2^scale, so that no square overflows or underflows. */
typedef struct sumac_spread {
  double origin, weight;
  double sum, squares;
  int64_t scale;
} sumac_spread;

typedef struct sumac_centre {
  double origin, sum, squares;
} sumac_centre;

typedef struct sumac_joint_spread {
  sumac_centre x, y;
  double weight, products;
} sumac_joint_spread;

enum { SUMAC_FINEST_SCALE = -1022 };

SUMAC_IEEE_BEGIN

/* As a divisor. NaN where the weights cancel or have overflowed. */
SUMAC_INLINE double sumac_usable_weight(double weight) {
  const bool is_finite = sumac_isfinite(weight);
  return SUMAC_IEEE(((weight != 0) & is_finite) ? weight : sumac_nan());
}

/* (to - from) / 2^scale. Shrinking comes before the subtraction, which might overflow. */
SUMAC_INLINE double sumac_deviation(double to, double from, int scale) {
  const double shrink = sumac_power_of_two(scale > 0 ? -scale : 0);
  return sumac_multiply_add(to, shrink, SUMAC_IEEE(-from * shrink)) *
         sumac_power_of_two(scale < 0 ? -scale : 0);
}

/* Whether no element has left a trace, so that the origin means nothing. */
SUMAC_INLINE bool sumac_is_void(sumac_centre centre, double weight) {
  return sumac_fabs(weight) + sumac_fabs(centre.sum) + sumac_fabs(centre.squares) == 0;
}

/* The mean of two parts, or a point between them if their weights have both signs. A step from the
 * lighter part's origin would lose the heavier one's low bits. */
SUMAC_INLINE double sumac_common_origin(sumac_centre a, double a_weight, sumac_centre b,
                                        double b_weight, int scale) {
  const double one = sumac_fabs(a_weight), other = sumac_fabs(b_weight), share = 1 / (one + other);
  const double base = SUMAC_IEEE(one >= other ? a.origin : b.origin);
  const double pull =
      sumac_deviation(b.origin, a.origin, scale) * SUMAC_IEEE(one >= other ? other : -one);
  const double step = sumac_multiply_add(a.sum + b.sum, (a_weight + b_weight) * share, pull);
  const double origin = sumac_multiply_add(step * share, sumac_power_of_two(scale), base);
  return SUMAC_IEEE(sumac_isfinite(origin) ? origin : base);
}

/* The same elements, with each deviation larger by `move`. */
SUMAC_INLINE sumac_centre sumac_move_centre(sumac_centre centre, double weight, double move) {
  const double sum = sumac_multiply_add(move, weight, centre.sum);
  return (sumac_centre){0, sum, sumac_multiply_add(move, centre.sum + sum, centre.squares)};
}

/* Whether taking the squares from the mean instead would cancel four bits at most. */
SUMAC_INLINE bool sumac_is_centred(sumac_centre centre, double weight) {
  return centre.sum * centre.sum < 0.9375 * centre.squares * weight;
}

/* Those of `b` join the deviations from the origin of `a`. */
SUMAC_INLINE sumac_centre sumac_add_centres(sumac_centre a, sumac_centre b, double b_weight) {
  const sumac_centre moved = sumac_move_centre(b, b_weight, b.origin - a.origin);
  return (sumac_centre){a.origin, a.sum + moved.sum, a.squares + moved.squares};
}

SUMAC_INLINE bool sumac_needs_no_scale(double squares) {
  return (unsigned)(sumac_exponent_of(squares) + 600) <= 2 * 600;
}

/* For deviations of up to 2^exponent. It is 0 where it can be, since those merge the fastest. */
SUMAC_INLINE int sumac_scale_for(int exponent) {
  return (unsigned)(exponent + 100) <= 2 * 100 ? 0 : exponent;
}

SUMAC_INLINE int sumac_least_scale(sumac_spread spread) {
  return spread.sum == 0 && spread.squares == 0 ? SUMAC_FINEST_SCALE : (int)spread.scale;
}

SUMAC_INLINE sumac_centre sumac_centre_at_scale(sumac_spread spread, int scale) {
  const int finer = sumac_least_scale(spread) - scale;
  const double factor = sumac_power_of_two(finer < SUMAC_FINEST_SCALE ? SUMAC_FINEST_SCALE : finer);
  return (sumac_centre){spread.origin, spread.sum * factor, spread.squares * factor * factor};
}

SUMAC_INLINE sumac_spread sumac_recentre_spreads(sumac_spread a, sumac_spread b) {
  const int gap = sumac_scale_of(b.origin - a.origin);
  const int own =
      sumac_least_scale(a) > sumac_least_scale(b) ? sumac_least_scale(a) : sumac_least_scale(b);
  const int scale = sumac_scale_for(gap > own ? gap : own);
  sumac_centre left = sumac_centre_at_scale(a, scale);
  sumac_centre right = sumac_centre_at_scale(b, scale);
  const double origin = sumac_common_origin(left, a.weight, right, b.weight, scale);
  left = sumac_move_centre(left, a.weight, sumac_deviation(a.origin, origin, scale));
  right = sumac_move_centre(right, b.weight, sumac_deviation(b.origin, origin, scale));
  return (sumac_spread){origin, a.weight + b.weight, left.sum + right.sum,
                        left.squares + right.squares, scale};
}

SUMAC_INLINE sumac_spread sumac_join_spreads(sumac_spread a, sumac_spread b) {
  const sumac_centre left = {a.origin, a.sum, a.squares}, right = {b.origin, b.sum, b.squares};
  if (sumac_is_void(left, a.weight))
    return b;
  const sumac_centre both = sumac_add_centres(left, right, b.weight);
  const double weight = a.weight + b.weight;
  const bool is_sound = sumac_is_centred(both, weight) && sumac_needs_no_scale(both.squares);
  if (__builtin_expect((a.scale | b.scale) == 0 && (is_sound || a.origin == b.origin), 1))
    return (sumac_spread){a.origin, weight, both.sum, both.squares, 0};
  if (sumac_is_void(right, b.weight))
    return a;
  return sumac_recentre_spreads(a, b);
}

SUMAC_INLINE double sumac_mean_of_spread(sumac_spread all) {
  return all.origin +
         all.sum / sumac_usable_weight(all.weight) * sumac_power_of_two((int)all.scale);
}

/* From sums of products of deviations to their mean, with `ddof` less weight. */
SUMAC_INLINE double sumac_comoment(double products, double x_sum, double y_sum, double weight,
                                   int64_t ddof) {
  const double rest = sumac_usable_weight(weight) - (double)ddof;
  return SUMAC_IEEE(rest > 0
                        ? (products - x_sum * (y_sum * (1 / sumac_usable_weight(weight)))) / rest
                        : sumac_nan());
}

SUMAC_INLINE double sumac_variance_of_spread(sumac_spread all, int64_t ddof, bool takes_root) {
  const double variance = sumac_comoment(all.squares, all.sum, all.sum, all.weight, ddof);
  const double unit = sumac_power_of_two((int)all.scale);
  return SUMAC_IEEE(takes_root ? sumac_sqrt(variance) : variance * unit) * unit;
}

/* The same elements, from other origins. */
SUMAC_INLINE sumac_joint_spread sumac_move_joint_spread(sumac_joint_spread part, double x,
                                                        double y) {
  const double x_move = part.x.origin - x, y_move = part.y.origin - y;
  const sumac_centre moved = sumac_move_centre(part.x, part.weight, x_move);
  return (sumac_joint_spread){
      moved, sumac_move_centre(part.y, part.weight, y_move), part.weight,
      sumac_multiply_add(y_move, moved.sum, sumac_multiply_add(x_move, part.y.sum, part.products))};
}

/* Of two parts whose deviations are from these origins. */
SUMAC_INLINE sumac_joint_spread sumac_add_joint_spreads(sumac_joint_spread a, sumac_joint_spread b,
                                                        double x, double y) {
  return (sumac_joint_spread){{x, a.x.sum + b.x.sum, a.x.squares + b.x.squares},
                              {y, a.y.sum + b.y.sum, a.y.squares + b.y.squares},
                              a.weight + b.weight,
                              a.products + b.products};
}

SUMAC_INLINE sumac_joint_spread sumac_join_joint_spreads(sumac_joint_spread a,
                                                         sumac_joint_spread b) {
  if (sumac_is_void(a.x, a.weight) && sumac_is_void(a.y, 0))
    return b;
  const sumac_joint_spread both = sumac_add_joint_spreads(
      a, sumac_move_joint_spread(b, a.x.origin, a.y.origin), a.x.origin, a.y.origin);
  if (__builtin_expect((sumac_is_centred(both.x, both.weight) || a.x.origin == b.x.origin) &&
                           (sumac_is_centred(both.y, both.weight) || a.y.origin == b.y.origin),
                       1))
    return both;
  if (sumac_is_void(b.x, b.weight) && sumac_is_void(b.y, 0))
    return a;
  const double x = sumac_common_origin(a.x, a.weight, b.x, b.weight, 0);
  const double y = sumac_common_origin(a.y, a.weight, b.y, b.weight, 0);
  return sumac_add_joint_spreads(sumac_move_joint_spread(a, x, y), sumac_move_joint_spread(b, x, y),
                                 x, y);
}

/* The differences are zero, or NaN if an element was not finite. */
SUMAC_INLINE double sumac_covariance_of(sumac_joint_spread all, int64_t ddof) {
  return sumac_comoment(all.products, all.x.sum, all.y.sum, all.weight, ddof) +
         ((all.x.sum - all.x.sum) + (all.y.sum - all.y.sum));
}

/* With one root, so that a variable's correlation with itself is 1. NaN if either variance is zero,
 * or has left the range in which a double holds all its bits. */
SUMAC_INLINE double sumac_correlation_of(sumac_joint_spread all) {
  const double share = 1 / sumac_usable_weight(all.weight);
  const double xx = all.x.squares - all.x.sum * (all.x.sum * share);
  const double yy = all.y.squares - all.y.sum * (all.y.sum * share);
  const double xy = all.products - all.x.sum * (all.y.sum * share);
  const double x_unit = sumac_power_of_two(-sumac_scale_of(xx) / 2);
  const double y_unit = sumac_power_of_two(-sumac_scale_of(yy) / 2);
  const double ratio =
      xy * x_unit * y_unit / sumac_sqrt((xx * x_unit * x_unit) * (yy * y_unit * y_unit));
  const bool is_x_finite = sumac_isfinite(xx), is_y_finite = sumac_isfinite(yy);
  const bool is_sound =
      (all.weight > 0) & (xx >= 0x1p-1000) & (yy >= 0x1p-1000) & is_x_finite & is_y_finite;
  return SUMAC_IEEE(!is_sound ? sumac_nan() : ratio > 1 ? 1 : ratio < -1 ? -1 : ratio);
}

SUMAC_IEEE_END

#endif
