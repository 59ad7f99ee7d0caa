/* Several reductions of f32 or of f64 that share one pass over a box. */
#ifndef SUMAC_API_MANY_H
#define SUMAC_API_MANY_H

#include "src/run/queue.h"

/* A lane of a warp looks after each operand and each term, and all of it is one device constant. */
enum { SUMAC_PASS_OPERANDS = 24, SUMAC_PASS_TERMS = 24 };

struct sumac_pass_term {
  /* Those of a sum, dot, weighted dot, asum, weighted asum, sumsq, min, max or absmax. */
  const sumac_op *kernels;
  uint8_t inputs[SUMAC_MAX_INPUTS]; /* numbers of operands */
};

struct sumac_pass {
  sumac_type type;
  /* The mask, unless this is SUMAC_NO_TYPE, is operand number `operand_count`. */
  sumac_type mask_type;
  bool skip_nan;
  bool in_double; /* the results are doubles, so nothing may be rounded to a float */
  int operand_count, term_count;
  const void *operands[SUMAC_PASS_OPERANDS];
  struct sumac_pass_term terms[SUMAC_PASS_TERMS];

  /* At least one axis, the fastest first. Steps are in elements. */
  int rank;
  int64_t count;
  int64_t extents[SUMAC_MAX_RANK];
  int64_t steps[SUMAC_MAX_RANK][SUMAC_PASS_OPERANDS];
};

/* Sets the axes of a pass that has its count, from a view of each operand and of the mask. */
void sumac_plan_pass(struct sumac_pass *pass, const sumac_view *const *views);

/* Runs a pass whose operands are all on the executor. */
sumac_status sumac_run_pass(struct sumac_workspace *workspace, int executor,
                            const struct sumac_pass *pass, double *results);

/* Whether every operand, the mask aside, is adjacent along the first axis. */
static inline bool sumac_has_dense_rows(const struct sumac_pass *pass) {
  for (int i = 0; i < pass->operand_count; i++)
    if (pass->steps[0][i] != 1)
      return false;
  return true;
}

#endif
