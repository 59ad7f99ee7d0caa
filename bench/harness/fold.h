/* The reference: one plain fold that shares no code with any side. It is spread over many workers,
 * so that it runs where the side does. Valid as C, OpenMP device code and CUDA. */
#ifndef BENCH_FOLD_H
#define BENCH_FOLD_H

#include "data.h"

/* What each point contributes. */
typedef enum bench_term {
  BENCH_PRODUCT, /* of the operands, of which there may be just one */
  BENCH_CONJUGATED,
  BENCH_MODULUS, /* of the one operand, or of the difference of two */
  BENCH_SQUARE,
  BENCH_NONZERO,
  BENCH_OUTRANKS, /* 1 if it comes before the element at `pivot`, largest first */
  BENCH_SQUARED_LAPLACIAN,
  BENCH_EXPONENTIAL, /* of an operand from -1 to 1 */
  BENCH_DEVIATIONS = BENCH_PRODUCT,
  BENCH_DISTANCE = BENCH_MODULUS,
  BENCH_SQUARED_DISTANCE = BENCH_SQUARE
} bench_term;

typedef enum bench_combine {
  BENCH_ADD,
  BENCH_MULTIPLY,
  BENCH_LEAST,
  BENCH_GREATEST,
  BENCH_AND,
  BENCH_OR,
  BENCH_XOR
} bench_combine;

typedef struct bench_fold {
  bench_term term;
  bench_combine combine;
  int operand_count;
  bench_array operands[3];
  int64_t extents[3];
  int64_t pivot;
} bench_fold;

typedef struct bench_partial {
  bench_number value;
  double magnitude; /* the sum of the terms' magnitudes, which bounds a sum's error */
  int64_t index;    /* of the least or greatest term */
} bench_partial;

BENCH_INLINE double bench_abs(double value) { return value < 0 ? -value : value; }

BENCH_INLINE bench_number bench_multiply(bench_number a, bench_number b) {
  bench_number product = {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re, a.bits * b.bits};
  return product;
}

BENCH_INLINE bench_number bench_distance(bench_number a, bench_number b) {
  double re = a.re - b.re;
  double im = a.im - b.im;
  bench_number distance = {im == 0 ? bench_abs(re) : __builtin_sqrt(re * re + im * im), 0,
                           re < 0 ? b.bits - a.bits : a.bits - b.bits};
  return distance;
}

BENCH_INLINE int64_t bench_position(const bench_fold *fold, int operand, int64_t index) {
  const bench_array *array = &fold->operands[operand];
  if (fold->extents[0] == 1 && fold->extents[1] == 1)
    return array->first + index * array->strides[2];
  int64_t row = index / fold->extents[2];
  return array->first + row / fold->extents[1] * array->strides[0] +
         row % fold->extents[1] * array->strides[1] + index % fold->extents[2] * array->strides[2];
}

BENCH_INLINE bench_number bench_operand(const bench_fold *fold, int operand, int64_t index) {
  return bench_element(&fold->operands[operand], bench_position(fold, operand, index));
}

BENCH_INLINE double bench_laplacian(const bench_array *array, int64_t at) {
  double sum = -6 * bench_element(array, at).re;
  for (int side = 0; side < 6; side++)
    sum += bench_element(array, at + (side % 2 ? 1 : -1) * array->strides[side / 2]).re;
  return sum;
}

BENCH_INLINE bench_number bench_term_at(const bench_fold *fold, int64_t index) {
  bench_number x = bench_operand(fold, 0, index);
  switch (fold->term) {
  case BENCH_PRODUCT:
  case BENCH_CONJUGATED:
    x.im = fold->term == BENCH_PRODUCT ? x.im : -x.im;
    for (int operand = 1; operand < fold->operand_count; operand++)
      x = bench_multiply(x, bench_operand(fold, operand, index));
    return x;
  case BENCH_MODULUS:
  case BENCH_SQUARE:
    x = bench_distance(x, fold->operand_count > 1 ? bench_operand(fold, 1, index) : bench_real(0));
    return fold->term == BENCH_MODULUS ? x : bench_multiply(x, x);
  case BENCH_NONZERO:
    return bench_integer(SUMAC_U8, x.re != 0 || x.im != 0);
  case BENCH_OUTRANKS: {
    double pivot = bench_operand(fold, 0, fold->pivot).re;
    return bench_integer(SUMAC_U8, x.re > pivot || (x.re == pivot && index < fold->pivot));
  }
  case BENCH_EXPONENTIAL: { /* device code has no libm */
    double series = 1;
    for (int n = 18; n > 0; n--)
      series = 1 + series * x.re / n;
    return bench_real(series);
  }
  case BENCH_SQUARED_LAPLACIAN:
    x = bench_real(bench_laplacian(&fold->operands[0], bench_position(fold, 0, index)));
    return bench_multiply(x, x);
  }
  return x;
}

BENCH_INLINE bench_partial bench_merge(bench_combine combine, bench_partial a, bench_partial b) {
  switch (combine) {
  case BENCH_ADD:
    a.value.re += b.value.re;
    a.value.im += b.value.im;
    a.value.bits += b.value.bits;
    a.magnitude += b.magnitude;
    break;
  case BENCH_MULTIPLY:
    a.value = bench_multiply(a.value, b.value);
    break;
  case BENCH_LEAST:
  case BENCH_GREATEST:
    if (a.value.re == b.value.re)
      return a.index < b.index ? a : b;
    return (a.value.re < b.value.re) == (combine == BENCH_LEAST) ? a : b;
  case BENCH_AND:
    a.value.bits &= b.value.bits;
    break;
  case BENCH_OR:
    a.value.bits |= b.value.bits;
    break;
  case BENCH_XOR:
    a.value.bits ^= b.value.bits;
    break;
  }
  return a;
}

BENCH_INLINE int64_t bench_points(const int64_t *extents) {
  return extents[0] * extents[1] * extents[2];
}

/* One worker's share. There are no more workers than points. */
BENCH_INLINE bench_partial bench_fold_share(const bench_fold *fold, int64_t worker,
                                            int64_t workers) {
  bench_partial total = {{0, 0, 0}, 0, 0};
  for (int64_t index = worker; index < bench_points(fold->extents); index += workers) {
    bench_number term = bench_term_at(fold, index);
    bench_partial next = {term, bench_abs(term.re) + bench_abs(term.im), index};
    total = index == worker ? next : bench_merge(fold->combine, total, next);
  }
  return total;
}

#endif
