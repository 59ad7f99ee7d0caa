#include "model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool is_float_type(sumac_type type) { return type >= SUMAC_F16 && type <= SUMAC_F64; }

static int fraction_bits_of(sumac_type half) { return half == SUMAC_F16 ? 10 : 7; }
static int top_exponent_of(sumac_type half) { return half == SUMAC_F16 ? 15 : 127; }

static double read_half(unsigned bits, sumac_type type) {
  const int point = fraction_bits_of(type), top = top_exponent_of(type);
  const int field = (int)(bits & 0x7fff) >> point, fraction = (int)bits & ((1 << point) - 1);
  const double magnitude = field == 2 * top + 1 ? (fraction ? NAN : INFINITY)
                           : field == 0         ? ldexp(fraction, 1 - top - point)
                                        : ldexp(fraction + (1 << point), field - top - point);
  return bits >> 15 ? -magnitude : magnitude;
}

static uint64_t round_to_half(double value, sumac_type type) {
  const int point = fraction_bits_of(type), top = top_exponent_of(type);
  const uint64_t sign = signbit(value) ? 0x8000 : 0, infinity = (uint64_t)(2 * top + 1) << point;
  if (!(fabs(value) < ldexp(1, top + 1)))
    return sign | infinity | (isnan(value) != 0);
  const int exponent = fabs(value) < ldexp(1, 1 - top) ? 1 - top : ilogb(value);
  return sign | (((uint64_t)(exponent + top - 1) << point) +
                 (uint64_t)rint(ldexp(fabs(value), point - exponent)));
}

long double read_number(const void *element, sumac_type type) {
  const int size = (int)sumac_type_size(type), spare = 64 - 8 * size;
  union {
    uint64_t bits;
    float f32;
    double f64;
  } number = {0};
  memcpy(&number, element, (size_t)size);
  if (is_float_type(type))
    return size == 8 ? number.f64 : size == 4 ? number.f32 : read_half((unsigned)number.bits, type);
  return type <= SUMAC_I64 ? (long double)((int64_t)(number.bits << spare) >> spare)
                           : (long double)number.bits;
}

void write_number(void *element, sumac_type type, long double value) {
  if (type == SUMAC_F64) {
    *(double *)element = (double)value;
  } else if (type == SUMAC_F32) {
    *(float *)element = (float)(double)value;
  } else {
    const uint64_t bits = is_float_type(type) ? round_to_half((double)value, type)
                          : isnan(value)      ? 0
                          : value < 0         ? (uint64_t)(int64_t)value
                                              : (uint64_t)value;
    memcpy(element, &bits, sumac_type_size(type));
  }
}

static int compare(const void *left, const void *right) {
  const long double a = *(const long double *)left, b = *(const long double *)right;
  if (a < b || a > b)
    return a < b ? -1 : 1;
  return a == b ? !signbit(a) - !signbit(b) : !isnan(b) - !isnan(a);
}

void sort_numbers(long double *numbers, int64_t count) {
  qsort(numbers, (size_t)count, sizeof *numbers, compare);
}

static double between(double a, double b, double weight) {
  /* Each product is rounded by itself, on any processor. */
  const volatile double from_a = (b - a) * weight, from_b = (b - a) * (1 - weight);
  const volatile double of_a = a * (1 - weight), of_b = b * weight;
  return !isfinite(b - a) ? of_a + of_b : weight < 0.5 ? a + from_a : b - from_b;
}

long double quantile_of(const long double *sorted, int64_t count, double fraction, uint32_t flags) {
  while (flags & SUMAC_SKIP_NAN && count > 0 && isnan(sorted[count - 1]))
    count--;
  if (count == 0 || isnan(sorted[count - 1]))
    return NAN;
  const volatile double position = fraction * (double)(count - 1);
  const int64_t below = (int64_t)floor(position), above = (int64_t)ceil(position);
  if (compare(&sorted[below], &sorted[above]) == 0)
    return sorted[below];
  if (!(flags & (SUMAC_LOWER | SUMAC_HIGHER)))
    return between((double)sorted[below], (double)sorted[above], position - (double)below);
  const int64_t other = flags & SUMAC_LOWER ? above : below;
  return sorted[(double)other / (double)(count - 1) == fraction ? other : below + above - other];
}
