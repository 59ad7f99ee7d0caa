#include "offload/runtime/images.h"

#include "offload/runtime/cubin.h"
#include "offload/runtime/cuda.h"
#include "offload/runtime/owners.h"
#include "src/core/error.h"
#include <pthread.h>
#include <stdlib.h>

struct record {
  struct record *next;
  const struct sumac_clang_binary *binary;
  bool is_own;
  struct module {
    uint64_t life; /* of its owner, when it was loaded */
    void *handle;  /* NULL if the image has variables */
  } modules[SUMAC_OWNERS];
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

/* The program's variables live in the copy of the image that libomptarget has loaded. A kernel of a
 * second copy would not see what the program has written to them. */
static int load(const struct record *record, void **handle) {
  int error = SUMAC_CUDA_NO_BINARY_FOR_GPU;
  for (int i = 0; error == SUMAC_CUDA_NO_BINARY_FOR_GPU && i < record->binary->image_count; i++) {
    const char *image = record->binary->images[i].begin;
    if (!sumac_is_cubin(image))
      continue;
    *handle = NULL;
    error =
        !record->is_own && sumac_has_variables(image) ? 0 : sumac_cuda.load_module(handle, image);
  }
  return error;
}

static sumac_status get_function(struct record *record, const char *name, int owner,
                                 void **function) {
  struct sumac_visit visit;
  sumac_status status = sumac_enter(owner, &visit);
  if (status)
    return status;
  struct module *module = &record->modules[owner];
  const uint64_t life = sumac_life_of(owner);
  if (module->life != life)
    status = sumac_cuda_status(load(record, &module->handle), "loading the device code");
  if (!status)
    module->life = life;
  if (!status && module->handle)
    status = sumac_cuda_status(sumac_cuda.get_function(function, module->handle, name),
                               "loading a kernel");
  sumac_leave(&visit);
  return status;
}

static sumac_status find(const void *region, int owner, void **function) {
  for (struct record *record = records; record; record = record->next)
    for (const struct sumac_clang_entry *entry = record->binary->first;
         entry < record->binary->last; entry++)
      if (entry->address == region)
        return get_function(record, entry->name, owner, function);
  return sumac_fail(SUMAC_ERROR_UNSUPPORTED, "op: its device code is not in the program");
}

sumac_status sumac_find_function(const void *region, int owner, void **function) {
  *function = NULL;
  pthread_mutex_lock(&lock);
  const sumac_status status = find(region, owner, function);
  pthread_mutex_unlock(&lock);
  return status;
}
