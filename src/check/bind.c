#include "src/check/bind.h"

#include "cpu/executor.h"
#include "src/check/validate.h"
#include "src/core/error.h"
#include "src/ops/builtins.h"
#include "src/run/settings.h"
#include <string.h>

static bool is_handle(const sumac_op *op) { return op->input_type == SUMAC_NO_TYPE; }

static bool has_ddof(int builtin) {
  return builtin == SUMAC_BUILTIN_VARIANCE || builtin == SUMAC_BUILTIN_STATISTICS;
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
  *choice = (struct sumac_choice){.op = op,
                                  .input = input,
                                  .builtin = op->builtin,
                                  .working = input,
                                  .kernels = op,
                                  .sources = {SUMAC_FROM_X, SUMAC_FROM_Y, SUMAC_FROM_WEIGHTS}};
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

sumac_type sumac_result_of(const struct sumac_choice *choice) {
  return sumac_result_type(choice->op, choice->op->expression_rank ? SUMAC_INDICES : choice->input);
}

static sumac_type double_of(sumac_type type) {
  return sumac_is_complex(type) ? SUMAC_CF64 : SUMAC_F64;
}

sumac_type sumac_finishing_type(const struct sumac_choice *choice) {
  return choice->in_double ? double_of(choice->input) : choice->working;
}

/* True of all but the operators that pick a real element. */
static bool accumulates_doubles(const struct sumac_choice *choice) {
  return sumac_is_complex(choice->input) ||
         !(sumac_is_min_or_max(choice->op->builtin) || choice->builtin == SUMAC_BUILTIN_ABSMAX);
}

/* Whether a narrow type's result would lose bits that `out` holds, or be rounded twice. */
static bool needs_double(const struct sumac_choice *choice, sumac_type out) {
  if (!choice->builtin || choice->kernels->exact || !sumac_has_nan(choice->input) ||
      choice->input == double_of(choice->input) || !sumac_has_nan(out))
    return false;
  return out == double_of(out) || (sumac_type_size(out) == 2 && accumulates_doubles(choice));
}

static sumac_status check_output(const struct sumac_choice *choice, sumac_type out) {
  const sumac_type result = sumac_result_of(choice);
  /* Sixteen bits would round an exact sum twice. */
  if (out == result || (sumac_is_location(choice->builtin) && out == SUMAC_I64) ||
      (same_kind(result, out) && !(choice->kernels->exact && sumac_type_size(out) < 4)))
    return SUMAC_OK;
  return sumac_fail(
      SUMAC_ERROR_ARGUMENT, "out: its type is %s of %zu bytes, but %s gives %s of %zu%s",
      sumac_type_name(out), sumac_type_size(out), choice->op->name, sumac_type_name(result),
      sumac_type_size(result),
      result > SUMAC_STRUCT_BASE
          ? "; use that struct, with the type from SUMAC_TYPE_OF() or sumac_result_type()"
          : "");
}

sumac_status sumac_choose_for_output(struct sumac_choice *choice, sumac_type out, int shape) {
  const sumac_status status = check_output(choice, out);
  if (status)
    return status;
  if (!is_handle(choice->op)) {
    choice->in_double = needs_double(choice, out) && accumulates_doubles(choice);
    if (choice->in_double && shape != SUMAC_SHAPE_AXES)
      return sumac_fail(SUMAC_ERROR_UNSUPPORTED,
                        "out: in a scan or in segments, %s would round to %s before %s; give the "
                        "expression the operator of %s",
                        choice->op->name, sumac_type_name(sumac_result_of(choice)),
                        sumac_type_name(out), sumac_type_name(double_of(choice->input)));
    return SUMAC_OK;
  }
  if (needs_double(choice, out)) {
    choice->working = double_of(choice->input);
  } else if (shape == SUMAC_SHAPE_SCAN && choice->builtin == SUMAC_BUILTIN_SUM &&
             sumac_is_integer(out) && sumac_type_size(out) <= 4 &&
             sumac_type_size(choice->input) <= 4) {
    choice->builtin = SUMAC_BUILTIN_ADD;
    choice->working = choice->input;
  }
  choice->kernels = sumac_builtin_for_shapes(choice->builtin, &choice->working);
  return SUMAC_OK;
}

sumac_status sumac_choose_for_finish(struct sumac_choice *choice, sumac_type out) {
  choice->in_double = needs_double(choice, out) && accumulates_doubles(choice) &&
                      choice->working != double_of(choice->input);
  return check_output(choice, out);
}

void sumac_resume_in_double(struct sumac_choice *choice) {
  const sumac_type result = sumac_result_of(choice);
  if (sumac_has_nan(result))
    (void)sumac_choose_for_finish(choice, double_of(result));
}

void sumac_choose_contiguous(struct sumac_choice *choice, sumac_type out) {
  const sumac_op *own =
      is_handle(choice->op) ? sumac_builtin_kernels(choice->builtin, choice->input) : NULL;
  const bool in_double = needs_double(choice, out);
  if (own && (!in_double || accumulates_doubles(choice))) {
    choice->kernels = own;
    choice->working = choice->input;
    choice->in_double = in_double;
  }
}

void sumac_choose_bounds(struct sumac_choice *choice) {
  if (!sumac_is_min_or_max(choice->builtin) || !sumac_is_float(choice->input))
    return;
  choice->builtin = SUMAC_BUILTIN_MINMAX;
  choice->kernels = is_handle(choice->op)
                        ? sumac_builtin_for_shapes(choice->builtin, &choice->working)
                        : choice->op->with_bounds;
}

bool sumac_is_accumulator(const struct sumac_choice *choice, sumac_type type) {
  return type == SUMAC_STRUCT_BASE + choice->kernels->accumulator_size ||
         (!choice->builtin && type == choice->kernels->accumulator_type);
}

/* The norm of a narrow type accumulates in one double, where that of a double has three. */
static void finish_norms(const void *accumulators, void *results, int64_t count,
                         const void *arguments) {
  (void)arguments;
  for (int64_t i = 0; i < count; i++)
    ((double *)results)[i] = __builtin_sqrt(((const double *)accumulators)[i]);
}

static void resume_norms(const void *results, void *accumulators, int64_t count) {
  for (int64_t i = 0; i < count; i++)
    ((double *)accumulators)[i] = ((const double *)results)[i] * ((const double *)results)[i];
}

static void finish_in_double(const struct sumac_choice *choice, struct sumac_operator *bound) {
  const sumac_op *wide = sumac_builtin_kernels(choice->builtin, double_of(choice->input));
  const bool is_norm = choice->builtin == SUMAC_BUILTIN_NRM2;
  bound->op.finish = is_norm ? finish_norms : wide->finish;
  bound->op.resume = is_norm ? resume_norms : wide->resume;
  bound->op.result_type = wide->result_type;
  bound->op.result_size = wide->result_size;
}

void sumac_bind(const struct sumac_choice *choice, const sumac_options *options, sumac_type out,
                struct sumac_operator *bound) {
  struct sumac_op *op = &bound->op;
  *op = *choice->kernels;
  if (op->exact && out != SUMAC_NO_TYPE) {
    op->result_type = out;
    op->result_size = (int32_t)sumac_type_size(out);
  }
  /* Accumulators may yet be finished into doubles. */
  sumac_cpu_bind(bound, sumac_settings.isa, choice->in_double || out == SUMAC_NO_TYPE);
  bound->finishes_on_host = choice->in_double && out != SUMAC_NO_TYPE;
  if (choice->in_double)
    finish_in_double(choice, bound);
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
