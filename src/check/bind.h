/* Choosing an operator's kernels for one call, and binding its arguments. */
#pragma once

#include "src/core/task.h"
#include "src/ops/builtins.h"

struct sumac_choice {
  const sumac_op *op; /* as the caller gave it */
  sumac_type input;   /* of the elements; for an expression, of its values */
  int builtin;        /* whose kernels run, once weights and the output have had their say */
  sumac_type working; /* the type that they stand for */
  const sumac_op *kernels;
  bool
      in_double; /* a narrow type's kernels, whose accumulators become results by way of no float */
  /* The option that supplies each input after x. */
  enum sumac_source sources[SUMAC_MAX_INPUTS];
};

/* The first step of sumac_choose(): which operator runs, and on which inputs, but not yet a
 * built-in one's kernels. False if it has weights and takes none. */
bool sumac_begin_choice(const sumac_op *op, sumac_type input, bool weighted,
                        struct sumac_choice *choice);

/* Refuses missing arguments, and options that an operator or a predicate has no use for. */
sumac_status sumac_check_operator_options(const sumac_op *op, const sumac_options *options);

/* Chooses the kernels for every shape. Refuses an operator
 * that lacks the type, and options that it has no use for. */
sumac_status sumac_choose(const sumac_op *op, sumac_type input, const sumac_options *options,
                          struct sumac_choice *choice);

/* Refuses a type that cannot receive the operator's result. */
sumac_status sumac_check_output(const struct sumac_choice *choice, sumac_type out);

/* Lets the type of the output, which it checks, pick other kernels for a call of this shape. */
sumac_status sumac_choose_for_output(struct sumac_choice *choice, sumac_type out, int shape);

/* The same for sumac_finish(), whose accumulators have settled the kernels. */
sumac_status sumac_choose_for_finish(struct sumac_choice *choice, sumac_type out);

/* Lets a host's initial value enter a narrow type's accumulators with all its bits. */
void sumac_resume_in_double(struct sumac_choice *choice);

/* Takes the kernels of a type that holds the input, which may serve only some calls, in place of a
 * wider type's. False, with the choice spoilt, if there are none. */
bool sumac_choose_narrower(struct sumac_choice *choice, sumac_type type, sumac_type out);

/* Runs a float's min or max as minmax, whose accumulator tells no element from an infinite one.
 * Public accumulators are these, so that they are the same with and without SUMAC_SKIP_NAN. */
void sumac_choose_bounds(struct sumac_choice *choice);

/* The type of the operator's own result. */
sumac_type sumac_result_of(const struct sumac_choice *choice);

/* The input type whose result the bound kernels give. */
sumac_type sumac_finishing_type(const struct sumac_choice *choice);

/* Whether a view of this type holds the accumulators of the chosen kernels. */
bool sumac_is_accumulator(const struct sumac_choice *choice, sumac_type type);

/* `out` is the output's type, or SUMAC_NO_TYPE if there are no results to write. */
void sumac_bind(const struct sumac_choice *choice, const sumac_options *options, sumac_type out,
                struct sumac_operator *bound);
