/* The operator of an expression that has none. */
#ifndef SUMAC_DETAIL_OPS_NOTHING_H
#define SUMAC_DETAIL_OPS_NOTHING_H

#include <sumac/detail/names.h>
#include <sumac/types.h>

#define SUMAC_OP_NAME sumac_nothing
#define SUMAC_OP_INPUT uint8_t
#define SUMAC_OP_ACCUMULATOR uint8_t
#define SUMAC_OP_RESULT uint8_t
#define SUMAC_OP_COMMUTES 1
#define SUMAC_OP_USES_INDEX 0
#define SUMAC_OP_SHAPES SUMAC_SHAPE_NONE
SUMAC_INLINE uint8_t sumac_nothing_identity(void) { return 0; }
SUMAC_INLINE uint8_t sumac_nothing_lift(uint8_t x, int64_t index) {
  return (void)x, (void)index, 0;
}
SUMAC_INLINE uint8_t sumac_nothing_combine(uint8_t left, uint8_t right) {
  return (void)left, (void)right, 0;
}
SUMAC_INLINE uint8_t sumac_nothing_finish(uint8_t all) { return (void)all, 0; }
#include <sumac/define_op.h>

#endif
