// Views with an element type, and the options of a call. Part of <sumac/sumac.hpp>.
#ifndef SUMAC_DETAIL_CPP_VIEWS_HPP
#define SUMAC_DETAIL_CPP_VIEWS_HPP

#include <array>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <sumac/detail/cpp/queue.hpp>

namespace sumac {

// A sumac_view of elements of type T, which is const for one that is only read. The methods are the
// helpers of <sumac/view.h>.
template <class T> struct view : sumac_view {
  using element = T;
  explicit view(const sumac_view &untyped) : sumac_view(untyped) {}

  [[nodiscard]] view interior(int64_t halo) const { return view(sumac_interior(*this, halo)); }
  [[nodiscard]] view transpose(int axis_a, int axis_b) const {
    return view(sumac_transpose(*this, axis_a, axis_b));
  }
  [[nodiscard]] view slice(int axis, int64_t position) const {
    return view(sumac_slice(*this, axis, position));
  }
  [[nodiscard]] view broadcast(int axis, int64_t extent) const {
    return view(sumac_broadcast(*this, axis, extent));
  }
  [[nodiscard]] view box(std::initializer_list<int64_t> starts,
                         std::initializer_list<int64_t> sizes) const {
    if (starts.size() != sizes.size() || static_cast<int>(sizes.size()) != rank)
      throw error(SUMAC_ERROR_ARGUMENT, "box: it needs a start and an extent for each axis");
    return view(sumac_box(*this, starts.begin(), sizes.begin()));
  }
};

template <class T> constexpr sumac_type type_of = SUMAC_TYPE_OF(static_cast<T *>(nullptr));

// A dense array whose last axis is adjacent in memory. With no extents it is one element.
template <class T, class... Extents> view<T> array(T *data, Extents... extents) {
  static_assert((std::is_integral_v<Extents> && ...), "an extent must be an integer");
  const std::array<int64_t, sizeof...(Extents) + 1> all{static_cast<int64_t>(extents)...};
  return view<T>(sumac_row_major(data, type_of<T>, sizeof...(Extents), all.data()));
}

// `height` rows of `width` elements that start `row_stride` apart.
template <class T> view<T> pitched(T *data, int64_t width, int64_t height, int64_t row_stride) {
  return view<T>(sumac_pitched(data, type_of<T>, width, height, row_stride));
}

namespace detail {

template <template <class> class Test, class T, class = void> constexpr bool passes = false;
template <template <class> class Test, class T>
inline constexpr bool passes<Test, T, std::void_t<Test<T>>> = true;

template <class X> using has_handle = decltype(std::declval<X &>().data_handle());
template <class X>
using has_strides = decltype(std::declval<X &>().extent(0) + std::declval<X &>().stride(0));
template <class X> using has_rank_method = decltype(std::declval<X &>().rank());
template <class X>
using has_data = decltype(std::data(std::declval<X &>()) + std::size(std::declval<X &>()));
template <class X> using has_begin = decltype(std::begin(std::declval<X &>()));

template <class T, class X> view<T> strided(T *data, const X &x) {
  int rank = 0;
  if constexpr (passes<has_rank_method, X>)
    rank = static_cast<int>(x.rank());
  else
    rank = static_cast<int>(X::rank);
  std::array<int64_t, SUMAC_MAX_RANK> extents{};
  std::array<int64_t, SUMAC_MAX_RANK> strides{};
  for (int axis = 0; axis < rank && axis < SUMAC_MAX_RANK; axis++) {
    extents[axis] = static_cast<int64_t>(x.extent(axis));
    strides[axis] = static_cast<int64_t>(x.stride(axis));
  }
  return view<T>(sumac_strided(data, type_of<T>, rank, extents.data(), strides.data()));
}

template <class T, class... Extents> auto nested(T *data, Extents... extents) {
  if constexpr (std::is_array_v<T>)
    return nested(&(*data)[0], extents..., std::extent_v<T>);
  else
    return array(data, extents...);
}

} // namespace detail

// The view of a container with data() and size(), of a C array, of anything shaped like std::mdspan
// or a Kokkos view, or of a single value. Every call applies it to its operands.
template <class X> auto view_of(X &&x) {
  using plain = std::remove_reference_t<X>;
  static_assert(!std::is_pointer_v<plain>,
                "a pointer has no length: pass sumac::array(pointer, n)");
  if constexpr (std::is_base_of_v<sumac_view, plain>) {
    return x;
  } else if constexpr (detail::passes<detail::has_handle, plain>) {
    static_assert(std::is_same_v<typename plain::reference, decltype(*x.data_handle())>,
                  "an mdspan must have an accessor that gives its elements as they are");
    return detail::strided(x.data_handle(), x);
  } else if constexpr (detail::passes<detail::has_strides, plain>) {
    return detail::strided(x.data(), x);
  } else if constexpr (detail::passes<detail::has_data, plain>) {
    return detail::nested(std::data(x), std::size(x));
  } else {
    static_assert(!detail::passes<detail::has_begin, plain>,
                  "the elements of a container must be adjacent, behind data() and size()");
    return array(&x);
  }
}

namespace detail {

template <class X> using element_of = typename decltype(view_of(std::declval<X>()))::element;

template <class X> sumac_view output_of(X &&x) {
  if constexpr (passes<element_of, X>)
    static_assert(!std::is_const_v<element_of<X>>, "an output must not be const");
  return view_of(x);
}

} // namespace detail

// Stands for an output that is not wanted.
inline constexpr sumac_view none{};

// Builds a sumac_options: options().axes(0).skip_nan(). It refers to the arrays that it is given.
class options {
public:
  template <class... Axes> options &axes(Axes... axes) {
    static_assert(sizeof...(Axes) <= SUMAC_MAX_RANK, "a view has 8 axes at most");
    all_.axis_count = 0;
    ((all_.axes[all_.axis_count++] = static_cast<int32_t>(axes)), ...);
    return *this;
  }
  template <class X> options &y(X &&x) { return set(all_.y, view_of(x)); }
  template <class X> options &weights(X &&x) { return set(all_.weights, view_of(x)); }
  template <class X> options &mask(X &&x) { return set(all_.mask, view_of(x)); }
  template <class X> options &initial(X &&x) { return set(all_.initial, view_of(x)); }
  template <class X> options &offsets(X &&x) { return set(all_.offsets, view_of(x)); }
  template <class X> options &heads(X &&x) { return set(all_.heads, view_of(x)); }
  template <class X> options &total(X &&x) { return set(all_.total, detail::output_of(x)); }
  options &skip_nan() { return set(all_.flags, all_.flags | SUMAC_SKIP_NAN); }
  options &lower() { return set(all_.flags, all_.flags | SUMAC_LOWER); }
  options &higher() { return set(all_.flags, all_.flags | SUMAC_HIGHER); }
  options &ddof(int64_t ddof) { return set(all_.ddof, ddof); }
  options &first_index(int64_t index) { return set(all_.first_index, index); }
  options &first_bin(int64_t index) { return set(all_.first_bin, index); }
  options &arguments(const void *arguments) { return set(all_.arguments, arguments); }

  operator const sumac_options *() const noexcept { return &all_; }

private:
  template <class Field, class Value> options &set(Field &field, const Value &value) {
    field = value;
    return *this;
  }
  sumac_options all_{};
};

} // namespace sumac

#endif
