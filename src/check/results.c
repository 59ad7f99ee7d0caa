#include "src/check/results.h"

#include "src/core/error.h"

static const struct sumac_row *row_of(const struct sumac_choice *choice) {
  return sumac_row_of(choice->builtin);
}

static struct sumac_record kernel_result(const struct sumac_choice *choice) {
  return sumac_builtin_result(choice->builtin, sumac_finishing_type(choice));
}

static struct sumac_record lone(sumac_type type) {
  return (struct sumac_record){(int)sumac_type_size(type), 1, {{type, 0}}};
}

/* Whether minmax runs in place of min or max. */
static bool has_spare_end(const struct sumac_choice *choice) {
  return choice->builtin == sumac_row_of(choice->op->builtin)->both_ends;
}

/* The kernels' result, but for any spare end. */
static struct sumac_record wanted_fields(const struct sumac_choice *choice) {
  struct sumac_record record = kernel_result(choice);
  if (has_spare_end(choice)) {
    record.fields[0] =
        record.fields[sumac_row_of(choice->op->builtin)->combine == SUMAC_COMBINE_GREATEST];
    record.count = 1;
  }
  return record;
}

/* Each field of `to` comes from the one of the same number, or else from the last. */
static struct sumac_conversion by_fields(const struct sumac_record *from,
                                         const struct sumac_record *to) {
  struct sumac_conversion conversion = {from->size, to->size, .count = (int16_t)to->count};
  for (int i = 0; i < to->count; i++) {
    const int source = i < from->count ? i : from->count - 1;
    conversion.fields[i] = (struct sumac_field){
        (uint8_t)from->fields[source].type, (uint8_t)from->fields[source].offset,
        (uint8_t)to->fields[i].type, (uint8_t)to->fields[i].offset};
  }
  return conversion;
}

/* The same, as a plain copy where that will do. */
static struct sumac_conversion convert_records(const struct sumac_record *from,
                                               const struct sumac_record *to) {
  if (to->count == 1 && from->size == (int)sumac_type_size(from->fields[0].type))
    return sumac_make_conversion(from->fields[0].type, to->fields[0].type);
  bool same = from->count == to->count && from->size == to->size && to->count > 1;
  for (int i = 0; same && i < to->count; i++)
    same = from->fields[i].type == to->fields[i].type;
  return same ? sumac_copy_of(to->size) : by_fields(from, to);
}

/* Whether the result fits the input's type, unless it is the identity. */
static bool fits_input(const struct sumac_row *row) {
  return sumac_picks(row) || row->result == SUMAC_RESULT_STATISTICS ||
         row->combine == SUMAC_COMBINE_AND;
}

/* Whether the result ends in a minimum or a maximum, or in both. */
static bool has_ends(const struct sumac_row *row) {
  return row->result >= SUMAC_RESULT_RANGE && row->term == SUMAC_TERM_PRODUCT;
}

static void test_emptiness(struct sumac_conversion *conversion, enum sumac_emptiness test,
                           const struct sumac_record *from) {
  conversion->empty.test = (uint8_t)test;
  conversion->empty.type = (uint8_t)from->fields[from->count - 1].type;
  conversion->empty.offset = (uint8_t)from->fields[from->count - 1].offset;
}

static struct sumac_conversion store_empty_as_nan(const struct sumac_choice *choice,
                                                  const struct sumac_record *to) {
  const struct sumac_record whole = kernel_result(choice);
  const struct sumac_record from = wanted_fields(choice);
  const bool locates = sumac_locates(row_of(choice));
  struct sumac_conversion conversion = by_fields(&from, to);
  test_emptiness(&conversion, locates ? SUMAC_EMPTY_IF_NO_INDEX : SUMAC_EMPTY_IF_CROSSED, &whole);
  for (int i = (int)sumac_greater(to->count - 2, locates); i < to->count; i++)
    conversion.empty.fillers[i] = SUMAC_FILL_NAN;
  return conversion;
}

struct sumac_conversion sumac_choose_store(const struct sumac_choice *choice,
                                           const struct sumac_operator *bound, sumac_type out,
                                           bool skip_nan) {
  if (!choice->builtin || bound->op.exact)
    return sumac_make_conversion(bound->op.result_type, out);
  const struct sumac_record from = wanted_fields(choice);
  const struct sumac_record own = sumac_builtin_result(choice->op->builtin, choice->input);
  const struct sumac_record to = out > SUMAC_STRUCT_BASE ? own : lone(out);
  if (skip_nan && has_ends(row_of(choice)))
    return store_empty_as_nan(choice, &to);
  const sumac_type value = own.fields[own.count - 1].type;
  const bool narrows = sumac_is_integer(value) && value != from.fields[from.count - 1].type;
  if (!narrows || !fits_input(row_of(choice)) || to.count != from.count)
    return convert_records(&from, &to);
  struct sumac_conversion conversion = by_fields(&from, &to);
  conversion.saturate = (int16_t)value;
  return conversion;
}

/* The way back from store_empty_as_nan(). */
static struct sumac_conversion load_nan_as_empty(const struct sumac_choice *choice,
                                                 const struct sumac_record *from) {
  const struct sumac_record to = kernel_result(choice);
  struct sumac_conversion conversion = by_fields(from, &to);
  test_emptiness(&conversion, SUMAC_EMPTY_IF_NAN, from);
  conversion.empty.fillers[0] =
      sumac_locates(row_of(choice)) ? SUMAC_FILL_NO_INDEX : SUMAC_FILL_INF;
  conversion.empty.fillers[1] =
      sumac_locates(row_of(choice)) && row_of(choice)->combine == SUMAC_COMBINE_LEAST
          ? SUMAC_FILL_INF
          : SUMAC_FILL_MINUS_INF;
  return conversion;
}

static struct sumac_conversion load_results(const struct sumac_choice *choice, sumac_type given,
                                            bool skip_nan) {
  if (choice->kernels->exact)
    return sumac_make_conversion(given, SUMAC_F64);
  if (row_of(choice)->result == SUMAC_RESULT_FLAG)
    return sumac_make_conversion(given, SUMAC_TRUTH);
  const struct sumac_record own = sumac_builtin_result(choice->op->builtin, choice->input);
  const struct sumac_record from = own.count > 1 ? own : lone(given);
  const struct sumac_record to = kernel_result(choice);
  if (skip_nan && has_ends(row_of(choice)))
    return load_nan_as_empty(choice, &from);
  const sumac_type value = own.fields[0].type;
  if (own.count > 1 || given == value || !sumac_is_integer(value) || !sumac_picks(row_of(choice)))
    return convert_records(&from, &to);
  /* Wrapping would turn a large bound into a small one. */
  struct sumac_conversion conversion = by_fields(&from, &to);
  conversion.saturate = (int16_t)value;
  return conversion;
}

/* From the public accumulators to those of the kernels that the output has chosen. */
static struct sumac_conversion load_accumulators(const struct sumac_choice *usual,
                                                 const struct sumac_choice *choice) {
  const int to_size = choice->kernels->accumulator_size;
  if (usual->kernels == choice->kernels)
    return sumac_copy_of(to_size);
  if (choice->builtin == row_of(usual)->wrapping)
    return sumac_make_conversion(SUMAC_U64, SUMAC_U32);
  if (row_of(choice)->narrow)
    return row_of(choice)->narrow->widen;
  if (!fits_input(row_of(choice)))
    return sumac_copy_of(to_size);
  /* These accumulators are results. */
  const struct sumac_record from =
      has_spare_end(choice) ? kernel_result(usual) : wanted_fields(usual);
  const struct sumac_record to = kernel_result(choice);
  return convert_records(&from, &to);
}

static sumac_status choose_accumulators(const struct sumac_choice *choice,
                                        const sumac_options *options,
                                        struct sumac_conversion *load) {
  const sumac_type given = options->initial.type;
  struct sumac_choice usual;
  const sumac_status status = sumac_choose(
      choice->op, choice->op->expression_rank ? SUMAC_INDICES : choice->input, options, &usual);
  if (status)
    return status;
  sumac_choose_bounds(&usual);
  if (sumac_is_accumulator(&usual, given))
    *load = load_accumulators(&usual, choice);
  else if (!choice->builtin && sumac_converts(given, choice->op->accumulator_type))
    *load = sumac_make_conversion(given, choice->op->accumulator_type);
  else
    return sumac_fail(SUMAC_ERROR_ARGUMENT,
                      "initial: its type is %s of %zu bytes, but it must hold accumulators of %s; "
                      "sumac_accumulator_type() gives their type",
                      sumac_type_name(given), sumac_type_size(given), choice->op->name);
  return SUMAC_OK;
}

sumac_status sumac_check_initial_type(const struct sumac_choice *choice, sumac_type given) {
  const sumac_type result = sumac_result_of(choice);
  if (!sumac_converts(given, result))
    return sumac_fail(SUMAC_ERROR_ARGUMENT,
                      "initial: its type is %s, which does not convert to the %s that %s gives",
                      sumac_type_name(given), sumac_type_name(result), choice->op->name);
  return SUMAC_OK;
}

sumac_status sumac_choose_load(const struct sumac_choice *choice, const sumac_options *options,
                               const struct sumac_operator *bound, struct sumac_task *task) {
  task->fold.resumes = choice->builtin && !(options->flags & SUMAC_INITIAL_ACCUMULATOR);
  if (!task->fold.resumes)
    return choose_accumulators(choice, options, &task->ports[SUMAC_INITIAL].conversion);
  if (!bound->op.resume)
    return sumac_fail(SUMAC_ERROR_UNSUPPORTED,
                      "initial: %s cannot resume from a result, only from an accumulator",
                      choice->op->name);
  const sumac_type given = options->initial.type;
  const sumac_status status = sumac_check_initial_type(choice, given);
  if (!status)
    task->ports[SUMAC_INITIAL].conversion = load_results(choice, given, task->fold.skip_nan);
  return status;
}
