/* An expression in segments and in runs of keys, as a sparse product has it. */
#include "support/device.h"
#include "support/random.h"

#include <string.h>
#include <sumac/operators.h>

enum { N = 90000, FIRST = 5, LONGEST_LOG = 14 };

static struct {
  int32_t offsets[N + 1], keys[N], run_keys[N], visits[N];
  uint8_t mask[N];
  int64_t found[N];
} arrays;

struct tally {
  int32_t *visits;
};

static inline int64_t height_of(int64_t i) { return i * 7919 % 1009; }

static inline double visit_at(int64_t i, const struct tally *tally) {
  tally->visits[i]++;
  return (double)height_of(i);
}
#define SUMAC_EXPRESSION_NAME visit
#define SUMAC_EXPRESSION_OP sumac_argmax_f64
#define SUMAC_EXPRESSION_RANK 1
#define SUMAC_EXPRESSION_ARGUMENTS struct tally
#define SUMAC_EXPRESSION_POINTERS visits
#define SUMAC_EXPRESSION_SHAPES SUMAC_SHAPE_SEGMENTS
#include <sumac/define_expression.h>

/* Segments of every scale of length, from `first` to the end. Gives their number. */
static int draw_segments(int first, int shortest) {
  rng r = {(uint64_t)first};
  int count = 0;
  memset(&arrays, 0, sizeof arrays);
  for (int i = arrays.offsets[0] = first; i < N; arrays.offsets[++count] = i) {
    const int64_t longest = one_in(&r, 100) ? 1 << random_below(&r, LONGEST_LOG + 1) : 8;
    for (int64_t left = random_between(&r, shortest, longest); left > 0 && i < N; left--, i++) {
      arrays.keys[i] = 3 * count;
      arrays.mask[i] = !one_in(&r, 4);
    }
  }
  return count;
}

static void assert_peaks(int count, bool is_masked) {
  for (int i = 0; i < N; i++)
    assert_int_equal(arrays.visits[i], i >= arrays.offsets[0] && (!is_masked || arrays.mask[i]));
  for (int segment = 0; segment < count; segment++) {
    int64_t best = -1;
    for (int i = arrays.offsets[segment]; i < arrays.offsets[segment + 1]; i++)
      if (arrays.visits[i] && (best < 0 || height_of(i) > height_of(best)))
        best = i;
    assert_int_equal(arrays.found[segment], best);
  }
}

TEST(an_expression_runs_once_for_each_point_of_its_segments_or_runs) {
  const sumac_view points = sumac_indices(1, (int64_t[]){N});
  for (int variant = 0; variant < 4; variant++) {
    const bool is_masked = variant & 1, has_keys = variant & 2;
    const int count = draw_segments(has_keys ? 0 : FIRST, has_keys);
    const sumac_view out = SUMAC_ARRAY(arrays.found, count);
    const sumac_options *options =
        SUMAC_OPTIONS(.arguments = &(struct tally){arrays.visits},
                      .mask = is_masked ? SUMAC_ARRAY(arrays.mask, N) : (sumac_view){0});
    const mirror m = mirror_begin(&arrays, sizeof arrays);
    int64_t runs = count;
    assert_ok(has_keys
                  ? sumac_reduce_by_key(NULL, visit_op(), points, SUMAC_ARRAY(arrays.keys, N), out,
                                        SUMAC_ARRAY(arrays.run_keys, N), &runs, options)
                  : sumac_reduce_segments(NULL, visit_op(), points,
                                          SUMAC_ARRAY(arrays.offsets, count + 1), out, options));
    mirror_fetch(&m);
    mirror_end(&m);
    assert_int_equal(runs, count);
    assert_peaks(count, is_masked);
    for (int run = 0; has_keys && run < count; run++)
      assert_int_equal(arrays.run_keys[run], 3 * run);
  }
}
