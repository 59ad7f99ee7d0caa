/* Template: the standard deviation, covariance and weighted moments of f32 or f64, and the weighted
 * statistics of 64-bit integers. What the vectors cannot take, such as NaN or squares that
 * overflow, goes to the generic kernels. */

/* The lanes of 64 bits that hold its elements. */
#if SUMAC_ELEMENT_IS(SUMAC_FLOAT)
#define WIDE_(name) name##_f64
#else
#define WIDE_(name) T_(name)
#endif
#define WIDE WIDE_(vector)

/* Appends all but any count and bounds. */
VECTOR_INLINE void T_(append_sums)(void *all, sumac_joint_spread part, struct form form) {
  if (!form.is_centred) {
    sumac_weighted_mean_f64_parts *mean = all;
    *mean = (sumac_weighted_mean_f64_parts){mean->sum + part.x.sum, mean->weight + part.weight};
  } else if (form.is_joint) {
    *(sumac_joint_spread *)all = sumac_join_joint_spreads(*(sumac_joint_spread *)all, part);
  } else {
    *(sumac_spread *)all =
        sumac_join_spreads(*(sumac_spread *)all, (sumac_spread){part.x.origin, part.weight,
                                                                part.x.sum, part.x.squares, 0});
  }
}

/* Of a run that fills a vector at least. Two chains hide the latency of the additions. */
VECTOR_INLINE sumac_joint_spread T_(sum_run)(const struct sumac_run *run, double x, double y,
                                             struct form form, bool *has_traces) {
  enum { WIDTH = DOUBLE_LANES, STRIDE = 2 * WIDTH };
  const struct lane_moments from = {.origins = {x - (vector_f64){0}, y - (vector_f64){0}, {0}}};
  const vector_u64 every = ~(vector_u64){0};
  const int64_t n = run->count;
  struct lane_sums one = {0}, other = {0};
  int64_t i = 0;
  SUMAC_ROLLED
  for (; i + STRIDE <= n; i += STRIDE) {
    for (int input = 0; input < inputs_of(form); input++)
      look_ahead((const ELEMENT *)run->input[input] + i, STRIDE * sizeof(ELEMENT));
    const struct lane_points first = T_(points_at)(run, NULL, 0, i, WIDTH, form);
    const struct lane_points second = T_(points_at)(run, NULL, 0, i + WIDTH, WIDTH, form);
    one = add_deviations(one, T_(deviations_of)(&from, first, every, form), form);
    other = add_deviations(other, T_(deviations_of)(&from, second, every, form), form);
  }
  SUMAC_ROLLED
  for (; i < n; i += WIDTH) {
    const struct lane_points last = T_(points_at)(run, NULL, 0, at_most(n - WIDTH, i), WIDTH, form);
    const vector_u64 unseen = (vector_u64)last_bytes(at_most(WIDTH, n - i) * (int)sizeof(double));
    one = add_deviations(one, T_(deviations_of)(&from, last, unseen, form), form);
  }
  *has_traces = any_set((vector_u8)((one.x_traces | other.x_traces) << 1 != 0));
  return (sumac_joint_spread){{x, add_doubles(one.x + other.x), add_doubles(one.xx + other.xx)},
                              {y, add_doubles(one.y + other.y), add_doubles(one.yy + other.yy)},
                              form.weighs ? add_doubles(one.weight + other.weight) : (double)n,
                              add_doubles(one.xy + other.xy)};
}

/* Whether sums that were taken with no scale have all their bits. */
SUMAC_INLINE bool T_(need_no_scale)(sumac_joint_spread part, bool has_traces, struct form form) {
  if (form.is_joint)
    return sumac_isfinite(part.x.squares + part.y.squares);
  return !form.is_centred || !has_traces || sumac_needs_no_scale(part.x.squares);
}

/* The first element is mostly near enough to the mean. If not, each try finds a better origin.
 * False if it declines the run. */
VECTOR_INLINE bool T_(append_run)(const struct sumac_run *run, void *all, struct form form) {
  if (run->count < DOUBLE_LANES)
    return false;
  double x = form.is_centred ? (double)*(const ELEMENT *)run->input[0] : 0;
  double y = form.is_joint ? (double)*(const ELEMENT *)run->input[1] : 0;
  SUMAC_ROLLED
  for (int attempt = 0; attempt < 3; attempt++) {
    bool has_traces;
    const sumac_joint_spread part = T_(sum_run)(run, x, y, form, &has_traces);
    if (!T_(need_no_scale)(part, has_traces, form))
      return false;
    if (!form.is_centred || ((part.x.sum == 0 || sumac_is_centred(part.x, part.weight)) &&
                             (part.y.sum == 0 || sumac_is_centred(part.y, part.weight)))) {
      T_(append_sums)(all, part, form);
      return true;
    }
    x += part.x.sum / part.weight;
    y += part.y.sum / part.weight;
  }
  return false;
}

VECTOR_INLINE void T_(fold_spread)(const struct sumac_run *run, void *all, int builtin) {
  const struct form form = T_(form)(builtin);
  for (int64_t first = 0; first < run->count; first += STAGE) {
    struct sumac_run block = stage_of(run, first);
    for (int input = 0; input < inputs_of(form); input++)
      block.input[input] = (const ELEMENT *)run->input[input] + first;
    if (!T_(append_run)(&block, all, form)) {
      FOLD_GENERICALLY(builtin)(&block, all);
    } else if (form.has_bounds) {
      ((OP_(weighted_statistics, parts) *)all)->count += block.count;
      T_(minmax)(&block, &((OP_(weighted_statistics, parts) *)all)->bounds);
    }
  }
}

/* Appends a band that is one vector wide at most. Its sums start from zero, so that their rounding
 * errors stay small. Gives ones in the lanes that it declines. */
VECTOR_INLINE vector_u64 T_(append_band)(const struct T_(band) * band, char *accumulators,
                                         int64_t rows_below, struct form form) {
  enum { BESIDE = 384 };
  const int64_t count = band->run.count, size = T_(accumulator_size)(form);
  struct lane_moments all;
  vector_u64 sound = T_(load_moments)(&all, accumulators, size, count, true, form);
  const WIDE highest = SUMAC_ELEMENT(highest)() - (WIDE){0},
             lowest = SUMAC_ELEMENT(lowest)() - (WIDE){0};
  struct lane_sums sums = {0};
  WIDE least = highest, greatest = lowest;
  vector_i64 counts = {0};
  SUMAC_ROLLED
  for (int64_t row = 0; row < band->rows.count; row++) {
    const int64_t *pitch = band->rows.step.at;
    for (int input = 0; input < inputs_of(form); input++) {
      const ELEMENT *own = (const ELEMENT *)band->run.input[input] + row * pitch[input];
      ask_below(band->run.fetch, own, BESIDE, 1);
      if (row < rows_below)
        ask_below(band->run.fetch, own, pitch[input] * (int)sizeof *own, (int)band->rows.count);
    }
    sums = add_deviations(
        sums, T_(deviations_at)(&all, all.sums.weight + sums.weight, band, row, 0, count, form),
        form);
    const vector_u64 x = (vector_u64)T_(values_at)(
        (const ELEMENT *)band->run.input[0] + row * pitch[SUMAC_X], count);
    const vector_u64 keeps =
        lanes_kept(band->mask ? band->mask + row * pitch[SUMAC_MASK] : NULL, count);
    counts -= (vector_i64)keeps;
    least = WIDE_(minima)(least, (WIDE)choose(keeps, x, (vector_u64)highest));
    greatest = WIDE_(maxima)(greatest, (WIDE)choose(keeps, x, (vector_u64)lowest));
  }
  all.sums = add_sums(all.sums, sums);
  sound &= are_sound(all.sums, form);
  UNROLLED
  for (int lane = 0; lane < DOUBLE_LANES; lane++, accumulators += size) {
    if (lane >= count || !sound[lane])
      continue;
    T_(store_lane)(accumulators, &all, lane, form);
    if (form.has_bounds) {
      OP_(weighted_statistics, parts) *parts = (void *)accumulators;
      parts->count += counts[lane];
      parts->bounds = OP_(minmax, combine)(
          parts->bounds, (OP_(minmax, bounds)){(ELEMENT)least[lane], (ELEMENT)greatest[lane]});
    }
  }
  return ~sound & first_lanes(count);
}

VECTOR_INLINE void T_(spread_columns)(struct T_(band) whole, char *all, struct form form) {
  enum { DEPTH = 32 };
  for (int64_t top = 0; top < whole.rows.count; top += DEPTH)
    for (int64_t column = 0; column < whole.run.count; column += DOUBLE_LANES) {
      const struct T_(band) band =
          T_(band_at)(whole, inputs_of(form), top, at_most(DEPTH, whole.rows.count - top), column,
                      at_most(DOUBLE_LANES, whole.run.count - column));
      char *own = all + column * T_(accumulator_size)(form);
      const vector_u64 declined = T_(append_band)(&band, own, whole.rows.count - top - DEPTH, form);
      if (any_set((vector_u8)declined))
        T_(take_declined)(band, declined, false, own, NULL, form.builtin);
    }
}

#define DEFINE_SPREAD(name, NAME)                                                                  \
  DEFINE_FOLD(name, fold_spread, SUMAC_BUILTIN_##NAME)                                             \
  VECTOR_KERNEL void T_(name##_columns)(const struct sumac_run *run,                               \
                                        const struct sumac_rows *rows, const uint8_t *mask,        \
                                        const int64_t *column_index, void *all) {                  \
    (void)column_index;                                                                            \
    T_(spread_columns)((struct T_(band)){*run, *rows, mask}, all, T_(form)(SUMAC_BUILTIN_##NAME)); \
  }
DEFINE_SPREAD(weighted_statistics, WEIGHTED_STATISTICS)
#if SUMAC_ELEMENT_IS(SUMAC_FLOAT)
DEFINE_SPREAD(weighted_mean, WEIGHTED_MEAN)
DEFINE_SPREAD(stddev, STDDEV)
DEFINE_SPREAD(weighted_variance, WEIGHTED_VARIANCE)
DEFINE_SPREAD(covariance, COVARIANCE)
DEFINE_SPREAD(weighted_covariance, WEIGHTED_COVARIANCE)
#endif
#undef DEFINE_SPREAD
#undef WIDE
#undef WIDE_
