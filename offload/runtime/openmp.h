/* libomptarget, which the library does not link. Loading it takes libLLVM, and showing it any
 * device code makes a context on every GPU. */
#pragma once

#include "offload/runtime/clang_abi.h"

typedef void sumac_mapper(void *location, int64_t device, int32_t count, void **bases,
                          void **pointers, int64_t *sizes, int64_t *types, void **names,
                          void **mappers);

/* Valid once either function below has succeeded. They may change the thread's CUDA context. */
extern struct sumac_openmp {
  int (*count)(void);
  void *(*allocate)(size_t bytes, int device);
  void (*free)(void *data, int device);
  void *(*allocate_pinned)(size_t bytes, int device);
  void (*free_pinned)(void *data, int device);
  int (*copy)(void *to, const void *from, size_t bytes, size_t to_offset, size_t from_offset,
              int to_device, int from_device);
  int (*is_present)(const void *address, int device);
  void *(*mapped_address)(const void *address, int device);
  void (*register_binary)(const struct sumac_clang_binary *binary);
  int (*launch)(void *location, int64_t device, int32_t teams, int32_t threads, const void *region,
                struct sumac_clang_launch *launch);
  sumac_mapper *map, *unmap;
} sumac_openmp;

/* Whether it is in the process. A program may load it at any time. */
bool sumac_has_openmp(void);

/* Loads it if need be, and shows it the library's own device code. */
bool sumac_start_openmp(void);

/* Whether mapping to the device leaves data where it is, and keeps no record. */
bool sumac_maps_in_place(int device);
