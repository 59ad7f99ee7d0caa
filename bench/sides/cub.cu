// CUB at its best: scratch ready, 32-bit counts, and scalar results written to pinned memory.
#include "bench.h"

#include <cub/device/device_partition.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_select.cuh>

bench_call bench_prepare_cub_warp(bench_case *c);

namespace {

constexpr size_t scratch_bytes = size_t{64} << 20;
void *scratch;

// The reproducible sum takes its scratch from a memory resource, not from an argument.
struct ready_scratch {
  void *allocate(cuda::stream_ref, size_t bytes, size_t = 0) {
    return bytes <= scratch_bytes ? scratch : throw std::bad_alloc();
  }
  void deallocate(cuda::stream_ref, void *, size_t, size_t = 0) {}
};

template <class T> struct location {
  int64_t index;
  T value;
};

template <class T> cudaError_t reduce(const bench_case *c, const T *x, int n, size_t bytes) {
  using wide = std::conditional_t<std::is_integral_v<T>, int64_t, T>;
  auto *result = static_cast<T *>(c->result);
  auto *found = static_cast<location<T> *>(c->result);
  switch (c->job->op) {
  case SUMAC_BUILTIN_SUM:
    return cub::DeviceReduce::Sum(scratch, bytes, x, static_cast<wide *>(c->result), n);
  case SUMAC_BUILTIN_MIN:
    return cub::DeviceReduce::Min(scratch, bytes, x, result, n);
  case SUMAC_BUILTIN_MAX:
    return cub::DeviceReduce::Max(scratch, bytes, x, result, n);
  case SUMAC_BUILTIN_ARGMAX:
    return cub::DeviceReduce::ArgMax(scratch, bytes, x, &found->value, &found->index, n);
  case SUMAC_BUILTIN_EXACT_SUM:
    if constexpr (std::is_floating_point_v<T>) {
      cuda::std::execution::env environment{
          cuda::execution::require(cuda::execution::determinism::gpu_to_gpu),
          cuda::std::execution::prop{cuda::mr::get_memory_resource, ready_scratch{}}};
      return cub::DeviceReduce::Sum(x, result, n, environment);
    }
  default:
    return cudaErrorNotSupported;
  }
}

struct above {
  __device__ bool operator()(float x) const { return x > threshold; }
  float threshold;
};

// Its partition has one output, at whose end the rest lie in reverse.
cudaError_t select(const bench_case *c, const float *x, float *out, int n, size_t bytes) {
  const auto *mask = static_cast<const uint8_t *>(c->operands[1].memory);
  const above test{static_cast<float>(c->operands[1].threshold)};
  auto *count = static_cast<int64_t *>(c->result);
  if (c->partitions)
    return mask ? cub::DevicePartition::Flagged(scratch, bytes, x, mask, out, count, n)
                : cub::DevicePartition::If(scratch, bytes, x, out, count, n, test);
  return mask ? cub::DeviceSelect::Flagged(scratch, bytes, x, mask, out, count, n)
              : cub::DeviceSelect::If(scratch, bytes, x, out, count, n, test);
}

template <class T> cudaError_t launch(const bench_case *c) {
  const auto *x = static_cast<const T *>(c->operands[0].memory);
  auto *out = static_cast<T *>(c->out);
  int n = static_cast<int>(c->count);
  size_t bytes = scratch_bytes;
  if (c->kind == BENCH_SCAN)
    return cub::DeviceScan::InclusiveSum(scratch, bytes, x, out, n);
  if (c->kind == BENCH_COPY)
    return cudaMemcpyAsync(out, x, n * sizeof(T), cudaMemcpyDeviceToDevice);
  if constexpr (!std::is_unsigned_v<T>) {
    if (bench_is_flat(c))
      return reduce(c, x, n, bytes);
  }
  if constexpr (std::is_same_v<T, float>) {
    if (c->kind == BENCH_SEGMENTS && c->job->op == SUMAC_BUILTIN_SUM)
      return cub::DeviceSegmentedReduce::Sum(scratch, bytes, x, out, c->out_count, c->offsets,
                                             c->offsets + 1);
    if (c->kind == BENCH_SELECT)
      return select(c, x, out, n, bytes);
  }
  return cudaErrorNotSupported;
}

template <class T> const char *call(bench_case *c) {
  cudaError_t error = launch<T>(c);
  if (error == cudaSuccess)
    error = cudaStreamSynchronize(nullptr);
  return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}

} // namespace

bench_call bench_prepare(bench_case *c) {
  if (!scratch)
    scratch = bench_allocate(scratch_bytes);
  if (c->count > INT32_MAX)
    return nullptr;
  if (c->kind == BENCH_WARP_REDUCE || c->kind == BENCH_WARP_SCAN)
    return bench_prepare_cub_warp(c);
  switch (c->type) {
  case SUMAC_F32:
    return call<float>;
  case SUMAC_F64:
    return call<double>;
  case SUMAC_I32:
    return call<int32_t>;
  case SUMAC_U32:
    return call<uint32_t>;
  case SUMAC_U64:
    return call<uint64_t>;
  default:
    return nullptr;
  }
}
