/* Element types, and conversions between them. */
#include "src/core/convert.h"

static const struct {
  const char *name;
  size_t size;
} types[] = {
    [SUMAC_NO_TYPE] = {"no type", 0}, [SUMAC_F16] = {"f16", 2},   [SUMAC_BF16] = {"bf16", 2},
    [SUMAC_F32] = {"f32", 4},         [SUMAC_F64] = {"f64", 8},   [SUMAC_I8] = {"i8", 1},
    [SUMAC_I16] = {"i16", 2},         [SUMAC_I32] = {"i32", 4},   [SUMAC_I64] = {"i64", 8},
    [SUMAC_U8] = {"u8", 1},           [SUMAC_U16] = {"u16", 2},   [SUMAC_U32] = {"u32", 4},
    [SUMAC_U64] = {"u64", 8},         [SUMAC_CF32] = {"cf32", 8}, [SUMAC_CF64] = {"cf64", 16},
    [SUMAC_INDICES] = {"indices", 0},
};

#define NAMES(T) {"sumac_range_" #T, "sumac_location_" #T, "sumac_statistics_" #T}

/* By the element's type, and the kind of result less one. */
static const char *const result_names[][3] = {
    [SUMAC_F16] = NAMES(f16), [SUMAC_BF16] = NAMES(bf16), [SUMAC_F32] = NAMES(f32),
    [SUMAC_F64] = NAMES(f64), [SUMAC_I8] = NAMES(i8),     [SUMAC_I16] = NAMES(i16),
    [SUMAC_I32] = NAMES(i32), [SUMAC_I64] = NAMES(i64),   [SUMAC_U8] = NAMES(u8),
    [SUMAC_U16] = NAMES(u16), [SUMAC_U32] = NAMES(u32),   [SUMAC_U64] = NAMES(u64)};

/* A result struct's type as a SUMAC_STRUCT; any other number, be it a type or not, as it is. */
static sumac_type untagged(sumac_type type) {
  const sumac_type bare = type & ~SUMAC_RESULT_TAG_(3, 15);
  const sumac_type element = type / SUMAC_RESULT_TAG_(0, 1) % 16;
  const bool has_tag = type >= SUMAC_RESULT_TAG_(1, 0) && type < SUMAC_RESULT_TAG_(4, 0) &&
                       element >= SUMAC_F16 && element <= SUMAC_U64;
  return has_tag && bare > SUMAC_STRUCT_BASE ? bare : type;
}

/* NULL unless the type has the tag of a result struct. */
static const char *result_name(sumac_type type) {
  const int kind = type / SUMAC_RESULT_TAG_(1, 0);
  const int element = type % SUMAC_RESULT_TAG_(1, 0) / SUMAC_RESULT_TAG_(0, 1);
  return untagged(type) != type ? result_names[element][kind - 1] : NULL;
}

size_t sumac_type_size(sumac_type type) {
  if (type > SUMAC_STRUCT_BASE)
    return (size_t)(untagged(type) - SUMAC_STRUCT_BASE);
  return type >= 0 && type <= SUMAC_INDICES ? types[type].size : 0;
}

const char *sumac_type_name(sumac_type type) {
  if (type > SUMAC_STRUCT_BASE)
    return result_name(type) ? result_name(type) : "struct";
  return type >= 0 && type <= SUMAC_INDICES ? types[type].name : "an unknown type";
}

bool sumac_converts(sumac_type from, sumac_type to) {
  if (sumac_is_integer(from))
    return sumac_is_integer(to) || sumac_has_nan(to);
  return from == to || (sumac_is_float(from) && sumac_has_nan(to)) ||
         (sumac_is_complex(from) && sumac_is_complex(to));
}

struct sumac_conversion sumac_make_conversion(sumac_type from, sumac_type to) {
  struct sumac_conversion conversion = {.from_size = (int32_t)sumac_type_size(from),
                                        .to_size =
                                            to == SUMAC_TRUTH ? 1 : (int32_t)sumac_type_size(to)};
  bool same_bits = sumac_is_integer(from) && (sumac_is_integer(to) || to == SUMAC_TRUTH) &&
                   conversion.from_size == conversion.to_size;
  if (from == to || same_bits)
    return conversion;
  if (!sumac_is_complex(to)) {
    conversion.fields[conversion.count++] = (struct sumac_field){(uint8_t)from, 0, (uint8_t)to, 0};
    return conversion;
  }
  const uint8_t to_part = to == SUMAC_CF32 ? SUMAC_F32 : SUMAC_F64;
  const uint8_t from_part = from == SUMAC_CF32   ? SUMAC_F32
                            : from == SUMAC_CF64 ? SUMAC_F64
                                                 : (uint8_t)from;
  conversion.count = 2;
  conversion.fields[0] = (struct sumac_field){from_part, 0, to_part, 0};
  conversion.fields[1] = (struct sumac_field){sumac_is_complex(from) ? from_part : SUMAC_NO_TYPE,
                                              (uint8_t)(conversion.from_size / 2), to_part,
                                              (uint8_t)(conversion.to_size / 2)};
  return conversion;
}
