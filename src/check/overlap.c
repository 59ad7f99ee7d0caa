/* Both questions come down to one: can a sum of bounded multiples of strides fall in a window? */
#include "src/check/overlap.h"

#include "src/check/validate.h"
#include <stdlib.h>

/* Largest stride first, none twice. Each is taken 0 .. most times. */
struct terms {
  int count;
  struct term {
    int64_t stride, most;
  } all[2 * SUMAC_MAX_RANK];
  int budget;
};

enum { SEARCH_BUDGET = 100000 };

static void add_term(struct terms *terms, int64_t stride, int64_t most) {
  if (stride == 0 || most == 0)
    return;
  int at = 0;
  while (at < terms->count && terms->all[at].stride > stride)
    at++;
  if (at < terms->count && terms->all[at].stride == stride) {
    terms->all[at].most += most;
    return;
  }
  for (int i = terms->count++; i > at; i--)
    terms->all[i] = terms->all[i - 1];
  terms->all[at] = (struct term){stride, most};
}

static int64_t common_divisor(int64_t a, int64_t b) {
  while (b != 0) {
    int64_t rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

/* NOLINTNEXTLINE(misc-no-recursion): one level for each of at most 16 terms. */
static bool reaches(struct terms *terms, int first, int64_t low, int64_t high) {
  if (high < 0)
    return false;
  if (low <= 0 || --terms->budget < 0)
    return true;
  int64_t rest = 0;
  int64_t divisor = 0;
  for (int i = first; i < terms->count; i++) {
    rest += i > first ? terms->all[i].stride * terms->all[i].most : 0;
    divisor = common_divisor(terms->all[i].stride, divisor);
  }
  if (divisor == 0 || high / divisor * divisor < low)
    return false;
  const struct term term = terms->all[first];
  int64_t times = low > rest ? sumac_pieces(low - rest, term.stride) : 0;
  for (; times <= term.most && times * term.stride <= high; times++)
    if (reaches(terms, first + 1, low - times * term.stride, high - times * term.stride))
      return true;
  return false;
}

static int64_t byte_stride(const sumac_view *view, int axis) {
  if (view->extents[axis] == 1)
    return 0;
  return llabs(view->strides[axis]) * (int64_t)sumac_type_size(view->type);
}

bool sumac_views_overlap(const sumac_view *a, const sumac_view *b, int64_t distance) {
  int64_t a_low;
  int64_t a_high;
  int64_t b_low;
  int64_t b_high;
  (void)sumac_span(a, &a_low, &a_high);
  (void)sumac_span(b, &b_low, &b_high);
  if (distance >= a_high - b_low || distance <= a_low - b_high)
    return false;
  /* Walk up from a's first byte and down from b's last until they meet. */
  struct terms terms = {.budget = SEARCH_BUDGET};
  for (int axis = 0; axis < a->rank; axis++)
    add_term(&terms, byte_stride(a, axis), a->extents[axis] - 1);
  for (int axis = 0; axis < b->rank; axis++)
    add_term(&terms, byte_stride(b, axis), b->extents[axis] - 1);
  int64_t gap = distance + b_high - 1 - a_low;
  int64_t slack = (int64_t)(sumac_type_size(a->type) + sumac_type_size(b->type)) - 2;
  return reaches(&terms, 0, gap - slack, gap);
}

bool sumac_overlaps_itself(const sumac_view *view) {
  /* Two points first differ on some axis. Seek differences on the later axes that cancel that. */
  for (int axis = 0; axis < view->rank; axis++) {
    if (view->extents[axis] == 1)
      continue;
    struct terms terms = {.budget = SEARCH_BUDGET};
    int64_t target = -byte_stride(view, axis);
    add_term(&terms, byte_stride(view, axis), view->extents[axis] - 2);
    for (int later = axis + 1; later < view->rank; later++) {
      add_term(&terms, byte_stride(view, later), 2 * (view->extents[later] - 1));
      target += byte_stride(view, later) * (view->extents[later] - 1);
    }
    if (reaches(&terms, 0, target, target))
      return true;
  }
  return false;
}
