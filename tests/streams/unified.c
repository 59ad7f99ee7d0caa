/* A program whose mappings leave no trace, on emulated devices. */
#include "support/harness.h"

#include <sumac/operators.h>

#pragma omp requires unified_shared_memory

struct on {
  const int32_t *x;
};

/* Only a device has teams of more than one thread. */
static inline int32_t team_at(int64_t i, const struct on *on) {
  return on->x[i] * sumac_team_size();
}
#define SUMAC_EXPRESSION_NAME team
#define SUMAC_EXPRESSION_OP sumac_max_i32
#define SUMAC_EXPRESSION_RANK 1
#define SUMAC_EXPRESSION_ARGUMENTS struct on
#define SUMAC_EXPRESSION_POINTERS x
#define SUMAC_EXPRESSION_SHAPES SUMAC_SHAPE_FLAT
#include <sumac/define_expression.h>

static int32_t team_size_on(sumac_executor executor) {
  int32_t x[] = {0, 0, 0};
#pragma omp target map(x)
  x[1] = 1;
  int32_t size = 0;
  sumac_queue *q = NULL;
  assert_ok(sumac_queue_create(&(sumac_queue_options){.executor = executor}, &q));
#pragma omp target data map(to : x)
  assert_ok(team_reduce(q, 3, &(struct on){x}, &size));
  assert_ok(sumac_queue_destroy(q));
  return size;
}

TEST(mapped_arrays_run_on_the_device) {
  assert_true(team_size_on(SUMAC_EXECUTOR_AUTO) > 1);
  assert_int_equal(team_size_on(SUMAC_EXECUTOR_CPU), 1);
}
