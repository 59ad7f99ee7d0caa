/* A step of conjugate gradients: update the solution and the residual, and take the residual's dot
 * product with itself, in one pass over memory. */
#include <stdio.h>
#include <sumac/operators.h>

struct vectors {
  double *x, *r;
  const double *p, *ap;
  double alpha;
};

static inline double step_at(int64_t i, const struct vectors *v) {
  const double r = v->r[i] - v->alpha * v->ap[i];
  v->x[i] += v->alpha * v->p[i];
  v->r[i] = r;
  return r * r;
}
#define SUMAC_EXPRESSION_NAME step
#define SUMAC_EXPRESSION_OP sumac_sum_f64
#define SUMAC_EXPRESSION_RANK 1
#define SUMAC_EXPRESSION_ARGUMENTS struct vectors
#define SUMAC_EXPRESSION_POINTERS x, r, p, ap
#include <sumac/define_expression.h>

int main(void) {
  enum { N = 100000 };
  static double x[N], r[N], p[N], ap[N];
  for (int i = 0; i < N; i++) {
    r[i] = p[i] = 4;
    ap[i] = i % 2 ? 4 : 12;
  }

  double rr;
  sumac_status status;
#pragma omp target data map(tofrom : x, r) map(to : p, ap)
  status = step_reduce(NULL, N, &(struct vectors){x, r, p, ap, .alpha = 0.5}, &rr);
  if (status != SUMAC_OK) {
    fprintf(stderr, "%s\n", sumac_last_error());
    return 1;
  }

  int wrong = 0;
  for (int i = 0; i < N; i++)
    wrong += x[i] != 2 || r[i] != (i % 2 ? 2 : -2);
  printf("r . r = %g; %d elements are wrong\n", rr, wrong);
  return wrong != 0 || rr != 4 * N;
}
