/* Several reductions of f32 or of f64 that share one pass over the reduced space of a plan. */
#pragma once

#include <sumac/detail/descriptor.h>

/* A lane of a warp looks after each operand and each term, and all of it is one device constant. */
enum { SUMAC_PASS_OPERANDS = 24, SUMAC_PASS_TERMS = 24 };

struct sumac_pass_term {
  const sumac_op *kernels;
  const sumac_op *opposite;         /* of a minimum or a maximum: the other's kernels */
  uint8_t inputs[SUMAC_MAX_INPUTS]; /* numbers of operands; a square has the same one twice */
  uint8_t factors;
  bool absolute; /* the first factor loses its sign */
  enum { SUMAC_PASS_ADD, SUMAC_PASS_LEAST, SUMAC_PASS_GREATEST } combine;
  int slot; /* its place in the port SUMAC_OUT */
};

/* The operands are too many for ports. They are all where the pass runs. */
struct sumac_pass {
  sumac_type type;
  /* The mask, unless this is SUMAC_NO_TYPE, is operand number `operand_count`. */
  sumac_type mask_type;
  bool skip_nan;
  bool in_double; /* the results are doubles, so nothing may be rounded to a float */
  int operand_count, term_count;
  const void *operands[SUMAC_PASS_OPERANDS];
  struct sumac_pass_term terms[SUMAC_PASS_TERMS];
  int64_t steps[SUMAC_MAX_RANK][SUMAC_PASS_OPERANDS]; /* along each axis of the plan, in elements */
};

/* Whether every operand, the mask aside, is adjacent along the first axis. */
static inline bool sumac_has_dense_rows(const struct sumac_pass *pass) {
  for (int i = 0; i < pass->operand_count; i++)
    if (pass->steps[0][i] != 1)
      return false;
  return true;
}
