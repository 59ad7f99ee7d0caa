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
 */
#include <sumac/detail/members.h>
#include <sumac/sumac.h>

#if !defined(SUMAC_EXPRESSION_NAME)
#error "define SUMAC_EXPRESSION_NAME before including <sumac/define_expression.h>"
#elif !defined(SUMAC_EXPRESSION_OP)
#error "define SUMAC_EXPRESSION_OP before including <sumac/define_expression.h>"
#elif !defined(SUMAC_EXPRESSION_ARGUMENTS)
#error "define SUMAC_EXPRESSION_ARGUMENTS before including <sumac/define_expression.h>"
#elif SUMAC_EXPRESSION_RANK + 0 < 1 || SUMAC_EXPRESSION_RANK + 0 > 3
#error "define SUMAC_EXPRESSION_RANK as 1, 2 or 3 before including <sumac/define_expression.h>"
#elif !defined(SUMAC_DESCRIPTOR_VERSION)
#error "SUMAC_EXPRESSION_OP is not defined yet: include <sumac/operators.h> or define it first"
#else

#ifndef SUMAC_EXPRESSION_SHAPES
#define SUMAC_EXPRESSION_SHAPES (SUMAC_SHAPE_FLAT | SUMAC_SHAPE_AXES)
#endif

#define SUMAC_OP_(suffix) SUMAC_PASTE(SUMAC_EXPRESSION_OP, suffix)
#define SUMAC_SELF_(suffix) SUMAC_PASTE(SUMAC_EXPRESSION_NAME, suffix)
#define SUMAC_SELF_SHAPES (SUMAC_EXPRESSION_SHAPES)
#define SUMAC_SELF_RANK (SUMAC_EXPRESSION_RANK)
#if SUMAC_PASTE(SUMAC_IS_EXACT, SUMAC_EXPRESSION_OP)
#define SUMAC_SELF_EXACT 1
#else
#define SUMAC_SELF_EXACT 0
#endif

typedef SUMAC_EXPRESSION_ARGUMENTS SUMAC_SELF_(parameters);

_Static_assert(sizeof(SUMAC_SELF_(parameters)) <= SUMAC_MAX_ARGUMENT_BYTES &&
                   _Alignof(SUMAC_SELF_(parameters)) <= 16,
               "SUMAC_EXPRESSION_ARGUMENTS may have 1024 bytes at most, aligned to 16 at most");
_Static_assert(SUMAC_SELF_SHAPES > 0 && SUMAC_SELF_SHAPES <= SUMAC_SHAPE_ALL,
               "SUMAC_EXPRESSION_SHAPES must be made of SUMAC_SHAPE_ bits");
_Static_assert(!SUMAC_SELF_EXACT || !(SUMAC_SELF_SHAPES & SUMAC_SHAPE_SCAN),
               "SUMAC_EXPRESSION_SHAPES: an exact operator cannot scan");

#ifdef SUMAC_EXPRESSION_OP_ARGUMENTS
_Static_assert(_Generic(((SUMAC_SELF_(parameters) *)0)->SUMAC_EXPRESSION_OP_ARGUMENTS,
                   SUMAC_OP_(arguments): 1,
                   default: 0),
               "SUMAC_EXPRESSION_OP_ARGUMENTS must name a member of the operator's argument type");
enum {
  SUMAC_SELF_(op_arguments_offset) =
      offsetof(SUMAC_SELF_(parameters), SUMAC_EXPRESSION_OP_ARGUMENTS)
};
#else
_Static_assert(SUMAC_OP_(builtin) != 0 || SUMAC_OP_(arguments_size) == 0,
               "the operator has arguments: name their member in SUMAC_EXPRESSION_OP_ARGUMENTS");
enum { SUMAC_SELF_(op_arguments_offset) = (sizeof(SUMAC_SELF_(parameters)) + 15) / 16 * 16 };
#endif

#ifdef SUMAC_EXPRESSION_POINTERS
static const size_t SUMAC_SELF_(pointer_offsets)[] = {
    SUMAC_POINTER_OFFSETS(SUMAC_SELF_(parameters), SUMAC_EXPRESSION_POINTERS)};
#endif

SUMAC_INLINE SUMAC_OP_(point)
    SUMAC_SELF_(value)(struct sumac_cursor cursor, const SUMAC_SELF_(parameters) * parameters) {
  __auto_type value = SUMAC_SELF_(at)(
#if SUMAC_SELF_RANK > 2
      cursor.at[SUMAC_Z],
#endif
#if SUMAC_SELF_RANK > 1
      cursor.at[SUMAC_Y],
#endif
      cursor.at[SUMAC_X], parameters);
  _Static_assert(
      _Generic(value, SUMAC_OP_(input): SUMAC_OP_(inputs) == 1, SUMAC_OP_(point): 1, default: 0),
      "NAME_at must return the input type of SUMAC_EXPRESSION_OP, or its _point for several");
  SUMAC_OP_(point) point;
  __builtin_memcpy(&point, &value, sizeof point);
  return point;
}

#include <sumac/detail/kernels.h>

#if SUMAC_EXPRESSION_RANK == 1
SUMAC_INLINE sumac_status SUMAC_SELF_(reduce)(sumac_queue *q, int64_t n,
                                              const SUMAC_SELF_(parameters) * arguments,
                                              SUMAC_OP_(result) * result) {
  const int64_t *starts = NULL;
  const int64_t *extents = &n;
#else
SUMAC_INLINE sumac_status SUMAC_SELF_(reduce)(sumac_queue *q, const int64_t *starts,
                                              const int64_t *extents,
                                              const SUMAC_SELF_(parameters) * arguments,
                                              SUMAC_OP_(result) * result) {
#endif
  sumac_options options = {.size = sizeof options, .arguments = arguments};
  for (int axis = 0; starts && axis < SUMAC_EXPRESSION_RANK; axis++)
    options.origin[axis] = starts[axis];
  const sumac_op *op = SUMAC_SELF_(op)();
  const sumac_view out = {
      .data = result, .type = sumac_result_type(op, SUMAC_INDICES), .memory = SUMAC_MEMORY_HOST};
  return sumac_reduce(q, op, sumac_indices(SUMAC_EXPRESSION_RANK, extents), out, &options);
}

#endif

#undef SUMAC_EXPRESSION_NAME
#undef SUMAC_EXPRESSION_OP
#undef SUMAC_EXPRESSION_RANK
#undef SUMAC_EXPRESSION_ARGUMENTS
#undef SUMAC_EXPRESSION_POINTERS
#undef SUMAC_EXPRESSION_OP_ARGUMENTS
#undef SUMAC_EXPRESSION_SHAPES
#undef SUMAC_OP_
#undef SUMAC_SELF_
