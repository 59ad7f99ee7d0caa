#include "src/info/kinds.h"

/* Widths of rows that lead to different kernels. None is a whole number of vectors. */
enum { TINY = 7, NARROW = 37, WIDE = 1031 };

static sumac_status whole(struct trial *t, const sumac_op *op, sumac_view x, sumac_type type) {
  return sumac_reduce(t->q, op, x, output(t, type, 1), NULL);
}

static sumac_status along(struct trial *t, const sumac_op *op, sumac_view x, int axis,
                          sumac_type type) {
  return sumac_reduce(t->q, op, x, output(t, type, x.extents[1 - axis]),
                      SUMAC_OPTIONS(SUMAC_AXES(axis)));
}

/* It starts and ends inside a vector. */
static sumac_status sum(struct trial *t) {
  return whole(t, SUMAC_SUM, sumac_interior(input(t, EIGHTHS), 1), SUMAC_F64);
}

static sumac_status argmax(struct trial *t) {
  return whole(t, SUMAC_ARGMAX, input(t, FLOATS), SUMAC_I64);
}

static sumac_status variance(struct trial *t) {
  return whole(t, SUMAC_VARIANCE, input(t, EIGHTHS), SUMAC_F64);
}

static sumac_status weighted_deviation(struct trial *t) {
  return sumac_reduce(t->q, SUMAC_STDDEV, input(t, SPREAD), output(t, SUMAC_F64, 1),
                      SUMAC_OPTIONS(.weights = input(t, WEIGHTS)));
}

static sumac_status log_sum_exp(struct trial *t) {
  return whole(t, SUMAC_LOGSUMEXP, input(t, EIGHTHS), SUMAC_F64);
}

static sumac_status row_sums(struct trial *t) {
  return along(t, SUMAC_SUM, input_rows(t, EIGHTHS, NARROW), 1, SUMAC_F64);
}

static sumac_status column_sums(struct trial *t) {
  return along(t, SUMAC_SUM, input_rows(t, EIGHTHS, WIDE), 0, SUMAC_F64);
}

static sumac_status masked_bytes(struct trial *t) {
  return sumac_reduce(t->q, SUMAC_SUM, input_rows(t, LABELS, NARROW), output(t, SUMAC_U64, NARROW),
                      SUMAC_OPTIONS(SUMAC_AXES(0), .mask = input_rows(t, MASK, NARROW)));
}

static sumac_status in_segments(struct trial *t, const sumac_op *op, sumac_view x) {
  const sumac_view offsets = input(t, OFFSETS);
  return sumac_reduce_segments(t->q, op, x, offsets, output(t, x.type, offsets.extents[0] - 1),
                               NULL);
}

static sumac_status segments(struct trial *t) {
  return in_segments(t, SUMAC_SUM, input(t, EIGHTHS));
}

static sumac_status by_key(struct trial *t) {
  const int64_t room = t->inputs->views[OFFSETS].extents[0];
  return sumac_reduce_by_key(t->q, SUMAC_SUM, input(t, EIGHTHS), input(t, KEYS),
                             output(t, SUMAC_F64, room), output(t, SUMAC_I32, room), &t->count,
                             NULL);
}

static sumac_status scan(struct trial *t, const sumac_op *op, sumac_view x,
                         const sumac_options *options) {
  return sumac_inclusive_scan(t->q, op, x, output_like(t, x.type, x), options);
}

static sumac_status flat_scan(struct trial *t) {
  return scan(t, SUMAC_SUM, input(t, EIGHTHS), NULL);
}

static sumac_status row_scans(struct trial *t) {
  return scan(t, SUMAC_MAX, input_rows(t, PLACES, NARROW), SUMAC_OPTIONS(SUMAC_AXES(1)));
}

static sumac_status column_scans(struct trial *t) {
  return scan(t, SUMAC_MAX, input_rows(t, PLACES, NARROW), SUMAC_OPTIONS(SUMAC_AXES(0)));
}

static sumac_status segment_scans(struct trial *t) {
  return scan(t, SUMAC_MAX, input(t, PLACES), SUMAC_OPTIONS(.offsets = input(t, OFFSETS)));
}

static sumac_status exact_sum(struct trial *t) {
  return whole(t, SUMAC_EXACT_SUM, input(t, SPREAD), SUMAC_F64);
}

static sumac_status exact_rows(struct trial *t) {
  return along(t, SUMAC_EXACT_SUM, input_rows(t, SPREAD, NARROW), 1, SUMAC_F64);
}

static sumac_status top_k(struct trial *t) {
  enum { K = 100 };
  return sumac_top_k(t->q, input(t, FLOATS), K, output(t, SUMAC_F32, K), output(t, SUMAC_I64, K),
                     NULL);
}

static sumac_status top_of_rows(struct trial *t, int64_t width, int64_t k) {
  const sumac_view x = input_rows(t, FLOATS, width);
  const sumac_view shape = sumac_indices(2, (int64_t[]){x.extents[0], k});
  return sumac_top_k(t->q, x, k, output_like(t, SUMAC_F32, shape), output_like(t, SUMAC_I64, shape),
                     SUMAC_OPTIONS(SUMAC_AXES(1)));
}

static sumac_status top_of_long_rows(struct trial *t) { return top_of_rows(t, WIDE, 20); }
static sumac_status top_of_short_rows(struct trial *t) { return top_of_rows(t, NARROW, 3); }

static sumac_status selection(struct trial *t) {
  return sumac_select(t->q, input(t, FLOATS), input(t, MASK), output(t, SUMAC_F32, t->length / 2),
                      &t->count);
}

static sumac_status partition(struct trial *t) {
  return sumac_partition(t->q, input(t, FLOATS), input(t, MASK), output(t, SUMAC_F32, t->length),
                         output(t, SUMAC_F32, t->length), &t->count);
}

static sumac_status quantiles(struct trial *t) {
  return sumac_quantiles(t->q, input(t, SPREAD), (const double[]){0.1, 0.5, 0.99}, 3,
                         output(t, SUMAC_F64, 3), NULL);
}

static sumac_status medians(struct trial *t, int64_t width, int axis) {
  const sumac_view x = input_rows(t, FLOATS, width);
  return sumac_quantiles(t->q, x, (const double[]){0.5}, 1,
                         output(t, SUMAC_F32, x.extents[1 - axis]),
                         SUMAC_OPTIONS(SUMAC_AXES(axis)));
}

static sumac_status medians_of_rows(struct trial *t) { return medians(t, WIDE, 1); }
static sumac_status medians_of_columns(struct trial *t) {
  return medians(t, t->length / NARROW, 0);
}

static sumac_status shared_pass(struct trial *t) {
  const sumac_view x = input(t, EIGHTHS);
  const sumac_term terms[] = {
      {.op = SUMAC_SUM, .x = x}, {.op = SUMAC_DOT, .x = x, .y = x}, {.op = SUMAC_MIN, .x = x}};
  return sumac_reduce_many(t->q, terms, 3, output(t, SUMAC_F64, 3), NULL);
}

static sumac_status into_few_bins(struct trial *t) {
  return sumac_reduce_by_index(t->q, SUMAC_SUM, input(t, SPREAD), input(t, LABELS),
                               output(t, SUMAC_F64, FEW_BINS), NULL);
}

static sumac_status by_place(struct trial *t, const sumac_op *op, enum input x, sumac_type type) {
  return sumac_reduce_by_index(t->q, op, input(t, x), input(t, PLACES),
                               output(t, type, many_bins(t->length)), NULL);
}

static sumac_status into_many_bins(struct trial *t) {
  return by_place(t, SUMAC_SUM, SPREAD, SUMAC_F64);
}

static sumac_status argmax_by_index(struct trial *t) {
  return by_place(t, SUMAC_ARGMAX, FLOATS, SUMAC_I64);
}

static sumac_status histogram(struct trial *t) {
  return sumac_histogram(t->q, input(t, EIGHTHS), input(t, EDGES), output(t, SUMAC_I64, FEW_BINS),
                         NULL);
}

/* A device packs the view for the CPU, which then sums it. */
static sumac_status staging(struct trial *t) {
  const sumac_view x = sumac_interior(input_rows(t, EIGHTHS, NARROW), 1);
  sumac_queue *cpu;
  const sumac_status status =
      sumac_queue_create(&(sumac_queue_options){.executor = SUMAC_EXECUTOR_CPU}, &cpu);
  if (status)
    return status;
  const sumac_status summed = sumac_reduce(cpu, SUMAC_SUM, x, output(t, SUMAC_F64, 1), NULL);
  (void)sumac_queue_destroy(cpu);
  return summed;
}

static sumac_status own_fold(struct trial *t) {
  return whole(t, t->own->checksum(), input(t, PLACES), SUMAC_I32);
}

static sumac_status own_segments(struct trial *t) {
  return in_segments(t, t->own->checksum(), input(t, PLACES));
}

static sumac_status own_scan(struct trial *t) {
  return scan(t, t->own->checksum(), input(t, PLACES), NULL);
}

static sumac_status own_column_scans(struct trial *t) {
  return scan(t, t->own->checksum(), input_rows(t, PLACES, t->length / TINY),
              SUMAC_OPTIONS(SUMAC_AXES(0)));
}

static sumac_status evaluate(struct trial *t, const sumac_op *op, sumac_view points) {
  const struct field field = {input(t, EIGHTHS).data, WIDE};
  return field.x ? sumac_reduce(t->q, op, points, output(t, SUMAC_F64, 1),
                                SUMAC_OPTIONS(.arguments = &field))
                 : SUMAC_ERROR_MEMORY;
}

static sumac_status expression(struct trial *t) {
  return evaluate(t, t->own->squares(), sumac_indices(1, &t->length));
}

static sumac_status stencil(struct trial *t) {
  return evaluate(t, t->own->stencil(),
                  sumac_indices(2, (int64_t[]){t->length / WIDE - 1, WIDE - 1}));
}

/* Neighbours with the same needs share a process. */
const struct kind kinds[] = {
    {"sum", .call = sum},
    {"argmax", .call = argmax},
    {"variance", .call = variance, .tolerance = 1e-11},
    {"weighted deviation", .call = weighted_deviation, .tolerance = 1e-11},
    {"log-sum-exp", .call = log_sum_exp, .tolerance = 1e-11},
    {"sums of rows", .call = row_sums},
    {"sums of columns", .call = column_sums},
    {"masked sums of bytes", .call = masked_bytes},
    {"segments", .call = segments},
    {"by key", .call = by_key},
    {"scan", .call = flat_scan},
    {"scans of rows", .call = row_scans},
    {"scans of columns", .call = column_scans},
    {"scans of segments", .call = segment_scans},
    {"exact sum", .call = exact_sum},
    {"exact sums of rows", .call = exact_rows},
    {"top k", .call = top_k},
    {"top k of long rows", .call = top_of_long_rows},
    {"top k of short rows", .call = top_of_short_rows},
    {"selection", .call = selection},
    {"partition", .call = partition},
    {"quantiles", .call = quantiles},
    {"medians of rows", .call = medians_of_rows},
    {"medians of columns", .call = medians_of_columns},
    {"shared pass", .call = shared_pass},
    {"sums into few bins", .call = into_few_bins},
    {"sums into many bins", .call = into_many_bins},
    {"argmax by index", .call = argmax_by_index},
    {"histogram", .call = histogram},
    {"staging to the CPU", .call = staging},
    {"directive sum", .call = sum, .needs = NEEDS_DIRECTIVE_ENGINE},
    {"user's operator", .call = own_fold, .needs = NEEDS_OWN_KERNELS},
    {"user's segments", .call = own_segments, .needs = NEEDS_OWN_KERNELS},
    {"user's scan", .call = own_scan, .needs = NEEDS_OWN_KERNELS},
    {"user's scans of columns", .call = own_column_scans, .needs = NEEDS_OWN_KERNELS},
    {"expression", .call = expression, .needs = NEEDS_OWN_KERNELS},
    {"stencil", .call = stencil, .needs = NEEDS_OWN_KERNELS},
};
const int kind_count = sizeof kinds / sizeof *kinds;
