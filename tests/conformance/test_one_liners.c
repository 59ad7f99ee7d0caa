/* The one-liners, through their _Generic forms. */
#include "shapes.h"

#include "support/one_liners.h"

#include <stdio.h>

#define PLAIN(NAME) [NAME] = SUMAC_BUILTIN_##NAME
static const sumac_builtin OPERATOR_OF[ONE_LINER_COUNT] = {PLAIN(SUM),
                                                           PLAIN(PROD),
                                                           PLAIN(MEAN),
                                                           PLAIN(ASUM),
                                                           PLAIN(SUMSQ),
                                                           PLAIN(VARIANCE),
                                                           PLAIN(DOT),
                                                           PLAIN(MIN),
                                                           PLAIN(MAX),
                                                           PLAIN(ARGMIN),
                                                           PLAIN(ARGMAX),
                                                           PLAIN(EXACT_SUM),
                                                           PLAIN(EXACT_ASUM),
                                                           PLAIN(EXACT_SUMSQ),
                                                           PLAIN(EXACT_DOT),
                                                           PLAIN(NRM2),
                                                           PLAIN(DOTC),
                                                           [SUM_2D] = SUMAC_BUILTIN_SUM,
                                                           [SEGMENTED_SUM] = SUMAC_BUILTIN_SUM,
                                                           [INCLUSIVE_SUM] = SUMAC_BUILTIN_SUM,
                                                           [EXCLUSIVE_SUM] = SUMAC_BUILTIN_SUM,
                                                           [MIN_2D] = SUMAC_BUILTIN_MIN,
                                                           [MAX_2D] = SUMAC_BUILTIN_MAX,
                                                           [TOPK] = SUMAC_BUILTIN_ARGMAX};

static array *host_scalar(trial *t, const char *name, sumac_type type) {
  array *a = trial_array(t, name, type, (sumac_view){0}, true);
  a->placement = PLACE_HOST;
  return a;
}

static bool make_call(trial *t, call *c, const array *offsets, const array *out,
                      const array *second_out) {
  trial_start(t);
  c->q = t->queue;
  c->x = t->x->view.data;
  c->y = t->y ? t->y->view.data : NULL;
  c->ddof = t->options.ddof;
  c->offsets = offsets ? offsets->view.data : NULL;
  c->out = out ? out->view.data : NULL;
  c->second_out = second_out ? second_out->view.data : NULL;
  return trial_wait(t, call_one_liner(c));
}

static void scalar_result(trial *t, call *c) {
  array *out = host_scalar(t, "result", t->out_type);
  if (make_call(t, c, NULL, out, NULL))
    check_reduction(t, ALL_AXES, out);
}

static void pitched(trial *t, call *c) {
  sumac_view view = draw_shape(&t->random, 2, t->size);
  c->height = view.extents[0];
  c->n = view.extents[1];
  c->row_stride = view.strides[0] = c->n + draw_size(&t->random, 0, 20);
  view.strides[1] = 1;
  t->pattern = draw_pattern(&t->random, t->op, false, t->size > 1 << 16);
  t->x = trial_array(t, "x", t->type, view, false);
  fill(&t->random, t->pattern, t->type, t->x->lowest, t->x->span);
  plant_surprises(t, t->x);
  scalar_result(t, c);
}

static void location(trial *t, call *c) {
  t->out_type = SUMAC_I64;
  array *index = host_scalar(t, "index", SUMAC_I64);
  array *value = one_in(&t->random, 2) ? host_scalar(t, "value", t->type) : NULL;
  if (!make_call(t, c, NULL, index, value))
    return;
  const int64_t found = *(const int64_t *)index->lowest;
  check_reduction(t, ALL_AXES, index);
  if (!value || t->has_failed)
    return;
  field expected = {.name = "value", .type = t->type, .zero_has_sign = true};
  expected.value = c->name == ARGMIN ? highest(t->type) : lowest(t->type);
  if (found >= 0)
    expected.value = load(t->type, t->x->lowest, found);
  check_field(t, &expected, value->lowest, "result", 0);
  check_rest_unwritten(t, value, 1);
}

static void segmented(trial *t, call *c) {
  const array *offsets = draw_offsets(t, t->size, &c->count);
  array *out = trial_output(t, "out", t->out_type, vector_shape(c->count), LAYOUT_DENSE);
  if (make_call(t, c, offsets, out, NULL))
    check_segments(t, offsets, out);
}

static void prefix_sums(trial *t, call *c) {
  t->out_type = t->type;
  scan_case scan = {.is_inclusive = c->name == INCLUSIVE_SUM, .axes = ALL_AXES};
  scan.inputs = sequence_of(t, 0);
  t->x->is_output = one_in(&t->random, 2);
  scan.out = t->x->is_output ? t->x : trial_output(t, "y", t->type, t->x->local, LAYOUT_DENSE);
  if (!scan.is_inclusive && one_in(&t->random, 2))
    scan.total = host_scalar(t, "total", t->type);
  if (make_call(t, c, NULL, scan.out, scan.total))
    check_scan(t, &scan);
}

static void largest(trial *t, call *c) {
  ranking rank = {.is_top = true, .axes = ALL_AXES};
  c->count = rank.k = draw_size(&t->random, 0, t->size < SUMAC_MAX_K ? t->size : SUMAC_MAX_K);
  const int64_t absent = random_below(&t->random, 4);
  if (absent != 0)
    rank.values = trial_output(t, "values", t->type, vector_shape(rank.k), LAYOUT_DENSE);
  if (absent != 1)
    rank.indices = trial_output(t, "indices", SUMAC_I64, vector_shape(rank.k), LAYOUT_DENSE);
  if (make_call(t, c, NULL, rank.values, rank.indices))
    check_ranking(t, &rank);
}

/* The operator's one-liners for this type, in turn; ONE_LINER_COUNT if it has none. */
static one_liner find_one_liner(const op_info *op, sumac_type type, int64_t round) {
  one_liner found[ONE_LINER_COUNT];
  int count = 0;
  for (one_liner name = 0; name < ONE_LINER_COUNT; name++)
    if (OPERATOR_OF[name] == op->number && has_one_liner(name, type))
      found[count++] = name;
  return count ? found[round % count] : ONE_LINER_COUNT;
}

static bool has_any(const op_info *op, sumac_type type) {
  return find_one_liner(op, type, 0) != ONE_LINER_COUNT;
}

static void one_liners(trial *t) {
  call c = {.name = find_one_liner(t->op, t->type, t->round), .type = t->type, .n = t->size};
  (void)snprintf(t->note, sizeof t->note, "(one-liner %d)", (int)c.name);
  t->needs_pointers = true;
  if (c.name == SUM_2D || c.name == MIN_2D || c.name == MAX_2D) {
    pitched(t, &c);
    return;
  }
  draw_inputs(t, vector_shape(t->size), LAYOUT_DENSE, 0);
  if (c.name == ARGMIN || c.name == ARGMAX)
    location(t, &c);
  else if (c.name == SEGMENTED_SUM)
    segmented(t, &c);
  else if (c.name == INCLUSIVE_SUM || c.name == EXCLUSIVE_SUM)
    prefix_sums(t, &c);
  else if (c.name == TOPK)
    largest(t, &c);
  else
    scalar_result(t, &c);
}
CAMPAIGN(one_liners, one_liners, has_any, TIER_SMALL | TIER_MEDIUM | TIER_LARGE)

/* Twice, since the first good call opens a shortcut. */
TEST(shortcuts_refuse_what_the_planner_does) {
  const double x[] = {1, 2};
  double room[2] = {0, 0};
  for (int round = 0; round < 2; round++) {
    assert_status(sumac_sum_f64(NULL, x, 2, (void *)((char *)room + 1)), SUMAC_ERROR_ARGUMENT);
    assert_ok(sumac_sum_f64(NULL, x, 2, room));
  }
  void *own = NULL;
  assert_ok(sumac_alloc(NULL, sizeof x, &own));
  assert_ok(sumac_copy(NULL, own, x, sizeof x));
  assert_status(sumac_reduce(NULL, SUMAC_SUM, sumac_vector(own, SUMAC_F64, 2),
                             sumac_on_device(SUMAC_SCALAR(room), SUMAC_DEFAULT_DEVICE), NULL),
                SUMAC_ERROR_UNAVAILABLE);
  assert_ok(sumac_free(NULL, own));
}
