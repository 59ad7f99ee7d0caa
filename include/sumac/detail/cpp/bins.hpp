// The calls of <sumac/bins.h>. Part of <sumac/sumac.hpp>.
#ifndef SUMAC_DETAIL_CPP_BINS_HPP
#define SUMAC_DETAIL_CPP_BINS_HPP

#include <sumac/detail/cpp/views.hpp>

namespace sumac {

// For SUMAC_COUNT, x may be `none`.
template <class X, class Indices, class Out>
void reduce_by_index(sumac_queue *q, const sumac_op *op, X &&x, Indices &&indices, Out &&out,
                     const sumac_options *options = nullptr) {
  check(
      sumac_reduce_by_index(q, op, view_of(x), view_of(indices), detail::output_of(out), options));
}
SUMAC_QUEUE_IS_OPTIONAL_(reduce_by_index)

template <class X, class Edges, class Out>
void histogram(sumac_queue *q, X &&x, Edges &&edges, Out &&out,
               const sumac_options *options = nullptr) {
  check(sumac_histogram(q, view_of(x), view_of(edges), detail::output_of(out), options));
}
SUMAC_QUEUE_IS_OPTIONAL_(histogram)

// What a lambda or a kernel copies, to add to bins.
struct bin_adder : sumac_bins {
#ifdef __CUDACC__
  __host__ __device__
#endif
      void
      add(int64_t index, double term) const {
    sumac_bins_add(*this, index, term);
  }
};

// Owns a sumac_bins. Its calls go to the queue that it was made with, which must outlive it.
class bins {
public:
  bins(sumac_queue *q, int64_t count, double smallest, double largest) : q_(q) {
    check(sumac_bins_create(q, count, smallest, largest, &adder_));
  }
  bins(int64_t count, double smallest, double largest) : bins(nullptr, count, smallest, largest) {}

  bins(const bins &) = delete;
  bins &operator=(const bins &) = delete;
  bins(bins &&other) noexcept : q_(other.q_), adder_(std::exchange(other.adder_, {})) {}
  bins &operator=(bins &&other) noexcept {
    std::swap(q_, other.q_);
    std::swap(adder_, other.adder_);
    return *this;
  }
  ~bins() { sumac_bins_destroy(q_, &adder_); }

  [[nodiscard]] bin_adder adder() const { return adder_; }
  [[nodiscard]] sumac_queue *queue() const { return q_; }

  void clear() const { check(sumac_bins_clear(q_, adder_)); }

  template <class Out> void round(Out &&out, const sumac_options *options = nullptr) const {
    check(sumac_bins_round(q_, adder_, detail::output_of(out), options));
  }

private:
  sumac_queue *q_;
  bin_adder adder_{};
};

} // namespace sumac

#endif
