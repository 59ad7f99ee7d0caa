/* The table of built-in (operator, type) pairs, and the rules for their types. */
#ifndef SUMAC_OPS_BUILTINS_H
#define SUMAC_OPS_BUILTINS_H

#include <sumac/detail/descriptor.h>

typedef const sumac_op *const sumac_builtin_row[SUMAC_BUILTINS];
extern sumac_builtin_row sumac_builtins_f16, sumac_builtins_bf16, sumac_builtins_f32,
    sumac_builtins_f64, sumac_builtins_i8, sumac_builtins_i16, sumac_builtins_i32,
    sumac_builtins_i64, sumac_builtins_u8, sumac_builtins_u16, sumac_builtins_u32,
    sumac_builtins_u64, sumac_builtins_cf32, sumac_builtins_cf64;

/* The kernels that read `type` as it is; NULL if there are none. */
const sumac_op *sumac_builtin_kernels(int builtin, sumac_type type);

/* The kernels for every shape: those of *type, or of the narrowest type that can stand in for it,
 * which then replaces *type. */
const sumac_op *sumac_builtin_for_shapes(int builtin, sumac_type *type);

static inline bool sumac_is_location(int builtin) {
  return builtin >= SUMAC_BUILTIN_ARGMIN && builtin <= SUMAC_BUILTIN_ARGABSMAX;
}

static inline bool sumac_is_min_or_max(int builtin) {
  return builtin == SUMAC_BUILTIN_MIN || builtin == SUMAC_BUILTIN_MAX;
}

/* A result as the numbers in it. */
struct sumac_record {
  int size, count;
  struct {
    sumac_type type;
    int offset;
  } fields[5];
};

/* No fields if the operator lacks the type. */
struct sumac_record sumac_builtin_result(int builtin, sumac_type input);

#endif
