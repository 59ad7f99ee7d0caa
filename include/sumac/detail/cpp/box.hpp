// The points that a lambda runs over. Part of <sumac/sumac.hpp>.
#ifndef SUMAC_DETAIL_CPP_BOX_HPP
#define SUMAC_DETAIL_CPP_BOX_HPP

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace sumac {

// The values of a loop from `begin` while below `end`.
struct interval {
  template <class Begin, class End>
  interval(Begin begin, End end)
      : begin(static_cast<int64_t>(begin)), end(static_cast<int64_t>(end)) {
    static_assert(std::is_integral_v<Begin> && std::is_integral_v<End>,
                  "the bounds of a loop must be integers");
  }
  template <class End> interval(End end) : interval(0, end) {}
  int64_t begin, end;
};

// Nested loops, the outermost first: box(ny, nx), or box({1, ny - 1}, {1, nx - 1}).
template <size_t rank> struct box {
  template <size_t loops> using with = std::enable_if_t<loops == rank, int>;
  template <size_t loops = 1, with<loops> = 0> explicit box(interval i) { set({i}); }
  template <size_t loops = 2, with<loops> = 0> box(interval j, interval i) { set({j, i}); }
  template <size_t loops = 3, with<loops> = 0> box(interval k, interval j, interval i) {
    set({k, j, i});
  }

  // The coordinates of the point that a location's index counts to.
  [[nodiscard]] std::array<int64_t, rank> at(int64_t index) const {
    std::array<int64_t, rank> point = starts;
    for (size_t axis = rank; axis-- > 0 && index > 0; index /= extents[axis])
      point[axis] += index % extents[axis];
    return point;
  }

  std::array<int64_t, rank> starts{}, extents{};

private:
  void set(const std::array<interval, rank> &loops) {
    for (size_t axis = 0; axis < rank; axis++) {
      starts[axis] = loops[axis].begin;
      extents[axis] = std::max<int64_t>(loops[axis].end - loops[axis].begin, 0);
    }
  }
};
box(interval) -> box<1>;
box(interval, interval) -> box<2>;
box(interval, interval, interval) -> box<3>;

} // namespace sumac

#endif
