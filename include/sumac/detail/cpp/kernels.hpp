// The C templates, made into class templates: an operator's functions, and a lambda's kernels.
#ifndef SUMAC_DETAIL_CPP_KERNELS_HPP
#define SUMAC_DETAIL_CPP_KERNELS_HPP
#pragma GCC system_header

#include <sumac/operators.h>
// Whatever the templates include that is no template must come before the classes.
#ifdef SUMAC_KERNEL_ARCHS
#include <sumac/detail/offload/runtime_state.h>
#include <sumac/detail/offload/tile_cuts.h>
#if SUMAC_KERNEL_BODIES
SUMAC_IEEE_BEGIN
#include <sumac/detail/offload/exact_slots.h>
SUMAC_IEEE_END
#endif
#endif

// As in C, each file has kernels of its own. It may have been built by another compiler.
namespace sumac::detail {
namespace {
#define SUMAC_IN_CLASS

// Gives a definition the members of a sumac_builtin_algebra. The operator commutes.
template <class Definition> struct algebra : Definition {
#define SUMAC_OP_NAME op
#define SUMAC_OP_INPUT typename Definition::input
#define SUMAC_OP_ACCUMULATOR typename Definition::accumulator
#define SUMAC_OP_RESULT typename Definition::result
#define SUMAC_OP_COMMUTES 1
#define SUMAC_OP_INPUTS 1
#define SUMAC_OP_USES_INDEX Definition::uses_index
#define SUMAC_OP_BUILTIN 0
#define SUMAC_OP_TYPE SUMAC_STRUCT(SUMAC_OP_INPUT)
  static constexpr bool is_exact = false;
  static constexpr auto op_identity = Definition::identity;
  static constexpr auto op_lift = Definition::lift;
  static constexpr auto op_finish = Definition::finish;
  SUMAC_INLINE SUMAC_OP_ACCUMULATOR op_combine(SUMAC_OP_ACCUMULATOR a, SUMAC_OP_ACCUMULATOR b) {
    return Definition::combine(a, b);
  }
#include <sumac/detail/algebra.h>
#undef SUMAC_OP_NAME
#undef SUMAC_OP_INPUT
#undef SUMAC_OP_ACCUMULATOR
#undef SUMAC_OP_RESULT
#undef SUMAC_OP_COMMUTES
#undef SUMAC_OP_INPUTS
#undef SUMAC_OP_USES_INDEX
#undef SUMAC_OP_BUILTIN
#undef SUMAC_OP_TYPE
};

template <class Algebra> struct collectives {
#define SUMAC_OP_NAME op
  using op_accumulator = typename Algebra::op_accumulator;
  enum { op_builtin = Algebra::op_builtin, op_type = Algebra::op_type };
  static constexpr auto op_identity = Algebra::op_identity;
  static constexpr auto op_combine = Algebra::op_combine;
#include <sumac/offload/collectives.h>
#undef SUMAC_OP_NAME
};

template <class Algebra> struct with_collectives : Algebra {
  static constexpr auto op_team_reduce_groups = collectives<Algebra>::op_team_reduce_groups;
};

// Body::at(coordinates...) gives the algebra's input.
template <class Algebra, class Body, size_t rank, bool = Algebra::is_exact> struct kernels;

// This pragma cannot stand in a class, so it goes around them.
#ifdef __clang__
SUMAC_IEEE_BEGIN
#endif
#pragma push_macro("SUMAC_IEEE_BEGIN")
#pragma push_macro("SUMAC_IEEE_END")
#pragma push_macro("SUMAC_OPERATOR")
#pragma push_macro("SUMAC_INPUT")
#pragma push_macro("SUMAC_POINT")
#pragma push_macro("SUMAC_ACCUMULATOR")
#pragma push_macro("SUMAC_RESULT")
#undef SUMAC_IEEE_BEGIN
#undef SUMAC_IEEE_END
#undef SUMAC_OPERATOR
#undef SUMAC_INPUT
#undef SUMAC_POINT
#undef SUMAC_ACCUMULATOR
#undef SUMAC_RESULT
#define SUMAC_IEEE_BEGIN
#define SUMAC_IEEE_END
#define SUMAC_OPERATOR(member) with_collectives<Algebra>::op_##member
#define SUMAC_INPUT typename Algebra::op_input
#define SUMAC_POINT typename Algebra::op_point
#define SUMAC_ACCUMULATOR typename Algebra::op_accumulator
#define SUMAC_RESULT typename Algebra::op_result

#define SUMAC_INSTANCE_RANK 1
#define SUMAC_INSTANCE_EXACT 0
#include <sumac/detail/cpp/lambda_kernels.h>
#define SUMAC_INSTANCE_RANK 2
#define SUMAC_INSTANCE_EXACT 0
#include <sumac/detail/cpp/lambda_kernels.h>
#define SUMAC_INSTANCE_RANK 3
#define SUMAC_INSTANCE_EXACT 0
#include <sumac/detail/cpp/lambda_kernels.h>
#define SUMAC_INSTANCE_RANK 1
#define SUMAC_INSTANCE_EXACT 1
#include <sumac/detail/cpp/lambda_kernels.h>
#define SUMAC_INSTANCE_RANK 2
#define SUMAC_INSTANCE_EXACT 1
#include <sumac/detail/cpp/lambda_kernels.h>
#define SUMAC_INSTANCE_RANK 3
#define SUMAC_INSTANCE_EXACT 1
#include <sumac/detail/cpp/lambda_kernels.h>

#pragma pop_macro("SUMAC_IEEE_BEGIN")
#pragma pop_macro("SUMAC_IEEE_END")
#pragma pop_macro("SUMAC_OPERATOR")
#pragma pop_macro("SUMAC_INPUT")
#pragma pop_macro("SUMAC_POINT")
#pragma pop_macro("SUMAC_ACCUMULATOR")
#pragma pop_macro("SUMAC_RESULT")
#ifdef __clang__
SUMAC_IEEE_END
#endif

#undef SUMAC_IN_CLASS
} // namespace
} // namespace sumac::detail

#endif
