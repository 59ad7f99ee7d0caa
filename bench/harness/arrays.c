/* Gives a case its inputs and outputs. Memory and its contents are kept from case to case. */
#include "bench.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct buffer {
  void *memory;
  size_t capacity;
  bench_array contents;
} buffer;

static void *reserve(buffer *b, int64_t bytes) {
  if ((size_t)bytes > b->capacity) {
    if (b->memory)
      bench_release(b->memory);
    *b = (buffer){.memory = bench_allocate((size_t)bytes), .capacity = (size_t)bytes};
  }
  return b->memory;
}

static void provide_operand(bench_case *c, int number) {
  static buffer buffers[BENCH_MAX_OPERANDS];
  bool mask = c->kind == BENCH_SELECT && number == 1;
  bench_array *array = &c->operands[number];
  *array = (bench_array){.type = mask ? SUMAC_U8 : c->type,
                         .data = (bench_data)c->data,
                         .seed = mask ? 0 : number,
                         .length = 1,
                         .tested = mask ? c->type : SUMAC_NO_TYPE};
  /* The fields of a staggered grid differ in pitch. */
  int64_t pad = c->pad + (c->kind == BENCH_WEIGHTED_SUMS ? number % 2 : 0);
  for (int axis = 2; axis >= 3 - c->rank; axis--) {
    array->strides[axis] = array->length;
    array->first += c->halo * array->length;
    array->length *= c->extents[axis] + 2 * c->halo + (axis == 2 ? pad : 0);
  }
  if (mask) {
    array->threshold =
        c->data == BENCH_ASCENDING ? bench_element(&c->operands[0], array->length / 2).re : 0.5;
    /* A predicate makes the test itself. */
    if (c->via == BENCH_FUSED || c->via == BENCH_LAMBDA)
      return;
  }
  array->memory = reserve(&buffers[number], array->length * bench_size(array->type));
  bench_array *held = &buffers[number].contents;
  if (held->type != array->type || held->data != array->data || held->length != array->length ||
      held->tested != array->tested)
    bench_fill(array);
  *held = *array;
  c->bytes += (double)(c->count * bench_size(array->type));
}

/* Pareto with index 1.1: half of them are under 4, a fifth are empty, and a few are huge. */
static int64_t power_law_length(int64_t segment) {
  double uniform = 1 - bench_fraction(SUMAC_F64, bench_hash((uint64_t)segment), 0);
  return (int64_t)(4 * pow(uniform, -1 / 1.1)) - 4;
}

static void provide_offsets(bench_case *c) {
  static buffer offsets;
  /* Power-law segments average far more than 4 elements. The last takes whatever is left. */
  int64_t most = c->count / (c->segments == BENCH_POWER_LAW ? 4 : c->segments) + 1;
  int32_t *host = malloc((size_t)(most + 1) * sizeof *host);
  if (!host)
    bench_fail("out of host memory");
  int64_t count = 0;
  for (int64_t start = 0; start < c->count && count < most; count++) {
    host[count] = (int32_t)start;
    start += c->segments == BENCH_POWER_LAW ? power_law_length(count) : c->segments;
  }
  host[count] = (int32_t)c->count;
  int64_t bytes = (count + 1) * (int64_t)sizeof *host;
  c->offsets = reserve(&offsets, bytes);
  bench_upload(c->offsets, host, (size_t)bytes);
  free(host);
  c->out_count = count;
  c->bytes += (double)bytes;
}

static int64_t out_count(const bench_case *c) {
  switch (c->kind) {
  case BENCH_AXIS:
    return c->count / c->extents[3 - c->rank + c->axis];
  case BENCH_TOP:
    return c->k;
  case BENCH_SCAN:
  case BENCH_SELECT:
  case BENCH_COPY:
  case BENCH_WARP_REDUCE:
  case BENCH_WARP_SCAN:
    return c->count;
  default:
    return 0;
  }
}

void bench_provide_arrays(bench_case *c) {
  static buffer out;
  static void *result;
  for (int number = 0; number < c->operand_count; number++)
    provide_operand(c, number);
  c->out_count = out_count(c);
  if (c->kind == BENCH_SEGMENTS)
    provide_offsets(c);
  int64_t bytes = c->out_count * (bench_size(c->result_type) + (c->kind == BENCH_TOP ? 8 : 0));
  const bool halves = c->kind == BENCH_SELECT && !c->partitions && c->data != BENCH_CONSTANT;
  c->bytes += (double)bytes * (halves ? 0.5 : 1);
  bytes *= c->partitions ? 2 : 1;

  /* Outputs are overwritten, so that an earlier case's answer cannot pass for this one's. */
  if (bytes > 0) {
    int64_t length = (bytes + 7) / 8;
    c->out = reserve(&out, 8 * length);
    bench_fill(&(bench_array){.memory = c->out, .type = SUMAC_U64, .seed = 99, .length = length});
  }
  if (!result)
    result = bench_allocate_result();
  c->result = memset(result, 0x5a, BENCH_RESULT_BYTES);
}
