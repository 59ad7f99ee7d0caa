// The typed calls of <sumac/sumac.hpp>, and an operator of <sumac/define_op.h> in C++.
#include "expect.hpp"
#include <cmath>
#include <vector>

using std::vector;

namespace {

// The transpose of a 2 x 3 matrix, as std::mdspan and as a Kokkos view would show it.
struct transposed {
  const int *elements;
  static size_t extent(size_t axis) { return axis == 0 ? 3 : 2; }
  static size_t stride(size_t axis) { return axis == 0 ? 1 : 3; }
  static size_t size() { return 6; }
};
struct like_mdspan : transposed {
  using reference = const int &;
  static constexpr size_t rank() { return 2; }
  [[nodiscard]] const int *data_handle() const { return elements; }
};
struct like_kokkos : transposed {
  enum { rank = 2 };
  [[nodiscard]] const int *data() const { return elements; }
};

void test_operands() {
  const vector<double> x{1, -7, 3, 4};
  const std::array<double, 4> y{1, 1, 2, 2};
  EXPECT(sumac::sum(x) == 1 && sumac::sum(x.data(), 3) == -3 && sumac::dot(x, y) == 8);
  EXPECT(sumac::dot(x.data(), y.data(), 2) == -6 && sumac::sum(vector<float>()) == 0);
  EXPECT(sumac::argabsmax(x).index == 1 && sumac::minmax(x).max == 4);
  EXPECT(sumac::sum(vector<std::complex<float>>{{1, 2}, {3, -5}}) == std::complex<float>(4, -3));
  EXPECT(sumac::sum(vector<int8_t>(100, 100)) == 10000 && sumac::any(x) && sumac::count(x) == 4);
  EXPECT(sumac::exact_sum(vector<double>{1e30, 1, -1e30}) == 1);

  const int matrix[2][3] = {{1, 2, 3}, {10, 20, 30}};
  vector<int> sums(3);
  const vector<int> expected{11, 22, 33};
  sumac::reduce(sumac::sum(), matrix, sums, sumac::options().axes(0));
  EXPECT(sums == expected);
  sumac::reduce(SUMAC_MAX, like_mdspan{{&matrix[0][0]}}, sums, sumac::options().axes(1));
  EXPECT((sums == vector<int>{10, 20, 30}));
  sumac::reduce(sumac::sum(), like_kokkos{{&matrix[0][0]}}, sums, sumac::options().axes(1));
  EXPECT(sums == expected);
  const auto whole = sumac::view_of(matrix);
  EXPECT(sumac::sum(whole.box({1, 1}, {1, 2})) == 50 && sumac::sum(whole.slice(1, 2)) == 33);
  EXPECT(sumac::argmax(whole.transpose(0, 1).box({0, 0}, {2, 2})).index == 3);
  EXPECT(sumac::sum(sumac::pitched(&matrix[0][0], 2, 2, 3)) == 33);
}

void test_options() {
  const vector<float> x{1, NAN, 3, 5};
  const vector<float> weights{2, 2, 1, 1};
  const bool mask[] = {true, true, true, false};
  const float start = 100;
  EXPECT(sumac::sum(x, sumac::options().skip_nan().weights(weights).mask(mask).initial(start)) ==
         105);
  EXPECT(sumac::variance(x, sumac::options().skip_nan().ddof(1)) == 4);
  EXPECT(sumac::stddev(x, sumac::options().skip_nan().ddof(1)) == 2);
  EXPECT(sumac::covariance(x, x, sumac::options().skip_nan()).correlation == 1);
  EXPECT(sumac::argmax(x, sumac::options().skip_nan().first_index(10)).index == 13);
}

void test_general_calls(sumac_queue *q) {
  const vector<int> x{5, 1, 4, 2, 3};
  const vector<int> keys{7, 7, 0, 0, 9};
  vector<int> out(5);
  int total = 0;
  sumac::exclusive_scan(q, sumac::sum(), x, out, sumac::options().total(total));
  sumac::check(sumac_queue_wait(q));
  EXPECT((out == vector<int>{0, 5, 6, 10, 12}) && total == 15);
  sumac::inclusive_scan(q, sumac::min(), x, out, sumac::options().heads(keys));
  EXPECT(sumac::sum(q, out) == 11);
  EXPECT(sumac::reduce_by_key(q, sumac::sum(), x, keys, out, sumac::none) == 3 && out[1] == 6);
  EXPECT(sumac::select(q, x, keys, out) == 3 && out[2] == 3);
  EXPECT(sumac::select_indices(q, keys, out) == 3 && out[2] == 4);

  const int64_t offsets[] = {0, 3, 5};
  std::array<int, 2> largest{};
  std::array<int64_t, 2> segments{};
  std::array<int64_t, 2> smallest{};
  std::array<int64_t, 2> terms{};
  sumac::reduce_segments(q, sumac::prod(), x, offsets, segments);
  sumac::top_k(q, x, 2, largest, sumac::none);
  sumac::bottom_k(q, x, 2, sumac::none, smallest);
  sumac::reduce_many(
      q, std::array{sumac::term(sumac::sum(), x), sumac::term(sumac::dot(), x, keys)}, terms);
  sumac::check(sumac_queue_wait(q));
  EXPECT(segments[0] == 20 && largest[1] == 4 && smallest[1] == 3 && terms[0] == 15 &&
         terms[1] == 69);
}

void test_exact_sums() {
  sumac::exact sum = sumac::accumulate(sumac::exact_sum(), vector<double>{1e30, 0.5});
  sum += sumac::accumulate(sumac::exact_sum(), vector<float>{2});
  sum += -1e30;
  sum.add_product(0.5, 0.5);
  EXPECT(sum.rounded() == 2.75 && sumac::exact::load(sum.save()).rounded<float>() == 2.75F);
  EXPECT(is_refused(SUMAC_ERROR_DATA, "", [] { sumac::exact::load({1, 2, 3}); }));
}

void test_errors() {
  const vector<int> x(4, 1);
  EXPECT(is_refused(SUMAC_ERROR_UNSUPPORTED, "nrm2 does not take x of type i32",
                    [&] { sumac::nrm2(x); }));
  EXPECT(is_refused(SUMAC_ERROR_ARGUMENT, "y: ", [&] { sumac::dot(x, vector<int>(3)); }));
  // Nobody waits for this queue but its destructor.
  const int64_t offsets[] = {0, 9};
  int64_t out = 0;
  EXPECT(is_refused(SUMAC_ERROR_DATA, "offsets", [&] {
    const auto q = sumac::queue::non_blocking();
    sumac::reduce_segments(q, sumac::sum(), x, offsets, sumac::array(&out, 1));
  }));
}

// The header's result types are the library's.
template <class T, class... Name>
void expect_result_types(sumac::detail::builtin<Name, void>... ops) {
  using results = sumac::detail::results<sumac::type_of<T>>;
  const sumac_type expected[] = {sumac_result_type(ops, sumac::type_of<T>)...};
  const sumac_type actual[] = {sumac::type_of<typename Name::template result<results>>...};
  for (size_t i = 0; i < sizeof...(Name); i++)
    EXPECT(expected[i] == SUMAC_NO_TYPE || expected[i] == actual[i]);
}

template <class... T> void test_result_types() {
  using namespace sumac;
  const auto expect_all = [](auto... ops) {
    EXPECT(sumac_builtin_op(static_cast<sumac_builtin>(sizeof...(ops) + 1)) == nullptr);
    (expect_result_types<T>(ops...), ...);
  };
  expect_all(sum(), prod(), min(), max(), minmax(), absmax(), argmin(), argmax(), argabsmax(),
             asum(), sumsq(), nrm2(), mean(), variance(), statistics(), dot(), dotc(), bit_and(),
             bit_or(), bit_xor(), any(), all(), count(), distance_l1(), distance_sq(),
             distance_max(), exact_sum(), exact_asum(), exact_sumsq(), exact_dot(), exact_mean(),
             stddev(), covariance(), logsumexp());
}

void test_bins(sumac_queue *q) {
  const vector<double> x{1e30, 2, 1, -1e30};
  const vector<int> indices{1, 2, 1, 1};
  vector<double> sums(2);
  vector<int> counts(3);
  const double edges[] = {0, 1, 2, 3};
  sumac::reduce_by_index(q, sumac::sum(), x, indices, sums, sumac::options().first_bin(1));
  sumac::histogram(q, x, edges, counts);
  sumac::check(sumac_queue_wait(q));
  EXPECT((sums == vector<double>{1, 2} && counts == vector<int>{0, 1, 1}));
  sumac::reduce_by_index(sumac::count(), sumac::none, indices, counts);
  EXPECT((counts == vector<int>{0, 3, 1}));

  sumac::bins first(sumac::if_target(false), 2, 1, 1e30);
  const sumac::bins bins = std::move(first);
  for (size_t i = 0; i < x.size(); i++)
    bins.adder().add(indices[i] - 1, x[i]);
  bins.round(sums, sumac::options().initial(sums));
  EXPECT((sums == vector<double>{2, 4}));
  bins.adder().add(0, 1e40);
  EXPECT(is_refused(SUMAC_ERROR_DATA, "1e+40", [&] { bins.round(sums); }));
  bins.clear();
  bins.round(sums);
  EXPECT((sums == vector<double>{0, 0}));
}

void test_quantiles(sumac_queue *q) {
  const int table[2][3] = {{5, 1, 3}, {40, 20, 60}};
  const vector<float> x{4, 1, 2};
  static_assert(std::is_same_v<decltype(sumac::median(x)), float>);
  static_assert(std::is_same_v<decltype(sumac::median(table)), double>);
  EXPECT(sumac::median(x) == 2 && sumac::median(q, table) == 12.5);
  double by_row[2][2] = {};
  int element = 0;
  sumac::quantiles(q, table, vector<double>{0.25, 1}, by_row, sumac::options().axes(1));
  sumac::quantiles(q, table, {0.5}, element, sumac::options().higher());
  sumac::check(sumac_queue_wait(q));
  EXPECT(sumac::median(table, sumac::options().lower()) == 5);
  EXPECT(by_row[0][0] == 2 && by_row[0][1] == 30 && by_row[1][1] == 60 && element == 20);
  EXPECT(
      is_refused(SUMAC_ERROR_ARGUMENT, "fractions", [&] { sumac::quantiles(x, {2.0}, element); }));
}

int last_identity() { return 0; }
int last_lift(int x, int64_t /*index*/) { return x; }
int last_combine(int left, int right) { return right != 0 ? right : left; }
int last_finish(int all) { return all; }

} // namespace

#define SUMAC_OP_NAME last
#define SUMAC_OP_INPUT int
#define SUMAC_OP_ACCUMULATOR int
#define SUMAC_OP_RESULT int
#define SUMAC_OP_COMMUTES 0
#include <sumac/define_op.h>

int main() {
  return run([] {
    test_operands();
    test_options();
    test_general_calls(nullptr);
    test_general_calls(sumac::queue());
    test_general_calls(sumac::queue::non_blocking());
    test_general_calls(sumac::if_target(false));
    test_bins(sumac::queue::non_blocking());
    test_quantiles(sumac::queue::non_blocking());
    test_exact_sums();
    test_errors();
    test_result_types<sumac_f16, sumac_bf16, float, double, int8_t, int16_t, int32_t, int64_t,
                      uint8_t, uint16_t, uint32_t, uint64_t, sumac_cf32, sumac_cf64>();

    vector<int> x{3, 0, 5, 0};
    sumac::inclusive_scan(sumac::if_target(false), last_op(), x, x);
    EXPECT((x == vector<int>{3, 3, 5, 5}));
  });
}
