// What transform_reduce() makes of its operator and of the type that its lambda returns. A reducer
// has the `algebra` for the kernels, input() from the lambda's value, and the caller's `result`.
#ifndef SUMAC_DETAIL_CPP_REDUCERS_HPP
#define SUMAC_DETAIL_CPP_REDUCERS_HPP

#include <array>
#include <cstring>
#include <sumac/detail/cpp/builtins.hpp>
#include <sumac/detail/cpp/kernels.hpp>
#include <tuple>

namespace sumac::detail {
namespace { // NOLINT(cert-dcl59-cpp): for the reason in kernels.hpp

template <class T>
constexpr bool copies_as_bytes =
    std::is_trivially_copy_constructible_v<T> && std::is_trivially_destructible_v<T>;

template <class To, class From, class = void> constexpr bool is_lossless = false;
template <class To, class From>
constexpr bool is_lossless<To, From, std::void_t<decltype(To{std::declval<From>()})>> = true;

template <class Value> using is_tuple = decltype(std::tuple_size<Value>::value);
template <class Functor> using has_identity = decltype(Functor{}.identity());

template <class Result, class Stored> Result reinterpreted(const Stored &stored) {
  static_assert(sizeof(Result) == sizeof(Stored));
  Result result{};
  std::memcpy(static_cast<void *>(&result), &stored, sizeof result);
  return result;
}

// A user's functor.
template <class Functor, class Value, class = void> struct reducer {
  static_assert(
      passes<has_identity, Functor> && std::is_empty_v<Functor>,
      "the operator must be a built-in one, a struct with no data that has identity() and "
      "operator(), or a std::tuple of those");
  using result = has_identity<Functor>;
  static_assert(copies_as_bytes<result>, "a functor's values must be trivially copyable");
  static_assert(is_lossless<result, Value>, "the lambda must return the type of the operator");

  struct definition {
    using input = reducer::result;
    using accumulator = input;
    using result = input;
    static constexpr int uses_index = 0;
    SUMAC_INLINE input identity() { return Functor{}.identity(); }
    SUMAC_INLINE input lift(input x, int64_t /*index*/) { return x; }
    SUMAC_INLINE input combine(input a, input b) { return Functor{}(a, b); }
    SUMAC_INLINE input finish(input all) { return all; }
  };
  using algebra = detail::algebra<definition>;
  SUMAC_INLINE result input(Value value) { return value; }
  static result present(const result &stored) { return stored; }
};

template <class Name, class T, class Value>
struct reducer<builtin<Name, T>, Value, std::enable_if_t<!passes<is_tuple, Value>>> {
  using number = std::conditional_t<std::is_void_v<T>, Value, T>;
  static_assert(is_lossless<number, Value>,
                "the lambda must return the type of the operator, or a narrower one: add a cast");
  // As in C's arithmetic, nothing is narrower than an int.
  static constexpr sumac_type type =
      type_of<std::conditional_t<std::is_integral_v<number> && sizeof(number) < 4, int, number>>;
  using result = typename Name::template result<results<type>>;
  using algebra = sumac_builtin_algebra<Name::number, type>;
  static_assert(algebra::op_inputs == 1, "a lambda gives one value: multiply or subtract in it");

  SUMAC_INLINE typename algebra::op_input input(Value value) {
    if constexpr (type == SUMAC_CF32 || type == SUMAC_CF64)
      return {std::real(value), std::imag(value)};
    else
      return static_cast<typename algebra::op_input>(value);
  }
  static result present(const typename algebra::op_result &stored) {
    return reinterpreted<result>(stored);
  }
};

// Plain structs, which kernels copy by value. Those of one type lie as an array does.
template <size_t i, class T> struct slot {
  T value;
};
template <class Numbers, class... T> struct slots;
template <size_t... i, class... T> struct slots<std::index_sequence<i...>, T...> : slot<i, T>... {};

template <class Result, class Value, class Numbers, class... Each> struct several;
template <class Result, class Value, size_t... i, class... Each>
struct several<Result, Value, std::index_sequence<i...>, Each...> {
  static_assert((!Each::algebra::is_exact && ...),
                "an exact operator must be the only one of its call");
  template <class... T> using pack = slots<std::index_sequence<i...>, T...>;

  struct definition {
    using input = pack<typename Each::algebra::op_input...>;
    using accumulator = pack<typename Each::algebra::op_accumulator...>;
    using result = pack<typename Each::algebra::op_result...>;
    static constexpr int uses_index = (int{Each::algebra::op_uses_index} | ...);

    SUMAC_INLINE accumulator identity() { return {{Each::algebra::op_identity()}...}; }
    SUMAC_INLINE accumulator lift(input x, int64_t index) {
      return {{Each::algebra::op_lift_point(
          {{x.template slot<i, typename Each::algebra::op_input>::value}}, index, nullptr)}...};
    }
    SUMAC_INLINE accumulator combine(accumulator a, accumulator b) {
      return {{Each::algebra::op_combine(
          a.template slot<i, typename Each::algebra::op_accumulator>::value,
          b.template slot<i, typename Each::algebra::op_accumulator>::value)}...};
    }
    SUMAC_INLINE result finish(accumulator all) {
      static constexpr int64_t ddof = 0;
      return {{Each::algebra::op_conclude(
          all.template slot<i, typename Each::algebra::op_accumulator>::value, &ddof)}...};
    }
  };
  using algebra = detail::algebra<definition>;
  using result = Result;

  SUMAC_INLINE typename definition::input input(const Value &value) {
    return {{Each::input(std::get<i>(value))}...};
  }
  static result present(const typename definition::result &stored) {
    return {Each::present(stored.template slot<i, typename Each::algebra::op_result>::value)...};
  }
};

template <class Value, class = std::make_index_sequence<std::tuple_size_v<Value>>> struct pair_up;
template <class Value, size_t... i> struct pair_up<Value, std::index_sequence<i...>> {
  template <size_t k, class Op>
  using each = reducer<Op, std::decay_t<std::tuple_element_t<k, Value>>>;
  template <class Op>
  using alike = several<std::array<typename each<0, Op>::result, sizeof...(i)>, Value,
                        std::index_sequence<i...>, each<i, Op>...>;
  template <class... Op>
  using mixed = several<std::tuple<typename each<i, Op>::result...>, Value,
                        std::index_sequence<i...>, each<i, Op>...>;
};

// One built-in operator for each of several values.
template <class Name, class T, class Value>
struct reducer<builtin<Name, T>, Value, std::enable_if_t<passes<is_tuple, Value>>>
    : pair_up<Value>::template alike<
          builtin<Name, std::conditional_t<std::is_void_v<T>,
                                           std::decay_t<std::tuple_element_t<0, Value>>, T>>> {};

// An operator of its own for each.
template <class... Op, class Value>
struct reducer<std::tuple<Op...>, Value> : pair_up<Value>::template mixed<Op...> {};

// That of for_each().
struct nothing {
  static uint8_t identity() { return 0; }
  uint8_t operator()(uint8_t /*a*/, uint8_t /*b*/) const { return 0; }
};

} // namespace
} // namespace sumac::detail

#endif
