/* Template: the minima, maxima and locations of a type that has its own lanes. */

/* Terms in a form that compares as the type does. A size is unsigned, so a signed type's is biased.
 */
VECTOR_INLINE VECTOR T_(keys_at)(enum term term, const ELEMENT *x, const ELEMENT *y, int64_t i) {
  VECTOR a = T_(load)(x + i);
  if (term == TERM_X)
    return a;
  VECTOR b = term == TERM_GAP ? T_(load)(y + i) : (VECTOR){0};
#if SUMAC_ELEMENT_IS(SUMAC_FLOAT)
  return T_(sizes)(a - b);
#elif SUMAC_ELEMENT_IS(SUMAC_SIGNED)
  return (VECTOR)(((BITS)T_(greater)(a, b) - (BITS)T_(lesser)(a, b)) ^ SIGN_BIT);
#else
  return term == TERM_SIZE ? a : T_(greater)(a, b) - T_(lesser)(a, b);
#endif
}

SUMAC_INLINE SUMAC_ELEMENT(size) T_(size_of_key)(ELEMENT key) {
#if SUMAC_ELEMENT_IS(SUMAC_SIGNED)
  return (SUMAC_ELEMENT(magnitude))((SUMAC_ELEMENT(magnitude))key ^ SIGN_BIT);
#else
  return key;
#endif
}

/* The first of n >= LANES keys that equals `wanted` or is NaN; n if there is none. */
VECTOR_INLINE int64_t T_(find)(enum term term, const ELEMENT *x, const ELEMENT *y, int64_t n,
                               ELEMENT wanted) {
  SUMAC_ROLLED
  for (int64_t next = 0; next < n; next += LANES) {
    int64_t i = at_most(n - LANES, next);
    VECTOR keys = T_(keys_at)(term, x, y, i);
    VECTOR same = keys;
    __auto_type hits = (keys == wanted) | (keys != same);
    if (any_set((vector_u8)hits))
      return i + first_set((vector_u8)hits) / (int)sizeof *x;
  }
  return n;
}

typedef struct {
  VECTOR min, max;
} T_(lane_bounds);

typedef struct {
  ELEMENT min, max;
} T_(bounds);

VECTOR_INLINE T_(lane_bounds) T_(join)(T_(lane_bounds) a, T_(lane_bounds) b) {
  return (T_(lane_bounds)){T_(minima)(a.min, b.min), T_(greater)(a.max, b.max)};
}

/* Of the keys at i and j. Watching for NaN costs less than a maximum that keeps it. */
VECTOR_INLINE T_(lane_bounds) T_(bounds_at)(enum term term, const ELEMENT *x, const ELEMENT *y,
                                            int64_t i, int64_t j, T_(nan_watch) * watch) {
  VECTOR a = T_(keys_at)(term, x, y, i);
  VECTOR b = T_(keys_at)(term, x, y, j);
#if defined(__x86_64__) && !defined(__clang__)
  /* GCC would load them again for each use. */
  __asm__("" : "+v"(a), "+v"(b));
#endif
  *watch = T_(watch)(*watch, a, b);
  return T_(join)((T_(lane_bounds)){a, a}, (T_(lane_bounds)){b, b});
}

/* Of a run of LANES keys or more. A NaN wins both, but `max` may be -0 where there is a +0. */
VECTOR_INLINE T_(bounds) T_(bounds_of)(enum term term, struct sumac_run run, enum ends ends) {
  const ELEMENT *x = run.input[0];
  const ELEMENT *y = run.input[reads_y(term)];
  const int64_t n = run.count;
  T_(nan_watch) watch = T_(new_watch)();
  /* Some elements are seen twice, which does an extreme no harm. */
  T_(lane_bounds) all = T_(bounds_at)(term, x, y, 0, 0, &watch);
  /* The last loop reads in order whatever the sweeps leave. */
  const int64_t swept = run.fetch == SUMAC_FROM_MEMORY_IN_ORDER ? 0 : n;
  const struct sweeps sweeps = sweeps_of(swept, sizeof *x, sweeps_for(term), run.fetch);
  if (sweeps.steps > 0) {
    T_(lane_bounds) chains[MOST_SWEEPS] = {all, all, all, all};
    T_(nan_watch) watches[MOST_SWEEPS] = {watch, watch, watch, watch};
    SUMAC_ROLLED
    for (int64_t i = 0; i < sweeps.steps * sweeps.advance; i += sweeps.advance) {
      UNROLLED
      for (int k = 0; k < sweeps_for(term); k++) {
        int64_t at = i + k * sweeps.apart;
        ask_for_sweep(sweeps, term, x + at, y + at);
        chains[k] = T_(join)(chains[k], T_(bounds_at)(term, x, y, at, at + LANES, &watches[k]));
      }
    }
    all = T_(join)(T_(join)(chains[0], chains[1]), T_(join)(chains[2], chains[3]));
    watch = T_(join_watches)(T_(join_watches)(watches[0], watches[1]),
                             T_(join_watches)(watches[2], watches[3]));
  }
  SUMAC_ROLLED
  for (int64_t i = sweeps.covered; i < n; i += 2 * LANES)
    all = T_(join)(all, T_(bounds_at)(term, x, y, at_most(n - LANES, i),
                                      at_most(n - LANES, i + LANES), &watch));
  UNROLLED
  for (int bytes = VECTOR_BYTES / 2; bytes >= (int)sizeof(ELEMENT); bytes /= 2)
    all = T_(join)(all, (T_(lane_bounds)){T_(swap)(all.min, bytes), T_(swap)(all.max, bytes)});
  T_(bounds) bounds = {ends == HIGH_END ? 0 : all.min[0], ends == LOW_END ? 0 : all.max[0]};
#if SUMAC_ELEMENT_IS(SUMAC_FLOAT)
  if (ends != LOW_END && T_(suspects_nan)(watch) && T_(find)(term, x, y, n, __builtin_nanf("")) < n)
    bounds.max = __builtin_nanf("");
  /* A NaN gathers bits from the keys that it meets, so they depend on the order of reading. */
  if (SUMAC_IS_NAN(bounds.min))
    bounds.min = __builtin_nanf("");
#endif
  return bounds;
}

SUMAC_INLINE bool T_(is_negative_zero)(ELEMENT x) {
  return SUMAC_ELEMENT_IS(SUMAC_FLOAT) && x == 0 && __builtin_signbit((double)x);
}

/* The accumulator holds the ends that are wanted, the lower one first. */
VECTOR_INLINE void T_(fold_ends)(const struct sumac_run *run, SUMAC_ELEMENT(value) * all,
                                 enum ends ends, int builtin) {
  if (run->count >= LANES) {
    T_(bounds) bounds = T_(bounds_of)(TERM_X, *run, ends);
    if (!T_(is_negative_zero)(bounds.max)) {
      if (ends != HIGH_END)
        all[0] = SUMAC_ELEMENT(lesser)(all[0], bounds.min);
      if (ends != LOW_END)
        all[ends == BOTH_ENDS] = SUMAC_ELEMENT(greater)(all[ends == BOTH_ENDS], bounds.max);
      return;
    }
  }
  FOLD_GENERICALLY(builtin)(run, all);
}

DEFINE_FOLD(min, fold_ends, LOW_END, SUMAC_BUILTIN_MIN)
DEFINE_FOLD(max, fold_ends, HIGH_END, SUMAC_BUILTIN_MAX)
DEFINE_FOLD(minmax, fold_ends, BOTH_ENDS, SUMAC_BUILTIN_MINMAX)

#if SUMAC_ELEMENT_IS(SUMAC_FLOAT)
/* As minmax, but it skips NaNs. A maximum is the negated minimum of the negated elements. */
VECTOR_KERNEL void T_(minmax_of_numbers)(const struct sumac_run *run, void *all) {
  OP_(minmax, bounds) *bounds = all;
  const ELEMENT *x = run->input[0];
  const int64_t n = run->count;
  if (n < LANES) {
    SUMAC_ROLLED
    for (int64_t i = 0; i < n; i++)
      if (!SUMAC_IS_NAN(x[i]))
        *bounds = OP_(minmax, combine)(*bounds, OP_(minmax, lift)(x[i], 0));
    return;
  }
  const vector_u64 highest = (vector_u64)T_(spread)(SUMAC_ELEMENT(highest)());
  VECTOR least = T_(spread)(bounds->min), negated = T_(spread)(-bounds->max);
  SUMAC_ROLLED
  for (int64_t i = 0; i < n; i += LANES) {
    const VECTOR v = T_(load)(x + at_most(n - LANES, i)), same = v;
    const vector_u64 is_number = (vector_u64)(v == same);
    look_ahead(x + i, VECTOR_BYTES);
    least = T_(minima)(least, (VECTOR)choose(is_number, (vector_u64)v, highest));
    negated = T_(minima)(negated, (VECTOR)choose(is_number, (vector_u64)-v, highest));
  }
  UNROLLED
  for (int bytes = VECTOR_BYTES / 2; bytes >= (int)sizeof(ELEMENT); bytes /= 2) {
    least = T_(minima)(least, T_(swap)(least, bytes));
    negated = T_(minima)(negated, T_(swap)(negated, bytes));
  }
  *bounds = (OP_(minmax, bounds)){least[0], -negated[0]};
}
#endif

VECTOR_INLINE SUMAC_ELEMENT(size) T_(largest)(enum term term, const struct sumac_run *run) {
  return T_(size_of_key)(T_(bounds_of)(term, *run, HIGH_END).max);
}

VECTOR_KERNEL void T_(absmax)(const struct sumac_run *run, void *all) {
  OP_(absmax, accumulator) *size = all;
  if (run->count < LANES)
    FOLD_GENERICALLY(SUMAC_BUILTIN_ABSMAX)(run, all);
  else
    *size = OP_(absmax, combine)(*size, T_(largest)(TERM_SIZE, run));
}

VECTOR_KERNEL void T_(distance_max)(const struct sumac_run *run, void *all) {
  OP_(distance_max, accumulator) *gap = all;
  if (run->count < LANES)
    FOLD_GENERICALLY(SUMAC_BUILTIN_DISTANCE_MAX)(run, all);
  else
    *gap = OP_(distance_max, combine)(*gap, T_(largest)(TERM_GAP, run));
}

SUMAC_INLINE bool T_(is_as_good)(SUMAC_ELEMENT(value) a, SUMAC_ELEMENT(value) b, enum term term,
                                 enum ends end) {
  const int is_nan = SUMAC_IS_NAN(a);
  return is_nan | (term == TERM_SIZE ? (SUMAC_ELEMENT(size))a >= (SUMAC_ELEMENT(size))b
                   : end == HIGH_END ? a >= b
                                     : a <= b);
}

/* As a location holds it. The three accumulators differ only in the type of that. */
SUMAC_INLINE SUMAC_ELEMENT(value) T_(value_of_key)(enum term term, ELEMENT key) {
  return term == TERM_SIZE ? (SUMAC_ELEMENT(value))T_(size_of_key)(key) : SUMAC_ELEMENT(load)(key);
}

/* It finds the block with the best key, and searches that alone if the key can win. The last block
 * reaches back if it would be shorter than a vector. */
VECTOR_INLINE void T_(fold_location)(const struct sumac_run *run, OP_(argmax, found) * found,
                                     enum term term, enum ends end, int builtin) {
  const ELEMENT *x = run->input[0];
  const int64_t n = run->count;
  if (n < LANES) {
    FOLD_GENERICALLY(builtin)(run, found);
    return;
  }
  /* From memory, a block that is long enough for several sweeps repays its longer search. */
  const int64_t block =
      run->fetch == SUMAC_FROM_MEMORY_IN_SWEEPS ? (60 << 10) / sizeof *x : 128 * LANES;
  ELEMENT best = 0;
  int64_t best_block = 0;
  for (int64_t next = 0; next < n && !SUMAC_IS_NAN(best); next += block) {
    int64_t first = at_most(n - LANES, next);
    const struct sumac_run part = {{x + first}, at_most(block, n - first), .fetch = run->fetch};
    T_(bounds) bounds = T_(bounds_of)(term, part, end);
    ELEMENT key = end == HIGH_END ? bounds.max : bounds.min;
    bool better = next == 0 || !(end == HIGH_END ? key <= best : key >= best);
    best = better ? key : best;
    best_block = better ? first : best_block;
  }
  const SUMAC_ELEMENT(value) value = T_(value_of_key)(term, best);
  const bool is_tie = T_(is_as_good)(found->value, value, term, end);
  if (!T_(is_as_good)(value, found->value, term, end) ||
      (is_tie && (uint64_t)found->index < (uint64_t)run->index))
    return;
  const int64_t i = best_block + T_(find)(term, x + best_block, NULL, n - best_block, best);
  const int64_t index = run->index + i * run->index_step;
  if (is_tie && (uint64_t)found->index <= (uint64_t)index)
    return;
  found->index = index;
  /* A zero or a NaN has the element's own bits. */
  found->value = term == TERM_SIZE ? (SUMAC_ELEMENT(value))SUMAC_ELEMENT(size_of)(x[i])
                                   : SUMAC_ELEMENT(load)(x[i]);
}

DEFINE_FOLD(argmin, fold_location, TERM_X, LOW_END, SUMAC_BUILTIN_ARGMIN)
DEFINE_FOLD(argmax, fold_location, TERM_X, HIGH_END, SUMAC_BUILTIN_ARGMAX)
DEFINE_FOLD(argabsmax, fold_location, TERM_SIZE, HIGH_END, SUMAC_BUILTIN_ARGABSMAX)
