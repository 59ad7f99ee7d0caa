/* Template: the running log-sum-exp of f32 or f64. Only the maxima and one multiply-add wait for
 * the element before, so a tile's exponentials and logarithms get loops of their own. */

#if SUMAC_ELEMENT_BITS == 64
enum { RUNNING_TILE = 256, RUNNING_ROOM = EXPONENTIALS_WIDTH + RUNNING_TILE + DOUBLE_LANES };

/* The accumulators ahead of a tile's first row, and then those behind each row. */
struct running_exponentials {
  _Alignas(VECTOR_BYTES) double max[RUNNING_ROOM], rest[RUNNING_ROOM], logs[RUNNING_ROOM];
};
#endif

/* Fills entries 1 .. n. A long line's maximum seldom rises, and then its terms just add up. */
VECTOR_INLINE void T_(run_along)(struct running_exponentials *restrict all, const ELEMENT *x,
                                 int64_t n) {
  double max = all->max[0], rest = all->rest[0];
  int64_t rises = 0;
  SUMAC_COLUMN_LOOP
  for (int64_t i = 0; i < n; i++) {
    rises += x[i] > max;
    all->max[i + 1] = max;
    all->rest[i + 1] = gap_between(x[i], max);
  }
  if (!rises) {
    exponentiate_all(all->rest + 1, n);
    scan_vectors_f64(STEP_ADD, all->rest + 1, n + DOUBLE_LANES - 1, false, rest, all->rest + 1);
    return;
  }
  SUMAC_ROLLED
  for (int64_t i = 0; i < n; i++) {
    all->rest[i + 1] = gap_between(x[i], max);
    all->max[i + 1] = max = x[i] > max ? x[i] : max;
  }
  exponentiate_all(all->rest + 1, n);
  SUMAC_ROLLED
  for (int64_t i = 1; i <= n; i++)
    all->rest[i] = rest =
        __builtin_fma(all->max[i] > all->max[i - 1] ? all->rest[i] : 1, rest, all->rest[i]);
}

VECTOR_KERNEL void T_(scan_logsumexp_segments)(const struct sumac_run *run, const uint8_t *mask,
                                               const int64_t *bounds, int64_t count, bool exclusive,
                                               void *accumulators, void *results) {
  (void)mask;
  struct running_exponentials tile;
  sumac_exponentials *all = accumulators;
  for (int64_t s = 0; s < count; s++)
    for (int64_t first = bounds[s]; first < bounds[s + 1]; first += RUNNING_TILE) {
      const int64_t n = at_most(RUNNING_TILE, bounds[s + 1] - first);
      const ELEMENT *x = (const ELEMENT *)run->input[0] + first;
      ELEMENT *out = (ELEMENT *)results + first;
      for (int64_t i = 0; i < n; i += 64 / sizeof *x) {
        look_ahead(x + i, 64);
        look_ahead(out + i, 64);
      }
      tile.max[0] = all[s].max;
      tile.rest[0] = all[s].rest;
      T_(run_along)(&tile, x, n);
      all[s] = (sumac_exponentials){tile.max[n], tile.rest[n]};
      add_logarithms(tile.max + !exclusive, tile.rest + !exclusive, n, tile.logs);
      SUMAC_COLUMN_LOOP
      for (int64_t i = 0; i < n; i++)
        out[i] = (ELEMENT)tile.logs[i];
    }
}

/* Fills the entries of a band, whose rows are `apart` apart there, and appends it to `all`. */
VECTOR_INLINE void T_(run_down)(struct running_exponentials *restrict tile, int64_t apart,
                                const struct T_(band) * band, sumac_exponentials *all) {
  const int64_t width = band->run.count, height = band->rows.count,
                pitch = band->rows.step.at[SUMAC_X];
  for (int64_t c = 0; c < width; c += DOUBLE_LANES) {
    const int64_t count = at_most(DOUBLE_LANES, width - c);
    vector_f64 max, rest;
    UNROLLED
    for (int lane = 0; lane < DOUBLE_LANES; lane++) {
      max[lane] = all[c + at_most(count - 1, lane)].max;
      rest[lane] = all[c + at_most(count - 1, lane)].rest;
    }
    memcpy(tile->max + c, &max, sizeof max);
    memcpy(tile->rest + c, &rest, sizeof rest);
    SUMAC_ROLLED
    for (int64_t row = 0; row < height; row++) {
      const ELEMENT *x = (const ELEMENT *)band->run.input[0] + row * pitch + c;
      ask_below(band->run.fetch, x, pitch * (int)sizeof *x, (int)height);
      const vector_f64 elements = T_(values_at)(x, count);
      const vector_f64 gaps = only_where((vector_u64)(elements != max), -sizes_f64(elements - max));
      max = choose_doubles((vector_u64)(elements > max), elements, max);
      memcpy(tile->max + (row + 1) * apart + c, &max, sizeof max);
      memcpy(tile->rest + (row + 1) * apart + c, &gaps, sizeof gaps);
    }
  }
  exponentiate_all(tile->rest + apart, height * apart);
  for (int64_t c = 0; c < width; c += DOUBLE_LANES) {
    vector_f64 max = load_f64(tile->max + c), rest = load_f64(tile->rest + c);
    SUMAC_ROLLED
    for (int64_t i = apart + c; i < (height + 1) * apart; i += apart) {
      const vector_f64 terms = load_f64(tile->rest + i), next = load_f64(tile->max + i);
      rest = fused_f64(choose_doubles((vector_u64)(next > max), terms, spread_f64(1)), rest, terms);
      max = next;
      memcpy(tile->rest + i, &rest, sizeof rest);
    }
    UNROLLED
    for (int lane = 0; lane < DOUBLE_LANES; lane++)
      if (c + lane < width)
        all[c + lane] = (sumac_exponentials){max[lane], rest[lane]};
  }
}

VECTOR_KERNEL void T_(scan_logsumexp_columns)(const struct sumac_run *run,
                                              const struct sumac_rows *rows, const uint8_t *mask,
                                              bool exclusive, void *accumulators, void *results) {
  const int64_t out_pitch = rows->step.at[SUMAC_OUT];
  struct running_exponentials tile;
  for (int64_t top = 0; top < rows->count; top += MOMENTS_STEPS) {
    const int64_t height = at_most(MOMENTS_STEPS, rows->count - top);
    const int64_t most = at_most(EXPONENTIALS_WIDTH, RUNNING_TILE / height) & -DOUBLE_LANES;
    for (int64_t left = 0; left < run->count; left += most) {
      const int64_t width = at_most(most, run->count - left);
      const int64_t apart = (width + DOUBLE_LANES - 1) & -DOUBLE_LANES,
                    first = exclusive ? 0 : apart;
      const struct T_(band) band =
          T_(band_at)((struct T_(band)){*run, *rows, mask}, 1, top, height, left, width);
      T_(run_down)(&tile, apart, &band, (sumac_exponentials *)accumulators + left);
      add_logarithms(tile.max + first, tile.rest + first, height * apart, tile.logs);
      for (int64_t row = 0; row < height; row++) {
        ELEMENT *out = (ELEMENT *)results + (top + row) * out_pitch + left;
        SUMAC_ROLLED
        for (int64_t c = 0; c < width; c += DOUBLE_LANES) {
          ask_below(SUMAC_FROM_MEMORY_IN_ORDER, out + c, out_pitch * (int)sizeof *out,
                    MOMENTS_STEPS);
          T_(store_reals)(out + c, load_f64(tile.logs + row * apart + c), width - c);
        }
      }
    }
  }
}
