// GCC's lambdas run on the CPU, so one must not read the stale copy of a mapped array.
#include "../cpp/expect.hpp"

int main() {
  return run([] {
    std::array<double, 100> storage{};
    double *x = storage.data();
    const int n = 100;
    storage.fill(2);
#pragma omp target enter data map(to : x[0 : n])
    storage.fill(1);
    const auto element = [scale = 1, x](int64_t i) { return scale * x[i]; };
    EXPECT(sumac::sum(storage) == 200);
    EXPECT(sumac::transform_reduce(sumac::if_target(false), n, sumac::plus<>(), element) == 100);
    EXPECT(is_refused(SUMAC_ERROR_UNSUPPORTED, "compile it with Clang",
                      [&] { sumac::transform_reduce(n, sumac::plus<>(), element); }));
  });
}
