#include "number.h"

const type_info TYPES[LAST_TYPE + 1] = {
    [SUMAC_NO_TYPE] = {"none", 0, 0, 0, 0},        [SUMAC_F16] = {"f16", 2, FLOAT, 11, 15},
    [SUMAC_BF16] = {"bf16", 2, FLOAT, 8, 127},     [SUMAC_F32] = {"f32", 4, FLOAT, 24, 127},
    [SUMAC_F64] = {"f64", 8, FLOAT, 53, 1023},     [SUMAC_I8] = {"i8", 1, SIGNED, 0, 0},
    [SUMAC_I16] = {"i16", 2, SIGNED, 0, 0},        [SUMAC_I32] = {"i32", 4, SIGNED, 0, 0},
    [SUMAC_I64] = {"i64", 8, SIGNED, 0, 0},        [SUMAC_U8] = {"u8", 1, UNSIGNED, 0, 0},
    [SUMAC_U16] = {"u16", 2, UNSIGNED, 0, 0},      [SUMAC_U32] = {"u32", 4, UNSIGNED, 0, 0},
    [SUMAC_U64] = {"u64", 8, UNSIGNED, 0, 0},      [SUMAC_CF32] = {"cf32", 8, COMPLEX, 24, 127},
    [SUMAC_CF64] = {"cf64", 16, COMPLEX, 53, 1023}};

/* Normal 16-bit floats, and the subnormal ones below them, count up in steps of a power of two. */
static double decode_half(const type_info *format, uint16_t bits) {
  const int leading_one = 1 << (format->digits - 1);
  const int field = (bits & 0x7fff) >> (format->digits - 1);
  const int fraction = bits & (leading_one - 1);
  double magnitude = fraction ? NAN : INFINITY;
  if (field <= 2 * format->max_exponent)
    magnitude = ldexp(field ? leading_one + fraction : fraction,
                      (field ? field : 1) - format->max_exponent - (format->digits - 1));
  return bits & 0x8000 ? -magnitude : magnitude;
}

static uint16_t encode_half(const type_info *format, double value) {
  const int shift = format->digits - 1;
  const int infinity = (2 * format->max_exponent + 1) << shift;
  int bits = isnan(value) ? infinity | 1 << (shift - 1) : infinity;
  if (fabs(value) < ldexp(2, format->max_exponent)) {
    const int least = 1 - format->max_exponent;
    const int exponent = value != 0 && ilogb(value) > least ? ilogb(value) : least;
    bits = ((exponent - least) << shift) + (int)rint(ldexp(fabs(value), shift - exponent));
  }
  return (uint16_t)(signbit(value) ? bits | 0x8000 : bits);
}

static number unsigned_number(uint64_t bits) { return (number){(double)bits, 0, bits}; }

number load(sumac_type type, const void *elements, int64_t index) {
  switch (type) {
  case SUMAC_F16:
  case SUMAC_BF16:
    return real(decode_half(&TYPES[type], ((const uint16_t *)elements)[index]));
  case SUMAC_F32:
    return real(((const float *)elements)[index]);
  case SUMAC_F64:
    return real(((const double *)elements)[index]);
  case SUMAC_I8:
    return whole(((const int8_t *)elements)[index]);
  case SUMAC_I16:
    return whole(((const int16_t *)elements)[index]);
  case SUMAC_I32:
    return whole(((const int32_t *)elements)[index]);
  case SUMAC_I64:
    return whole(((const int64_t *)elements)[index]);
  case SUMAC_U8:
    return whole(((const uint8_t *)elements)[index]);
  case SUMAC_U16:
    return whole(((const uint16_t *)elements)[index]);
  case SUMAC_U32:
    return whole(((const uint32_t *)elements)[index]);
  case SUMAC_U64:
    return unsigned_number(((const uint64_t *)elements)[index]);
  case SUMAC_CF32:
    return (number){((const float *)elements)[2 * index], ((const float *)elements)[2 * index + 1],
                    0};
  default:
    return (number){((const double *)elements)[2 * index],
                    ((const double *)elements)[2 * index + 1], 0};
  }
}

void store(sumac_type type, void *elements, int64_t index, number value) {
  switch (type) {
  case SUMAC_F16:
  case SUMAC_BF16:
    ((uint16_t *)elements)[index] = encode_half(&TYPES[type], value.re);
    break;
  case SUMAC_F32:
    ((float *)elements)[index] = (float)value.re;
    break;
  case SUMAC_F64:
    ((double *)elements)[index] = value.re;
    break;
  case SUMAC_I8:
  case SUMAC_U8:
    ((uint8_t *)elements)[index] = (uint8_t)value.bits;
    break;
  case SUMAC_I16:
  case SUMAC_U16:
    ((uint16_t *)elements)[index] = (uint16_t)value.bits;
    break;
  case SUMAC_I32:
  case SUMAC_U32:
    ((uint32_t *)elements)[index] = (uint32_t)value.bits;
    break;
  case SUMAC_I64:
  case SUMAC_U64:
    ((uint64_t *)elements)[index] = value.bits;
    break;
  case SUMAC_CF32:
    ((float *)elements)[2 * index] = (float)value.re;
    ((float *)elements)[2 * index + 1] = (float)value.im;
    break;
  default:
    ((double *)elements)[2 * index] = value.re;
    ((double *)elements)[2 * index + 1] = value.im;
  }
}

number narrow(sumac_type type, number value) {
  _Alignas(double) char element[sizeof(sumac_cf64)] = {0};
  store(type, element, 0, value);
  return load(type, element, 0);
}

number lowest(sumac_type type) {
  const uint64_t sign = is_kind(type, SIGNED) ? UINT64_C(1) << (8 * size_of(type) - 1) : 0;
  return narrow(type, (number){-INFINITY, 0, sign});
}

number highest(sumac_type type) { return narrow(type, (number){INFINITY, 0, ~lowest(type).bits}); }

bool is_less(sumac_type type, number a, number b) {
  if (is_kind(type, SIGNED))
    return (int64_t)a.bits < (int64_t)b.bits;
  return is_kind(type, UNSIGNED) ? a.bits < b.bits : a.re < b.re;
}
