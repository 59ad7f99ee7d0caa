/* Turning elements of one type into another, for the CPU and for device kernels alike. */
#ifndef SUMAC_DETAIL_CONVERSION_H
#define SUMAC_DETAIL_CONVERSION_H

#include <sumac/detail/numbers.h>
#include <sumac/detail/plan.h>

/* An integer becomes 0 or 1 in one byte, as a mask needs. */
enum { SUMAC_TRUTH = SUMAC_INDICES + 1 };

/* How to tell that a result with a minimum or maximum had no element. */
enum sumac_emptiness {
  SUMAC_NEVER_EMPTY,
  SUMAC_EMPTY_IF_CROSSED,  /* its maximum is below the minimum, which lies just before it */
  SUMAC_EMPTY_IF_NO_INDEX, /* it begins with a negative index */
  SUMAC_EMPTY_IF_NAN
};

/* What a field of such a result becomes. */
enum sumac_filler {
  SUMAC_NO_FILLER,
  SUMAC_FILL_NAN,
  SUMAC_FILL_INF,
  SUMAC_FILL_MINUS_INF,
  SUMAC_FILL_NO_INDEX
};

struct sumac_field {
  uint8_t from_type, from_offset, to_type, to_offset;
};

/* Field by field. With no fields, the bytes are copied. */
struct sumac_conversion {
  int32_t from_size, to_size;
  int16_t count;
  /* An integer type, or none. A lone field, or one that changes type, first becomes the nearest
   * value of it. That turns a wider type's identity of min, max or and into the narrower one's. */
  int16_t saturate;
  /* A field that comes from SUMAC_NO_TYPE is zero. */
  struct sumac_field fields[5];
  struct {
    uint8_t test;         /* a sumac_emptiness */
    uint8_t type, offset; /* of the source's last number */
    uint8_t fillers[5];
  } empty;
};

SUMAC_INLINE bool sumac_is_signed(sumac_type type) { return type >= SUMAC_I8 && type <= SUMAC_I64; }
SUMAC_INLINE bool sumac_is_integer(sumac_type type) {
  return type >= SUMAC_I8 && type <= SUMAC_U64;
}
SUMAC_INLINE bool sumac_is_float(sumac_type type) { return type >= SUMAC_F16 && type <= SUMAC_F64; }
SUMAC_INLINE bool sumac_is_complex(sumac_type type) {
  return type == SUMAC_CF32 || type == SUMAC_CF64;
}

SUMAC_INLINE int sumac_integer_bytes(sumac_type type) { return 1 << ((type - SUMAC_I8) & 3); }

/* The bits of element `at` of an array of 1, 2, 4 or 8 bytes an element. */
SUMAC_INLINE uint64_t sumac_read_bits(const void *array, int64_t at, int size) {
  typedef uint16_t any16 __attribute__((may_alias));
  typedef uint32_t any32 __attribute__((may_alias));
  typedef uint64_t any64 __attribute__((may_alias));
  return size == 1   ? ((const uint8_t *)array)[at]
         : size == 2 ? ((const any16 *)array)[at]
         : size == 4 ? ((const any32 *)array)[at]
                     : ((const any64 *)array)[at];
}

/* Sign-extended if the type is signed. */
SUMAC_INLINE uint64_t sumac_read_integer(const void *from, sumac_type type) {
  switch (type) {
  case SUMAC_I8:
    return (uint64_t)*(const int8_t *)from;
  case SUMAC_I16:
    return (uint64_t)*(const int16_t *)from;
  case SUMAC_I32:
    return (uint64_t)*(const int32_t *)from;
  case SUMAC_U8:
    return *(const uint8_t *)from;
  case SUMAC_U16:
    return *(const uint16_t *)from;
  case SUMAC_U32:
    return *(const uint32_t *)from;
  default:
    return *(const uint64_t *)from;
  }
}

SUMAC_INLINE void sumac_write_integer(void *to, int bytes, uint64_t value) {
  if (bytes == 1)
    *(uint8_t *)to = (uint8_t)value;
  else if (bytes == 2)
    *(uint16_t *)to = (uint16_t)value;
  else if (bytes == 4)
    *(uint32_t *)to = (uint32_t)value;
  else
    *(uint64_t *)to = value;
}

SUMAC_INLINE uint64_t sumac_saturate(uint64_t value, bool is_signed, sumac_type type) {
  uint64_t highest = UINT64_MAX >> (64 - 8 * sumac_integer_bytes(type) + sumac_is_signed(type));
  if (!is_signed || (int64_t)value >= 0)
    return value < highest ? value : highest;
  return sumac_is_signed(type) ? (uint64_t)sumac_greater((int64_t)value, (int64_t)~highest) : 0;
}

SUMAC_INLINE double sumac_read_real(const void *from, sumac_type type) {
  switch (type) {
  case SUMAC_NO_TYPE:
    return 0;
  case SUMAC_F16:
    return sumac_float_of_f16(*(const sumac_f16 *)from);
  case SUMAC_BF16:
    return sumac_float_of_bf16(*(const sumac_bf16 *)from);
  case SUMAC_F32:
    return *(const float *)from;
  case SUMAC_F64:
    return *(const double *)from;
  default:
    return sumac_is_signed(type) ? (double)(int64_t)sumac_read_integer(from, type)
                                 : (double)sumac_read_integer(from, type);
  }
}

/* Towards zero, with the last bit set if that lost anything. Rounding this float again, to 16 bits,
 * gives what rounding the double would. */
SUMAC_INLINE float sumac_round_to_odd(double value) {
  const float nearest = (float)value;
  const uint32_t toward_zero =
      sumac_bits_of_float(nearest) - (__builtin_fabs(nearest) > __builtin_fabs(value));
  return sumac_float_of_bits(toward_zero | (nearest < value || nearest > value));
}

SUMAC_INLINE void sumac_write_real(void *to, sumac_type type, double value) {
  if (type == SUMAC_F64)
    *(double *)to = value;
  else if (type == SUMAC_F32)
    *(float *)to = (float)value;
  else if (type == SUMAC_F16)
    *(sumac_f16 *)to = sumac_f16_of_float(sumac_round_to_odd(value));
  else
    *(sumac_bf16 *)to = sumac_bf16_of_float(sumac_round_to_odd(value));
}

/* Integers convert to anything, and floats to floats. A complex number is two fields. */
SUMAC_INLINE void sumac_convert_number(void *to, sumac_type to_type, const void *from,
                                       sumac_type from_type, sumac_type saturate) {
  if (to_type == SUMAC_TRUTH) {
    *(uint8_t *)to = sumac_read_integer(from, from_type) != 0;
  } else if (sumac_is_integer(to_type)) {
    uint64_t value = sumac_read_integer(from, from_type);
    if (saturate)
      value = sumac_saturate(value, sumac_is_signed(from_type), saturate);
    sumac_write_integer(to, sumac_integer_bytes(to_type), value);
  } else {
    sumac_write_real(to, to_type, sumac_read_real(from, from_type));
  }
}

SUMAC_INLINE bool sumac_is_empty(const char *from, const struct sumac_conversion *conversion) {
  const sumac_type type = conversion->empty.type;
  const char *last = from + conversion->empty.offset;
  switch (conversion->empty.test) {
  case SUMAC_EMPTY_IF_CROSSED:
    return type == SUMAC_F32 ? ((const float *)last)[0] < ((const float *)last)[-1]
                             : ((const double *)last)[0] < ((const double *)last)[-1];
  case SUMAC_EMPTY_IF_NO_INDEX:
    return *(const int64_t *)from < 0;
  case SUMAC_EMPTY_IF_NAN:
    return sumac_is_nan(last, type);
  default:
    return false;
  }
}

SUMAC_INLINE void sumac_fill(void *to, sumac_type type, int filler) {
  if (filler == SUMAC_FILL_NO_INDEX)
    *(int64_t *)to = -1;
  else
    sumac_write_real(to, type,
                     filler == SUMAC_FILL_NAN   ? sumac_nan()
                     : filler == SUMAC_FILL_INF ? sumac_infinity()
                                                : -sumac_infinity());
}

SUMAC_INLINE void sumac_convert_fields(void *to, const void *from,
                                       const struct sumac_conversion *conversion) {
  const bool empty = sumac_is_empty((const char *)from, conversion);
  SUMAC_ROLLED
  for (int i = 0; i < conversion->count; i++) {
    struct sumac_field field = conversion->fields[i];
    bool saturates = conversion->count == 1 || field.from_type != field.to_type;
    if (empty && conversion->empty.fillers[i])
      sumac_fill((char *)to + field.to_offset, field.to_type, conversion->empty.fillers[i]);
    else
      sumac_convert_number((char *)to + field.to_offset, field.to_type,
                           (const char *)from + field.from_offset, field.from_type,
                           saturates ? conversion->saturate : SUMAC_NO_TYPE);
  }
}

#endif
