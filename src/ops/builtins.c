#include "src/ops/builtins.h"

#define ROW(text, NUMBER, ...)                                                                     \
  [SUMAC_BUILTIN_##NUMBER] = {                                                                     \
      .version = SUMAC_DESCRIPTOR_VERSION, .builtin = SUMAC_BUILTIN_##NUMBER, .name = #text},
#define PRIVATE_ROW(...)

const struct sumac_op sumac_handles[SUMAC_FIRST_PRIVATE_BUILTIN] = {
#include "src/ops/list.h"
};

const sumac_op *sumac_builtin_op(sumac_builtin number) {
  return number > 0 && (int)number < SUMAC_FIRST_PRIVATE_BUILTIN && sumac_handles[number].name
             ? &sumac_handles[number]
             : NULL;
}

const char *sumac_op_name(const sumac_op *op) { return op ? op->name : NULL; }

sumac_kernel_table *const sumac_kernel_tables[SUMAC_CF64 + 1] = {NULL,
                                                                 &sumac_builtins_f16,
                                                                 &sumac_builtins_bf16,
                                                                 &sumac_builtins_f32,
                                                                 &sumac_builtins_f64,
                                                                 &sumac_builtins_i8,
                                                                 &sumac_builtins_i16,
                                                                 &sumac_builtins_i32,
                                                                 &sumac_builtins_i64,
                                                                 &sumac_builtins_u8,
                                                                 &sumac_builtins_u16,
                                                                 &sumac_builtins_u32,
                                                                 &sumac_builtins_u64,
                                                                 &sumac_builtins_cf32,
                                                                 &sumac_builtins_cf64};

static const struct {
  sumac_type stand_in; /* the next type that holds all its values, or else a double */
  sumac_type wide, real, magnitude;
} types[SUMAC_CF64 + 1] = {
    [SUMAC_F16] = {SUMAC_F32, SUMAC_F32, SUMAC_F32, SUMAC_F16},
    [SUMAC_BF16] = {SUMAC_F32, SUMAC_F32, SUMAC_F32, SUMAC_BF16},
    [SUMAC_F32] = {SUMAC_F64, SUMAC_F32, SUMAC_F32, SUMAC_F32},
    [SUMAC_F64] = {SUMAC_NO_TYPE, SUMAC_F64, SUMAC_F64, SUMAC_F64},
    [SUMAC_I8] = {SUMAC_I32, SUMAC_I64, SUMAC_F64, SUMAC_U8},
    [SUMAC_I16] = {SUMAC_I32, SUMAC_I64, SUMAC_F64, SUMAC_U16},
    [SUMAC_I32] = {SUMAC_I64, SUMAC_I64, SUMAC_F64, SUMAC_U32},
    [SUMAC_I64] = {SUMAC_F64, SUMAC_I64, SUMAC_F64, SUMAC_U64},
    [SUMAC_U8] = {SUMAC_U32, SUMAC_U64, SUMAC_F64, SUMAC_U8},
    [SUMAC_U16] = {SUMAC_U32, SUMAC_U64, SUMAC_F64, SUMAC_U16},
    [SUMAC_U32] = {SUMAC_U64, SUMAC_U64, SUMAC_F64, SUMAC_U32},
    [SUMAC_U64] = {SUMAC_F64, SUMAC_U64, SUMAC_F64, SUMAC_U64},
    [SUMAC_CF32] = {SUMAC_CF64, SUMAC_CF32, SUMAC_F32, SUMAC_F32},
    [SUMAC_CF64] = {SUMAC_NO_TYPE, SUMAC_CF64, SUMAC_F64, SUMAC_F64},
};

const sumac_op *sumac_builtin_for_shapes(int builtin, sumac_type *type) {
  for (sumac_type next = *type; next != SUMAC_NO_TYPE; next = types[next].stand_in) {
    const sumac_op *op = sumac_builtin_kernels(builtin, next);
    if (op && op->shapes & SUMAC_SHAPE_FLAT) {
      *type = next;
      return op;
    }
  }
  return NULL;
}

/* Laid out as C lays out a struct. */
static struct sumac_record record_of(int count, const sumac_type *fields) {
  struct sumac_record record = {.count = count};
  int alignment = 1;
  for (int i = 0; i < count; i++) {
    int size = (int)sumac_type_size(fields[i]);
    record.fields[i].type = fields[i];
    record.fields[i].offset = (record.size + size - 1) & -size;
    record.size = record.fields[i].offset + size;
    alignment = size > alignment ? size : alignment;
  }
  record.size = (record.size + alignment - 1) & -alignment;
  return record;
}

/* The result's type, or that of its last field. */
static sumac_type number_of(const struct sumac_row *row, sumac_type input) {
  if (input < SUMAC_F16 || input > SUMAC_CF64 || !(row->types >> input & 1))
    return SUMAC_NO_TYPE;
  switch (row->result) {
  case SUMAC_RESULT_WIDE:
    return types[input].wide;
  case SUMAC_RESULT_REAL:
  case SUMAC_RESULT_COVARIANCE:
    return types[input].real;
  case SUMAC_RESULT_NORM:
    return sumac_is_integer(input) ? SUMAC_U64 : types[input].real;
  case SUMAC_RESULT_MEAN:
    return sumac_is_integer(input) ? SUMAC_F64 : types[input].wide;
  case SUMAC_RESULT_FLAG:
    return SUMAC_U8;
  case SUMAC_RESULT_TALLY:
    return SUMAC_I64;
  case SUMAC_RESULT_SAME:
  case SUMAC_RESULT_MAGNITUDE:
  case SUMAC_RESULT_RANGE:
  case SUMAC_RESULT_LOCATION:
  case SUMAC_RESULT_STATISTICS:
    break;
  }
  return row->term == SUMAC_TERM_MODULUS ? types[input].magnitude : input;
}

struct sumac_record sumac_builtin_result(int builtin, sumac_type input) {
  const struct sumac_row *row = sumac_row_of(sumac_builtin_for_type(builtin, input));
  const sumac_type last = number_of(row, input);
  if (last == SUMAC_NO_TYPE || row->result < SUMAC_RESULT_RANGE)
    return record_of(last != SUMAC_NO_TYPE, &last);
  if (row->result != SUMAC_RESULT_STATISTICS)
    return record_of(2, (sumac_type[]){sumac_locates(row) ? SUMAC_I64 : last, last});
  return record_of(5, (sumac_type[]){SUMAC_I64, types[input].real, types[input].real, last, last});
}

sumac_type sumac_builtin_result_type(int builtin, sumac_type input) {
  const struct sumac_row *row = sumac_row_of(sumac_builtin_for_type(builtin, input));
  const sumac_type last = number_of(row, input);
  if (last == SUMAC_NO_TYPE || row->result < SUMAC_RESULT_RANGE)
    return last;
  return SUMAC_RESULT_TAG_((int)row->result - SUMAC_RESULT_RANGE + 1, last) |
         (SUMAC_STRUCT_BASE + sumac_builtin_result(builtin, input).size);
}

sumac_type sumac_result_type(const sumac_op *op, sumac_type input) {
  if (!op || op->version != SUMAC_DESCRIPTOR_VERSION)
    return SUMAC_NO_TYPE;
  if (!sumac_is_handle(op)) {
    if (input != (op->expression_rank ? SUMAC_INDICES : op->input_type))
      return SUMAC_NO_TYPE;
    input = op->input_type;
  }
  return op->builtin ? sumac_builtin_result_type(op->builtin, input) : op->result_type;
}
