/* Template: the scans of a type that has its own lanes. */

VECTOR_INLINE VECTOR T_(step)(enum scan_step step, VECTOR a, VECTOR b) {
  if (step == STEP_MIN || step == STEP_MAX)
    return step == STEP_MIN ? T_(minima)(a, b) : T_(maxima)(a, b);
  if (step == STEP_MULTIPLY)
    return a * b;
  if (step == STEP_ADD)
    return SUMAC_ELEMENT_IS(SUMAC_FLOAT) ? a + b : (VECTOR)((BITS)a + (BITS)b);
  return (VECTOR)(step == STEP_AND  ? (BITS)a & (BITS)b
                  : step == STEP_OR ? (BITS)a | (BITS)b
                                    : (BITS)a ^ (BITS)b);
}

SUMAC_INLINE ELEMENT T_(neutral)(enum scan_step step) {
  return (ELEMENT)(step == STEP_MIN   ? SUMAC_ELEMENT(highest)()
                   : step == STEP_MAX ? SUMAC_ELEMENT(lowest)()
                   : step == STEP_AND ? (SUMAC_ELEMENT(value))-1
                                      : step == STEP_MULTIPLY);
}

/* Scans the lanes of v, and gives their total in each lane of *totals. Groups of lanes double in
 * size, and the upper half of each gets the lower half's total. So each lane is the one before it
 * with one more term, added from the inside out. */
VECTOR_INLINE VECTOR T_(scan_lanes)(enum scan_step step, VECTOR v, bool exclusive, VECTOR *totals) {
  const VECTOR neutral = T_(spread)(T_(neutral)(step));
  *totals = v;
  v = exclusive ? neutral : v;
  UNROLLED
  for (int bytes = sizeof(ELEMENT); bytes < VECTOR_BYTES; bytes *= 2) {
    const VECTOR other = T_(swap)(*totals, bytes);
    v = T_(step)(step, (VECTOR)choose(upper_halves(bytes), (vector_u64)other, (vector_u64)neutral),
                 v);
    *totals = T_(step)(step, *totals, other);
  }
  return v;
}

/* Scans the whole vectors among n elements, and gives the total. `results` may be `x`. */
VECTOR_INLINE ELEMENT T_(scan_vectors)(enum scan_step step, const ELEMENT *x, int64_t n,
                                       bool exclusive, ELEMENT before, ELEMENT *results) {
  VECTOR so_far = T_(spread)(before);
  SUMAC_ROLLED
  for (int64_t i = 0; i + LANES <= n; i += LANES) {
    VECTOR totals;
    look_ahead(results + i, VECTOR_BYTES);
    const VECTOR out =
        T_(step)(step, so_far, T_(scan_lanes)(step, T_(load)(x + i), exclusive, &totals));
    memcpy(results + i, &out, sizeof out);
    so_far = T_(step)(step, so_far, totals);
  }
  return so_far[0];
}

/* For the operators whose results are elements. The generic kernel takes the last few. */
VECTOR_INLINE void T_(scan)(const struct sumac_run *run, bool exclusive, void *carry,
                            ELEMENT *results, enum scan_step step, int builtin) {
  const ELEMENT *x = run->input[0];
  const int64_t n = run->count;
  const bool is_value = step == STEP_MIN || step == STEP_MAX;
  ELEMENT so_far = is_value ? (ELEMENT) * (SUMAC_ELEMENT(value) *)carry : *(ELEMENT *)carry;
  so_far = exclusive ? T_(scan_vectors)(step, x, n, true, so_far, results)
                     : T_(scan_vectors)(step, x, n, false, so_far, results);
  if (is_value)
    *(SUMAC_ELEMENT(value) *)carry = SUMAC_ELEMENT(load)(so_far);
  else
    *(ELEMENT *)carry = so_far;
  if (n % LANES)
    SCAN_GENERICALLY(builtin)(run, NULL, (int64_t[]){n - n % LANES, n}, 1, exclusive, carry,
                              results);
}

DEFINE_SCAN(scan_min, scan, STEP_MIN, SUMAC_BUILTIN_MIN)
DEFINE_SCAN(scan_max, scan, STEP_MAX, SUMAC_BUILTIN_MAX)
#if SUMAC_ELEMENT_IS(SUMAC_SIGNED)
DEFINE_SCAN(scan_and, scan, STEP_AND, SUMAC_BUILTIN_AND)
DEFINE_SCAN(scan_or, scan, STEP_OR, SUMAC_BUILTIN_OR)
DEFINE_SCAN(scan_xor, scan, STEP_XOR, SUMAC_BUILTIN_XOR)
#endif

#if SUMAC_ELEMENT_IS(SUMAC_FLOAT)
/* Sums the run from zero in doubles, and adds `before` to each result last. */
VECTOR_INLINE double T_(scan_doubles)(const ELEMENT *x, int64_t n, bool exclusive, double before,
                                      bool writes, ELEMENT *results) {
  enum { WIDTH = VECTOR_BYTES / sizeof(double) };
  typedef ELEMENT rounded __attribute__((vector_size(WIDTH * sizeof(ELEMENT))));
  vector_f64 sums = {0};
  int64_t i = 0;
  SUMAC_ROLLED
  for (; i + WIDTH <= n; i += WIDTH) {
    vector_f64 totals;
    const vector_f64 lanes = scan_lanes_f64(STEP_ADD, T_(doubles_at)(x + i), exclusive, &totals);
    const rounded out = __builtin_convertvector(before + (sums + lanes), rounded);
    if (writes) {
      look_ahead(results + i, sizeof out);
      memcpy(results + i, &out, sizeof out);
    }
    sums += totals;
  }
  double sum = sums[0];
  SUMAC_ROLLED
  for (; i < n; i++) {
    const double next = sum + x[i];
    if (writes)
      results[i] = (ELEMENT)(before + (exclusive ? sum : next));
    sum = next;
  }
  return sum;
}

VECTOR_KERNEL void T_(scan_sum)(const struct sumac_run *run, bool exclusive, void *carry,
                                void *results) {
  const ELEMENT *x = run->input[0];
  const double before = *(double *)carry;
  *(double *)carry += !results    ? T_(scan_doubles)(x, run->count, false, before, false, NULL)
                      : exclusive ? T_(scan_doubles)(x, run->count, true, before, true, results)
                                  : T_(scan_doubles)(x, run->count, false, before, true, results);
}

/* Of a norm. The operator's own has only the baseline ISA, and chooses a range for each root. */
VECTOR_KERNEL void T_(roots_after)(const void *before, const void *restrict prefixes,
                                   void *restrict results, int64_t count, const void *arguments) {
  const OP_(nrm2, accumulator) first = *(const OP_(nrm2, accumulator) *)before, *all = prefixes;
#if SUMAC_ELEMENT_BITS == 64
  if (count > 0 && first.small + first.large + all[count - 1].small + all[count - 1].large != 0) {
    T_(sumac_builtins)
    [SUMAC_BUILTIN_NRM2] -> finish_after(before, prefixes, results, count, arguments);
    return;
  }
  SUMAC_COLUMN_LOOP
  for (int64_t i = 0; i < count; i++)
    ((double *)results)[i] = __builtin_sqrt(first.medium + all[i].medium);
#else
  SUMAC_COLUMN_LOOP
  for (int64_t i = 0; i < count; i++)
    ((float *)results)[i] = OP_(nrm2, conclude)(first + all[i], arguments);
#endif
}
#elif SUMAC_ELEMENT_BITS == 64 && SUMAC_ELEMENT_IS(SUMAC_SIGNED)
DEFINE_SCAN(scan_sum, scan, STEP_ADD, SUMAC_BUILTIN_SUM)
#elif SUMAC_ELEMENT_BITS == 32 && SUMAC_ELEMENT_IS(SUMAC_SIGNED)
DEFINE_SCAN(scan_add, scan, STEP_ADD, SUMAC_BUILTIN_ADD)
#endif
