/* A sum seldom fills more than a few limbs, and a solver waits for these steps in every iteration.
 * So each finds the words that are not zero, and works on those alone. */
#include "src/mpi/packed_sum.h"

#include <string.h>
#include <sumac/detail/long_sum.h>

enum { LIMB_BITS = 32 };

static struct packing packing_of_limbs(int first, int limbs, int ranks) {
  const int digit_bits = ranks > 1 ? 31 + __builtin_clz((unsigned)ranks - 1) : 63;
  return (struct packing){first, limbs, digit_bits,
                          (LIMB_BITS * limbs + digit_bits - 1) / digit_bits};
}

struct packing sumac_mpi_mean_packing(int ranks) {
  return packing_of_limbs(0, SUMAC_LONG_SUM_LIMBS, ranks);
}

/* From the last bit of the smallest term to the first of a sum of 2^63 of the largest. */
struct packing sumac_mpi_packing(sumac_type type, int factors, int ranks) {
  const int lowest = SUMAC_LONG_SUM_BIAS - factors * (type == SUMAC_F32 ? 149 : 1074);
  const int highest = SUMAC_LONG_SUM_BIAS + factors * (type == SUMAC_F32 ? 128 : 1024) + 63;
  return packing_of_limbs(lowest / LIMB_BITS, highest / LIMB_BITS - lowest / LIMB_BITS + 1, ranks);
}

int sumac_mpi_digit_at(const struct packing *packing, int exponent) {
  return (exponent + SUMAC_LONG_SUM_BIAS - LIMB_BITS * packing->first_limb) / packing->digit_bits;
}

/* Words begin .. end - 1 of an array. */
struct stretch {
  int begin, end;
};

static bool are_zeros(const int64_t *words, int count) {
  int64_t any = 0;
  for (int i = 0; i < count; i++)
    any |= words[i];
  return any == 0;
}

static struct stretch trim_zeros(const int64_t *words, int count) {
  enum { GROUP = 8 };
  int begin = 0;
  int end = count;
  while (end >= GROUP && are_zeros(words + end - GROUP, GROUP))
    end -= GROUP;
  while (end > 0 && words[end - 1] == 0)
    end--;
  while (end - begin >= GROUP && are_zeros(words + begin, GROUP))
    begin += GROUP;
  while (begin < end && words[begin] == 0)
    begin++;
  return (struct stretch){begin, end};
}

/* Writes the number whose word i weighs 2^(i * from_bits) in digits of `to_bits`, and returns which
 * it wrote. They have both signs and at most half the base in magnitude, as carried limbs do, but
 * for digit `last`, which takes all that is left. */
static inline struct stretch change_base(const int64_t *from, struct stretch words, int from_bits,
                                         int64_t *to, int to_bits, int last) {
  const int first = words.begin * from_bits / to_bits;
  int shift = words.begin * from_bits % to_bits;
  int next = first;
  __int128_t pending = 0;
  for (int i = words.begin; i < words.end || pending != 0; shift -= to_bits) {
    for (; i < words.end && shift < to_bits; shift += from_bits)
      pending += (__int128_t)from[i++] * (INT64_C(1) << shift);
    const int spare = next == last ? 0 : 64 - to_bits;
    const int64_t digit = (int64_t)((uint64_t)pending << spare) >> spare;
    to[next++] = digit;
    pending = (pending - digit) >> (to_bits & 63);
  }
  return (struct stretch){first, next};
}

bool sumac_mpi_pack_sum(const struct packing *packing, sumac_exact *sum, uint64_t *packed) {
  int64_t *const limbs = sum->words;
  const int first = packing->first_limb;
  const int last = first + packing->limbs - 1;
  /* Until they are carried, limbs at or beyond the ends of the reach may cancel or overflow it. */
  const bool is_within =
      are_zeros(limbs, first) && are_zeros(limbs + last, SUMAC_LONG_SUM_LIMBS - last);
  if (!is_within && sumac_long_sum_carry(limbs) > last)
    return false;
  /* NaN is as good as both infinities. */
  const bool is_nan = limbs[SUMAC_LONG_SUM_NAN] != 0;
  packed[0] = (uint64_t)(is_nan || limbs[SUMAC_LONG_SUM_PLUS_INFINITY] != 0) |
              (uint64_t)(is_nan || limbs[SUMAC_LONG_SUM_MINUS_INFINITY] != 0) << 32;
  change_base(limbs + first, trim_zeros(limbs + first, packing->limbs), LIMB_BITS,
              (int64_t *)packed + 1, packing->digit_bits, packing->digits - 1);
  return true;
}

/* Writes a stretch of carried limbs, outside which the sum has only zeros. */
static struct stretch write_limbs(const struct packing *packing, const uint64_t *packed,
                                  int64_t *limbs) {
  const int64_t *const digits = (const int64_t *)packed + 1;
  const int first = packing->first_limb;
  const struct stretch written =
      change_base(digits, trim_zeros(digits, packing->digits), packing->digit_bits, limbs + first,
                  LIMB_BITS, SUMAC_LONG_SUM_LIMBS - 1 - first);
  return (struct stretch){first + written.begin, first + written.end};
}

void sumac_mpi_unpack_sum(const struct packing *packing, const uint64_t *packed, sumac_exact *sum) {
  *sum = (sumac_exact){{0}};
  sum->words[SUMAC_LONG_SUM_PLUS_INFINITY] = (uint32_t)packed[0] != 0;
  sum->words[SUMAC_LONG_SUM_MINUS_INFINITY] = packed[0] >> 32 != 0;
  write_limbs(packing, packed, sum->words);
}

/* As sumac_long_sum_round(), which reads every limb. It is left the sums that are zero or not
 * finite. */
static uint64_t round_bits(const struct packing *packing, const uint64_t *packed, int exponent_bits,
                           int fraction_bits) {
  sumac_exact sum;
  struct stretch used = write_limbs(packing, packed, sum.words);
  while (used.end > used.begin && sum.words[used.end - 1] == 0)
    used.end--;
  if (packed[0] == 0 && used.end > used.begin)
    return sumac_long_sum_round_limbs(sum.words, used.begin, used.end - 1, exponent_bits,
                                      fraction_bits);
  sumac_mpi_unpack_sum(packing, packed, &sum);
  return sumac_long_sum_round(sum.words, exponent_bits, fraction_bits);
}

void sumac_mpi_round_sum(const struct packing *packing, const uint64_t *packed, sumac_type type,
                         void *result) {
  if (type == SUMAC_F32)
    memcpy(result, &(uint32_t){(uint32_t)round_bits(packing, packed, 8, 23)}, sizeof(float));
  else
    memcpy(result, &(uint64_t){round_bits(packing, packed, 11, 52)}, sizeof(double));
}
