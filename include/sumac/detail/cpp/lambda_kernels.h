/* Template: the class of a lambda's kernels, for SUMAC_INSTANCE_RANK and SUMAC_INSTANCE_EXACT. It
 * is to C++ what <sumac/detail/expression.h> is to C. */
#define SUMAC_EXPRESSION_NAME lambda
#define SUMAC_INSTANCE_NAME lambda
#define SUMAC_INSTANCE_SHAPES SUMAC_SHAPE_FLAT

template <class Algebra, class Body>
struct kernels<Algebra, Body, SUMAC_INSTANCE_RANK, SUMAC_INSTANCE_EXACT> {
  using lambda_parameters = Body;
  enum { lambda_op_arguments_offset = (sizeof(Body) + 15) / 16 * 16 };

  SUMAC_INLINE SUMAC_POINT lambda_value(sumac_cursor cursor, const Body *body) {
#if SUMAC_INSTANCE_RANK == 1
    return {{ body->at(cursor.at[SUMAC_X]) }};
#elif SUMAC_INSTANCE_RANK == 2
    return {{ body->at(cursor.at[SUMAC_Y], cursor.at[SUMAC_X]) }};
#else
    return {{body->at(cursor.at[SUMAC_Z], cursor.at[SUMAC_Y], cursor.at[SUMAC_X])}};
#endif
  }

#include <sumac/detail/kernels.h>
};

#undef SUMAC_EXPRESSION_NAME
#undef SUMAC_INSTANCE_NAME
