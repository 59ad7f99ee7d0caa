/* Template: the log-sum-exp of f32 or f64. No mask comes here, since -inf takes the place of what
 * one drops. */

/* The elements that equal the maximum are counted, so that their ones do not swamp the rest. */
typedef struct {
  VECTOR rest;
  BITS ties;
} T_(lane_terms);

VECTOR_INLINE T_(lane_terms) T_(add_term_of)(T_(lane_terms) all, VECTOR x, VECTOR max) {
  const BITS ties = (BITS)(x == max);
  const VECTOR gaps = (VECTOR)choose(
      (vector_u64)ties, (vector_u64)T_(spread)(SUMAC_ELEMENT(lowest)()), (vector_u64)(x - max));
  return (T_(lane_terms)){T_(add_exponential)(all.rest, gaps), all.ties - ties};
}

/* There are few, so they fit the fraction of a float. */
VECTOR_INLINE VECTOR T_(count_of)(BITS ties) {
  const VECTOR unit = T_(spread)(SUMAC_ELEMENT_BITS == 64 ? 0x1p52 : 0x1p23);
  return (VECTOR)(ties | (BITS)unit) - unit;
}

/* Of n >= LANES elements. Any maximum will do beside a NaN, whose term is NaN. */
VECTOR_INLINE sumac_exponentials T_(exponentials_of)(const ELEMENT *x, int64_t n) {
  const VECTOR last = T_(load)(x + n - LANES);
  VECTOR max = last;
  SUMAC_ROLLED
  for (int64_t i = 0; i < n - LANES; i += 2 * LANES)
    max =
        T_(greater)(max, T_(greater)(T_(load)(x + i), T_(load)(x + at_most(n - LANES, i + LANES))));
  UNROLLED
  for (int bytes = VECTOR_BYTES / 2; bytes >= (int)sizeof *x; bytes /= 2)
    max = T_(greater)(max, T_(swap)(max, bytes));
  const int64_t whole = (n - 1) / LANES * LANES;
  const vector_u64 unseen = (vector_u64)last_bytes((n - whole) * (int)sizeof *x);
  T_(lane_terms)
  sum = T_(add_term_of)(
      (T_(lane_terms)){{0}, {0}},
      (VECTOR)choose(unseen, (vector_u64)last, (vector_u64)T_(spread)(SUMAC_ELEMENT(lowest)())),
      max);
  SUMAC_ROLLED
  for (int64_t i = 0; i < whole; i += LANES) {
    look_ahead(x + n + i, VECTOR_BYTES);
    sum = T_(add_term_of)(sum, T_(load)(x + i), max);
  }
  return (sumac_exponentials){max[0],
                              add_doubles(T_(to_doubles)(sum.rest)) +
                                  (add_doubles(T_(to_doubles)(T_(count_of)(sum.ties))) - 1)};
}

VECTOR_KERNEL void T_(logsumexp)(const struct sumac_run *run, void *accumulator) {
  sumac_exponentials *all = accumulator;
  for (int64_t first = 0; first < run->count; first += STAGE) {
    const ELEMENT *x = (const ELEMENT *)run->input[0] + first;
    int64_t n = at_most(STAGE, run->count - first);
    ELEMENT padded[LANES];
    if (n < LANES) {
      for (int i = 0; i < LANES; i++)
        padded[i] = i < n ? x[i] : SUMAC_ELEMENT(lowest)();
      x = padded;
      n = LANES;
    }
    const sumac_exponentials part = T_(exponentials_of)(x, n);
    *all = is_empty(*all) ? part : sumac_join_exponentials(*all, part);
  }
}

/* Of each column of a band that is LANES wide at least. The last vector overlaps the one before. */
VECTOR_INLINE void T_(exponentials_down)(const ELEMENT *x, int64_t pitch, int64_t height,
                                         int64_t width, enum sumac_fetch fetch, ELEMENT *maxima,
                                         ELEMENT *rests) {
  enum { AHEAD = 256 };
  for (int64_t next = 0; next < width; next += LANES) {
    const int64_t c = at_most(width - LANES, next);
    VECTOR max = T_(load)(x + c);
    SUMAC_ROLLED
    for (int64_t row = 1; row < height; row++)
      max = T_(greater)(max, T_(load)(x + row * pitch + c));
    T_(lane_terms) sum = {{0}, {0}};
    SUMAC_ROLLED
    for (int64_t row = 0; row < height; row++) {
      ask_below(fetch, x + row * pitch + c, AHEAD, 1);
      sum = T_(add_term_of)(sum, T_(load)(x + row * pitch + c), max);
    }
    const VECTOR rest = sum.rest + (T_(count_of)(sum.ties) - 1);
    memcpy(maxima + c, &max, sizeof max);
    memcpy(rests + c, &rest, sizeof rest);
  }
}

VECTOR_INLINE void T_(join_exponentials)(sumac_exponentials *restrict all, const ELEMENT *maxima,
                                         const ELEMENT *rests, int64_t width) {
  double factors[EXPONENTIALS_WIDTH + DOUBLE_LANES];
  int64_t empty = 0;
  SUMAC_COLUMN_LOOP
  for (int64_t c = 0; c < width; c++) {
    factors[c] = gap_between(all[c].max, maxima[c]);
    empty += is_empty(all[c]);
  }
  if (empty == width) {
    SUMAC_COLUMN_LOOP
    for (int64_t c = 0; c < width; c++)
      all[c] = (sumac_exponentials){maxima[c], rests[c]};
    return;
  }
  exponentiate_all(factors, width);
  SUMAC_COLUMN_LOOP
  for (int64_t c = 0; c < width; c++) {
    const sumac_exponentials old = all[c], own = {maxima[c], rests[c]};
    const bool rises = own.max > old.max;
    all[c] = (sumac_exponentials){rises ? own.max : old.max,
                                  (1 + (rises ? old.rest : own.rest)) * factors[c] +
                                      (rises ? own.rest : old.rest)};
  }
}

VECTOR_KERNEL void T_(logsumexp_columns)(const struct sumac_run *run, const struct sumac_rows *rows,
                                         const uint8_t *mask, const int64_t *column_index,
                                         void *all) {
  enum { DEPTH = 32 };
  if (run->count < LANES) {
    GENERIC(SUMAC_BUILTIN_LOGSUMEXP)->fold_columns(run, rows, mask, column_index, all);
    return;
  }
  const int64_t pitch = rows->step.at[SUMAC_X];
  for (int64_t top = 0; top < rows->count; top += DEPTH)
    for (int64_t first = 0, width = 0; first < run->count; first += width) {
      ELEMENT maxima[EXPONENTIALS_WIDTH], rests[EXPONENTIALS_WIDTH];
      const int64_t left = run->count - first;
      width = left <= EXPONENTIALS_WIDTH
                  ? left
                  : EXPONENTIALS_WIDTH / (left < 2 * EXPONENTIALS_WIDTH ? 2 : 1);
      T_(exponentials_down)((const ELEMENT *)run->input[0] + top * pitch + first, pitch,
                            at_most(DEPTH, rows->count - top), width, run->fetch, maxima, rests);
      T_(join_exponentials)((sumac_exponentials *)all + first, maxima, rests, width);
    }
}

/* A lone result is left to the operator, so that it has the flat route's bits. */
VECTOR_KERNEL void T_(finish_logsumexp)(const void *restrict accumulators, void *restrict results,
                                        int64_t count, const void *arguments) {
  enum { ROOM = EXPONENTIALS_WIDTH + DOUBLE_LANES };
  if (count == 1) {
    T_(sumac_builtins)[SUMAC_BUILTIN_LOGSUMEXP]->finish(accumulators, results, count, arguments);
    return;
  }
  for (int64_t first = 0; first < count; first += EXPONENTIALS_WIDTH) {
    const sumac_exponentials *all = (const sumac_exponentials *)accumulators + first;
    const int64_t n = at_most(EXPONENTIALS_WIDTH, count - first);
    double max[ROOM], rest[ROOM], logs[ROOM];
    SUMAC_COLUMN_LOOP
    for (int64_t i = 0; i < n; i++) {
      max[i] = all[i].max;
      rest[i] = all[i].rest;
    }
    add_logarithms(max, rest, n, logs);
    SUMAC_COLUMN_LOOP
    for (int64_t i = 0; i < n; i++)
      ((ELEMENT *)results)[first + i] = (ELEMENT)logs[i];
  }
}
