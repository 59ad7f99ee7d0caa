/* Operators and fused expressions as a user writes them, with no help from the built-in kernels. */
#include "sumac.h"

#include <math.h>
#include <sumac/operators.h>

struct limit {
  const float *x;
  float threshold;
};

static inline bool above_at(int64_t i, const struct limit *limit) {
  return limit->x[i] > limit->threshold;
}
#define SUMAC_EXPRESSION_NAME above
#define SUMAC_EXPRESSION_IS_PREDICATE
#define SUMAC_EXPRESSION_RANK 1
#define SUMAC_EXPRESSION_ARGUMENTS struct limit
#define SUMAC_EXPRESSION_POINTERS x
#include <sumac/define_expression.h>

static const char *select_above(bench_case *c) {
  const bench_arguments *a = &bench_sumac;
  const struct limit limit = {c->operands[0].memory, (float)c->operands[1].threshold};
  const sumac_options *options = SUMAC_OPTIONS(.arguments = &limit);
  const sumac_predicate *above = above_predicate();
  return bench_failure(
      c->partitions
          ? sumac_partition_if(a->queue, a->inputs[0], above, a->out, a->rest, c->result, options)
          : sumac_select_if(a->queue, a->inputs[0], above, a->out, c->result, options));
}

#define ELEMENT float
#define NAMED(name) name##_f32
#include "sumac_user_expressions.h"
#include "sumac_user_operators.h"
#undef ELEMENT
#undef NAMED

#define ELEMENT double
#define NAMED(name) name##_f64
#include "sumac_user_expressions.h"
#include "sumac_user_operators.h"

bench_call bench_prepare_users(const bench_case *c) {
  if (c->type != SUMAC_F32 && c->type != SUMAC_F64)
    return NULL;
  bool single = c->type == SUMAC_F32;
  if (c->kind == BENCH_SELECT)
    return !single ? NULL : c->via == BENCH_LAMBDA ? bench_select_by_lambda : select_above;
  if (c->via == BENCH_LAMBDA)
    return single ? NULL : bench_run_lambda;
  if (c->via == BENCH_USER)
    return single ? user_operator_f32 : user_operator_f64;
  return single ? fused_expression_f32 : fused_expression_f64;
}
