// Arrays on the first CUDA device, and results in pinned host memory.
#include "bench.h"

namespace {

constexpr int threads = 256;

void require(cudaError_t error) {
  if (error != cudaSuccess)
    bench_fail(cudaGetErrorString(error));
}

void finish_launch() {
  require(cudaGetLastError());
  require(cudaDeviceSynchronize());
}

unsigned blocks_for(int64_t count) {
  return static_cast<unsigned>((count + threads - 1) / threads);
}

__device__ int64_t thread_number() { return int64_t{blockIdx.x} * threads + threadIdx.x; }

__global__ void fill(bench_array array) {
  if (thread_number() < array.length)
    bench_store(&array, thread_number());
}

__global__ void run_fold(bench_fold fold, bench_partial *partials, int64_t workers) {
  if (thread_number() < workers)
    partials[thread_number()] = bench_fold_share(&fold, thread_number(), workers);
}

} // namespace

bool bench_open() { return cudaSetDevice(0) == cudaSuccess; }
int bench_device() { return 0; }

void *bench_allocate(size_t bytes) {
  void *memory = nullptr;
  require(cudaMalloc(&memory, bytes));
  return memory;
}

void *bench_allocate_result() {
  void *memory = nullptr;
  require(cudaMallocHost(&memory, BENCH_RESULT_BYTES));
  return memory;
}

void bench_release(void *memory) { require(cudaFree(memory)); }

void bench_upload(void *memory, const void *host, size_t bytes) {
  require(cudaMemcpy(memory, host, bytes, cudaMemcpyHostToDevice));
}

void bench_download(void *host, const void *memory, size_t bytes) {
  require(cudaMemcpy(host, memory, bytes, cudaMemcpyDeviceToHost));
}

void bench_fill(const bench_array *array) {
  fill<<<blocks_for(array->length), threads>>>(*array);
  finish_launch();
}

void bench_run_fold(const bench_fold *fold, bench_partial *partials, int64_t workers) {
  run_fold<<<blocks_for(workers), threads>>>(*fold, partials, workers);
  finish_launch();
}
