/* Template: an expression that feeds the built-in operator FUSED_OP from the operands. */
#define FUSED_(suffix) SUMAC_PASTE(FUSED_OP, suffix)

static inline FUSED_(point) FUSED_(fused_at)(int64_t i, const struct operands *operands) {
  FUSED_(point) point;
  for (int input = 0; input < FUSED_(inputs); input++)
    point.operand[input] = ((const FUSED_(input) *)(input ? operands->y : operands->x))[i];
  return point;
}
#define SUMAC_EXPRESSION_NAME SUMAC_JOIN(FUSED_OP, _fused)
#define SUMAC_EXPRESSION_OP FUSED_OP
#define SUMAC_EXPRESSION_RANK 1
#define SUMAC_EXPRESSION_ARGUMENTS struct operands
#define SUMAC_EXPRESSION_POINTERS x, y
#define SUMAC_EXPRESSION_SHAPES SUMAC_SHAPE_FLAT
#include <sumac/define_expression.h>

static sumac_status FUSED_(in_expression)(const struct operands *operands, void *result) {
  return FUSED_(fused_reduce)(NULL, operands->n, operands, result);
}

#undef FUSED_
#undef FUSED_OP
