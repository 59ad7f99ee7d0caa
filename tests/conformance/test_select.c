/* sumac_select(), sumac_select_indices() and sumac_partition(). */
#include "shapes.h"

#include <inttypes.h>
#include <string.h>

static int64_t count_set(sumac_type type, const void *mask, int64_t n) {
  int64_t count = 0;
  for (int64_t i = 0; i < n; i++)
    count += !is_zero(load(type, mask, i));
  return count;
}

/* Without `values`, the output holds indices. */
static void check_selection(trial *t, const array *mask, const char *values, array *out,
                            bool is_rest) {
  const void *flags = array_elements(mask, 0);
  const char *results = array_elements(out, 0);
  const size_t size = size_of(out->local.type);
  const int64_t n = count_of(&mask->local);
  int64_t next = 0;
  for (int64_t i = 0; i < n; i++) {
    if (is_zero(load(mask->local.type, flags, i)) != is_rest)
      continue;
    if (values ? memcmp(results + (size_t)next * size, values + (size_t)i * size, size) != 0
               : load(out->local.type, results, next).bits != (uint64_t)i)
      trial_fail(t, "%s[%" PRId64 "] is not element %" PRId64, out->name, next, i);
    next++;
  }
  check_rest_unwritten(t, out, next);
}

static void selection(trial *t) {
  static const sumac_type INDEX_TYPES[] = {SUMAC_I32, SUMAC_I64, SUMAC_U32, SUMAC_U64};
  rng *r = &t->random;
  const bool wants_indices = one_in(r, 3);
  const layout kind = one_in(r, 2) ? LAYOUT_DENSE : LAYOUT_ANY;
  sumac_view shape = draw_shape(r, one_in(r, 2) ? 1 : draw_rank(r), t->size);
  const sumac_type mask_type = one_in(r, 2) ? SUMAC_U8 : draw_integer_type(r);
  draw_strides(r, kind, &shape);
  array *mask = NULL;
  if (wants_indices) {
    t->out_type = INDEX_TYPES[random_below(r, COUNT_OF(INDEX_TYPES))];
    mask = trial_array(t, "mask", mask_type, shape, false);
  } else {
    const bool is_struct = one_in(r, 8) && t->size < 100000;
    t->out_type = is_struct ? SUMAC_STRUCT_BASE + 8 * (int)random_between(r, 1, 5) : t->type;
    t->x = trial_array(t, "x", t->out_type, shape, false);
    fill(r, DATA_WILD, SUMAC_U8, t->x->lowest, t->x->span * (int64_t)size_of(t->out_type));
    mask = draw_companion(t, "mask", mask_type, kind);
  }
  fill_mask(r, mask_type, mask->lowest, mask->span);
  const int64_t expected = count_set(mask_type, array_elements(mask, 0), count_of(&shape));
  const int64_t room = one_in(r, 2) ? expected : count_of(&shape);
  array *out = trial_output(t, "out", t->out_type, vector_shape(room), LAYOUT_DISTINCT);
  array *rest = NULL;
  if (!wants_indices && one_in(r, 2))
    rest = trial_output(t, "rest", t->out_type,
                        vector_shape(count_of(&shape) - (one_in(r, 2) ? expected : 0)),
                        LAYOUT_DISTINCT);

  int64_t count = -1;
  trial_start(t);
  sumac_queue *q = t->queue;
  const sumac_status status =
      wants_indices ? sumac_select_indices(q, mask->view, out->view, &count)
      : rest        ? sumac_partition(q, t->x->view, mask->view, out->view, rest->view, &count)
                    : sumac_select(q, t->x->view, mask->view, out->view, &count);
  if (!trial_wait(t, status))
    return;
  if (count != expected)
    trial_fail(t, "count is %" PRId64 ", not %" PRId64, count, expected);
  const char *values = wants_indices ? NULL : array_elements(t->x, 0);
  check_selection(t, mask, values, out, false);
  if (rest)
    check_selection(t, mask, values, rest, true);
}

/* Selection has no operator: sum stands in, because it has every type. */
static bool selects(const op_info *op, sumac_type type) {
  (void)type;
  return op->number == SUMAC_BUILTIN_SUM;
}
CAMPAIGN(select, selection, selects, TIERS_USUAL & ~TIER_REPEATED)
