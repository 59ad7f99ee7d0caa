/* Top-k on orders of data that defeat a threshold, at the sizes where the method changes. */
#include "support/harness.h"
#include "support/random.h"

#include <inttypes.h>
#include <stdlib.h>

enum pattern { SHUFFLED, RISING, FALLING, CONSTANT, RARE_ONES, RISING_COLUMN, PATTERNS };
enum masking { UNMASKED, HALF_MASKED, FEWER_THAN_K, MASKINGS };

typedef struct shape {
  int64_t lines, length, k;
  bool is_across; /* the lines are the columns of a row-major array */
} shape;

typedef struct ranked {
  int64_t value, index;
} ranked;

typedef struct example {
  shape shape;
  sumac_type type;
  enum pattern pattern;
  enum masking masking;
  bool is_top;
  int lead; /* elements between an aligned address and the first one */
} example;

/* Below 2^24, so that every value is exact in f32. */
static int64_t draw_value(rng *r, enum pattern pattern, int64_t i, int64_t length) {
  switch (pattern) {
  case SHUFFLED:
    return random_below(r, 1 << 24);
  case RISING:
    return i;
  case FALLING:
    return length - i;
  case CONSTANT:
    return 7;
  case RARE_ONES:
    return one_in(r, 3000);
  default: /* a few threads of any grid own all the large elements */
    return i % 128 < 4 ? 2 + i : random_below(r, 2);
  }
}

/* Gives the value as the type holds it. */
static int64_t store_value(sumac_type type, void *array, int64_t at, int64_t value) {
  switch (type) {
  case SUMAC_F32:
    return (int64_t)(((float *)array)[at] = (float)value);
  case SUMAC_F64:
    return (int64_t)(((double *)array)[at] = (double)value);
  case SUMAC_U8:
    return ((uint8_t *)array)[at] = (uint8_t)value;
  default:
    return ((int16_t *)array)[at] = (int16_t)value;
  }
}

static int best_first(const void *left, const void *right) {
  const ranked *a = left;
  const ranked *b = right;
  if (a->value != b->value)
    return a->value > b->value ? -1 : 1;
  return a->index < b->index ? -1 : 1;
}

/* Fills x and the mask, and writes the k indices of each line that a full sort gives. */
static void make_lines(rng *r, const example *e, void *x, uint8_t *mask, int64_t *expected) {
  const shape *s = &e->shape;
  ranked *line = test_malloc((size_t)s->length * sizeof *line);
  for (int64_t number = 0; number < s->lines; number++) {
    int64_t count = 0;
    for (int64_t i = 0; i < s->length; i++) {
      const int64_t at = s->is_across ? i * s->lines + number : number * s->length + i;
      const int64_t sign = e->is_top ? 1 : -1;
      const int64_t value =
          sign * store_value(e->type, x, at, sign * draw_value(r, e->pattern, i, s->length));
      mask[at] =
          e->masking == UNMASKED || one_in(r, e->masking == HALF_MASKED ? 2 : 2 * s->length / s->k);
      if (mask[at])
        line[count++] = (ranked){value, i};
    }
    qsort(line, (size_t)count, sizeof *line, best_first);
    for (int64_t slot = 0; slot < s->k; slot++)
      expected[number * s->k + slot] = slot < count ? line[slot].index : -1;
  }
  test_free(line);
}

/* A copy where the executor reads it in place. */
static void *place_copy(const void *host, size_t bytes, size_t lead) {
  void *copy = NULL;
  assert_ok(sumac_alloc(NULL, lead + bytes, &copy));
  assert_ok(sumac_copy(NULL, (char *)copy + lead, host, bytes));
  return copy;
}

static sumac_view view_of_lines(const shape *s, const void *data, sumac_type type) {
  const int64_t extents[] = {s->lines, s->length};
  return (s->is_across ? sumac_column_major : sumac_row_major)(data, type, 2, extents);
}

static void check_example(rng *r, const example *e) {
  const shape *s = &e->shape;
  const size_t count = (size_t)(s->lines * s->length), slots = (size_t)(s->lines * s->k);
  const size_t size = sumac_type_size(e->type), lead = (size_t)e->lead * size;
  void *x = test_malloc(count * size);
  uint8_t *mask = test_malloc(count);
  int64_t *expected = test_malloc(2 * slots * sizeof *expected), *found = expected + slots;
  make_lines(r, e, x, mask, expected);

  char *placed_x = place_copy(x, count * size, lead);
  void *placed_mask = place_copy(mask, count, 0);
  const sumac_view none = {0};
  assert_ok((e->is_top ? sumac_top_k : sumac_bottom_k)(
      NULL, view_of_lines(s, placed_x + lead, e->type), s->k, none,
      SUMAC_ARRAY(found, s->lines, s->k),
      SUMAC_OPTIONS(SUMAC_AXES(1), .mask = e->masking == UNMASKED
                                               ? none
                                               : view_of_lines(s, placed_mask, SUMAC_U8))));
  for (size_t i = 0; i < slots; i++)
    if (found[i] != expected[i])
      fail_msg("%" PRId64 " lines of %" PRId64 " %s, k %" PRId64
               ", pattern %d, masking %d: slot %zu has index %" PRId64 ", not %" PRId64,
               s->lines, s->length, sumac_type_name(e->type), s->k, e->pattern, e->masking, i,
               found[i], expected[i]);
  assert_ok(sumac_free(NULL, placed_x));
  assert_ok(sumac_free(NULL, placed_mask));
  test_free(x);
  test_free(mask);
  test_free(expected);
}

static void check_shapes(const shape *shapes, int count) {
  static const sumac_type types[] = {SUMAC_F32, SUMAC_F64, SUMAC_F32, SUMAC_U8, SUMAC_I16};
  rng r = {(uint64_t)shapes[0].length};
  for (int64_t i = 0; i < scaled(count * PATTERNS); i++) {
    example e = {.shape = shapes[i % count], .pattern = (i / count + i % count) % PATTERNS};
    e.type = types[random_below(&r, COUNT_OF(types))];
    e.masking = one_in(&r, 2) ? UNMASKED : random_below(&r, MASKINGS);
    e.is_top = one_in(&r, 2);
    e.lead = (int)random_below(&r, 16);
    check_example(&r, &e);
  }
}

TEST(top_k_thresholds_on_short_lines) {
  static const shape shapes[] = {{300, 8, 1, false},    {300, 9, 2, true},     {70, 16, 4, false},
                                 {70, 17, 4, false},    {20, 129, 32, true},   {9, 256, 64, false},
                                 {9, 257, 33, false},   {9, 513, 65, false},   {40, 1500, 3, true},
                                 {3, 2048, 2048, true}, {3, 2049, 2048, false}};
  check_shapes(shapes, COUNT_OF(shapes));
}

/* Lists of every length, which hold the line or are sorted many times. */
TEST(top_k_thresholds_in_a_sieve) {
  static const shape shapes[] = {
      {300, 16, 16, true},   {300, 17, 9, false},   {130, 100, 12, true},  {67, 700, 25, true},
      {35, 3000, 51, false}, {37, 2100, 170, true}, {11, 1500, 171, true}, {11, 2500, 341, true},
      {9, 512, 512, false},  {1, 9000, 20, true},   {3, 5000, 342, true}};
  check_shapes(shapes, COUNT_OF(shapes));
}

/* The last element wins, and then the first, where the position just fits beside the key or not. */
TEST(top_k_of_16_bit_lines_whose_positions_fill_a_word) {
  enum { LINES = 2000, K = 3 };
  if (backend_is_emulated())
    skip_because("only many such lines go through a sieve");
  static int16_t line[2 * (UINT16_MAX + 1)];
  static int64_t found[LINES * K];
  for (int64_t length = UINT16_MAX; length <= UINT16_MAX + 1; length++) {
    for (int64_t i = 0; i < length; i++)
      line[2 * i] = (int16_t)(i == length - 1 ? INT16_MIN + 1 : INT16_MIN);
    void *placed = place_copy(line, sizeof line, 0);
    const sumac_view x = sumac_strided(placed, SUMAC_I16, 2, (const int64_t[]){LINES, length},
                                       (const int64_t[]){0, 2});
    assert_ok(sumac_top_k(NULL, x, K, (sumac_view){0}, SUMAC_ARRAY(found, LINES, K),
                          SUMAC_OPTIONS(SUMAC_AXES(1))));
    for (int i = 0; i < LINES * K; i++)
      assert_int_equal(found[i], i % K == 0 ? length - 1 : i % K - 1);
    assert_ok(sumac_free(NULL, placed));
  }
}

TEST(top_k_thresholds_on_panels_of_lines) {
  static const shape shapes[] = {{530, 40, 16, true},  {270, 128, 4, true},  {150, 521, 105, true},
                                 {131, 4500, 9, true}, {33, 8193, 2, false}, {35, 4097, 200, false},
                                 {5, 33, 33, true}};
  check_shapes(shapes, COUNT_OF(shapes));
}

TEST(top_k_thresholds_on_lines_that_overflow_team_memory) {
  static const shape shapes[] = {{40, 4001, 32, false}, {2, 20001, 256, false},
                                 {2, 20001, 257, true}, {1, 20480, 2048, false},
                                 {1100, 300, 1, true},  {19, 9000, 1000, true}};
  check_shapes(shapes, COUNT_OF(shapes));
}

TEST(top_k_thresholds_on_lines_that_teams_share) {
  static const shape shapes[] = {{1, 131073, 1, false},    {1, 20481, 2048, false},
                                 {2, 70001, 300, true},    {1, 400001, 16, false},
                                 {1, 400001, 2048, false}, {2, 140003, 64, false},
                                 {33, 33001, 2048, false}, {5, 131100, 10, true}};
  check_shapes(shapes, COUNT_OF(shapes));
}

TEST(top_k_keeps_the_bits_of_zeros_and_nans) {
  const uint32_t x[] = {0x80000000, 0xffc00123, 0, 0x7f800001, 0xff800000};
  const uint32_t largest_first[] = {x[1], x[3], x[0], x[2], x[4]};
  const uint32_t smallest_first[] = {x[4], x[0], x[2], x[1], x[3]};
  uint32_t found[5];
  const sumac_view in = sumac_vector(x, SUMAC_F32, 5), out = sumac_vector(found, SUMAC_F32, 5);
  assert_ok(sumac_top_k(NULL, in, 5, out, (sumac_view){0}, NULL));
  assert_memory_equal(found, largest_first, sizeof found);
  assert_ok(sumac_bottom_k(NULL, in, 5, out, (sumac_view){0}, NULL));
  assert_memory_equal(found, smallest_first, sizeof found);
}

/* Element (i, j) is x[i + 2 * j], so memory order is not index order, and every piece of the view
 * spans more than 2^32 indices. */
TEST(past_32_bits_in_top_k_out_of_memory_order) {
  if (backend_is_emulated() || test_scale() < 1)
    skip_because("it reads more than 2^32 elements");
  enum { SIDE = 66000, PEAK = 3 * (SIDE - 1) - 2 };
  static uint8_t x[3 * SIDE];
  x[PEAK] = 1;
  void *placed = place_copy(x, sizeof x, 0);
  const sumac_view view =
      sumac_strided(placed, SUMAC_U8, 2, (const int64_t[]){SIDE, SIDE}, (const int64_t[]){1, 2});
  uint8_t values[3] = {0};
  int64_t indices[3] = {0};
  assert_ok(sumac_top_k(NULL, view, 3, SUMAC_ARRAY(values, 3), SUMAC_ARRAY(indices, 3), NULL));
  const int64_t last = (int64_t)SIDE * SIDE - 1;
  assert_true(values[0] == 1 && values[1] == 1 && values[2] == 0);
  assert_true(indices[0] == last - 2 * SIDE && indices[1] == last - 1 && indices[2] == 0);
  assert_ok(sumac_free(NULL, placed));
}
