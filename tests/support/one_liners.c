#include "one_liners.h"

#include <stdlib.h>

#define IS_FLOAT 1
#define IS_COMPLEX 0
#define CALLER call_f32
#define ELEMENT float
#include "one_liners.inc"
#define CALLER call_f64
#define ELEMENT double
#include "one_liners.inc"
#undef IS_FLOAT
#undef IS_COMPLEX

#define IS_FLOAT 0
#define IS_COMPLEX 0
#define CALLER call_i32
#define ELEMENT int32_t
#include "one_liners.inc"
#define CALLER call_i64
#define ELEMENT int64_t
#include "one_liners.inc"
#define CALLER call_u32
#define ELEMENT uint32_t
#include "one_liners.inc"
#define CALLER call_u64
#define ELEMENT uint64_t
#include "one_liners.inc"
#undef IS_FLOAT
#undef IS_COMPLEX

#define IS_FLOAT 0
#define IS_COMPLEX 1
#define CALLER call_cf32
#define ELEMENT sumac_cf32
#include "one_liners.inc"
#define CALLER call_cf64
#define ELEMENT sumac_cf64
#include "one_liners.inc"

static sumac_status (*const CALLERS[])(const call *) = {
    [SUMAC_F32] = call_f32,   [SUMAC_F64] = call_f64,  [SUMAC_I32] = call_i32,
    [SUMAC_I64] = call_i64,   [SUMAC_U32] = call_u32,  [SUMAC_U64] = call_u64,
    [SUMAC_CF32] = call_cf32, [SUMAC_CF64] = call_cf64};

bool has_one_liner(one_liner name, sumac_type type) {
  const bool is_float = type == SUMAC_F32 || type == SUMAC_F64;
  const bool is_complex = type == SUMAC_CF32 || type == SUMAC_CF64;
  if (!CALLERS[type] || name < MIN)
    return CALLERS[type];
  if (name < EXACT_SUM)
    return !is_complex;
  return is_float ? name != DOTC : is_complex && name >= NRM2;
}

sumac_status call_one_liner(const call *c) { return CALLERS[c->type](c); }
