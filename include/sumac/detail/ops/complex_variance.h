/* Template: the functions of a complex variance, which is the sum of those of its two parts. */
#define SUMAC_PART_(suffix) SUMAC_PASTE(SUMAC_JOIN(sumac_variance_f, SUMAC_ELEMENT_BITS), suffix)

typedef struct {
  SUMAC_PART_(parts) re, im;
} SUMAC_OPERATOR(parts);

SUMAC_INLINE SUMAC_OPERATOR(parts) SUMAC_OPERATOR(identity)(void) {
  return (SUMAC_OPERATOR(parts)){SUMAC_PART_(identity)(), SUMAC_PART_(identity)()};
}

SUMAC_INLINE SUMAC_OPERATOR(parts)
    SUMAC_OPERATOR(lift)(SUMAC_ELEMENT_TYPE x, int64_t index, const int64_t *ddof) {
  return (SUMAC_OPERATOR(parts)){SUMAC_PART_(lift)(x.re, index, ddof),
                                 SUMAC_PART_(lift)(x.im, index, ddof)};
}

SUMAC_INLINE SUMAC_OPERATOR(parts)
    SUMAC_OPERATOR(combine)(SUMAC_OPERATOR(parts) a, SUMAC_OPERATOR(parts) b) {
  return (SUMAC_OPERATOR(parts)){SUMAC_PART_(combine)(a.re, b.re),
                                 SUMAC_PART_(combine)(a.im, b.im)};
}

SUMAC_INLINE SUMAC_OPERATOR(parts)
    SUMAC_OPERATOR(absorb)(SUMAC_OPERATOR(parts) before, const SUMAC_ELEMENT_TYPE *x,
                           struct sumac_batch batch) {
  SUMAC_ELEMENT(real) re[SUMAC_MAX_BATCH] = {0};
  SUMAC_ELEMENT(real) im[SUMAC_MAX_BATCH] = {0};
  SUMAC_UNROLL
  for (int k = 0; k < batch.count; k++) {
    re[k] = x[k].re;
    im[k] = x[k].im;
  }
  return (SUMAC_OPERATOR(parts)){SUMAC_PART_(absorb)(before.re, re, batch),
                                 SUMAC_PART_(absorb)(before.im, im, batch)};
}

SUMAC_INLINE SUMAC_ELEMENT(real)
    SUMAC_OPERATOR(finish)(SUMAC_OPERATOR(parts) all, const int64_t *ddof) {
  double squares = all.re.moments.squares + all.im.moments.squares;
  return (SUMAC_ELEMENT(real))sumac_variance_of(squares, all.re.moments.count, *ddof);
}

#undef SUMAC_PART_
