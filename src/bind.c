#include "src/bind.h"

#include "cpu/cpu.h"
#include "src/builtins.h"
#include "src/error.h"
#include "src/operands.h"
#include "src/settings.h"
#include <string.h>

static bool is_handle(const sumac_op *op) { return op->input_type == SUMAC_NO_TYPE; }

static bool has_ddof(int builtin) {
  return builtin == SUMAC_BUILTIN_VARIANCE || builtin == SUMAC_BUILTIN_STATISTICS;
}

static bool is_location(int builtin) {
  return builtin >= SUMAC_BUILTIN_ARGMIN && builtin <= SUMAC_BUILTIN_ARGABSMAX;
}

/* A weight is one more factor of a dot product. */
static bool add_weights(struct sumac_choice *choice) {
  static const struct {
    int plain, weighted;
    bool of_complex;
    enum sumac_source second;
  } all[] = {
      {SUMAC_BUILTIN_SUM, SUMAC_BUILTIN_DOT, true, SUMAC_FROM_WEIGHTS},
      {SUMAC_BUILTIN_DOT, SUMAC_BUILTIN_WEIGHTED_DOT, true, SUMAC_FROM_Y},
      {SUMAC_BUILTIN_SUMSQ, SUMAC_BUILTIN_WEIGHTED_DOT, false, SUMAC_FROM_X},
      {SUMAC_BUILTIN_ASUM, SUMAC_BUILTIN_WEIGHTED_ASUM, false, SUMAC_FROM_WEIGHTS},
      {SUMAC_BUILTIN_EXACT_SUM, SUMAC_BUILTIN_EXACT_DOT, false, SUMAC_FROM_WEIGHTS},
      {SUMAC_BUILTIN_EXACT_DOT, SUMAC_BUILTIN_EXACT_WEIGHTED_DOT, false, SUMAC_FROM_Y},
      {SUMAC_BUILTIN_EXACT_SUMSQ, SUMAC_BUILTIN_EXACT_WEIGHTED_DOT, false, SUMAC_FROM_X},
      {SUMAC_BUILTIN_EXACT_ASUM, SUMAC_BUILTIN_EXACT_WEIGHTED_ASUM, false, SUMAC_FROM_WEIGHTS},
  };
  for (size_t i = 0; i < sizeof all / sizeof *all; i++)
    if (all[i].plain == choice->builtin &&
        (all[i].of_complex || !sumac_is_complex(choice->input))) {
      choice->builtin = all[i].weighted;
      choice->sources[1] = all[i].second;
      return true;
    }
  return false;
}

bool sumac_begin_choice(const sumac_op *op, sumac_type input, bool weighted,
                        struct sumac_choice *choice) {
  input = is_handle(op) ? input : op->input_type;
  *choice = (struct sumac_choice){op,    input, op->builtin,
                                  input, op,    {SUMAC_FROM_X, SUMAC_FROM_Y, SUMAC_FROM_WEIGHTS}};
  if (!is_handle(op))
    return true;
  if (op->builtin == SUMAC_BUILTIN_DOTC && !sumac_is_complex(input))
    choice->builtin = SUMAC_BUILTIN_DOT;
  return !weighted || add_weights(choice);
}

static sumac_status check_operator_options(const struct sumac_choice *choice,
                                           const sumac_options *options) {
  const sumac_op *op = choice->op;
  if (op->arguments_size > 0 && !options->arguments)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "arguments: null pointer, and %s needs them", op->name);
  const char *stray = NULL;
  if (options->arguments && op->arguments_size == 0)
    stray = "arguments";
  if (options->ddof && !has_ddof(op->builtin))
    stray = "ddof";
  for (int axis = op->expression_rank; axis < 3; axis++)
    if (options->origin[axis])
      stray = "origin";
  if (stray)
    return sumac_fail(SUMAC_ERROR_UNSUPPORTED, "%s: %s has no use for the option", stray, op->name);
  return SUMAC_OK;
}

sumac_status sumac_choose(const sumac_op *op, sumac_type input, const sumac_options *options,
                          struct sumac_choice *choice) {
  if (!op)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "op: null pointer");
  if (op->version != SUMAC_DESCRIPTOR_VERSION)
    return sumac_fail(SUMAC_ERROR_VERSION,
                      "op: it was compiled with another release's headers; recompile it");
  if (sumac_result_type(op, input) == SUMAC_NO_TYPE)
    return sumac_fail(SUMAC_ERROR_UNSUPPORTED, "op: %s does not take x of type %s%s", op->name,
                      sumac_type_name(input),
                      op->expression_rank ? "; give it sumac_indices()" : "");
  if (!sumac_begin_choice(op, input, !sumac_is_absent(&options->weights), choice))
    return sumac_fail(SUMAC_ERROR_UNSUPPORTED, "weights: %s of %s takes none", op->name,
                      sumac_type_name(input));
  if (is_handle(op))
    choice->kernels = sumac_builtin_for_shapes(choice->builtin, &choice->working);
  return check_operator_options(choice, options);
}

static bool same_kind(sumac_type a, sumac_type b) {
  return (sumac_is_integer(a) && sumac_is_integer(b)) || (sumac_is_float(a) && sumac_is_float(b)) ||
         (sumac_is_complex(a) && sumac_is_complex(b));
}

static sumac_type result_of(const struct sumac_choice *choice) {
  return sumac_result_type(choice->op, choice->op->expression_rank ? SUMAC_INDICES : choice->input);
}

sumac_status sumac_choose_for_output(struct sumac_choice *choice, sumac_type out, bool scan) {
  const sumac_type result = result_of(choice);
  if (sumac_types_agree(out, result) || (is_location(choice->builtin) && out == SUMAC_I64))
    return SUMAC_OK;
  /* Sixteen bits would round an exact sum twice. */
  if (!same_kind(result, out) || (choice->kernels->exact && sumac_type_size(out) < 4))
    return sumac_fail(SUMAC_ERROR_ARGUMENT,
                      "out: its type is %s of %zu bytes, but %s gives %s of %zu",
                      sumac_type_name(out), sumac_type_size(out), choice->op->name,
                      sumac_type_name(result), sumac_type_size(result));
  if (!is_handle(choice->op) || choice->kernels->exact)
    return SUMAC_OK;
  if (out == SUMAC_F64 || out == SUMAC_CF64) {
    choice->working = sumac_is_complex(choice->input) ? SUMAC_CF64 : SUMAC_F64;
  } else if (scan && choice->builtin == SUMAC_BUILTIN_SUM && sumac_is_integer(out) &&
             sumac_type_size(out) <= 4 && sumac_type_size(choice->input) <= 4) {
    choice->builtin = SUMAC_BUILTIN_ADD;
    choice->working = choice->input;
  }
  choice->kernels = sumac_builtin_for_shapes(choice->builtin, &choice->working);
  return SUMAC_OK;
}

void sumac_choose_contiguous(struct sumac_choice *choice) {
  const sumac_op *own =
      is_handle(choice->op) ? sumac_builtin_kernels(choice->builtin, choice->input) : NULL;
  if (own) {
    choice->kernels = own;
    choice->working = choice->input;
  }
}

/* As many of the leading fields as `to` has. */
static struct sumac_conversion convert_records(const struct sumac_record *from,
                                               const struct sumac_record *to) {
  if (from->count == 1)
    return sumac_make_conversion(from->fields[0].type, to->fields[0].type);
  struct sumac_conversion conversion = {.from_size = from->size, .to_size = to->size};
  bool same = from->count == to->count;
  for (int i = 0; i < to->count; i++) {
    same &= from->fields[i].type == to->fields[i].type;
    conversion.fields[i] =
        (struct sumac_field){(uint8_t)from->fields[i].type, (uint8_t)from->fields[i].offset,
                             (uint8_t)to->fields[i].type, (uint8_t)to->fields[i].offset};
  }
  conversion.count = (int16_t)(same ? 0 : to->count);
  return conversion;
}

/* Whether the result fits the input's type, unless it is the identity. */
static bool picks_a_value(int builtin) {
  return (builtin >= SUMAC_BUILTIN_MIN && builtin <= SUMAC_BUILTIN_ARGABSMAX) ||
         builtin == SUMAC_BUILTIN_STATISTICS || builtin == SUMAC_BUILTIN_AND;
}

struct sumac_conversion sumac_choose_store(const struct sumac_choice *choice,
                                           const struct sumac_operator *bound, sumac_type out) {
  if (!choice->builtin || bound->op.exact)
    return sumac_make_conversion(bound->op.result_type, out);
  const struct sumac_record kernel = sumac_builtin_result(choice->builtin, choice->working);
  struct sumac_record wanted = sumac_builtin_result(choice->op->builtin, choice->input);
  const sumac_type value = wanted.fields[wanted.count - 1].type;
  const bool narrows = sumac_is_integer(value) && value != kernel.fields[kernel.count - 1].type;
  const bool natural = wanted.count > 1 ? out > SUMAC_STRUCT_BASE : out == value;
  if (!natural)
    wanted = (struct sumac_record){(int)sumac_type_size(out), 1, {{out, 0}}};
  struct sumac_conversion conversion = convert_records(&kernel, &wanted);
  if (narrows && picks_a_value(choice->builtin) && (natural || kernel.count == 1)) {
    conversion.saturate = (int16_t)value;
    /* Not a plain copy, even where `out` has the kernel's type. */
    if (kernel.count == 1)
      conversion.fields[0] =
          (struct sumac_field){(uint8_t)kernel.fields[0].type, 0, (uint8_t)out, 0};
    conversion.count = (int16_t)kernel.count;
  }
  return conversion;
}

void sumac_bind(const struct sumac_choice *choice, const sumac_options *options, sumac_type out,
                struct sumac_operator *bound) {
  struct sumac_op *op = &bound->op;
  *op = *choice->kernels;
  if (op->exact && out != SUMAC_NO_TYPE) {
    op->result_type = out;
    op->result_size = (int32_t)sumac_type_size(out);
  }
  sumac_cpu_bind(bound, sumac_settings.isa);
  bound->arguments_size = op->arguments_size;
  if (op->arguments_size > 0)
    memcpy(bound->arguments, options->arguments, (size_t)op->arguments_size);
  if (has_ddof(op->builtin)) {
    char *ddof = bound->arguments + op->op_arguments_offset;
    int end = op->op_arguments_offset + (int)sizeof options->ddof;
    if (end > op->arguments_size) {
      memset(bound->arguments + op->arguments_size, 0, (size_t)(end - op->arguments_size));
      bound->arguments_size = end;
      memcpy(ddof, &options->ddof, sizeof options->ddof);
    }
  }
}

/* The norm of a narrow type accumulates in one double, which its own finish would round to f32. */
static void finish_norms_in_double(const void *accumulators, void *results, int64_t count,
                                   const void *arguments) {
  (void)arguments;
  for (int64_t i = 0; i < count; i++)
    ((double *)results)[i] = __builtin_sqrt(((const double *)accumulators)[i]);
}

void sumac_widen_norm(const struct sumac_choice *choice, sumac_type out,
                      struct sumac_operator *bound, struct sumac_conversion *store) {
  if (choice->builtin != SUMAC_BUILTIN_NRM2 || out != SUMAC_F64 ||
      bound->op.result_type == SUMAC_F64)
    return;
  bound->op.finish = finish_norms_in_double;
  bound->op.result_size = sizeof(double);
  *store = sumac_make_conversion(SUMAC_F64, SUMAC_F64);
}

/* From a result of `builtin` on `input`. */
static void resume(const struct sumac_choice *choice, const struct sumac_operator *bound,
                   int builtin, sumac_type input, const void *result, void *accumulator) {
  const struct sumac_record given = sumac_builtin_result(builtin, input);
  const struct sumac_record kernel = sumac_builtin_result(choice->builtin, choice->working);
  const struct sumac_conversion conversion = convert_records(&given, &kernel);
  _Alignas(16) char widened[64];
  if (conversion.count == 0)
    memcpy(widened, result, (size_t)given.size);
  sumac_convert_fields(widened, result, &conversion);
  bound->op.resume(widened, accumulator);
}

sumac_status sumac_bind_initial(const struct sumac_choice *choice, const sumac_options *options,
                                const struct sumac_operator *bound, sumac_any_value *initial) {
  const struct sumac_op *op = &bound->op;
  if (op->builtin && !(options->flags & SUMAC_INITIAL_ACCUMULATOR)) {
    if (!op->resume)
      return sumac_fail(SUMAC_ERROR_UNSUPPORTED,
                        "initial: %s cannot resume from a result, only from an accumulator",
                        choice->op->name);
    resume(choice, bound, choice->op->builtin, choice->input, options->initial, initial);
    return SUMAC_OK;
  }
  /* The accumulator is that of the kernels for every shape. Where the output has chosen kernels
   * with another one, it crosses over as a result. */
  struct sumac_choice usual;
  sumac_status status = sumac_choose(
      choice->op, choice->op->expression_rank ? SUMAC_INDICES : choice->input, options, &usual);
  if (status)
    return status;
  if (usual.kernels->accumulator_size == op->accumulator_size) {
    memcpy(initial, options->initial, (size_t)op->accumulator_size);
    return SUMAC_OK;
  }
  _Alignas(16) char result[64];
  if (usual.builtin == SUMAC_BUILTIN_NRM2) {
    finish_norms_in_double(options->initial, result, 1, NULL);
    op->resume(result, initial);
    return SUMAC_OK;
  }
  usual.kernels->finish(options->initial, result, 1, sumac_op_arguments(bound));
  resume(choice, bound, usual.builtin, usual.working, result, initial);
  return SUMAC_OK;
}
