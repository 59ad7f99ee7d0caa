/* Choosing an operator's kernels for one call, and binding its arguments and initial value. */
#ifndef SUMAC_SRC_BIND_H
#define SUMAC_SRC_BIND_H

#include "src/task.h"

struct sumac_choice {
  const sumac_op *op; /* as the caller gave it */
  sumac_type input;   /* of the elements; for an expression, of its values */
  int builtin;        /* whose kernels run, once weights and the output have had their say */
  sumac_type working; /* the type that they stand for */
  const sumac_op *kernels;
  /* The option that supplies each input after x. */
  enum sumac_source { SUMAC_FROM_X, SUMAC_FROM_Y, SUMAC_FROM_WEIGHTS } sources[SUMAC_MAX_INPUTS];
};

/* The first step of sumac_choose(): which operator runs, and on which inputs, but not yet a
 * built-in one's kernels. False if it has weights and takes none. */
bool sumac_begin_choice(const sumac_op *op, sumac_type input, bool weighted,
                        struct sumac_choice *choice);

/* Chooses the kernels for every shape, whose accumulators are the public ones. Refuses an operator
 * that lacks the type, and options that it has no use for. */
sumac_status sumac_choose(const sumac_op *op, sumac_type input, const sumac_options *options,
                          struct sumac_choice *choice);

/* Lets the type of the output, which it checks, pick other kernels. */
sumac_status sumac_choose_for_output(struct sumac_choice *choice, sumac_type out, bool scan);

/* Takes the input type's own kernels for one contiguous array, if it has any. */
void sumac_choose_contiguous(struct sumac_choice *choice);

/* From the bound kernels' results to outputs of a checked type. */
struct sumac_conversion sumac_choose_store(const struct sumac_choice *choice,
                                           const struct sumac_operator *bound, sumac_type out);

/* `out` is the output's type, or SUMAC_NO_TYPE if there are no results to write. */
void sumac_bind(const struct sumac_choice *choice, const sumac_options *options, sumac_type out,
                struct sumac_operator *bound);

/* For sumac_finish(), which cannot change kernels: lets an f64 output have a narrow type's norm
 * without its passing through f32. */
void sumac_widen_norm(const struct sumac_choice *choice, sumac_type out,
                      struct sumac_operator *bound, struct sumac_conversion *store);

/* Turns options->initial into an accumulator of the bound kernels. */
sumac_status sumac_bind_initial(const struct sumac_choice *choice, const sumac_options *options,
                                const struct sumac_operator *bound, sumac_any_value *initial);

#endif
