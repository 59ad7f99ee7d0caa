/* The sizes and names of element types. */
#include "src/core/convert.h"

static const char *const names[] = {"no type", "f16",  "bf16", "f32",    "f64", "i8",
                                    "i16",     "i32",  "i64",  "u8",     "u16", "u32",
                                    "u64",     "cf32", "cf64", "indices"};
_Static_assert(sizeof names / sizeof *names == SUMAC_INDICES + 1, "one for each type, in order");

#define NAMES(T)                                                                                   \
  {"sumac_range_" #T, "sumac_location_" #T, "sumac_statistics_" #T, "sumac_covariance_" #T}

/* By the element's type, and the kind of result less one. */
static const char *const result_names[][4] = {
    [SUMAC_F16] = NAMES(f16), [SUMAC_BF16] = NAMES(bf16), [SUMAC_F32] = NAMES(f32),
    [SUMAC_F64] = NAMES(f64), [SUMAC_I8] = NAMES(i8),     [SUMAC_I16] = NAMES(i16),
    [SUMAC_I32] = NAMES(i32), [SUMAC_I64] = NAMES(i64),   [SUMAC_U8] = NAMES(u8),
    [SUMAC_U16] = NAMES(u16), [SUMAC_U32] = NAMES(u32),   [SUMAC_U64] = NAMES(u64)};

/* A result struct's type as a SUMAC_STRUCT; any other number, be it a type or not, as it is. */
static sumac_type untagged(sumac_type type) {
  const sumac_type bare = type & ~SUMAC_RESULT_TAG_(7, 15);
  const sumac_type element = type / SUMAC_RESULT_TAG_(0, 1) % 16;
  const bool has_tag = type >= SUMAC_RESULT_TAG_(1, 0) && type < SUMAC_RESULT_TAG_(5, 0) &&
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
  return type >= 0 && type <= SUMAC_INDICES ? sumac_size_of(type) : 0;
}

const char *sumac_type_name(sumac_type type) {
  if (type > SUMAC_STRUCT_BASE)
    return result_name(type) ? result_name(type) : "struct";
  return type >= 0 && type <= SUMAC_INDICES ? names[type] : "an unknown type";
}
