#include "src/check/recipe.h"

#include "src/check/results.h"
#include "src/check/validate.h"

static sumac_type real_part_of(sumac_type type) {
  return type == SUMAC_CF32 ? SUMAC_F32 : type == SUMAC_CF64 ? SUMAC_F64 : type;
}

static bool can_bin(const struct sumac_row *row, sumac_type input) {
  if (!row->name || row->combine == SUMAC_COMBINE_MULTIPLY || row->result == SUMAC_RESULT_REAL ||
      row->has_ddof || (row->result == SUMAC_RESULT_MEAN && (row->exact || row->counts_weights)))
    return false;
  return row->term == SUMAC_TERM_PRODUCT || row->term == SUMAC_TERM_CONJUGATED ||
         row->term == SUMAC_TERM_NONZERO ||
         (!sumac_is_complex(input) &&
          (row->term == SUMAC_TERM_MODULUS || row->term == SUMAC_TERM_SQUARE));
}

static void choose_method(const struct sumac_row *row, struct sumac_binning *binning) {
  struct sumac_recipe *recipe = &binning->recipe;
  const bool is_truth = row->term == SUMAC_TERM_NONZERO;
  recipe->gives = is_truth ? SUMAC_GIVES_TRUTH : SUMAC_GIVES_PRODUCT;
  binning->result.form = SUMAC_BIN_WORD;
  if (sumac_picks(row)) {
    recipe->method = SUMAC_BIN_MAX;
    recipe->gives = recipe->locates ? SUMAC_GIVES_PLACE : SUMAC_GIVES_KEY;
    recipe->flip = row->combine == SUMAC_COMBINE_LEAST ? UINT64_MAX : 0;
    binning->result.form = recipe->locates ? SUMAC_BIN_LOCATION : SUMAC_BIN_EXTREME;
  } else if (row->combine != SUMAC_COMBINE_ADD) {
    recipe->method = row->combine == SUMAC_COMBINE_XOR ? SUMAC_BIN_XOR : SUMAC_BIN_OR;
    recipe->flip = row->combine != SUMAC_COMBINE_AND ? 0 : is_truth ? 1 : UINT64_MAX;
  } else if (!is_truth && recipe->wide == SUMAC_F64) {
    recipe->method = SUMAC_BIN_EXACT;
    binning->result.form = row->result == SUMAC_RESULT_MEAN ? SUMAC_BIN_MEAN : SUMAC_BIN_SUM;
  }
}

sumac_status sumac_make_recipe(const struct sumac_choice *choice, bool has_input, bool skips_nan,
                               struct sumac_bin_job *job) {
  const struct sumac_row *row = sumac_row_of(choice->builtin);
  const sumac_type input = choice->input;
  if (!can_bin(row, input))
    return sumac_fail(SUMAC_ERROR_UNSUPPORTED,
                      "op: %s of %s%s cannot reduce by index; sort the elements, and reduce by key",
                      choice->op->name, sumac_type_name(input),
                      row->counts_weights ? " with weights" : "");
  if (choice->op->expression_rank && !(choice->op->shapes & SUMAC_SHAPE_BY_INDEX))
    return sumac_fail(SUMAC_ERROR_UNSUPPORTED,
                      "op: %s has no kernels for indices (SUMAC_SHAPE_BY_INDEX)", choice->op->name);
  struct sumac_binning *binning = &job->whole.task.bin.binning;
  struct sumac_recipe *recipe = &binning->recipe;
  recipe->stored = real_part_of(input);
  recipe->wide = sumac_has_nan(input) || row->result == SUMAC_RESULT_MEAN ? SUMAC_F64
                 : sumac_is_signed(input)                                 ? SUMAC_I64
                                                                          : SUMAC_U64;
  recipe->inputs = has_input ? row->inputs : 0;
  recipe->factors = has_input ? sumac_factors(row) : 0;
  recipe->parts = sumac_is_complex(input) ? 2 : 1;
  recipe->absolute = row->term == SUMAC_TERM_MODULUS;
  recipe->conjugates = row->term == SUMAC_TERM_CONJUGATED;
  recipe->skips_nan = skips_nan && sumac_has_nan(input);
  recipe->locates = sumac_locates(row);
  choose_method(row, binning);
  if (!has_input)
    recipe->gives = SUMAC_GIVES_ONE;
  return SUMAC_OK;
}

static sumac_status describe_initial(const struct sumac_choice *choice,
                                     const sumac_options *options, struct sumac_bin_job *job) {
  struct sumac_bin_result *result = &job->whole.task.bin.binning.result;
  const sumac_type given = options->initial.type, own = sumac_result_of(choice);
  job->initial_parts = 1;
  if (options->flags & SUMAC_INITIAL_ACCUMULATOR)
    return sumac_fail(SUMAC_ERROR_UNSUPPORTED, "flags: bins cannot resume from accumulators");
  if (sumac_is_absent(&options->initial))
    return SUMAC_OK;
  if (result->form == SUMAC_BIN_MEAN)
    return sumac_fail(SUMAC_ERROR_UNSUPPORTED, "initial: %s cannot resume from a result",
                      choice->op->name);
  result->initial = own > SUMAC_STRUCT_BASE ? result->own : real_part_of(given);
  job->initial_parts = own > SUMAC_STRUCT_BASE || sumac_is_complex(given) ? job->parts : 1;
  return sumac_check_initial_type(choice, given);
}

sumac_status sumac_describe_results(const struct sumac_choice *choice, sumac_type out,
                                    const sumac_options *options, struct sumac_bin_job *job) {
  struct sumac_bin_result *result = &job->whole.task.bin.binning.result;
  const sumac_status status = sumac_check_output(choice, out);
  if (status)
    return status;
  const struct sumac_record record = sumac_builtin_result(choice->op->builtin, choice->input);
  const bool locates = result->form == SUMAC_BIN_LOCATION;
  result->own = real_part_of(record.fields[record.count - 1].type);
  result->out = out > SUMAC_STRUCT_BASE ? result->own : locates ? SUMAC_NO_TYPE : real_part_of(out);
  result->first_index = options->first_index;
  job->parts = sumac_is_complex(out) ? 2 : locates ? 1 : record.count;
  return describe_initial(choice, options, job);
}
