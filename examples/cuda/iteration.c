#include "iteration.h"

#include <sumac/operators.h>

/* ap = A p, and p . ap */
static inline double apply_at(int64_t i, const struct solver *s) {
  const uint32_t side = s->side;
  const uint32_t row = (uint32_t)i / side;
  const uint32_t column = (uint32_t)i - row * side;
  const double *p = s->p + i;
  const double centre = *p;
  const double ap = 4 * centre - (column > 0 ? p[-1] : 0) - (column + 1 < side ? p[1] : 0) -
                    (row > 0 ? p[-(int64_t)side] : 0) - (row + 1 < side ? p[side] : 0);
  s->ap[i] = ap;
  return centre * ap;
}
#define SUMAC_EXPRESSION_NAME apply
#define SUMAC_EXPRESSION_OP sumac_sum_f64
#define SUMAC_EXPRESSION_RANK 1
#define SUMAC_EXPRESSION_ARGUMENTS struct solver
#define SUMAC_EXPRESSION_POINTERS p, ap
#include <sumac/define_expression.h>

/* x += alpha p, r -= alpha ap, and r . r */
static inline double step_at(int64_t i, const struct solver *s) {
  const double alpha = *s->rr / *s->pap;
  const double x = s->x[i] + alpha * s->p[i];
  const double r = s->r[i] - alpha * s->ap[i];
  s->x[i] = x;
  s->r[i] = r;
  return r * r;
}
#define SUMAC_EXPRESSION_NAME step
#define SUMAC_EXPRESSION_OP sumac_sum_f64
#define SUMAC_EXPRESSION_RANK 1
#define SUMAC_EXPRESSION_ARGUMENTS struct solver
#define SUMAC_EXPRESSION_POINTERS x, r, p, ap, rr, pap
#include <sumac/define_expression.h>

/* p = r + beta p. It has no operator, so it is a for-each. */
static inline void turn_at(int64_t i, const struct solver *s) {
  s->p[i] = s->r[i] + *s->next_rr / *s->rr * s->p[i];
}
#define SUMAC_EXPRESSION_NAME turn
#define SUMAC_EXPRESSION_RANK 1
#define SUMAC_EXPRESSION_ARGUMENTS struct solver
#define SUMAC_EXPRESSION_POINTERS p, r, rr, next_rr
#include <sumac/define_expression.h>

sumac_status iterate(sumac_queue *q, struct solver *solver) {
  const int64_t n = (int64_t)solver->side * solver->side;
  sumac_status status = apply_reduce(q, n, solver, solver->pap);
  if (status == SUMAC_OK)
    status = step_reduce(q, n, solver, solver->next_rr);
  if (status == SUMAC_OK)
    status = turn_for_each(q, n, solver);
  double *const rr = solver->next_rr;
  solver->next_rr = solver->rr;
  solver->rr = rr;
  return status;
}
