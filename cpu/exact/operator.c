#include "cpu/exact/operator.h"

#include "cpu/exact/exact.h"
#include "cpu/exact/mean.h"
#include "cpu/exact/terms.h"
#include "src/ops/rows.h"
#include <string.h>
#include <sumac/detail/long_mean.h>

static void fold(const struct sumac_run *run, void *accumulator) {
  const struct sumac_exact_recipe *recipe = run->arguments;
  const void *factors[SUMAC_MAX_INPUTS];
  for (int i = 0; i < SUMAC_MAX_INPUTS; i++)
    factors[i] = run->input[i < recipe->inputs ? i : 0];
  sumac_cpu_exact_add(recipe->isa, accumulator, recipe->type, recipe->factors, recipe->absolute,
                      factors, run->count);
}

static void identity(void *accumulators, int64_t count) {
  memset(accumulators, 0, (size_t)count * sizeof(sumac_exact));
}

static void merge(void *left, const void *right, int64_t count) {
  for (int64_t i = 0; i < count; i++)
    (void)sumac_exact_merge((sumac_exact *)left + i, (const sumac_exact *)right + i);
}

static void finish_f32(const void *accumulators, void *results, int64_t count,
                       const void *arguments) {
  (void)arguments;
  for (int64_t i = 0; i < count; i++)
    (void)sumac_exact_round_f32((const sumac_exact *)accumulators + i, (float *)results + i);
}

static void finish_f64(const void *accumulators, void *results, int64_t count,
                       const void *arguments) {
  (void)arguments;
  for (int64_t i = 0; i < count; i++)
    (void)sumac_exact_round_f64((const sumac_exact *)accumulators + i, (double *)results + i);
}

static void finish_means(const void *accumulators, void *results, int64_t count,
                         const void *arguments) {
  const bool is_float = ((const struct sumac_exact_recipe *)arguments)->rounds_to_float;
  for (int64_t i = 0; i < count; i++) {
    sumac_exact copy = ((const sumac_exact *)accumulators)[i];
    const uint64_t bits = sumac_long_mean_round(copy.words, is_float ? 8 : 11, is_float ? 23 : 52);
    if (is_float)
      memcpy((float *)results + i, &(uint32_t){(uint32_t)bits}, sizeof(float));
    else
      memcpy((double *)results + i, &bits, sizeof bits);
  }
}

/* From doubles, whatever the elements are. */
static void resume(const void *results, void *accumulators, int64_t count) {
  identity(accumulators, count);
  for (int64_t i = 0; i < count; i++)
    (void)sumac_exact_add((sumac_exact *)accumulators + i, ((const double *)results)[i]);
}

void sumac_cpu_bind_exact(struct sumac_operator *bound, enum sumac_isa isa) {
  struct sumac_op *op = &bound->op;
  const struct sumac_row *row = sumac_row_of(op->builtin);
  const struct sumac_exact_recipe recipe = {(uint8_t)isa,
                                            (uint8_t)op->input_type,
                                            (uint8_t)op->inputs,
                                            (uint8_t)sumac_factors(row),
                                            row->term == SUMAC_TERM_MODULUS,
                                            op->result_type == SUMAC_F32};
  memcpy(bound->arguments + op->op_arguments_offset, &recipe, sizeof recipe);
  const bool is_mean = row->result == SUMAC_RESULT_MEAN;
  bound->cpu.fold = is_mean ? sumac_fold_exact_mean : fold;
  op->identity = identity;
  op->merge = merge;
  op->finish = is_mean ? finish_means : op->result_type == SUMAC_F32 ? finish_f32 : finish_f64;
  op->resume = is_mean ? NULL : resume;
}
