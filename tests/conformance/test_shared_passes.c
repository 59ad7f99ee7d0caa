/* The limits of a pass that terms share: its number of operands, the shape of its chunks, and terms
 * of several types. The elements are small integers, so every sum is exact. */
#include "support/device.h"
#include "support/random.h"

#include <string.h>

enum { POOL = 1 << 17 };

static double doubles[POOL];
static float floats[POOL];
static uint8_t mask[POOL];
static mirror mirrors[3];

static void begin(void) {
  rng r = {2};
  for (int i = 0; i < POOL; i++) {
    doubles[i] = floats[i] = (float)random_between(&r, -9, 9);
    mask[i] = !one_in(&r, 3);
  }
  mirrors[0] = mirror_begin(doubles, sizeof doubles);
  mirrors[1] = mirror_begin(floats, sizeof floats);
  mirrors[2] = mirror_begin(mask, sizeof mask);
}

static void end(void) {
  for (int i = 0; i < COUNT_OF(mirrors); i++)
    mirror_end(&mirrors[i]);
}

/* Field f starts at element f of the pool, and has a pitch of its own. */
struct box {
  int64_t width, height;
  bool masked;
};

static int64_t pitch_of(struct box box, int field) { return box.width + 1 + field % 3; }

static sumac_view view_of(struct box box, const void *pool, sumac_type type, int field) {
  return sumac_pitched((const char *)pool + (size_t)field * sumac_type_size(type), type, box.width,
                       box.height, pitch_of(box, field));
}

static double dot_of(struct box box, int x, int y) {
  double sum = 0;
  for (int64_t row = 0; row < box.height; row++)
    for (int64_t i = 0; i < box.width; i++)
      if (!box.masked || mask[row * pitch_of(box, 0) + i])
        sum += doubles[x + row * pitch_of(box, x) + i] * doubles[y + row * pitch_of(box, y) + i];
  return sum;
}

static void check_dots(struct box box, sumac_type type, int count) {
  static sumac_view ys[SUMAC_MAX_TERMS];
  const void *pool = type == SUMAC_F32 ? (const void *)floats : doubles;
  for (int i = 0; i < count; i++)
    ys[i] = view_of(box, pool, type, i + 1);
  double out[SUMAC_MAX_TERMS] = {0};
  const sumac_view kept = box.masked ? view_of(box, mask, SUMAC_U8, 0) : (sumac_view){0};
  assert_ok(sumac_dot_many(NULL, view_of(box, pool, type, 0), ys, count, SUMAC_ARRAY(out, count),
                           SUMAC_OPTIONS(.mask = kept)));
  for (int i = 0; i < count; i++)
    assert_true(out[i] == dot_of(box, 0, i + 1));
}

TEST(shared_passes_with_more_operands_than_one_takes) {
  static const int COUNTS[] = {21, 22, 23, 24, 25, 47, SUMAC_MAX_TERMS};
  begin();
  for (int i = 0; i < COUNT_OF(COUNTS); i++) {
    check_dots((struct box){300, 3, false}, SUMAC_F32, COUNTS[i]);
    check_dots((struct box){300, 3, true}, SUMAC_F64, COUNTS[i]);
  }
  end();
}

TEST(shared_passes_over_rows_of_any_width) {
  rng r = {3};
  begin();
  for (int64_t power = 2; power <= 4096; power *= 2)
    for (int64_t width = power - 1; width <= power + 1; width++) {
      const int64_t height = random_between(&r, 2, 9 + 2000 / width);
      const struct box box = {width, height, one_in(&r, 3)};
      check_dots(box, one_in(&r, 2) ? SUMAC_F32 : SUMAC_F64, 2);
    }
  end();
}

TEST(shared_passes_of_mixed_types_keep_their_places) {
  const struct box box = {70, 5, false};
  const sumac_view narrow = view_of(box, floats, SUMAC_F32, 1);
  const sumac_view wide = view_of(box, doubles, SUMAC_F64, 2);
  sumac_term terms[] = {{.op = SUMAC_SUMSQ, .x = narrow},     {.op = SUMAC_SUMSQ, .x = wide},
                        {.op = SUMAC_EXACT_SUMSQ, .x = wide}, {.op = SUMAC_MAX, .x = narrow},
                        {.op = SUMAC_MIN, .x = narrow},       {.op = SUMAC_ABSMAX, .x = wide}};
  static double out[COUNT_OF(terms)];
  begin();
  const mirror results = mirror_begin(out, sizeof out);
  assert_ok(sumac_reduce_many(NULL, terms, COUNT_OF(terms), SUMAC_ARRAY(out, COUNT_OF(out)), NULL));
  mirror_fetch(&results);
  const double expected[] = {dot_of(box, 1, 1), dot_of(box, 2, 2), dot_of(box, 2, 2), 9, -9, 9};
  assert_memory_equal(out, expected, sizeof out);

  /* A fault in the last term keeps the first from being written. */
  terms[0].op = terms[2].op = SUMAC_SUM;
  terms[COUNT_OF(terms) - 1].op = SUMAC_XOR;
  assert_status(
      sumac_reduce_many(NULL, terms, COUNT_OF(terms), SUMAC_ARRAY(out, COUNT_OF(out)), NULL),
      SUMAC_ERROR_UNSUPPORTED);
  assert_non_null(strstr(sumac_last_error(), "terms[5]"));
  mirror_fetch(&results);
  assert_memory_equal(out, expected, sizeof out);
  mirror_end(&results);
  end();
}
