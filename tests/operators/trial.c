#include "trial.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ARRAYS = 12, MARGIN = 3 };

struct stage {
  struct subject subject;
  struct trial trial;
  rng *r;
  mirror arrays[MAX_ARRAYS];
  int array_count;

  int64_t count, groups, room;
  sumac_view inputs[3];
  char *out, *total;
  size_t out_bytes, total_bytes;
  uint32_t *visits;
  _Alignas(16) char initial[1024];
  struct reader reader;
  sumac_options options;
};

static bool is_scan(const struct trial *trial) { return trial->call >= INCLUSIVE; }

static bool is_reduced(const struct trial *trial, int axis) {
  return !trial->axes || trial->axes >> axis & 1;
}

/* Random bytes, which the stage maps and frees. */
static void *new_array(struct stage *s, size_t bytes) {
  uint64_t *words = malloc(bytes + sizeof *words);
  assert_non_null(words);
  for (size_t i = 0; i <= bytes / sizeof *words; i++)
    words[i] = random_bits(s->r);
  s->arrays[s->array_count++] = (mirror){.host = words, .bytes = bytes};
  return words;
}

static uint8_t *new_flags(struct stage *s, int64_t period) {
  uint8_t *flags = new_array(s, (size_t)s->count);
  for (int64_t i = 0; i < s->count; i++)
    flags[i] = one_in(s->r, period) ? flags[i] | 2 : 0;
  return flags;
}

static void make_inputs(struct stage *s) {
  const struct trial *t = &s->trial;
  const struct serial *serial = s->subject.serial;
  const int64_t size = (int64_t)sumac_type_size(serial->input);
  int64_t strides[3] = {0}, first = MARGIN;
  s->count = s->room = 1;
  for (int k = 0; k < t->rank; k++) {
    const int axis = t->layout == COLUMN_MAJOR ? k : t->rank - 1 - k;
    const int64_t extent = t->extents[axis];
    s->room += t->layout == PADDED;
    strides[axis] = t->layout == REVERSED ? -s->room : s->room;
    first += t->layout == REVERSED && extent ? (extent - 1) * s->room : 0;
    s->room *= extent ? extent : 1;
    s->count *= extent;
  }
  s->room += 2 * MARGIN;
  for (int input = 0; input < serial->inputs; input++)
    s->inputs[input] = sumac_strided((char *)new_array(s, (size_t)(s->room * size)) + first * size,
                                     serial->input, t->rank, t->extents, strides);
  if (!s->subject.expression_rank) {
    s->options.y = s->inputs[1];
    s->options.weights = s->inputs[2];
    s->options.arguments = &s->reader.context;
    return;
  }
  s->visits = new_array(s, (size_t)s->room * sizeof *s->visits);
  memset(s->visits, 0, (size_t)s->room * sizeof *s->visits);
  s->reader = (struct reader){s->inputs[0].data, s->inputs[1].data, s->inputs[2].data,
                              .visits = s->visits + first};
  for (int axis = 0; axis < t->rank; axis++) {
    s->options.origin[axis] = s->reader.origin[axis] = random_between(s->r, -9, 9) * 1000000007;
    s->reader.strides[axis] = strides[axis];
  }
  s->options.arguments = &s->reader;
}

/* The segments leave out some elements at either end, and some are empty. */
static void make_offsets(struct stage *s) {
  int64_t *offsets = new_array(s, (size_t)(2 * s->count + 2) * sizeof *offsets);
  offsets[0] = s->count > 2 ? 2 : 0;
  for (s->groups = 0; s->groups <= 2 * s->count; s->groups++) {
    offsets[s->groups + 1] =
        offsets[s->groups] + random_between(s->r, 0, 2 * s->trial.mean_segment);
    if (offsets[s->groups + 1] > s->count)
      break;
  }
  s->options.offsets = sumac_vector(offsets, SUMAC_I64, s->groups + 1);
}

/* Gives the view of one result for each group. */
static sumac_view make_groups(struct stage *s) {
  const struct trial *t = &s->trial;
  int64_t extents[3];
  int rank = 0;
  s->groups = 1;
  for (int axis = 0; axis < t->rank; axis++)
    if (!is_reduced(t, axis))
      s->groups *= extents[rank++] = t->extents[axis];
    else if (t->axes)
      s->options.axes[s->options.axis_count++] = axis;
  if (t->restart == HEADS)
    s->options.heads = sumac_vector(new_flags(s, t->mean_segment), SUMAC_U8, s->count);
  if (t->restart == OFFSETS) {
    make_offsets(s);
    extents[rank++] = s->groups;
  }
  const sumac_type type = s->subject.serial->result;
  s->total_bytes = (size_t)s->groups * sumac_type_size(type);
  s->total = new_array(s, s->total_bytes);
  return sumac_row_major(s->total, type, rank, extents);
}

/* Where a logical position lies: in memory, among the results, and among the reduced axes. */
struct place {
  int64_t offset, group, index;
};

static struct place place_of(const struct stage *s, int64_t position) {
  struct place place = {0, 0, s->trial.first_index};
  int64_t groups = 1, indices = 1;
  for (int axis = s->trial.rank - 1; axis >= 0; axis--) {
    const int64_t extent = s->trial.extents[axis], coordinate = position % extent;
    const bool reduced = is_reduced(&s->trial, axis);
    position /= extent;
    place.offset += coordinate * s->inputs[0].strides[axis];
    *(reduced ? &place.index : &place.group) += coordinate * (reduced ? indices : groups);
    *(reduced ? &indices : &groups) *= extent;
  }
  return place;
}

/* The serial loop. It writes over copies of the outputs, and returns how many elements count. */
static int64_t expect(const struct stage *s, char *out, char *total, uint32_t *visits) {
  const struct serial *serial = s->subject.serial;
  const struct context context = {NULL, s->reader.context.salt};
  const size_t size = serial->accumulator_size, result_size = sumac_type_size(serial->result);
  const int64_t input_size = (int64_t)sumac_type_size(serial->input);
  const int64_t *offsets = s->options.offsets.data;
  const uint8_t *heads = s->options.heads.data, *mask = s->options.mask.data;
  char *accumulators = malloc((size_t)(s->groups + 1) * size);
  assert_non_null(accumulators);
  for (int64_t group = 0; group < s->groups; group++)
    memcpy(accumulators + group * size, s->initial, size);

  int64_t kept = 0, segment = 0;
  const int64_t end = offsets ? offsets[s->groups] : s->count;
  for (int64_t position = offsets ? offsets[0] : 0; position < end; position++) {
    const struct place place = place_of(s, position);
    while (offsets && offsets[segment + 1] <= position)
      segment++;
    char *all = accumulators + (place.group + segment) * size;
    if (heads && heads[position])
      memcpy(all, s->initial, size);
    if (s->trial.call == EXCLUSIVE)
      serial->finish(all, out + position * result_size, &context);
    if (!mask || mask[position]) {
      const void *operands[3];
      for (int input = 0; input < serial->inputs; input++)
        operands[input] = (char *)s->inputs[input].data + place.offset * input_size;
      serial->append(all, operands, place.index, &context);
      if (s->visits)
        visits[s->reader.visits - s->visits + place.offset]++;
      kept++;
    }
    if (s->trial.call == INCLUSIVE)
      serial->finish(all, out + position * result_size, &context);
  }
  for (int64_t group = 0; s->trial.total && group < s->groups; group++)
    serial->finish(accumulators + group * size, total + group * result_size, &context);
  free(accumulators);
  return kept;
}

/* Splits along axis 0, which is reduced. */
static void reduce_in_parts(struct stage *s, sumac_queue *q, sumac_view x, sumac_view out) {
  const sumac_op *op = s->subject.op;
  const sumac_options common = {.arguments = s->options.arguments};
  sumac_view halves[2] = {out, out};
  assert_ok(sumac_accumulator_type(op, x.type, &common, &halves[0].type));
  assert_int_equal(sumac_type_size(halves[0].type), s->subject.serial->accumulator_size);
  halves[1].type = halves[0].type;
  int64_t starts[3] = {0}, extents[3], indices = 1;
  memcpy(extents, x.extents, sizeof extents);
  for (int axis = 1; axis < x.rank; axis++)
    indices *= is_reduced(&s->trial, axis) ? extents[axis] : 1;
  for (int half = 0; half < 2; half++) {
    extents[0] = half ? x.extents[0] - starts[0] : x.extents[0] / 3;
    sumac_options options = s->options;
    sumac_view part = x, *views[] = {&part, &options.y, &options.weights, &options.mask};
    for (int v = 0; v < COUNT_OF(views); v++)
      if (views[v]->data)
        *views[v] = sumac_box(*views[v], starts, extents);
    if (s->subject.expression_rank) {
      part = sumac_indices(x.rank, extents);
      options.origin[0] += starts[0];
    }
    options.initial = (sumac_view){0};
    options.first_index += starts[0] * indices;
    halves[half].data = test_malloc((size_t)(s->groups + 1) * s->subject.serial->accumulator_size);
    assert_ok(sumac_accumulate(q, op, part, halves[half], &options));
    starts[0] = extents[0];
  }
  assert_ok(sumac_queue_wait(q));
  assert_ok(sumac_merge(op, x.type, halves[0].data, halves[1].data, s->groups, &common));
  assert_ok(
      sumac_finish(q, op, x.type, halves[0].data, out,
                   SUMAC_OPTIONS(.arguments = common.arguments, .initial = s->options.initial)));
  assert_ok(sumac_queue_wait(q));
  test_free(halves[0].data);
  test_free(halves[1].data);
}

static void call(struct stage *s, sumac_view totals) {
  const struct trial *t = &s->trial;
  const sumac_op *op = s->subject.op;
  sumac_queue *q = t->queued ? make_queue(SUMAC_EXECUTOR_AUTO, 0, true) : NULL;
  const sumac_view x =
      s->subject.expression_rank ? sumac_indices(t->rank, t->extents) : s->inputs[0];
  sumac_options options = s->options;
  if (is_scan(t)) {
    options.total = t->total ? totals : (sumac_view){0};
    assert_ok((t->call == INCLUSIVE ? sumac_inclusive_scan : sumac_exclusive_scan)(
        q, op, x, sumac_row_major(s->out, totals.type, t->rank, t->extents), &options));
  } else if (t->restart == OFFSETS) {
    options.offsets = (sumac_view){0};
    assert_ok(sumac_reduce_segments(q, op, x, s->options.offsets, totals, &options));
  } else if (t->call == IN_PARTS) {
    reduce_in_parts(s, q, x, totals);
  } else {
    assert_ok(sumac_reduce(q, op, x, totals, &options));
  }
  /* The call has copied this. */
  s->reader.context = (struct context){0};
  assert_ok(sumac_queue_destroy(q));
}

static void compare(const struct trial *t, const char *what, const void *actual,
                    const void *expected, size_t bytes) {
  for (size_t i = 0; i < bytes; i++)
    if (((const char *)actual)[i] != ((const char *)expected)[i])
      fail_msg("%s: byte %zu of %zu is wrong. call %d, extents %" PRId64 " %" PRId64 " %" PRId64
               ", axes %#x, restart %d every %" PRId64
               ", layout %d, masked %d, initial %d, queued %d, staged %d",
               what, i, bytes, t->call, t->extents[0], t->extents[1], t->extents[2], t->axes,
               t->restart, t->mean_segment, t->layout, t->masked, t->initial, t->queued, t->staged);
}

static void *copy_of(const void *bytes, size_t count) {
  void *copy = test_malloc(count + 1);
  return count ? memcpy(copy, bytes, count) : copy;
}

void run_trial(struct subject subject, struct trial trial, rng *r) {
  const struct serial *serial = subject.serial;
  trial.total = !is_scan(&trial) || (trial.total && trial.restart != HEADS);
  struct stage s = {subject, trial, r, .options.first_index = trial.first_index};
  make_inputs(&s);
  const sumac_view totals = make_groups(&s);
  s.out_bytes = is_scan(&trial) ? (size_t)s.count * sumac_type_size(serial->result) : 0;
  s.out = new_array(&s, s.out_bytes);
  if (trial.masked)
    s.options.mask = sumac_row_major(new_flags(&s, 2), SUMAC_U8, trial.rank, trial.extents);
  s.reader.context.salt = (uint32_t)random_bits(r);
  serial->identity(s.initial);
  if (trial.initial) {
    const void *margin = s.arrays[0].host;
    serial->append(s.initial, (const void *[]){margin, margin, margin}, 0, &s.reader.context);
    s.options.initial =
        sumac_scalar(s.initial, (sumac_type)(SUMAC_STRUCT_BASE + serial->accumulator_size));
  }

  const size_t visit_bytes = s.visits ? (size_t)s.room * sizeof *s.visits : 0;
  char *out = copy_of(s.out, s.out_bytes), *total = copy_of(s.total, s.total_bytes);
  uint32_t *visits = copy_of(s.visits, visit_bytes);
  const uint32_t kept = (uint32_t)expect(&s, out, total, visits);

  for (int i = 0; !trial.staged && i < s.array_count; i++)
    s.arrays[i] = mirror_begin(s.arrays[i].host, s.arrays[i].bytes);
  uint32_t lifts = 0;
  const mirror counter = mirror_begin(&lifts, sizeof lifts);
  s.reader.context.lifts = counter.copy ? counter.copy : &lifts;
  call(&s, totals);
  mirror_fetch(&counter);
  mirror_end(&counter);
  for (int i = 0; i < s.array_count; i++) {
    mirror_fetch(&s.arrays[i]);
    mirror_end(&s.arrays[i]);
  }

  compare(&trial, "the results", s.total, total, s.total_bytes);
  compare(&trial, "the scan", s.out, out, s.out_bytes);
  compare(&trial, "the expression's visits", s.visits, visits, visit_bytes);
  compare(&trial, "the count of lifts", &lifts, &kept, sizeof lifts);
  test_free(out);
  test_free(total);
  test_free(visits);
  for (int i = 0; i < s.array_count; i++)
    free(s.arrays[i].host);
}
