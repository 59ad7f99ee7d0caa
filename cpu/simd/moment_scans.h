/* Template: running means and spreads, along lines and down columns. One loop finds a few dozen
 * running sums and another their results, since a processor cannot overlap the steps of a loop that
 * does both. */

#if SUMAC_ELEMENT_IS(SUMAC_FLOAT) && SUMAC_ELEMENT_BITS == 64
/* The sums ahead of a block, as one vector, and then those behind each of its elements. */
struct held_sums {
  _Alignas(VECTOR_BYTES) double fields[8][DOUBLE_LANES + MOMENTS_BLOCK];
};

VECTOR_INLINE int fields_of(struct form form) {
  return form.is_joint ? 8 : form.is_centred ? 4 : 2;
}

VECTOR_INLINE void hold(struct held_sums *held, int64_t place, struct lane_sums sums,
                        struct form form) {
  const vector_f64 fields[] = {sums.weight, sums.x,  sums.xx, (vector_f64)sums.x_traces,
                               sums.y,      sums.yy, sums.xy, (vector_f64)sums.y_traces};
  UNROLLED
  for (int k = 0; k < fields_of(form); k++)
    if (k % 4 != 3 || is_wide(form))
      memcpy(held->fields[k] + DOUBLE_LANES + place, &fields[k], VECTOR_BYTES);
}

VECTOR_INLINE struct lane_sums held_at(const struct held_sums *held, int64_t place,
                                       struct form form) {
  vector_f64 fields[8] = {{0}};
  UNROLLED
  for (int k = 0; k < fields_of(form); k++)
    if (k % 4 != 3 || is_wide(form))
      fields[k] = load_f64(held->fields[k] + DOUBLE_LANES + place);
  return (struct lane_sums){fields[0],
                            fields[1],
                            fields[4],
                            fields[2],
                            fields[5],
                            fields[6],
                            (vector_u64)fields[3],
                            (vector_u64)fields[7],
                            {0}};
}

/* Each lane gets `before` and the terms up to its own; `before` then gets them all. */
VECTOR_INLINE vector_f64 run_through(vector_f64 *before, vector_f64 terms) {
  vector_f64 total;
  const vector_f64 running = *before + scan_lanes_f64(STEP_ADD, terms, false, &total);
  *before += total;
  return running;
}

/* Weights that are all one need no scan. */
VECTOR_INLINE struct lane_sums running_sums(struct lane_sums *before, struct lane_sums terms,
                                            bool are_ones) {
  if (are_ones) {
    terms.weight = before->weight + (vector_f64){EACH_LANE_64(PLUS, 1)};
    before->weight += (double)DOUBLE_LANES;
  } else {
    terms.weight = run_through(&before->weight, terms.weight);
  }
  terms.x = run_through(&before->x, terms.x);
  terms.y = run_through(&before->y, terms.y);
  terms.xx = run_through(&before->xx, terms.xx);
  terms.yy = run_through(&before->yy, terms.yy);
  terms.xy = run_through(&before->xy, terms.xy);
  before->signs |= terms.signs;
  return terms;
}
#endif

/* Completes the statistics of a band's one column, which are held `apart` apart. It appends the
 * column to `ends`, and gives the new count. */
VECTOR_KERNEL int64_t T_(write_statistics)(const struct T_(band) * column, bool exclusive,
                                           double origin, OP_(minmax, bounds) * ends, int64_t count,
                                           const double *offsets, const double *variances,
                                           int apart, T_(sumac_statistics) *restrict out) {
  /* Vectors need no branches. */
  VECTOR least = T_(spread)((ELEMENT)ends->min), greatest = T_(spread)((ELEMENT)ends->max);
  const ELEMENT none[] = {(ELEMENT)SUMAC_ELEMENT(highest)(), (ELEMENT)SUMAC_ELEMENT(lowest)()};
  const struct sumac_cursor step = column->rows.step;
  const ELEMENT *elements = column->run.input[0];
  const uint8_t *mask = column->mask;
  const int64_t n = column->rows.count;
  SUMAC_ROLLED
  for (int64_t i = 0; i < n; i++) {
    const ELEMENT *x = elements + i * step.at[SUMAC_X];
    const bool keeps = !mask || mask[i * step.at[SUMAC_MASK]];
    T_(sumac_statistics) *own = out + i * step.at[SUMAC_OUT];
    own->count = count + (keeps & !exclusive);
    own->mean = (SUMAC_ELEMENT(real))(origin + offsets[i * apart]);
    own->variance = (SUMAC_ELEMENT(real))variances[i * apart];
    if (exclusive) {
      own->min = least[0];
      own->max = greatest[0];
    }
    least = T_(minima)(least, T_(spread)(*(keeps ? x : none)));
    greatest = T_(maxima)(greatest, T_(spread)(*(keeps ? x : none + 1)));
    if (!exclusive) {
      own->min = least[0];
      own->max = greatest[0];
    }
    count += keeps;
  }
  *ends = (OP_(minmax, bounds)){SUMAC_ELEMENT(load)(least[0]), SUMAC_ELEMENT(load)(greatest[0])};
  return count;
}

/* Stores a lane that has scanned a column, and writes any results that were held. */
VECTOR_INLINE void T_(end_lane)(void *accumulator, const struct lane_moments *all, int lane,
                                const struct T_(band) * column, bool exclusive,
                                const double *offsets, const double *variances, int apart,
                                void *out, struct form form) {
  OP_(statistics, parts) *plain = accumulator;
  const int64_t count = form.has_bounds && !form.weighs ? (int64_t)plain->spread.moments.count : 0;
  T_(store_lane)(accumulator, all, lane, form);
  if (form.has_bounds && !form.weighs)
    T_(write_statistics)(column, exclusive, (double)plain->spread.origin, &plain->bounds, count,
                         offsets, variances, apart, out);
#if HAS_WEIGHTS
  OP_(weighted_statistics, parts) *weighted = accumulator;
  if (form.has_bounds && form.weighs)
    weighted->count =
        T_(write_statistics)(column, exclusive, weighted->spread.origin, &weighted->bounds,
                             weighted->count, offsets, variances, apart, out);
#endif
}

/* Scans a band of one short row as far as it is sound, and gives that length. */
VECTOR_INLINE int64_t T_(scan_block)(struct T_(band) block, bool exclusive, void *accumulator,
                                     char *out, struct form form) {
  const sumac_moment_arguments arguments = arguments_of(block.run.arguments, form);
  const int64_t n = block.run.count;
  struct lane_moments all;
  if (!T_(load_moments)(&all, accumulator, 0, 1, true, form)[0])
    return 0;
  SUMAC_ROLLED
  for (int64_t i = 0; i < n; i++)
    if (!form.is_centred || all.sums.weight[0] != 0 ||
        T_(deviations_at)(&all, (vector_f64){0}, &block, 0, i, 1, form).weight[0] != 0)
      break;
  struct held_sums sums;
  hold(&sums, -DOUBLE_LANES, all.sums, form);
  SUMAC_ROLLED
  for (int64_t i = 0; i < n; i += DOUBLE_LANES) {
    for (int input = 0; input < inputs_of(form); input++)
      look_ahead((const ELEMENT *)block.run.input[input] + i, 1);
    const bool is_whole = i + DOUBLE_LANES <= n;
    const struct lane_points deviations =
        is_whole ? T_(deviations_at)(&all, spread_f64(1), &block, 0, i, DOUBLE_LANES, form)
                 : points_where(first_lanes(n - i),
                                T_(deviations_at)(&all, spread_f64(1), &block, 0, i, n - i, form));
    hold(&sums, i, running_sums(&all.sums, terms_of(deviations, form), !form.weighs && !block.mask),
         form);
  }
  if (form.weighs && any_set((vector_u8)((vector_i64)all.sums.signs < 0)))
    return 0;
  struct held_statistics held;
  int64_t i = 0;
  SUMAC_ROLLED
  for (; i < n; i += DOUBLE_LANES) {
    struct lane_sums own = held_at(&sums, i, form);
    if (any_set((vector_u8)~are_sound(own, form)))
      break;
    if (exclusive)
      own = held_at(&sums, i - 1, form);
    look_ahead(out + i * T_(result_size)(form), (int)(DOUBLE_LANES * T_(result_size)(form)));
    T_(write_results)(out + i * T_(result_size)(form), n - i, &held, i, own, all.offset, arguments,
                      form);
  }
  all.sums = held_at(&sums, at_most(n, i) - DOUBLE_LANES, form);
  T_(settle)(&all, form);
  block.rows =
      (struct sumac_rows){at_most(n, i), {{[SUMAC_X] = 1, [SUMAC_MASK] = 1, [SUMAC_OUT] = 1}}};
  T_(end_lane)(accumulator, &all, DOUBLE_LANES - 1, &block, exclusive, held.offsets, held.variances,
               1, out, form);
  return at_most(n, i);
}

VECTOR_INLINE void T_(scan_moments)(const struct sumac_run *run, const uint8_t *mask,
                                    const int64_t *bounds, int64_t count, bool exclusive,
                                    char *accumulators, char *results, int builtin) {
  const struct form form = T_(form)(builtin);
  /* The mean length that repays a block's upkeep, by how slow the generic kernel is. */
  const int shortest = !form.is_centred ? 32 : form.has_offset ? (form.has_bounds ? 24 : 8) : 0;
  if (bounds[count] - bounds[0] < count * shortest) {
    SCAN_GENERICALLY(builtin)(run, mask, bounds, count, exclusive, accumulators, results);
    return;
  }
  for (int64_t s = 0; s < count; s++, accumulators += T_(accumulator_size)(form))
    for (int64_t first = bounds[s]; first < bounds[s + 1]; first += MOMENTS_BLOCK) {
      const int64_t n = at_most(MOMENTS_BLOCK, bounds[s + 1] - first);
      const int64_t done = T_(scan_block)(
          T_(band_at)((struct T_(band)){*run, .mask = mask}, inputs_of(form), 0, 1, first, n),
          exclusive, accumulators, results + first * T_(result_size)(form), form);
      if (done < n)
        SCAN_GENERICALLY(builtin)(run, mask, (int64_t[]){first + done, first + n}, 1, exclusive,
                                  accumulators, results);
    }
}

/* Scans a band that is one vector wide at most. Gives ones in the lanes that it declines. */
VECTOR_INLINE vector_u64 T_(scan_band)(const struct T_(band) * band, bool exclusive,
                                       char *accumulators, char *out, struct form form) {
  const sumac_moment_arguments arguments = arguments_of(band->run.arguments, form);
  const int64_t count = band->run.count, height = band->rows.count;
  const int64_t size = T_(result_size)(form), out_pitch = band->rows.step.at[SUMAC_OUT] * size;
  struct lane_moments all;
  struct held_statistics held;
  vector_u64 sound =
      T_(load_moments)(&all, accumulators, T_(accumulator_size)(form), count, true, form);
  struct held_sums sums;
  hold(&sums, -DOUBLE_LANES, all.sums, form);
  SUMAC_ROLLED
  for (int64_t row = 0; row < height; row++) {
    for (int input = 0; input < inputs_of(form); input++)
      ask_below(band->run.fetch,
                (const ELEMENT *)band->run.input[input] + row * band->rows.step.at[input],
                band->rows.step.at[input] * (int)sizeof(ELEMENT), MOMENTS_STEPS);
    all.sums = add_deviations(
        all.sums, T_(deviations_at)(&all, all.sums.weight, band, row, 0, count, form), form);
    hold(&sums, row * DOUBLE_LANES, all.sums, form);
  }
  sound &= are_sound(all.sums, form);
  SUMAC_ROLLED
  for (int64_t row = 0; row < height; row++) {
    const struct lane_sums own = held_at(&sums, (row - exclusive) * DOUBLE_LANES, form);
    sound &= are_sound(own, form);
    ask_below(SUMAC_FROM_MEMORY_IN_ORDER, out + row * out_pitch, out_pitch, MOMENTS_STEPS);
    T_(write_results)(out + row * out_pitch, count, &held, row * DOUBLE_LANES, own, all.offset,
                      arguments, form);
  }
  T_(settle)(&all, form);
  UNROLLED
  for (int lane = 0; lane < DOUBLE_LANES; lane++)
    if (lane < count && sound[lane]) {
      const struct T_(band) one = T_(band_at)(*band, inputs_of(form), 0, height, lane, 1);
      T_(end_lane)(accumulators + lane * T_(accumulator_size)(form), &all, lane, &one, exclusive,
                   held.offsets + lane, held.variances + lane, DOUBLE_LANES, out + lane * size,
                   form);
    }
  return ~sound & first_lanes(count);
}

VECTOR_INLINE void T_(scan_moment_columns)(struct T_(band) whole, bool exclusive,
                                           char *accumulators, char *results, int builtin) {
  const struct form form = T_(form)(builtin);
  for (int64_t top = 0; top < whole.rows.count; top += MOMENTS_STEPS)
    for (int64_t column = 0; column < whole.run.count; column += DOUBLE_LANES) {
      const struct T_(band) band =
          T_(band_at)(whole, inputs_of(form), top, at_most(MOMENTS_STEPS, whole.rows.count - top),
                      column, at_most(DOUBLE_LANES, whole.run.count - column));
      char *own = accumulators + column * T_(accumulator_size)(form);
      char *out = results + (top * whole.rows.step.at[SUMAC_OUT] + column) * T_(result_size)(form);
      const vector_u64 declined = T_(scan_band)(&band, exclusive, own, out, form);
      if (any_set((vector_u8)declined))
        T_(take_declined)(band, declined, exclusive, own, out, builtin);
    }
}

#define DEFINE_MOMENT_SCANS(name, NAME)                                                            \
  VECTOR_KERNEL void T_(scan_##name##_segments)(const struct sumac_run *run, const uint8_t *mask,  \
                                                const int64_t *bounds, int64_t count,              \
                                                bool exclusive, void *all, void *results) {        \
    T_(scan_moments)(run, mask, bounds, count, exclusive, all, results, SUMAC_BUILTIN_##NAME);     \
  }                                                                                                \
  VECTOR_KERNEL void T_(scan_##name##_columns)(const struct sumac_run *run,                        \
                                               const struct sumac_rows *rows, const uint8_t *mask, \
                                               bool exclusive, void *all, void *results) {         \
    T_(scan_moment_columns)((struct T_(band)){*run, *rows, mask}, exclusive, all, results,         \
                            SUMAC_BUILTIN_##NAME);                                                 \
  }
DEFINE_MOMENT_SCANS(mean, MEAN)
DEFINE_MOMENT_SCANS(variance, VARIANCE)
DEFINE_MOMENT_SCANS(statistics, STATISTICS)
#if SUMAC_ELEMENT_IS(SUMAC_FLOAT)
DEFINE_MOMENT_SCANS(stddev, STDDEV)
DEFINE_MOMENT_SCANS(covariance, COVARIANCE)
DEFINE_MOMENT_SCANS(weighted_mean, WEIGHTED_MEAN)
DEFINE_MOMENT_SCANS(weighted_variance, WEIGHTED_VARIANCE)
DEFINE_MOMENT_SCANS(weighted_covariance, WEIGHTED_COVARIANCE)
#endif
#if HAS_WEIGHTS
DEFINE_MOMENT_SCANS(weighted_statistics, WEIGHTED_STATISTICS)
#endif
#undef DEFINE_MOMENT_SCANS
