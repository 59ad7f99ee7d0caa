/* sumac_reduce(): flat, over views and along axes. */
#include "shapes.h"

sumac_view shape_without(sumac_view shape, unsigned axes) {
  sumac_view kept = {0};
  for (int axis = 0; axis < shape.rank; axis++)
    if (!(axes >> axis & 1))
      kept.extents[kept.rank++] = shape.extents[axis];
  return kept;
}

void check_reduction(trial *t, unsigned axes, array *out) {
  const sumac_view reduced = shape_without(t->x->local, ~axes);
  const int64_t length = count_of(&reduced);
  const int64_t count = count_of(&out->local);
  const sequence inputs = sequence_of(t, axes);
  const void *results = array_elements(out, 0);
  model m;
  trial_model(t, &m);
  for (int64_t i = 0; i < count && !t->has_failed; i++) {
    model_restart(&m, i);
    feed(&m, &inputs, i * length, (i + 1) * length, t->options.first_index);
    check_result(t, &m, results, "out", i);
  }
  model_destroy(&m);
  check_rest_unwritten(t, out, count);
}

static void reduce_and_check(trial *t, unsigned axes) {
  sumac_view shape = shape_without(t->x->local, axes);
  if (one_in(&t->random, 4)) {
    shape = t->x->local;
    for (int axis = 0; axis < shape.rank; axis++)
      shape.extents[axis] = axes >> axis & 1 ? 1 : shape.extents[axis];
  }
  array *out = trial_output(t, "out", t->out_type, shape, LAYOUT_DISTINCT);
  draw_initial(t, shape);
  const sumac_options *options = trial_start(t);
  const sumac_op *op = sumac_builtin_op(t->op->number);
  if (trial_wait(t, sumac_reduce(t->queue, op, t->x->view, out->view, options)))
    check_reduction(t, axes, out);
}

static void flat(trial *t) {
  draw_inputs(t, vector_shape(t->size), LAYOUT_DENSE, MAY_ALL);
  reduce_and_check(t, ALL_AXES);
}
CAMPAIGN(flat, flat, NULL, TIERS_USUAL | TIER_RESUMED)

/* Every pair's own flat kernel, over several chunks or teams. */
static void flat_plain(trial *t) {
  t->is_plain = true;
  flat(t);
}
CAMPAIGN(flat_plain, flat_plain, NULL, TIER_WIDE)

static void flat_tails(trial *t) {
  t->size = t->round % SWEEP_ROUNDS;
  flat_plain(t);
}
CAMPAIGN(flat_tails, flat_tails, NULL, TIER_SWEEP)

static bool is_decided_by_one_element(const op_info *op, sumac_type type) {
  (void)type;
  return (op->number >= SUMAC_BUILTIN_MIN && op->number <= SUMAC_BUILTIN_ARGABSMAX) ||
         op->result == RESULT_FLAG || op->number == SUMAC_BUILTIN_NRM2;
}

/* Among equal elements, a NaN, a winner or a zero of the other sign at each position in turn, and
 * the same again later, often in the same vector. */
static void flat_positions(trial *t) {
  rng *r = &t->random;
  const int64_t first = t->round % SWEEP_ROUNDS;
  const int64_t n = first + draw_size(r, 1, SWEEP_ROUNDS);
  t->is_plain = true;
  draw_inputs(t, vector_shape(n), LAYOUT_DENSE, 0);
  const number choices[][2] = {{whole(1), draw_nan(r, t->type)},
                               {whole(1), whole(2)},
                               {whole(1), whole(0)},
                               {whole(0), whole(-1)},
                               {whole(0), real(-0.0)},
                               {real(-0.0), whole(0)}};
  const number *values = choices[random_below(r, COUNT_OF(choices))];
  for (int64_t i = 0; i < n; i++)
    store(t->type, t->x->lowest, i, values[0]);
  array_set(t->x, first, values[1]);
  array_set(t->x, first + draw_size(r, 0, n - 1 - first), values[1]);
  reduce_and_check(t, ALL_AXES);
}
CAMPAIGN(flat_positions, flat_positions, is_decided_by_one_element, TIER_SWEEP)

static void views(trial *t) {
  const int rank = t->size == 1 && one_in(&t->random, 2) ? 0 : draw_rank(&t->random);
  draw_inputs(t, draw_shape(&t->random, rank, t->size), LAYOUT_ANY, MAY_ALL);
  reduce_and_check(t, ALL_AXES);
}
CAMPAIGN(views, views, NULL, TIERS_USUAL)

static void reduce_along(trial *t, sumac_view shape, unsigned axes) {
  const bool is_descending = one_in(&t->random, 4);
  for (int i = 0; i < shape.rank; i++) {
    const int axis = is_descending ? shape.rank - 1 - i : i;
    if (axes >> axis & 1)
      t->options.axes[t->options.axis_count++] = axis;
  }
  draw_inputs(t, shape, one_in(&t->random, 3) ? LAYOUT_DENSE : LAYOUT_ANY, MAY_ALL);
  reduce_and_check(t, axes);
}

static void axes(trial *t) {
  const int rank = draw_rank(&t->random);
  const sumac_view shape = draw_shape(&t->random, rank, t->size);
  reduce_along(t, shape, (unsigned)random_between(&t->random, 1, (1 << rank) - 1));
}
CAMPAIGN(axes, axes, NULL, TIERS_USUAL | TIER_RESUMED)

/* Two short axes that are reduced and two that are kept, by turns. */
static void short_axes(trial *t) {
  sumac_view shape = {.rank = 4};
  int64_t rest = t->size;
  for (int axis = 3; axis > 0; axis--)
    rest /= shape.extents[axis] = random_between(&t->random, 2, 12);
  shape.extents[0] = rest + 1;
  reduce_along(t, shape, one_in(&t->random, 2) ? 0x5 : 0xa);
}
CAMPAIGN(short_axes, short_axes, NULL, TIER_MEDIUM)

/* From a few long lines to many short ones, which are given a thread, a warp or many teams. */
static void reduce_matrix(trial *t, int axis) {
  const int64_t length = draw_size(&t->random, 1, t->size + 1);
  sumac_view shape = {.rank = 2};
  shape.extents[axis] = length;
  shape.extents[1 - axis] = (t->size + length - 1) / length;
  reduce_along(t, shape, 1U << axis);
}

static void rows(trial *t) { reduce_matrix(t, 1); }
CAMPAIGN(rows, rows, NULL, TIER_MEDIUM | TIER_LARGE | TIER_HUGE | TIER_STAGED | TIER_RESUMED)

static void columns(trial *t) { reduce_matrix(t, 0); }
CAMPAIGN(columns, columns, NULL, TIER_MEDIUM | TIER_LARGE | TIER_HUGE | TIER_STAGED | TIER_RESUMED)
