/* Template: running variances and statistics. A block's deviations are from the mean ahead of it,
 * or from its own first element, so their sums cancel by no more than its length. */

#if SUMAC_ELEMENT_IS(SUMAC_FLOAT) && SUMAC_ELEMENT_BITS == 64
enum { SPREAD_BLOCK = 64 };

/* Entry i is for the block's first i elements. */
struct running_spreads {
  double offsets[SPREAD_BLOCK + 1], variances[SPREAD_BLOCK + 1];
};

/* Appends n deviations, which zeros follow to the end of a vector. Declines any that overflow or
 * are not finite. */
VECTOR_KERNEL bool scan_deviations(const double *deviations, int64_t n, int64_t ddof,
                                   sumac_moments *moments, struct running_spreads *running) {
  enum { WIDTH = VECTOR_BYTES / sizeof(double) };
  vector_f64 counts = (vector_f64){EACH_LANE_64(PLUS, 1)} + moments->count;
  vector_f64 sums = {0}, squares = spread_f64(moments->squares), about_means = squares;
  running->offsets[0] = moments->offset;
  running->variances[0] = sumac_variance_of(moments->squares, moments->count, ddof);
  SUMAC_ROLLED
  for (int64_t i = 0; i < n; i += WIDTH, counts += WIDTH) {
    const vector_f64 own = load_f64(deviations + i);
    vector_f64 sum, square;
    const vector_f64 sums_so_far = sums + scan_lanes_f64(STEP_ADD, own, false, &sum);
    const vector_f64 squares_so_far = squares + scan_lanes_f64(STEP_ADD, own * own, false, &square);
    const vector_f64 shifts = sums_so_far / counts, offsets = moments->offset + shifts;
    about_means = greater_f64(squares_so_far - sums_so_far * shifts, (vector_f64){0});
    const vector_u64 variances = choose((vector_u64)(counts > (double)ddof),
                                        (vector_u64)(about_means / (counts - (double)ddof)),
                                        (vector_u64)spread_f64(sumac_nan()));
    memcpy(running->offsets + 1 + i, &offsets, sizeof offsets);
    memcpy(running->variances + 1 + i, &variances, sizeof variances);
    sums += sum;
    squares += square;
  }
  if (!(squares[0] < __builtin_inf()))
    return false;
  *moments = (sumac_moments){moments->count + (double)n, running->offsets[n],
                             about_means[(n - 1) % WIDTH]};
  return true;
}
#endif

/* False, with nothing changed, if it declines the block. */
VECTOR_KERNEL bool T_(scan_spread)(const ELEMENT *x, int64_t n, const int64_t *ddof,
                                   OP_(variance, parts) * spread, struct running_spreads *running) {
  OP_(variance, parts) own = *spread;
  if (own.moments.count == 0)
    own = (OP_(variance, parts)){x[0], {0, 0, 0}};
  double deviations[SPREAD_BLOCK + VECTOR_BYTES / sizeof(double)];
  SUMAC_COLUMN_LOOP
  for (int64_t i = 0; i < n; i++)
#if SUMAC_ELEMENT_IS(SUMAC_INTEGER) && SUMAC_ELEMENT_BITS == 64
    deviations[i] = T_(difference)(x[i], own.origin) - own.moments.offset;
#else
    deviations[i] = ((double)x[i] - own.origin) - own.moments.offset;
#endif
  memset(deviations + n, 0, VECTOR_BYTES);
  if (!scan_deviations(deviations, n, *ddof, &own.moments, running))
    return false;
  *spread = own;
  return true;
}

VECTOR_KERNEL void T_(scan_variance)(const struct sumac_run *run, bool exclusive, void *carry,
                                     void *results) {
  struct running_spreads running;
  for (int64_t first = 0; first < run->count; first += SPREAD_BLOCK) {
    const int64_t n = at_most(SPREAD_BLOCK, run->count - first);
    SUMAC_ELEMENT(real) *out = (SUMAC_ELEMENT(real) *)results + first;
    if (!T_(scan_spread)((const ELEMENT *)run->input[0] + first, n, run->arguments, carry,
                         &running)) {
      SCAN_GENERICALLY(SUMAC_BUILTIN_VARIANCE)(run, NULL, (int64_t[]){first, first + n}, 1,
                                               exclusive, carry, results);
      continue;
    }
    SUMAC_COLUMN_LOOP
    for (int64_t i = 0; i < n; i++)
      out[i] = (SUMAC_ELEMENT(real))running.variances[i + !exclusive];
  }
}

/* The generic kernel knows what the mean of no element is. */
VECTOR_KERNEL void T_(scan_statistics)(const struct sumac_run *run, bool exclusive, void *carry,
                                       void *results) {
  OP_(statistics, parts) *parts = carry;
  struct running_spreads running;
  for (int64_t first = 0, n = 0; first < run->count; first += n) {
    const ELEMENT *x = (const ELEMENT *)run->input[0] + first;
    const int64_t count = (int64_t)parts->spread.moments.count;
    n = count == 0 ? 1 : at_most(SPREAD_BLOCK, run->count - first);
    if (count == 0 || !T_(scan_spread)(x, n, run->arguments, &parts->spread, &running)) {
      SCAN_GENERICALLY(SUMAC_BUILTIN_STATISTICS)(run, NULL, (int64_t[]){first, first + n}, 1,
                                                 exclusive, carry, results);
      continue;
    }
    const double origin = (double)parts->spread.origin;
    OP_(minmax, bounds) bounds = parts->bounds;
    SUMAC_ROLLED
    for (int64_t i = 0, seen = !exclusive; i < n; i++, seen++) {
      const OP_(minmax, bounds) before = bounds;
      if (!SUMAC_ELEMENT_IS(SUMAC_FLOAT) || x[i] <= bounds.min || x[i] >= bounds.max)
        bounds = OP_(minmax, combine)(bounds, OP_(minmax, lift)(x[i], 0));
      ((T_(sumac_statistics) *)results)[first + i] = (T_(sumac_statistics)){
          count + seen, (SUMAC_ELEMENT(real))(origin + running.offsets[seen]),
          (SUMAC_ELEMENT(real))running.variances[seen], (ELEMENT)(exclusive ? before : bounds).min,
          (ELEMENT)(exclusive ? before : bounds).max};
    }
    parts->bounds = bounds;
  }
}
