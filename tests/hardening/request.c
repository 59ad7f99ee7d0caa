#include "request.h"

#include <stdlib.h>
#include <string.h>

const char *const ENTRY_NAMES[ENTRY_COUNT] = {"reduce",
                                              "reduce along rows",
                                              "reduce down columns",
                                              "exact reduce",
                                              "accumulate",
                                              "finish",
                                              "reduce_segments",
                                              "reduce_by_key",
                                              "reduce_by_index",
                                              "histogram",
                                              "reduce_many",
                                              "dot_many",
                                              "quantiles",
                                              "top_k",
                                              "bottom_k",
                                              "inclusive_scan",
                                              "exclusive_scan",
                                              "select",
                                              "select_indices"};

/* Each array has room for a call that wrongly accepts a view a little longer than it should. */
enum { SLACK = 256 };

void workload_create(workload *w, int64_t n) {
  const size_t length = (size_t)n + SLACK;
  const size_t input_bytes = length * (1 + 4 * sizeof(double));
  uint8_t *inputs = calloc(input_bytes, 1);
  double *outputs = calloc(2 * length, sizeof(double));
  if (!inputs || !outputs)
    abort();
  *w = (workload){.n = n,
                  .mask = inputs,
                  .x = (double *)(inputs + length),
                  .y = (double *)(inputs + length) + length,
                  .offsets = (int64_t *)(inputs + length) + 2 * length,
                  .keys = (int64_t *)(inputs + length) + 3 * length,
                  .out = outputs,
                  .second_out = (int64_t *)(outputs + length)};
  for (int64_t i = 0; i < n; i++) {
    w->x[i] = (double)(i * 37 % 101);
    w->y[i] = (double)(i % 3);
    w->offsets[i] = i * GROUP;
    w->keys[i] = i / GROUP;
    w->mask[i] = i % 5 != 0;
  }
  w->inputs = mirror_begin(inputs, input_bytes);
  w->outputs = mirror_begin(outputs, 2 * length * sizeof(double));
}

void workload_destroy(workload *w) {
  mirror_end(&w->inputs);
  mirror_end(&w->outputs);
  free(w->inputs.host);
  free(w->outputs.host);
}

static uint64_t hash_host_outputs(const workload *w) {
  uint64_t hash = (uint64_t)w->count;
  for (size_t at = 0; at < w->outputs.bytes; at += sizeof hash) {
    uint64_t word = 0;
    memcpy(&word, (const char *)w->outputs.host + at, sizeof word);
    hash = (hash << 5 | hash >> 59) * 0x9e3779b97f4a7c15U + word;
  }
  return hash;
}

uint64_t reset_outputs(workload *w) {
  w->count = -7;
  memset(w->outputs.host, 0xa5, w->outputs.bytes);
  mirror_send(&w->outputs);
  return hash_host_outputs(w);
}

uint64_t hash_outputs(const workload *w) {
  mirror_fetch(&w->outputs);
  return hash_host_outputs(w);
}

static void shape_reduction(request *r, const workload *w) {
  const int64_t groups = w->n / GROUP;
  static const sumac_exact EMPTY_SUMS[2];
  r->out = SUMAC_SCALAR(w->out);
  switch (r->entry) {
  case REDUCE:
    r->op = SUMAC_DOT;
    r->options.y = r->options.weights = SUMAC_ARRAY(w->y, w->n);
    r->options.mask = SUMAC_ARRAY(w->mask, w->n);
    break;
  case REDUCE_ROWS:
  case REDUCE_COLUMNS:
    r->x = SUMAC_ARRAY(w->x, groups, GROUP);
    r->out = SUMAC_ARRAY(w->out, r->entry == REDUCE_ROWS ? groups : GROUP);
    r->options.axes[r->options.axis_count++] = r->entry == REDUCE_ROWS;
    break;
  case REDUCE_EXACT:
    r->op = SUMAC_EXACT_SUM;
    break;
  case ACCUMULATE:
    r->op = SUMAC_COUNT;
    /* With a bad SUMAC_ variable this may fail, as the call itself then has to. */
    (void)sumac_accumulator_type(r->op, SUMAC_F64, NULL, &r->out.type);
    break;
  default:
    r->op = SUMAC_EXACT_SUM;
    r->x = (sumac_view){0};
    r->accumulators = EMPTY_SUMS;
    r->out = SUMAC_ARRAY(w->out, 2);
  }
}

request valid_request(entry e, workload *w) {
  const int64_t groups = w->n / GROUP;
  request r = {.entry = e,
               .op = SUMAC_SUM,
               .x = SUMAC_ARRAY(w->x, w->n),
               .out = SUMAC_ARRAY(w->out, w->n),
               .options = {.size = sizeof r.options},
               .k = GROUP,
               .term_count = 2,
               .count = &w->count};
  switch (e) {
  case REDUCE_SEGMENTS:
    r.second = SUMAC_ARRAY(w->offsets, groups + 1);
    r.out = SUMAC_ARRAY(w->out, groups);
    break;
  case REDUCE_BY_KEY:
    r.second = SUMAC_ARRAY(w->keys, w->n);
    r.out = SUMAC_ARRAY(w->out, groups);
    r.second_out = SUMAC_ARRAY(w->second_out, groups);
    break;
  case REDUCE_BY_INDEX:
    r.second = sumac_vector(w->mask, SUMAC_I8, w->n);
    r.out = SUMAC_ARRAY(w->out, GROUP);
    r.options.mask = SUMAC_ARRAY(w->mask, w->n);
    break;
  case HISTOGRAM:
    r.second = SUMAC_ARRAY(w->offsets, GROUP + 1);
    r.out = SUMAC_ARRAY(w->out, GROUP);
    r.options.weights = SUMAC_ARRAY(w->y, w->n);
    break;
  case REDUCE_MANY:
  case DOT_MANY:
    r.second = SUMAC_ARRAY(w->y, w->n);
    r.out = SUMAC_ARRAY(w->out, r.term_count);
    r.options.mask = SUMAC_ARRAY(w->mask, w->n);
    break;
  case QUANTILES:
    r.out = SUMAC_ARRAY(w->out, 3);
    r.options.mask = SUMAC_ARRAY(w->mask, w->n);
    break;
  case TOP_K:
  case BOTTOM_K:
    r.out = SUMAC_ARRAY(w->out, r.k);
    r.second_out = SUMAC_ARRAY(w->second_out, r.k);
    r.options.mask = SUMAC_ARRAY(w->mask, w->n);
    break;
  case INCLUSIVE_SCAN:
    r.options.offsets = SUMAC_ARRAY(w->offsets, groups + 1);
    r.options.total = sumac_vector(w->second_out, SUMAC_F64, groups);
    break;
  case EXCLUSIVE_SCAN:
    r.options.heads = SUMAC_ARRAY(w->mask, w->n);
    break;
  case SELECT:
    r.second = SUMAC_ARRAY(w->mask, w->n);
    break;
  case SELECT_INDICES:
    r.x = (sumac_view){0};
    r.second = SUMAC_ARRAY(w->mask, w->n);
    r.out.type = SUMAC_I64;
    break;
  default:
    shape_reduction(&r, w);
  }
  return r;
}

sumac_status submit(sumac_queue *q, const request *r) {
  const sumac_options *options = &r->options;
  switch (r->entry) {
  case ACCUMULATE:
    return sumac_accumulate(q, r->op, r->x, r->out, options);
  case FINISH:
    return sumac_finish(q, r->op, SUMAC_F64, r->accumulators, r->out, options);
  case REDUCE_SEGMENTS:
    return sumac_reduce_segments(q, r->op, r->x, r->second, r->out, options);
  case REDUCE_BY_KEY:
    return sumac_reduce_by_key(q, r->op, r->x, r->second, r->out, r->second_out, r->count, options);
  case REDUCE_BY_INDEX:
    return sumac_reduce_by_index(q, r->op, r->x, r->second, r->out, options);
  case HISTOGRAM:
    return sumac_histogram(q, r->x, r->second, r->out, options);
  case REDUCE_MANY:
    return sumac_reduce_many(
        q, (const sumac_term[]){{.op = r->op, .x = r->x}, {.op = SUMAC_MAX, .x = r->second}},
        r->term_count, r->out, options);
  case DOT_MANY:
    return sumac_dot_many(q, r->x, (const sumac_view[]){r->x, r->second}, r->term_count, r->out,
                          options);
  case QUANTILES:
    return sumac_quantiles(q, r->x, (const double[]){0.5, 0.1, 1}, 3, r->out, options);
  case TOP_K:
    return sumac_top_k(q, r->x, r->k, r->out, r->second_out, options);
  case BOTTOM_K:
    return sumac_bottom_k(q, r->x, r->k, r->out, r->second_out, options);
  case INCLUSIVE_SCAN:
    return sumac_inclusive_scan(q, r->op, r->x, r->out, options);
  case EXCLUSIVE_SCAN:
    return sumac_exclusive_scan(q, r->op, r->x, r->out, options);
  case SELECT:
    return sumac_select(q, r->x, r->second, r->out, r->count);
  case SELECT_INDICES:
    return sumac_select_indices(q, r->second, r->out, r->count);
  default:
    return sumac_reduce(q, r->op, r->x, r->out, options);
  }
}

sumac_status submit_and_wait(sumac_queue *q, const request *r) {
  const sumac_status status = submit(q, r);
  return status == SUMAC_OK && q ? sumac_queue_wait(q) : status;
}

uint64_t expected_hash(entry e, workload *w) {
  const uint64_t untouched = reset_outputs(w);
  const request r = valid_request(e, w);
  assert_ok(submit(NULL, &r));
  const uint64_t hash = hash_outputs(w);
  assert_true(hash != untouched);
  return hash;
}
