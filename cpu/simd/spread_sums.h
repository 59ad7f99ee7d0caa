/* Sums of weighted deviations in double lanes, whatever the elements' type. */
#pragma once

#include <sumac/detail/ops/spread.h>

/* Which sums an operator needs. Any weights are its last input. */
struct form {
  int builtin;
  bool weighs, is_centred, is_joint, has_bounds;
};

SUMAC_INLINE struct form form_of(int builtin) {
  return (struct form){
      builtin, builtin != SUMAC_BUILTIN_STDDEV && builtin != SUMAC_BUILTIN_COVARIANCE,
      builtin != SUMAC_BUILTIN_WEIGHTED_MEAN,
      builtin == SUMAC_BUILTIN_COVARIANCE || builtin == SUMAC_BUILTIN_WEIGHTED_COVARIANCE,
      builtin == SUMAC_BUILTIN_WEIGHTED_STATISTICS};
}

SUMAC_INLINE int inputs_of(struct form form) { return 1 + form.is_joint + form.weighs; }

struct lane_points {
  vector_f64 x, y, weight;
};

struct lane_sums {
  vector_f64 weight, x, y, xx, yy, xy;
  vector_u64 traces; /* of x's terms, which tell constant data from squares that underflow */
};

/* `deviations` are zero in the lanes that do not count. */
VECTOR_INLINE struct lane_sums add_deviations(struct lane_sums all, struct lane_points deviations,
                                              struct form form) {
  const vector_f64 x = form.weighs ? deviations.weight * deviations.x : deviations.x;
  const vector_f64 y = form.weighs ? deviations.weight * deviations.y : deviations.y;
  all.weight += deviations.weight;
  all.x += x;
  if (form.is_centred) {
    all.xx = fused_f64(x, deviations.x, all.xx);
    all.traces |= (vector_u64)x;
  }
  if (form.is_joint) {
    all.y += y;
    all.yy = fused_f64(y, deviations.y, all.yy);
    all.xy = fused_f64(x, deviations.y, all.xy);
  }
  return all;
}

VECTOR_INLINE vector_f64 only_where(vector_u64 keeps, vector_f64 v) {
  return (vector_f64)((vector_u64)v & keeps);
}

VECTOR_INLINE struct lane_points deviations_where(vector_u64 keeps, struct lane_points points,
                                                  struct lane_points origins) {
  return (struct lane_points){only_where(keeps, points.x - origins.x),
                              only_where(keeps, points.y - origins.y),
                              only_where(keeps, points.weight)};
}

VECTOR_INLINE double add_doubles(vector_f64 v) { return add_pairs(v).re + add_pairs(v).im; }

/* Ones in the lanes whose byte is not zero, or in all if there are none. */
VECTOR_INLINE vector_u64 lanes_kept(const uint8_t *mask) {
  typedef uint8_t flags __attribute__((vector_size(VECTOR_BYTES / sizeof(double))));
  flags some;
  if (!mask)
    return ~(vector_u64){0};
  memcpy(&some, mask, sizeof some);
  return (vector_u64)(__builtin_convertvector(some, vector_i64) != 0);
}

/* Whether sums that were taken with no scale have all their bits. */
SUMAC_INLINE bool is_in_range(sumac_joint_spread part, bool has_traces, struct form form) {
  if (form.is_joint)
    return sumac_isfinite(part.x.squares + part.y.squares);
  return !form.is_centred || !has_traces || sumac_needs_no_scale(part.x.squares);
}
