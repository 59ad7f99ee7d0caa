#include "cases.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sumac/detail/numbers.h>

enum { MOST_ARRAYS = 64 };

static void *taken[MOST_ARRAYS], *sent_arrays[MOST_ARRAYS];
static int taken_count, sent_count;

void *take_bytes(size_t bytes) {
  assert_true(taken_count < MOST_ARRAYS);
  void *memory = taken[taken_count++] = malloc(bytes + 1);
  if (!memory)
    abort();
  return memset(memory, 0x5a, bytes);
}

sumac_view take_array(sumac_type type, int64_t rows, int64_t width) {
  void *data = take_bytes((size_t)(rows * (width ? width : 1)) * sumac_type_size(type));
  return sumac_row_major(data, type, width ? 2 : 1, (int64_t[]){rows, width});
}

void release_arrays(void) {
  while (taken_count > 0)
    free(taken[--taken_count]);
  while (sent_count > 0)
    assert_ok(sumac_free(NULL, sent_arrays[--sent_count]));
}

static size_t bytes_of(sumac_view view) {
  int64_t last = 0;
  for (int axis = 0; axis < view.rank; axis++) {
    if (view.extents[axis] == 0)
      return 0;
    last += (view.extents[axis] - 1) * view.strides[axis];
  }
  return (size_t)(last + 1) * sumac_type_size(view.type);
}

sumac_view send_array(sumac_view view) {
  if (!view.data)
    return view;
  assert_true(sent_count < MOST_ARRAYS);
  assert_ok(sumac_alloc(NULL, bytes_of(view), &sent_arrays[sent_count]));
  assert_ok(sumac_copy(NULL, sent_arrays[sent_count], view.data, bytes_of(view)));
  view.data = sent_arrays[sent_count++];
  return view;
}

void fetch_array(sumac_view view, sumac_view sent) {
  if (sent.data != view.data)
    assert_ok(sumac_copy(NULL, view.data, sent.data, bytes_of(view)));
}

void *element_of(sumac_view view, int64_t row, int64_t column) {
  const int64_t at =
      (view.rank > 0 ? row * view.strides[0] : 0) + (view.rank > 1 ? column * view.strides[1] : 0);
  return (char *)view.data + at * (int64_t)sumac_type_size(view.type);
}

static bool is_integer(sumac_type type) { return type >= SUMAC_I8 && type <= SUMAC_U64; }

int64_t integer_at(const void *element, sumac_type type) {
  uint64_t bits = 0;
  const int spare = 64 - 8 * (int)sumac_type_size(type);
  memcpy(&bits, element, sumac_type_size(type));
  return type <= SUMAC_I64 ? (int64_t)(bits << spare) >> spare : (int64_t)bits;
}

static double real_of_half(uint16_t bits, int fraction_bits) {
  const int full = 0x7fff >> fraction_bits, field = bits >> fraction_bits & full;
  const int fraction = bits & ((1 << fraction_bits) - 1);
  const double size = field == full ? (fraction ? NAN : INFINITY)
                                    : ldexp(fraction + (field ? 1 << fraction_bits : 0),
                                            (field ? field : 1) - full / 2 - fraction_bits);
  return bits >> 15 ? -size : size;
}

double real_at(const void *element, sumac_type type, int part) {
  if (type == SUMAC_CF32 || (type == SUMAC_F32 && part == 0))
    return ((const float *)element)[part];
  if (type == SUMAC_CF64 || (type == SUMAC_F64 && part == 0))
    return ((const double *)element)[part];
  if (part > 0)
    return 0;
  if (!is_integer(type))
    return real_of_half(*(const uint16_t *)element, type == SUMAC_F16 ? 10 : 7);
  return type == SUMAC_U64 ? (double)*(const uint64_t *)element : (double)integer_at(element, type);
}

void set_real(void *element, sumac_type type, double value) {
  if (type == SUMAC_F32)
    *(float *)element = (float)value;
  else if (type == SUMAC_F64)
    *(double *)element = value;
  else if (type == SUMAC_F16)
    *(sumac_f16 *)element = sumac_f16_of_float((float)value);
  else if (type == SUMAC_BF16)
    *(sumac_bf16 *)element = sumac_bf16_of_float((float)value);
  else
    memcpy(element, &(int64_t){(int64_t)value}, sumac_type_size(type));
}

static int exponent_bits_of(sumac_type type) {
  return type == SUMAC_F16 ? 5 : type == SUMAC_F64 || type == SUMAC_CF64 ? 11 : 8;
}

struct spread draw_spread(rng *r, sumac_type type) {
  static const int reaches[] = {0, 1, 8, 25, 25, 37, 38, 39, 90, 2100};
  const int full = (1 << exponent_bits_of(type)) - 1;
  return (struct spread){one_in(r, 4) ? (int)random_below(r, full) : full / 2,
                         reaches[random_below(r, COUNT_OF(reaches))],
                         one_in(r, 4) ? (int)random_between(r, 2, 200) : 0};
}

/* Few bits make ties, both for the extremes and in rounding. */
static uint64_t draw_float(rng *r, struct spread spread, int exponent_bits, int fraction_bits) {
  const int64_t full = (1 << exponent_bits) - 1;
  int64_t field = spread.middle + random_between(r, -spread.reach, spread.reach);
  field = field < 0 ? -field % full : field % full;
  uint64_t fraction = random_bits(r) >> (64 - fraction_bits);
  fraction &= spread.reach % 2 ? (uint64_t)3 << (fraction_bits - 2) | 1 : UINT64_MAX;
  if (spread.special_one_in && one_in(r, spread.special_one_in)) {
    field = one_in(r, 2) ? full : 0;
    fraction = field && one_in(r, 2) ? (uint64_t)1 << (fraction_bits - 1) : 0;
  }
  return (random_bits(r) & 1) << (exponent_bits + fraction_bits) |
         (uint64_t)field << fraction_bits | fraction;
}

void fill_array(rng *r, sumac_view view, struct spread spread) {
  const int parts = view.type >= SUMAC_CF32 ? 2 : 1, size = (int)sumac_type_size(view.type) / parts;
  const int exponent_bits = exponent_bits_of(view.type);
  const size_t count = bytes_of(view) / (size_t)size;
  for (size_t i = 0; i < count; i++) {
    const uint64_t bits =
        !is_integer(view.type) ? draw_float(r, spread, exponent_bits, 8 * size - 1 - exponent_bits)
        : spread.reach < 30    ? (uint64_t)random_between(r, -spread.reach, spread.reach)
                               : random_bits(r);
    memcpy((char *)view.data + i * (size_t)size, &bits, (size_t)size);
  }
}

void fill_indices(rng *r, sumac_view indices, int64_t bins) {
  const int style = (int)random_below(r, 6);
  const int64_t n = indices.extents[0], favourite = random_below(r, bins);
  for (int64_t i = 0; i < n; i++) {
    const int64_t bin = style == 0                   ? favourite
                        : style == 1                 ? i * bins / n
                        : style == 2                 ? (i * bins / n + random_below(r, 8)) % bins
                        : style == 3 && one_in(r, 2) ? favourite
                                                     : random_below(r, bins);
    set_real(element_of(indices, i, 0), indices.type, (double)bin);
  }
}

static int64_t log_uniform(rng *r, int64_t most) {
  return (int64_t)exp(random_unit(r) * log((double)most + 1));
}

/* Dense, with gaps, or with its rows' elements far apart. */
static sumac_view lay_out(rng *r, sumac_type type, int64_t rows, int64_t width) {
  const int64_t step = one_in(r, 5) ? 2 : 1;
  sumac_view view = take_array(type, rows * step, width);
  view.extents[0] = rows;
  view.strides[0] *= step;
  if (width && one_in(r, 3)) {
    view.strides[0] = step;
    view.strides[1] = rows * step;
  }
  return view;
}

static sumac_view draw_like(rng *r, const struct bin_case *c, sumac_type type,
                            struct spread spread) {
  const sumac_view view = lay_out(r, type, c->n, c->width);
  fill_array(r, view, spread);
  return view;
}

/* The second half of the rows takes back most of the first, so that low bits decide the sums. */
static void cancel(rng *r, const struct bin_case *c) {
  const sumac_view views[] = {c->indices, c->options.y, c->options.weights, c->options.mask, c->x};
  const size_t size = sumac_type_size(c->x.type);
  for (int64_t i = 0; i < c->n / 2; i++) {
    if (one_in(r, 1 + c->n / c->bins))
      continue;
    for (int64_t column = 0; column < (c->width ? c->width : 1); column++) {
      for (int v = 0; v < COUNT_OF(views); v++)
        if (views[v].data)
          memcpy(element_of(views[v], c->n - 1 - i, column), element_of(views[v], i, column),
                 sumac_type_size(views[v].type));
      ((uint8_t *)element_of(c->x, c->n - 1 - i, column))[size - 1] ^= 0x80;
    }
  }
}

static bool is_among(sumac_builtin op, const sumac_builtin *ops) {
  while (*ops && *ops != op)
    ops++;
  return *ops;
}

#define IS_AMONG(op, ...) is_among(op, (const sumac_builtin[]){__VA_ARGS__, (sumac_builtin)0})

static void draw_operator(rng *r, struct bin_case *c, sumac_type *type) {
  for (;;) {
    c->op = one_in(r, 3) ? SUMAC_BUILTIN_SUM : (sumac_builtin)random_between(r, 1, 30);
    *type = (sumac_type)(one_in(r, 3) ? random_between(r, SUMAC_F32, SUMAC_F64)
                                      : random_between(r, SUMAC_F16, SUMAC_CF64));
    const bool is_refused =
        IS_AMONG(c->op, SUMAC_BUILTIN_PROD, SUMAC_BUILTIN_NRM2, SUMAC_BUILTIN_VARIANCE,
                 SUMAC_BUILTIN_STATISTICS, SUMAC_BUILTIN_DISTANCE_L1, SUMAC_BUILTIN_DISTANCE_SQ,
                 SUMAC_BUILTIN_DISTANCE_MAX) ||
        (*type >= SUMAC_CF32 && IS_AMONG(c->op, SUMAC_BUILTIN_ABSMAX, SUMAC_BUILTIN_ARGABSMAX,
                                         SUMAC_BUILTIN_ASUM, SUMAC_BUILTIN_SUMSQ));
    if (!is_refused && sumac_result_type(sumac_builtin_op(c->op), *type))
      return;
  }
}

static sumac_type draw_kin(rng *r, sumac_type type) {
  if (type > SUMAC_STRUCT_BASE || !one_in(r, 3))
    return type;
  return (sumac_type)(type <= SUMAC_F64  ? random_between(r, SUMAC_F32, SUMAC_F64)
                      : is_integer(type) ? random_between(r, SUMAC_I8, SUMAC_U64)
                                         : random_between(r, SUMAC_CF32, SUMAC_CF64));
}

static void draw_results(rng *r, struct bin_case *c, struct spread spread) {
  const sumac_type own = sumac_result_type(sumac_builtin_op(c->op), c->x.type);
  const bool locates = c->op >= SUMAC_BUILTIN_ARGMIN && c->op <= SUMAC_BUILTIN_ARGABSMAX;
  sumac_type out = locates && one_in(r, 3) ? SUMAC_I64 : draw_kin(r, own);
  if (own == SUMAC_F32 && c->x.type < SUMAC_F32 && one_in(r, 2))
    out = c->x.type;
  c->out = lay_out(r, out, c->bins, c->width);
  c->options.first_index = locates ? random_between(r, 1, 1000) : 0;
  if (c->op == SUMAC_BUILTIN_MEAN || !one_in(r, 3))
    return;
  const bool is_in_place = one_in(r, 3) && !(locates && out == SUMAC_I64);
  sumac_view *initial = &c->options.initial;
  *initial = is_in_place ? c->out : lay_out(r, draw_kin(r, own), c->bins, c->width);
  const sumac_type value = own > SUMAC_STRUCT_BASE ? own >> 24 & 15 : initial->type;
  const int64_t count = (int64_t)(bytes_of(*initial) / sumac_type_size(value));
  fill_array(r, sumac_vector(initial->data, value, count),
             exponent_bits_of(value) == exponent_bits_of(c->x.type) ? spread
                                                                    : draw_spread(r, value));
  /* A size is not negative. */
  for (int64_t i = 0; value <= SUMAC_F64 && i < count; i++)
    if (IS_AMONG(c->op, SUMAC_BUILTIN_ABSMAX, SUMAC_BUILTIN_ARGABSMAX))
      ((uint8_t *)initial->data)[(size_t)(i + 1) * sumac_type_size(value) - 1] &= 0x7f;
  for (int64_t i = 0; locates && i < c->bins * (c->width ? c->width : 1); i++)
    *(int64_t *)element_of(*initial, i % c->bins, i / c->bins) = one_in(r, 2) ? 0 : INT64_MAX / 2;
  /* Both ends of a range are one value, so that they are in order. */
  for (int64_t i = 0; c->op == SUMAC_BUILTIN_MINMAX && i < count; i += 2)
    memcpy((char *)initial->data + (size_t)(i + 1) * sumac_type_size(value),
           (char *)initial->data + (size_t)i * sumac_type_size(value), sumac_type_size(value));
  if (!is_in_place && one_in(r, 2))
    *initial = sumac_scalar(initial->data, initial->type);
}

struct bin_case draw_bin_case(rng *r, int64_t most_elements, int64_t most_bins) {
  struct bin_case c = {.width = one_in(r, 4) ? log_uniform(r, one_in(r, 4) ? 100 : 4) : 0};
  sumac_type type;
  draw_operator(r, &c, &type);
  const int64_t row = c.width ? c.width : 1;
  c.n = (log_uniform(r, most_elements) - 1) / row;
  c.bins = (log_uniform(r, most_bins) - 1) / row + 1;
  const struct spread spread = draw_spread(r, type);
  c.x = draw_like(r, &c, type, spread);
  const bool is_dot =
      IS_AMONG(c.op, SUMAC_BUILTIN_DOT, SUMAC_BUILTIN_DOTC, SUMAC_BUILTIN_EXACT_DOT);
  if (is_dot)
    c.options.y = draw_like(r, &c, type, spread);
  if (one_in(r, 4) &&
      (c.op >= SUMAC_BUILTIN_EXACT_SUM || IS_AMONG(c.op, SUMAC_BUILTIN_SUM, SUMAC_BUILTIN_DOT,
                                                   SUMAC_BUILTIN_ASUM, SUMAC_BUILTIN_SUMSQ)))
    c.options.weights = draw_like(r, &c, type, spread);
  if (one_in(r, 4))
    c.options.mask = draw_like(r, &c, (sumac_type)random_between(r, SUMAC_I8, SUMAC_U64),
                               (struct spread){.reach = 1});
  c.options.flags = one_in(r, 3) ? SUMAC_SKIP_NAN : 0;
  sumac_type index_type =
      one_in(r, 2) ? SUMAC_I32 : (sumac_type)random_between(r, SUMAC_I8, SUMAC_U64);
  if (sumac_type_size(index_type) < 4 && c.bins > 1 << (8 * sumac_type_size(index_type) - 1))
    index_type = SUMAC_I64;
  c.indices = lay_out(r, index_type, c.n, 0);
  fill_indices(r, c.indices, c.bins);
  if (one_in(r, 2))
    cancel(r, &c);
  draw_results(r, &c, spread);
  return c;
}
