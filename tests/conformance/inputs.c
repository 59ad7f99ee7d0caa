#include "inputs.h"

#include "support/guarded.h"

static bool maybe(trial *t, bool is_possible) {
  return is_possible && !t->is_plain && one_in(&t->random, 3);
}

static sumac_type draw_out_type(trial *t) {
  if (is_location(t->op))
    return SUMAC_I64;
  if (is_kind(t->out_type, INTEGER))
    return draw_integer_type(&t->random);
  if (is_kind(t->out_type, COMPLEX))
    return (sumac_type)random_between(&t->random, SUMAC_CF32, SUMAC_CF64);
  if (is_kind(t->out_type, FLOAT) || t->op->result == RESULT_COVARIANCE)
    return (sumac_type)random_between(&t->random, t->op->traits & EXACT ? SUMAC_F32 : SUMAC_F16,
                                      SUMAC_F64);
  return t->out_type;
}

/* Small whole numbers, which every type holds. */
static void fill_initial(trial *t, sumac_type type, char *initial) {
  rng *r = &t->random;
  const result_rule rule = t->op->result;
  const bool is_signed = rule == RESULT_WIDE || (rule == RESULT_SAME && !(t->op->traits & EXACT)) ||
                         rule == RESULT_LOCATION || rule == RESULT_RANGE;
  const int64_t least =
      is_signed && !is_kind(t->type, UNSIGNED) && !is_kind(type, UNSIGNED) ? -3 : 0;
  number value =
      whole(random_between(r, t->needs_initial ? 1 : least, rule == RESULT_FLAG ? 1 : 3));
  if (is_location(t->op)) {
    /* An earlier part's result, which wins a tie. */
    store(SUMAC_I64, initial, 0, whole(random_below(r, t->options.first_index)));
    store(rule == RESULT_LOCATION ? t->type : magnitude_type(t->type), initial + 8, 0, value);
  } else if (rule == RESULT_RANGE) {
    store(t->type, initial, 0, value);
    store(t->type, initial, 1, whole((int64_t)value.re + 1));
  } else {
    value.im = (double)random_between(r, -1, 1);
    store(type, initial, 0, value);
  }
}

void draw_initial(trial *t, sumac_view results) {
  rng *r = &t->random;
  if (!t->has_initial)
    return;
  sumac_type type = result_type(t->op, t->type);
  if (type <= LAST_TYPE && one_in(r, 2))
    type = is_kind(type, INTEGER) || one_in(r, 3)
               ? draw_integer_type(r)
               : (sumac_type)random_between(r, SUMAC_F16, SUMAC_F64);
  sumac_view shape = one_in(r, 2) ? results : (sumac_view){0};
  draw_strides(r, one_in(r, 2) ? LAYOUT_DENSE : LAYOUT_ANY, &shape);
  t->initial = trial_array(t, "initial", type, shape, false);
  for (int64_t i = 0; i < t->initial->span; i++)
    fill_initial(t, type, (char *)t->initial->lowest + (size_t)i * size_of(type));
}

array *draw_companion(trial *t, const char *name, sumac_type type, layout kind) {
  sumac_view view = t->x->local;
  if (one_in(&t->random, 2))
    draw_strides(&t->random, kind, &view);
  return trial_array(t, name, type, view, false);
}

static void plant(trial *t, array *a, number value) {
  array_set(a, draw_position(&t->random, count_of(&a->local)), value);
}

void plant_surprises(trial *t, array *a) {
  rng *r = &t->random;
  const int64_t count = count_of(&a->local);
  if (count == 0)
    return;
  const bool keeps_its_character =
      t->pattern == DATA_SCALED || t->pattern == DATA_LIMITS || t->pattern == DATA_OFFSET;
  const int64_t outliers = random_below(r, t->pattern == DATA_UNITS ? 24 : 4);
  for (int64_t i = 0; i < outliers && !keeps_its_character; i++)
    plant(t, a, draw_outlier(r, t->pattern, t->type));
  if (!is_kind(t->type, INEXACT))
    return;
  /* In a long array, one NaN that counts would leave the sum of all the rest unchecked. */
  const int64_t odds = count > 10000 ? 24 : 8;
  if (one_in(r, t->options.flags & SUMAC_SKIP_NAN ? 1 : odds)) {
    for (int64_t left = one_in(r, 4) ? draw_size(r, 1, 2 * count) : 2; left > 0; left--)
      plant(t, a, draw_nan(r, t->type));
  }
  for (int i = 0; i < 2 && is_kind(t->type, FLOAT) && one_in(r, i ? 2 : 2 * odds); i++)
    plant(t, a, real(one_in(r, 2) ? INFINITY : -INFINITY));
}

static bool may_repeat_elements(const array *a) { return a->span < count_of(&a->local); }

/* NaNs that only the mask keeps out. */
static void plant_behind_mask(trial *t) {
  const int64_t count = count_of(&t->x->local);
  for (int i = 0; i < 8 && count > 0 && !may_repeat_elements(t->x); i++) {
    const int64_t index = draw_position(&t->random, count);
    const sumac_view *mask = &t->mask->local;
    if (is_zero(load(mask->type, mask->data, offset_of(mask, index))))
      array_set(t->x, index, draw_nan(&t->random, t->type));
  }
}

static array *filled(trial *t, array *a) {
  fill(&t->random, t->pattern, t->type, a->lowest, a->span);
  plant_surprises(t, a);
  return a;
}

/* The bound on a variance's error is for weights that are not negative. */
static void drop_signs(array *a) {
  for (int64_t i = 0; i < a->span; i++) {
    const number weight = load(a->local.type, a->lowest, i);
    if (weight.re < 0)
      store(a->local.type, a->lowest, i, (number){-weight.re, 0, ~weight.bits});
  }
}

void draw_inputs(trial *t, sumac_view shape, layout kind, unsigned allowed) {
  rng *r = &t->random;
  const op_info *op = t->op;
  if (maybe(t, (allowed & MAY_SKIP_NAN) && is_kind(t->type, INEXACT)))
    t->options.flags = SUMAC_SKIP_NAN;
  if (maybe(t, (allowed & MAY_OFFSET_INDEX) && is_location(op)))
    t->options.first_index = draw_size(r, 1, INT64_C(1) << 40);
  if (op->traits & TAKES_DDOF)
    t->options.ddof = random_below(r, 3);
  t->has_initial =
      t->needs_initial || maybe(t, (allowed & MAY_START) && !(op->traits & NO_INITIAL));
  t->options.first_index += t->has_initial && is_location(op);
  if (maybe(t, allowed & MAY_CONVERT))
    t->out_type = draw_out_type(t);
  const bool is_weighted = maybe(t, (allowed & MAY_WEIGH) && takes_weights(op, t->type));
  t->pattern = draw_pattern(r, op, is_weighted, count_of(&shape) > 1 << 16);

  /* A factor that repeats could take a product beyond the range of the model. */
  if (t->pattern == DATA_UNITS && kind == LAYOUT_ANY && is_kind(t->type, INEXACT))
    kind = LAYOUT_DISTINCT;
  draw_strides(r, kind, &shape);
  t->x = filled(t, trial_array(t, "x", t->type, shape, false));
  if (op->traits & TAKES_Y)
    t->y = filled(t, draw_companion(t, "y", t->type, kind));
  if (is_weighted)
    t->weights = filled(t, draw_companion(t, "weights", t->type, kind));
  if (is_weighted && (op->traits & TAKES_DDOF))
    drop_signs(t->weights);
  if (maybe(t, allowed & MAY_MASK)) {
    t->mask = draw_companion(t, "mask", one_in(r, 2) ? SUMAC_U8 : draw_integer_type(r), kind);
    fill_mask(r, t->mask->local.type, t->mask->lowest, t->mask->span);
    if (is_kind(t->type, INEXACT))
      plant_behind_mask(t);
  }
}

sequence sequence_of(const trial *t, unsigned last_axes) {
  return (sequence){.type = t->type,
                    .mask_type = t->mask ? t->mask->local.type : SUMAC_NO_TYPE,
                    .x = array_elements(t->x, last_axes),
                    .y = t->y ? array_elements(t->y, last_axes) : NULL,
                    .weights = t->weights ? array_elements(t->weights, last_axes) : NULL,
                    .mask = t->mask ? array_elements(t->mask, last_axes) : NULL,
                    .skips_nan = t->options.flags & SUMAC_SKIP_NAN};
}

bool sequence_get(const sequence *s, int64_t i, number *x, number *y, number *weight) {
  if (s->mask && is_zero(load(s->mask_type, s->mask, i)))
    return false;
  *x = load(s->type, s->x, i);
  *y = s->y ? load(s->type, s->y, i) : whole(1);
  *weight = s->weights ? load(s->type, s->weights, i) : whole(1);
  return !(s->skips_nan && (is_nan(*x) || is_nan(*y) || is_nan(*weight)));
}

void feed(model *m, const sequence *s, int64_t begin, int64_t end, int64_t index) {
  for (int64_t i = begin; i < end; i++) {
    number x;
    number y;
    number weight;
    if (sequence_get(s, i, &x, &y, &weight))
      model_add(m, x, y, weight, index + (i - begin));
  }
}

void trial_model(const trial *t, model *m) {
  *m = (model){.op = t->op,
               .type = t->type,
               .out_type = t->out_type,
               .ddof = t->options.ddof,
               .skips_nan = t->options.flags & SUMAC_SKIP_NAN,
               .is_weighted = t->weights != NULL};
  if (t->initial && count_of(&t->initial->local) > 0) {
    m->initial = array_elements(t->initial, 0);
    m->initial_type = t->initial->local.type;
    m->has_many_initials = count_of(&t->initial->local) > 1;
  }
  model_create(m);
}

rhythm draw_rhythm(rng *r, int64_t n) {
  const int64_t length = draw_size(r, 1, n + 1);
  const int64_t tiny = random_between(r, 1, 8);
  const rhythm styles[] = {{.least = length, .most = length},
                           {.most = length},
                           {.most = tiny},
                           {.most = tiny, .giant = n / 2 + 1, .giant_odds = n / (2 * tiny) + 1}};
  return styles[random_below(r, COUNT_OF(styles))];
}

int64_t next_length(rng *r, const rhythm *style) {
  if (style->giant_odds && one_in(r, style->giant_odds))
    return style->giant;
  return style->least == style->most ? style->most : draw_size(r, style->least, style->most);
}

array *draw_offsets(trial *t, int64_t n, int64_t *segments) {
  rng *r = &t->random;
  const rhythm style = draw_rhythm(r, n);
  const int64_t most = n + 8;
  int64_t *offsets = guarded_take((size_t)(most + 1) * sizeof *offsets, false);
  offsets[0] = one_in(r, 4) ? draw_size(r, 0, n) : 0;
  const int64_t end = one_in(r, 4) ? n - draw_size(r, 0, n - offsets[0]) : n;
  int64_t count = 0;
  for (; count < most && (offsets[count] < end || one_in(r, 2)); count++) {
    const int64_t next = offsets[count] + next_length(r, &style);
    offsets[count + 1] = next < end ? next : end;
  }
  static const sumac_type OFFSET_TYPES[] = {SUMAC_I64, SUMAC_I32, SUMAC_U64, SUMAC_U32};
  const sumac_type type = OFFSET_TYPES[t->needs_pointers ? 0 : random_below(r, 4)];
  const sumac_view view = {.rank = 1, .extents = {count + 1}, .strides = {1}};
  array *a = trial_array(t, "offsets", type, view, false);
  for (int64_t i = 0; i <= count; i++)
    store(type, a->lowest, i, whole(offsets[i]));
  *segments = count;
  return a;
}
