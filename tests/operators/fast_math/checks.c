/* The templates give the library's results, whatever flags subjects.c was compiled with. */
#include "subjects.h"
#include "support/device.h"
#include "support/random.h"

#include <math.h>
#include <string.h>

enum { MAX_COUNT = 600, MAX_PARTS = 2 * MAX_COUNT, RESULT_WORDS = 8, TRIALS_OF_A_KIND = 12 };

/* Data whose results do not depend on the order of the elements, but for their last bits. */
enum kind {
  CANCELLING,
  WITH_NAN,
  WITH_INFINITY,
  ALL_INFINITE,
  ZEROS,
  HUGE_ONES,
  TINY_ONES,
  FAR_APART,
  KINDS
};

static double draw(rng *r, enum kind kind, int i, int count) {
  const double sign = one_in(r, 2) ? 1 : -1;
  switch (kind) {
  case WITH_NAN:
    return one_in(r, count / 2 + 1) ? sign * NAN : sign;
  case WITH_INFINITY:
    return one_in(r, count) ? sign * INFINITY : sign;
  case ALL_INFINITE:
    return count % 2 ? INFINITY : -INFINITY;
  case ZEROS:
    return sign * 0.0;
  case HUGE_ONES:
    return 0x1p700 * (double)random_between(r, 1, 9);
  case TINY_ONES:
    return 0x1p-700 * (double)random_between(r, 1, 9);
  case FAR_APART:
    return i < count / 2 ? 0x1p100 : 0x1p-100;
  default:
    return (double)random_between(r, 1, 9) / 4;
  }
}

/* In CANCELLING, large terms and their products cancel, and leave what a plain sum loses. */
static void fill(rng *r, enum kind kind, int count, double *x, double *y) {
  for (int i = 0; i < count; i++) {
    x[i] = draw(r, kind, i, count);
    y[i] = 1 + random_unit(r);
  }
  for (int i = 0; kind == CANCELLING && i < count / 3; i++) {
    x[i] = 1e16 + 2 * (double)random_below(r, 1000);
    x[count - 1 - i] = -x[i];
    y[count - 1 - i] = y[i];
  }
}

static bool is_close(double got, double expected, double tolerance) {
  if (isnan(expected))
    return isnan(got);
  if (expected == 0 || isinf(expected))
    return got == expected && !signbit(got) == !signbit(expected);
  return fabs(got - expected) <= tolerance * fabs(expected);
}

static double member_at(char member, const char *bytes) {
  union {
    uint8_t b;
    int64_t i;
    float f;
    double d;
  } value;
  memcpy(&value, bytes, sizeof value);
  return member == 'b'   ? value.b
         : member == 'i' ? (double)value.i
         : member == 'f' ? value.f
                         : value.d;
}

/* Whether the order of the elements decides more than the last bits. */
static bool depends_on_order(const struct subject *subject, enum kind kind) {
  switch (subject->like) {
  case SUMAC_BUILTIN_SUM:
  case SUMAC_BUILTIN_PROD:
  case SUMAC_BUILTIN_MEAN:
  case SUMAC_BUILTIN_STATISTICS:
    return kind == CANCELLING;
  default:
    return false;
  }
}

static void check(const struct subject *subject, enum kind kind, int count, rng *r) {
  static double x[MAX_PARTS], y[MAX_PARTS];
  static float narrow[MAX_PARTS];
  fill(r, kind, subject->type == SUMAC_CF64 ? 2 * count : count, x, y);
  for (int i = 0; i < count; i++)
    narrow[i] = (float)x[i];
  const struct operands operands = {subject->type == SUMAC_F32 ? (void *)narrow : x, y, count};
  const mirror mirrors[] = {mirror_begin(x, sizeof x), mirror_begin(y, sizeof y),
                            mirror_begin(narrow, sizeof narrow)};

  uint64_t got[RESULT_WORDS] = {0}, expected[RESULT_WORDS] = {0};
  const sumac_op *op = sumac_builtin_op(subject->like);
  const sumac_view out = {.data = expected, .type = sumac_result_type(op, subject->type)};
  sumac_options options = {.size = sizeof options};
  if (subject->inputs == 2)
    options.y = sumac_vector(y, subject->type, count);
  assert_ok(sumac_reduce(NULL, op, sumac_vector(operands.x, subject->type, count), out, &options));
  assert_ok(subject->reduce(&operands, got));
  for (int i = 0; i < COUNT_OF(mirrors); i++)
    mirror_end(&mirrors[i]);

  size_t offset = 0;
  for (const char *member = subject->members; *member; offset += *member++ == 'f' ? 4 : 8) {
    const double value = member_at(*member, (char *)got + offset);
    const double right = member_at(*member, (char *)expected + offset);
    if (!is_close(value, right, *member == 'f' ? 1e-6 : 1e-12))
      fail_msg("%s of %d elements of kind %d: byte %zu has %.17g, not %.17g", subject->name, count,
               kind, offset, value, right);
  }
}

static void check_all(const struct subject *subjects) {
  rng r = {1};
  for (const struct subject *subject = subjects; subject->name; subject++)
    for (enum kind kind = 0; kind < KINDS; kind++)
      for (int trial = 0; trial < TRIALS_OF_A_KIND && !depends_on_order(subject, kind); trial++)
        check(subject, kind, trial < 4 ? trial : (int)random_between(&r, 4, MAX_COUNT), &r);
}

TEST(operators_in_loops) { check_all(IN_LOOPS); }
TEST(operators_in_clauses) { check_all(IN_CLAUSES); }
TEST(operators_in_expressions) { check_all(IN_EXPRESSIONS); }

TEST(warp_calls) {
  rng r = {2};
  for (int trial = 0; trial < KINDS * TRIALS_OF_A_KIND; trial++) {
    static struct warp_job job;
    double unused[WARP_WIDTH], max = 0, sum = 0;
    fill(&r, trial % KINDS, WARP_WIDTH, job.keys, unused);
    fill(&r, trial % KINDS, WARP_WIDTH, job.keys + WARP_WIDTH, unused);
    assert_ok(sumac_max(NULL, job.keys, WARP_WIDTH, &max));
    assert_ok(sumac_exact_sum(NULL, job.keys, WARP_WIDTH, &sum));

    const mirror mapped = mirror_begin(&job, sizeof job);
    assert_ok(run_warp_job(mapped.copy != NULL, mapped.copy ? mapped.copy : &job));
    mirror_fetch(&mapped);
    mirror_end(&mapped);
    assert_true(is_close(job.max, max, 0) && is_close(job.compensated_sum, sum, 0));
    for (int i = 1; i < COUNT_OF(job.keys); i++)
      assert_true(isnan(job.keys[i]) || job.keys[i - 1] <= job.keys[i]);
  }
}
