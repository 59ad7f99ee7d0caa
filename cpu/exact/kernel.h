/* The vector kernel of exact sums, included once by each ISA's exact.c.
 *
 * It takes a block of terms in two steps. The first writes each term as 1, 2 or 4 doubles that add
 * up to it, into one strip each, and finds the exponents of the largest and the smallest term. The
 * second cuts a strip into as many bins of 52 bits as that range needs, and sums each bin as
 * integers. Doubles within 15 decades of each other need two bins.
 *
 * The includer defines:
 *   EXACT_KERNELS     the name of the table
 *   EXACT_TARGET      the attribute that enables the ISA
 *   EXACT_HAS_FMA     whether fused() is one instruction; if not, it is never called
 *   doubles, bits64, bits32               vectors of one size of double, uint64_t and uint32_t
 *   larger(a, b), smaller(a, b)           of bits32
 *   fused(a, b, c), widen(const float *)  which give doubles */
#include "cpu/exact/terms.h"

#include <sumac/detail/long_sum.h>

#define EXACT_INLINE EXACT_TARGET __attribute__((always_inline)) static inline

enum {
  LANES = sizeof(doubles) / sizeof(double),
  STEP = 2 * LANES, /* the terms in a block are a multiple of this */
  /* Doubles in all the strips of a block. They stay in the L1 cache, and a bin's sum below 2^62.
   */
  BUFFER = 1024,
  BIN_BITS = 52,
  BINS_PER_PASS = 3,
  MOST_BINS = 5 * LANES, /* in a strip; with more, single digits are faster */
  LEAST_EXPONENT = -1074,
  MOST_TOP = 1021 /* above it an anchor would overflow */
};

/* The upper 32 bits of the largest magnitude, and at most those of the smallest that is not 0. */
struct extremes {
  bits32 most, least;
};

/* The members of a strip are multiples of 2^bottom, of magnitude at most 2^top. */
struct span {
  int top, bottom;
};

/* Input that is asked for before it is needed, `stride` bytes of each factor at every STEP. Each of
 * the two steps asks for half a block, so that memory is busy during both. */
struct lookahead {
  uintptr_t address[3];
  uintptr_t stride;
};

EXACT_INLINE void look_ahead(struct lookahead *ahead, int factors) {
  for (int k = 0; k < factors; k++) {
    __builtin_prefetch((const void *)ahead->address[k], 0, 2);
    ahead->address[k] += ahead->stride;
  }
}

EXACT_INLINE struct lookahead lookahead_from(const struct sumac_exact_terms *terms, sumac_type type,
                                             int factors, int64_t i) {
  const uintptr_t size = type == SUMAC_F32 ? sizeof(float) : sizeof(double);
  struct lookahead ahead = {.stride = STEP * size / 2};
  for (int k = 0; k < factors; k++)
    ahead.address[k] = (uintptr_t)terms->input[k] + (uintptr_t)i * size;
  return ahead;
}

EXACT_INLINE doubles load(const void *input, sumac_type type, int64_t i) {
  if (type == SUMAC_F32)
    return widen((const float *)input + i);
  doubles value;
  __builtin_memcpy(&value, (const double *)input + i, sizeof value);
  return value;
}

EXACT_INLINE bits64 magnitude(doubles value) { return (bits64)value & INT64_MAX; }

EXACT_INLINE void note(struct extremes *extremes, bits32 most, bits32 least) {
  extremes->most = larger(extremes->most, most);
  extremes->least = smaller(extremes->least, least);
}

/* Terms of up to 48 bits are one double, and each further factor doubles the count. */
EXACT_INLINE int strip_count(sumac_type type, int factors) {
  if (type == SUMAC_F32)
    return factors == 3 ? 2 : 1;
  return 1 << (factors - 1);
}

/* Writes the strips of the LANES terms from `i` on, `pitch` vectors apart. */
EXACT_INLINE void split_vector(const void *const input[3], sumac_type type, int factors,
                               uint64_t keep, int64_t i, doubles *out, int64_t pitch,
                               struct extremes *extremes) {
  const doubles a = (doubles)((bits64)load(input[0], type, i) & keep);
  const doubles b = factors >= 2 ? load(input[1], type, i) : a;
  const doubles c = factors == 3 ? load(input[2], type, i) : a;
  const doubles ab = factors >= 2 ? a * b : a;
  const doubles term = factors == 3 ? ab * c : ab;
  out[0] = term;
  if (factors == 3)
    out[pitch] = fused(ab, c, -term);
  /* Zeros become the largest key of all, so that they do not widen the range. */
  bits64 key = magnitude(term) - 1;
  if (type == SUMAC_F64 && factors >= 2) {
    /* Only a factor of zero makes a true zero: a product that underflowed must be noticed. */
    const doubles error = fused(a, b, -ab);
    key = magnitude(term);
    if (factors == 2) {
      out[pitch] = error;
    } else {
      out[2 * pitch] = error * c;
      out[3 * pitch] = fused(error, c, -out[2 * pitch]);
      key = (key & (bits64)((doubles)magnitude(ab) >= 0x1p-960)) | (bits64)(c == 0);
    }
    key |= (bits64)(a == 0) | (bits64)(b == 0);
  }
  if (type == SUMAC_F64 || factors >= 2)
    note(extremes, (bits32)magnitude(term), (bits32)key);
}

/* The first step. Sets the exponent fields of the extremes, and returns 0 if every term is 0. */
EXACT_INLINE int split_block(const struct sumac_exact_terms *terms, sumac_type type, int factors,
                             int64_t begin, int64_t count, struct lookahead ahead, doubles *buffer,
                             int *most, int *least) {
  const void *const input[3] = {terms->input[0], factors >= 2 ? terms->input[1] : NULL,
                                factors == 3 ? terms->input[2] : NULL};
  const uint64_t keep = terms->absolute ? INT64_MAX : UINT64_MAX;
  const int64_t pitch = BUFFER / LANES / strip_count(type, factors);
  const int plain_floats = type == SUMAC_F32 && factors == 1;
  struct extremes extremes = {(bits32){0}, ~(bits32){0}};
  for (int64_t i = begin; i < begin + count; i += STEP, buffer += 2) {
    look_ahead(&ahead, factors);
    split_vector(input, type, factors, keep, i, buffer, pitch, &extremes);
    split_vector(input, type, factors, keep, i + LANES, buffer + 1, pitch, &extremes);
    if (plain_floats) {
      bits32 bits;
      __builtin_memcpy(&bits, (const float *)input[0] + i, sizeof bits);
      note(&extremes, bits & INT32_MAX, (bits & INT32_MAX) - 1);
    }
  }
  uint32_t high = 0;
  uint32_t low = UINT32_MAX;
  const int upper_half = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
  for (int lane = plain_floats ? 0 : upper_half; lane < 2 * LANES; lane += plain_floats ? 1 : 2) {
    high = extremes.most[lane] > high ? extremes.most[lane] : high;
    low = extremes.least[lane] < low ? extremes.least[lane] : low;
  }
  const int not_finite = high >= (plain_floats ? 0x7f800000 : 0x7ff00000);
  *most = plain_floats ? (int)(high >> 23) - 127 : (int)(high >> 20) - 1023;
  *least = plain_floats ? (int)(low >> 23) - 127 : (int)(low >> 20) - 1023;
  if (not_finite)
    *most = 1024;
  return not_finite || low != UINT32_MAX;
}

/* Adds the highest `bins` bins of a strip to the sum, the first in units of 2^unit. If `more`
 * follow, it leaves the remainders in the strip.
 *
 * Adding the anchor 1.5 * 2^52 units rounds a member to whole units, and the bits of the result
 * exceed the anchor's by their number. What was rounded away is exact, and at most half a unit. */
EXACT_INLINE uint64_t cut_bins(int64_t *words, doubles *strip, int64_t count, int unit, int bins,
                               int more, struct lookahead ahead, int factors) {
  int units[BINS_PER_PASS];
  bits64 anchors[BINS_PER_PASS];
  bits64 sums[BINS_PER_PASS];
#pragma GCC unroll 3
  for (int bin = 0; bin < bins; bin++, unit -= BIN_BITS) {
    units[bin] = unit < LEAST_EXPONENT ? LEAST_EXPONENT : unit;
    sums[bin] = (bits64){0};
    anchors[bin] = sums[bin] + ((uint64_t)(units[bin] + 52 + 1023) << 52 | (uint64_t)1 << 51);
  }
  for (doubles *next = strip; next < strip + count / LANES; next += 2) {
    look_ahead(&ahead, factors);
    doubles even = next[0];
    doubles odd = next[1];
#pragma GCC unroll 3
    for (int bin = 0; bin < bins; bin++) {
      const doubles anchor = (doubles)anchors[bin];
      const doubles even_rounded = even + anchor;
      const doubles odd_rounded = odd + anchor;
      sums[bin] += (bits64)even_rounded + (bits64)odd_rounded;
      even -= even_rounded - anchor;
      odd -= odd_rounded - anchor;
    }
    if (more) {
      next[0] = even;
      next[1] = odd;
    }
  }
  uint64_t strain = 0;
#pragma GCC unroll 3
  for (int bin = 0; bin < bins; bin++) {
    uint64_t total = -(anchors[bin][0] * (uint64_t)count);
    for (int lane = 0; lane < LANES; lane++)
      total += sums[bin][lane];
    strain |= sumac_long_sum_add(words, sumac_digits_of_scaled((int64_t)total, units[bin]));
  }
  return strain;
}

/* The first bin holds a bit less than the others, whose members are at most half a unit above. */
EXACT_INLINE int bin_count(struct span span) { return (span.top - span.bottom) / BIN_BITS + 1; }

/* The second step. */
EXACT_INLINE void add_strip(int64_t *words, doubles *strip, int64_t count, struct span span,
                            struct lookahead ahead, int factors) {
  int unit = span.top - (BIN_BITS - 1);
  int bins = bin_count(span);
  uint64_t strain = 0;
  for (; bins > BINS_PER_PASS; bins -= BINS_PER_PASS, unit -= BINS_PER_PASS * BIN_BITS)
    strain |= cut_bins(words, strip, count, unit, BINS_PER_PASS, 1, ahead, factors);
  if (bins == 1)
    strain |= cut_bins(words, strip, count, unit, 1, 0, ahead, factors);
  else if (bins == 2)
    strain |= cut_bins(words, strip, count, unit, 2, 0, ahead, factors);
  else
    strain |= cut_bins(words, strip, count, unit, 3, 0, ahead, factors);
  sumac_long_sum_relieve(words, strain);
}

/* Returns 0, having added nothing, if a term is not finite, is too near an end of double's range to
 * be split without error, or is too far from the others. */
EXACT_INLINE int add_block(const struct sumac_exact_terms *terms, sumac_type type, int factors,
                           int64_t begin, int64_t count) {
  doubles buffer[BUFFER / LANES];
  int most;
  int least;
  const int64_t later = begin + 2 * count; /* the block after the next */
  if (!split_block(terms, type, factors, begin, count, lookahead_from(terms, type, factors, later),
                   buffer, &most, &least))
    return 1;
  const int strips = strip_count(type, factors);
  const int term_bits = factors * (type == SUMAC_F32 ? 24 : 53);
  const int last_bit = least - term_bits + (factors == 1);
  /* The rounded term and its error; then, of three doubles, the same for (error of a * b) * c. */
  const struct span spans[4] = {{most + 1, strips == 1 ? last_bit : least - 52},
                                {most - 53, strips == 2 ? last_bit : least - 106},
                                {most - 51, last_bit},
                                {most - 104, last_bit}};
  if (spans[0].top > MOST_TOP || (factors > 1 && last_bit < LEAST_EXPONENT) ||
      bin_count(spans[0]) > MOST_BINS)
    return 0;
#pragma GCC unroll 1
  for (int64_t s = 0; s < strips; s++) {
    struct lookahead ahead =
        lookahead_from(terms, type, factors, later + count / 2 + s * count / 2 / strips);
    ahead.stride /= (uintptr_t)strips;
    add_strip(terms->words, buffer + s * (BUFFER / LANES / strips), count, spans[s], ahead,
              factors);
  }
  return 1;
}

EXACT_INLINE void add_blocks(const struct sumac_exact_terms *terms, sumac_type type, int factors,
                             int64_t begin, int64_t end) {
  const int64_t block = BUFFER / strip_count(type, factors);
  while ((EXACT_HAS_FMA || strip_count(type, factors) == 1) && end - begin >= STEP) {
    const int64_t count = end - begin < block ? (end - begin) / STEP * STEP : block;
    if (!add_block(terms, type, factors, begin, count))
      sumac_cpu_exact_by_digits(terms, begin, begin + count);
    begin += count;
  }
  if (begin < end)
    sumac_cpu_exact_by_digits(terms, begin, end);
}

EXACT_INLINE void add_of_type(const struct sumac_exact_terms *terms, sumac_type type, int64_t begin,
                              int64_t end) {
  if (terms->factors == 1)
    add_blocks(terms, type, 1, begin, end);
  else if (terms->factors == 2)
    add_blocks(terms, type, 2, begin, end);
  else
    add_blocks(terms, type, 3, begin, end);
}

EXACT_TARGET static void add_terms(const struct sumac_exact_terms *terms, int64_t begin,
                                   int64_t end) {
  if (terms->type == SUMAC_F32)
    add_of_type(terms, SUMAC_F32, begin, end);
  else
    add_of_type(terms, SUMAC_F64, begin, end);
}

#include "cpu/exact/estimate_kernels.h"

const struct sumac_exact_kernels EXACT_KERNELS = {add_terms, estimate, EXACT_HAS_FMA};
