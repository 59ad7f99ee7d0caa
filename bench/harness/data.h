/* The benchmark's data. Every element is a function of its position, so an array is filled where it
 * lives and a reference answer needs no copy of it. Valid as C, OpenMP device code and CUDA. */
#ifndef BENCH_DATA_H
#define BENCH_DATA_H

#include <stdbool.h>
#include <sumac/types.h>

#ifdef __CUDACC__
#define BENCH_INLINE static inline __host__ __device__
#else
#define BENCH_INLINE static inline
#endif

typedef enum bench_data {
  BENCH_UNIFORM,    /* floats in [0, 1); integers of any value */
  BENCH_UNITS,      /* factors whose product neither vanishes nor overflows */
  BENCH_LAST_SET,   /* zero but for the last element, so that `any` cannot stop early */
  BENCH_LAST_CLEAR, /* likewise for `all` */
  BENCH_COIN,       /* 0 or 1 */
  BENCH_CONSTANT,   /* floats that are all 1 */
  BENCH_ASCENDING,  /* floats, each above the one before */
  BENCH_DECADES,    /* floats of either sign over 15 decades; see bench_cancelling() */
  BENCH_WHOLE_RANGE /* likewise over every normal exponent */
} bench_data;

/* An array of `length` elements, and a box within it. */
typedef struct bench_array {
  void *memory;
  sumac_type type;
  bench_data data;
  int64_t seed, length;
  int64_t first, strides[3];
  /* A mask has this type. It says where such an array, of its data and seed, exceeds the threshold
   * or, if `is_inverted`, where not. */
  sumac_type tested;
  bool is_inverted;
  double threshold;
} bench_array;

/* A value of any type. An integer is exact in `bits`, widened to 64, and approximate in `re`. */
typedef struct bench_number {
  double re, im;
  uint64_t bits;
} bench_number;

typedef union bench_float_bits {
  uint32_t bits;
  float value;
} bench_float_bits;

BENCH_INLINE bool bench_is_integer(sumac_type t) { return t >= SUMAC_I8 && t <= SUMAC_U64; }
BENCH_INLINE bool bench_is_signed(sumac_type t) { return t >= SUMAC_I8 && t <= SUMAC_I64; }
BENCH_INLINE bool bench_is_complex(sumac_type t) { return t == SUMAC_CF32 || t == SUMAC_CF64; }
BENCH_INLINE bool bench_is_double(sumac_type t) { return t == SUMAC_F64 || t == SUMAC_CF64; }

BENCH_INLINE int64_t bench_size(sumac_type type) {
  if (bench_is_integer(type))
    return 1 << ((type - SUMAC_I8) & 3);
  if (type == SUMAC_F16 || type == SUMAC_BF16)
    return 2;
  return (int64_t)4 << (bench_is_double(type) + bench_is_complex(type));
}

/* One step of SplitMix64. */
BENCH_INLINE uint64_t bench_hash(uint64_t key) {
  uint64_t z = (key + 1) * 0x9e3779b97f4a7c15U;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
  z = (z ^ z >> 27) * 0x94d049bb133111ebU;
  return z ^ z >> 31;
}

BENCH_INLINE double bench_power_of_two(int64_t exponent) {
  union {
    uint64_t bits;
    double value;
  } power = {(uint64_t)(exponent + 1023) << 52};
  return power.value;
}

BENCH_INLINE bench_number bench_real(double value) {
  bench_number number = {value, 0, 0};
  return number;
}

/* The low bits of `bits` as an integer of this type. */
BENCH_INLINE bench_number bench_integer(sumac_type type, uint64_t bits) {
  int64_t spare = 64 - 8 * bench_size(type);
  int64_t as_signed = (int64_t)(bits << spare) >> spare;
  uint64_t as_unsigned = bits << spare >> spare;
  bench_number number = {bench_is_signed(type) ? (double)as_signed : (double)as_unsigned, 0,
                         bench_is_signed(type) ? (uint64_t)as_signed : as_unsigned};
  return number;
}

/* Random in [0, 1), and exact in a float type even if that gives up `spared` digits. */
BENCH_INLINE double bench_fraction(sumac_type type, uint64_t random, int spared) {
  int digits = bench_is_double(type) ? 53 : 24;
  if (bench_size(type) == 2)
    digits = type == SUMAC_F16 ? 11 : 8;
  digits -= spared;
  return (double)(random >> (64 - digits)) * bench_power_of_two(-digits);
}

/* The first element is 1, the last 0, and the others come in mirrored pairs: opposite in the array
 * of seed 0, equal in any other. So the true sum is 1, and so is the true dot product. */
BENCH_INLINE double bench_cancelling(const bench_array *array, int64_t at) {
  int64_t mirror = array->length - 1 - at;
  if (at == 0 || mirror == 0 || at == mirror)
    return at == 0;
  uint64_t random = bench_hash((uint64_t)((array->seed << 40) + (at < mirror ? at : mirror)));
  int64_t highest = bench_is_double(array->type) ? 1023 : 127;
  int64_t pick = (int64_t)(bench_hash(random) >> 32);
  int64_t exponent =
      array->data == BENCH_DECADES ? -1 - (pick * 49 >> 32) : highest - (pick * 2 * highest >> 32);
  double magnitude = (1 + bench_fraction(array->type, random, 1)) * bench_power_of_two(exponent);
  return (random & 1) != (uint64_t)(array->seed == 0 && at > mirror) ? -magnitude : magnitude;
}

BENCH_INLINE bench_number bench_unit(sumac_type type, uint64_t random) {
  if (bench_is_integer(type))
    return bench_integer(type, random | 1);
  double value = (random & 1 ? -1 : 1) * (random >> 41 == 0 ? 2 : 1);
  bool imaginary = bench_is_complex(type) && (random & 2) != 0;
  bench_number number = {imaginary ? 0 : value, imaginary ? value : 0, 0};
  return number;
}

BENCH_INLINE bench_number bench_draw(const bench_array *array, sumac_type type, int64_t at) {
  uint64_t random = bench_hash((uint64_t)((array->seed << 40) + at));
  switch (array->data) {
  case BENCH_UNIFORM:
    break;
  case BENCH_UNITS:
    return bench_unit(type, random);
  case BENCH_LAST_SET:
  case BENCH_LAST_CLEAR: {
    bool set = (at == array->length - 1) == (array->data == BENCH_LAST_SET);
    return bench_is_integer(type) ? bench_integer(type, set ? UINT64_MAX : 0) : bench_real(set);
  }
  case BENCH_COIN:
    return bench_integer(type, random >> 63);
  case BENCH_CONSTANT:
    return bench_real(1);
  case BENCH_ASCENDING:
    return bench_real((1 + (double)(at & 0x7fffff) / 0x800000) * bench_power_of_two(at >> 23));
  case BENCH_DECADES:
  case BENCH_WHOLE_RANGE:
    return bench_real(bench_cancelling(array, at));
  }
  if (bench_is_integer(type))
    return bench_integer(type, random);
  bench_number number = bench_real(bench_fraction(type, random, 0));
  if (bench_is_complex(type))
    number.im = bench_fraction(type, bench_hash(random), 0);
  return number;
}

BENCH_INLINE bench_number bench_element(const bench_array *array, int64_t at) {
  bench_number number = bench_draw(array, array->tested ? array->tested : array->type, at);
  return array->tested
             ? bench_integer(array->type, (number.re > array->threshold) != array->is_inverted)
             : number;
}

/* The bits of a 16-bit float that is zero or normal. */
BENCH_INLINE uint16_t bench_half_bits(sumac_type type, double value) {
  bench_float_bits single;
  single.value = (float)value;
  if (type == SUMAC_BF16 || value == 0)
    return (uint16_t)(single.bits >> 16);
  return (uint16_t)((single.bits >> 16 & 0x8000) | (((single.bits >> 13) - (112 << 10)) & 0x7fff));
}

BENCH_INLINE void bench_store(const bench_array *array, int64_t at) {
  bench_number number = bench_element(array, at);
  sumac_type type = array->type;
  void *memory = array->memory;
  if (type == SUMAC_F32) {
    ((float *)memory)[at] = (float)number.re;
  } else if (type == SUMAC_F64) {
    ((double *)memory)[at] = number.re;
  } else if (type == SUMAC_CF32) {
    ((float *)memory)[2 * at] = (float)number.re;
    ((float *)memory)[2 * at + 1] = (float)number.im;
  } else if (type == SUMAC_CF64) {
    ((double *)memory)[2 * at] = number.re;
    ((double *)memory)[2 * at + 1] = number.im;
  } else if (bench_size(type) == 1) {
    ((uint8_t *)memory)[at] = (uint8_t)number.bits;
  } else if (bench_size(type) == 2) {
    ((uint16_t *)memory)[at] =
        bench_is_integer(type) ? (uint16_t)number.bits : bench_half_bits(type, number.re);
  } else if (bench_size(type) == 4) {
    ((uint32_t *)memory)[at] = (uint32_t)number.bits;
  } else {
    ((uint64_t *)memory)[at] = number.bits;
  }
}

#endif
