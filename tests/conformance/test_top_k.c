/* sumac_top_k() and sumac_bottom_k(). */
#include "shapes.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct candidate {
  number value;
  int64_t index;
} candidate;

/* qsort() passes no context. */
static sumac_type sorted_type;
static bool is_largest_first;

static bool is_below(number a, number b) {
  return !is_nan(a) && (is_nan(b) || is_less(sorted_type, a, b));
}

static int compare(const void *left, const void *right) {
  const candidate *a = left;
  const candidate *b = right;
  const int order = is_below(b->value, a->value) - is_below(a->value, b->value);
  if (order != 0)
    return is_largest_first ? -order : order;
  return a->index < b->index ? -1 : 1;
}

enum { ROOM = 8 * SUMAC_MAX_K };

/* Sorts the best k of a line to the front of `best`, and returns how many there are. Going through
 * the line in steps of a large prime keeps sorted input from filling the list again and again. */
static int64_t find_best(const sequence *inputs, int64_t begin, int64_t length, int64_t k,
                         candidate *best) {
  int64_t count = 0;
  bool has_threshold = false;
  const int64_t step = length ? 2147483647 % length : 0;
  for (int64_t seen = 0, i = 0; seen < length && k > 0; seen++, i = (i + step) % length) {
    candidate next = {.index = i};
    number unused;
    if (!sequence_get(inputs, begin + i, &next.value, &unused, &unused) ||
        (has_threshold && compare(&next, &best[k - 1]) > 0))
      continue;
    best[count++] = next;
    if (count == ROOM || count > 4 * k) {
      qsort(best, (size_t)count, sizeof *best, compare);
      count = k;
      has_threshold = true;
    }
  }
  qsort(best, (size_t)count, sizeof *best, compare);
  return count < k ? count : k;
}

void check_ranking(trial *t, const ranking *rank) {
  static candidate best[ROOM];
  const sumac_view along = shape_without(t->x->local, ~rank->axes);
  const sumac_view across = shape_without(t->x->local, rank->axes);
  const sequence inputs = sequence_of(t, rank->axes);
  const char *values = rank->values ? array_elements(rank->values, rank->axes) : NULL;
  const int64_t *indices = rank->indices ? array_elements(rank->indices, rank->axes) : NULL;
  sorted_type = t->type;
  is_largest_first = rank->is_top;
  for (int64_t line = 0; line < count_of(&across) && !t->has_failed; line++) {
    const int64_t length = count_of(&along);
    const int64_t found = find_best(&inputs, line * length, length, rank->k, best);
    for (int64_t i = 0; i < rank->k; i++) {
      const int64_t slot = line * rank->k + i;
      field index = {.name = "index", .type = SUMAC_I64, .value = whole(-1)};
      field value = {.name = "value", .type = t->type, .zero_has_sign = true};
      value.value = i < found ? best[i].value : rank->is_top ? lowest(t->type) : highest(t->type);
      if (i < found)
        index.value = whole(t->options.first_index + best[i].index);
      if (indices)
        check_field(t, &index, &indices[slot], "indices", slot);
      if (values)
        check_field(t, &value, values + (size_t)slot * size_of(t->type), "values", slot);
    }
  }
  if (values)
    check_rest_unwritten(t, rank->values, INT64_MAX);
  if (indices)
    check_rest_unwritten(t, rank->indices, INT64_MAX);
}

static void top_k(trial *t) {
  rng *r = &t->random;
  const sumac_view shape = draw_shape(r, one_in(r, 2) ? 1 : draw_rank(r), t->size);
  ranking rank = {.is_top = t->op->number == SUMAC_BUILTIN_ARGMAX, .axes = ALL_AXES};
  sumac_view slots = vector_shape(count_of(&shape));
  int axis = 0;
  if (one_in(r, shape.rank == 1 ? 8 : 2)) {
    axis = t->options.axes[t->options.axis_count++] = (int)random_below(r, shape.rank);
    rank.axes = 1U << axis;
    slots = shape;
  }
  const int64_t most = slots.extents[axis] < SUMAC_MAX_K ? slots.extents[axis] : SUMAC_MAX_K;
  rank.k = slots.extents[axis] = one_in(r, 8) ? most : draw_size(r, 0, most);
  (void)snprintf(t->note, sizeof t->note, "(%s %" PRId64 ")", rank.is_top ? "top" : "bottom",
                 rank.k);

  draw_inputs(t, shape, one_in(r, 2) ? LAYOUT_DENSE : LAYOUT_ANY,
              MAY_SKIP_NAN | MAY_MASK | MAY_OFFSET_INDEX);
  const int64_t absent = random_below(r, 6);
  if (absent != 0)
    rank.values = trial_output(t, "values", t->type, slots, LAYOUT_DISTINCT);
  if (absent != 1)
    rank.indices = trial_output(t, "indices", SUMAC_I64, slots, LAYOUT_DISTINCT);
  const sumac_options *options = trial_start(t);
  const sumac_view none = {0};
  const sumac_status status = (rank.is_top ? sumac_top_k : sumac_bottom_k)(
      t->queue, t->x->view, rank.k, rank.values ? rank.values->view : none,
      rank.indices ? rank.indices->view : none, options);
  if (trial_wait(t, status))
    check_ranking(t, &rank);
}

/* argmax stands for top-k and argmin for bottom-k: they take the same types and data. */
static bool ranks(const op_info *op, sumac_type type) {
  (void)type;
  return op->result == RESULT_LOCATION;
}
CAMPAIGN(top_k, top_k, ranks, TIERS_USUAL & ~TIER_REPEATED)
