// The calls of <sumac/mpi.h> for C++17. docs/cpp.md is the manual.
#ifndef SUMAC_MPI_HPP
#define SUMAC_MPI_HPP

#include <sumac/mpi.h>
#include <sumac/sumac.hpp>

namespace sumac {

// reduce() of the array that the ranks' parts make up, with the same results on every rank.
template <class X, class Out>
void allreduce(sumac_queue *q, MPI_Comm comm, const sumac_op *op, X &&x, Out &&out,
               const sumac_options *options = nullptr) {
  check(sumac_mpi_allreduce(q, op, view_of(x), detail::output_of(out), options, comm));
}
SUMAC_QUEUE_IS_OPTIONAL_(allreduce)

// reduce_by_index() and histogram() of the arrays that the ranks' parts make up.
template <class X, class Indices, class Out>
void allreduce_by_index(sumac_queue *q, MPI_Comm comm, const sumac_op *op, X &&x, Indices &&indices,
                        Out &&out, const sumac_options *options = nullptr) {
  check(sumac_mpi_reduce_by_index(q, op, view_of(x), view_of(indices), detail::output_of(out),
                                  options, comm));
}
SUMAC_QUEUE_IS_OPTIONAL_(allreduce_by_index)

template <class X, class Edges, class Out>
void allreduce_histogram(sumac_queue *q, MPI_Comm comm, X &&x, Edges &&edges, Out &&out,
                         const sumac_options *options = nullptr) {
  check(sumac_mpi_histogram(q, view_of(x), view_of(edges), detail::output_of(out), options, comm));
}
SUMAC_QUEUE_IS_OPTIONAL_(allreduce_histogram)

// quantiles() and median() of the array that the ranks' parts make up.
template <class X, class Out>
void allreduce_quantiles(sumac_queue *q, MPI_Comm comm, X &&x, const std::vector<double> &fractions,
                         Out &&out, const sumac_options *options = nullptr) {
  check(sumac_mpi_quantiles(q, view_of(x), fractions.data(), static_cast<int>(fractions.size()),
                            detail::output_of(out), options, comm));
}

template <class X, class Out>
void allreduce_quantiles(MPI_Comm comm, X &&x, const std::vector<double> &fractions, Out &&out,
                         const sumac_options *options = nullptr) {
  allreduce_quantiles(static_cast<sumac_queue *>(nullptr), comm, x, fractions, out, options);
}

template <class X>
auto allreduce_median(sumac_queue *q, MPI_Comm comm, X &&x,
                      const sumac_options *options = nullptr) {
  detail::median_of<X> result = 0;
  check(sumac_mpi_quantiles(q, view_of(x), &detail::one_half, 1, sumac_on_host(array(&result)),
                            options, comm));
  return result;
}
SUMAC_QUEUE_IS_OPTIONAL_(allreduce_median)

// Replaces each bin with the sum of all ranks'.
inline void merge(MPI_Comm comm, const bins &own) {
  check(sumac_mpi_merge_bins(own.queue(), own.adder(), comm));
}

// The sum of all ranks' sums.
inline exact merge(MPI_Comm comm, exact sum) {
  check(sumac_mpi_merge(SUMAC_EXACT_SUM, SUMAC_F64, &sum, 1, nullptr, comm));
  return sum;
}

#ifndef __CUDACC__
// transform_reduce() of all ranks' points, in rank order.
template <class Points, class Op, class Lambda>
static auto transform_allreduce(sumac_queue *q, MPI_Comm comm, const Points &points, Op /*op*/,
                                const Lambda &lambda) {
  using fold = detail::fold<Op, Points, Lambda>;
  using algebra = typename fold::reducer::algebra;
  typename fold::expression call(q, detail::box_of(points), lambda);
  // Only minmax can tell a rank with no points from one whose extreme is infinite.
  sumac_op with_bounds{};
  constexpr int number = algebra::op_builtin;
  if constexpr ((number == SUMAC_BUILTIN_MIN || number == SUMAC_BUILTIN_MAX) &&
                std::is_floating_point_v<typename algebra::op_input>) {
    with_bounds =
        call.template describe<sumac_builtin_algebra<SUMAC_BUILTIN_MINMAX, algebra::op_type>>();
    call.op.with_bounds = &with_bounds;
  }
  // The library numbers the points of a lone location itself, but not those among several results.
  if constexpr (number == 0 && algebra::op_uses_index != 0) {
    int64_t count = 1;
    for (const int64_t extent : detail::box_of(points).extents)
      count *= extent;
    check(sumac_mpi_first_index(count, &call.options.first_index, comm));
  }
  return fold::reducer::present(detail::await<typename fold::stored>(q, [&](void *result) {
    return sumac_mpi_allreduce(q, &call.op, call.indices, sumac_on_host(call.result_at(result)),
                               &call.options, comm);
  }));
}
SUMAC_QUEUE_IS_OPTIONAL_(transform_allreduce)
#endif

} // namespace sumac

#endif
