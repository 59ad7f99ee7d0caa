/* Sums of weighted deviations in double lanes, whatever the elements' type. */
#pragma once

#include <sumac/detail/ops/spread.h>

/* Which sums an operator needs. Any weights are its last input. */
struct form {
  int builtin;
  bool weighs, is_centred, is_joint, has_bounds;
  bool has_offset; /* its accumulator has the mean's distance from the origin, in place of a sum */
  bool of_doubles;
};

SUMAC_INLINE struct form form_of(int builtin, bool of_doubles) {
  const bool weighs = builtin >= SUMAC_FIRST_PRIVATE_BUILTIN;
  return (struct form){
      builtin,
      weighs,
      builtin != SUMAC_BUILTIN_MEAN && builtin != SUMAC_BUILTIN_WEIGHTED_MEAN,
      builtin == SUMAC_BUILTIN_COVARIANCE || builtin == SUMAC_BUILTIN_WEIGHTED_COVARIANCE,
      builtin == SUMAC_BUILTIN_STATISTICS || builtin == SUMAC_BUILTIN_WEIGHTED_STATISTICS,
      builtin == SUMAC_BUILTIN_VARIANCE || builtin == SUMAC_BUILTIN_STATISTICS,
      of_doubles};
}

SUMAC_INLINE int inputs_of(struct form form) { return 1 + form.is_joint + form.weighs; }

/* Whether its sums may leave the range of a double. */
SUMAC_INLINE bool is_wide(struct form form) { return form.weighs || form.of_doubles; }

struct lane_points {
  vector_f64 x, y, weight;
};

struct lane_sums {
  vector_f64 weight, x, y, xx, yy, xy;
  /* Of the deviations that have weight, which tell constant data from squares that underflow. */
  vector_u64 x_traces, y_traces;
  vector_u64 signs; /* of the weights */
};

/* `deviations` are zero in the lanes that do not count. */
VECTOR_INLINE struct lane_sums terms_of(struct lane_points deviations, struct form form) {
  const vector_f64 x = form.weighs ? deviations.weight * deviations.x : deviations.x;
  const vector_f64 y = form.weighs ? deviations.weight * deviations.y : deviations.y;
  struct lane_sums terms = {deviations.weight,
                            x,
                            y,
                            x * deviations.x,
                            y * deviations.y,
                            x * deviations.y,
                            (vector_u64)x,
                            (vector_u64)y,
                            (vector_u64)deviations.weight};
  if (form.weighs && form.of_doubles) {
    terms.x_traces = (vector_u64)deviations.x & (vector_u64)(deviations.weight != 0);
    terms.y_traces = (vector_u64)deviations.y & (vector_u64)(deviations.weight != 0);
  }
  return terms;
}

VECTOR_INLINE struct lane_sums add_sums(struct lane_sums a, struct lane_sums b) {
  return (struct lane_sums){a.weight + b.weight,
                            a.x + b.x,
                            a.y + b.y,
                            a.xx + b.xx,
                            a.yy + b.yy,
                            a.xy + b.xy,
                            a.x_traces | b.x_traces,
                            a.y_traces | b.y_traces,
                            a.signs | b.signs};
}

VECTOR_INLINE struct lane_sums add_deviations(struct lane_sums all, struct lane_points deviations,
                                              struct form form) {
  const struct lane_sums terms = terms_of(deviations, form);
  struct lane_sums next = add_sums(all, terms);
  next.xx = fused_f64(terms.x, deviations.x, all.xx);
  next.y = form.is_joint ? next.y : all.y;
  next.yy = form.is_joint ? fused_f64(terms.y, deviations.y, all.yy) : all.yy;
  next.xy = form.is_joint ? fused_f64(terms.x, deviations.y, all.xy) : all.xy;
  return next;
}

VECTOR_INLINE vector_f64 only_where(vector_u64 keeps, vector_f64 v) {
  return (vector_f64)((vector_u64)v & keeps);
}

VECTOR_INLINE vector_f64 choose_doubles(vector_u64 mask, vector_f64 set, vector_f64 clear) {
  return (vector_f64)choose(mask, (vector_u64)set, (vector_u64)clear);
}

VECTOR_INLINE struct lane_points points_where(vector_u64 keeps, struct lane_points points) {
  return (struct lane_points){only_where(keeps, points.x), only_where(keeps, points.y),
                              only_where(keeps, points.weight)};
}

VECTOR_INLINE double add_doubles(vector_f64 v) { return add_pairs(v).re + add_pairs(v).im; }

/* Few ISAs convert 64 bits. Each half becomes the low bits of a double whose exponent is fixed;
 * their differences are exact, so the sum is rounded once. */
VECTOR_INLINE vector_f64 subtract_integers(vector_u64 a, vector_u64 b) {
  const uint64_t high = 0x453ULL << 52, low = 0x433ULL << 52;
  return ((vector_f64)(a >> 32 | high) - (vector_f64)(b >> 32 | high)) +
         ((vector_f64)((a & UINT32_MAX) | low) - (vector_f64)((b & UINT32_MAX) | low));
}

VECTOR_INLINE vector_u64 first_lanes(int64_t count) {
  return (vector_u64)((vector_i64){EACH_LANE_64(PLUS, 0)} < count);
}

/* Ones in the first `count` lanes where their byte is not zero, or in all if there is no mask. */
VECTOR_INLINE vector_u64 lanes_kept(const uint8_t *mask, int64_t count) {
  if (!mask)
    return ~(vector_u64){0};
  uint8_t flags __attribute__((vector_size(DOUBLE_LANES))) = {0};
  if (count == DOUBLE_LANES) {
    memcpy(&flags, mask, sizeof flags);
  } else {
    UNROLLED
    for (int lane = 0; lane < DOUBLE_LANES - 1; lane++)
      flags[lane] = mask[at_most(count - 1, lane)];
  }
  return (vector_u64)(__builtin_convertvector(flags, vector_i64) != 0);
}

/* The sum of the products of deviations from the means, times the weight. It takes no division. */
VECTOR_INLINE vector_f64 comoments(vector_f64 products, vector_f64 x, vector_f64 y,
                                   vector_f64 weight) {
  return fused_f64(products, weight, -(x * y));
}

/* Whether one variable's comoment cancels seven bits at most, and it and its square are in range.
 */
VECTOR_INLINE vector_u64 are_precise(vector_f64 sum, vector_f64 squares, vector_u64 traces,
                                     vector_f64 weight, struct form form) {
  const double reach = form.is_joint ? 0x1p300 : 0x1p600;
  const vector_u64 is_centred =
      (vector_u64)(comoments(squares, sum, sum, weight) >= squares * (weight * 0x1p-7));
  if (!is_wide(form))
    return is_centred;
  return is_centred &
         (vector_u64)((squares < reach) & ((squares > 1 / reach) | ((vector_f64)traces == 0)));
}

/* Ones in the lanes whose sums give results with all their bits. NaN is never among those. */
VECTOR_INLINE vector_u64 are_sound(struct lane_sums all, struct form form) {
  vector_u64 sound = ~(vector_u64){0};
  if (form.is_centred)
    sound = are_precise(all.x, all.xx, all.x_traces, all.weight, form);
  if (form.is_joint)
    sound &= are_precise(all.y, all.yy, all.y_traces, all.weight, form);
  if (form.is_centred && form.weighs)
    sound &= (vector_u64)(((all.weight > 0x1p-200) | (all.weight == 0)) & (all.weight < 0x1p200) &
                          ((vector_i64)all.signs >= 0));
  return sound;
}

/* A mean, variance, standard deviation or covariance, from sound sums. */
VECTOR_INLINE vector_f64 results_of(struct lane_sums all, sumac_moment_arguments arguments,
                                    struct form form) {
  const vector_f64 none = sumac_nan() - (vector_f64){0};
  if (!form.is_centred && !form.weighs)
    return (all.x + 0) / all.weight;
  if (!form.is_centred)
    return all.x / choose_doubles((vector_u64)((all.weight != 0) & (all.weight * 0 == 0)),
                                  all.weight, none) +
           0;
  const vector_f64 rest = all.weight - (double)arguments.ddof;
  const vector_f64 variances = (form.is_joint ? comoments(all.xy, all.x, all.y, all.weight)
                                              : comoments(all.xx, all.x, all.x, all.weight)) /
                               (all.weight * choose_doubles((vector_u64)(rest > 0), rest, none));
  return arguments.takes_root ? square_roots(variances) : variances;
}

/* A constant variable gives 0 / 0. */
VECTOR_INLINE vector_f64 correlations_of(struct lane_sums all) {
  const vector_f64 one = (vector_f64){0} + 1;
  const vector_f64 ratios = comoments(all.xy, all.x, all.y, all.weight) /
                            square_roots(comoments(all.xx, all.x, all.x, all.weight) *
                                         comoments(all.yy, all.y, all.y, all.weight));
  return choose_doubles((vector_u64)(ratios > 1), one,
                        choose_doubles((vector_u64)(ratios < -1), -one, ratios));
}
