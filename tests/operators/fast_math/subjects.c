/* The built-in operators in a user's file, which CMakeLists.txt compiles with fast-math flags. */
#include "subjects.h"

#include <sumac/operators.h>

#define SUBJECT(op, form, builtin, members)                                                        \
  {#op,     SUMAC_BUILTIN_##builtin, (sumac_type)sumac_##op##_type, sumac_##op##_inputs,           \
   members, sumac_##op##_in_##form}

#define LOOP_OP sumac_sum_f64
#include "loop.h"
#define LOOP_OP sumac_prod_f64
#include "loop.h"
#define LOOP_OP sumac_min_f32
#include "loop.h"
#define LOOP_OP sumac_min_f64
#include "loop.h"
#define LOOP_OP sumac_max_f32
#include "loop.h"
#define LOOP_OP sumac_max_f64
#include "loop.h"
#define LOOP_OP sumac_minmax_f64
#include "loop.h"
#define LOOP_OP sumac_absmax_f32
#include "loop.h"
#define LOOP_OP sumac_absmax_f64
#include "loop.h"
#define LOOP_OP sumac_argmin_f32
#include "loop.h"
#define LOOP_OP sumac_argmax_f64
#include "loop.h"
#define LOOP_OP sumac_argabsmax_f64
#include "loop.h"
#define LOOP_OP sumac_nrm2_f32
#include "loop.h"
#define LOOP_OP sumac_nrm2_f64
#include "loop.h"
#define LOOP_OP sumac_mean_f64
#include "loop.h"
#define LOOP_OP sumac_variance_f64
#include "loop.h"
#define LOOP_OP sumac_statistics_f32
#include "loop.h"
#define LOOP_OP sumac_statistics_f64
#include "loop.h"
#define LOOP_OP sumac_stddev_f64
#include "loop.h"
#define LOOP_OP sumac_logsumexp_f64
#include "loop.h"
#define LOOP_OP sumac_logsumexp_f32
#include "loop.h"
#define LOOP_OP sumac_count_f64
#include "loop.h"
#define LOOP_OP sumac_all_f32
#include "loop.h"
#define LOOP_OP sumac_distance_max_f64
#include "loop.h"
#define LOOP_OP sumac_absmax_cf64
#include "loop.h"
#define LOOP_OP sumac_nrm2_cf64
#include "loop.h"
#define LOOP_OP sumac_compensated_sum_f64
#include "loop.h"

const struct subject IN_LOOPS[] = {SUBJECT(sum_f64, loop, SUM, "d"),
                                   SUBJECT(prod_f64, loop, PROD, "d"),
                                   SUBJECT(min_f32, loop, MIN, "f"),
                                   SUBJECT(min_f64, loop, MIN, "d"),
                                   SUBJECT(max_f32, loop, MAX, "f"),
                                   SUBJECT(max_f64, loop, MAX, "d"),
                                   SUBJECT(minmax_f64, loop, MINMAX, "dd"),
                                   SUBJECT(absmax_f32, loop, ABSMAX, "f"),
                                   SUBJECT(absmax_f64, loop, ABSMAX, "d"),
                                   SUBJECT(argmin_f32, loop, ARGMIN, "if"),
                                   SUBJECT(argmax_f64, loop, ARGMAX, "id"),
                                   SUBJECT(argabsmax_f64, loop, ARGABSMAX, "id"),
                                   SUBJECT(nrm2_f32, loop, NRM2, "f"),
                                   SUBJECT(nrm2_f64, loop, NRM2, "d"),
                                   SUBJECT(mean_f64, loop, MEAN, "d"),
                                   SUBJECT(variance_f64, loop, VARIANCE, "d"),
                                   SUBJECT(statistics_f32, loop, STATISTICS, "iffff"),
                                   SUBJECT(statistics_f64, loop, STATISTICS, "idddd"),
                                   SUBJECT(stddev_f64, loop, STDDEV, "d"),
                                   SUBJECT(logsumexp_f64, loop, LOGSUMEXP, "d"),
                                   SUBJECT(logsumexp_f32, loop, LOGSUMEXP, "f"),
                                   SUBJECT(count_f64, loop, COUNT, "i"),
                                   SUBJECT(all_f32, loop, ALL, "b"),
                                   SUBJECT(distance_max_f64, loop, DISTANCE_MAX, "d"),
                                   SUBJECT(absmax_cf64, loop, ABSMAX, "d"),
                                   SUBJECT(nrm2_cf64, loop, NRM2, "d"),
                                   SUBJECT(compensated_sum_f64, loop, EXACT_SUM, "d"),
                                   {0}};

#define FUSED_OP sumac_compensated_sum_f64
#include "fused.h"
#define FUSED_OP sumac_exact_sum_f64
#include "fused.h"
#define FUSED_OP sumac_exact_dot_f64
#include "fused.h"
#define FUSED_OP sumac_prod_f64
#include "fused.h"
#define FUSED_OP sumac_minmax_f32
#include "fused.h"
#define FUSED_OP sumac_argmax_f64
#include "fused.h"
#define FUSED_OP sumac_absmax_f64
#include "fused.h"
#define FUSED_OP sumac_nrm2_f64
#include "fused.h"
#define FUSED_OP sumac_statistics_f64
#include "fused.h"

const struct subject IN_EXPRESSIONS[] = {SUBJECT(compensated_sum_f64, expression, EXACT_SUM, "d"),
                                         SUBJECT(exact_sum_f64, expression, EXACT_SUM, "d"),
                                         SUBJECT(exact_dot_f64, expression, EXACT_DOT, "d"),
                                         SUBJECT(prod_f64, expression, PROD, "d"),
                                         SUBJECT(minmax_f32, expression, MINMAX, "ff"),
                                         SUBJECT(argmax_f64, expression, ARGMAX, "id"),
                                         SUBJECT(absmax_f64, expression, ABSMAX, "d"),
                                         SUBJECT(nrm2_f64, expression, NRM2, "d"),
                                         SUBJECT(statistics_f64, expression, STATISTICS, "idddd"),
                                         {0}};

static sumac_status sumac_compensated_sum_f64_in_clause(const struct operands *operands,
                                                        void *result) {
  const double *x = operands->x;
  const int64_t n = operands->n;
  sumac_compensated all = sumac_compensated_sum_f64_identity();
#pragma omp target teams distribute parallel for map(to : x[0 : n])                                \
    reduction(sumac_compensated_sum_f64 : all)
  for (int64_t i = 0; i < n; i++)
    all = sumac_compensated_sum_f64_combine(all, sumac_compensated_sum_f64_lift(x[i], i));
  *(double *)result = sumac_compensated_sum_f64_finish(all);
  return SUMAC_OK;
}

static sumac_status sumac_min_f64_in_clause(const struct operands *operands, void *result) {
  const double *x = operands->x;
  const int64_t n = operands->n;
  double least = sumac_min_f64_identity();
#pragma omp target teams distribute parallel for map(to : x[0 : n]) reduction(sumac_min_f64 : least)
  for (int64_t i = 0; i < n; i++)
    least = sumac_min_f64_combine(least, x[i]);
  *(double *)result = least;
  return SUMAC_OK;
}

const struct subject IN_CLAUSES[] = {
    SUBJECT(compensated_sum_f64, clause, EXACT_SUM, "d"), SUBJECT(min_f64, clause, MIN, "d"), {0}};

SUMAC_INLINE void work(struct warp_job *const *arguments) {
  struct warp_job *job = *arguments;
  const double x = job->keys[sumac_lane_id(WARP_WIDTH)];
  const double max = sumac_max_f64_warp_reduce(x, WARP_WIDTH, WARP_WIDTH);
  const sumac_compensated sum = sumac_compensated_sum_f64_warp_reduce(
      sumac_compensated_sum_f64_lift(x, 0), WARP_WIDTH, WARP_WIDTH);
  if (sumac_lane_id(WARP_WIDTH) == 0) {
    job->max = max;
    job->compensated_sum = sumac_compensated_sum_f64_finish(sum);
  }
  double keys[WARP_ITEMS] = {0};
  double *scratch = sumac_team_memory();
  sumac_warp_load_blocked(keys, WARP_ITEMS, job->keys, WARP_WIDTH, WARP_WIDTH * WARP_ITEMS);
  sumac_warp_sort(keys, WARP_ITEMS, sumac_ascending_f64, scratch, WARP_WIDTH,
                  WARP_WIDTH * WARP_ITEMS);
  sumac_warp_store_blocked(keys, WARP_ITEMS, job->keys, WARP_WIDTH, WARP_WIDTH * WARP_ITEMS);
}
typedef struct warp_job *warp_job_pointer;
#define SUMAC_KERNEL_NAME work
#define SUMAC_KERNEL_ARGUMENTS warp_job_pointer
#include <sumac/define_kernel.h>

sumac_status run_warp_job(bool on_device, struct warp_job *job) {
  return work_launch(on_device ? 0 : omp_get_initial_device(), 1, WARP_WIDTH, sizeof job->keys,
                     &job);
}
