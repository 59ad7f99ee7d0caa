/* Arrays in host memory. Filling and checking use every core, whatever the case does. */
#include "bench.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

bool bench_open(void) { return true; }
int bench_device(void) { return -1; }

/* NumPy asks for huge pages, so every side does. */
void *bench_allocate(size_t bytes) {
  void *memory = NULL;
  if (posix_memalign(&memory, HUGE_PAGE, bytes) != 0)
    bench_fail("out of host memory");
  (void)madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

void *bench_allocate_result(void) { return bench_allocate(BENCH_RESULT_BYTES); }
void bench_release(void *memory) { free(memory); }
void bench_upload(void *memory, const void *host, size_t bytes) { memcpy(memory, host, bytes); }
void bench_download(void *host, const void *memory, size_t bytes) { memcpy(host, memory, bytes); }

void bench_fill(const bench_array *array) {
#pragma omp parallel for num_threads(omp_get_num_procs()) firstprivate(array)
  for (int64_t at = 0; at < array->length; at++)
    bench_store(array, at);
}

void bench_run_fold(const bench_fold *fold, bench_partial *partials, int64_t workers) {
#pragma omp parallel for num_threads(omp_get_num_procs())
  for (int64_t worker = 0; worker < workers; worker++)
    partials[worker] = bench_fold_share(fold, worker, workers);
}
