/* What Clang 19 or 22 hands to its offloading runtime. The kernels' names and the order of their
 * arguments come from here alone, since they change with the build and the release. */
#pragma once

#include <stdbool.h>
#include <sumac/types.h>

/* A kernel, whose address stands for its region, or a variable. */
struct sumac_clang_entry {
#if __clang_major__ >= 22
  uint64_t reserved;
  uint16_t version, kind;
  uint32_t flags;
  const void *address;
  const char *name;
  uint64_t size, data;
  const void *further;
#else
  const void *address;
  const char *name;
  size_t size;
  int32_t flags, data;
#endif
};

struct sumac_clang_image {
  const char *begin, *end;
  const struct sumac_clang_entry *first, *last;
};

/* The device code of one link: an image for each architecture. */
struct sumac_clang_binary {
  int32_t image_count;
  const struct sumac_clang_image *images;
  const struct sumac_clang_entry *first, *last;
};

struct sumac_clang_launch {
  uint32_t version, count;
  void **bases, **pointers;
  int64_t *sizes, *types;
  void **names, **mappers;
  uint64_t trips, flags;
  uint32_t teams[3], threads[3], team_bytes;
};

/* The type of an argument that is passed as it is. */
enum { SUMAC_CLANG_LITERAL = 0x120 };

/* The linker's --wrap sends Clang's calls to these. */
#define SUMAC_WRAPPER __attribute__((visibility("hidden")))
SUMAC_WRAPPER void
sumac_wrap_register(const struct sumac_clang_binary *binary) __asm__("__wrap___tgt_register_lib");
SUMAC_WRAPPER void sumac_wrap_unregister(const struct sumac_clang_binary *binary) __asm__(
    "__wrap___tgt_unregister_lib");
SUMAC_WRAPPER int
sumac_wrap_launch(void *location, int64_t device, int32_t teams, int32_t threads,
                  const void *region,
                  struct sumac_clang_launch *launch) __asm__("__wrap___tgt_target_kernel");

/* The library's side of anchor.c. */
SUMAC_API void sumac_add_binary(const struct sumac_clang_binary *binary);
SUMAC_API void sumac_remove_binary(const struct sumac_clang_binary *binary);
/* False if the region is for libomptarget to launch. */
SUMAC_API bool sumac_take_region(const void *region, const struct sumac_clang_launch *launch);
