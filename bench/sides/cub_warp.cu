// CUB's warp collectives in a loop.
#include "bench.h"

#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

namespace {

constexpr int threads = 256;
constexpr int lanes = 32;

template <class T, bool scan> __global__ void collectives(const T *x, T *out) {
  using collective = std::conditional_t<scan, cub::WarpScan<T>, cub::WarpReduce<T>>;
  __shared__ typename collective::TempStorage storage[threads / lanes];
  collective warp(storage[threadIdx.x / lanes]);
  int64_t i = int64_t{blockIdx.x} * threads + threadIdx.x;
  T own = x[i];
  T total = 0;
  for (int round = 0; round < BENCH_WARP_ROUNDS; round++) {
    T value = own + static_cast<T>(round);
    if constexpr (scan)
      warp.InclusiveSum(value, value);
    else
      value = warp.Sum(value);
    total += value;
  }
  out[i] = total;
}

template <class T> const char *call(bench_case *c) {
  auto kernel = c->kind == BENCH_WARP_SCAN ? collectives<T, true> : collectives<T, false>;
  kernel<<<static_cast<unsigned>(c->count / threads), threads>>>(
      static_cast<const T *>(c->operands[0].memory), static_cast<T *>(c->out));
  cudaError_t error = cudaStreamSynchronize(nullptr);
  return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}

} // namespace

bench_call bench_prepare_cub_warp(bench_case *c) {
  c->warp_width = lanes;
  if (c->count % threads != 0 || (c->type != SUMAC_F32 && c->type != SUMAC_U32))
    return nullptr;
  return c->type == SUMAC_F32 ? call<float> : call<uint32_t>;
}
