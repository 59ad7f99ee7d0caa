/* Bad options, counts, operators and data, in every call that takes them. */
#include "refusal.h"

#include "support/one_liners.h"

#include <stdio.h>
#include <string.h>

/* Expects a refusal of the valid request `e` after the assignments in `change`. */
#define SPOILED(change, statuses, names)                                                           \
  (r = valid_request(e, w), (change), expect_request_refused(w, &r, #change, statuses, names))

static void refuse_bad_options(workload *w, entry e) {
  static const double one = 1;
  const sumac_view spare = SUMAC_ARRAY(w->y, w->n);
  const sumac_view bytes = SUMAC_ARRAY(w->mask, w->n);
  request r;
  SPOILED(r.options.size = 8, BAD_ARGUMENT, "options size");
  SPOILED(r.options.flags = 1U << 20, UNUSABLE, "flags");
  /* sumac_finish() ignores the options of sumac_accumulate(). */
  if (e != FINISH) {
    SPOILED(r.options.axis_count = -1, UNUSABLE, "axis_count axes");
    SPOILED(r.options.axis_count = SUMAC_MAX_RANK + 1, UNUSABLE, "axis_count axes");
    SPOILED((r.options.axis_count = 1, r.options.axes[0] = 2), UNUSABLE, "axes axis_count");
    SPOILED((r.options.axis_count = 1, r.options.axes[0] = -1), UNUSABLE, "axes axis_count");
    SPOILED((r.options.axis_count = 2, r.options.axes[1] = r.options.axes[0]), UNUSABLE,
            "axes axis_count");
  }
  SPOILED(r.options.ddof = -1, UNUSABLE, "ddof");
  SPOILED(r.options.first_index = -1, UNUSABLE, "first_index");

  /* Options that this call or operator has no use for. */
  SPOILED(r.options.ddof = 1, UNUSABLE, "ddof");
  if (e != REDUCE && e != FINISH)
    SPOILED(r.options.y = spare, UNUSABLE, "y");
  if (e >= REDUCE_MANY && e <= BOTTOM_K) {
    SPOILED(r.options.initial = SUMAC_SCALAR(&one), UNUSABLE, "initial");
    SPOILED(r.options.weights = spare, UNUSABLE, "weights");
  }
  if (e != EXCLUSIVE_SCAN)
    SPOILED(r.options.heads = bytes, UNUSABLE, "heads offsets total");
  if (e != INCLUSIVE_SCAN) {
    SPOILED(r.options.offsets = SUMAC_ARRAY(w->offsets, 2), UNUSABLE, "offsets heads");
    SPOILED(r.options.total = sumac_scalar(w->second_out + 32, SUMAC_F64), UNUSABLE, "total heads");
  }
}

static void refuse_bad_operators(workload *w, entry e) {
  const char *names = e == REDUCE_MANY ? "terms" : "op x input";
  request r;
  SPOILED(r.op = NULL, BAD_ARGUMENT, names);
  SPOILED(r.op = SUMAC_XOR, UNSUPPORTED, names);
  if (e == INCLUSIVE_SCAN || e == EXCLUSIVE_SCAN)
    SPOILED(r.op = SUMAC_EXACT_SUM, UNSUPPORTED, names);
  if (e != REDUCE && e != FINISH && e != ACCUMULATE)
    SPOILED(r.op = SUMAC_DOT, UNUSABLE, "y terms");
  if (e != REDUCE && e != REDUCE_MANY && e != ACCUMULATE)
    SPOILED((r.op = SUMAC_MEAN, r.options.initial = SUMAC_SCALAR(w->x)), UNUSABLE, "initial");
}

static void refuse_bad_counts(workload *w, entry e) {
  request r;
  if (e == TOP_K || e == BOTTOM_K) {
    SPOILED(r.k = -1, BAD_ARGUMENT, "k");
    SPOILED(r.k = r.out.extents[0] = r.second_out.extents[0] = SUMAC_MAX_K + 1, BAD_ARGUMENT, "k");
    SPOILED(r.x.extents[0] = r.options.mask.extents[0] = GROUP - 1, BAD_ARGUMENT, "k");
    SPOILED(r.x.type = r.out.type = SUMAC_CF32, UNSUPPORTED, "x");
  }
  if (e == REDUCE_MANY || e == DOT_MANY) {
    SPOILED(r.term_count = -1, BAD_ARGUMENT, "count");
    SPOILED(r.term_count = r.out.extents[0] = SUMAC_MAX_TERMS + 1, BAD_ARGUMENT, "count");
  }
  if (e == REDUCE_BY_KEY || e >= SELECT) {
    SPOILED(r.count = NULL, BAD_ARGUMENT, "runs count");
    SPOILED(r.out.extents[0] = r.second_out.extents[0] = 3, BAD_DATA, "out run_keys");
  }
  if (e == REDUCE_BY_KEY)
    SPOILED(r.second_out.extents[0]--, BAD_DATA, "out run_keys");
  if (e == REDUCE_SEGMENTS) {
    SPOILED(r.second.type = SUMAC_I16, UNUSABLE, "offsets");
    SPOILED(r.second.strides[0] = 2, UNUSABLE, "offsets");
    SPOILED(r.x = SUMAC_ARRAY(w->x, 2, w->n / 2), UNUSABLE, "x");
  }
  if (e == FINISH)
    SPOILED(r.accumulators = NULL, BAD_ARGUMENT, "accumulators");
}

TEST(bad_options_operators_and_counts_are_refused) {
  workload w;
  workload_create(&w, 2 * SUMAC_MAX_K);
  for (entry e = 0; e < ENTRY_COUNT; e++) {
    if (e < SELECT)
      refuse_bad_options(&w, e);
    if (e < SELECT && e != HISTOGRAM && (e < DOT_MANY || e > BOTTOM_K))
      refuse_bad_operators(&w, e);
    refuse_bad_counts(&w, e);
  }
  workload_destroy(&w);
  assert_no_misses();
}

TEST(every_missing_type_is_refused) {
  const sumac_cf64 x[2] = {0};
  sumac_statistics_f64 out = {.count = 7};
  for (sumac_builtin number = SUMAC_BUILTIN_SUM; number <= SUMAC_BUILTIN_LOGSUMEXP; number++) {
    const sumac_op *op = sumac_builtin_op(number);
    for (sumac_type type = SUMAC_F16; type <= SUMAC_INDICES; type++)
      if (sumac_result_type(op, type) == SUMAC_NO_TYPE)
        expect_refusal(
            sumac_op_name(op),
            sumac_reduce(NULL, op, sumac_vector(x, type, 2), sumac_scalar(&out, SUMAC_F64), NULL),
            UNSUPPORTED, "op x");
  }
  assert_no_misses();
  assert_int_equal(out.count, 7);
  assert_null(sumac_builtin_op(0));
  assert_null(sumac_builtin_op(SUMAC_BUILTIN_LOGSUMEXP + 1));
  assert_null(sumac_op_name(NULL));
  assert_int_equal(sumac_result_type(NULL, SUMAC_F32), SUMAC_NO_TYPE);
}

/* A later release's options are longer: fine while the part that this one lacks is zero. */
TEST(longer_options_are_read_as_far_as_known) {
  struct {
    sumac_options known;
    int64_t added;
  } options = {.known.size = sizeof options};
  const double x = 3;
  double sum = 0;
  assert_ok(sumac_reduce(NULL, SUMAC_SUM, SUMAC_SCALAR(&x), SUMAC_SCALAR(&sum), &options.known));
  assert_true(sum == 3);
  options.added = 1;
  EXPECT_REFUSAL(
      sumac_reduce(NULL, SUMAC_SUM, SUMAC_SCALAR(&x), SUMAC_SCALAR(&sum), &options.known),
      UNUSABLE | 1U << SUMAC_ERROR_VERSION, "options size");
  assert_no_misses();
}

static void refuse_offset(workload *w, sumac_type type, int64_t at, int64_t value) {
  const int64_t count = w->n / GROUP + 1;
  for (int64_t i = 0; i < count; i++) {
    const int64_t offset = i == at ? value : i * GROUP;
    memcpy((char *)w->offsets + (size_t)i * sumac_type_size(type), &offset, sumac_type_size(type));
  }
  mirror_send(&w->inputs);
  char what[64];
  (void)snprintf(what, sizeof what, "%s offsets[%lld] = %lld", sumac_type_name(type), (long long)at,
                 (long long)value);
  for (int is_scan = 0; is_scan < 2; is_scan++) {
    request r = valid_request(is_scan ? INCLUSIVE_SCAN : REDUCE_SEGMENTS, w);
    sumac_view *offsets = is_scan ? &r.options.offsets : &r.second;
    offsets->type = type;
    offsets->memory = at % 2 ? SUMAC_MEMORY_HOST : SUMAC_MEMORY_AUTO;
    expect_request_refused(w, &r, what, BAD_DATA, "offsets");
  }
}

TEST(bad_offsets_are_found_before_anything_is_written) {
  workload w;
  workload_create(&w, 80000);
  const int64_t last = w.n / GROUP;
  static const sumac_type TYPES[] = {SUMAC_I32, SUMAC_I64};
  for (int i = 0; i < COUNT_OF(TYPES); i++) {
    refuse_offset(&w, TYPES[i], 0, -1);
    refuse_offset(&w, TYPES[i], last, w.n + 1);
    refuse_offset(&w, TYPES[i], last, w.n - GROUP - 1);
    refuse_offset(&w, TYPES[i], 4096, 4095 * GROUP - 1);
    refuse_offset(&w, TYPES[i], last - 1, INT32_MAX);
  }
  refuse_offset(&w, SUMAC_U64, last, -1);
  refuse_offset(&w, SUMAC_I64, 77, INT64_MIN);
  workload_destroy(&w);
  assert_no_misses();
}

#define SPOILED_CALL(change, names) (c = *valid, (change), expect_call_refused(&c, #change, names))

static void expect_call_refused(const call *c, const char *fault, const char *names) {
  char what[96];
  (void)snprintf(what, sizeof what, "one-liner %d of %s, %s", (int)c->name,
                 sumac_type_name(c->type), fault);
  expect_refusal(what, call_one_liner(c), BAD_ARGUMENT, names);
}

static void refuse_one_liner(const call *valid) {
  const one_liner name = valid->name;
  const bool is_2d = name == SUM_2D || name == MIN_2D || name == MAX_2D;
  call c;
  SPOILED_CALL(c.x = NULL, "x");
  SPOILED_CALL(c.n = -1, "x n width");
  SPOILED_CALL(c.n = c.row_stride = INT64_MAX / 2, "x n width row_stride");
  if (name != TOPK)
    SPOILED_CALL(c.out = NULL, "result index out y");
  if (name == DOT || name == DOTC || name == EXACT_DOT)
    SPOILED_CALL(c.y = NULL, "y");
  if (name == VARIANCE)
    SPOILED_CALL(c.ddof = -1, "ddof");
  if (is_2d) {
    SPOILED_CALL(c.row_stride = c.n - 1, "x row_stride");
    SPOILED_CALL(c.height = -1, "x height");
    SPOILED_CALL(c.height = INT64_MAX / 2, "x height");
  }
  if (name == SEGMENTED_SUM) {
    SPOILED_CALL(c.offsets = NULL, "offsets");
    SPOILED_CALL(c.count = -1, "segments offsets out");
    SPOILED_CALL(c.count = INT64_MAX, "segments offsets out");
  }
  if (name == TOPK) {
    SPOILED_CALL(c.count = -1, "k");
    SPOILED_CALL(c.count = c.n + 1, "k");
  }
}

TEST(bad_arguments_of_one_liners_are_refused) {
  static const sumac_cf64 x[8];
  static const int64_t offsets[] = {0, 4};
  sumac_cf64 outputs[2][8];
  sumac_cf64 untouched[2][8];
  memset(outputs, 0xa5, sizeof outputs);
  memset(untouched, 0xa5, sizeof untouched);
  call valid = {.x = x,
                .y = x,
                .n = 4,
                .height = 2,
                .row_stride = 4,
                .offsets = offsets,
                .count = 1,
                .out = outputs[0],
                .second_out = outputs[1]};
  for (valid.name = 0; valid.name < ONE_LINER_COUNT; valid.name++)
    for (valid.type = SUMAC_F32; valid.type <= SUMAC_CF64; valid.type++)
      if (has_one_liner(valid.name, valid.type))
        refuse_one_liner(&valid);
  assert_no_misses();
  assert_memory_equal(outputs, untouched, sizeof outputs);
}

TEST(bad_arguments_of_the_steps_of_a_reduction_are_refused) {
  sumac_exact left = {0};
  const sumac_exact right = {0};
  const sumac_op *op = SUMAC_EXACT_SUM;
  sumac_type type = SUMAC_NO_TYPE;
  EXPECT_REFUSAL(sumac_accumulator_type(NULL, SUMAC_F64, NULL, &type), BAD_ARGUMENT, "op");
  EXPECT_REFUSAL(sumac_accumulator_type(op, SUMAC_I32, NULL, &type), UNSUPPORTED, "op input");
  EXPECT_REFUSAL(sumac_accumulator_type(op, SUMAC_F64, NULL, NULL), BAD_ARGUMENT, "type");
  EXPECT_REFUSAL(sumac_merge(NULL, SUMAC_F64, &left, &right, 1, NULL), BAD_ARGUMENT, "op");
  EXPECT_REFUSAL(sumac_merge(op, 99, &left, &right, 1, NULL), UNUSABLE, "op input");
  EXPECT_REFUSAL(sumac_merge(op, SUMAC_F64, NULL, &right, 1, NULL), BAD_ARGUMENT, "left");
  EXPECT_REFUSAL(sumac_merge(op, SUMAC_F64, &left, NULL, 1, NULL), BAD_ARGUMENT, "right");
  EXPECT_REFUSAL(sumac_merge(op, SUMAC_F64, &left, &right, -1, NULL), BAD_ARGUMENT, "count");
  double out = 7;
  const sumac_view one = SUMAC_ARRAY(&out, 1);
  EXPECT_REFUSAL(sumac_reduce_many(NULL, NULL, 1, one, NULL), BAD_ARGUMENT, "terms");
  EXPECT_REFUSAL(sumac_dot_many(NULL, SUMAC_ARRAY(&(double){1}, 1), NULL, 1, one, NULL),
                 BAD_ARGUMENT, "ys");
  assert_no_misses();
  assert_true(type == SUMAC_NO_TYPE && out == 7);
}

static sumac_status create(sumac_queue_options options) {
  sumac_queue *q = NULL;
  const sumac_status status = sumac_queue_create(&options, &q);
  if (status != SUMAC_OK)
    assert_null(q);
  assert_ok(sumac_queue_destroy(q));
  return status;
}
#define CREATE(...) create((sumac_queue_options){__VA_ARGS__})

TEST(bad_arguments_of_queues_and_memory_are_refused) {
  const int absent = sumac_device_count();
  EXPECT_REFUSAL(sumac_queue_create(NULL, NULL), BAD_ARGUMENT, "queue");
  EXPECT_REFUSAL(CREATE(.size = 4), BAD_ARGUMENT, "options size");
  EXPECT_REFUSAL(CREATE(.executor = 3), BAD_ARGUMENT, "executor");
  EXPECT_REFUSAL(CREATE(.device = 1), BAD_ARGUMENT, "device");
  EXPECT_REFUSAL(CREATE(.executor = SUMAC_EXECUTOR_CPU, .device = SUMAC_DEFAULT_DEVICE),
                 BAD_ARGUMENT, "device");
  EXPECT_REFUSAL(CREATE(.memory = 3), BAD_ARGUMENT, "memory");
  EXPECT_REFUSAL(CREATE(.memory = SUMAC_MEMORY_DEVICE), BAD_ARGUMENT, "memory");
  EXPECT_REFUSAL(CREATE(.executor = SUMAC_EXECUTOR_DEVICE, .device = absent), UNAVAILABLE,
                 "device");
  EXPECT_REFUSAL(CREATE(.executor = SUMAC_EXECUTOR_DEVICE, .device = -2),
                 BAD_ARGUMENT | UNAVAILABLE, "device");
  EXPECT_REFUSAL(sumac_device_check(absent), UNAVAILABLE, "device");

  sumac_queue *q = make_queue(SUMAC_EXECUTOR_AUTO, 0, true);
  char bytes[8] = "intact";
  void *pointer = bytes;
  EXPECT_REFUSAL(sumac_queue_poll(q, NULL), BAD_ARGUMENT, "done");
  EXPECT_REFUSAL(sumac_queue_call(q, NULL, NULL), BAD_ARGUMENT, "function");
  EXPECT_REFUSAL(sumac_alloc(q, 8, NULL), BAD_ARGUMENT, "pointer");
  EXPECT_REFUSAL(sumac_alloc(q, SIZE_MAX, &pointer), NO_MEMORY, "bytes memory");
  EXPECT_REFUSAL(sumac_alloc(q, SIZE_MAX / 4, &pointer), NO_MEMORY, "bytes memory");
  EXPECT_REFUSAL(sumac_free(q, bytes), BAD_ARGUMENT, "pointer");
  EXPECT_REFUSAL(sumac_copy(q, NULL, bytes, 4), BAD_ARGUMENT, "destination");
  EXPECT_REFUSAL(sumac_copy(q, bytes, NULL, 4), BAD_ARGUMENT, "source");
  EXPECT_REFUSAL(sumac_copy(q, bytes + 1, bytes, 4), BAD_ARGUMENT, "destination source");
  EXPECT_REFUSAL(sumac_describe(NULL, 8, NULL), BAD_ARGUMENT, "text");
  assert_ok(sumac_free(q, NULL));
  assert_ok(sumac_queue_destroy(q));
  assert_no_misses();
  assert_ptr_equal(pointer, bytes);
  assert_string_equal(bytes, "intact");
}

TEST(a_description_is_cut_as_snprintf_cuts) {
  static char whole[1 << 14];
  char start[8] = "xxxxxxx";
  size_t length = 0;
  assert_ok(sumac_describe(NULL, 0, &length));
  assert_ok(sumac_describe(whole, sizeof whole, NULL));
  assert_ok(sumac_describe(start, 5, NULL));
  assert_int_equal(strlen(whole), length);
  assert_memory_equal(start, whole, 4);
  assert_memory_equal(start + 4, "\0xx", 3);
}
