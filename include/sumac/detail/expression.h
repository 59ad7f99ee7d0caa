/* Template: the kernels of a fused expression under one operator. Included by
 * <sumac/define_expression.h>, which defines SUMAC_OP_NAME and SUMAC_INSTANCE_NAME. */
#define SUMAC_INSTANCE_SHAPES (SUMAC_EXPRESSION_SHAPES)
#define SUMAC_INSTANCE_RANK (SUMAC_EXPRESSION_RANK)
#if SUMAC_PASTE(SUMAC_IS_EXACT, SUMAC_EXPRESSION_OP)
#define SUMAC_INSTANCE_EXACT 1
#else
#define SUMAC_INSTANCE_EXACT 0
#endif

#include <sumac/detail/parameters.h>

SUMAC_ASSERT(SUMAC_INSTANCE_SHAPES > 0 &&
                 !(SUMAC_INSTANCE_SHAPES & ~(SUMAC_SHAPE_ALL | SUMAC_SHAPE_BY_INDEX)),
             "SUMAC_EXPRESSION_SHAPES must be made of SUMAC_SHAPE_ bits");
SUMAC_ASSERT(SUMAC_OPERATOR(builtin) != 0 || !(SUMAC_INSTANCE_SHAPES & SUMAC_SHAPE_BY_INDEX),
             "SUMAC_EXPRESSION_SHAPES: only a built-in operator can reduce by index");
SUMAC_ASSERT(!SUMAC_INSTANCE_EXACT || !(SUMAC_INSTANCE_SHAPES & SUMAC_SHAPE_SCAN),
             "SUMAC_EXPRESSION_SHAPES: an exact operator cannot scan");

#ifdef SUMAC_EXPRESSION_OP_ARGUMENTS
SUMAC_ASSERT(_Generic(((SUMAC_INSTANCE(parameters) *)0)->SUMAC_EXPRESSION_OP_ARGUMENTS,
                 SUMAC_OPERATOR(arguments): 1,
                 default: 0),
             "SUMAC_EXPRESSION_OP_ARGUMENTS must name a member of the operator's argument type");
enum {
  SUMAC_INSTANCE(op_arguments_offset) =
      offsetof(SUMAC_INSTANCE(parameters), SUMAC_EXPRESSION_OP_ARGUMENTS)
};
#else
SUMAC_ASSERT(SUMAC_OPERATOR(builtin) != 0 || SUMAC_OPERATOR(arguments_size) == 0,
             "the operator has arguments: name their member in SUMAC_EXPRESSION_OP_ARGUMENTS");
enum { SUMAC_INSTANCE(op_arguments_offset) = (sizeof(SUMAC_INSTANCE(parameters)) + 15) / 16 * 16 };
#endif

SUMAC_INLINE SUMAC_POINT SUMAC_INSTANCE(value)(struct sumac_cursor cursor,
                                               const SUMAC_INSTANCE(parameters) * parameters) {
#if SUMAC_INSTANCE_RANK == 1
#define SUMAC_COORDINATES cursor.at[SUMAC_X]
#elif SUMAC_INSTANCE_RANK == 2
#define SUMAC_COORDINATES cursor.at[SUMAC_Y], cursor.at[SUMAC_X]
#else
#define SUMAC_COORDINATES cursor.at[SUMAC_Z], cursor.at[SUMAC_Y], cursor.at[SUMAC_X]
#endif
#define SUMAC_EVALUATE SUMAC_PASTE(SUMAC_EXPRESSION_NAME, at)(SUMAC_COORDINATES, parameters)
#ifdef SUMAC_EXPRESSION_HAS_NO_RESULT
  SUMAC_ASSERT(__builtin_types_compatible_p(__typeof__(SUMAC_EVALUATE), void),
               "define SUMAC_EXPRESSION_OP, or have NAME_at return void");
  SUMAC_EVALUATE;
  const SUMAC_INPUT value = 0;
#else
  SUMAC_AUTO value = SUMAC_EVALUATE;
#endif
#undef SUMAC_EVALUATE
#undef SUMAC_COORDINATES
  SUMAC_ASSERT(
      _Generic(value, SUMAC_INPUT: SUMAC_OPERATOR(inputs) == 1, SUMAC_POINT: 1, default: 0),
      "NAME_at must return the input type of SUMAC_EXPRESSION_OP, or its _point for several");
  SUMAC_POINT point;
  __builtin_memcpy(&point, &value, sizeof point);
  return point;
}

#include <sumac/detail/kernels.h>
