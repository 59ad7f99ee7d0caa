// The general calls of <sumac/reduce.h> and <sumac/scan.h>, for anything that view_of() takes. Part
// of <sumac/sumac.hpp>. Those that return a count wait for their queue.
#ifndef SUMAC_DETAIL_CPP_CALLS_HPP
#define SUMAC_DETAIL_CPP_CALLS_HPP

#include <sumac/detail/cpp/views.hpp>
#include <vector>

namespace sumac {

template <class X, class Out>
void reduce(sumac_queue *q, const sumac_op *op, X &&x, Out &&out,
            const sumac_options *options = nullptr) {
  check(sumac_reduce(q, op, view_of(x), detail::output_of(out), options));
}
SUMAC_QUEUE_IS_OPTIONAL_(reduce)

template <class X, class Offsets, class Out>
void reduce_segments(sumac_queue *q, const sumac_op *op, X &&x, Offsets &&offsets, Out &&out,
                     const sumac_options *options = nullptr) {
  check(
      sumac_reduce_segments(q, op, view_of(x), view_of(offsets), detail::output_of(out), options));
}
SUMAC_QUEUE_IS_OPTIONAL_(reduce_segments)

// Returns the number of runs.
template <class X, class Keys, class Out, class RunKeys>
int64_t reduce_by_key(sumac_queue *q, const sumac_op *op, X &&x, Keys &&keys, Out &&out,
                      RunKeys &&run_keys, const sumac_options *options = nullptr) {
  return detail::await<int64_t>(q, [&](int64_t *runs) {
    return sumac_reduce_by_key(q, op, view_of(x), view_of(keys), detail::output_of(out),
                               detail::output_of(run_keys), runs, options);
  });
}
SUMAC_QUEUE_IS_OPTIONAL_(reduce_by_key)

// One result of reduce_many().
template <class X, class Y = const sumac_view &, class Weights = const sumac_view &>
sumac_term term(const sumac_op *op, X &&x, Y &&y = none, Weights &&weights = none) {
  return {op, view_of(x), view_of(y), view_of(weights), nullptr};
}

// `terms` is a container of term()s.
template <class Terms, class Out>
void reduce_many(sumac_queue *q, const Terms &terms, Out &&out,
                 const sumac_options *options = nullptr) {
  check(sumac_reduce_many(q, std::data(terms), static_cast<int>(std::size(terms)),
                          detail::output_of(out), options));
}
SUMAC_QUEUE_IS_OPTIONAL_(reduce_many)

// `ys` is a container of arrays.
template <class X, class Ys, class Out>
void dot_many(sumac_queue *q, X &&x, Ys &&ys, Out &&out, const sumac_options *options = nullptr) {
  std::vector<sumac_view> views;
  views.reserve(std::size(ys));
  for (auto &&y : ys)
    views.push_back(view_of(y));
  check(sumac_dot_many(q, view_of(x), views.data(), static_cast<int>(views.size()),
                       detail::output_of(out), options));
}
SUMAC_QUEUE_IS_OPTIONAL_(dot_many)

template <class X, class Values, class Indices>
void top_k(sumac_queue *q, X &&x, int64_t k, Values &&values, Indices &&indices,
           const sumac_options *options = nullptr) {
  check(sumac_top_k(q, view_of(x), k, detail::output_of(values), detail::output_of(indices),
                    options));
}
SUMAC_QUEUE_IS_OPTIONAL_(top_k)

template <class X, class Values, class Indices>
void bottom_k(sumac_queue *q, X &&x, int64_t k, Values &&values, Indices &&indices,
              const sumac_options *options = nullptr) {
  check(sumac_bottom_k(q, view_of(x), k, detail::output_of(values), detail::output_of(indices),
                       options));
}
SUMAC_QUEUE_IS_OPTIONAL_(bottom_k)

template <class X, class Out>
void inclusive_scan(sumac_queue *q, const sumac_op *op, X &&x, Out &&out,
                    const sumac_options *options = nullptr) {
  check(sumac_inclusive_scan(q, op, view_of(x), detail::output_of(out), options));
}
SUMAC_QUEUE_IS_OPTIONAL_(inclusive_scan)

template <class X, class Out>
void exclusive_scan(sumac_queue *q, const sumac_op *op, X &&x, Out &&out,
                    const sumac_options *options = nullptr) {
  check(sumac_exclusive_scan(q, op, view_of(x), detail::output_of(out), options));
}
SUMAC_QUEUE_IS_OPTIONAL_(exclusive_scan)

namespace detail {

// Makes a selection and returns its count.
template <class Call> int64_t deliver_count(sumac_queue *q, Call call) {
  return await<int64_t>(q, call);
}

// Or leaves that at the caller's pointer, and does not wait.
template <class Call> void deliver_count(sumac_queue * /*q*/, Call call, int64_t *count) {
  check(call(count));
}

} // namespace detail

// These return how many were selected. Given a `count`, which may point to a device allocation,
// they write it there instead.
template <class X, class Mask, class Out, class... Count>
auto select(sumac_queue *q, X &&x, Mask &&mask, Out &&out, Count *...count) {
  const auto call = [&](int64_t *to) {
    return sumac_select(q, view_of(x), view_of(mask), detail::output_of(out), to);
  };
  return detail::deliver_count(q, call, count...);
}
SUMAC_QUEUE_IS_OPTIONAL_(select)

template <class Mask, class Out, class... Count>
auto select_indices(sumac_queue *q, Mask &&mask, Out &&out, Count *...count) {
  const auto call = [&](int64_t *to) {
    return sumac_select_indices(q, view_of(mask), detail::output_of(out), to);
  };
  return detail::deliver_count(q, call, count...);
}
SUMAC_QUEUE_IS_OPTIONAL_(select_indices)

template <class X, class Mask, class Out, class Rest, class... Count>
auto partition(sumac_queue *q, X &&x, Mask &&mask, Out &&out, Rest &&rest, Count *...count) {
  const auto call = [&](int64_t *to) {
    return sumac_partition(q, view_of(x), view_of(mask), detail::output_of(out),
                           detail::output_of(rest), to);
  };
  return detail::deliver_count(q, call, count...);
}
SUMAC_QUEUE_IS_OPTIONAL_(partition)

// A sum that is held without any rounding. It starts at zero.
struct exact : sumac_exact {
  exact() : sumac_exact{} {}

  exact &operator+=(double value) { return check(sumac_exact_add(this, value)), *this; }
  exact &operator+=(const sumac_exact &other) {
    return check(sumac_exact_merge(this, &other)), *this;
  }
  void add_product(double a, double b) { check(sumac_exact_add_product(this, a, b)); }

  // The sum, rounded once.
  template <class T = double> [[nodiscard]] T rounded() const {
    T result = 0;
    if constexpr (std::is_same_v<T, float>)
      check(sumac_exact_round_f32(this, &result));
    else
      check(sumac_exact_round_f64(this, &result));
    return result;
  }

  // Bytes that every later release loads.
  [[nodiscard]] std::vector<unsigned char> save() const {
    std::vector<unsigned char> bytes(SUMAC_EXACT_SAVED_BYTES);
    size_t length = 0;
    check(sumac_exact_save(this, bytes.data(), bytes.size(), &length));
    bytes.resize(length);
    return bytes;
  }

  static exact load(const std::vector<unsigned char> &bytes) {
    exact sum;
    check(sumac_exact_load(&sum, bytes.data(), bytes.size()));
    return sum;
  }
};

// What an exact operator gives for the whole of x, before it is rounded.
template <class X>
exact accumulate(sumac_queue *q, const sumac_op *op, X &&x,
                 const sumac_options *options = nullptr) {
  return detail::await<exact>(q, [&](exact *sum) {
    return sumac_accumulate(q, op, view_of(x), sumac_on_host(array(sum)), options);
  });
}
SUMAC_QUEUE_IS_OPTIONAL_(accumulate)

} // namespace sumac

#endif
