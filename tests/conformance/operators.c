#include "operators.h"

enum {
  NUMBER = REAL | COMPLEX,
  ANY_WEIGHTS = TAKES_WEIGHTS | TAKES_COMPLEX_WEIGHTS,
  SPREADS = TAKES_WEIGHTS | TAKES_DDOF | NO_INITIAL
};

#define ROW(NAME, name, ...) [SUMAC_BUILTIN_##NAME] = {name, SUMAC_BUILTIN_##NAME, __VA_ARGS__}
const op_info OPS[LAST_OP + 1] = {
    ROW(SUM, "sum", NUMBER, RESULT_WIDE, ANY_WEIGHTS | TUNED),
    ROW(PROD, "prod", NUMBER, RESULT_WIDE, 0),
    ROW(MIN, "min", REAL, RESULT_SAME, TUNED),
    ROW(MAX, "max", REAL, RESULT_SAME, TUNED),
    ROW(MINMAX, "minmax", REAL, RESULT_RANGE, 0),
    ROW(ABSMAX, "absmax", NUMBER, RESULT_MAGNITUDE, 0),
    ROW(ARGMIN, "argmin", REAL, RESULT_LOCATION, TUNED),
    ROW(ARGMAX, "argmax", REAL, RESULT_LOCATION, TUNED),
    ROW(ARGABSMAX, "argabsmax", NUMBER, RESULT_MAGNITUDE_LOCATION, 0),
    ROW(ASUM, "asum", NUMBER, RESULT_NORM, TAKES_WEIGHTS),
    ROW(SUMSQ, "sumsq", NUMBER, RESULT_NORM, TAKES_WEIGHTS),
    ROW(NRM2, "nrm2", INEXACT, RESULT_REAL, 0),
    ROW(MEAN, "mean", NUMBER, RESULT_AVERAGE, TAKES_WEIGHTS | NO_INITIAL),
    ROW(VARIANCE, "variance", NUMBER, RESULT_REAL, SPREADS),
    ROW(STATISTICS, "statistics", REAL, RESULT_STATISTICS, SPREADS | TUNED),
    ROW(DOT, "dot", NUMBER, RESULT_WIDE, TAKES_Y | ANY_WEIGHTS | TUNED),
    ROW(DOTC, "dotc", NUMBER, RESULT_WIDE, TAKES_Y | TAKES_WEIGHTS),
    ROW(AND, "and", INTEGER, RESULT_SAME, 0),
    ROW(OR, "or", INTEGER, RESULT_SAME, 0),
    ROW(XOR, "xor", INTEGER, RESULT_SAME, 0),
    ROW(ANY, "any", NUMBER, RESULT_FLAG, 0),
    ROW(ALL, "all", NUMBER, RESULT_FLAG, 0),
    ROW(COUNT, "count", NUMBER, RESULT_COUNT, 0),
    ROW(DISTANCE_L1, "distance_l1", NUMBER, RESULT_NORM, TAKES_Y),
    ROW(DISTANCE_SQ, "distance_sq", NUMBER, RESULT_NORM, TAKES_Y),
    ROW(DISTANCE_MAX, "distance_max", NUMBER, RESULT_NORM, TAKES_Y),
    ROW(EXACT_SUM, "exact_sum", FLOAT, RESULT_SAME, EXACT | TAKES_WEIGHTS),
    ROW(EXACT_ASUM, "exact_asum", FLOAT, RESULT_SAME, EXACT | TAKES_WEIGHTS),
    ROW(EXACT_SUMSQ, "exact_sumsq", FLOAT, RESULT_SAME, EXACT | TAKES_WEIGHTS),
    ROW(EXACT_DOT, "exact_dot", FLOAT, RESULT_SAME, EXACT | TAKES_WEIGHTS | TAKES_Y),
    ROW(EXACT_MEAN, "exact_mean", FLOAT, RESULT_SAME, EXACT | TAKES_WEIGHTS | NO_INITIAL),
    ROW(STDDEV, "stddev", REAL, RESULT_REAL, SPREADS),
    ROW(COVARIANCE, "covariance", REAL, RESULT_COVARIANCE, SPREADS | TAKES_Y),
    ROW(LOGSUMEXP, "logsumexp", REAL, RESULT_REAL, 0)};

bool has_type(const op_info *op, sumac_type type) {
  return is_kind(type, op->kinds) && !((op->traits & EXACT) && size_of(type) == 2);
}

bool takes_weights(const op_info *op, sumac_type type) {
  return op->traits & (is_kind(type, COMPLEX) ? TAKES_COMPLEX_WEIGHTS : TAKES_WEIGHTS);
}

bool is_location(const op_info *op) {
  return op->result == RESULT_LOCATION || op->result == RESULT_MAGNITUDE_LOCATION;
}

static sumac_type wide_type(sumac_type type) {
  if (is_kind(type, INTEGER))
    return is_kind(type, SIGNED) ? SUMAC_I64 : SUMAC_U64;
  return size_of(type) == 2 ? SUMAC_F32 : type;
}

sumac_type real_type(sumac_type type) {
  return is_kind(type, INTEGER) || TYPES[type].digits == 53 ? SUMAC_F64 : SUMAC_F32;
}

sumac_type magnitude_type(sumac_type type) {
  if (is_kind(type, COMPLEX))
    return real_type(type);
  return is_kind(type, SIGNED) ? type + (SUMAC_U8 - SUMAC_I8) : type;
}

enum { RANGE = 1, LOCATION, STATISTICS, COVARIANCE };

/* A struct of `bytes`, and the padding that its `alignment` takes. */
static sumac_type result_struct(int kind, sumac_type element, size_t bytes, size_t alignment) {
  return SUMAC_RESULT_TAG_(kind, element) |
         (sumac_type)(SUMAC_STRUCT_BASE + (bytes + alignment - 1) / alignment * alignment);
}

sumac_type result_type(const op_info *op, sumac_type type) {
  if (!has_type(op, type))
    return SUMAC_NO_TYPE;
  switch (op->result) {
  case RESULT_SAME:
    return type;
  case RESULT_WIDE:
    return wide_type(type);
  case RESULT_AVERAGE:
    return is_kind(type, INTEGER) ? SUMAC_F64 : wide_type(type);
  case RESULT_REAL:
    return real_type(type);
  case RESULT_MAGNITUDE:
    return magnitude_type(type);
  case RESULT_NORM:
    return is_kind(type, INTEGER) ? SUMAC_U64 : real_type(type);
  case RESULT_FLAG:
    return SUMAC_U8;
  case RESULT_COUNT:
    return SUMAC_I64;
  case RESULT_RANGE:
    return result_struct(RANGE, type, 2 * size_of(type), 1);
  case RESULT_COVARIANCE:
    return result_struct(COVARIANCE, real_type(type), 2 * size_of(real_type(type)), 1);
  case RESULT_LOCATION:
    return result_struct(LOCATION, type, 8 + size_of(type), 8);
  case RESULT_MAGNITUDE_LOCATION:
    return result_struct(LOCATION, magnitude_type(type), 8 + size_of(magnitude_type(type)), 8);
  default:
    return result_struct(STATISTICS, type, 8 + 2 * size_of(real_type(type)) + 2 * size_of(type), 8);
  }
}

size_t result_alignment(const op_info *op, sumac_type type, sumac_type out) {
  if (out > LAST_TYPE && op->result == RESULT_COVARIANCE)
    return size_of(real_type(type));
  if (out > LAST_TYPE)
    return op->result == RESULT_RANGE ? size_of(type) : sizeof(int64_t);
  return is_kind(out, COMPLEX) ? size_of(out) / 2 : size_of(out);
}
