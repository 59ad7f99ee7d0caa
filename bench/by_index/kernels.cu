// The sides that are CUDA kernels. They do not wait.
#include "call.h"

#include <cub/device/device_histogram.cuh>

namespace {

constexpr int threads = 256;

unsigned blocks_for(const call *call) { return static_cast<unsigned>((call->n - 1) / threads + 1); }

__global__ void add_floats(call c) {
  const int64_t i = static_cast<int64_t>(blockIdx.x) * threads + threadIdx.x;
  if (i < c.n)
    atomicAdd(static_cast<double *>(c.out) + c.indices[i], c.x[i]);
}

__global__ void add_to_bins(call c, sumac_bins bins) {
  const int64_t i = static_cast<int64_t>(blockIdx.x) * threads + threadIdx.x;
  if (i < c.n)
    sumac_bins_add(bins, c.indices[i], c.x[i]);
}

} // namespace

BENCH_SIDE(atomic_add) {
  cudaMemsetAsync(call->out, 0, call->bins * sizeof(double));
  add_floats<<<blocks_for(call), threads>>>(*call);
  return cudaGetLastError();
}

BENCH_SIDE(own_kernel) {
  static sumac_bins bins;
  if (bins.count != call->bins && (sumac_bins_destroy(nullptr, &bins) ||
                                   sumac_bins_create(nullptr, call->bins, 1, 1e15, &bins)))
    return SUMAC_ERROR_MEMORY;
  const sumac_status status = sumac_bins_clear(nullptr, bins);
  add_to_bins<<<blocks_for(call), threads>>>(*call, bins);
  return status ? status
                : sumac_bins_round(nullptr, bins, sumac_vector(call->out, SUMAC_F64, call->bins),
                                   nullptr);
}

BENCH_SIDE(cub_histogram) {
  static void *scratch;
  size_t bytes = size_t{1} << 30;
  if (!scratch && cudaMalloc(&scratch, bytes))
    return cudaErrorMemoryAllocation;
  const int bins = static_cast<int>(call->bins);
  return cub::DeviceHistogram::HistogramEven(scratch, bytes, call->indices,
                                             static_cast<int *>(call->out), bins + 1, 0, bins,
                                             static_cast<int>(call->n));
}
