#include "src/ops/builtins.h"

#include "src/core/convert.h"

#define HANDLE(NUMBER, text)                                                                       \
  [SUMAC_BUILTIN_##NUMBER] = {                                                                     \
      .version = SUMAC_DESCRIPTOR_VERSION, .builtin = SUMAC_BUILTIN_##NUMBER, .name = #text}

static const struct sumac_op handles[SUMAC_FIRST_PRIVATE_BUILTIN] = {
    HANDLE(SUM, sum),
    HANDLE(PROD, prod),
    HANDLE(MIN, min),
    HANDLE(MAX, max),
    HANDLE(MINMAX, minmax),
    HANDLE(ABSMAX, absmax),
    HANDLE(ARGMIN, argmin),
    HANDLE(ARGMAX, argmax),
    HANDLE(ARGABSMAX, argabsmax),
    HANDLE(ASUM, asum),
    HANDLE(SUMSQ, sumsq),
    HANDLE(NRM2, nrm2),
    HANDLE(MEAN, mean),
    HANDLE(VARIANCE, variance),
    HANDLE(STATISTICS, statistics),
    HANDLE(DOT, dot),
    HANDLE(DOTC, dotc),
    HANDLE(AND, and),
    HANDLE(OR, or),
    HANDLE(XOR, xor),
    HANDLE(ANY, any),
    HANDLE(ALL, all),
    HANDLE(COUNT, count),
    HANDLE(DISTANCE_L1, distance_l1),
    HANDLE(DISTANCE_SQ, distance_sq),
    HANDLE(DISTANCE_MAX, distance_max),
    HANDLE(EXACT_SUM, exact_sum),
    HANDLE(EXACT_ASUM, exact_asum),
    HANDLE(EXACT_SUMSQ, exact_sumsq),
    HANDLE(EXACT_DOT, exact_dot),
};

const sumac_op *sumac_builtin_op(sumac_builtin number) {
  return number > 0 && (int)number < SUMAC_FIRST_PRIVATE_BUILTIN && handles[number].name
             ? &handles[number]
             : NULL;
}

const char *sumac_op_name(const sumac_op *op) { return op ? op->name : NULL; }

static const struct {
  sumac_builtin_row *kernels;
  sumac_type stand_in; /* the next type that holds all its values, or whether they are zero */
  sumac_type wide, real, magnitude;
} types[SUMAC_CF64 + 1] = {
    [SUMAC_F16] = {&sumac_builtins_f16, SUMAC_F32, SUMAC_F32, SUMAC_F32, SUMAC_F16},
    [SUMAC_BF16] = {&sumac_builtins_bf16, SUMAC_F32, SUMAC_F32, SUMAC_F32, SUMAC_BF16},
    [SUMAC_F32] = {&sumac_builtins_f32, SUMAC_F64, SUMAC_F32, SUMAC_F32, SUMAC_F32},
    [SUMAC_F64] = {&sumac_builtins_f64, SUMAC_NO_TYPE, SUMAC_F64, SUMAC_F64, SUMAC_F64},
    [SUMAC_I8] = {&sumac_builtins_i8, SUMAC_I32, SUMAC_I64, SUMAC_F64, SUMAC_U8},
    [SUMAC_I16] = {&sumac_builtins_i16, SUMAC_I32, SUMAC_I64, SUMAC_F64, SUMAC_U16},
    [SUMAC_I32] = {&sumac_builtins_i32, SUMAC_I64, SUMAC_I64, SUMAC_F64, SUMAC_U32},
    [SUMAC_I64] = {&sumac_builtins_i64, SUMAC_F64, SUMAC_I64, SUMAC_F64, SUMAC_U64},
    [SUMAC_U8] = {&sumac_builtins_u8, SUMAC_U32, SUMAC_U64, SUMAC_F64, SUMAC_U8},
    [SUMAC_U16] = {&sumac_builtins_u16, SUMAC_U32, SUMAC_U64, SUMAC_F64, SUMAC_U16},
    [SUMAC_U32] = {&sumac_builtins_u32, SUMAC_U64, SUMAC_U64, SUMAC_F64, SUMAC_U32},
    [SUMAC_U64] = {&sumac_builtins_u64, SUMAC_F64, SUMAC_U64, SUMAC_F64, SUMAC_U64},
    [SUMAC_CF32] = {&sumac_builtins_cf32, SUMAC_CF64, SUMAC_CF32, SUMAC_F32, SUMAC_F32},
    [SUMAC_CF64] = {&sumac_builtins_cf64, SUMAC_NO_TYPE, SUMAC_CF64, SUMAC_F64, SUMAC_F64},
};

const sumac_op *sumac_builtin_kernels(int builtin, sumac_type type) {
  const sumac_op *own = (*types[type].kernels)[builtin];
  if (own || !sumac_is_integer(type) || sumac_is_signed(type))
    return own;
  return (*types[type - SUMAC_U8 + SUMAC_I8].kernels)[builtin];
}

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

static struct sumac_record number(bool exists, sumac_type type) { return record_of(exists, &type); }

struct sumac_record sumac_builtin_result(int builtin, sumac_type input) {
  if (input < SUMAC_F16 || input > SUMAC_CF64)
    return number(false, input);
  const bool integer = sumac_is_integer(input);
  const bool ordered = !sumac_is_complex(input);
  const sumac_type real = types[input].real;
  switch (builtin) {
  case SUMAC_BUILTIN_SUM:
  case SUMAC_BUILTIN_PROD:
  case SUMAC_BUILTIN_DOT:
  case SUMAC_BUILTIN_DOTC:
  case SUMAC_BUILTIN_WEIGHTED_DOT:
    return number(true, types[input].wide);
  case SUMAC_BUILTIN_MIN:
  case SUMAC_BUILTIN_MAX:
  case SUMAC_BUILTIN_ADD:
    return number(ordered, input);
  case SUMAC_BUILTIN_MINMAX:
    return record_of(ordered ? 2 : 0, (sumac_type[]){input, input});
  case SUMAC_BUILTIN_ABSMAX:
    return number(true, types[input].magnitude);
  case SUMAC_BUILTIN_ARGMIN:
  case SUMAC_BUILTIN_ARGMAX:
    return record_of(ordered ? 2 : 0, (sumac_type[]){SUMAC_I64, input});
  case SUMAC_BUILTIN_ARGABSMAX:
    return record_of(2, (sumac_type[]){SUMAC_I64, types[input].magnitude});
  case SUMAC_BUILTIN_ASUM:
  case SUMAC_BUILTIN_WEIGHTED_ASUM:
  case SUMAC_BUILTIN_SUMSQ:
  case SUMAC_BUILTIN_DISTANCE_L1:
  case SUMAC_BUILTIN_DISTANCE_SQ:
  case SUMAC_BUILTIN_DISTANCE_MAX:
    return number(true, integer ? SUMAC_U64 : real);
  case SUMAC_BUILTIN_NRM2:
    return number(!integer, real);
  case SUMAC_BUILTIN_MEAN:
    return number(true, integer ? SUMAC_F64 : types[input].wide);
  case SUMAC_BUILTIN_VARIANCE:
    return number(true, real);
  case SUMAC_BUILTIN_STATISTICS:
    return record_of(ordered ? 5 : 0, (sumac_type[]){SUMAC_I64, real, real, input, input});
  case SUMAC_BUILTIN_AND:
  case SUMAC_BUILTIN_OR:
  case SUMAC_BUILTIN_XOR:
    return number(integer, input);
  case SUMAC_BUILTIN_ANY:
  case SUMAC_BUILTIN_ALL:
    return number(true, SUMAC_U8);
  case SUMAC_BUILTIN_COUNT:
    return number(true, SUMAC_I64);
  default: /* the exact ones */
    return number(input == SUMAC_F32 || input == SUMAC_F64, input);
  }
}

static sumac_type builtin_result_type(int builtin, sumac_type input) {
  const struct sumac_record record = sumac_builtin_result(builtin, input);
  if (record.count <= 1)
    return record.count ? record.fields[0].type : SUMAC_NO_TYPE;
  const int kind = builtin == SUMAC_BUILTIN_MINMAX       ? 1
                   : builtin == SUMAC_BUILTIN_STATISTICS ? 3
                                                         : 2;
  return SUMAC_RESULT_TAG_(kind, record.fields[record.count - 1].type) |
         (SUMAC_STRUCT_BASE + record.size);
}

sumac_type sumac_result_type(const sumac_op *op, sumac_type input) {
  if (!op || op->version != SUMAC_DESCRIPTOR_VERSION)
    return SUMAC_NO_TYPE;
  if (op->input_type != SUMAC_NO_TYPE) {
    if (input != (op->expression_rank ? SUMAC_INDICES : op->input_type))
      return SUMAC_NO_TYPE;
    input = op->input_type;
  }
  return op->builtin ? builtin_result_type(op->builtin, input) : op->result_type;
}
