/* Turning elements of one type into another, for the CPU and for device kernels alike. */
#ifndef SUMAC_SRC_CONVERT_H
#define SUMAC_SRC_CONVERT_H

#include <sumac/detail/numbers.h>
#include <sumac/detail/plan.h>

/* An integer becomes 0 or 1 in one byte, as a mask needs. */
enum { SUMAC_TRUTH = SUMAC_INDICES + 1 };

/* Field by field. With no fields, the bytes are copied. */
struct sumac_conversion {
  int32_t from_size, to_size;
  int16_t count;
  /* An integer type, or none. A lone field, or one that changes type, first becomes the nearest
   * value of it. That turns a wider type's identity of min, max or and into the narrower one's. */
  int16_t saturate;
  struct sumac_field {
    uint8_t from_type, from_offset, to_type, to_offset;
  } fields[5];
};

/* A copy between two layouts: the X stream of the space is the source, and OUT the destination. */
struct sumac_copy {
  const void *from;
  void *to;
  struct sumac_conversion conversion;
  struct sumac_space space;
};

SUMAC_INLINE bool sumac_is_signed(sumac_type type) { return type >= SUMAC_I8 && type <= SUMAC_I64; }
SUMAC_INLINE bool sumac_is_integer(sumac_type type) {
  return type >= SUMAC_I8 && type <= SUMAC_U64;
}
SUMAC_INLINE bool sumac_is_float(sumac_type type) { return type >= SUMAC_F16 && type <= SUMAC_F64; }
SUMAC_INLINE bool sumac_is_complex(sumac_type type) {
  return type == SUMAC_CF32 || type == SUMAC_CF64;
}

/* A result struct's type as a SUMAC_STRUCT; any other number, be it a type or not, as it is. */
SUMAC_INLINE sumac_type sumac_untagged(sumac_type type) {
  const sumac_type bare = type & ~SUMAC_RESULT_TAG_(3, 15);
  const sumac_type element = type / SUMAC_RESULT_TAG_(0, 1) % 16;
  const bool has_tag = type >= SUMAC_RESULT_TAG_(1, 0) && type < SUMAC_RESULT_TAG_(4, 0) &&
                       element >= SUMAC_F16 && element <= SUMAC_U64;
  return has_tag && bare > SUMAC_STRUCT_BASE ? bare : type;
}

/* Whether they are equal, or one is a result struct and the other a SUMAC_STRUCT of its size. */
SUMAC_INLINE bool sumac_types_agree(sumac_type a, sumac_type b) {
  return a == b || sumac_untagged(a) == b || a == sumac_untagged(b);
}

SUMAC_INLINE int sumac_integer_bytes(sumac_type type) { return 1 << ((type - SUMAC_I8) & 3); }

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

SUMAC_INLINE uint64_t sumac_saturate(uint64_t value, sumac_type type) {
  uint64_t highest = UINT64_MAX >> (64 - 8 * sumac_integer_bytes(type) + sumac_is_signed(type));
  if (!sumac_is_signed(type))
    return value < highest ? value : highest;
  return (uint64_t)sumac_greater(sumac_lesser((int64_t)value, (int64_t)highest), (int64_t)~highest);
}

SUMAC_INLINE double sumac_read_real(const void *from, sumac_type type) {
  switch (type) {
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

/* Integers convert to anything, and floats to floats. A complex number is two fields. */
SUMAC_INLINE void sumac_convert_number(void *to, sumac_type to_type, const void *from,
                                       sumac_type from_type, sumac_type saturate) {
  if (to_type == SUMAC_TRUTH) {
    *(uint8_t *)to = sumac_read_integer(from, from_type) != 0;
  } else if (sumac_is_integer(to_type)) {
    uint64_t value = sumac_read_integer(from, from_type);
    sumac_write_integer(to, sumac_integer_bytes(to_type),
                        saturate ? sumac_saturate(value, saturate) : value);
  } else if (to_type == SUMAC_F64) {
    *(double *)to = sumac_read_real(from, from_type);
  } else {
    float value = (float)sumac_read_real(from, from_type);
    if (to_type == SUMAC_F32)
      *(float *)to = value;
    else
      *(uint16_t *)to =
          to_type == SUMAC_F16 ? sumac_f16_of_float(value) : sumac_bf16_of_float(value);
  }
}

SUMAC_INLINE void sumac_convert_fields(void *to, const void *from,
                                       const struct sumac_conversion *conversion) {
  SUMAC_ROLLED
  for (int i = 0; i < conversion->count; i++) {
    struct sumac_field field = conversion->fields[i];
    bool saturates = conversion->count == 1 || field.from_type != field.to_type;
    sumac_convert_number((char *)to + field.to_offset, field.to_type,
                         (const char *)from + field.from_offset, field.from_type,
                         saturates ? conversion->saturate : SUMAC_NO_TYPE);
  }
}

/* Between two numeric types, or of any type to itself. */
struct sumac_conversion sumac_make_conversion(sumac_type from, sumac_type to);

#endif
