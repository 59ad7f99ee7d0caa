/* An operator of another project's own, which calls <math.h>.
 *
 *   operator with-kernels|without-kernels    says how it was built, and so what a device must do */
#include "expect.h"
#include <math.h>
#include <string.h>

struct range {
  double low, high;
};

/* The width of the range of exp(x). */
static inline struct range span_identity(void) { return (struct range){INFINITY, -INFINITY}; }
static inline struct range span_lift(double x, int64_t index) {
  (void)index;
  return (struct range){exp(x), exp(x)};
}
static inline struct range span_combine(struct range a, struct range b) {
  return (struct range){fmin(a.low, b.low), fmax(a.high, b.high)};
}
static inline double span_finish(struct range a) { return a.high - a.low; }

#define SUMAC_OP_NAME span
#define SUMAC_OP_INPUT double
#define SUMAC_OP_ACCUMULATOR struct range
#define SUMAC_OP_RESULT double
#define SUMAC_OP_COMMUTES 1
#include <sumac/define_op.h>

enum { N = 10007 };
static double x[N];

static void expect_span(sumac_queue *q, const double *values) {
  double span = 0;
  EXPECT_OK(span_reduce(q, values, N, &span));
  EXPECT(fabs(span - (exp(2) - exp(-1))) < 1e-12);
}

int main(int argc, char **argv) {
  EXPECT(argc == 2);
  x[17] = 2;
  x[N - 1] = -1;
  expect_span(NULL, x);

  if (sumac_device_check(0) != SUMAC_OK) {
    puts("Skipped the part that needs a device.");
    return 0;
  }
  void *copy = NULL;
  EXPECT_OK(sumac_alloc(NULL, sizeof x, &copy));
  EXPECT_OK(sumac_copy(NULL, copy, x, sizeof x));
  if (strcmp(argv[1], "with-kernels") == 0) {
    expect_span(NULL, copy);
  } else {
    double span = 0;
    EXPECT(span_reduce(NULL, copy, N, &span) == SUMAC_ERROR_UNSUPPORTED);
    EXPECT(strstr(sumac_last_error(), "sumac_add_kernels") != NULL);
  }
  EXPECT_OK(sumac_free(NULL, copy));
  return 0;
}
