// The expressions of sumac_user_expressions.h as lambdas, for f64, and a predicate for f32.
#include "sumac.h"

#include <sumac/sumac.hpp>

const char *bench_run_lambda(bench_case *c) try {
  const auto *u = static_cast<const double *>(c->operands[0].memory);
  const auto *v = static_cast<const double *>(c->operands[1].memory);
  const int64_t plane = c->operands[0].strides[0];
  const int64_t row = c->operands[0].strides[1];
  const auto along = [=](int axis) { return sumac::interval(c->halo, c->halo + c->extents[axis]); };
  const sumac::box inside(along(0), along(1), along(2));
  const auto change = [=](int64_t k, int64_t j, int64_t i) {
    return u[k * plane + j * row + i] - v[k * plane + j * row + i];
  };
  const auto residual = [=](int64_t k, int64_t j, int64_t i) {
    const double *at = u + k * plane + j * row + i;
    return at[-plane] + at[-row] + at[-1] - 6 * at[0] + at[1] + at[row] + at[plane];
  };
  auto *result = static_cast<double *>(c->result);
  if (c->kind == BENCH_STENCIL)
    sumac::transform_reduce(bench_sumac.queue, inside, sumac::sumsq<>(), residual, result);
  else if (c->kind == BENCH_REDUCE && c->rank == 3 && c->job->op == SUMAC_BUILTIN_DISTANCE_SQ)
    sumac::transform_reduce(bench_sumac.queue, inside, sumac::sumsq<>(), change, result);
  else
    return "not a case of this side";
  return nullptr;
} catch (const sumac::error &) {
  return sumac_last_error();
}

const char *bench_select_by_lambda(bench_case *c) try {
  const bench_arguments &a = bench_sumac;
  const auto *x = static_cast<const float *>(c->operands[0].memory);
  const auto threshold = static_cast<float>(c->operands[1].threshold);
  const auto above = [=](int64_t i) { return x[i] > threshold; };
  auto *count = static_cast<int64_t *>(c->result);
  if (c->partitions)
    sumac::partition_if(a.queue, a.inputs[0], above, a.out, a.rest, count);
  else
    sumac::select_if(a.queue, a.inputs[0], above, a.out, count);
  return nullptr;
} catch (const sumac::error &) {
  return sumac_last_error();
}
