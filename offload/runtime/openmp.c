#include "offload/runtime/openmp.h"

#include "offload/runtime/cuda.h"
#include "offload/runtime/images.h"
#include "offload/runtime/objects.h"
#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>

struct sumac_openmp sumac_openmp;
static _Atomic bool is_bound;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void bind(void *library) {
  static const struct {
    void *function;
    const char *name;
  } symbols[] = {
      {(void *)&sumac_openmp.count, "omp_get_num_devices"},
      {(void *)&sumac_openmp.allocate, "omp_target_alloc"},
      {(void *)&sumac_openmp.free, "omp_target_free"},
      {(void *)&sumac_openmp.allocate_pinned, "llvm_omp_target_alloc_host"},
      {(void *)&sumac_openmp.free_pinned, "llvm_omp_target_free_host"},
      {(void *)&sumac_openmp.copy, "omp_target_memcpy"},
      {(void *)&sumac_openmp.is_present, "omp_target_is_present"},
      {(void *)&sumac_openmp.mapped_address, "omp_get_mapped_ptr"},
      {(void *)&sumac_openmp.register_binary, "__tgt_register_lib"},
      {(void *)&sumac_openmp.launch, "__tgt_target_kernel"},
      {(void *)&sumac_openmp.map, "__tgt_target_data_begin_mapper"},
      {(void *)&sumac_openmp.unmap, "__tgt_target_data_end_mapper"},
  };
  pthread_mutex_lock(&lock);
  bool is_whole = library;
  for (size_t i = 0; !is_bound && is_whole && i < sizeof symbols / sizeof *symbols; i++) {
    void *found = dlsym(library, symbols[i].name);
    *(void **)symbols[i].function = found;
    is_whole = found;
  }
  is_bound = is_bound || is_whole;
  pthread_mutex_unlock(&lock);
}

bool sumac_has_openmp(void) {
  static _Atomic uint64_t loads_searched;
  if (is_bound)
    return true;
  const uint64_t loads = sumac_count_loads();
  if (loads != loads_searched)
    bind(sumac_find_loaded("libomptarget.so"));
  loads_searched = loads;
  return is_bound;
}

/* The code is never taken back, so that calls work from any exit handler. */
static void start(void) {
  /* Global, because libomp asks it for the number of devices by name. */
  if (!sumac_has_openmp())
    bind(dlopen(SUMAC_LIBOMPTARGET, RTLD_NOW | RTLD_GLOBAL));
  if (!is_bound)
    return;
  void *context = sumac_current_context();
  sumac_for_each_own_binary(sumac_openmp.register_binary);
  sumac_restore_context(context);
}

bool sumac_start_openmp(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, start);
  return is_bound;
}

bool sumac_maps_in_place(int device) {
  char byte = 0;
  void *address = &byte;
  int64_t size = 1;
  int64_t allocate_only = 0;
  void *context = sumac_current_context();
  sumac_openmp.map(NULL, device, 1, &address, &address, &size, &allocate_only, NULL, NULL);
  const bool in_place = !sumac_openmp.is_present(address, device);
  sumac_openmp.unmap(NULL, device, 1, &address, &address, &size, &allocate_only, NULL, NULL);
  sumac_restore_context(context);
  return in_place;
}
