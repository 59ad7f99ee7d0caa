/* Reductions into bins, out[index[i]] += x[i], with the same bits everywhere. Part of
 * <sumac/sumac.h>. See docs/by-index.md. */
#ifndef SUMAC_BINS_H
#define SUMAC_BINS_H

#include <sumac/reduce.h>

/* The most results of one call, and the most bins of a sumac_bins. */
#define SUMAC_MAX_BINS 2147483647

/* Reduces the elements of x whose index is b to out[b]. `indices` holds integers in any order, and
 * has the extents of x's first axes. If x has further axes, `out` has them too, after that of the
 * bins. An index that has no bin gives SUMAC_ERROR_DATA, unless its element is left out.
 *
 * The operators are the built-in sums, dots, means, counts, extremes, their locations, and the
 * bitwise and logical ones. A float sum is the true sum of its bin, rounded once. A location is a
 * logical index into `indices`. For SUMAC_COUNT, x may be absent: every index then counts.
 * Options: y, weights, mask, SUMAC_SKIP_NAN, initial, first_bin, first_index, arguments, origin. */
SUMAC_API sumac_status sumac_reduce_by_index(sumac_queue *q, const sumac_op *op, sumac_view x,
                                             sumac_view indices, sumac_view out,
                                             const sumac_options *options);

/* out[b] = how many elements of x lie in [edges[b], edges[b + 1]), or with options->weights, of any
 * type, the exact sum of theirs. The last bin is closed, and NaN and values outside are left out.
 * `edges` has one more element than `out`. Edges that decrease or are NaN give SUMAC_ERROR_DATA.
 * Options: weights, mask, SUMAC_SKIP_NAN and initial. */
SUMAC_API sumac_status sumac_histogram(sumac_queue *q, sumac_view x, sumac_view edges,
                                       sumac_view out, const sumac_options *options);

/* Exact sums that your own loops add to. It is a handle: copy it into a region, the arguments of an
 * expression or a lambda. Its members are private, but for `count`. */
typedef struct sumac_bins {
  /* Two that record a term and an index that did not fit, and then `depth` for each bin. Those are
   * signed digits of 64 bits, the lowest first. */
  int64_t *words;
  int32_t count;
  int32_t depth;
  int32_t lowest, highest; /* the exponent fields of the terms that always fit */
  int32_t device;          /* -1 for the host */
} sumac_bins;

enum { SUMAC_BINS_STRAY_TERM_, SUMAC_BINS_STRAY_INDEX_, SUMAC_BINS_HEADER_WORDS_ };

/* Makes `count` empty bins where sumac_alloc() would allocate. They take zeros, and any number of
 * terms whose magnitudes lie from `smallest` to `largest`. The work may be queued, as a call is. */
SUMAC_API sumac_status sumac_bins_create(sumac_queue *q, int64_t count, double smallest,
                                         double largest, sumac_bins *bins);

/* Waits for the queue's work, frees the bins and zeroes the handle. A zeroed one is allowed. */
SUMAC_API sumac_status sumac_bins_destroy(sumac_queue *q, sumac_bins *bins);

/* Empties every bin, and forgets any term that did not fit. */
SUMAC_API sumac_status sumac_bins_clear(sumac_queue *q, sumac_bins bins);

/* Writes each bin's sum, rounded once, to `out`: real floats, as many as there are bins, in any
 * shape. The bins stay as they are. If a term or an index has not fitted since they were cleared,
 * it writes nothing and gives SUMAC_ERROR_DATA. Options: initial. */
SUMAC_API sumac_status sumac_bins_round(sumac_queue *q, sumac_bins bins, sumac_view out,
                                        const sumac_options *options);

#ifdef __CUDACC__
#define SUMAC_ANYWHERE_ static __forceinline__ __host__ __device__
#else
#define SUMAC_ANYWHERE_ static inline __attribute__((always_inline, unused))
#endif

/* Atomic. It gives what must be carried to the next digit: -1, 0 or 1. */
SUMAC_ANYWHERE_ int64_t sumac_add_digit_(int64_t *word, int64_t digit) {
#if defined(__CUDACC__) && defined(__CUDA_ARCH__)
  const uint64_t old = atomicAdd((unsigned long long *)word, (unsigned long long)digit);
#else
  const uint64_t old = __atomic_fetch_add((uint64_t *)word, (uint64_t)digit, __ATOMIC_RELAXED);
#endif
  const uint64_t sum = old + (uint64_t)digit;
  return (int64_t)((sum ^ old) & (sum ^ (uint64_t)digit)) < 0 ? digit >> 63 | 1 : 0;
}

/* `what` is never zero. */
SUMAC_ANYWHERE_ void sumac_record_stray_(int64_t *word, int64_t what) {
#if defined(__CUDACC__) && defined(__CUDA_ARCH__)
  *(volatile int64_t *)word = what;
#else
  __atomic_store_n(word, what, __ATOMIC_RELAXED);
#endif
}

/* Adds a term to a bin, from any number of threads at once, on the side where the bins live. It
 * uses only integers, so no compiler flag or floating-point mode changes it. */
SUMAC_ANYWHERE_ void sumac_bins_add(sumac_bins bins, int64_t index, double term) {
  int64_t bits;
  __builtin_memcpy(&bits, &term, sizeof bits);
  if ((uint64_t)index >= (uint64_t)bins.count) {
    sumac_record_stray_(bins.words + SUMAC_BINS_STRAY_INDEX_, index);
    return;
  }
  const int field = (int)(bits >> 52) & 0x7ff;
  int64_t mantissa = (bits & 0xfffffffffffffLL) | (int64_t)(field != 0) << 52;
  int shift = field + (field == 0) - bins.lowest;
  if (shift < 0 || field > bins.highest) {
    const int lost = shift < -63 ? 63 : -shift;
    if (field > bins.highest || mantissa >> lost << lost != mantissa) {
      sumac_record_stray_(bins.words + SUMAC_BINS_STRAY_TERM_, bits);
      return;
    }
    mantissa >>= lost;
    shift = 0;
  }
  mantissa = bits < 0 ? -mantissa : mantissa;
  int64_t *const first = bins.words + SUMAC_BINS_HEADER_WORDS_ + index * bins.depth;
  int64_t digit = (int64_t)((uint64_t)mantissa << (shift & 63));
  int64_t next = (mantissa >> 1 >> (63 - (shift & 63))) + (digit < 0);
  /* The last digit has room for the carries of 2^62 terms. */
  for (int at = shift >> 6; (digit != 0 || next != 0) && at < bins.depth; at++) {
    digit = next + (digit != 0 ? sumac_add_digit_(first + at, digit) : 0);
    next = 0;
  }
}

#undef SUMAC_ANYWHERE_

#endif
