/* Counts of zeros, for elements of any type up to 64 bits: a zero has none of some bits set. */

/* All ones in the bytes of each element that is zero. `size` is a constant. */
VECTOR_INLINE vector_u8 zeros_at(const char *x, int size, uint64_t significant) {
  vector_u64 bits;
  memcpy(&bits, x, sizeof bits);
  bits &= significant;
  return size == 1   ? (vector_u8)((vector_u8)bits == 0)
         : size == 2 ? (vector_u8)((vector_u16)bits == 0)
         : size == 4 ? (vector_u8)((vector_u32)bits == 0)
                     : (vector_u8)(bits == 0);
}

/* Each byte has a counter, which must not wrap. */
enum { COUNTED_BYTES = 252 * VECTOR_BYTES };

/* For whole vectors, COUNTED_BYTES at most. */
VECTOR_INLINE int64_t count_zeros(const char *x, int64_t bytes, int size, uint64_t significant) {
  vector_u8 counts = {0};
  int64_t i = 0;
  SUMAC_ROLLED
  for (; i + 4 * VECTOR_BYTES <= bytes; i += 4 * VECTOR_BYTES) {
    UNROLLED
    for (int k = 0; k < 4; k++)
      counts -= zeros_at(x + i + k * VECTOR_BYTES, size, significant);
  }
  SUMAC_ROLLED
  for (; i < bytes; i += VECTOR_BYTES)
    counts -= zeros_at(x + i, size, significant);
  vector_u16 sums = ((vector_u16)counts & 0xff) + ((vector_u16)counts >> 8);
  UNROLLED
  for (int group = VECTOR_BYTES / 2; group >= 2; group /= 2)
    sums += (vector_u16)swap_groups((vector_u32)sums, group);
  return sums[0] / size;
}
