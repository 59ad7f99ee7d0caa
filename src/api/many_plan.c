/* The axes of a pass. A sumac_plan has too few ports for its operands. */
#include "src/api/many.h"

#include <math.h>

/* How far all the operands move in one step. An axis that none moves along goes last. */
static double reach(const sumac_view *const *views, int count, int axis) {
  double sum = 0;
  for (int i = 0; i < count; i++)
    sum += fabs((double)views[i]->strides[axis]);
  return sum == 0 ? INFINITY : sum;
}

static bool continues(const struct sumac_pass *pass, const sumac_view *const *views, int count,
                      int axis) {
  const int last = pass->rank - 1;
  for (int i = 0; i < count; i++) {
    int64_t span;
    if (__builtin_mul_overflow(pass->steps[last][i], pass->extents[last], &span) ||
        span != views[i]->strides[axis])
      return false;
  }
  return true;
}

void sumac_plan_pass(struct sumac_pass *pass, const sumac_view *const *views) {
  const int count = pass->operand_count + (pass->mask_type != SUMAC_NO_TYPE);
  const int64_t *extents = views[0]->extents;
  int order[SUMAC_MAX_RANK];
  int axes = 0;
  for (int axis = views[0]->rank - 1; axis >= 0 && pass->count > 1; axis--) {
    if (extents[axis] == 1)
      continue;
    int place = axes++;
    for (; place > 0 && reach(views, count, order[place - 1]) > reach(views, count, axis); place--)
      order[place] = order[place - 1];
    order[place] = axis;
  }

  pass->rank = 0;
  for (int place = 0; place < axes; place++) {
    const int axis = order[place];
    if (place > 0 && continues(pass, views, count, axis)) {
      pass->extents[pass->rank - 1] *= extents[axis];
      continue;
    }
    for (int i = 0; i < count; i++)
      pass->steps[pass->rank][i] = views[i]->strides[axis];
    pass->extents[pass->rank++] = extents[axis];
  }
  if (axes == 0) {
    pass->rank = 1;
    pass->extents[0] = pass->count;
  }
}
