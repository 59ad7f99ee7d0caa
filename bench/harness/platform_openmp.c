/* Arrays on the default OpenMP device, which libomptarget is thus the first to open. */
#include "bench.h"

#include <omp.h>

bool bench_open(void) { return omp_get_num_devices() > 0; }
int bench_device(void) { return omp_get_default_device(); }

void *bench_allocate(size_t bytes) {
  void *memory = omp_target_alloc(bytes, bench_device());
  if (!memory)
    bench_fail("out of device memory");
  return memory;
}

void *bench_allocate_result(void) {
  static _Alignas(64) char result[BENCH_RESULT_BYTES];
  return result;
}

void bench_release(void *memory) { omp_target_free(memory, bench_device()); }

void bench_upload(void *memory, const void *host, size_t bytes) {
  if (omp_target_memcpy(memory, host, bytes, 0, 0, bench_device(), omp_get_initial_device()) != 0)
    bench_fail("a copy to the device failed");
}

void bench_download(void *host, const void *memory, size_t bytes) {
  if (omp_target_memcpy(host, memory, bytes, 0, 0, omp_get_initial_device(), bench_device()) != 0)
    bench_fail("a copy from the device failed");
}

void bench_fill(const bench_array *array) {
  bench_array sent = *array;
  int64_t length = array->length;
#pragma omp target teams distribute parallel for map(to : sent)
  for (int64_t at = 0; at < length; at++)
    bench_store(&sent, at);
}

void bench_run_fold(const bench_fold *fold, bench_partial *partials, int64_t workers) {
  bench_fold sent = *fold;
#pragma omp target teams distribute parallel for map(to : sent) is_device_ptr(partials)
  for (int64_t worker = 0; worker < workers; worker++)
    partials[worker] = bench_fold_share(&sent, worker, workers);
}
