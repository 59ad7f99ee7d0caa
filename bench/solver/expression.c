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
