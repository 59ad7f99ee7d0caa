/* Template: the scans of a type whose lanes have 32 or 64 bits. */

VECTOR_INLINE VECTOR T_(step)(enum scan_step step, VECTOR a, VECTOR b) {
  if (step != STEP_ADD)
    return step == STEP_MIN ? T_(minima)(a, b) : T_(maxima)(a, b);
  return SUMAC_ELEMENT_IS(SUMAC_FLOAT) ? a + b : (VECTOR)((BITS)a + (BITS)b);
}

/* Puts `before` ahead of the lanes that are in the upper half of a group. */
VECTOR_INLINE VECTOR T_(step_upper)(enum scan_step step, VECTOR before, VECTOR v, int half) {
  const BITS upper = (BITS)(((BITS){EACH_LANE(PLUS, 0)} & (unsigned)half) != 0);
#if SUMAC_ELEMENT_IS(SUMAC_FLOAT) && SUMAC_ELEMENT_BITS == 32
  /* The lanes are finite, and the multipliers have less to do than the adders. */
  if (step == STEP_ADD)
    return fused_f32(before, (VECTOR)((BITS)spread_f32(1) & upper), v);
#endif
  const vector_u64 neutral = step == STEP_ADD ? (vector_u64){0} : (vector_u64)v;
  return T_(step)(step, (VECTOR)choose((vector_u64)upper, (vector_u64)before, neutral), v);
}

/* Whether the sum of a block of such vectors could overflow lanes of floats, or is NaN. */
VECTOR_INLINE bool T_(are_huge)(const VECTOR *v __attribute__((unused)),
                                int count __attribute__((unused))) {
#if SUMAC_ELEMENT_IS(SUMAC_FLOAT) && SUMAC_ELEMENT_BITS == 32
  VECTOR scaled = {0};
  UNROLLED
  for (int k = 0; k < count; k++)
    scaled = fused_f32(v[k], spread_f32(0x1p25F), scaled);
  return any_set((vector_u8)(scaled * 0 != 0));
#else
  return false;
#endif
}

enum { T_(GROUP) = 4 };

/* Scans a constant `count` of vectors after *so_far. A float sum adds `base` to each result, and
 * may decline. Groups of lanes double in size, and each lane knows its group's total. Each step is
 * taken for all the vectors, so that their latencies overlap. */
VECTOR_INLINE bool T_(scan_group)(enum scan_step step, const ELEMENT *x, int count, bool exclusive,
                                  VECTOR *so_far, ELEMENT base, ELEMENT *results) {
  VECTOR v[T_(GROUP)];
  VECTOR totals[T_(GROUP)];
  UNROLLED
  for (int k = 0; k < count; k++)
    totals[k] = v[k] = T_(load)(x + k * LANES);
  if (step == STEP_ADD && T_(are_huge)(v, count))
    return false;
  UNROLLED
  for (int half = 1; half < LANES; half *= 2) {
    UNROLLED
    for (int k = 0; k < count; k++) {
      const VECTOR other = T_(swap)(totals[k], half * (int)sizeof *x);
      v[k] = T_(step_upper)(step, other, v[k], half);
      totals[k] = T_(step)(step, totals[k], other);
    }
  }
  UNROLLED
  for (int k = 0; k < count; k++) {
    VECTOR out = T_(step)(step, *so_far, v[k]);
    if (exclusive)
      out = __builtin_shufflevector(*so_far, out, EACH_LANE(PLUS, LANES - 1));
    if (SUMAC_ELEMENT_IS(SUMAC_FLOAT) && step == STEP_ADD)
      out += base;
    memcpy(results + k * LANES, &out, sizeof out);
    *so_far = T_(step)(step, *so_far, totals[k]);
  }
  return true;
}

/* Scans after *carry as many of n elements as vectors can, and returns how many that was. */
VECTOR_INLINE int64_t T_(scan_vectors)(enum scan_step step, const ELEMENT *x, int64_t n,
                                       bool exclusive, ELEMENT *carry, ELEMENT base,
                                       ELEMENT *results) {
  enum { STRIDE = T_(GROUP) * LANES };
  VECTOR so_far = T_(spread)(*carry);
  int64_t i = 0;
  SUMAC_ROLLED
  for (; i + STRIDE <= n; i += STRIDE) {
    look_ahead(results + i, STRIDE * sizeof *x);
    if (exclusive ? !T_(scan_group)(step, x + i, T_(GROUP), true, &so_far, base, results + i)
                  : !T_(scan_group)(step, x + i, T_(GROUP), false, &so_far, base, results + i))
      break;
  }
  while (i + LANES <= n && T_(scan_group)(step, x + i, 1, exclusive, &so_far, base, results + i))
    i += LANES;
  *carry = so_far[0];
  return i;
}

/* For the operators whose accumulator has the bits of an element. */
VECTOR_INLINE void T_(scan)(const struct sumac_run *run, bool exclusive, ELEMENT *carry,
                            ELEMENT *results, enum scan_step step) {
  const ELEMENT *x = run->input[0];
  ELEMENT so_far = *carry;
  int64_t i = T_(scan_vectors)(step, x, run->count, exclusive, &so_far, 0, results);
  SUMAC_ROLLED
  for (; i < run->count; i++) {
    ELEMENT next = step == STEP_ADD   ? OP_(add, combine)(so_far, x[i])
                   : step == STEP_MIN ? SUMAC_ELEMENT(lesser)(so_far, x[i])
                                      : SUMAC_ELEMENT(greater)(so_far, x[i]);
    results[i] = exclusive ? so_far : next;
    so_far = next;
  }
  *carry = so_far;
}

DEFINE_SCAN(scan_min, scan, STEP_MIN)
DEFINE_SCAN(scan_max, scan, STEP_MAX)

#if SUMAC_ELEMENT_IS(SUMAC_FLOAT)
/* Each block is summed from zero in the type's own lanes, and the blocks in a double. */
VECTOR_KERNEL void T_(scan_sum)(const struct sumac_run *run, bool exclusive, void *carry,
                                void *results) {
  enum { BLOCK = 48 * LANES };
  double so_far = *(double *)carry;
  for (int64_t first = 0; first < run->count; first += BLOCK) {
    const ELEMENT *x = (const ELEMENT *)run->input[0] + first;
    ELEMENT *out = (ELEMENT *)results + first;
    int64_t n = at_most(BLOCK, run->count - first);
    ELEMENT sum = 0;
    int64_t i = T_(scan_vectors)(STEP_ADD, x, n, exclusive, &sum, (ELEMENT)so_far, out);
    so_far += sum;
    SUMAC_ROLLED
    for (; i < n; i++) {
      double next = so_far + x[i];
      out[i] = (ELEMENT)(exclusive ? so_far : next);
      so_far = next;
    }
  }
  *(double *)carry = so_far;
}
#elif SUMAC_ELEMENT_BITS == 64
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
