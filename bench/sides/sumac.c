/* Sumac's built-in calls. */
#include "sumac.h"

#include <string.h>

enum { CHAIN_LENGTH = 32 };

bench_arguments bench_sumac;
static bench_arguments *const a = &bench_sumac;

/* On a GPU the queue forces the device, and calls still pay for looking their pointers up. */
static sumac_queue *make_queue(bool non_blocking) {
  sumac_queue_options options = {.size = sizeof options, .non_blocking = non_blocking};
  if (bench_device() >= 0) {
    options.executor = SUMAC_EXECUTOR_DEVICE;
    options.device = bench_device();
#ifdef SUMAC_EMULATE_LANES
    options.memory = SUMAC_MEMORY_DEVICE; /* no driver knows a host device's pointers */
#endif
  } else if (!non_blocking) {
    return NULL;
  }
  sumac_queue *queue = NULL;
  if (sumac_queue_create(&options, &queue) != SUMAC_OK)
    bench_fail(sumac_last_error());
  return queue;
}

static const char *reduce(bench_case *c) {
  (void)c;
  return bench_failure(sumac_reduce(a->queue, a->op, a->inputs[0], a->out, &a->options));
}

#define ELEMENT float
#define NAMED(name) name##_f32
#include "sumac_one_liners.h"
#define ELEMENT double
#define NAMED(name) name##_f64
#include "sumac_one_liners.h"

static const char *submit(bench_case *c) {
  const char *failure = NULL;
  for (int i = 0; i < CHAIN_LENGTH && !failure; i++)
    failure = reduce(c);
  return failure;
}

static const char *wait_for_queue(bench_case *c) {
  (void)c;
  return bench_failure(sumac_queue_wait(a->queue));
}

static const char *chain(bench_case *c) {
  const char *refused = submit(c);
  const char *failed = wait_for_queue(c);
  return refused ? refused : failed;
}

static const char *shaped(bench_case *c) {
  sumac_queue *q = a->queue;
  sumac_view x = a->inputs[0];
  switch (c->kind) {
  case BENCH_SEGMENTS:
    return bench_failure(sumac_reduce_segments(q, a->op, x, a->offsets, a->out, NULL));
  case BENCH_TOP:
    return bench_failure(sumac_top_k(q, x, c->k, a->out, a->indices, NULL));
  case BENCH_WEIGHTED_SUMS:
    return bench_failure(sumac_reduce_many(q, a->terms, BENCH_FIELD_SUMS, a->out, NULL));
  case BENCH_DOT_MANY:
    return bench_failure(sumac_dot_many(q, x, a->inputs + 1, (int)c->k, a->out, NULL));
  case BENCH_SCAN:
    return bench_failure(sumac_inclusive_scan(q, a->op, x, a->out, NULL));
  case BENCH_SELECT:
    return bench_failure(c->partitions
                             ? sumac_partition(q, x, a->inputs[1], a->out, a->rest, c->result)
                             : sumac_select(q, x, a->inputs[1], a->out, c->result));
  case BENCH_COPY:
    return bench_failure(sumac_copy(q, c->out, x.data, (size_t)(c->count * bench_size(c->type))));
  default:
    return "not a case of this side";
  }
}

static sumac_view input_view(const bench_case *c, const bench_array *array) {
  const char *first = (const char *)array->memory + array->first * bench_size(array->type);
  return sumac_strided(first, array->type, c->rank, c->extents + 3 - c->rank,
                       array->strides + 3 - c->rank);
}

static sumac_view output_view(const bench_case *c) {
  switch (c->kind) {
  case BENCH_REDUCE:
  case BENCH_STENCIL:
    return sumac_on_host(sumac_scalar(c->result, sumac_result_type(a->op, c->type)));
  case BENCH_WEIGHTED_SUMS:
    return sumac_on_host(sumac_vector(c->result, c->result_type, BENCH_FIELD_SUMS));
  case BENCH_DOT_MANY:
    return sumac_on_host(sumac_vector(c->result, c->result_type, c->k));
  case BENCH_AXIS: {
    int64_t extents[3] = {c->extents[0], c->extents[1], c->extents[2]};
    extents[3 - c->rank + c->axis] = 1;
    return sumac_row_major(c->out, c->result_type, c->rank, extents + 3 - c->rank);
  }
  case BENCH_TOP:
    return sumac_vector((int64_t *)c->out + c->k, c->type, c->k);
  default:
    return sumac_vector(c->out, c->result_type, c->out_count);
  }
}

static sumac_term field_sum(bench_factors factors) {
  sumac_term term = {.op = factors.count == 3 ? SUMAC_DOT : SUMAC_SUM};
  term.x = a->inputs[factors.operands[0]];
  if (factors.count == 3)
    term.y = a->inputs[factors.operands[1]];
  if (factors.count > 1)
    term.weights = a->inputs[factors.operands[factors.count - 1]];
  return term;
}

static void describe(bench_case *c) {
  static sumac_queue *queues[2];
  bool non_blocking = c->via == BENCH_SUBMIT || c->via == BENCH_CHAIN;
  if (!queues[non_blocking])
    queues[non_blocking] = make_queue(non_blocking);
  *a = (bench_arguments){.queue = queues[non_blocking], .op = sumac_builtin_op(c->job->op)};
  for (int i = 0; i < c->operand_count; i++)
    if (c->operands[i].memory)
      a->inputs[i] = input_view(c, &c->operands[i]);
  a->rest = a->out = output_view(c);
  if (c->partitions)
    a->rest.data = c->rest = (char *)c->out + c->count * bench_size(c->type);
  a->indices = sumac_vector(c->out, SUMAC_I64, c->k);
  a->offsets = sumac_vector(c->offsets, SUMAC_I32, c->out_count + 1);
  for (int i = 0; i < BENCH_FIELD_SUMS; i++)
    a->terms[i] = field_sum(bench_field_sums[i]);
  a->options = (sumac_options){.size = sizeof a->options};
  *(strstr(c->job->name, "weighted") ? &a->options.weights : &a->options.y) = a->inputs[1];
  if (c->kind == BENCH_AXIS) {
    a->options.axis_count = 1;
    a->options.axes[0] = (int32_t)c->axis;
  }
}

bench_call bench_prepare(bench_case *c) {
  describe(c);
  if (c->via == BENCH_SUBMIT || c->via == BENCH_CHAIN) {
    c->calls = CHAIN_LENGTH;
    c->settle = wait_for_queue;
    return c->via == BENCH_SUBMIT ? submit : chain;
  }
  if (c->via != BENCH_BLOCKING)
    return bench_prepare_users(c);
  if (c->kind == BENCH_WARP_REDUCE || c->kind == BENCH_WARP_SCAN)
    return bench_prepare_warp(c);
  if (bench_is_flat(c) && (c->type == SUMAC_F32 || c->type == SUMAC_F64))
    return c->type == SUMAC_F32 ? one_liner_f32 : one_liner_f64;
  return c->kind == BENCH_REDUCE || c->kind == BENCH_AXIS ? reduce : shaped;
}
