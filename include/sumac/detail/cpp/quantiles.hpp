// The calls of <sumac/quantiles.h>. Part of <sumac/sumac.hpp>.
#ifndef SUMAC_DETAIL_CPP_QUANTILES_HPP
#define SUMAC_DETAIL_CPP_QUANTILES_HPP

#include <sumac/detail/cpp/views.hpp>
#include <vector>

namespace sumac {

namespace detail {

template <class X>
using median_of = std::conditional_t<type_of<element_of<X>> == SUMAC_F16 ||
                                         type_of<element_of<X>> == SUMAC_BF16 ||
                                         type_of<element_of<X>> == SUMAC_F32,
                                     float, double>;

inline constexpr double one_half = 0.5;

} // namespace detail

template <class X, class Out>
void quantiles(sumac_queue *q, X &&x, const std::vector<double> &fractions, Out &&out,
               const sumac_options *options = nullptr) {
  check(sumac_quantiles(q, view_of(x), fractions.data(), static_cast<int>(fractions.size()),
                        detail::output_of(out), options));
}

// Written out, since a list in braces cannot be forwarded.
template <class X, class Out, class = detail::unless_queue<X>>
void quantiles(X &&x, const std::vector<double> &fractions, Out &&out,
               const sumac_options *options = nullptr) {
  quantiles(static_cast<sumac_queue *>(nullptr), x, fractions, out, options);
}

// Of the whole of x: a float for floats of up to 32 bits, and otherwise a double.
template <class X> auto median(sumac_queue *q, X &&x, const sumac_options *options = nullptr) {
  return detail::await<detail::median_of<X>>(q, [&](auto *result) {
    return sumac_quantiles(q, view_of(x), &detail::one_half, 1, sumac_on_host(array(result)),
                           options);
  });
}
SUMAC_QUEUE_IS_OPTIONAL_(median)

} // namespace sumac

#endif
