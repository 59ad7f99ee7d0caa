#include "trial.h"

#include "support/device.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FRACTIONS = 300, UNWRITTEN = 0xa5 };

struct array {
  sumac_view view;
  char *memory;
  size_t bytes;
  mirror mirror;
};

/* Axes lie in any order. Unless it is dense they may also run backwards, and have gaps. */
static struct array draw_array(rng *r, sumac_type type, int rank, const int64_t *extents,
                               bool is_dense) {
  int order[SUMAC_MAX_RANK] = {0};
  for (int axis = 0; axis < rank; axis++) {
    const int64_t other = random_below(r, axis + 1);
    order[axis] = order[other];
    order[other] = axis;
  }
  int64_t strides[SUMAC_MAX_RANK], span = 1, origin = random_below(r, 4);
  for (int i = 0; i < rank; i++) {
    const int64_t extent = extents[order[i]] ? extents[order[i]] : 1;
    const bool is_reversed = !is_dense && one_in(r, 5);
    span += !is_dense && one_in(r, 4);
    strides[order[i]] = is_reversed ? -span : span;
    origin += is_reversed ? span * (extent - 1) : 0;
    span *= extent;
  }
  const size_t size = sumac_type_size(type);
  struct array array = {.bytes = (size_t)(span + 3) * size};
  array.memory = malloc(array.bytes);
  assert_non_null(array.memory);
  memset(array.memory, UNWRITTEN, array.bytes);
  array.view = sumac_strided(array.memory + (size_t)origin * size, type, rank, extents, strides);
  return array;
}

/* Element `number` of the given axes, in logical order, from `data` on. */
static char *seek(const sumac_view *view, void *data, unsigned axes, int64_t number) {
  int64_t offset = 0;
  for (int axis = view->rank - 1; axis >= 0 && number > 0; axis--)
    if (axes >> axis & 1) {
      offset += number % view->extents[axis] * view->strides[axis];
      number /= view->extents[axis];
    }
  return (char *)data + offset * (int64_t)sumac_type_size(view->type);
}

static int64_t count_points(const sumac_view *view, unsigned axes) {
  int64_t count = 1;
  for (int axis = 0; axis < view->rank; axis++)
    count *= axes >> axis & 1 ? view->extents[axis] : 1;
  return count;
}

enum kind { ANY_BITS, UNIFORM, CENTRED, RISING, FEW_VALUES, CLOSE_BITS, SPECIAL, KINDS };

static void draw_elements(rng *r, const sumac_view *x, bool has_nans) {
  static const double specials[] = {0, -0.0, INFINITY, -INFINITY, 1, 0x1p1023, -0x1p1023};
  const enum kind kind = (enum kind)random_below(r, KINDS);
  const bool is_float = is_float_type(x->type);
  const int64_t count = count_points(x, ~0U), values = random_between(r, 1, 3);
  const int64_t nan_odds = one_in(r, 2) ? 4 : count / 2 + 1;
  const uint64_t base = random_bits(r), varying = random_bits(r) >> random_below(r, 64);
  for (int64_t i = 0; i < count; i++) {
    char *element = seek(x, x->data, ~0U, i);
    const uint64_t noise = random_bits(r);
    const uint64_t bits = kind == FEW_VALUES   ? base * (noise % (uint64_t)values + 1)
                          : kind == CLOSE_BITS ? base ^ (noise & varying)
                          : kind == SPECIAL    ? (UINT64_MAX >> (noise & 1)) + (noise >> 63)
                                               : noise;
    memcpy(element, &bits, sumac_type_size(x->type));
    if (kind == UNIFORM || kind == CENTRED)
      write_number(element, x->type, (random_unit(r) - (kind == CENTRED) * 0.5) * 1000);
    else if (kind == RISING)
      write_number(element, x->type, (long double)i / (is_float ? 64 : 1));
    else if (kind == SPECIAL && is_float)
      write_number(element, x->type, specials[noise % COUNT_OF(specials)]);
    if (is_float && has_nans && one_in(r, nan_odds))
      write_number(element, x->type, noise & 1 ? NAN : -NAN);
    else if (is_float && !has_nans && isnan(read_number(element, x->type)))
      write_number(element, x->type, 0);
  }
}

static void draw_mask(rng *r, const sumac_view *mask) {
  const double kept = (const double[]){0.5, 0.95, 0.02, 0}[random_below(r, 4)];
  const int64_t count = count_points(mask, ~0U), bits = 8 * (int64_t)sumac_type_size(mask->type);
  for (int64_t i = 0; i < count; i++) {
    const uint64_t flag = (uint64_t)(random_unit(r) < kept) << random_below(r, bits);
    memcpy(seek(mask, mask->data, ~0U, i), &flag, (size_t)bits / 8);
  }
}

static int draw_fractions(rng *r, int count, int64_t length, double *fractions) {
  count = count ? count : (int)(one_in(r, 2) ? 1 : random_between(r, 2, one_in(r, 4) ? 40 : 6));
  for (int i = 0; i < count; i++) {
    const int64_t last = length > 1 ? length - 1 : 1;
    const double choices[] = {random_unit(r), random_unit(r), (double)random_below(r, 3) / 2,
                              (double)random_between(r, 0, last) / (double)last,
                              i ? fractions[i - 1] * (1 - 0x1p-20) : 0.5};
    fractions[i] = choices[random_below(r, COUNT_OF(choices))];
  }
  return count;
}

/* Deals the lines and their length to some axes each, and gives the set of the reduced ones. */
static unsigned draw_extents(rng *r, struct trial trial, int *rank, int64_t *extents) {
  int64_t left[2] = {trial.lines, trial.length};
  int axes_left[2] = {1, 1};
  for (int side = 0; side < 2 && !trial.is_plain; side++)
    axes_left[side] = left[0] == 1 && side == 0 ? 0 : (int)(1 + random_below(r, 5) / 2);
  unsigned reduced = 0;
  for (*rank = 0; axes_left[0] + axes_left[1] > 0; ++*rank) {
    const int side = !axes_left[0] || (axes_left[1] && one_in(r, 2));
    const int64_t most = left[side] < 2 ? 1 : left[side] < 9 ? left[side] : 9;
    extents[*rank] = --axes_left[side] ? random_between(r, 1, most) : left[side];
    left[side] /= extents[*rank] ? extents[*rank] : 1;
    reduced |= (unsigned)side << *rank;
  }
  return reduced;
}

/* Most operands are on the device under test. */
static void send(rng *r, struct array *array) {
  if (array->memory && !one_in(r, 5))
    array->mirror = mirror_begin(array->memory, array->bytes);
}

static void release(struct array *array) {
  mirror_end(&array->mirror);
  free(array->memory);
}

struct call {
  struct array x, mask, out;
  unsigned reduced;
  sumac_options options;
  int count;
  double fractions[MOST_FRACTIONS];
};

static void draw_call(rng *r, struct trial trial, struct call *call) {
  static const sumac_type types[] = {SUMAC_F16, SUMAC_BF16, SUMAC_F32, SUMAC_F64, SUMAC_F32,
                                     SUMAC_F64, SUMAC_I8,   SUMAC_I16, SUMAC_I32, SUMAC_I64,
                                     SUMAC_U8,  SUMAC_U16,  SUMAC_U32, SUMAC_U64};
  const sumac_type type = trial.type ? trial.type : types[random_below(r, COUNT_OF(types))];
  int rank, out_rank = 1;
  int64_t extents[SUMAC_MAX_RANK], out_extents[SUMAC_MAX_RANK];
  call->reduced = draw_extents(r, trial, &rank, extents);
  call->x = draw_array(r, type, rank, extents, trial.is_plain || one_in(r, 3));
  sumac_options *options = &call->options;
  options->flags = (const uint32_t[]){0, 0, SUMAC_LOWER, SUMAC_HIGHER}[random_below(r, 4)];
  const bool keeps_type = (options->flags || is_float_type(type)) && one_in(r, 2);
  options->flags |= one_in(r, 3) ? SUMAC_SKIP_NAN : 0;
  draw_elements(r, &call->x.view, options->flags & SUMAC_SKIP_NAN || one_in(r, 8));
  if (one_in(r, 4)) {
    call->mask = draw_array(r, SUMAC_I8 + (int)random_below(r, 8), rank, extents, one_in(r, 2));
    options->mask = call->mask.view;
    draw_mask(r, &options->mask);
  }
  out_extents[0] = call->count = draw_fractions(
      r, trial.fractions, count_points(&call->x.view, call->reduced), call->fractions);
  for (int axis = 0; axis < rank; axis++)
    if (call->reduced >> axis & 1)
      options->axes[options->axis_count++] = axis;
    else
      out_extents[out_rank++] = extents[axis];
  const sumac_type out_type = keeps_type ? type : types[random_below(r, 6)];
  call->out = draw_array(r, out_type, out_rank, out_extents, one_in(r, 2));
}

/* Checks the line's results, and then puts back what was there before. */
static void check_line(const struct call *call, uint64_t seed, int64_t line, long double *numbers) {
  const sumac_view *x = &call->x.view, *mask = &call->mask.view, *out = &call->out.view;
  char *elements = seek(x, x->data, ~call->reduced, line);
  char *flags = mask->data ? seek(mask, mask->data, ~call->reduced, line) : NULL;
  int64_t count = 0;
  for (int64_t i = 0, length = count_points(x, call->reduced); i < length; i++)
    if (!flags || read_number(seek(mask, flags, call->reduced, i), mask->type) != 0)
      numbers[count++] = read_number(seek(x, elements, call->reduced, i), x->type);
  sort_numbers(numbers, count);
  for (int i = 0; i < call->count; i++) {
    char *result = seek(out, seek(out, out->data, ~1U, line), 1, i);
    union {
      double f64;
      float f32;
    } rounded;
    write_number(&rounded, out->type,
                 quantile_of(numbers, count, call->fractions[i], call->options.flags));
    const long double wanted = read_number(&rounded, out->type);
    const long double got = read_number(result, out->type);
    if (isnan(wanted) ? !isnan(got) : memcmp(result, &rounded, sumac_type_size(out->type)) != 0)
      fail_msg("seed %llu, %s, line %lld of %lld elements, fraction %a: %La and not %La",
               (unsigned long long)seed, sumac_type_name(x->type), (long long)line,
               (long long)count, call->fractions[i], got, wanted);
    memset(result, UNWRITTEN, sumac_type_size(out->type));
  }
}

void run_trial(struct trial trial) {
  rng r = {trial.seed};
  struct call call = {0};
  draw_call(&r, trial, &call);
  char *before = malloc(call.x.bytes);
  long double *numbers = malloc((size_t)(trial.length + 1) * sizeof *numbers);
  assert_true(before && numbers);
  memcpy(before, call.x.memory, call.x.bytes);
  send(&r, &call.x);
  send(&r, &call.mask);
  send(&r, &call.out);
  double copied[MOST_FRACTIONS];
  memcpy(copied, call.fractions, sizeof copied);
  assert_ok(
      sumac_quantiles(trial.q, call.x.view, copied, call.count, call.out.view, &call.options));
  memset(copied, 0, sizeof copied);
  assert_ok(sumac_queue_wait(trial.q));
  mirror_fetch(&call.x.mirror);
  mirror_fetch(&call.out.mirror);
  assert_int_equal(memcmp(before, call.x.memory, call.x.bytes), 0);
  for (int64_t line = 0; line < count_points(&call.x.view, ~call.reduced); line++)
    check_line(&call, trial.seed, line, numbers);
  for (size_t i = 0; i < call.out.bytes; i++)
    if ((unsigned char)call.out.memory[i] != UNWRITTEN)
      fail_msg("seed %llu: a byte between the results changed", (unsigned long long)trial.seed);
  free(before);
  free(numbers);
  release(&call.x);
  release(&call.mask);
  release(&call.out);
}
