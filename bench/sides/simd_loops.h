/* The loops of simd.c for one ELEMENT. Included once for each type. */
static const char *NAMED(sum)(bench_case *c) {
  const ELEMENT *x = c->operands[0].memory;
  int64_t n = c->count;
  ELEMENT sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int64_t i = 0; i < n; i++)
    sum += x[i];
  *(ELEMENT *)c->result = sum;
  return NULL;
}

static inline ELEMENT NAMED(inner_product)(const ELEMENT *x, const ELEMENT *y, int64_t n) {
  ELEMENT sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int64_t i = 0; i < n; i++)
    sum += x[i] * y[i];
  return sum;
}

static const char *NAMED(dot)(bench_case *c) {
  *(ELEMENT *)c->result =
      NAMED(inner_product)(c->operands[0].memory, c->operands[1].memory, c->count);
  return NULL;
}

static const char *NAMED(nrm2)(bench_case *c) {
  const ELEMENT *x = c->operands[0].memory;
  *(ELEMENT *)c->result = (ELEMENT)sqrt((double)NAMED(inner_product)(x, x, c->count));
  return NULL;
}

static const char *NAMED(max)(bench_case *c) {
  const ELEMENT *x = c->operands[0].memory;
  int64_t n = c->count;
  ELEMENT greatest = x[0];
#pragma omp simd reduction(max : greatest)
  for (int64_t i = 0; i < n; i++)
    greatest = x[i] > greatest ? x[i] : greatest;
  *(ELEMENT *)c->result = greatest;
  return NULL;
}

/* No reduction clause vectorises a location or a running sum, so these two are plain loops. */
static const char *NAMED(argmax)(bench_case *c) {
  const ELEMENT *x = c->operands[0].memory;
  NAMED(sumac_location) best = {0, x[0]};
  for (int64_t i = 1, n = c->count; i < n; i++)
    if (x[i] > best.value)
      best = (NAMED(sumac_location)){i, x[i]};
  *(NAMED(sumac_location) *)c->result = best;
  return NULL;
}

static const char *NAMED(scan)(bench_case *c) {
  const ELEMENT *x = c->operands[0].memory;
  ELEMENT *out = c->out;
  ELEMENT sum = 0;
  for (int64_t i = 0, n = c->count; i < n; i++)
    out[i] = sum += x[i];
  return NULL;
}

static const bench_call NAMED(calls)[] = {[SUMAC_BUILTIN_SUM] = NAMED(sum),
                                          [SUMAC_BUILTIN_MAX] = NAMED(max),
                                          [SUMAC_BUILTIN_ARGMAX] = NAMED(argmax),
                                          [SUMAC_BUILTIN_NRM2] = NAMED(nrm2),
                                          [SUMAC_BUILTIN_DOT] = NAMED(dot)};

#undef ELEMENT
#undef NAMED
