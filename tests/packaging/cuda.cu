// A CUDA program that opens the GPU first and hands Sumac its own allocations.
#include "consumer/expect.h"
#include <sumac/sumac.hpp>

constexpr int n = 3000017, threads = 256;

__global__ void fill(int32_t *x) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = i == n / 3 ? 1000 : 1;
}

static void fill_and_wait(int32_t *x) {
  fill<<<(n + threads - 1) / threads, threads>>>(x);
  EXPECT(cudaDeviceSynchronize() == cudaSuccess);
}

static void reduce_and_scan(int32_t *x) {
  fill_and_wait(x);
  int64_t sum = 0, index = 0;
  EXPECT_OK(sumac_sum_i32(nullptr, x, n, &sum));
  EXPECT(sum == n + 999);
  EXPECT_OK(sumac_argmax_i32(nullptr, x + 5, n - 5, &index, nullptr));
  EXPECT(index == n / 3 - 5);
  EXPECT(sumac::max(sumac::queue::on_stream(nullptr), x, n) == 1000);

  int32_t total = 0, last = 0;
  EXPECT_OK(sumac_exclusive_sum_i32(nullptr, x, n, x, &total));
  EXPECT(cudaMemcpy(&last, x + n - 1, sizeof last, cudaMemcpyDefault) == cudaSuccess);
  EXPECT(total == n + 999 && last == total - 1);

  // CUDA still works after Sumac has used the GPU.
  fill_and_wait(x);
  EXPECT(cudaFree(x) == cudaSuccess);
}

__global__ void tally(sumac::bin_adder bins) { bins.add(threadIdx.x % 2, threadIdx.x - 100.5); }

static void add_to_bins() {
  const sumac::bins bins(2, 0.5, threads);
  tally<<<1000, threads>>>(bins.adder());
  double sums[2];
  bins.round(sums);
  EXPECT(sums[0] == 128000 * 26.5 && sums[1] == 128000 * 27.5);
}

int main() {
  int gpus = 0;
  if (cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0) {
    puts("Skipped: there is no NVIDIA GPU.");
    return 77;
  }
  int32_t *x = nullptr;
  EXPECT(cudaMalloc(&x, n * sizeof *x) == cudaSuccess);
  reduce_and_scan(x);
  EXPECT(cudaMallocManaged(&x, n * sizeof *x) == cudaSuccess);
  reduce_and_scan(x);
  add_to_bins();
}
