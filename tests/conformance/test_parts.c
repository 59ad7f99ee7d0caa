/* sumac_accumulate(), sumac_merge() and sumac_finish(): the rows of a matrix, cut into parts. */
#include "shapes.h"

#include "support/guarded.h"

#include <stdio.h>

static sumac_view columns_of(sumac_view view, int64_t begin, int64_t end) {
  if (view.rank == 0)
    return view;
  view.data = (char *)view.data + begin * view.strides[1] * (int64_t)size_of(view.type);
  view.extents[1] = end - begin;
  return view;
}

typedef struct parts {
  trial *t;
  const sumac_op *op;
  const sumac_options *all; /* the options of the whole reduction */
  sumac_options shared;     /* those that every step takes */
  sumac_view left, right;   /* an accumulator for each row */
  bool is_chained;          /* each part resumes from the one before, and nothing is merged */
} parts;

static sumac_status add_part(const parts *p, int64_t begin, int64_t end, bool is_first) {
  sumac_options options = *p->all;
  options.y = columns_of(options.y, begin, end);
  options.weights = columns_of(options.weights, begin, end);
  options.mask = columns_of(options.mask, begin, end);
  options.first_index += is_location(p->t->op) ? begin : 0;
  options.initial = (sumac_view){0};
  if (p->is_chained && !is_first) {
    options.flags |= SUMAC_INITIAL_ACCUMULATOR;
    options.initial = p->left;
  }
  const bool needs_merge = !is_first && !p->is_chained;
  sumac_status status = sumac_accumulate(p->t->queue, p->op, columns_of(p->t->x->view, begin, end),
                                         needs_merge ? p->right : p->left, &options);
  if (status == SUMAC_OK && p->t->queue)
    status = sumac_queue_wait(p->t->queue);
  if (status != SUMAC_OK || !needs_merge)
    return status;
  return sumac_merge(p->op, p->t->type, p->left.data, p->right.data, p->left.extents[0],
                     &p->shared);
}

static sumac_status reduce_in_parts(parts *p, const array *out) {
  trial *t = p->t;
  const int64_t rows = t->x->local.extents[0];
  const int64_t n = t->x->local.extents[1];
  sumac_type type = SUMAC_NO_TYPE;
  sumac_status status = sumac_accumulator_type(p->op, t->type, &p->shared, &type);
  if (status != SUMAC_OK)
    return status;
  p->left = sumac_vector(guarded_take((size_t)rows * size_of(type), true), type, rows);
  p->right = sumac_vector(guarded_take((size_t)rows * size_of(type), true), type, rows);
  int64_t begin = 0;
  const int64_t count = random_between(&t->random, 1, 4);
  for (int64_t part = 1; part <= count && status == SUMAC_OK; part++) {
    const int64_t end = part == count ? n : begin + draw_position(&t->random, n - begin + 1);
    status = add_part(p, begin, end, part == 1);
    begin = end;
  }
  if (status != SUMAC_OK)
    return status;
  p->shared.initial = p->all->initial;
  return sumac_finish(t->queue, p->op, t->type, p->left.data, out->view, &p->shared);
}

static void in_parts(trial *t) {
  const int64_t rows = one_in(&t->random, 2) ? 1 : draw_size(&t->random, 1, 40);
  const sumac_view shape = {.rank = 2, .extents = {rows, t->size / rows}};
  t->options.axes[t->options.axis_count++] = 1;
  draw_inputs(t, shape, one_in(&t->random, 2) ? LAYOUT_DENSE : LAYOUT_ANY, MAY_ALL);
  array *out = trial_output(t, "out", t->out_type, vector_shape(rows), LAYOUT_DISTINCT);
  draw_initial(t, vector_shape(rows));
  parts p = {.t = t, .op = sumac_builtin_op(t->op->number)};
  p.is_chained = one_in(&t->random, 2);
  (void)snprintf(t->note, sizeof t->note, p.is_chained ? "(chained)" : "(merged)");
  p.all = trial_start(t);
  p.shared = (sumac_options){.flags = p.all->flags, .ddof = p.all->ddof, .weights = p.all->weights};
  if (trial_wait(t, reduce_in_parts(&p, out)))
    check_reduction(t, 1U << 1, out);
}
CAMPAIGN(parts, in_parts, NULL, TIER_SMALL | TIER_MEDIUM)

TEST(a_norm_in_parts_keeps_the_range_of_its_output) {
  const float x[] = {0x3p126F, 0x1p127F, 0x1p127F, 0x1p127F, 0x1p127F};
  const double expected = 0x5p126;
  sumac_type type;
  double accumulator = 0;
  assert_ok(sumac_accumulator_type(SUMAC_NRM2, SUMAC_F32, NULL, &type));
  assert_int_equal(sumac_type_size(type), sizeof accumulator);
  assert_ok(sumac_accumulate(NULL, SUMAC_NRM2, SUMAC_ARRAY(x, 5), sumac_scalar(&accumulator, type),
                             NULL));
  double finished = 0;
  double resumed = 0;
  assert_ok(sumac_finish(NULL, SUMAC_NRM2, SUMAC_F32, &accumulator, SUMAC_SCALAR(&finished), NULL));
  assert_ok(sumac_reduce(NULL, SUMAC_NRM2, SUMAC_ARRAY(x, 0), SUMAC_SCALAR(&resumed),
                         SUMAC_OPTIONS(.initial = sumac_scalar(&accumulator, type),
                                       .flags = SUMAC_INITIAL_ACCUMULATOR)));
  assert_true(finished == expected);
  assert_true(resumed == expected);
}
