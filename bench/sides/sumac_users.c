/* Operators and fused expressions as a user writes them, with no help from the built-in kernels. */
#include "sumac.h"

#include <math.h>
#include <sumac/operators.h>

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
  if (c->via == BENCH_LAMBDA)
    return single ? NULL : bench_run_lambda;
  if (c->via == BENCH_USER)
    return single ? user_operator_f32 : user_operator_f64;
  return single ? fused_expression_f32 : fused_expression_f64;
}
