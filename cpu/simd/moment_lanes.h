/* Template: means and spreads with an accumulator in each lane. New elements' deviations are from
 * the accumulator's own origin, so they just add to its sums. A lane in which that would lose bits
 * is left to the generic kernel, which moves the origin or sets a scale. */

#define KEEPS_BITS (SUMAC_ELEMENT_IS(SUMAC_INTEGER) && SUMAC_ELEMENT_BITS == 64)

#if SUMAC_ELEMENT_IS(SUMAC_FLOAT) && SUMAC_ELEMENT_BITS == 64
struct lane_moments {
  struct lane_points origins;
  vector_f64 offset;
  struct lane_sums sums;
};

/* One lane of that. */
struct moments {
  sumac_joint_spread spread;
  double offset;
  int64_t scale;
};

/* A lane that `goes_on` must not stay near the limit of cancellation, where errors would gather. */
VECTOR_INLINE vector_u64 are_usable(struct lane_sums all, vector_u64 scales, bool goes_on,
                                    struct form form) {
  form.of_doubles = true;
  vector_u64 usable = are_sound(all, form) & (vector_u64)(scales == 0);
  if (goes_on && form.is_centred && !form.has_offset)
    usable &= (vector_u64)((all.x * all.x <= 0.9375 * all.xx * all.weight) &
                           (all.y * all.y <= 0.9375 * all.yy * all.weight));
  return usable;
}

/* Lanes that have no weight yet take these points for their origins. */
VECTOR_INLINE struct lane_points origins_for(struct lane_points origins, vector_f64 weight,
                                             struct lane_points points, struct form form) {
  const vector_u64 are_void = form.is_centred ? (vector_u64)(weight == 0) : (vector_u64){0};
  return (struct lane_points){choose_doubles(are_void, points.x, origins.x),
                              choose_doubles(are_void, points.y, origins.y),
                              {0}};
}

SUMAC_INLINE sumac_moment_arguments arguments_of(const void *arguments, struct form form) {
  if (form.builtin == SUMAC_BUILTIN_WEIGHTED_VARIANCE)
    return *(const sumac_moment_arguments *)arguments;
  return (sumac_moment_arguments){form.is_centred ? *(const int64_t *)arguments : 0,
                                  form.builtin == SUMAC_BUILTIN_STDDEV};
}
#endif

SUMAC_INLINE struct form T_(form)(int builtin) {
  return form_of(builtin, SUMAC_ELEMENT_IS(SUMAC_FLOAT) && SUMAC_ELEMENT_BITS == 64);
}

/* As origins, which are doubles. A 64-bit integer keeps its own bits. The lanes from `count` on
 * repeat the last element. */
VECTOR_INLINE vector_f64 T_(values_at)(const ELEMENT *x, int64_t count) {
  ELEMENT few __attribute__((vector_size(DOUBLE_LANES * sizeof(ELEMENT)))) = {0};
  if (count == DOUBLE_LANES) {
    memcpy(&few, x, sizeof few);
  } else {
    UNROLLED
    for (int lane = 0; lane < DOUBLE_LANES; lane++)
      few[lane] = x[at_most(count - 1, lane)];
  }
#if KEEPS_BITS
  return (vector_f64)few;
#else
  return __builtin_convertvector(few, vector_f64);
#endif
}

VECTOR_INLINE vector_f64 T_(differences)(vector_f64 values, vector_f64 origins) {
#if KEEPS_BITS
  const vector_u64 bias = (vector_u64){0} + (SUMAC_ELEMENT_IS(SUMAC_SIGNED) ? SIGN_BIT : 0);
  return subtract_integers((vector_u64)values ^ bias, (vector_u64)origins ^ bias);
#else
  return values - origins;
#endif
}

/* The first `count` lanes of one of the rows, from `column` on. With weights, all are doubles. */
VECTOR_INLINE struct lane_points T_(points_at)(const struct sumac_run *run,
                                               const struct sumac_cursor *pitch, int64_t row,
                                               int64_t column, int64_t count, struct form form) {
  vector_f64 values[SUMAC_MAX_INPUTS] = {{0}};
  UNROLLED
  for (int input = 0; input < inputs_of(form); input++)
    values[input] = T_(values_at)(
        (const ELEMENT *)run->input[input] + (pitch ? row * pitch->at[input] : 0) + column, count);
  UNROLLED
  for (int input = 0; input < inputs_of(form); input++)
    if (form.weighs)
      values[input] = T_(differences)(values[input], (vector_f64){0});
  return (struct lane_points){values[0], form.is_joint ? values[1] : (vector_f64){0},
                              form.weighs ? values[inputs_of(form) - 1] : (vector_f64){0} + 1};
}

VECTOR_INLINE struct lane_points T_(deviations_of)(const struct lane_moments *all,
                                                   struct lane_points points, vector_u64 keeps,
                                                   struct form form) {
  const vector_f64 x = form.weighs ? points.x - all->origins.x
                                   : T_(differences)(points.x, all->origins.x) - all->offset;
  return points_where(keeps, (struct lane_points){x, points.y - all->origins.y, points.weight});
}

SUMAC_INLINE int64_t T_(accumulator_size)(struct form form) {
#if HAS_WEIGHTS
  if (form.has_bounds && form.weighs)
    return sizeof(OP_(weighted_statistics, parts));
#endif
  if (form.has_offset)
    return form.has_bounds ? sizeof(OP_(statistics, parts)) : sizeof(OP_(variance, parts));
  return form.is_joint     ? sizeof(sumac_joint_spread)
         : form.is_centred ? sizeof(sumac_spread)
                           : sizeof(OP_(mean, parts));
}

/* Any bounds come last in an accumulator, and are left alone. */
SUMAC_INLINE struct moments T_(unpack)(const void *accumulator, struct form form) {
  struct moments all = {0};
  sumac_joint_spread *own = &all.spread;
  if (!form.is_centred) {
    const OP_(mean, parts) *mean = accumulator;
    own->x.sum = mean->sum;
    own->weight = form.weighs ? ((const sumac_weighted_mean_f64_parts *)accumulator)->weight
                              : (double)mean->count;
  } else if (form.has_offset) {
    const OP_(variance, parts) *parts = accumulator;
    memcpy(&own->x.origin, &parts->origin, sizeof(double));
    own->weight = parts->moments.count;
    all.offset = parts->moments.offset;
    own->x.squares = parts->moments.squares;
  } else if (form.is_joint) {
    *own = *(const sumac_joint_spread *)accumulator;
  } else {
    const sumac_spread *spread = accumulator;
    own->x = (sumac_centre){spread->origin, spread->sum, spread->squares};
    own->weight = spread->weight;
    all.scale = spread->scale;
  }
  return all;
}

/* From `count` accumulators that are `step` apart. Gives ones in the lanes that are usable. */
VECTOR_INLINE vector_u64 T_(load_moments)(struct lane_moments *all, const char *accumulators,
                                          int64_t step, int64_t count, bool goes_on,
                                          struct form form) {
  vector_u64 scales = {0};
  vector_f64 x_origins = {0}, y_origins = {0}, offset = {0}, weight = {0};
  vector_f64 x = {0}, y = {0}, xx = {0}, yy = {0}, xy = {0};
  UNROLLED
  for (int lane = 0; lane < DOUBLE_LANES; lane++) {
    const struct moments own = T_(unpack)(accumulators + at_most(count - 1, lane) * step, form);
    x_origins[lane] = own.spread.x.origin;
    y_origins[lane] = own.spread.y.origin;
    offset[lane] = own.offset;
    weight[lane] = own.spread.weight;
    x[lane] = own.spread.x.sum;
    y[lane] = own.spread.y.sum;
    xx[lane] = own.spread.x.squares;
    yy[lane] = own.spread.y.squares;
    xy[lane] = own.spread.products;
    scales[lane] = (uint64_t)own.scale;
  }
  *all = (struct lane_moments){{x_origins, y_origins, {0}},
                               offset,
                               {.weight = weight,
                                .x = x,
                                .y = y,
                                .xx = xx,
                                .yy = yy,
                                .xy = xy,
                                .x_traces = (vector_u64)x | (vector_u64)xx,
                                .y_traces = (vector_u64)y | (vector_u64)yy}};
  return are_usable(all->sums, scales, goes_on, form);
}

/* Before lanes are stored. Where there is an offset, it takes over the sum. */
VECTOR_INLINE void T_(settle)(struct lane_moments *all, struct form form) {
  if (!form.has_offset)
    return;
  const vector_f64 shifts = all->sums.x / greater_f64(all->sums.weight, spread_f64(1));
  all->offset += shifts;
  all->sums.xx -= all->sums.x * shifts;
}

VECTOR_INLINE void T_(store_lane)(void *accumulator, const struct lane_moments *all, int lane,
                                  struct form form) {
  const struct lane_sums *sums = &all->sums;
  const sumac_centre x = {all->origins.x[lane], sums->x[lane], sums->xx[lane]};
  const double weight = sums->weight[lane];
  if (!form.is_centred && form.weighs) {
    *(sumac_weighted_mean_f64_parts *)accumulator = (sumac_weighted_mean_f64_parts){x.sum, weight};
  } else if (!form.is_centred) {
    *(OP_(mean, parts) *)accumulator = (OP_(mean, parts)){x.sum, (int64_t)weight};
  } else if (form.has_offset) {
    OP_(variance, parts) *parts = accumulator;
    memcpy(&parts->origin, &x.origin, sizeof(double));
    parts->moments = (sumac_moments){weight, all->offset[lane], x.squares};
  } else if (form.is_joint) {
    *(sumac_joint_spread *)accumulator = (sumac_joint_spread){
        x, {all->origins.y[lane], sums->y[lane], sums->yy[lane]}, weight, sums->xy[lane]};
  } else {
    *(sumac_spread *)accumulator = (sumac_spread){x.origin, weight, x.sum, x.squares, 0};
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

/* One row of a band, from `column` on. Lanes with no `weight` so far get their origins from it. */
VECTOR_INLINE struct lane_points T_(deviations_at)(struct lane_moments *all, vector_f64 weight,
                                                   const struct T_(band) * band, int64_t row,
                                                   int64_t column, int64_t count,
                                                   struct form form) {
  const struct lane_points points =
      T_(points_at)(&band->run, &band->rows.step, row, column, count, form);
  all->origins = origins_for(all->origins, weight, points, form);
  const uint8_t *mask =
      band->mask ? band->mask + row * band->rows.step.at[SUMAC_MASK] + column : NULL;
  return T_(deviations_of)(all, points, lanes_kept(mask, count), form);
}

/* Has the generic kernel fold those columns of a band or, with `results`, scan them. */
VECTOR_KERNEL void T_(take_declined)(struct T_(band) band, vector_u64 declined, bool exclusive,
                                     char *accumulators, char *results, int builtin) {
  const sumac_op *op = T_(sumac_builtins)[builtin];
  for (int64_t lane = 0; lane < band.run.count; lane++) {
    const struct T_(band) one = T_(band_at)(band, op->inputs, 0, band.rows.count, lane, 1);
    void *own = accumulators + lane * op->accumulator_size;
    if (declined[lane] && results)
      GENERIC(builtin)->scan_columns(&one.run, &one.rows, one.mask, exclusive, own,
                                     results + lane * op->result_size);
    else if (declined[lane])
      GENERIC(builtin)->fold_columns(&one.run, &one.rows, one.mask, (int64_t[]){0}, own);
  }
}

#undef KEEPS_BITS
