/* The loops of clause.c for one ELEMENT. Included once for each type. */
static const char *NAMED(sum)(bench_case *c) {
  const ELEMENT *x = c->operands[0].memory;
  int64_t n = c->count;
  WIDE sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) is_device_ptr(x)
  for (int64_t i = 0; i < n; i++)
    sum += x[i];
  *(WIDE *)c->result = sum;
  return NULL;
}

static const char *NAMED(min)(bench_case *c) {
  const ELEMENT *x = c->operands[0].memory;
  int64_t n = c->count;
  ELEMENT least = HIGHEST;
#pragma omp target teams distribute parallel for reduction(min : least) is_device_ptr(x)
  for (int64_t i = 0; i < n; i++)
    least = x[i] < least ? x[i] : least;
  *(ELEMENT *)c->result = least;
  return NULL;
}

static const char *NAMED(max)(bench_case *c) {
  const ELEMENT *x = c->operands[0].memory;
  int64_t n = c->count;
  ELEMENT greatest = LOWEST;
#pragma omp target teams distribute parallel for reduction(max : greatest) is_device_ptr(x)
  for (int64_t i = 0; i < n; i++)
    greatest = x[i] > greatest ? x[i] : greatest;
  *(ELEMENT *)c->result = greatest;
  return NULL;
}

#define LOCATION NAMED(sumac_location)

static inline LOCATION NAMED(better)(LOCATION a, LOCATION b) {
  return b.value > a.value || (b.value == a.value && b.index < a.index) ? b : a;
}

#pragma omp declare reduction(better:LOCATION : omp_out = NAMED(better)(omp_out, omp_in))          \
    initializer(omp_priv = {INT64_MAX, LOWEST})

static const char *NAMED(argmax)(bench_case *c) {
  const ELEMENT *x = c->operands[0].memory;
  int64_t n = c->count;
  LOCATION best = {INT64_MAX, LOWEST};
#pragma omp target teams distribute parallel for reduction(better : best) is_device_ptr(x)
  for (int64_t i = 0; i < n; i++)
    best = NAMED(better)(best, (LOCATION){i, x[i]});
  *(LOCATION *)c->result = best;
  return NULL;
}

static const bench_call NAMED(calls)[] = {[SUMAC_BUILTIN_SUM] = NAMED(sum),
                                          [SUMAC_BUILTIN_MIN] = NAMED(min),
                                          [SUMAC_BUILTIN_MAX] = NAMED(max),
                                          [SUMAC_BUILTIN_ARGMAX] = NAMED(argmax)};

#undef LOCATION
#undef ELEMENT
#undef WIDE
#undef LOWEST
#undef HIGHEST
#undef NAMED
