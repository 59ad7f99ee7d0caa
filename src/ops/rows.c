#include "src/ops/rows.h"

#include <sumac/detail/ops/common.h>

static void finish_norms(const void *accumulators, void *results, int64_t count,
                         const void *arguments) {
  (void)arguments;
  for (int64_t i = 0; i < count; i++)
    ((double *)results)[i] = __builtin_sqrt(((const double *)accumulators)[i]);
}

static void resume_norms(const void *results, void *accumulators, int64_t count) {
  for (int64_t i = 0; i < count; i++)
    ((double *)accumulators)[i] = ((const double *)results)[i] * ((const double *)results)[i];
}

/* The norm of a narrow type accumulates in one double, where that of a double has three. */
static const struct sumac_narrow_accumulator narrow_norm = {
    finish_norms,
    resume_norms,
    {sizeof(double), sizeof(sumac_squares), 3,
     .fields = {{SUMAC_NO_TYPE, 0, SUMAC_F64, offsetof(sumac_squares, small)},
                {SUMAC_F64, 0, SUMAC_F64, offsetof(sumac_squares, medium)},
                {SUMAC_NO_TYPE, 0, SUMAC_F64, offsetof(sumac_squares, large)}}}};

#define WEIGHTED(NUMBER, SECOND) .weighted = SUMAC_BUILTIN_##NUMBER, .second = SUMAC_FROM_##SECOND
#define ONE_END_OF(BOTH, OPPOSITE)                                                                 \
  .both_ends = SUMAC_BUILTIN_##BOTH, .opposite = SUMAC_BUILTIN_##OPPOSITE
#define ROW(NAME, NUMBER, INPUTS, TERM, COMBINE, TYPES, RESULT, KERNELS, ...)                      \
  [SUMAC_BUILTIN_##NUMBER] = {.name = #NAME,                                                       \
                              .inputs = (INPUTS),                                                  \
                              .term = SUMAC_TERM_##TERM,                                           \
                              .combine = SUMAC_COMBINE_##COMBINE,                                  \
                              .types = SUMAC_TYPES_##TYPES,                                        \
                              .result = SUMAC_RESULT_##RESULT,                                     \
                              __VA_ARGS__},
#define PRIVATE_ROW ROW

const struct sumac_row sumac_rows[SUMAC_BUILTINS] = {
#include "src/ops/list.h"
};
