/* Template: a predicate's kernels and its descriptor. The includer has included predicate.h and,
 * for a device, offload/selection.h. It defines SUMAC_INSTANCE_NAME, SUMAC_INSTANCE_RANK as a
 * constant, the type SUMAC_INSTANCE(parameters), and
 *
 *   bool SUMAC_INSTANCE(holds)(int64_t k, int64_t j, int64_t i, const parameters *) */

#if !SUMAC_ON_GPU
SUMAC_INLINE void SUMAC_INSTANCE(mark)(const int64_t *starts, const int64_t *extents,
                                       const void *arguments, uint8_t *__restrict flags) {
  const SUMAC_INSTANCE(parameters) parameters = *(const SUMAC_INSTANCE(parameters) *)arguments;
  const int64_t first = starts[0], width = extents[0];
  /* At -O2, GCC vectorises only a loop that leaves no remainder and needs no test for aliases. */
  const int64_t whole = width & -64;
  for (int64_t k = 0; k < (SUMAC_INSTANCE_RANK > 2 ? extents[2] : 1); k++)
    for (int64_t j = 0; j < (SUMAC_INSTANCE_RANK > 1 ? extents[1] : 1); j++, flags += width) {
      const int64_t plane = starts[2] + k, row = starts[1] + j;
#ifndef __clang__
#pragma GCC ivdep
#endif
      SUMAC_COLUMN_LOOP
      for (int64_t i = 0; i < whole; i++)
        flags[i] = SUMAC_INSTANCE(holds)(plane, row, first + i, &parameters);
      SUMAC_COLUMN_LOOP
      for (int64_t i = whole; i < width; i++)
        flags[i] = SUMAC_INSTANCE(holds)(plane, row, first + i, &parameters);
    }
}

static inline void SUMAC_INSTANCE(mark_portable)(const int64_t *starts, const int64_t *extents,
                                                 const void *arguments, uint8_t *__restrict flags) {
  SUMAC_INSTANCE(mark)(starts, extents, arguments, flags);
}

#ifdef __x86_64__
__attribute__((target(SUMAC_AVX2_FEATURES))) static inline void
SUMAC_INSTANCE(mark_avx2)(const int64_t *starts, const int64_t *extents, const void *arguments,
                          uint8_t *__restrict flags) {
  SUMAC_INSTANCE(mark)(starts, extents, arguments, flags);
}

__attribute__((target(SUMAC_AVX512_FEATURES))) static inline void
SUMAC_INSTANCE(mark_avx512)(const int64_t *starts, const int64_t *extents, const void *arguments,
                            uint8_t *__restrict flags) {
  SUMAC_INSTANCE(mark)(starts, extents, arguments, flags);
}
#endif
#endif

#ifdef SUMAC_KERNEL_ARCHS
#if SUMAC_KERNEL_BODIES
#include <sumac/detail/offload/predicate.h>
#endif
#define SUMAC_KERNEL SUMAC_INSTANCE(hold_4_kernel)
#include <sumac/detail/offload/launcher.h>
#define SUMAC_KERNEL SUMAC_INSTANCE(hold_8_kernel)
#include <sumac/detail/offload/launcher.h>
#define SUMAC_KERNEL SUMAC_INSTANCE(list_kernel)
#include <sumac/detail/offload/launcher.h>

SUMAC_TABLE struct sumac_device_kernels SUMAC_INSTANCE(device) = {
    .link_check = SUMAC_LINK_CHECK, .architectures = SUMAC_STRING(SUMAC_KERNEL_ARCHS)};
#endif

SUMAC_TABLE struct sumac_predicate SUMAC_INSTANCE(descriptor) = {
    .expression =
        {
            .version = SUMAC_DESCRIPTOR_VERSION,
            .name = SUMAC_STRING(SUMAC_INSTANCE_NAME),
            .input_type = SUMAC_U8,
            .arguments_size = sizeof(SUMAC_INSTANCE(parameters)),
            .expression_rank = SUMAC_INSTANCE_RANK,
#ifdef SUMAC_EXPRESSION_POINTERS
            .pointer_count = SUMAC_MEMBER_COUNT(SUMAC_EXPRESSION_POINTERS),
            .pointer_offsets = SUMAC_INSTANCE(pointer_offsets),
            .pointer_names = SUMAC_STRING(SUMAC_EXPRESSION_POINTERS),
#endif
#ifdef SUMAC_KERNEL_ARCHS
            .device = &SUMAC_INSTANCE(device),
#endif
        },
    .kernels = {
#if SUMAC_ON_GPU
        .cpu = {NULL},
#elif defined(__x86_64__)
        .cpu = {SUMAC_INSTANCE(mark_portable), SUMAC_INSTANCE(mark_avx2),
                SUMAC_INSTANCE(mark_avx512)},
#else
        .cpu = {SUMAC_INSTANCE(mark_portable), NULL, NULL, SUMAC_INSTANCE(mark_portable)},
#endif
#ifdef SUMAC_KERNEL_ARCHS
        .hold_4 = SUMAC_INSTANCE(hold_4_kernel_launch),
        .hold_8 = SUMAC_INSTANCE(hold_8_kernel_launch),
        .list = SUMAC_INSTANCE(list_kernel_launch),
#endif
    }};
