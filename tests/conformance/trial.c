#include "trial.h"

#include "queues.h"
#include "support/device.h"
#include "support/fp_mode.h"
#include "support/guarded.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

void trial_begin(trial *t) {
  t->random = (rng){t->seed};
  t->is_plain = one_in(&t->random, 2);
  t->is_aligned = one_in(&t->random, 3);
  t->out_type = result_type(t->op, t->type);
  t->options.size = sizeof t->options;
}

void trial_end(trial *t) {
  for (int i = 0; i < t->array_count; i++)
    array_destroy(&t->arrays[i]);
  guarded_release_all();
}

static void print_list(const char *name, const int64_t *values, int count) {
  print_error(" %s (", name);
  for (int i = 0; i < count; i++)
    print_error("%s%" PRId64, i ? ", " : "", values[i]);
  print_error(")");
}

static const char *name_of(sumac_type type) {
  return type > LAST_TYPE ? "struct" : TYPES[type].name;
}

void trial_describe(const trial *t) {
  const sumac_options *o = &t->options;
  print_error("%s, TEST_CASE=%" PRId64 ", seed %#" PRIx64 ": %s %s to %s, %s data %s\n", t->test,
              t->number, t->seed, t->op->name, name_of(t->type), name_of(t->out_type),
              PATTERN_NAMES[t->pattern], t->note);
  print_error("    flags %u, ddof %" PRId64 ", first_index %" PRId64 ", fp mode %d, %s, axes",
              o->flags, o->ddof, o->first_index, t->fp_mode, name_of_queue(t));
  for (int i = 0; i < o->axis_count; i++)
    print_error(" %d", o->axes[i]);
  print_error("\n");
  for (const array *a = t->arrays; a < t->arrays + t->array_count; a++) {
    print_error("    %s: %s", a->name, name_of(a->local.type));
    print_list("extents", a->local.extents, a->local.rank);
    print_list("strides", a->local.strides, a->local.rank);
    print_error(", %s, address %d mod 64\n", PLACEMENT_NAMES[a->placement],
                (int)((uintptr_t)a->local.data % 64));
  }
}

void trial_fail(trial *t, const char *format, ...) {
  if (t->has_failed)
    return;
  t->has_failed = true;
  char text[512];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  print_error("FAILED %s %s: %s\n  in ", t->op->name, name_of(t->type), text);
  trial_describe(t);
}

static placement draw_placement(trial *t) {
  rng *r = &t->random;
  bool is_on_device = one_in(r, 2);
  if (t->policy == ALL_ON_HOST || t->policy == ALL_ON_DEVICE)
    is_on_device = t->policy == ALL_ON_DEVICE;
  if (t->policy == MAIN_INPUT_ELSEWHERE && t->array_count == 1)
    is_on_device = !backend_is_device();
  const bool is_stated = one_in(r, is_on_device ? 2 : 8) && !t->needs_pointers;
  if (!is_on_device)
    return is_stated ? PLACE_STATED_HOST : PLACE_HOST;
  return is_stated                            ? PLACE_STATED_DEVICE
         : one_in(r, 2) || !devices_can_map() ? PLACE_ALLOCATED
                                              : PLACE_MAPPED;
}

static position draw_array_position(trial *t, size_t alignment) {
  rng *r = &t->random;
  position where = {.at_end = !t->is_aligned && one_in(r, 2)};
  if (!t->is_aligned && !where.at_end)
    where.gap = (size_t)random_below(r, 64) / alignment * alignment;
  const bool may_be_device = backend_is_device() || t->policy != ALL_ON_HOST;
  where.gap += (size_t)t->shift * (may_be_device ? 16 : alignment);
  return where;
}

array *trial_array(trial *t, const char *name, sumac_type type, sumac_view view, bool is_output) {
  assert_true(t->array_count < MAX_ARRAYS);
  array *a = &t->arrays[t->array_count++];
  *a = (array){.name = name, .local = view, .is_output = is_output};
  a->local.type = type;
  a->placement = draw_placement(t);
  array_create(a, draw_array_position(t, result_alignment(t->op, t->type, type)));
  return a;
}

array *trial_output(trial *t, const char *name, sumac_type type, sumac_view shape, layout kind) {
  draw_strides(&t->random, one_in(&t->random, 2) ? LAYOUT_DENSE : kind, &shape);
  return trial_array(t, name, type, shape, true);
}

const sumac_options *trial_start(trial *t) {
  for (int i = 0; i < t->array_count; i++)
    array_send(&t->arrays[i]);
  begin_on_queue(t);

  t->lent = t->options;
  if (t->y)
    t->lent.y = t->y->view;
  if (t->weights)
    t->lent.weights = t->weights->view;
  if (t->mask)
    t->lent.mask = t->mask->view;
  if (t->initial)
    t->lent.initial = t->initial->view;
  t->fp_mode = (int)random_below(&t->random, FP_MODE_COUNT);
  set_fp_mode(t->fp_mode);
  return &t->lent;
}

bool trial_wait(trial *t, sumac_status status) {
  memset(&t->lent, POISON, sizeof t->lent);
  status = end_on_queue(t, status);
  if (!leave_fp_mode(t->fp_mode))
    trial_fail(t, "the caller's floating-point mode changed");
  if (t->is_left_out)
    return false;
  if (status != SUMAC_OK)
    trial_fail(t, "%s: %s", sumac_status_name(status), sumac_last_error());
  for (array *a = t->arrays; a < t->arrays + t->array_count; a++)
    if (a->is_output && !array_fetch(a))
      trial_fail(t, "the host copy of the mapped %s was written", a->name);
  return !t->has_failed;
}

void check_rest_unwritten(trial *t, array *out, int64_t count) {
  sumac_view written = out->local;
  if (count < count_of(&written))
    written.extents[0] = count;
  paint(&written, UNWRITTEN);
  if (!is_filled_with(out->block, out->bytes, UNWRITTEN))
    trial_fail(t, "memory outside the results in %s was written", out->name);
}

void check_field(trial *t, const field *f, const void *result, const char *name, int64_t index) {
  const char *member = (const char *)result + f->offset;
  uint64_t words[2] = {0};
  memcpy(words, member, size_of(f->type));
  t->digest = ((t->digest + words[0]) * 0x9e3779b97f4a7c15U >> 1) + words[1] + t->digest;
  const number got = load(f->type, member, 0);
  if (field_accepts(f, got))
    return;
  if (is_kind(f->type, INTEGER))
    trial_fail(t, "%s[%" PRId64 "] %s is %" PRId64 ", not %" PRId64, name, index, f->name,
               (int64_t)got.bits, (int64_t)narrow(f->type, f->value).bits);
  else
    trial_fail(t, "%s[%" PRId64 "] %s is (%.17g, %.17g), not (%.17g, %.17g) within %.3g", name,
               index, f->name, got.re, got.im, f->value.re, f->value.im, f->tolerance);
}

void check_result(trial *t, const model *m, const void *results, const char *name, int64_t index) {
  field fields[MAX_FIELDS];
  const int count = model_fields(m, fields);
  const char *result = (const char *)results + (size_t)index * size_of(m->out_type);
  for (int i = 0; i < count; i++)
    check_field(t, &fields[i], result, name, index);
}
