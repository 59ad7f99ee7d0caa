// The built-in operators, and the calls that return one result. Part of <sumac/sumac.hpp>.
#ifndef SUMAC_DETAIL_CPP_BUILTINS_HPP
#define SUMAC_DETAIL_CPP_BUILTINS_HPP

#include <complex>
#include <sumac/detail/cpp/views.hpp>

namespace sumac {
namespace detail {

// The result types that <sumac/reduce.h> lists, for an element type.
template <sumac_type type> struct results {
  static_assert(type >= SUMAC_F16 && type <= SUMAC_CF64, "a built-in operator takes only numbers");
};
// NOLINTBEGIN(bugprone-macro-parentheses): the parameters are types.
#define SUMAC_RESULTS_(TYPE, T, Wide, Real, Average, Norm, Magnitude, ordered, size)               \
  template <> struct results<SUMAC_##TYPE> {                                                       \
    using same = T;                                                                                \
    using wide = Wide;                                                                             \
    using real = Real;                                                                             \
    using average = Average;                                                                       \
    using norm = Norm;                                                                             \
    using magnitude = Magnitude;                                                                   \
    using range = sumac_range_##ordered;                                                           \
    using location = sumac_location_##ordered;                                                     \
    using summary = sumac_statistics_##ordered;                                                    \
    using magnitude_location = sumac_location_##size;                                              \
    using joint =                                                                                  \
        std::conditional_t<sizeof(Real) == 4, sumac_covariance_f32, sumac_covariance_f64>;         \
    using flag = bool;                                                                             \
    using tally = int64_t;                                                                         \
  };
// NOLINTEND(bugprone-macro-parentheses)
SUMAC_RESULTS_(F16, sumac_f16, float, float, float, float, sumac_f16, f16, f16)
SUMAC_RESULTS_(BF16, sumac_bf16, float, float, float, float, sumac_bf16, bf16, bf16)
SUMAC_RESULTS_(F32, float, float, float, float, float, float, f32, f32)
SUMAC_RESULTS_(F64, double, double, double, double, double, double, f64, f64)
SUMAC_RESULTS_(I8, int8_t, int64_t, double, double, uint64_t, uint8_t, i8, u8)
SUMAC_RESULTS_(I16, int16_t, int64_t, double, double, uint64_t, uint16_t, i16, u16)
SUMAC_RESULTS_(I32, int32_t, int64_t, double, double, uint64_t, uint32_t, i32, u32)
SUMAC_RESULTS_(I64, int64_t, int64_t, double, double, uint64_t, uint64_t, i64, u64)
SUMAC_RESULTS_(U8, uint8_t, uint64_t, double, double, uint64_t, uint8_t, u8, u8)
SUMAC_RESULTS_(U16, uint16_t, uint64_t, double, double, uint64_t, uint16_t, u16, u16)
SUMAC_RESULTS_(U32, uint32_t, uint64_t, double, double, uint64_t, uint32_t, u32, u32)
SUMAC_RESULTS_(U64, uint64_t, uint64_t, double, double, uint64_t, uint64_t, u64, u64)
// The library refuses to order these, and says so.
SUMAC_RESULTS_(CF32, sumac_cf32, sumac_cf32, float, sumac_cf32, float, float, f32, f32)
SUMAC_RESULTS_(CF64, sumac_cf64, sumac_cf64, double, sumac_cf64, double, double, f64, f64)
#undef SUMAC_RESULTS_

// A built-in operator on elements of type T, or of any type for void.
template <class Name, class T> struct builtin {
  operator const sumac_op *() const noexcept { return sumac_builtin_op(Name::number); }
};

template <class Name, class X>
auto result_of(sumac_queue *q, const X &x, const sumac_options *options = nullptr) {
  using result = typename Name::template result<results<type_of<element_of<const X &>>>>;
  return await<result>(q, [&](result *out) {
    return sumac_reduce(q, sumac_builtin_op(Name::number), view_of(x), sumac_on_host(array(out)),
                        options);
  });
}

// The forms of a call with one array, and with two.
template <class Name, int inputs> struct forms {
  template <class X>
  static auto call(sumac_queue *q, const X &x, const sumac_options *options = nullptr) {
    return result_of<Name>(q, x, options);
  }
  template <class T>
  static auto call(sumac_queue *q, const T *x, int64_t n, const sumac_options *options = nullptr) {
    return result_of<Name>(q, array(x, n), options);
  }
  SUMAC_QUEUE_IS_OPTIONAL_(call)
};

template <class Name> struct forms<Name, 2> {
  template <class X, class Y>
  static auto call(sumac_queue *q, const X &x, const Y &y, sumac::options options = {}) {
    static_assert(type_of<element_of<const X &>> == type_of<element_of<const Y &>>,
                  "x and y must have the same element type");
    return result_of<Name>(q, x, options.y(y));
  }
  template <class T, class U>
  static auto call(sumac_queue *q, const T *x, const U *y, int64_t n,
                   const sumac::options &options = {}) {
    return call(q, array(x, n), array(y, n), options);
  }
  SUMAC_QUEUE_IS_OPTIONAL_(call)
};

} // namespace detail

// NAME(x) is the result for the whole of x, and waits for any queue. NAME() is the operator itself,
// and NAME<T>() the one that takes a lambda's values as T.
#define SUMAC_BUILTIN_(name, NUMBER, inputs, rule)                                                 \
  namespace detail {                                                                               \
  struct name##_name {                                                                             \
    static constexpr sumac_builtin number = SUMAC_BUILTIN_##NUMBER;                                \
    template <class Results> using result = typename Results::rule;                                \
  };                                                                                               \
  }                                                                                                \
  template <class T = void> constexpr detail::builtin<detail::name##_name, T> name() {             \
    return {};                                                                                     \
  }                                                                                                \
  template <class First, class... Rest> auto name(const First &first, const Rest &...rest) {       \
    return detail::forms<detail::name##_name, inputs>::call(first, rest...);                       \
  }
SUMAC_BUILTIN_(sum, SUM, 1, wide)
SUMAC_BUILTIN_(prod, PROD, 1, wide)
SUMAC_BUILTIN_(min, MIN, 1, same)
SUMAC_BUILTIN_(max, MAX, 1, same)
SUMAC_BUILTIN_(minmax, MINMAX, 1, range)
SUMAC_BUILTIN_(absmax, ABSMAX, 1, magnitude)
SUMAC_BUILTIN_(argmin, ARGMIN, 1, location)
SUMAC_BUILTIN_(argmax, ARGMAX, 1, location)
SUMAC_BUILTIN_(argabsmax, ARGABSMAX, 1, magnitude_location)
SUMAC_BUILTIN_(asum, ASUM, 1, norm)
SUMAC_BUILTIN_(sumsq, SUMSQ, 1, norm)
SUMAC_BUILTIN_(nrm2, NRM2, 1, real)
SUMAC_BUILTIN_(mean, MEAN, 1, average)
SUMAC_BUILTIN_(variance, VARIANCE, 1, real)
SUMAC_BUILTIN_(statistics, STATISTICS, 1, summary)
SUMAC_BUILTIN_(dot, DOT, 2, wide)
SUMAC_BUILTIN_(dotc, DOTC, 2, wide)
SUMAC_BUILTIN_(bit_and, AND, 1, same)
SUMAC_BUILTIN_(bit_or, OR, 1, same)
SUMAC_BUILTIN_(bit_xor, XOR, 1, same)
SUMAC_BUILTIN_(any, ANY, 1, flag)
SUMAC_BUILTIN_(all, ALL, 1, flag)
SUMAC_BUILTIN_(count, COUNT, 1, tally)
SUMAC_BUILTIN_(distance_l1, DISTANCE_L1, 2, norm)
SUMAC_BUILTIN_(distance_sq, DISTANCE_SQ, 2, norm)
SUMAC_BUILTIN_(distance_max, DISTANCE_MAX, 2, norm)
SUMAC_BUILTIN_(exact_sum, EXACT_SUM, 1, same)
SUMAC_BUILTIN_(exact_asum, EXACT_ASUM, 1, same)
SUMAC_BUILTIN_(exact_sumsq, EXACT_SUMSQ, 1, same)
SUMAC_BUILTIN_(exact_dot, EXACT_DOT, 2, same)
SUMAC_BUILTIN_(exact_mean, EXACT_MEAN, 1, same)
SUMAC_BUILTIN_(stddev, STDDEV, 1, real)
SUMAC_BUILTIN_(covariance, COVARIANCE, 2, joint)
SUMAC_BUILTIN_(logsumexp, LOGSUMEXP, 1, real)
#undef SUMAC_BUILTIN_

// The standard library's names.
template <class T = void> using plus = decltype(sum<T>());
template <class T = void> using multiplies = decltype(prod<T>());

} // namespace sumac

#endif
