/* Template: the product of one element type. */
#define SUMAC_OP_NAME SUMAC_TYPED(sumac_prod)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_PROD
#define SUMAC_OP_RESULT SUMAC_ELEMENT(wide)

#if SUMAC_ELEMENT_IS(SUMAC_INTEGER)
#define SUMAC_OP_ACCUMULATOR SUMAC_ELEMENT(total)
#define SUMAC_SCALAR_IDENTITY 1
#define SUMAC_SCALAR_COMBINE (a * b)
SUMAC_INLINE SUMAC_ELEMENT(total) SUMAC_OPERATOR(lift)(SUMAC_ELEMENT_TYPE x, SUMAC_NO_INDEX) {
  return SUMAC_ELEMENT(widen)(x);
}
#if SUMAC_ELEMENT_BITS < 32
/* As many factors as fit are multiplied in 32 bits, which is several times faster than in 64. */
#define SUMAC_OP_BATCH
SUMAC_INLINE uint64_t SUMAC_OPERATOR(absorb)(uint64_t all, const SUMAC_ELEMENT_TYPE *x,
                                             struct sumac_batch batch) {
  SUMAC_ELEMENT(value) group = 1;
  SUMAC_UNROLL
  for (int k = 0; k < batch.count; k++) {
    group *= sumac_batch_keeps(batch, k) ? SUMAC_ELEMENT(load)(x[k]) : 1;
    if ((k + 1) % (32 / SUMAC_ELEMENT_BITS) == 0 || k + 1 == batch.count) {
      all *= (uint64_t)(SUMAC_ELEMENT(wide))group;
      group = 1;
    }
  }
  return all;
}
#endif
#include <sumac/detail/ops/scalar.h>
#else

#if SUMAC_ELEMENT_IS(SUMAC_COMPLEX)
#define SUMAC_OP_ACCUMULATOR sumac_scaled_complex
#define SUMAC_PRODUCT_MULTIPLY sumac_multiply_scaled_complex
#define SUMAC_PRODUCT_UNSCALE sumac_unscale_complex
#define SUMAC_PRODUCT_REACH sumac_reach_of
#else
#define SUMAC_OP_ACCUMULATOR sumac_scaled
#define SUMAC_PRODUCT_MULTIPLY sumac_multiply_scaled
#define SUMAC_PRODUCT_UNSCALE sumac_unscale
#define SUMAC_PRODUCT_REACH
#endif
#define SUMAC_OP_RESUME SUMAC_OPERATOR(resume)

SUMAC_INLINE SUMAC_OP_ACCUMULATOR SUMAC_OPERATOR(identity)(void) {
  return (SUMAC_OP_ACCUMULATOR){SUMAC_ELEMENT(number)(1), 0};
}
SUMAC_INLINE SUMAC_OP_ACCUMULATOR SUMAC_OPERATOR(lift)(SUMAC_ELEMENT_TYPE x, SUMAC_NO_INDEX) {
  return (SUMAC_OP_ACCUMULATOR){SUMAC_ELEMENT(widen)(x), 0};
}
SUMAC_INLINE SUMAC_OP_ACCUMULATOR SUMAC_OPERATOR(combine)(SUMAC_OP_ACCUMULATOR a,
                                                          SUMAC_OP_ACCUMULATOR b) {
  return SUMAC_PRODUCT_MULTIPLY(a, b);
}
SUMAC_INLINE SUMAC_ELEMENT(wide) SUMAC_OPERATOR(finish)(SUMAC_OP_ACCUMULATOR all) {
  return SUMAC_ELEMENT(store_total)(SUMAC_PRODUCT_UNSCALE(all));
}
SUMAC_INLINE SUMAC_OP_ACCUMULATOR SUMAC_OPERATOR(resume)(SUMAC_ELEMENT(wide) result) {
  return (SUMAC_OP_ACCUMULATOR){SUMAC_ELEMENT(load_total)(result), 0};
}

#if SUMAC_ELEMENT_IS(SUMAC_FLOAT) && SUMAC_ELEMENT_BITS < 64
/* One test of the range for several factors. */
#define SUMAC_OP_BATCH
SUMAC_INLINE sumac_scaled SUMAC_OPERATOR(absorb)(sumac_scaled all, const SUMAC_ELEMENT_TYPE *x,
                                                 struct sumac_batch batch) {
  double group = 1;
  SUMAC_UNROLL
  for (int k = 0; k < batch.count; k++) {
    if (sumac_batch_keeps(batch, k))
      group *= SUMAC_ELEMENT(widen)(x[k]);
    if ((k + 1) % SUMAC_FLOAT_FACTORS == 0 || k + 1 == batch.count) {
      all = sumac_multiply_scaled(all, (sumac_scaled){group, 0});
      group = 1;
    }
  }
  return all;
}
#elif !SUMAC_ON_GPU
/* One test of the range for a whole batch, whose factors are so near 1 that none needs its own. */
#define SUMAC_OP_BATCH
SUMAC_INLINE SUMAC_OP_ACCUMULATOR SUMAC_OPERATOR(absorb)(SUMAC_OP_ACCUMULATOR all,
                                                         const SUMAC_ELEMENT_TYPE *x,
                                                         struct sumac_batch batch) {
  SUMAC_ELEMENT(total) group = SUMAC_ELEMENT(widen)(x[0]);
  bool are_near = batch.kept == sumac_first_bits(batch.count);
  SUMAC_UNROLL
  for (int k = 0; k < batch.count; k++) {
    are_near &= sumac_is_near_one(SUMAC_PRODUCT_REACH(SUMAC_ELEMENT(widen)(x[k])));
    if (k > 0)
      group = SUMAC_ELEMENT(multiply)(group, SUMAC_ELEMENT(widen)(x[k]));
  }
  if (are_near)
    return SUMAC_PRODUCT_MULTIPLY(all, (SUMAC_OP_ACCUMULATOR){group, 0});
  SUMAC_ROLLED
  for (int k = 0; k < batch.count; k++)
    if (sumac_batch_keeps(batch, k))
      all = SUMAC_PRODUCT_MULTIPLY(all, SUMAC_OPERATOR(lift)(x[k], 0));
  return all;
}
#endif
#include <sumac/detail/ops/builtin.h>

#undef SUMAC_PRODUCT_MULTIPLY
#undef SUMAC_PRODUCT_UNSCALE
#undef SUMAC_PRODUCT_REACH
#endif
