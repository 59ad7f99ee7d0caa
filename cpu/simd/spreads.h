/* Template: the standard deviation, covariance and weighted moments of f32 or f64. What the vectors
 * cannot take, such as NaN or squares that overflow, goes to the generic kernels. */

VECTOR_INLINE struct lane_points T_(points_at)(const struct sumac_run *run, const int64_t *offsets,
                                               struct form form) {
  const int last = inputs_of(form) - 1;
  const ELEMENT *const *inputs = (const ELEMENT *const *)run->input;
  struct lane_points points = {T_(doubles_at)(inputs[0] + offsets[0]), {0}, (vector_f64){0} + 1};
  if (form.is_joint)
    points.y = T_(doubles_at)(inputs[1] + offsets[1]);
  if (form.weighs)
    points.weight = T_(doubles_at)(inputs[last] + offsets[last]);
  return points;
}

/* Appends all but any count and bounds to accumulator i. */
VECTOR_INLINE void T_(append_sums)(void *all, int64_t i, sumac_joint_spread part,
                                   struct form form) {
  if (!form.is_centred) {
    OP_(weighted_mean, parts) *mean = (OP_(weighted_mean, parts) *)all + i;
    *mean = (OP_(weighted_mean, parts)){mean->sum + part.x.sum, mean->weight + part.weight};
  } else if (form.is_joint) {
    sumac_joint_spread *joint = (sumac_joint_spread *)all + i;
    *joint = sumac_join_joint_spreads(*joint, part);
  } else {
    sumac_spread *spread = form.has_bounds ? &((OP_(weighted_statistics, parts) *)all)[i].spread
                                           : (sumac_spread *)all + i;
    *spread = sumac_join_spreads(
        *spread, (sumac_spread){part.x.origin, part.weight, part.x.sum, part.x.squares, 0});
  }
}

/* Of a run that fills a vector at least. Two chains hide the latency of the additions. */
VECTOR_INLINE sumac_joint_spread T_(sum_run)(const struct sumac_run *run, double x, double y,
                                             struct form form, bool *has_traces) {
  enum { WIDTH = VECTOR_BYTES / sizeof(double), STRIDE = 2 * WIDTH };
  const struct lane_points origins = {x - (vector_f64){0}, y - (vector_f64){0}, {0}};
  const int64_t n = run->count;
  struct lane_sums one = {0}, other = {0};
  int64_t i = 0;
  SUMAC_ROLLED
  for (; i + STRIDE <= n; i += STRIDE) {
    for (int input = 0; input < inputs_of(form); input++)
      look_ahead((const ELEMENT *)run->input[input] + i, STRIDE * sizeof(ELEMENT));
    const struct lane_points first = T_(points_at)(run, (int64_t[]){i, i, i}, form);
    const struct lane_points second =
        T_(points_at)(run, (int64_t[]){i + WIDTH, i + WIDTH, i + WIDTH}, form);
    one = add_deviations(one, deviations_where(lanes_kept(NULL), first, origins), form);
    other = add_deviations(other, deviations_where(lanes_kept(NULL), second, origins), form);
  }
  SUMAC_ROLLED
  for (; i < n; i += WIDTH) {
    const int64_t at = at_most(n - WIDTH, i);
    const vector_u64 unseen = (vector_u64)last_bytes(at_most(WIDTH, n - i) * (int)sizeof(double));
    one = add_deviations(
        one, deviations_where(unseen, T_(points_at)(run, (int64_t[]){at, at, at}, form), origins),
        form);
  }
  *has_traces = any_set((vector_u8)((one.traces | other.traces) << 1 != 0));
  return (sumac_joint_spread){{x, add_doubles(one.x + other.x), add_doubles(one.xx + other.xx)},
                              {y, add_doubles(one.y + other.y), add_doubles(one.yy + other.yy)},
                              form.weighs ? add_doubles(one.weight + other.weight) : (double)n,
                              add_doubles(one.xy + other.xy)};
}

/* The first element is mostly near enough to the mean. If not, each try finds a better origin.
 * False if it declines the run. */
VECTOR_INLINE bool T_(append_run)(const struct sumac_run *run, void *all, struct form form) {
  if (run->count < VECTOR_BYTES / (int)sizeof(double))
    return false;
  double x = form.is_centred ? *(const ELEMENT *)run->input[0] : 0;
  double y = form.is_joint ? *(const ELEMENT *)run->input[1] : 0;
  SUMAC_ROLLED
  for (int attempt = 0; attempt < 3; attempt++) {
    bool has_traces;
    const sumac_joint_spread part = T_(sum_run)(run, x, y, form, &has_traces);
    if (!is_in_range(part, has_traces, form))
      return false;
    if (!form.is_centred || ((part.x.sum == 0 || sumac_is_centred(part.x, part.weight)) &&
                             (part.y.sum == 0 || sumac_is_centred(part.y, part.weight)))) {
      T_(append_sums)(all, 0, part, form);
      return true;
    }
    x += part.x.sum / part.weight;
    y += part.y.sum / part.weight;
  }
  return false;
}

VECTOR_INLINE void T_(fold_spread)(const struct sumac_run *run, void *all, int builtin) {
  const struct form form = form_of(builtin);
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

/* A few rows of some columns. */
struct T_(band) {
  struct sumac_run run;
  struct sumac_rows rows;
  const uint8_t *mask;
};

VECTOR_INLINE struct T_(band) T_(band_at)(struct T_(band) whole, int inputs, int64_t top,
                                          int64_t height, int64_t column, int64_t width) {
  for (int input = 0; input < inputs; input++)
    whole.run.input[input] =
        (const ELEMENT *)whole.run.input[input] + top * whole.rows.step.at[input] + column;
  whole.mask = whole.mask ? whole.mask + top * whole.rows.step.at[SUMAC_MASK] + column : NULL;
  whole.run.count = width;
  whole.rows.count = height;
  return whole;
}

VECTOR_INLINE struct lane_points T_(row_of)(const struct T_(band) * band, int64_t row,
                                            struct form form, vector_u64 *keeps) {
  const int64_t *pitch = band->rows.step.at;
  *keeps = lanes_kept(band->mask ? band->mask + row * pitch[SUMAC_MASK] : NULL);
  return T_(points_at)(&band->run, (int64_t[]){row * pitch[0], row * pitch[1], row * pitch[2]},
                       form);
}

/* As the operators choose them: each column's elements of the greatest weight. */
VECTOR_INLINE struct lane_points T_(origins_of)(const struct T_(band) * band, struct form form) {
  struct lane_points best = {0};
  const int64_t height = !form.is_centred ? 0 : form.weighs || band->mask ? band->rows.count : 1;
  SUMAC_ROLLED
  for (int64_t row = 0; row < height; row++) {
    vector_u64 keeps;
    const struct lane_points points = T_(row_of)(band, row, form, &keeps);
    const vector_f64 size = only_where(keeps, sizes_f64(points.weight));
    const vector_u64 wins = (vector_u64)(size > best.weight);
    best =
        (struct lane_points){(vector_f64)choose(wins, (vector_u64)points.x, (vector_u64)best.x),
                             (vector_f64)choose(wins, (vector_u64)points.y, (vector_u64)best.y),
                             (vector_f64)choose(wins, (vector_u64)size, (vector_u64)best.weight)};
  }
  return best;
}

/* Appends the lanes from `first` on of a band that is one vector wide. */
VECTOR_INLINE void T_(append_band)(const struct T_(band) * band, int first, char *all,
                                   struct form form) {
  enum { WIDTH = VECTOR_BYTES / sizeof(double), AHEAD = 384 };
  const struct lane_points origins = T_(origins_of)(band, form);
  const vector_f64 none = (vector_f64){0} + __builtin_inf();
  struct lane_sums sums = {0};
  vector_f64 least = none, greatest = -none;
  vector_i64 counts = {0};
  SUMAC_ROLLED
  for (int64_t row = 0; row < band->rows.count; row++) {
    for (int input = 0; input < inputs_of(form); input++)
      ask_below(band->run.fetch,
                (const ELEMENT *)band->run.input[input] + row * band->rows.step.at[input], AHEAD,
                1);
    vector_u64 keeps;
    const struct lane_points points = T_(row_of)(band, row, form, &keeps);
    sums = add_deviations(sums, deviations_where(keeps, points, origins), form);
    counts -= (vector_i64)keeps;
    least = minima_f64(least, (vector_f64)choose(keeps, (vector_u64)points.x, (vector_u64)none));
    greatest =
        maxima_f64(greatest, (vector_f64)choose(keeps, (vector_u64)points.x, (vector_u64)-none));
  }
  SUMAC_ROLLED
  for (int lane = first; lane < WIDTH; lane++) {
    const sumac_joint_spread part = {{origins.x[lane], sums.x[lane], sums.xx[lane]},
                                     {origins.y[lane], sums.y[lane], sums.yy[lane]},
                                     sums.weight[lane],
                                     sums.xy[lane]};
    if (!is_in_range(part, sums.traces[lane] << 1 != 0, form)) {
      const sumac_op *op = T_(sumac_builtins)[form.builtin];
      const struct T_(band) one = T_(band_at)(*band, inputs_of(form), 0, band->rows.count, lane, 1);
      op->cpu[VECTOR_ISA]->fold_columns(&one.run, &one.rows, one.mask, (int64_t[]){0},
                                        all + (int64_t)lane * op->accumulator_size);
      continue;
    }
    T_(append_sums)(all, lane, part, form);
    if (form.has_bounds) {
      OP_(weighted_statistics, parts) *parts = (OP_(weighted_statistics, parts) *)all + lane;
      parts->count += counts[lane];
      parts->bounds = OP_(minmax, combine)(
          parts->bounds, (OP_(minmax, bounds)){(ELEMENT)least[lane], (ELEMENT)greatest[lane]});
    }
  }
}

/* The last vector of a row overlaps the one before. A band's deviations cancel by no more than a
 * factor of its depth. */
VECTOR_INLINE void T_(spread_columns)(const struct sumac_run *run, const struct sumac_rows *rows,
                                      const uint8_t *mask, const int64_t *column_index, char *all,
                                      int builtin) {
  enum { WIDTH = VECTOR_BYTES / sizeof(double), DEPTH = 32 };
  const struct form form = form_of(builtin);
  const sumac_op *op = T_(sumac_builtins)[builtin];
  if (run->count < WIDTH) {
    op->cpu[VECTOR_ISA]->fold_columns(run, rows, mask, column_index, all);
    return;
  }
  for (int64_t top = 0; top < rows->count; top += DEPTH)
    for (int64_t column = 0; column < run->count; column += WIDTH) {
      const int64_t start = at_most(run->count - WIDTH, column);
      const struct T_(band) band =
          T_(band_at)((struct T_(band)){*run, *rows, mask}, inputs_of(form), top,
                      at_most(DEPTH, rows->count - top), start, WIDTH);
      T_(append_band)(&band, (int)(column - start), all + start * op->accumulator_size, form);
    }
}

#define DEFINE_SPREAD(name, NAME)                                                                  \
  DEFINE_FOLD(name, fold_spread, SUMAC_BUILTIN_##NAME)                                             \
  VECTOR_KERNEL void T_(name##_columns)(const struct sumac_run *run,                               \
                                        const struct sumac_rows *rows, const uint8_t *mask,        \
                                        const int64_t *column_index, void *all) {                  \
    T_(spread_columns)(run, rows, mask, column_index, all, SUMAC_BUILTIN_##NAME);                  \
  }
DEFINE_SPREAD(weighted_mean, WEIGHTED_MEAN)
DEFINE_SPREAD(stddev, STDDEV)
DEFINE_SPREAD(weighted_variance, WEIGHTED_VARIANCE)
DEFINE_SPREAD(weighted_statistics, WEIGHTED_STATISTICS)
DEFINE_SPREAD(covariance, COVARIANCE)
DEFINE_SPREAD(weighted_covariance, WEIGHTED_COVARIANCE)
#undef DEFINE_SPREAD
