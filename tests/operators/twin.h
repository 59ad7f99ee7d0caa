/* Several files define a static operator `twin` from this, each with its own TWIN_FACTOR. */
#include "support/device.h"

static inline int32_t twin_identity(void) { return 0; }
static inline int32_t twin_lift(int32_t x, int64_t index) {
  (void)index;
  return TWIN_FACTOR * x;
}
static inline int32_t twin_combine(int32_t a, int32_t b) { return a + b; }
static inline int32_t twin_finish(int32_t all) { return all; }
#define SUMAC_OP_NAME twin
#define SUMAC_OP_INPUT int32_t
#define SUMAC_OP_ACCUMULATOR int32_t
#define SUMAC_OP_RESULT int32_t
#define SUMAC_OP_COMMUTES 1
#define SUMAC_OP_SHAPES SUMAC_SHAPE_FLAT
#include <sumac/define_op.h>

static inline void check_twin(sumac_queue *q) {
  int32_t sum;
  assert_ok(twin_reduce(q, (const int32_t[]){1, 2, 3}, 3, &sum));
  assert_int_equal(sum, 6 * TWIN_FACTOR);
}
