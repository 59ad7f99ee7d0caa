/* Template: the bitwise operators and the tests for zero of one element type. */

#if SUMAC_ELEMENT_IS(SUMAC_INTEGER)
#define SUMAC_OP_NAME SUMAC_TYPED(sumac_and)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_AND
#define SUMAC_OP_ACCUMULATOR SUMAC_ELEMENT(type)
#define SUMAC_OP_RESULT SUMAC_ELEMENT(type)
#define SUMAC_SCALAR_IDENTITY (-1)
#define SUMAC_SCALAR_COMBINE (a & b)
SUMAC_INLINE SUMAC_ELEMENT(type) SUMAC_OPERATOR(lift)(SUMAC_ELEMENT(type) x, SUMAC_NO_INDEX) {
  return x;
}
#include <sumac/detail/ops/scalar.h>

#define SUMAC_OP_NAME SUMAC_TYPED(sumac_or)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_OR
#define SUMAC_OP_ACCUMULATOR SUMAC_ELEMENT(type)
#define SUMAC_OP_RESULT SUMAC_ELEMENT(type)
#define SUMAC_SCALAR_IDENTITY 0
#define SUMAC_SCALAR_COMBINE (a | b)
SUMAC_INLINE SUMAC_ELEMENT(type) SUMAC_OPERATOR(lift)(SUMAC_ELEMENT(type) x, SUMAC_NO_INDEX) {
  return x;
}
#include <sumac/detail/ops/scalar.h>

#define SUMAC_OP_NAME SUMAC_TYPED(sumac_xor)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_XOR
#define SUMAC_OP_ACCUMULATOR SUMAC_ELEMENT(type)
#define SUMAC_OP_RESULT SUMAC_ELEMENT(type)
#define SUMAC_SCALAR_IDENTITY 0
#define SUMAC_SCALAR_COMBINE (a ^ b)
SUMAC_INLINE SUMAC_ELEMENT(type) SUMAC_OPERATOR(lift)(SUMAC_ELEMENT(type) x, SUMAC_NO_INDEX) {
  return x;
}
#include <sumac/detail/ops/scalar.h>
#endif

#define SUMAC_OP_NAME SUMAC_TYPED(sumac_any)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_ANY
#define SUMAC_OP_SHAPES SUMAC_TRUTH_SHAPES
#define SUMAC_OP_ACCUMULATOR uint32_t
#define SUMAC_OP_RESULT uint8_t
#define SUMAC_OP_RESUME (bool)
#define SUMAC_SCALAR_IDENTITY 0
#define SUMAC_SCALAR_COMBINE (a | b)
SUMAC_INLINE uint32_t SUMAC_OPERATOR(lift)(SUMAC_ELEMENT(type) x, SUMAC_NO_INDEX) {
  return SUMAC_ELEMENT(is_nonzero)(x);
}
#include <sumac/detail/ops/scalar.h>

#define SUMAC_OP_NAME SUMAC_TYPED(sumac_all)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_ALL
#define SUMAC_OP_SHAPES SUMAC_TRUTH_SHAPES
#define SUMAC_OP_ACCUMULATOR uint32_t
#define SUMAC_OP_RESULT uint8_t
#define SUMAC_OP_RESUME (bool)
#define SUMAC_SCALAR_IDENTITY 1
#define SUMAC_SCALAR_COMBINE (a & b)
SUMAC_INLINE uint32_t SUMAC_OPERATOR(lift)(SUMAC_ELEMENT(type) x, SUMAC_NO_INDEX) {
  return SUMAC_ELEMENT(is_nonzero)(x);
}
#include <sumac/detail/ops/scalar.h>

#define SUMAC_OP_NAME SUMAC_TYPED(sumac_count)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_COUNT
#define SUMAC_OP_SHAPES SUMAC_TRUTH_SHAPES
#define SUMAC_OP_ACCUMULATOR uint64_t
#define SUMAC_OP_RESULT int64_t
#define SUMAC_SCALAR_IDENTITY 0
#define SUMAC_SCALAR_COMBINE (a + b)
SUMAC_INLINE uint64_t SUMAC_OPERATOR(lift)(SUMAC_ELEMENT(type) x, SUMAC_NO_INDEX) {
  return SUMAC_ELEMENT(is_nonzero)(x);
}
#include <sumac/detail/ops/scalar.h>
