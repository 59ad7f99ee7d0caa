#include "long_calls.cuh"

#include "compare.cuh"
#include "expression.h"

namespace {

constexpr int side = 4096, cells = side * side;

template <typename T> T *upload(const std::vector<T> &host) {
  T *copy = nullptr;
  check(cudaMalloc(&copy, host.size() * sizeof(T)));
  check(cudaMemcpy(copy, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice));
  return copy;
}

// Its loads all come before its stores, which the expression's do not.
__global__ void update_and_dot(bench_update u, double *total) {
  const int i = blockIdx.x * threads + threadIdx.x;
  const double x = u.x[i] + u.alpha * u.p[i], r = u.r[i] - u.alpha * u.ap[i];
  u.x[i] = x;
  u.r[i] = r;
  add_to(total, r * r);
}

void fused_update() {
  const std::vector<double> ones(cells, 1), zeros(cells);
  const bench_update u = {upload(ones), upload(ones), upload(ones), upload(zeros), 0.5};
  double *const total = upload(std::vector<double>(1));
  double sum = 0;
  const Call own = [&](int) {
    check(bench_update_and_dot(&u, cells, &sum));
    require(sum == cells, "a dot is wrong");
  };
  const Call cuda = [&](int) {
    check(cudaMemsetAsync(total, 0, sizeof sum));
    update_and_dot<<<cells / threads, threads>>>(u, total);
    check(cudaMemcpy(&sum, total, sizeof sum, cudaMemcpyDeviceToHost));
    require(sum == cells, "CUDA's dot is wrong");
  };
  compare("update and dot at 4096²", own, "CUDA", cuda, 1, 1.1);
}

__global__ void loop_over_rows(bench_matrix m, double *y) {
  const int row = blockIdx.x * threads + threadIdx.x;
  double sum = 0;
  for (int k = m.starts[row]; k < m.starts[row + 1]; k++)
    sum += m.values[k] * m.x[m.columns[k]];
  y[row] = sum;
}

// A row has the columns at these distances that lie within the matrix.
void sparse_product(const char *name, int rows, const std::vector<int> &distances) {
  std::vector<int32_t> starts = {0}, columns;
  for (int row = 0; row < rows; row++) {
    for (const int distance : distances)
      if (row + distance >= 0 && row + distance < rows)
        columns.push_back(row + distance);
    starts.push_back(static_cast<int32_t>(columns.size()));
  }
  std::vector<double> sums(rows, 1);
  const bench_matrix m = {upload(starts), upload(columns),
                          upload(std::vector<double>(columns.size(), 1)), upload(sums)};
  double *const own_y = upload(sums), *const peer_y = upload(sums);
  const Call own = [&](int) { check(bench_sparse_product(&m, rows, starts.back(), own_y)); };
  const Call loop = [&](int) {
    loop_over_rows<<<rows / threads, threads>>>(m, peer_y);
    check(cudaDeviceSynchronize());
  };
  compare(name, own, "a loop over rows", loop, 1, 1);
  for (const double *y : {own_y, peer_y}) {
    check(cudaMemcpy(sums.data(), y, rows * sizeof *y, cudaMemcpyDeviceToHost));
    for (int row = 0; row < rows; row++)
      require(sums[row] == starts[row + 1] - starts[row], "a product is wrong");
  }
}

} // namespace

void compare_long_calls() {
  fused_update();
  sparse_product("sparse product, 5 points", cells, {-side, -1, 0, 1, side});
  constexpr int edge = 128;
  std::vector<int> cube;
  for (int point = 0; point < 27; point++)
    cube.push_back(((point / 9 - 1) * edge + point / 3 % 3 - 1) * edge + point % 3 - 1);
  sparse_product("sparse product, 27 points", edge * edge * edge, cube);
}
