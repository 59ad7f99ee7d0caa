// transform_reduce(), for_each() and the selections by a lambda. Part of <sumac/sumac.hpp>.
#ifndef SUMAC_DETAIL_CPP_LAMBDAS_HPP
#define SUMAC_DETAIL_CPP_LAMBDAS_HPP

#include <sumac/detail/cpp/box.hpp>
#include <sumac/detail/cpp/calls.hpp>
#include <sumac/detail/cpp/captures.hpp>
#include <sumac/detail/cpp/predicate_kernels.hpp>
#include <sumac/detail/cpp/reducers.hpp>

namespace sumac {
namespace detail {
namespace { // NOLINT(cert-dcl59-cpp): for the reason in kernels.hpp

template <size_t rank> box<rank> box_of(const box<rank> &points) { return points; }
inline box<1> box_of(interval points) { return box<1>(points); }

template <class Lambda, size_t... axis> auto value_type(std::index_sequence<axis...> /*axes*/) {
  static_assert(std::is_invocable_v<const Lambda &, decltype(int64_t{axis})...>,
                "the lambda must take one index for each loop, and not be mutable");
  return static_cast<
      std::decay_t<std::invoke_result_t<const Lambda &, decltype(int64_t{axis})...>> *>(nullptr);
}

template <class Lambda, size_t rank>
using value_of =
    std::remove_pointer_t<decltype(value_type<Lambda>(std::make_index_sequence<rank>()))>;

template <class Lambda> constexpr bool check_captures() {
  static_assert(copies_as_bytes<Lambda>,
                "the lambda is copied as bytes: capture a container's data(), not the container");
  static_assert(sizeof(Lambda) <= SUMAC_MAX_ARGUMENT_BYTES && alignof(Lambda) <= 16,
                "a lambda may capture 1024 bytes at most, aligned to 16 at most");
  return true;
}

// The arguments of the kernels. No exception could cross them.
template <class Reducer, class Lambda> struct body {
  static_assert(check_captures<Lambda>());

  template <class... Index>
  __attribute__((always_inline, flatten)) typename Reducer::algebra::op_input
  at(Index... index) const noexcept {
    if constexpr (std::is_same_v<Reducer, reducer<nothing, uint8_t>>)
      return (void)lambda(int64_t{index}...), 0;
    else
      return Reducer::input(lambda(int64_t{index}...));
  }

  Lambda lambda;
};

// A lambda as the operator, input and options of a general call.
template <class Reducer, class Lambda, size_t rank> class expression {
public:
  expression(sumac_queue *q, const box<rank> &points, const Lambda &lambda)
      : body_{lambda}, captures_(q, body_.lambda), op(describe<typename Reducer::algebra>()),
        indices(sumac_indices(rank, points.extents.data())) {
    options.arguments = &body_;
    std::copy(points.starts.begin(), points.starts.end(), options.origin);
  }

  template <class Algebra> [[nodiscard]] sumac_op describe() const {
    sumac_op own = kernels<Algebra, body<Reducer, Lambda>, rank>::lambda_descriptor;
    own.pointer_count = captures_.count;
    own.pointer_offsets = captures_.offsets;
    return own;
  }

  [[nodiscard]] sumac_view result_at(void *result) const {
    sumac_view out = sumac_scalar(result, sumac_result_type(&op, SUMAC_INDICES));
    out.memory = SUMAC_MEMORY_UNMAPPED;
    return out;
  }

private:
  body<Reducer, Lambda> body_;
  captures<Lambda> captures_;

public:
  sumac_op op;
  sumac_view indices;
  sumac_options options{};
};

template <class Op, class Points, class Lambda> struct fold {
  static constexpr size_t rank = std::tuple_size_v<decltype(box_of(std::declval<Points>()).starts)>;
  static_assert(!std::is_void_v<value_of<Lambda, rank>>,
                "the lambda must return a value; for_each() takes one that does not");
  using reducer = detail::reducer<Op, value_of<Lambda, rank>>;
  using stored = typename reducer::algebra::op_result;
  using expression = detail::expression<reducer, Lambda, rank>;
};

// An index that, unlike an int64_t, does not pass for an element of a float array.
struct only_index {
  template <class T, class = std::enable_if_t<!std::is_floating_point_v<T>>> operator T() const;
};
template <class Lambda> using has_one_signature = decltype(&Lambda::operator());

template <class Lambda>
constexpr size_t rank_of = std::is_invocable_v<const Lambda &, int64_t>            ? 1
                           : std::is_invocable_v<const Lambda &, int64_t, int64_t> ? 2
                                                                                   : 3;

// A lambda as the predicate and options of a selection.
template <class Lambda, size_t rank> class condition {
  static_assert(check_captures<Lambda>());
  static_assert(std::is_same_v<value_of<Lambda, rank>, bool>, "a predicate must return bool");

public:
  condition(sumac_queue *q, const Lambda &lambda)
      : lambda_(lambda), captures_(q, lambda_),
        predicate(predicate_kernels<Lambda, rank>::lambda_descriptor) {
    if constexpr (rank == 1 && passes<has_one_signature, Lambda>)
      static_assert(std::is_invocable_v<const Lambda &, only_index>,
                    "a predicate takes an index, not an element");
    predicate.expression.pointer_count = captures_.count;
    predicate.expression.pointer_offsets = captures_.offsets;
    options.arguments = &lambda_;
  }

private:
  Lambda lambda_;
  captures<Lambda> captures_;

public:
  sumac_predicate predicate;
  sumac_options options{};
};

} // namespace
} // namespace detail

// Reduces lambda(i) for i < n, or lambda(j, i) or lambda(k, j, i) over a box, and waits for the
// result. The lambda runs once for each point, in any order, and may write.
template <class Points, class Op, class Lambda>
static auto transform_reduce(sumac_queue *q, const Points &points, Op /*op*/,
                             const Lambda &lambda) {
  using fold = detail::fold<Op, Points, Lambda>;
  const typename fold::expression call(q, detail::box_of(points), lambda);
  return fold::reducer::present(detail::await<typename fold::stored>(q, [&](void *result) {
    return sumac_reduce(q, &call.op, call.indices, sumac_on_host(call.result_at(result)),
                        &call.options);
  }));
}

// The same without waiting. `result` may be a device allocation.
template <class Points, class Op, class Lambda, class Result>
static void transform_reduce(sumac_queue *q, const Points &points, Op /*op*/, const Lambda &lambda,
                             Result *result) {
  using fold = detail::fold<Op, Points, Lambda>;
  static_assert(std::is_same_v<Result, typename fold::reducer::result> &&
                    !detail::passes<detail::is_tuple, Op>,
                "result must point to what the call would return, which cannot be a std::tuple");
  const typename fold::expression call(q, detail::box_of(points), lambda);
  check(sumac_reduce(q, &call.op, call.indices, call.result_at(result), &call.options));
}
SUMAC_QUEUE_IS_OPTIONAL_(transform_reduce)

// Calls the lambda once for each point, in any order.
template <class Points, class Lambda>
static void for_each(sumac_queue *q, const Points &points, const Lambda &lambda) {
  const box loops = detail::box_of(points);
  constexpr size_t rank = std::tuple_size_v<decltype(loops.starts)>;
  (void)sizeof(detail::value_of<Lambda, rank> *);
  const detail::expression<detail::reducer<detail::nothing, uint8_t>, Lambda, rank> call(q, loops,
                                                                                         lambda);
  check(sumac_for_each(q, &call.op, call.indices, &call.options));
}
SUMAC_QUEUE_IS_OPTIONAL_(for_each)

// As select(), where lambda(i), lambda(j, i) or lambda(k, j, i) is true of x's coordinates. The
// lambda must not write, and may run more than once for a point.
template <class X, class Lambda, class Out, class... Count>
static auto select_if(sumac_queue *q, X &&x, const Lambda &lambda, Out &&out, Count *...count) {
  const detail::condition<Lambda, detail::rank_of<Lambda>> test(q, lambda);
  const auto call = [&](int64_t *to) {
    return sumac_select_if(q, view_of(x), &test.predicate, detail::output_of(out), to,
                           &test.options);
  };
  return detail::deliver_count(q, call, count...);
}
SUMAC_QUEUE_IS_OPTIONAL_(select_if)

// The indices count the points of the box from 0.
template <class Points, class Lambda, class Out, class... Count>
static auto select_indices_if(sumac_queue *q, const Points &points, const Lambda &lambda, Out &&out,
                              Count *...count) {
  const box loops = detail::box_of(points);
  constexpr size_t rank = std::tuple_size_v<decltype(loops.starts)>;
  detail::condition<Lambda, rank> test(q, lambda);
  std::copy(loops.starts.begin(), loops.starts.end(), test.options.origin);
  const auto call = [&](int64_t *to) {
    return sumac_select_indices_if(q, sumac_indices(rank, loops.extents.data()), &test.predicate,
                                   detail::output_of(out), to, &test.options);
  };
  return detail::deliver_count(q, call, count...);
}
SUMAC_QUEUE_IS_OPTIONAL_(select_indices_if)

template <class X, class Lambda, class Out, class Rest, class... Count>
static auto partition_if(sumac_queue *q, X &&x, const Lambda &lambda, Out &&out, Rest &&rest,
                         Count *...count) {
  const detail::condition<Lambda, detail::rank_of<Lambda>> test(q, lambda);
  const auto call = [&](int64_t *to) {
    return sumac_partition_if(q, view_of(x), &test.predicate, detail::output_of(out),
                              detail::output_of(rest), to, &test.options);
  };
  return detail::deliver_count(q, call, count...);
}
SUMAC_QUEUE_IS_OPTIONAL_(partition_if)

} // namespace sumac

#endif
