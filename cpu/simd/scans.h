/* Template: the scans of a type whose lanes have 32 or 64 bits. */
/* The last lane of the lower half of a group, for the lanes of its upper half. */
#define HALF_END(lane, half) ((lane) & (half) ? ((lane) & -(half)) - 1 : (lane))
#define IN_UPPER_HALF(lane, half) ((lane) & (half) ? -1 : 0)

VECTOR_INLINE VECTOR T_(step)(enum scan_step step, VECTOR a, VECTOR b) {
  if (step != STEP_ADD)
    return step == STEP_MIN ? T_(minima)(a, b) : T_(maxima)(a, b);
  return SUMAC_T_IS(SUMAC_FLOAT) ? a + b : (VECTOR)((BITS)a + (BITS)b);
}

/* Lanes of a lower half meet themselves, which only a sum must be kept from. */
#define JOIN_HALVES(v, half)                                                                       \
  T_(step)(step, v,                                                                                \
           (VECTOR)((BITS)__builtin_shufflevector(v, v, EACH_LANE(HALF_END, half)) &               \
                    (step == STEP_ADD ? (BITS){EACH_LANE(IN_UPPER_HALF, half)} : ~(BITS){0})))

/* Sklansky's scan, whose early steps stay within 16 bytes, where shuffles are cheap. */
VECTOR_INLINE VECTOR T_(scan_lanes)(enum scan_step step, VECTOR v) {
  v = JOIN_HALVES(v, 1);
  v = LANES > 2 ? JOIN_HALVES(v, 2) : v;
  v = LANES > 4 ? JOIN_HALVES(v, 4) : v;
  return LANES > 8 ? JOIN_HALVES(v, 8) : v;
}

/* Scans n elements, a multiple of LANES, after `before`, and returns where it got to. A float sum
 * adds `base` to each result. */
VECTOR_INLINE ELEMENT T_(scan_vectors)(enum scan_step step, const ELEMENT *x, int64_t n,
                                       bool exclusive, ELEMENT before, ELEMENT base,
                                       ELEMENT *results) {
  VECTOR so_far = T_(spread)(before);
  SUMAC_ROLLED
  for (int64_t i = 0; i < n; i += LANES) {
    look_ahead(x + i, VECTOR_BYTES);
    VECTOR own = T_(scan_lanes)(step, T_(load)(x + i));
    VECTOR out = T_(step)(step, so_far, own);
    if (exclusive)
      out = __builtin_shufflevector(so_far, out, EACH_LANE(PLUS, LANES - 1));
    if (SUMAC_T_IS(SUMAC_FLOAT) && step == STEP_ADD)
      out += base;
    memcpy(results + i, &out, sizeof out);
    so_far = T_(step)(step, so_far, __builtin_shufflevector(own, own, EACH_LANE(SAME, LANES - 1)));
  }
  return so_far[0];
}

/* For the operators whose accumulator has the bits of an element. */
VECTOR_INLINE void T_(scan)(const struct sumac_run *run, bool exclusive, ELEMENT *carry,
                            ELEMENT *results, enum scan_step step) {
  const ELEMENT *x = run->input[0];
  int64_t i = run->count - run->count % LANES;
  ELEMENT so_far = T_(scan_vectors)(step, x, i, exclusive, *carry, 0, results);
  SUMAC_ROLLED
  for (; i < run->count; i++) {
    ELEMENT next = step == STEP_ADD   ? OP_(add, combine)(so_far, x[i])
                   : step == STEP_MIN ? SUMAC_T_(lesser)(so_far, x[i])
                                      : SUMAC_T_(greater)(so_far, x[i]);
    results[i] = exclusive ? so_far : next;
    so_far = next;
  }
  *carry = so_far;
}

DEFINE_SCAN(scan_min, scan, STEP_MIN)
DEFINE_SCAN(scan_max, scan, STEP_MAX)

#if SUMAC_T_IS(SUMAC_FLOAT)
/* Each block is summed from zero in the type's own lanes, and the blocks in a double. */
VECTOR_KERNEL void T_(scan_sum)(const struct sumac_run *run, bool exclusive, void *carry,
                                void *results) {
  enum { BLOCK = 48 * LANES };
  double so_far = *(double *)carry;
  for (int64_t first = 0; first < run->count; first += BLOCK) {
    const ELEMENT *x = (const ELEMENT *)run->input[0] + first;
    ELEMENT *out = (ELEMENT *)results + first;
    int64_t n = at_most(BLOCK, run->count - first);
    int64_t i = n - n % LANES;
    /* The results may replace the input, so an overflow of the lanes must be seen beforehand. */
    if (SUMAC_T_BITS < 64 && i > 0 &&
        !(T_(bounds_of)(TERM_SIZE, x, NULL, i, HIGH_END).max < 0x1p100))
      i = 0;
    so_far += T_(scan_vectors)(STEP_ADD, x, i, exclusive, 0, (ELEMENT)so_far, out);
    SUMAC_ROLLED
    for (; i < n; i++) {
      double next = so_far + x[i];
      out[i] = (ELEMENT)(exclusive ? so_far : next);
      so_far = next;
    }
  }
  *(double *)carry = so_far;
}
#elif SUMAC_T_BITS == 64
DEFINE_SCAN(scan_sum, scan, STEP_ADD)
#else
DEFINE_SCAN(scan_add, scan, STEP_ADD)

/* Widens a block into its place among the results, and scans it there. */
VECTOR_KERNEL void T_(scan_sum)(const struct sumac_run *run, bool exclusive, void *carry,
                                void *results) {
  for (int64_t first = 0; first < run->count; first += STAGE) {
    const ELEMENT *restrict x = (const ELEMENT *)run->input[0] + first;
    int64_t *wide = (int64_t *)results + first;
    struct sumac_run stage = stage_of(run, first);
    for (int64_t i = 0; i < stage.count; i++)
      wide[i] = x[i];
    stage.input[0] = wide;
    scan_sum_i64(&stage, exclusive, carry, wide);
  }
}
#endif

#undef HALF_END
#undef IN_UPPER_HALF
#undef JOIN_HALVES
