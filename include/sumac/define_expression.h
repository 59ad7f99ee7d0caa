/* Feeds an operator from a function of the coordinates, with no array in between. Define the
 * parameters, then include this header; it undefines them. See docs/custom-operators.md.
 *
 *   SUMAC_EXPRESSION_NAME       the prefix, NAME below
 *   SUMAC_EXPRESSION_OP         an operator of <sumac/operators.h> or of <sumac/define_op.h>
 *   SUMAC_EXPRESSION_RANK       1, 2 or 3
 *   SUMAC_EXPRESSION_ARGUMENTS  a struct type
 *
 *   INPUT NAME_at(int64_t i, const ARGUMENTS *arguments);   or (j, i, ...), or (k, j, i, ...)
 *
 * The last coordinate runs fastest. The function runs once for each point, in any order, and may
 * write. It returns the operator's input type, or OP_point for an operator of several inputs.
 *
 * Optional:
 *   SUMAC_EXPRESSION_POINTERS      up to 16 members that point to arrays, separated by commas.
 *                                  The call runs where the first lives, and mapped ones become
 *                                  device addresses
 *   SUMAC_EXPRESSION_OP_ARGUMENTS  the member that holds a user's operator's own arguments
 *   SUMAC_EXPRESSION_SHAPES        as SUMAC_OP_SHAPES; the default is _FLAT | _AXES
 *
 * It defines, all static:
 *   NAME_op()                                             for the general calls, on sumac_indices()
 *   NAME_reduce(q, n, &arguments, &result)                for rank 1
 *   NAME_reduce(q, starts, extents, &arguments, &result)  for rank 2 and 3; starts may be NULL
 *
 * Without SUMAC_EXPRESSION_OP, NAME_at() returns void, and in place of those it defines:
 *   NAME_for_each(q, n, &arguments)                       for rank 1
 *   NAME_for_each(q, starts, extents, &arguments)         for rank 2 and 3
 *
 * With SUMAC_EXPRESSION_IS_PREDICATE defined in place of an operator and shapes, NAME_at() returns
 * bool, must not write, and may run more than once for a point. It then defines only:
 *   NAME_predicate()                                      for sumac_select_if() and the like
 */
#include <sumac/detail/members.h>
#include <sumac/sumac.h>

#if defined(__cplusplus)
#error "<sumac/define_expression.h> is C: give a lambda to sumac::transform_reduce()"
#elif !defined(SUMAC_EXPRESSION_NAME)
#error "define SUMAC_EXPRESSION_NAME before including <sumac/define_expression.h>"
#elif !defined(SUMAC_EXPRESSION_ARGUMENTS)
#error "define SUMAC_EXPRESSION_ARGUMENTS before including <sumac/define_expression.h>"
#elif SUMAC_EXPRESSION_RANK + 0 < 1 || SUMAC_EXPRESSION_RANK + 0 > 3
#error "define SUMAC_EXPRESSION_RANK as 1, 2 or 3 before including <sumac/define_expression.h>"
#elif defined(SUMAC_EXPRESSION_IS_PREDICATE) &&                                                    \
    (defined(SUMAC_EXPRESSION_OP) || defined(SUMAC_EXPRESSION_SHAPES))
#error "SUMAC_EXPRESSION_IS_PREDICATE goes with no operator and no shapes"
#elif defined(SUMAC_EXPRESSION_IS_PREDICATE)
#include <sumac/detail/predicate_expression.h>
#elif defined(SUMAC_EXPRESSION_OP) && !defined(SUMAC_SHAPE_ALL)
#error "SUMAC_EXPRESSION_OP is not defined yet: include <sumac/operators.h> or define it first"
#else

#ifndef SUMAC_EXPRESSION_OP
#include <sumac/detail/ops/nothing.h>
#define SUMAC_EXPRESSION_OP sumac_nothing
#define SUMAC_EXPRESSION_HAS_NO_RESULT
#endif
#ifndef SUMAC_EXPRESSION_SHAPES
#define SUMAC_EXPRESSION_SHAPES (SUMAC_SHAPE_FLAT | SUMAC_SHAPE_AXES)
#endif

/* Only minmax can tell a float's minimum or maximum of no elements from an infinite one. */
#define SUMAC_EXPRESSION_END_BITS SUMAC_PASTE(SUMAC_BITS_OF_END, SUMAC_EXPRESSION_OP)
#if SUMAC_EXPRESSION_END_BITS
#define SUMAC_OP_NAME SUMAC_JOIN(sumac_minmax_f, SUMAC_EXPRESSION_END_BITS)
#define SUMAC_INSTANCE_NAME SUMAC_PASTE(SUMAC_EXPRESSION_NAME, bounds)
#include <sumac/detail/expression.h>
#undef SUMAC_OP_NAME
#undef SUMAC_INSTANCE_NAME
#define SUMAC_INSTANCE_WITH_BOUNDS &SUMAC_INSTANCE(bounds_descriptor)
#endif
#undef SUMAC_EXPRESSION_END_BITS

#define SUMAC_OP_NAME SUMAC_EXPRESSION_OP
#define SUMAC_INSTANCE_NAME SUMAC_EXPRESSION_NAME
#include <sumac/detail/expression.h>
#undef SUMAC_INSTANCE_WITH_BOUNDS

#ifdef SUMAC_EXPRESSION_HAS_NO_RESULT
#define SUMAC_EXPRESSION_CALL SUMAC_INSTANCE(for_each)
#define SUMAC_EXPRESSION_RESULT
#else
#define SUMAC_EXPRESSION_CALL SUMAC_INSTANCE(reduce)
#define SUMAC_EXPRESSION_RESULT , SUMAC_RESULT *result
#endif

#if SUMAC_EXPRESSION_RANK == 1
SUMAC_INLINE sumac_status SUMAC_EXPRESSION_CALL(sumac_queue *q, int64_t n,
                                                const SUMAC_INSTANCE(parameters) *
                                                    arguments SUMAC_EXPRESSION_RESULT) {
  const int64_t *starts = NULL;
  const int64_t *extents = &n;
#else
SUMAC_INLINE sumac_status SUMAC_EXPRESSION_CALL(sumac_queue *q, const int64_t *starts,
                                                const int64_t *extents,
                                                const SUMAC_INSTANCE(parameters) *
                                                    arguments SUMAC_EXPRESSION_RESULT) {
#endif
  sumac_options options = {.size = sizeof options, .arguments = arguments};
  for (int axis = 0; starts && axis < SUMAC_EXPRESSION_RANK; axis++)
    options.origin[axis] = starts[axis];
  const sumac_op *op = SUMAC_INSTANCE(op)();
  const sumac_view indices = sumac_indices(SUMAC_EXPRESSION_RANK, extents);
#ifdef SUMAC_EXPRESSION_HAS_NO_RESULT
  return sumac_for_each(q, op, indices, &options);
#else
  const sumac_view out = {.data = result,
                          .type = sumac_result_type(op, SUMAC_INDICES),
                          .memory = SUMAC_MEMORY_UNMAPPED};
  return sumac_reduce(q, op, indices, out, &options);
#endif
}

#undef SUMAC_EXPRESSION_CALL
#undef SUMAC_EXPRESSION_RESULT
#endif

#undef SUMAC_EXPRESSION_NAME
#undef SUMAC_EXPRESSION_OP
#undef SUMAC_EXPRESSION_HAS_NO_RESULT
#undef SUMAC_EXPRESSION_IS_PREDICATE
#undef SUMAC_EXPRESSION_RANK
#undef SUMAC_EXPRESSION_ARGUMENTS
#undef SUMAC_EXPRESSION_POINTERS
#undef SUMAC_EXPRESSION_OP_ARGUMENTS
#undef SUMAC_EXPRESSION_SHAPES
#undef SUMAC_OP_NAME
#undef SUMAC_INSTANCE_NAME
