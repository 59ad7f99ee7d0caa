/* sumac_reduce_many() and sumac_dot_many(). Their terms draw operands from a small pool. */
#include "shapes.h"

#include <stdio.h>

enum { POOL = 6 };

typedef struct term {
  const op_info *op;
  int x, y, weights; /* places in the pool, or -1 */
} term;

typedef struct many {
  array *pool[POOL];
  int pool_size;
  term terms[SUMAC_MAX_TERMS];
  int count;
} many;

static void draw_pool(trial *t, many *call) {
  rng *r = &t->random;
  const bool is_long = t->size > 50000;
  const layout kind = one_in(r, 2) ? LAYOUT_DENSE : LAYOUT_ANY;
  const sumac_view shape = draw_shape(r, one_in(r, 3) ? 1 : draw_rank(r), t->size);
  draw_inputs(t, shape, kind, MAY_SKIP_NAN | MAY_MASK);
  call->pool[0] = t->x;
  call->pool[1] = t->y;
  t->y = NULL;
  call->pool_size = is_long ? 2 : (int)random_between(r, 2, POOL);
  for (int i = 2; i < call->pool_size; i++) {
    array *a = call->pool[i] = draw_companion(t, "operand", t->type, kind);
    fill(r, t->pattern, t->type, a->lowest, a->span);
    plant_surprises(t, a);
  }
  call->count = (int)draw_size(r, 1, is_long ? 3 : t->size > 300 ? 12 : 40);
  if (t->size <= 300 && one_in(r, 100))
    call->count = SUMAC_MAX_TERMS;
  (void)snprintf(t->note, sizeof t->note, "(%d terms)", call->count);
}

static void check_terms(trial *t, const many *call, array *out) {
  const void *elements[POOL] = {0};
  for (int i = 0; i < call->pool_size; i++)
    elements[i] = array_elements(call->pool[i], 0);
  const void *results = array_elements(out, 0);
  sequence inputs = sequence_of(t, 0);
  for (int i = 0; i < call->count; i++) {
    const term *next = &call->terms[i];
    inputs.x = elements[next->x];
    inputs.y = next->y < 0 ? NULL : elements[next->y];
    inputs.weights = next->weights < 0 ? NULL : elements[next->weights];
    model m = {.op = next->op,
               .type = t->type,
               .out_type = t->out_type,
               .skips_nan = inputs.skips_nan,
               .is_weighted = inputs.weights != NULL};
    model_create(&m);
    feed(&m, &inputs, 0, count_of(&t->x->local), 0);
    check_result(t, &m, results, next->op->name, i);
    model_destroy(&m);
  }
  check_rest_unwritten(t, out, call->count);
}

static term draw_term(trial *t, const many *call) {
  static const sumac_builtin CHOICES[] = {
      /* These share a pass. */
      SUMAC_BUILTIN_SUM, SUMAC_BUILTIN_DOT, SUMAC_BUILTIN_ASUM, SUMAC_BUILTIN_SUMSQ,
      SUMAC_BUILTIN_MIN, SUMAC_BUILTIN_MAX, SUMAC_BUILTIN_ABSMAX,
      /* These do not. */
      SUMAC_BUILTIN_NRM2, SUMAC_BUILTIN_MEAN, SUMAC_BUILTIN_DISTANCE_SQ, SUMAC_BUILTIN_EXACT_SUM};
  rng *r = &t->random;
  const unsigned out_kind = is_kind(t->out_type, INTEGER) ? INTEGER : TYPES[t->out_type].kind;
  const op_info *op = NULL;
  do
    op = &OPS[CHOICES[random_below(r, t->is_plain ? 7 : COUNT_OF(CHOICES))]];
  while (!has_type(op, t->type) || !is_kind(result_type(op, t->type), out_kind));
  term next = {.op = op, .x = (int)random_below(r, call->pool_size), .y = -1, .weights = -1};
  if (op->traits & TAKES_Y)
    next.y = (int)random_below(r, call->pool_size);
  if (takes_weights(op, t->type) && one_in(r, 2))
    next.weights = (int)random_below(r, call->pool_size);
  return next;
}

static sumac_view view_at(const many *call, int place) {
  return place < 0 ? (sumac_view){0} : call->pool[place]->view;
}

static void reduce_many(trial *t) {
  many call;
  draw_pool(t, &call);
  for (int i = 0; i < call.count; i++)
    call.terms[i] = draw_term(t, &call);
  array *out = trial_output(t, "out", t->out_type, vector_shape(call.count), LAYOUT_DISTINCT);
  const sumac_options *options = trial_start(t);
  static sumac_term terms[SUMAC_MAX_TERMS];
  for (int i = 0; i < call.count; i++) {
    const term *next = &call.terms[i];
    terms[i] = (sumac_term){sumac_builtin_op(next->op->number), view_at(&call, next->x),
                            view_at(&call, next->y), view_at(&call, next->weights), NULL};
  }
  const sumac_status status = sumac_reduce_many(t->queue, terms, call.count, out->view, options);
  for (int i = 0; i < call.count; i++)
    terms[i] = (sumac_term){0};
  if (trial_wait(t, status))
    check_terms(t, &call, out);
}

static void dot_many(trial *t) {
  many call;
  draw_pool(t, &call);
  for (int i = 0; i < call.count; i++)
    call.terms[i] = (term){t->op, 0, (int)random_below(&t->random, call.pool_size), -1};
  array *out = trial_output(t, "out", t->out_type, vector_shape(call.count), LAYOUT_DISTINCT);
  const sumac_options *options = trial_start(t);
  static sumac_view ys[SUMAC_MAX_TERMS];
  for (int i = 0; i < call.count; i++)
    ys[i] = view_at(&call, call.terms[i].y);
  const sumac_status status =
      sumac_dot_many(t->queue, t->x->view, ys, call.count, out->view, options);
  for (int i = 0; i < call.count; i++)
    ys[i] = (sumac_view){0};
  if (trial_wait(t, status))
    check_terms(t, &call, out);
}

/* Data that suits a dot suits every term. */
static bool has_terms(const op_info *op, sumac_type type) {
  (void)type;
  return op->number == SUMAC_BUILTIN_DOT;
}

static void many_results(trial *t) {
  /* The types that share a pass get most of the cases. */
  if (one_in(&t->random, 2)) {
    t->type = t->size > 1000000 || one_in(&t->random, 2) ? SUMAC_F64 : SUMAC_F32;
    t->out_type = one_in(&t->random, 2) ? t->type : SUMAC_F64;
  }
  if (one_in(&t->random, 3))
    dot_many(t);
  else
    reduce_many(t);
}
CAMPAIGN(many, many_results, has_terms, TIERS_USUAL)
