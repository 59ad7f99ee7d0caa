/* Exact operators on badly conditioned data. The other files cover their shapes and options, and
 * every trial of an exact operator draws a rounding mode and flush-to-zero. */
#include "shapes.h"

static void swap_elements(array *a, int64_t i, int64_t j) {
  if (!a)
    return;
  const number moved = load(a->local.type, a->lowest, i);
  store(a->local.type, a->lowest, i, load(a->local.type, a->lowest, j));
  store(a->local.type, a->lowest, j, moved);
}

static void set_term(trial *t, int64_t i, double x, double y, double weight) {
  store(t->type, t->x->lowest, i, real(x));
  if (t->y)
    store(t->type, t->y->lowest, i, real(y));
  if (t->weights)
    store(t->type, t->weights->lowest, i, real(weight));
}

static double element(const array *a, int64_t i) {
  return a ? load(a->local.type, a->lowest, i).re : 1;
}

/* Terms cancel in pairs, in shuffled order, but for three that put the sum on a tie between two
 * floats or as near to one as the type can. */
static void make_badly_conditioned(trial *t, int64_t n) {
  rng *r = &t->random;
  const int64_t pairs = n < 3 ? 0 : (n - 3) / 2;
  for (int64_t i = 0; i < pairs; i++) {
    const double x = element(t->x, i);
    set_term(t, pairs + i, t->weights ? x : -x, element(t->y, i), -element(t->weights, i));
  }
  const type_info *type = &TYPES[t->type];
  const int exponent = (int)random_between(r, -type->max_exponent, type->max_exponent);
  const double survivors[] = {
      ldexp(1 + ldexp((double)random_below(r, 4), 1 - type->digits), exponent),
      ldexp(1, exponent - type->digits),
      ldexp((double)random_between(r, -1, 1), 2 - type->max_exponent - type->digits), 0};
  for (int64_t i = 2 * pairs; i < n; i++)
    set_term(t, i, survivors[i - 2 * pairs], 1, 1);
  for (int64_t i = 1; i < n; i++) {
    const int64_t j = random_below(r, i + 1);
    swap_elements(t->x, i, j);
    swap_elements(t->y, i, j);
    swap_elements(t->weights, i, j);
  }
}

static sumac_view part_of(sumac_view view, int64_t begin, int64_t end) {
  return view.rank == 0 ? view : sumac_box(view, &begin, (const int64_t[]){end - begin});
}

/* Each part fills a sumac_exact, as a rank of a parallel program would. */
static sumac_status sum_in_parts(trial *t, const sumac_options *all, void *result) {
  const int64_t n = t->size;
  sumac_exact sum = {0};
  sumac_status status = SUMAC_OK;
  for (int64_t begin = 0; begin < n && status == SUMAC_OK;) {
    const int64_t end = one_in(&t->random, 3) ? n : random_between(&t->random, begin, n);
    const sumac_options options = {.y = part_of(all->y, begin, end),
                                   .weights = part_of(all->weights, begin, end)};
    sumac_exact part;
    status = sumac_accumulate(NULL, sumac_builtin_op(t->op->number),
                              part_of(t->x->view, begin, end), SUMAC_SCALAR(&part), &options);
    if (status == SUMAC_OK)
      status = sumac_exact_merge(&sum, &part);
    begin = end;
  }
  if (status != SUMAC_OK)
    return status;
  if (t->op->number == SUMAC_BUILTIN_EXACT_MEAN)
    return sumac_finish(NULL, SUMAC_EXACT_MEAN, t->type, &sum, sumac_scalar(result, t->type), NULL);
  return t->type == SUMAC_F32 ? sumac_exact_round_f32(&sum, result)
                              : sumac_exact_round_f64(&sum, result);
}

static void cancellation(trial *t) {
  t->size = t->size > 400000 ? t->size / 4 : t->size;
  draw_inputs(t, vector_shape(t->size), LAYOUT_DENSE, MAY_WEIGH);
  make_badly_conditioned(t, t->size);
  array *out = trial_array(t, "out", t->type, (sumac_view){0}, true);
  out->placement = PLACE_HOST;
  const sumac_options *options = trial_start(t);
  const sumac_status status =
      one_in(&t->random, 2)
          ? sum_in_parts(t, options, out->lowest)
          : sumac_reduce(t->queue, sumac_builtin_op(t->op->number), t->x->view, out->view, options);
  if (trial_wait(t, status))
    check_reduction(t, ALL_AXES, out);
}

static bool is_exact(const op_info *op, sumac_type type) {
  (void)type;
  return op->traits & EXACT;
}
CAMPAIGN(exact, cancellation, is_exact, TIER_SMALL | TIER_MEDIUM | TIER_LARGE | TIER_HUGE)
