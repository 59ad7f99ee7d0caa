#include "expression.h"

#include <sumac/operators.h>

struct scaling {
  const float *x;
  float factor;
};

static inline float scaled_at(int64_t i, const struct scaling *s) { return s->factor * s->x[i]; }
#define SUMAC_EXPRESSION_NAME scaled
#define SUMAC_EXPRESSION_OP sumac_sum_f32
#define SUMAC_EXPRESSION_RANK 1
#define SUMAC_EXPRESSION_ARGUMENTS struct scaling
#define SUMAC_EXPRESSION_POINTERS x
#include <sumac/define_expression.h>

sumac_status bench_scaled_sum(const float *x, int64_t n, float factor, float *sum) {
  return scaled_reduce(NULL, n, &(struct scaling){x, factor}, sum);
}

static inline double updated_at(int64_t i, const struct bench_update *u) {
  u->x[i] += u->alpha * u->p[i];
  u->r[i] -= u->alpha * u->ap[i];
  return u->r[i] * u->r[i];
}
#define SUMAC_EXPRESSION_NAME updated
#define SUMAC_EXPRESSION_OP sumac_sum_f64
#define SUMAC_EXPRESSION_RANK 1
#define SUMAC_EXPRESSION_ARGUMENTS struct bench_update
#define SUMAC_EXPRESSION_POINTERS x, r, p, ap
#include <sumac/define_expression.h>

sumac_status bench_update_and_dot(const struct bench_update *update, int64_t n, double *sum) {
  return updated_reduce(NULL, n, update, sum);
}

static inline double entry_at(int64_t k, const struct bench_matrix *m) {
  return m->values[k] * m->x[m->columns[k]];
}
#define SUMAC_EXPRESSION_NAME entry
#define SUMAC_EXPRESSION_OP sumac_sum_f64
#define SUMAC_EXPRESSION_RANK 1
#define SUMAC_EXPRESSION_ARGUMENTS struct bench_matrix
#define SUMAC_EXPRESSION_POINTERS columns, values, x
#define SUMAC_EXPRESSION_SHAPES SUMAC_SHAPE_SEGMENTS
#include <sumac/define_expression.h>

sumac_status bench_sparse_product(const struct bench_matrix *matrix, int64_t rows, int64_t entries,
                                  double *y) {
  return sumac_reduce_segments(NULL, entry_op(), sumac_indices(1, &entries),
                               SUMAC_ARRAY(matrix->starts, rows + 1), SUMAC_ARRAY(y, rows),
                               SUMAC_OPTIONS(.arguments = matrix));
}
