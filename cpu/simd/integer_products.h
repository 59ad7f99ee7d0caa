/* Template: the product of an integer type of 16 bits or fewer. Neighbours' sizes are multiplied in
 * lanes of twice their width, until one product in 64 bits stands for them all. */

VECTOR_INLINE vector_u64 T_(products_at)(const ELEMENT *x, VECTOR *signs) {
  const VECTOR v = T_(load)(x), zero = {0};
  *signs ^= v;
  vector_u64 sizes = (vector_u64)((BITS)T_(greater)(v, zero) - (BITS)T_(lesser)(v, zero));
  if (SUMAC_ELEMENT_BITS == 8)
    sizes = (vector_u64)(((vector_u16)sizes & 0xff) * ((vector_u16)sizes >> 8));
  sizes = (vector_u64)(((vector_u32)sizes & 0xffff) * ((vector_u32)sizes >> 16));
  return (sizes & 0xffffffff) * (sizes >> 32);
}

VECTOR_KERNEL void T_(prod)(const struct sumac_run *run, void *all) {
  const ELEMENT *x = run->input[0];
  vector_u64 products = (vector_u64){0} + 1;
  VECTOR signs = {0};
  int64_t i = 0;
  SUMAC_ROLLED
  for (; i + 2 * LANES <= run->count; i += 2 * LANES) {
    look_ahead(x + i, 2 * VECTOR_BYTES);
    products *= T_(products_at)(x + i, &signs) * T_(products_at)(x + i + LANES, &signs);
  }
  UNROLLED
  for (int bytes = VECTOR_BYTES / 2; bytes >= (int)sizeof(ELEMENT); bytes /= 2)
    signs ^= T_(swap)(signs, bytes);
  uint64_t product = *(uint64_t *)all;
  if (SUMAC_ELEMENT_IS(SUMAC_SIGNED) && (SUMAC_ELEMENT(magnitude))signs[0] & SIGN_BIT)
    product = -product;
  for (int lane = 0; lane < VECTOR_BYTES / 8; lane++)
    product *= products[lane];
  SUMAC_ROLLED
  for (; i < run->count; i++)
    product *= SUMAC_ELEMENT(widen)(x[i]);
  *(uint64_t *)all = product;
}
