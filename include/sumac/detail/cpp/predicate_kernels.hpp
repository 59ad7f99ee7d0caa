// The C template of a predicate's kernels, made into a class template as in kernels.hpp.
#ifndef SUMAC_DETAIL_CPP_PREDICATE_KERNELS_HPP
#define SUMAC_DETAIL_CPP_PREDICATE_KERNELS_HPP
#pragma GCC system_header

#include <sumac/detail/cpp/kernels.hpp>
#include <sumac/detail/predicate.h>
#ifdef SUMAC_KERNEL_ARCHS
#include <sumac/detail/offload/selection.h>
#endif

namespace sumac::detail {
namespace {

template <class Lambda, size_t rank> struct predicate_kernels {
  using lambda_parameters = Lambda;

  // No exception could cross the kernels.
  __attribute__((always_inline, flatten)) static bool lambda_holds(int64_t k, int64_t j, int64_t i,
                                                                   const Lambda *lambda) noexcept {
    if constexpr (rank == 1)
      return (*lambda)(int64_t{i});
    else if constexpr (rank == 2)
      return (*lambda)(int64_t{j}, int64_t{i});
    else
      return (*lambda)(int64_t{k}, int64_t{j}, int64_t{i});
  }

#define SUMAC_INSTANCE_NAME lambda
#define SUMAC_INSTANCE_RANK static_cast<int>(rank)
#include <sumac/detail/predicate_kernels.h>
#undef SUMAC_INSTANCE_NAME
#undef SUMAC_INSTANCE_RANK
};

} // namespace
} // namespace sumac::detail

#endif
