/* Template: an expression's kernels for a reduction by index. */
#include <sumac/detail/bin_layout.h>

enum {
  SUMAC_INSTANCE(bin_parts) =
      SUMAC_OPERATOR(type) == SUMAC_CF32 || SUMAC_OPERATOR(type) == SUMAC_CF64 ? 2 : 1,
  SUMAC_INSTANCE(may_sum_exactly) = (int)SUMAC_OPERATOR(type) < SUMAC_I8 ||
                                    (int)SUMAC_OPERATOR(type) > SUMAC_U64 ||
                                    (int)SUMAC_OPERATOR(builtin) == SUMAC_BUILTIN_MEAN
};

#if SUMAC_KERNEL_BODIES
#include <sumac/detail/offload/bin_batch.h>

SUMAC_INLINE uint32_t SUMAC_INSTANCE(bin_operands)(const struct sumac_launch *launch,
                                                   struct sumac_recipe recipe,
                                                   struct sumac_bin_form form,
                                                   const uint32_t *positions, uint32_t kept,
                                                   struct sumac_operands *operands) {
  SUMAC_IN_REGISTERS(launch, positions, operands)
  enum { PARTS = SUMAC_INSTANCE(bin_parts), PART_BYTES = sizeof(SUMAC_INPUT) / PARTS };
  const sumac_type stored = PARTS == 1        ? SUMAC_OPERATOR(type)
                            : PART_BYTES == 4 ? SUMAC_F32
                                              : SUMAC_F64;
  const struct sumac_bin_layout *layout = sumac_bin_layout_of(launch);
  kept &= sumac_read_batch_mask(launch, form, positions);
  int64_t coordinates[SUMAC_INSTANCE_RANK][SUMAC_LARGEST_BIN_BATCH];
  SUMAC_UNROLL
  for (int port = 0; port < SUMAC_INSTANCE_RANK; port++)
    sumac_follow_path(coordinates[port], layout->paths + port, positions, form.batch, false);
  SUMAC_POINT points[SUMAC_LARGEST_BIN_BATCH];
  SUMAC_UNROLL
  for (int k = 0; k < form.batch; k++) {
    struct sumac_cursor cursor = {{0}};
    SUMAC_UNROLL
    for (int port = 0; port < SUMAC_INSTANCE_RANK; port++)
      cursor.at[port] = layout->origin.at[port] + coordinates[port][k];
    __builtin_memset(&points[k], 0, sizeof *points);
    /* With no mask, a point past the end is the last one again, and the loads need no branch. */
    if (!launch->mask || kept >> k & 1)
      points[k] =
          SUMAC_INSTANCE(value)(cursor, (const SUMAC_INSTANCE(parameters) *)launch->arguments);
  }
  SUMAC_UNROLL
  for (int k = 0; k < form.batch; k++) {
    __builtin_memset(&operands[k], 0, sizeof *operands);
    SUMAC_UNROLL
    for (int i = 0; i < SUMAC_OPERATOR(inputs) * PARTS; i++) {
      uint64_t bits = 0;
      __builtin_memcpy(&bits, (const char *)&points[k] + i * PART_BYTES,
                       PART_BYTES < 8 ? PART_BYTES : 8);
      sumac_widen_batch(&bits, 1, stored, stored < SUMAC_I8 ? SUMAC_F64 : recipe.wide);
      operands[k].of[i / PARTS][i % PARTS] = bits;
    }
  }
  return kept;
}

#include <sumac/detail/offload/bin_kernels.h>

SUMAC_INLINE struct sumac_bin_form SUMAC_INSTANCE(bin_form)(int planes) {
  const int factors = (int)SUMAC_OPERATOR(builtin) == SUMAC_BUILTIN_SUMSQ ||
                              (int)SUMAC_OPERATOR(builtin) == SUMAC_BUILTIN_EXACT_SUMSQ
                          ? 2
                          : SUMAC_OPERATOR(inputs);
  const int batch = factors * SUMAC_INSTANCE(bin_parts) > 1 ? 2 : 4;
  return (struct sumac_bin_form){batch, planes, factors, SUMAC_INSTANCE(bin_parts), false, false};
}

SUMAC_INLINE void SUMAC_INSTANCE(bin_survey_kernel)(const struct sumac_launch *launch) {
  SUMAC_INSTANCE(bin_survey)(launch, SUMAC_INSTANCE(bin_form)(SUMAC_LIMBS));
}

SUMAC_INLINE void SUMAC_INSTANCE(bin_sums_kernel)(const struct sumac_launch *launch) {
  SUMAC_INSTANCE(bin_deposit)(launch, SUMAC_INSTANCE(bin_form)(SUMAC_LIMBS));
}

SUMAC_INLINE void SUMAC_INSTANCE(bin_words_kernel)(const struct sumac_launch *launch) {
  SUMAC_INSTANCE(bin_deposit)(launch, SUMAC_INSTANCE(bin_form)(2));
}
#endif

#define SUMAC_KERNEL SUMAC_INSTANCE(bin_survey_kernel)
#include <sumac/detail/offload/launcher.h>
#define SUMAC_KERNEL SUMAC_INSTANCE(bin_sums_kernel)
#include <sumac/detail/offload/launcher.h>
#define SUMAC_KERNEL SUMAC_INSTANCE(bin_words_kernel)
#include <sumac/detail/offload/launcher.h>
