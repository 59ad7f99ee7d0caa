/* sumac_reduce_segments() and sumac_reduce_by_key(). */
#include "shapes.h"

#include "support/guarded.h"

#include <inttypes.h>

static void check_ranges(trial *t, sumac_type offset_type, const void *offsets, int64_t count,
                         array *out) {
  const sequence inputs = sequence_of(t, 0);
  const void *results = array_elements(out, 0);
  model m;
  trial_model(t, &m);
  for (int64_t i = 0; i < count && !t->has_failed; i++) {
    const int64_t begin = (int64_t)load(offset_type, offsets, i).bits;
    const int64_t end = (int64_t)load(offset_type, offsets, i + 1).bits;
    model_restart(&m, i);
    feed(&m, &inputs, begin, end, t->options.first_index + begin);
    check_result(t, &m, results, "out", i);
  }
  model_destroy(&m);
  check_rest_unwritten(t, out, count);
}

void check_segments(trial *t, const array *offsets, array *out) {
  check_ranges(t, offsets->local.type, offsets->lowest, offsets->span - 1, out);
}

static layout draw_layout(trial *t) { return one_in(&t->random, 4) ? LAYOUT_ANY : LAYOUT_DENSE; }

static void segments(trial *t) {
  draw_inputs(t, vector_shape(t->size), draw_layout(t), MAY_ALL);
  int64_t count = 0;
  array *offsets = draw_offsets(t, t->size, &count);
  array *out = trial_output(t, "out", t->out_type, vector_shape(count), LAYOUT_DISTINCT);
  draw_initial(t, vector_shape(count));
  const sumac_options *options = trial_start(t);
  if (trial_wait(t, sumac_reduce_segments(t->queue, sumac_builtin_op(t->op->number), t->x->view,
                                          offsets->view, out->view, options)))
    check_segments(t, offsets, out);
}
CAMPAIGN(segments, segments, NULL, TIERS_USUAL | TIER_RESUMED)

/* Neighbouring runs differ in one bit, and a key may come back later. Returns how many there are.
 */
static int64_t fill_keys(trial *t, array *keys, int64_t *starts) {
  rng *r = &t->random;
  const rhythm style = draw_rhythm(r, t->size);
  number key = {0, 0, random_bits(r)};
  int64_t count = 0;
  for (int64_t i = 0; i < t->size;) {
    starts[count++] = i;
    key.bits ^= UINT64_C(1) << random_below(r, 8 * (int64_t)size_of(keys->local.type));
    const int64_t end = i + next_length(r, &style);
    do
      store(keys->local.type, keys->local.data, i++ * keys->local.strides[0], key);
    while (i < end && i < t->size);
  }
  starts[count] = t->size;
  return count;
}

static void check_run_keys(trial *t, const array *keys, const int64_t *starts, int64_t count,
                           array *run_keys) {
  const sumac_type type = keys->local.type;
  const char *results = array_elements(run_keys, 0);
  for (int64_t i = 0; i < count; i++) {
    const field key = {.name = "key",
                       .type = type,
                       .value = load(type, keys->local.data, starts[i] * keys->local.strides[0])};
    check_field(t, &key, results + (size_t)i * size_of(type), "run_keys", i);
  }
  check_rest_unwritten(t, run_keys, count);
}

static void keys(trial *t) {
  rng *r = &t->random;
  sumac_view shape = vector_shape(t->size);
  draw_inputs(t, shape, draw_layout(t), MAY_ALL);
  draw_strides(r, one_in(r, 4) ? LAYOUT_DISTINCT : LAYOUT_DENSE, &shape);
  array *keys = trial_array(t, "keys", draw_integer_type(r), shape, false);
  int64_t *starts = guarded_take((size_t)(t->size + 1) * sizeof *starts, false);
  const int64_t count = fill_keys(t, keys, starts);
  const sumac_view room = vector_shape(count + (one_in(r, 2) ? 0 : draw_size(r, 0, t->size)));
  array *out = trial_output(t, "out", t->out_type, room, LAYOUT_DISTINCT);
  array *run_keys =
      one_in(r, 4) ? NULL : trial_output(t, "run_keys", keys->local.type, room, LAYOUT_DISTINCT);
  draw_initial(t, room);

  int64_t runs = -1;
  const sumac_options *options = trial_start(t);
  if (!trial_wait(t, sumac_reduce_by_key(
                         t->queue, sumac_builtin_op(t->op->number), t->x->view, keys->view,
                         out->view, run_keys ? run_keys->view : (sumac_view){0}, &runs, options)))
    return;
  if (runs != count)
    trial_fail(t, "runs is %" PRId64 ", not %" PRId64, runs, count);
  check_ranges(t, SUMAC_I64, starts, count, out);
  if (run_keys)
    check_run_keys(t, keys, starts, count, run_keys);
}
CAMPAIGN(keys, keys, NULL, TIERS_USUAL | TIER_RESUMED)
