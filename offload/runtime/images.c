#include "offload/runtime/images.h"

#include "offload/runtime/cubin.h"
#include "offload/runtime/cuda.h"
#include "offload/runtime/owners.h"
#include "offload/runtime/ptx.h"
#include "offload/runtime/vendor.h"
#include "src/core/error.h"
#include <pthread.h>
#include <stdlib.h>

struct record {
  struct record *next;
  const struct sumac_clang_binary *binary;
  bool is_own;
  struct module {
    struct module *next;
    int owner;
    const char *kernel; /* the one that was compiled from PTX; NULL for a whole image */
    uint64_t life;      /* of its owner, when it was loaded */
    void *handle;       /* NULL if the image has variables */
  } *modules;
  const char *source_of_ptx;
  char *ptx;
};

_Atomic uint32_t sumac_removed_binaries;
static struct record *records;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* This runs before main(), so it only takes note. */
static void add(const struct sumac_clang_binary *binary, bool is_own) {
  struct record *record = calloc(1, sizeof *record);
  if (!record)
    return;
  record->binary = binary;
  record->is_own = is_own;
  pthread_mutex_lock(&lock);
  record->next = records;
  records = record;
  pthread_mutex_unlock(&lock);
}

void sumac_wrap_register(const struct sumac_clang_binary *binary) { add(binary, true); }
void sumac_wrap_unregister(const struct sumac_clang_binary *binary) { (void)binary; }
void sumac_add_binary(const struct sumac_clang_binary *binary) { add(binary, false); }

/* Its modules stay: a graph may still hold their kernels, and at exit the driver may have gone. */
void sumac_remove_binary(const struct sumac_clang_binary *binary) {
  pthread_mutex_lock(&lock);
  struct record **link = &records;
  while (*link && (*link)->binary != binary)
    link = &(*link)->next;
  struct record *record = *link;
  if (record)
    *link = record->next;
  sumac_removed_binaries++;
  pthread_mutex_unlock(&lock);
  if (!record)
    return;
  for (struct module *module; (module = record->modules); free(module))
    record->modules = module->next;
  free(record->ptx);
  free(record);
}

static void lock_records(void) { pthread_mutex_lock(&lock); }
static void unlock_records(void) { pthread_mutex_unlock(&lock); }

__attribute__((constructor)) static void keep_records_across_forks(void) {
  pthread_atfork(lock_records, unlock_records, unlock_records);
}

void sumac_for_each_own_binary(void (*visit)(const struct sumac_clang_binary *binary)) {
  pthread_mutex_lock(&lock);
  for (const struct record *record = records; record; record = record->next)
    if (record->is_own)
      visit(record->binary);
  pthread_mutex_unlock(&lock);
}

/* The newest image that is no newer than the GPU, or NULL. */
static const char *best_image(const struct sumac_clang_binary *binary, int gpu) {
  const char *best = NULL;
  int newest = 0;
  for (int i = 0; i < binary->image_count; i++) {
    const int architecture = sumac_cubin_architecture(binary->images[i].begin);
    if (architecture > newest && architecture <= gpu) {
      best = binary->images[i].begin;
      newest = architecture;
    }
  }
  return best;
}

static sumac_status compile(struct record *record, const char *image, const char *kernel,
                            void **handle) {
  if (record->source_of_ptx != image) {
    char *ptx;
    const sumac_status status = sumac_ptx_of(image, &ptx);
    if (status)
      return status;
    free(record->ptx);
    record->ptx = ptx;
    record->source_of_ptx = image;
  }
  char *alone = sumac_ptx_of_kernel(record->ptx, kernel);
  const int error = alone ? sumac_cuda.load_module(handle, alone) : SUMAC_CUDA_OUT_OF_MEMORY;
  free(alone);
  return sumac_cuda_status(error, "compiling a kernel's PTX");
}

/* The program's variables live in the copy of the image that libomptarget has loaded. A kernel of a
 * second copy would not see what the program has written to them. */
static sumac_status load(struct record *record, const char *image, struct module *module) {
  module->handle = NULL;
  if (record->is_own || !sumac_has_variables(image))
    return module->kernel ? compile(record, image, module->kernel, &module->handle)
                          : sumac_cuda_status(sumac_cuda.load_module(&module->handle, image),
                                              "loading the device code");
  return !module->kernel ? SUMAC_OK
                         : sumac_fail(SUMAC_ERROR_UNAVAILABLE,
                                      "op: it is built for an older GPU, and is linked with device "
                                      "code that has variables; move it to a shared library that "
                                      "has none, or build for this GPU");
}

/* NULL if memory runs out. */
static struct module *module_of(struct record *record, int owner, const char *kernel) {
  struct module *module = record->modules;
  while (module && (module->owner != owner || module->kernel != kernel))
    module = module->next;
  if (module)
    return module;
  module = malloc(sizeof *module);
  if (module) {
    *module = (struct module){.next = record->modules, .owner = owner, .kernel = kernel};
    record->modules = module;
  }
  return module;
}

static sumac_status get_function(struct record *record, const char *name, int owner, int gpu,
                                 void **function) {
  const char *image = best_image(record->binary, gpu);
  if (!image)
    return sumac_cuda_status(SUMAC_CUDA_NO_BINARY_FOR_GPU, "loading the device code");
  const bool is_native = sumac_is_same_family(sumac_cubin_architecture(image), gpu);
  struct module *module = module_of(record, owner, is_native ? NULL : name);
  if (!module)
    return sumac_fail(SUMAC_ERROR_MEMORY, "loading a kernel: out of host memory");
  struct sumac_visit visit;
  sumac_status status = sumac_enter(owner, &visit);
  if (status)
    return status;
  const uint64_t life = sumac_life_of(owner);
  if (module->life != life)
    status = load(record, image, module);
  if (!status)
    module->life = life;
  if (!status && module->handle)
    status = sumac_cuda_status(sumac_cuda.get_function(function, module->handle, name),
                               "loading a kernel");
  sumac_leave(&visit);
  return status;
}

static sumac_status find(const void *region, int owner, int gpu, void **function) {
  for (struct record *record = records; record; record = record->next)
    for (const struct sumac_clang_entry *entry = record->binary->first;
         entry < record->binary->last; entry++)
      if (entry->address == region)
        return get_function(record, entry->name, owner, gpu, function);
  return sumac_fail(SUMAC_ERROR_UNSUPPORTED, "op: its device code is not in the program");
}

sumac_status sumac_find_function(const void *region, int owner, const char *architecture,
                                 void **function) {
  *function = NULL;
  pthread_mutex_lock(&lock);
  const sumac_status status = find(region, owner, sumac_nvidia_number(architecture), function);
  pthread_mutex_unlock(&lock);
  return status;
}
