/* The table of built-in (operator, type) pairs, and the rules for their types. */
#pragma once

#include "src/ops/rows.h"

typedef const sumac_op *const sumac_kernel_table[SUMAC_BUILTINS];
extern sumac_kernel_table sumac_builtins_f16, sumac_builtins_bf16, sumac_builtins_f32,
    sumac_builtins_f64, sumac_builtins_i8, sumac_builtins_i16, sumac_builtins_i32,
    sumac_builtins_i64, sumac_builtins_u8, sumac_builtins_u16, sumac_builtins_u32,
    sumac_builtins_u64, sumac_builtins_cf32, sumac_builtins_cf64;

extern sumac_kernel_table *const sumac_kernel_tables[SUMAC_CF64 + 1]; /* by type */

extern const struct sumac_op sumac_handles[SUMAC_FIRST_PRIVATE_BUILTIN];

/* Whether it stands for all the types of a built-in operator, as SUMAC_SUM does. */
static inline bool sumac_is_handle(const sumac_op *op) { return op->input_type == SUMAC_NO_TYPE; }

/* The kernels that read `type` as it is; NULL if there are none. */
static inline const sumac_op *sumac_builtin_kernels(int builtin, sumac_type type) {
  const sumac_op *own = (*sumac_kernel_tables[type])[builtin];
  if (own || !sumac_is_integer(type) || sumac_is_signed(type))
    return own;
  return (*sumac_kernel_tables[type - SUMAC_U8 + SUMAC_I8])[builtin];
}

/* The kernels for every shape: those of *type, or of the narrowest type that can stand in for it,
 * which then replaces *type. */
const sumac_op *sumac_builtin_for_shapes(int builtin, sumac_type *type);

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

/* SUMAC_NO_TYPE if it does. */
sumac_type sumac_builtin_result_type(int builtin, sumac_type input);
