#include "cpu/exact/estimate.h"

#include "cpu/exact/mean.h"
#include "cpu/exact/terms.h"
#include "cpu/reduce/fold.h"
#include "cpu/threads.h"
#include "src/ops/rows.h"
#include <stdatomic.h>
#include <string.h>
#include <sumac/detail/estimate.h>

enum { CHECKED_AT_ONCE = 256 };

struct estimator_arguments {
  struct sumac_exact_recipe recipe;
  atomic_bool *has_doubts; /* set once any result is left NaN */
};

static void note_doubts(const void *arguments, bool any) {
  if (any)
    atomic_store_explicit(((const struct estimator_arguments *)arguments)->has_doubts, true,
                          memory_order_relaxed);
}

static void identity(void *accumulators, int64_t count) {
  memset(accumulators, 0, (size_t)count * sizeof(sumac_estimate));
}

static void merge(void *left, const void *right, int64_t count) {
  sumac_estimate *all = left;
  for (int64_t i = 0; i < count; i++)
    all[i] = sumac_join_estimates(all[i], ((const sumac_estimate *)right)[i]);
}

static void finish_f32(const void *all, void *results, int64_t count, const void *arguments) {
  bool any = false;
  for (int64_t i = 0; i < count; i++) {
    const sumac_estimate sum = ((const sumac_estimate *)all)[i];
    /* A double mostly holds the sum of a few floats. */
    const double result =
        sum.doubt + sumac_fabs(sum.low) == 0 ? sum.high + sum.low : sumac_round_estimate(sum, true);
    any |= sumac_isnan(result);
    ((float *)results)[i] = (float)result;
  }
  note_doubts(arguments, any);
}

static void finish_f64(const void *all, void *results, int64_t count, const void *arguments) {
  bool any = false;
  for (int64_t i = 0; i < count; i++) {
    const double result = sumac_round_estimate(((const sumac_estimate *)all)[i], false);
    any |= sumac_isnan(result);
    ((double *)results)[i] = result;
  }
  note_doubts(arguments, any);
}

static void fold_columns(const struct sumac_run *run, const struct sumac_rows *rows,
                         const uint8_t *mask, const int64_t *column_index, void *all) {
  (void)mask, (void)column_index;
  sumac_exact_kernels_of(((const struct sumac_exact_recipe *)run->arguments)->isa)
      ->estimate(run, rows, all);
}

static void fold(const struct sumac_run *run, void *accumulator) {
  fold_columns(run, NULL, NULL, NULL, accumulator);
}

/* A mean's estimate is two of a sum's. */
static void identity_of_means(void *accumulators, int64_t count) {
  identity(accumulators, 2 * count);
}

static void merge_means(void *left, const void *right, int64_t count) {
  merge(left, right, 2 * count);
}

static void finish_means(const void *all, void *results, int64_t count, const void *arguments) {
  const bool is_float = ((const struct sumac_exact_recipe *)arguments)->rounds_to_float;
  bool any = false;
  for (int64_t i = 0; i < count; i++) {
    const double result =
        sumac_round_mean_estimate(((const sumac_mean_estimate *)all)[i], is_float);
    any |= sumac_isnan(result);
    if (is_float)
      ((float *)results)[i] = (float)result;
    else
      ((double *)results)[i] = result;
  }
  note_doubts(arguments, any);
}

static void fold_columns_of_means(const struct sumac_run *run, const struct sumac_rows *rows,
                                  const uint8_t *mask, const int64_t *column_index, void *all) {
  (void)column_index;
  sumac_estimate_means(run, rows, mask, all);
}

static void fold_mean(const struct sumac_run *run, void *accumulator) {
  sumac_estimate_means(run, NULL, NULL, accumulator);
}

static void bind_estimates(struct sumac_operator *estimator) {
  struct sumac_op *op = &estimator->op;
  op->exact = false;
  if (sumac_row_of(op->builtin)->result == SUMAC_RESULT_MEAN) {
    op->accumulator_size = sizeof(sumac_mean_estimate);
    op->identity = identity_of_means;
    op->merge = merge_means;
    op->finish = finish_means;
    estimator->cpu =
        (struct sumac_cpu_kernels){.fold = fold_mean, .fold_columns = fold_columns_of_means};
    return;
  }
  op->accumulator_size = sizeof(sumac_estimate);
  op->identity = identity;
  op->merge = merge;
  op->finish = op->result_type == SUMAC_F32 ? finish_f32 : finish_f64;
  estimator->cpu = (struct sumac_cpu_kernels){.fold = fold, .fold_columns = fold_columns};
}

static void settle_doubts(const void *context, int64_t job, void *room) {
  const struct sumac_task *task = context;
  const struct sumac_op *op = sumac_op_of(task);
  const struct sumac_plan *plan = &task->plan;
  const struct sumac_axis *across = &plan->kept.axes[0];
  const int64_t end = sumac_lesser(plan->kept.count, (job + 1) * CHECKED_AT_ONCE);
  for (int64_t first = job * CHECKED_AT_ONCE, count = 0; first < end; first += count) {
    const struct sumac_cursor row = sumac_seek(plan->origin, &plan->kept, 0, first);
    const char *out = sumac_element_at(&task->ports[SUMAC_OUT], row.at[SUMAC_OUT]);
    const int64_t step = across->step.at[SUMAC_OUT] * op->result_size;
    count = sumac_lesser(end - first, across->extent - first % across->extent);
    for (int64_t i = 0; i < count; i++) {
      if (!sumac_is_nan(out + i * step, op->result_type == SUMAC_F32 ? SUMAC_F32 : SUMAC_F64))
        continue;
      const struct sumac_offsets offsets = sumac_offsets_of(task);
      const struct sumac_cursor start = sumac_advance(row, across->step, i);
      void *sum = ((struct sumac_fold_room *)room)->all.bytes;
      op->identity(sum, 1);
      sumac_fold_along(task, start, offsets.data ? sumac_offset(offsets, first + i) : 0,
                       offsets.data ? sumac_offset(offsets, first + i + 1) : plan->reduced.count,
                       sum, room);
      sumac_store_results(task, SUMAC_OUT, start.at[SUMAC_OUT], 1, NULL, sum, 1);
    }
  }
}

sumac_status sumac_estimate_first(struct sumac_context *context, const struct sumac_task *task,
                                  sumac_status (*run)(struct sumac_context *context,
                                                      const struct sumac_task *task)) {
  const struct sumac_exact_recipe *recipe = sumac_op_arguments(task->fold.bound);
  const bool splits_products = recipe->factors > (recipe->type == SUMAC_F32 ? 2 : 1);
  /* Initial values may be in the outputs, and an expression may be evaluated only once. */
  if (task->fold.raw || sumac_has_initial(task) || sumac_op_of(task)->expression_rank ||
      (splits_products && !sumac_exact_kernels_of(recipe->isa)->has_fma))
    return run(context, task);
  struct sumac_cpu_scratch *scratch = sumac_scratch_of(context);
  struct sumac_operator *estimator = &scratch->other_operator;
  *estimator = *task->fold.bound;
  bind_estimates(estimator);
  atomic_bool has_doubts = false;
  const struct estimator_arguments arguments = {*recipe, &has_doubts};
  memcpy(estimator->arguments, &arguments, sizeof arguments);
  scratch->rebound = *task;
  scratch->rebound.fold.bound = estimator;
  const sumac_status status = run(context, &scratch->rebound);
  const struct sumac_plan *plan = &task->plan;
  if (!status && has_doubts)
    sumac_cpu_for(
        scratch, sumac_pieces(plan->kept.count, CHECKED_AT_ONCE),
        sumac_cost(task, plan->reduced.count * (task->fold.offsets.data ? 1 : plan->kept.count)),
        settle_doubts, task);
  return status;
}
