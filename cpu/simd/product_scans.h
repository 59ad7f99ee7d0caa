/* Template: running products of f32 or f64, in lanes of doubles. While a product stays near 1, its
 * power of two stands still. The generic kernel takes the steps at which it does not. */

#if SUMAC_ELEMENT_BITS == 64
/* The products are `value` times both `scales`, of which only the second can round. */
struct lane_products {
  vector_f64 value, scales[2];
};

/* Then no product of the factors in between has left the range either. */
VECTOR_INLINE vector_u64 stay_near(vector_f64 before, vector_f64 after) {
  return (vector_u64)(((sizes_f64(after) > 0x1p-200) & (sizes_f64(after) < 0x1p200)) |
                      ((before == 0) & (after == 0)));
}

/* From `count` accumulators that are `step` apart, which it first brings near 1. */
VECTOR_INLINE struct lane_products load_products(sumac_scaled *all, int step, int64_t count) {
  enum { BEYOND_RANGE = 1300 };
  struct lane_products products = {{0}, {{0}}};
  vector_i64 exponents = {0};
  UNROLLED
  for (int lane = 0; lane < DOUBLE_LANES; lane++) {
    sumac_scaled *own = all + at_most(count - 1, lane) * step;
    if (__builtin_expect(!sumac_is_near_one(own->value) && own->value != 0, 0))
      *own = sumac_rescale(*own);
    products.value[lane] = own->value;
    exponents[lane] = own->exponent;
  }
  const vector_u64 are_tiny = (vector_u64)(exponents < -BEYOND_RANGE);
  const vector_u64 biased =
      (vector_u64)lesser_i64(exponents, (vector_i64){0} + BEYOND_RANGE) + 2 * 1023;
  products.scales[0] = (vector_f64)(biased >> 1 << 52 & ~are_tiny);
  products.scales[1] = (vector_f64)((biased - (biased >> 1)) << 52 & ~are_tiny);
  return products;
}
#endif

VECTOR_KERNEL void T_(scan_prod_segments)(const struct sumac_run *run, const uint8_t *mask,
                                          const int64_t *bounds, int64_t count, bool exclusive,
                                          void *accumulators, void *results) {
  enum { SHORTEST = 16 };
  if (bounds[count] - bounds[0] < count * SHORTEST) {
    SCAN_GENERICALLY(SUMAC_BUILTIN_PROD)(run, mask, bounds, count, exclusive, accumulators,
                                         results);
    return;
  }
  const ELEMENT *x = run->input[0];
  sumac_scaled *all = accumulators;
  for (int64_t s = 0; s < count; s++)
    for (int64_t i = bounds[s], end = bounds[s + 1]; i < end;) {
      struct lane_products so_far = load_products(all + s, 0, 1);
      SUMAC_ROLLED
      for (; i + DOUBLE_LANES <= end; i += DOUBLE_LANES) {
        look_ahead((ELEMENT *)results + i, 1);
        vector_f64 total;
        vector_f64 running =
            so_far.value * scan_lanes_f64(STEP_MULTIPLY, T_(doubles_at)(x + i), false, &total);
        if (any_set((vector_u8)~stay_near(so_far.value, running)))
          break;
        if (exclusive)
          running =
              __builtin_shufflevector(so_far.value, running, EACH_LANE_64(PLUS, DOUBLE_LANES - 1));
        T_(store_reals)((ELEMENT *)results + i, running * so_far.scales[0] * so_far.scales[1],
                        DOUBLE_LANES);
        so_far.value *= total;
      }
      all[s].value = so_far.value[0];
      const int64_t stop = at_most(end, i + (sumac_isfinite(all[s].value) ? DOUBLE_LANES : end));
      SCAN_GENERICALLY(SUMAC_BUILTIN_PROD)(run, mask, (int64_t[]){i, stop}, 1, exclusive, all + s,
                                           results);
      i = stop;
    }
}

/* Of a band that is one vector wide at most. Gives ones in the lanes that it declines. */
VECTOR_INLINE vector_u64 T_(multiply_down)(const struct T_(band) * band, bool exclusive,
                                           sumac_scaled *all, ELEMENT *out) {
  const int64_t count = band->run.count;
  const int64_t pitch = band->rows.step.at[SUMAC_X], out_pitch = band->rows.step.at[SUMAC_OUT];
  const ELEMENT *x = band->run.input[0];
  struct lane_products so_far = load_products(all, 1, count);
  const vector_f64 first = so_far.value;
  vector_u64 sound = first_lanes(count);
  SUMAC_ROLLED
  for (int64_t row = 0; row < band->rows.count; row++) {
    ask_below(band->run.fetch, x + row * pitch, pitch * (int)sizeof *x, MOMENTS_STEPS);
    ask_below(SUMAC_FROM_MEMORY_IN_ORDER, out + row * out_pitch, out_pitch * (int)sizeof *out,
              MOMENTS_STEPS);
    const vector_f64 before = so_far.value;
    so_far.value *= T_(values_at)(x + row * pitch, count);
    sound &= stay_near(first, so_far.value);
    T_(store_reals)(out + row * out_pitch,
                    (exclusive ? before : so_far.value) * so_far.scales[0] * so_far.scales[1],
                    count);
  }
  UNROLLED
  for (int lane = 0; lane < DOUBLE_LANES; lane++)
    if (sound[lane])
      all[lane].value = so_far.value[lane];
  return ~sound & first_lanes(count);
}

VECTOR_KERNEL void T_(scan_prod_columns)(const struct sumac_run *run, const struct sumac_rows *rows,
                                         const uint8_t *mask, bool exclusive, void *accumulators,
                                         void *results) {
  for (int64_t top = 0; top < rows->count; top += MOMENTS_STEPS)
    for (int64_t column = 0; column < run->count; column += DOUBLE_LANES) {
      const struct T_(band) band = T_(band_at)((struct T_(band)){*run, *rows, mask}, 1, top,
                                               at_most(MOMENTS_STEPS, rows->count - top), column,
                                               at_most(DOUBLE_LANES, run->count - column));
      sumac_scaled *all = (sumac_scaled *)accumulators + column;
      ELEMENT *out = (ELEMENT *)results + top * rows->step.at[SUMAC_OUT] + column;
      const vector_u64 declined = T_(multiply_down)(&band, exclusive, all, out);
      if (any_set((vector_u8)declined))
        T_(take_declined)(band, declined, exclusive, (char *)all, (char *)out, SUMAC_BUILTIN_PROD);
    }
}
