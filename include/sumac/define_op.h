/* Turns four plain C functions into an operator. Define the parameters, then include this header;
 * it undefines them, so one file can hold many operators. See docs/custom-operators.md.
 *
 *   SUMAC_OP_NAME         the prefix, NAME below
 *   SUMAC_OP_INPUT        the type of an element
 *   SUMAC_OP_ACCUMULATOR  the type of a partial result
 *   SUMAC_OP_RESULT       the type of the result
 *   SUMAC_OP_COMMUTES     1 if combine(a, b) equals combine(b, a), else 0
 *
 *   ACCUMULATOR NAME_identity(void);
 *   ACCUMULATOR NAME_lift(INPUT x, int64_t index);
 *   ACCUMULATOR NAME_combine(ACCUMULATOR left, ACCUMULATOR right);   must be associative
 *   RESULT NAME_finish(ACCUMULATOR all);
 *
 * Optional:
 *   SUMAC_OP_INPUTS       2 or 3: lift takes (x, y, index) or (x, y, z, index)
 *   SUMAC_OP_ARGUMENTS    a struct type: lift and finish take a pointer to one, last
 *   SUMAC_OP_USES_INDEX   0 if lift ignores the index, which frees the planner to merge more axes
 *   SUMAC_OP_SHAPES       SUMAC_SHAPE_FLAT, _AXES, _SEGMENTS and _SCAN joined by |, or _NONE;
 *                         the default is _ALL
 *
 * It defines, all static:
 *   NAME_op()                      the operator, for the general calls
 *   NAME_reduce(q, x, n, &result)  with y and z after x, and the arguments after n, if it has them
 *   reduction(NAME : accumulator)  for OpenMP, if it commutes
 *   NAME_warp_reduce() and the other collectives of <sumac/warp.h>
 */
/* C++ compilers warn of the templates' C idioms. */
#ifdef __cplusplus
#pragma GCC system_header
#endif
#include <sumac/detail/batch.h>
#include <sumac/detail/descriptor.h>
#include <sumac/detail/numbers.h>
#include <sumac/sumac.h>
#include <sumac/warp.h>

#if !defined(SUMAC_OP_NAME)
#error "define SUMAC_OP_NAME before including <sumac/define_op.h>"
#elif !defined(SUMAC_OP_INPUT)
#error "define SUMAC_OP_INPUT before including <sumac/define_op.h>"
#elif !defined(SUMAC_OP_ACCUMULATOR)
#error "define SUMAC_OP_ACCUMULATOR before including <sumac/define_op.h>"
#elif !defined(SUMAC_OP_RESULT)
#error "define SUMAC_OP_RESULT before including <sumac/define_op.h>"
#elif !defined(SUMAC_OP_COMMUTES)
#error "define SUMAC_OP_COMMUTES as 0 or 1 before including <sumac/define_op.h>"
#elif defined(SUMAC_OP_INPUTS) && (SUMAC_OP_INPUTS + 0 < 1 || SUMAC_OP_INPUTS + 0 > 3)
#error "SUMAC_OP_INPUTS must be 1, 2 or 3"
#else

#ifndef SUMAC_OP_INPUTS
#define SUMAC_OP_INPUTS 1
#endif
#ifndef SUMAC_OP_USES_INDEX
#define SUMAC_OP_USES_INDEX 1
#endif
#ifndef SUMAC_OP_SHAPES
#define SUMAC_OP_SHAPES SUMAC_SHAPE_ALL
#endif

/* Parameters of the built-in operators alone. They may change in any release.
 *   SUMAC_OP_BUILTIN  its number
 *   SUMAC_OP_TYPE     the sumac_type of the input
 *   SUMAC_OP_BATCH    it has NAME_absorb(), a faster way to append a batch
 *   SUMAC_OP_RESUME   the function that turns a result back into an accumulator
 *   SUMAC_OP_ADDS     it only adds its terms up
 *   SUMAC_OP_ESTIMATES  it stands in for an exact operator, and gives NaN where that must run
 *   SUMAC_OP_EXACT    it has NAME_absorb() and NAME_flush() in place of lift and finish */
#ifndef SUMAC_OP_BUILTIN
#define SUMAC_OP_BUILTIN 0
#define SUMAC_OP_TYPE SUMAC_TYPE_OF((SUMAC_INPUT *)0)
#elif defined(__cplusplus) && !defined(SUMAC_OP_ESTIMATES)
#define SUMAC_OP_HAS_CLASS
#endif

#define SUMAC_INSTANCE_NAME SUMAC_OP_NAME

#include <sumac/detail/algebra.h>
/* The built-in operators' collectives would take seconds of every file of C++. */
#ifdef SUMAC_OP_HAS_CLASS
#include <sumac/detail/cpp/builtin_algebra.h>
#else
#include <sumac/offload/collectives.h>
#endif

SUMAC_ASSERT((SUMAC_OP_SHAPES) >= 0 &&
                 ((SUMAC_OP_SHAPES) & ~SUMAC_SHAPE_IN_DOUBLE) < 2 * SUMAC_SHAPE_COMPACT,
             "SUMAC_OP_SHAPES must be made of SUMAC_SHAPE_ bits");

#if SUMAC_OP_SHAPES
#define SUMAC_INSTANCE_SHAPES (SUMAC_OP_SHAPES)
#define SUMAC_INSTANCE_RANK 0
#ifdef SUMAC_OP_EXACT
#define SUMAC_INSTANCE_EXACT 1
#else
#define SUMAC_INSTANCE_EXACT 0
#endif
#include <sumac/detail/kernels.h>

SUMAC_INLINE sumac_status SUMAC_OPERATOR(reduce)(sumac_queue *q, const SUMAC_INPUT *x,
#if SUMAC_OP_INPUTS > 1
                                                 const SUMAC_INPUT *y,
#endif
#if SUMAC_OP_INPUTS > 2
                                                 const SUMAC_INPUT *z,
#endif
                                                 int64_t n,
#ifdef SUMAC_OP_ARGUMENTS
                                                 const SUMAC_OPERATOR(arguments) * arguments,
#endif
                                                 SUMAC_RESULT *result) {
  /* Given to a helper's const pointer, the result would draw a warning that it is uninitialised. */
  const sumac_view out = {
      .data = result, .type = SUMAC_TYPE_OF(result), .memory = SUMAC_MEMORY_UNMAPPED};
#if SUMAC_OP_INPUTS == 1 && !defined(SUMAC_OP_ARGUMENTS)
  /* Clearing and checking empty options would be a quarter of a short call. */
  return sumac_reduce(q, SUMAC_OPERATOR(op)(), sumac_vector(x, SUMAC_OPERATOR(type), n), out, NULL);
#else
  sumac_options options = {.size = sizeof options};
#if SUMAC_OP_INPUTS > 1
  options.y = sumac_vector(y, SUMAC_OPERATOR(type), n);
#endif
#if SUMAC_OP_INPUTS > 2
  options.weights = sumac_vector(z, SUMAC_OPERATOR(type), n);
#endif
#ifdef SUMAC_OP_ARGUMENTS
  options.arguments = arguments;
#endif
  return sumac_reduce(q, SUMAC_OPERATOR(op)(), sumac_vector(x, SUMAC_OPERATOR(type), n), out,
                      &options);
#endif
}
#endif

#endif

#undef SUMAC_OP_NAME
#undef SUMAC_OP_INPUT
#undef SUMAC_OP_ACCUMULATOR
#undef SUMAC_OP_RESULT
#undef SUMAC_OP_COMMUTES
#undef SUMAC_OP_INPUTS
#undef SUMAC_OP_ARGUMENTS
#undef SUMAC_OP_USES_INDEX
#undef SUMAC_OP_SHAPES
#undef SUMAC_OP_BUILTIN
#undef SUMAC_OP_TYPE
#undef SUMAC_OP_BATCH
#undef SUMAC_OP_RESUME
#undef SUMAC_OP_EXACT
#undef SUMAC_OP_ADDS
#undef SUMAC_OP_ESTIMATES
#undef SUMAC_OP_HAS_CLASS
#undef SUMAC_INSTANCE_NAME
