/* What a user's functions may do, and where else they serve. This file is built at -O0 too. */
#define TWIN_FACTOR 3
#include "twin.h"

#include "support/cuda.h"
#include <math.h>

enum { N = 3001 };

TEST(a_static_operator_of_the_same_name_keeps_its_own_too) { check_twin(NULL); }

/* The logarithm of a sum of exponentials, of sqrt(x). */
static inline double softmax_identity(void) { return 0; }
static inline double softmax_lift(double x, int64_t index) {
  (void)index;
  int exponent;
  const double fraction = frexp(x, &exponent);
  return exp(sqrt(fabs(ldexp(fraction, exponent))));
}
static inline double softmax_combine(double a, double b) { return a + b; }
static inline double softmax_finish(double all) { return log(all); }
#define SUMAC_OP_NAME softmax
#define SUMAC_OP_INPUT double
#define SUMAC_OP_ACCUMULATOR double
#define SUMAC_OP_RESULT double
#define SUMAC_OP_COMMUTES 1
#define SUMAC_OP_SHAPES SUMAC_SHAPE_FLAT
#include <sumac/define_op.h>

TEST(functions_may_call_the_maths_library) {
  static double x[N];
  double all = 0, result;
  for (int i = 0; i < N; i++) {
    x[i] = i % 17 - 8;
    all += exp(sqrt(fabs(x[i])));
  }
  assert_ok(softmax_reduce(NULL, x, N, &result));
  assert_true(fabs(result - log(all)) < 1e-12);

  x[5] = NAN;
  all -= exp(sqrt(3));
  assert_ok(sumac_reduce(NULL, softmax_op(), SUMAC_ARRAY(x, N), SUMAC_SCALAR(&result),
                         SUMAC_OPTIONS(.flags = SUMAC_SKIP_NAN)));
  assert_true(fabs(result - log(all)) < 1e-12);
}

/* No compiler can keep this local in registers, or prove that no other thread reads it. */
static inline int32_t through_a_local(int32_t x, int32_t *volatile *published) {
  int32_t multiples[4] = {0, x, 2 * x, 3 * x};
  *published = multiples;
  const int32_t chosen = (*published)[x & 3];
  *published = NULL;
  return chosen;
}

struct board {
  int32_t **slots;
};

static inline int32_t escape_at(int64_t i, const struct board *board) {
  return through_a_local((int32_t)i, &board->slots[i]);
}
#define SUMAC_EXPRESSION_NAME escape
#define SUMAC_EXPRESSION_OP twin
#define SUMAC_EXPRESSION_RANK 1
#define SUMAC_EXPRESSION_ARGUMENTS struct board
#define SUMAC_EXPRESSION_POINTERS slots
#include <sumac/define_expression.h>

TEST(a_local_may_escape) {
  static int32_t *slots[N];
  const mirror m = mirror_begin((void *)slots, sizeof slots);
  int32_t sum, expected = 0;
  for (int i = 0; i < N; i++)
    expected += TWIN_FACTOR * i * (i & 3);
  assert_ok(escape_reduce(NULL, N, &(struct board){slots}, &sum));
  assert_int_equal(sum, expected);
  mirror_end(&m);
}

/* What OpenMP's device runtime brings into this program's image, for that local and for the
 * reduction clauses, must not pass for variables of the program's. */
TEST(a_kernel_beside_the_device_runtime_can_be_captured) {
  enum { POINTS = 4 };
  use_gpu(0);
  if (!runs_ahead())
    skip_because("calls go through libomptarget");
  void *stream = make_stream();
  sumac_queue *q = NULL;
  struct {
    int32_t *slots[POINTS], sum;
  } *on_gpu = NULL;
  assert_ok(sumac_queue_on_stream(stream, &q));
  assert_ok(sumac_alloc(q, sizeof *on_gpu, (void **)&on_gpu));
  assert_false(cuda.begin_capture(stream, 0));
  assert_ok(escape_reduce(q, POINTS, &(struct board){on_gpu->slots}, &on_gpu->sum));
  void *executable = end_capture(stream);
  assert_false(cuda.launch_graph(executable, stream));
  int32_t sum = 0;
  assert_ok(sumac_copy(q, &sum, &on_gpu->sum, sizeof sum));
  assert_ok(sumac_free(q, on_gpu));
  /* The stand-in driver runs no real kernel. */
  assert_true(stand_in() || sum == TWIN_FACTOR * (1 + 4 + 9));
  assert_false(cuda.destroy_executable(executable));
  assert_ok(sumac_queue_destroy(q));
}

TEST(an_operator_serves_in_a_reduction_clause) {
  int32_t sum = twin_identity();
#pragma omp target teams distribute parallel for if (target : backend_is_device())                 \
    reduction(twin : sum)
  for (int i = 0; i < N; i++)
    sum = twin_combine(sum, twin_lift(i, i));
  assert_int_equal(sum, TWIN_FACTOR * N * (N - 1) / 2);
}

struct warps {
  int32_t *sums;
};

SUMAC_INLINE void eights(const struct warps *warps) {
  const int thread = sumac_thread_id();
  warps->sums[thread] = twin_finish(twin_warp_inclusive_scan(twin_lift(thread, thread), 8, 8));
}
#define SUMAC_KERNEL_NAME eights
#define SUMAC_KERNEL_ARGUMENTS struct warps
#include <sumac/define_kernel.h>

TEST(an_operator_serves_in_a_warp) {
  int32_t sums[64] = {0};
  const mirror m = mirror_begin(sums, sizeof sums);
  assert_ok(eights_launch(m.copy ? 0 : omp_get_initial_device(), 1, COUNT_OF(sums), 0,
                          &(struct warps){m.copy ? m.copy : sums}));
  mirror_fetch(&m);
  mirror_end(&m);
  for (int i = 0; i < COUNT_OF(sums); i++)
    assert_int_equal(sums[i], (i % 8 ? sums[i - 1] : 0) + TWIN_FACTOR * i);
}
