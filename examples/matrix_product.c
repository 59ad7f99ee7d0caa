/* A product of 2 x 2 matrices, whose order matters. It solves the recurrence
 * u[i + 1] = c[i] * u[i] + u[i - 1], modulo 2^64, and its scan gives every step. */
#include <inttypes.h>
#include <stdio.h>

struct matrix {
  uint64_t a, b, c, d;
};

static inline struct matrix recurrence_identity(void) { return (struct matrix){1, 0, 0, 1}; }
static inline struct matrix recurrence_lift(uint64_t coefficient, int64_t index) {
  (void)index;
  return (struct matrix){coefficient, 1, 1, 0};
}
static inline struct matrix recurrence_combine(struct matrix x, struct matrix y) {
  return (struct matrix){x.a * y.a + x.b * y.c, x.a * y.b + x.b * y.d, x.c * y.a + x.d * y.c,
                         x.c * y.b + x.d * y.d};
}
/* From u[0] = 1 and u[-1] = 0. */
static inline uint64_t recurrence_finish(struct matrix all) { return all.a; }
#define SUMAC_OP_NAME recurrence
#define SUMAC_OP_INPUT uint64_t
#define SUMAC_OP_ACCUMULATOR struct matrix
#define SUMAC_OP_RESULT uint64_t
#define SUMAC_OP_COMMUTES 0
#define SUMAC_OP_SHAPES (SUMAC_SHAPE_FLAT | SUMAC_SHAPE_SCAN)
#include <sumac/define_op.h>

int main(void) {
  enum { N = 50000 };
  static uint64_t c[N], steps[N];
  for (int i = 0; i < N; i++)
    c[i] = 1 + (uint64_t)i % 9;

  uint64_t last;
  bool failed;
#pragma omp target data map(to : c) map(from : steps)
  failed = recurrence_reduce(NULL, c, N, &last) != SUMAC_OK ||
           sumac_inclusive_scan(NULL, recurrence_op(), SUMAC_ARRAY(c, N), SUMAC_ARRAY(steps, N),
                                NULL) != SUMAC_OK;
  if (failed) {
    fprintf(stderr, "%s\n", sumac_last_error());
    return 1;
  }

  uint64_t u = 1, previous = 0;
  int wrong = 0;
  for (int i = 0; i < N; i++) {
    const uint64_t next = c[i] * u + previous;
    previous = u;
    u = next;
    wrong += steps[i] != u;
  }
  printf("u[%d] = %" PRIu64 "; %d steps are wrong\n", N, last, wrong);
  return wrong != 0 || last != u;
}
