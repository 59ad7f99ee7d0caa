#include "src/check/bind.h"

#include "src/check/validate.h"
#include "src/core/error.h"
#include "src/run/executors.h"
#include <string.h>

/* A weight is one more factor of a dot product, which a complex modulus is not. */
static bool add_weights(struct sumac_choice *choice) {
  const struct sumac_row *row = sumac_row_of(choice->builtin);
  if (!(sumac_row_of(row->weighted)->types >> choice->input & 1) ||
      (sumac_is_complex(choice->input) && row->term != SUMAC_TERM_PRODUCT))
    return false;
  choice->builtin = row->weighted;
  choice->sources[1] = row->second;
  return true;
}

bool sumac_begin_choice(const sumac_op *op, sumac_type input, bool weighted,
                        struct sumac_choice *choice) {
  input = sumac_is_handle(op) ? input : op->input_type;
  *choice = (struct sumac_choice){.op = op,
                                  .input = input,
                                  .builtin = op->builtin,
                                  .working = input,
                                  .kernels = op,
                                  .sources = {SUMAC_FROM_X, SUMAC_FROM_Y, SUMAC_FROM_WEIGHTS}};
  if (!sumac_is_handle(op))
    return true;
  choice->builtin = sumac_builtin_for_type(op->builtin, input);
  return !weighted || add_weights(choice);
}

sumac_status sumac_check_operator_options(const sumac_op *op, const sumac_options *options) {
  if (op->arguments_size > 0 && !options->arguments)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "arguments: null pointer, and %s needs them", op->name);
  const char *stray = NULL;
  if (options->arguments && op->arguments_size == 0)
    stray = "arguments";
  if (options->ddof && !sumac_row_of(op->builtin)->has_ddof)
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
  if (sumac_is_handle(op))
    choice->kernels = sumac_builtin_for_shapes(choice->builtin, &choice->working);
  return sumac_check_operator_options(op, options);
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

static bool rounds_terms(const struct sumac_choice *choice) {
  return sumac_row_of(choice->builtin)->term == SUMAC_TERM_EXPONENTIAL &&
         choice->working != SUMAC_F64;
}

/* True of all but the operators that pick a real element. */
static bool accumulates_doubles(const struct sumac_choice *choice) {
  return sumac_is_complex(choice->input) || !sumac_picks(sumac_row_of(choice->builtin));
}

/* Whether a narrow type's result would lose bits that `out` holds, or be rounded twice. */
static bool needs_double(const struct sumac_choice *choice, sumac_type out) {
  if (!choice->builtin || choice->kernels->exact || !sumac_has_nan(choice->input) ||
      choice->input == double_of(choice->input) || !sumac_has_nan(out))
    return false;
  return out == double_of(out) || (sumac_type_size(out) == 2 && accumulates_doubles(choice));
}

sumac_status sumac_check_output(const struct sumac_choice *choice, sumac_type out) {
  const sumac_type result = sumac_result_of(choice);
  const struct sumac_row *row = sumac_row_of(choice->builtin);
  if (out == SUMAC_F64 && rounds_terms(choice))
    return sumac_fail(
        SUMAC_ERROR_UNSUPPORTED,
        "out: %s would round its terms to f32; give the expression the operator of f64",
        choice->op->name);
  /* Sixteen bits would round an exact sum twice. */
  if (out == result || (sumac_locates(row) && out == SUMAC_I64) ||
      (row->result == SUMAC_RESULT_COVARIANCE && sumac_is_float(out)) ||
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
  const sumac_status status = sumac_check_output(choice, out);
  if (status)
    return status;
  if (!sumac_is_handle(choice->op)) {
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
  } else if (shape == SUMAC_SHAPE_SCAN && sumac_row_of(choice->builtin)->wrapping &&
             sumac_is_integer(out) && sumac_type_size(out) <= 4 &&
             sumac_type_size(choice->input) <= 4) {
    choice->builtin = sumac_row_of(choice->builtin)->wrapping;
    choice->working = choice->input;
  }
  choice->kernels = sumac_builtin_for_shapes(choice->builtin, &choice->working);
  return SUMAC_OK;
}

sumac_status sumac_choose_for_finish(struct sumac_choice *choice, sumac_type out) {
  choice->in_double = needs_double(choice, out) && accumulates_doubles(choice) &&
                      choice->working != double_of(choice->input);
  return sumac_check_output(choice, out);
}

void sumac_resume_in_double(struct sumac_choice *choice) {
  const sumac_type result = sumac_result_of(choice);
  if (sumac_has_nan(result))
    (void)sumac_choose_for_finish(choice, double_of(result));
}

bool sumac_choose_narrower(struct sumac_choice *choice, sumac_type type, sumac_type out) {
  if (choice->working == type || !sumac_is_handle(choice->op))
    return false;
  choice->kernels = sumac_builtin_kernels(choice->builtin, type);
  if (!choice->kernels)
    return false;
  choice->working = type;
  choice->in_double = needs_double(choice, out);
  return !choice->in_double || (accumulates_doubles(choice) && !rounds_terms(choice));
}

void sumac_choose_bounds(struct sumac_choice *choice) {
  const int both_ends = sumac_row_of(choice->builtin)->both_ends;
  if (!both_ends || !sumac_is_float(choice->input))
    return;
  choice->builtin = both_ends;
  choice->kernels = sumac_is_handle(choice->op)
                        ? sumac_builtin_for_shapes(choice->builtin, &choice->working)
                        : choice->op->with_bounds;
}

bool sumac_is_accumulator(const struct sumac_choice *choice, sumac_type type) {
  return type == SUMAC_STRUCT_BASE + choice->kernels->accumulator_size ||
         (!choice->builtin && type == choice->kernels->accumulator_type);
}

static void finish_in_double(const struct sumac_choice *choice, struct sumac_operator *bound) {
  const sumac_op *wide = sumac_builtin_kernels(choice->builtin, double_of(choice->input));
  const struct sumac_narrow_accumulator *narrow = sumac_row_of(choice->builtin)->narrow;
  bound->op.finish = narrow ? narrow->finish : wide->finish;
  bound->op.resume = narrow ? narrow->resume : wide->resume;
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
  sumac_host->bind(bound, choice->in_double || out == SUMAC_NO_TYPE);
  bound->finishes_on_host = choice->in_double && out != SUMAC_NO_TYPE;
  if (choice->in_double)
    finish_in_double(choice, bound);
  bound->arguments_size = op->arguments_size;
  if (op->arguments_size > 0)
    memcpy(bound->arguments, options->arguments, (size_t)op->arguments_size);
  if (sumac_row_of(op->builtin)->has_ddof) {
    const sumac_moment_arguments own = {options->ddof,
                                        sumac_row_of(choice->op->builtin)->takes_root};
    const int end = op->op_arguments_offset + op->op_arguments_size;
    if (end > op->arguments_size) {
      memset(bound->arguments + op->arguments_size, 0, (size_t)(end - op->arguments_size));
      bound->arguments_size = end;
      memcpy(bound->arguments + op->op_arguments_offset, &own, (size_t)op->op_arguments_size);
    }
  }
}
