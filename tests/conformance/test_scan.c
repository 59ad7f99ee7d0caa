/* sumac_inclusive_scan() and sumac_exclusive_scan(). */
#include "shapes.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct scan_check {
  trial *t;
  const scan_case *scan;
  model m;
  const char *results;
  const void *totals, *heads;
} scan_check;

/* Elements [begin, end) are one line or segment, and the first has the location `index`. */
static void check_line(scan_check *c, int64_t line, int64_t begin, int64_t end, int64_t index) {
  index += c->t->options.first_index;
  model_restart(&c->m, line);
  for (int64_t i = begin; i < end && !c->t->has_failed; i++) {
    if (c->heads && ((const uint8_t *)c->heads)[i])
      model_restart(&c->m, line);
    if (!c->scan->is_inclusive)
      check_result(c->t, &c->m, c->results, "out", i);
    feed(&c->m, &c->scan->inputs, i, i + 1, index + i - begin);
    if (c->scan->is_inclusive)
      check_result(c->t, &c->m, c->results, "out", i);
  }
  if (c->totals)
    check_result(c->t, &c->m, c->totals, "total", line);
}

static void check_outside_segments(scan_check *c, int64_t begin, int64_t end) {
  const size_t size = size_of(c->t->out_type);
  const size_t offset = (size_t)begin * size;
  const size_t bytes = (size_t)(end - begin) * size;
  const bool is_untouched =
      c->scan->out == c->t->x
          ? memcmp(c->results + offset, (const char *)c->scan->inputs.x + offset, bytes) == 0
          : is_filled_with(c->results + offset, bytes, UNWRITTEN);
  if (!is_untouched)
    trial_fail(c->t, "out was written outside the segments, in [%" PRId64 ", %" PRId64 ")", begin,
               end);
}

static void check_scanned_segments(scan_check *c) {
  const array *offsets = c->scan->offsets;
  int64_t begin = (int64_t)load(offsets->local.type, offsets->lowest, 0).bits;
  check_outside_segments(c, 0, begin);
  for (int64_t i = 1; i < offsets->span; i++) {
    const int64_t end = (int64_t)load(offsets->local.type, offsets->lowest, i).bits;
    check_line(c, i - 1, begin, end, begin);
    begin = end;
  }
  check_outside_segments(c, begin, c->t->x->local.extents[0]);
}

void check_scan(trial *t, const scan_case *scan) {
  scan_check c = {.t = t,
                  .scan = scan,
                  .results = array_elements(scan->out, scan->axes),
                  .totals = scan->total ? array_elements(scan->total, 0) : NULL,
                  .heads = scan->heads ? array_elements(scan->heads, 0) : NULL};
  trial_model(t, &c.m);
  if (scan->offsets) {
    check_scanned_segments(&c);
  } else {
    const sumac_view along = shape_without(t->x->local, ~scan->axes);
    const sumac_view across = shape_without(t->x->local, scan->axes);
    const int64_t length = count_of(&along);
    for (int64_t line = 0; line < count_of(&across); line++)
      check_line(&c, line, line * length, (line + 1) * length, 0);
  }
  model_destroy(&c.m);
  if (scan->out != t->x)
    check_rest_unwritten(t, scan->out, INT64_MAX);
  if (scan->total)
    check_rest_unwritten(t, scan->total, INT64_MAX);
}

static bool can_hold_result(const trial *t) {
  const sumac_type result = result_type(t->op, t->type);
  return is_kind(result, is_kind(t->type, INTEGER) ? INTEGER : TYPES[t->type].kind);
}

/* Draws the inputs and `out`, which is x itself in a quarter of the cases that allow it. */
static scan_case draw_scan(trial *t, sumac_view shape, layout kind, unsigned axes) {
  scan_case scan = {.is_inclusive = one_in(&t->random, 2), .axes = axes};
  const bool is_in_place = can_hold_result(t) && one_in(&t->random, 4);
  draw_inputs(t, shape, is_in_place && kind == LAYOUT_ANY ? LAYOUT_DISTINCT : kind, MAY_ALL);
  scan.inputs = sequence_of(t, axes);
  if (is_in_place) {
    t->out_type = t->type;
    t->x->is_output = true;
  }
  scan.out = is_in_place ? t->x
                         : trial_output(t, "out", t->out_type, shape,
                                        kind == LAYOUT_DENSE ? kind : LAYOUT_DISTINCT);
  (void)snprintf(t->note, sizeof t->note, "(%s%s)", scan.is_inclusive ? "inclusive" : "exclusive",
                 is_in_place ? ", in place" : "");
  return scan;
}

static void draw_ends(trial *t, scan_case *scan, sumac_view shape) {
  draw_initial(t, shape);
  if (one_in(&t->random, 2))
    scan->total = trial_output(t, "total", t->out_type, shape, LAYOUT_DISTINCT);
}

static void scan_and_check(trial *t, const scan_case *scan) {
  const sumac_options *options = trial_start(t);
  if (scan->offsets)
    t->lent.offsets = scan->offsets->view;
  if (scan->heads)
    t->lent.heads = scan->heads->view;
  if (scan->total)
    t->lent.total = scan->total->view;
  const sumac_status status = (scan->is_inclusive ? sumac_inclusive_scan : sumac_exclusive_scan)(
      t->queue, sumac_builtin_op(t->op->number), t->x->view, scan->out->view, options);
  if (trial_wait(t, status))
    check_scan(t, scan);
}

static bool scans(const op_info *op, sumac_type type) {
  (void)type;
  return !(op->traits & EXACT);
}

static void scan_whole(trial *t, sumac_view shape, layout kind) {
  scan_case scan = draw_scan(t, shape, kind, ALL_AXES);
  draw_ends(t, &scan, (sumac_view){0});
  scan_and_check(t, &scan);
}

static void scan_flat(trial *t) { scan_whole(t, vector_shape(t->size), LAYOUT_DENSE); }
CAMPAIGN(scan_flat, scan_flat, scans, TIERS_USUAL | TIER_RESUMED)

static bool is_plain_sum(const op_info *op, sumac_type type) {
  return op->number == SUMAC_BUILTIN_SUM && size_of(type) >= 4 && is_kind(type, REAL);
}

/* Prefix sums have kernels of their own. */
static void scan_sums(trial *t) {
  t->is_plain = true;
  scan_flat(t);
}
CAMPAIGN(scan_sums, scan_sums, is_plain_sum, TIERS_USUAL)

static void scan_views(trial *t) {
  scan_whole(t, draw_shape(&t->random, draw_rank(&t->random), t->size), LAYOUT_ANY);
}
CAMPAIGN(scan_views, scan_views, scans, TIER_SMALL | TIER_LARGE | TIER_STAGED)

static void scan_along(trial *t, sumac_view shape, int axis) {
  t->options.axes[t->options.axis_count++] = axis;
  scan_case scan =
      draw_scan(t, shape, one_in(&t->random, 2) ? LAYOUT_DENSE : LAYOUT_ANY, 1U << axis);
  draw_ends(t, &scan, shape_without(shape, scan.axes));
  scan_and_check(t, &scan);
}

static void scan_axis(trial *t) {
  const sumac_view shape = draw_shape(&t->random, draw_rank(&t->random), t->size);
  scan_along(t, shape, (int)random_below(&t->random, shape.rank));
}
CAMPAIGN(scan_axis, scan_axis, scans, TIERS_USUAL | TIER_RESUMED)

/* Many short lines, which the CPU turns into columns or takes in slabs. */
static void scan_short_axes(trial *t) {
  const int64_t length = random_between(&t->random, 2, 12), width = draw_size(&t->random, 1, 20);
  scan_along(t, (sumac_view){.rank = 3, .extents = {t->size / length / width + 1, length, width}},
             1);
}
CAMPAIGN(scan_short_axes, scan_short_axes, scans, TIER_MEDIUM)

static array *draw_heads(trial *t) {
  const rhythm style = draw_rhythm(&t->random, t->size);
  const sumac_view dense = {.rank = 1, .extents = {t->size}, .strides = {1}};
  array *heads = trial_array(t, "heads", SUMAC_U8, dense, false);
  uint8_t *flags = memset(heads->lowest, 0, (size_t)t->size);
  for (int64_t i = random_below(&t->random, 2); i < t->size; i += next_length(&t->random, &style))
    flags[i] = (uint8_t)(1 << random_below(&t->random, 8));
  return heads;
}

static void scan_segments(trial *t) {
  const layout kind = one_in(&t->random, 4) ? LAYOUT_ANY : LAYOUT_DENSE;
  scan_case scan = draw_scan(t, vector_shape(t->size), kind, ALL_AXES);
  if (one_in(&t->random, 2)) {
    scan.heads = draw_heads(t);
    draw_initial(t, (sumac_view){0});
  } else {
    int64_t count = 0;
    scan.offsets = draw_offsets(t, t->size, &count);
    draw_ends(t, &scan, vector_shape(count));
  }
  scan_and_check(t, &scan);
}
CAMPAIGN(scan_segments, scan_segments, scans, TIERS_USUAL | TIER_RESUMED)
