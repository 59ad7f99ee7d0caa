/* Template: the results of means and spreads, a vector at a time. */

#if SUMAC_ELEMENT_IS(SUMAC_FLOAT) && SUMAC_ELEMENT_BITS == 64
enum { MOMENTS_STEPS = SCAN_BAND, MOMENTS_BLOCK = MOMENTS_STEPS * DOUBLE_LANES };

/* What lanes give of some statistics. The means are from the origins. */
struct held_statistics {
  double offsets[MOMENTS_BLOCK], variances[MOMENTS_BLOCK];
};

#endif

SUMAC_INLINE int64_t T_(result_size)(struct form form) {
  return form.has_bounds ? sizeof(T_(sumac_statistics))
                         : (form.is_joint ? 2 : 1) * sizeof(SUMAC_ELEMENT(real));
}

VECTOR_INLINE void T_(store_reals)(SUMAC_ELEMENT(real) * out, vector_f64 v, int64_t count) {
  typedef SUMAC_ELEMENT(real) reals __attribute__((vector_size(DOUBLE_LANES * sizeof *out)));
  const reals rounded = __builtin_convertvector(v, reals);
  if (count >= DOUBLE_LANES) {
    memcpy(out, &rounded, sizeof rounded);
    return;
  }
  UNROLLED
  for (int lane = 0; lane < DOUBLE_LANES - 1; lane++)
    if (lane < count)
      out[lane] = rounded[lane];
}

/* Statistics are held at `place`, until their bounds are known. */
VECTOR_INLINE void T_(write_results)(void *out, int64_t count, struct held_statistics *held,
                                     int64_t place, struct lane_sums sums, vector_f64 offset,
                                     sumac_moment_arguments arguments, struct form form) {
  const vector_f64 results = results_of(sums, arguments, form);
  if (form.has_bounds) {
    const vector_f64 offsets = offset + sums.x / sums.weight;
    memcpy(held->offsets + place, &offsets, sizeof offsets);
    memcpy(held->variances + place, &results, sizeof results);
  } else if (form.is_joint) {
    const vector_f64 correlations = correlations_of(sums);
#define BY_TURNS(lane, first) ((lane) % 2 * DOUBLE_LANES + (lane) / 2 + (first))
    T_(store_reals)(out, __builtin_shufflevector(results, correlations, EACH_LANE_64(BY_TURNS, 0)),
                    2 * count);
    T_(store_reals)(
        (SUMAC_ELEMENT(real) *)out + DOUBLE_LANES,
        __builtin_shufflevector(results, correlations, EACH_LANE_64(BY_TURNS, DOUBLE_LANES / 2)),
        2 * count - DOUBLE_LANES);
#undef BY_TURNS
  } else {
    T_(store_reals)(out, results, count);
  }
}

#if SUMAC_ELEMENT_IS(SUMAC_FLOAT)
/* The last few are left to the operator, so a lone result has the flat route's bits. */
VECTOR_INLINE void T_(finish_moments)(const char *accumulators, char *results, int64_t count,
                                      const void *arguments, int builtin) {
  const struct form form = T_(form)(builtin);
  const sumac_moment_arguments own = arguments_of(arguments, form);
  const int64_t size = T_(accumulator_size)(form);
  const struct sumac_op *generic = T_(sumac_builtins)[builtin];
  const int bounded_lanes = form.has_bounds ? DOUBLE_LANES : 0;
  SUMAC_ROLLED
  for (; count >= DOUBLE_LANES; count -= DOUBLE_LANES, accumulators += DOUBLE_LANES * size,
                                results += DOUBLE_LANES * T_(result_size)(form)) {
    struct lane_moments all;
    struct held_statistics held;
    const vector_u64 sound = T_(load_moments)(&all, accumulators, size, DOUBLE_LANES, false, form);
    T_(write_results)(results, DOUBLE_LANES, &held, 0, all.sums, all.offset + all.origins.x, own,
                      form);
    UNROLLED
    for (int lane = 0; lane < bounded_lanes; lane++) {
      const OP_(weighted_statistics, parts) *parts = (const void *)(accumulators + lane * size);
      ((T_(sumac_statistics) *)results)[lane] = (T_(sumac_statistics)){
          parts->count, (ELEMENT)held.offsets[lane], (ELEMENT)held.variances[lane],
          parts->bounds.min, parts->bounds.max};
    }
    if (!any_set((vector_u8)~sound))
      continue;
    SUMAC_ROLLED
    for (int lane = 0; lane < DOUBLE_LANES; lane++)
      if (!sound[lane])
        generic->finish(accumulators + lane * size, results + lane * T_(result_size)(form), 1,
                        arguments);
  }
  generic->finish(accumulators, results, count, arguments);
}

#define DEFINE_FINISH(name, NAME)                                                                  \
  VECTOR_KERNEL void T_(finish_##name)(const void *all, void *results, int64_t count,              \
                                       const void *arguments) {                                    \
    T_(finish_moments)(all, results, count, arguments, SUMAC_BUILTIN_##NAME);                      \
  }
DEFINE_FINISH(stddev, STDDEV)
DEFINE_FINISH(covariance, COVARIANCE)
DEFINE_FINISH(weighted_mean, WEIGHTED_MEAN)
DEFINE_FINISH(weighted_variance, WEIGHTED_VARIANCE)
DEFINE_FINISH(weighted_statistics, WEIGHTED_STATISTICS)
DEFINE_FINISH(weighted_covariance, WEIGHTED_COVARIANCE)
#undef DEFINE_FINISH
#endif
