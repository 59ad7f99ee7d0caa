/* What the built-in operators share, whatever their element type. */
#ifndef SUMAC_DETAIL_OPS_COMMON_H
#define SUMAC_DETAIL_OPS_COMMON_H

#include <sumac/detail/batch.h>
#include <sumac/detail/descriptor.h>
#include <sumac/detail/ops/elements.h>
#include <sumac/detail/ops/scaled.h>
#include <sumac/sumac.h>
#include <sumac/warp.h>

/* For the element type in hand: a name with its suffix, one of its traits, and a member of another
 * of its operators. */
#define SUMAC_TYPED(name) SUMAC_PASTE(name, SUMAC_SUFFIX)
#define SUMAC_ELEMENT(trait) SUMAC_PASTE(SUMAC_TYPED(sumac_element), trait)
#define SUMAC_ELEMENT_TYPE SUMAC_ELEMENT(type)
#define SUMAC_SIBLING(op, suffix) SUMAC_PASTE(SUMAC_TYPED(op), suffix)

/* Parameters that a lift has no use for. */
#define SUMAC_NO_INDEX int64_t index __attribute__((unused))
#define SUMAC_NO_DDOF const int64_t *ddof __attribute__((unused))

#define SUMAC_IS_NAN(x)                                                                            \
  SUMAC_CHOOSE(SUMAC_HAS_TYPE(x, float), sumac_isnanf((float)(x)),                                 \
               (SUMAC_HAS_TYPE(x, double) && sumac_isnan((double)(x))))

SUMAC_IEEE_BEGIN

/* The bits of sizes are in order, with NaN last if it has no sign. A CPU would branch on floats. */
SUMAC_INLINE float sumac_greater_float(float a, float b) {
  const int32_t one = (int32_t)sumac_bits_of_float(a), other = (int32_t)sumac_bits_of_float(b);
  return sumac_float_of_bits((uint32_t)(other > one ? other : one));
}

/* GCC drops the absolute value of a square root, which leaves a NaN its sign. */
SUMAC_INLINE double sumac_without_sign(double x) {
  union {
    double value;
    int64_t bits;
  } own = {x};
  own.bits &= INT64_MAX;
  return own.value;
}

SUMAC_INLINE double sumac_greater_double(double a, double b) {
  union {
    double value;
    int64_t bits;
  } one = {a}, other = {b};
  one.bits = other.bits > one.bits ? other.bits : one.bits;
  return one.value;
}

/* The mean is origin + offset. With an element for the origin, the offset is small and so is its
 * rounding error, however large the mean. The count is a double because combine divides by it. */
typedef struct sumac_moments {
  double count, offset;
  double squares; /* of the deviations from the mean */
} sumac_moments;

/* `distance` is from the left part's origin to the right part's. Neither part is empty. */
SUMAC_INLINE sumac_moments sumac_join_moments(sumac_moments left, sumac_moments right,
                                              double distance) {
  double count = left.count + right.count;
  double gap = distance + (right.offset - left.offset);
  double shift = gap * (right.count / count);
  return (sumac_moments){count, left.offset + shift,
                         left.squares + right.squares + gap * shift * left.count};
}

/* From the sums of a few deviations and of their squares. One deviation is zero, so the
 * subtraction loses no more than a factor of `count`. */
SUMAC_INLINE sumac_moments sumac_moments_of_sums(double count, double sum, double squares) {
  double offset = sum * (1 / count);
  /* Squares that have overflowed stay infinite. */
  return (sumac_moments){
      count, offset,
      squares - SUMAC_IEEE(sumac_isinf(sum * offset) && sumac_isfinite(sum) ? 0 : sum * offset)};
}

SUMAC_INLINE double sumac_variance_of(double squares, double count, int64_t ddof) {
  return SUMAC_IEEE(count > (double)ddof ? squares / (count - (double)ddof) : sumac_nan());
}

/* A sum of squares in three ranges, after Blue (1978): large and small elements are scaled by a
 * power of two first, so that no square overflows or underflows. */
typedef struct sumac_squares {
  double small, medium, large;
} sumac_squares;

#define SUMAC_SMALL_SCALE 0x1p537
#define SUMAC_LARGE_SCALE 0x1p-538

SUMAC_INLINE sumac_squares sumac_square_in_range(double x) {
  bool small = sumac_fabs(x) < 0x1p-511;
  bool large = sumac_fabs(x) > 0x1p486;
  double scaled = x * SUMAC_IEEE(large ? SUMAC_LARGE_SCALE : small ? SUMAC_SMALL_SCALE : 1);
  double square = scaled * scaled;
  return (sumac_squares){SUMAC_IEEE(small ? square : 0), SUMAC_IEEE(small || large ? 0 : square),
                         SUMAC_IEEE(large ? square : 0)};
}

SUMAC_INLINE sumac_squares sumac_add_squares(sumac_squares a, sumac_squares b) {
  return (sumac_squares){a.small + b.small, a.medium + b.medium, a.large + b.large};
}

SUMAC_INLINE double sumac_root_of_squares(sumac_squares sum) {
  double square = sum.small;
  double unscale = 1 / SUMAC_SMALL_SCALE;
  if (sum.large > 0) {
    square = sum.large + sum.medium * SUMAC_LARGE_SCALE * SUMAC_LARGE_SCALE;
    unscale = 1 / SUMAC_LARGE_SCALE;
  } else if (sum.medium != 0) {
    square = sum.medium + sum.small * unscale * unscale;
    unscale = 1;
  }
  return sumac_sqrt(square) * unscale;
}

/* A rounded sum, and what the rounding lost. */
typedef struct sumac_compensated {
  double sum, error;
} sumac_compensated;

/* Knuth's two-sum. Nothing in a template comes back through a pointer to a local that a loop also
 * reads: LLVM 19's OpenMP pass then takes the local for a constant. */
SUMAC_INLINE sumac_compensated sumac_two_sum(double a, double b) {
#ifdef __clang__
#pragma clang fp contract(off)
#endif
  double sum = a + b;
  double b_part = sum - a;
  return (sumac_compensated){sum, (a - (sum - b_part)) + (b - b_part)};
}

SUMAC_IEEE_END

#endif
