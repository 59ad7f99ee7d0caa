// The calls that take lambdas, on mapped arrays where this file has kernels for a device.
#include "expect.hpp"
#include <vector>

namespace {

constexpr int nx = 67, ny = 45, nz = 31, cells = nx * ny * nz;

bool has_device() {
#ifdef SUMAC_KERNEL_ARCHS
  return sumac_device_count() > 0;
#else
  return false;
#endif
}

double value_at(int64_t i) { return static_cast<double>(i * 7919 % 1009 - 400); }

// On a device, the host's copy holds other values.
class field {
public:
  field() : host_(cells) {
    double *x = data();
    for (int i = 0; i < cells; i++)
      x[i] = value_at(i);
#ifdef SUMAC_KERNEL_ARCHS
#pragma omp target enter data map(to : x[0 : cells])
#endif
    if (has_device())
      std::fill_n(x, cells, 1);
  }
  field(const field &) = delete;
  ~field() {
    [[maybe_unused]] const double *x = data();
#ifdef SUMAC_KERNEL_ARCHS
#pragma omp target exit data map(delete : x[0 : cells])
#endif
  }
  double *data() { return host_.data(); }

  double first_through_this() {
    return sumac::transform_reduce(1, sumac::plus<>(), [this](int64_t i) { return host_[i]; });
  }

private:
  std::vector<double> host_;
};

double sum_of_first(int64_t n) {
  double sum = 0;
  for (int64_t i = 0; i < n; i++)
    sum += value_at(i);
  return sum;
}

double scaled_sum(sumac_queue *q, double a, const double *x, int64_t n) {
  return sumac::transform_reduce(q, n, sumac::plus<double>(), [=](int64_t i) { return a * x[i]; });
}

void test_lines() {
  field x;
  for (const int64_t n : {0, 1, 255, 4097, cells})
    EXPECT(scaled_sum(nullptr, 2, x.data(), n) == 2 * sum_of_first(n));
  EXPECT(scaled_sum(sumac::queue::non_blocking(), 2, x.data(), 99) == 2 * sum_of_first(99));
  EXPECT(scaled_sum(sumac::if_target(false), 1, x.data(), 99) ==
         (has_device() ? 99 : sum_of_first(99)));

  const double *data = x.data();
  const auto huge_at_the_ends = [=](int64_t i) {
    return i == -1 ? 1e300 : i == cells ? -1e300 : data[i];
  };
  EXPECT(sumac::transform_reduce(sumac::box({-1, cells + 1}), sumac::exact_sum<double>(),
                                 huge_at_the_ends) == sum_of_first(cells));
}

// Pointers inside classes are found too.
class grid {
public:
  explicit grid(const double *data) : planes_{data, nullptr} {}
  double operator()(int64_t k, int64_t j, int64_t i) const {
    return planes_[0][(k * ny + j) * width_ + i];
  }

private:
  int width_ = nx;
  const double *planes_[2];
};

void test_a_location_in_a_box() {
  field x;
  const sumac::box inside({1, nz - 1}, {2, ny - 2}, {3, nx - 3});
  const auto peak = sumac::transform_reduce(inside, sumac::argmax<double>(), grid(x.data()));
  std::array<int64_t, 3> first{};
  double best = -1000;
  for (int k = 1; k < nz - 1; k++)
    for (int j = 2; j < ny - 2; j++)
      for (int i = 3; i < nx - 3; i++)
        if (const double value = value_at((k * ny + j) * nx + i); value > best)
          best = value, first = {k, j, i};
  EXPECT(peak.value == best && inside.at(peak.index) == first);
}

struct span {
  float low, high;
};
struct widest {
  static span identity() { return {1e9F, -1e9F}; }
  span operator()(span a, span b) const {
    return {std::min(a.low, b.low), std::max(a.high, b.high)};
  }
};

void test_several_results() {
  field x;
  const double *data = x.data();
  const auto [sum, ones, rows] =
      sumac::transform_reduce(sumac::box(ny, nx), sumac::plus<double>(), [=](int64_t j, int64_t i) {
        return std::array{data[j * nx + i], 1.0, static_cast<double>(j)};
      });
  EXPECT(sum == sum_of_first(nx * ny) && ones == nx * ny && rows == nx * ny * (ny - 1.0) / 2);

  const auto [positive, least, range, turned] =
      sumac::transform_reduce(cells,
                              std::tuple(sumac::count<bool>(), sumac::argmin<double>(), widest(),
                                         sumac::plus<std::complex<double>>()),
                              [=](int64_t i) {
                                const auto narrow = static_cast<float>(data[i]);
                                return std::tuple(data[i] > 0, data[i], span{narrow, narrow},
                                                  std::complex<double>(1, data[i]));
                              });
  int64_t expected = 0;
  for (int i = 0; i < cells; i++)
    expected += value_at(i) > 0 ? 1 : 0;
  EXPECT(positive == expected && least.index == 0 && range.low == -400 && range.high == 608);
  EXPECT(turned == std::complex<double>(cells, sum_of_first(cells)));
}

// One call's result feeds the next, and never leaves the executor.
void test_a_chain() {
  field p;
  double *data = p.data();
  const sumac::queue q =
      has_device() ? sumac::queue::non_blocking() : sumac::queue({0, SUMAC_EXECUTOR_CPU, 0, 1, 0});
  void *memory = nullptr;
  sumac::check(sumac_alloc(q, sizeof(double), &memory));
  auto *beta = static_cast<double *>(memory);
  sumac::transform_reduce(q, cells, sumac::max<double>(), [=](int64_t i) { return data[i]; }, beta);
  sumac::for_each(q, cells, [=](int64_t i) { data[i] = 1 + *beta * data[i]; });
  EXPECT(sumac::sum(q, data, cells) == cells + 608 * sum_of_first(cells));
  sumac::check(sumac_free(q, memory));
}

// None of these could reach the device's copy.
void test_indirect_captures() {
  field x;
  const double *data = x.data();
  const double host[] = {5};
  const auto by_reference = [&] {
    return sumac::transform_reduce(1, sumac::plus<>(),
                                   [&](int64_t i) { return data[i] + host[i]; });
  };
  if (!has_device()) {
    EXPECT(by_reference() == -395 && x.first_through_this() == -400);
    return;
  }
  EXPECT(is_refused(SUMAC_ERROR_PLACEMENT, "through a reference", by_reference));
  EXPECT(is_refused(SUMAC_ERROR_PLACEMENT, "`this`", [&] { x.first_through_this(); }));
  EXPECT(is_refused(SUMAC_ERROR_PLACEMENT, "capture the rest by value", [&] {
    sumac::transform_reduce(1, sumac::plus<>(),
                            [data, &host](int64_t i) { return data[i] + host[i]; });
  }));
}

void test_bins() {
  field x;
  const double *data = x.data();
  const sumac::bins bins(sumac::if_target(has_device()), 2, 1, 1000);
  sumac::for_each(cells,
                  [data, to = bins.adder()](int64_t i) { to.add(i < 100 ? 0 : 1, data[i]); });
  double sums[2];
  bins.round(sums);
  EXPECT(sums[0] == sum_of_first(100) && sums[0] + sums[1] == sum_of_first(cells));
}

void test_selections() {
  field x;
  const double *data = x.data();
  const auto positive = [=](int64_t i) { return data[i] > 0; };
  std::vector<double> values(cells), above, below;
  std::vector<uint8_t> mask(cells);
  for (int i = 0; i < cells; i++) {
    values[i] = value_at(i);
    mask[i] = value_at(i) > 0 ? 1 : 0;
    (value_at(i) > 0 ? above : below).push_back(value_at(i));
  }
  const auto expected = static_cast<int64_t>(above.size());
  std::vector<double> out(above.size()), rest(below.size());
  EXPECT(sumac::partition_if(sumac::array(data, cells), positive, out, rest) == expected);
  EXPECT(out == above && rest == below);
  out.assign(out.size(), 0), rest.assign(rest.size(), 0);
  EXPECT(sumac::partition(values, mask, out, rest) == expected && out == above && rest == below);
  EXPECT(is_refused(SUMAC_ERROR_DATA, "out: it holds 1 ", [&] {
    sumac::select_if(sumac::array(data, cells), positive, sumac::array(out.data(), 1));
  }));

  // The count stays on the executor.
  const sumac::queue q =
      has_device() ? sumac::queue::non_blocking() : sumac::queue({0, SUMAC_EXECUTOR_CPU, 0, 1, 0});
  void *memory = nullptr;
  sumac::check(sumac_alloc(q, sizeof(int64_t), &memory));
  auto *count = static_cast<int64_t *>(memory);
  out.assign(out.size(), 0);
  sumac::select_if(q, values, positive, out, count);
  EXPECT(sumac::sum(q, count, 1) == expected && out == above);
  sumac::check(sumac_free(q, memory));

  const auto is_peak = [=](int64_t j, int64_t i) {
    const double *at = data + j * nx + i;
    return at[0] > at[-1] && at[0] > at[nx];
  };
  const sumac::box inside({2, ny - 1}, {1, nx});
  std::vector<int32_t> peaks, indices(cells);
  for (int j = 2, index = 0; j < ny - 1; j++)
    for (int i = 1, at = j * nx + 1; i < nx; i++, at++, index++)
      if (value_at(at) > value_at(at - 1) && value_at(at) > value_at(at + nx))
        peaks.push_back(index);
  indices.resize(sumac::select_indices_if(inside, is_peak, indices));
  EXPECT(!peaks.empty() && indices == peaks);
}

} // namespace

int main() {
  return run([] {
    printf("The lambdas run on %s.\n", has_device() ? "a device" : "the CPU");
    test_lines();
    test_a_location_in_a_box();
    test_several_results();
    test_a_chain();
    test_bins();
    test_selections();
    test_indirect_captures();
  });
}
