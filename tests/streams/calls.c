#include "calls.h"

#include <sumac/operators.h>
#include <time.h>

struct on {
  struct arrays *a;
};

static inline void fill_at(int64_t i, const struct on *on) {
  on->a->x[i] = on->a->scale * (double)i;
  on->a->keys[i] = (int32_t)(i / SEGMENT * 3);
  on->a->mask[i] = i % SEGMENT == 1;
}
#define SUMAC_EXPRESSION_NAME fill
#define SUMAC_EXPRESSION_RANK 1
#define SUMAC_EXPRESSION_ARGUMENTS struct on
#define SUMAC_EXPRESSION_POINTERS a
#include <sumac/define_expression.h>

SUMAC_INLINE void bounds(const struct on *on) {
  if (sumac_thread_id() <= SEGMENTS)
    on->a->offsets[sumac_thread_id()] = sumac_thread_id() * SEGMENT;
}
#define SUMAC_KERNEL_NAME bounds
#define SUMAC_KERNEL_ARGUMENTS struct on
#include <sumac/define_kernel.h>

static inline double twice_at(int64_t i, const struct on *on) { return 2 * on->a->x[i]; }
#define SUMAC_EXPRESSION_NAME twice
#define SUMAC_EXPRESSION_OP sumac_sum_f64
#define SUMAC_EXPRESSION_RANK 1
#define SUMAC_EXPRESSION_ARGUMENTS struct on
#define SUMAC_EXPRESSION_POINTERS a
#define SUMAC_EXPRESSION_SHAPES SUMAC_SHAPE_FLAT
#include <sumac/define_expression.h>

static inline bool masked_at(int64_t i, const struct on *on) { return on->a->mask[i]; }
#define SUMAC_EXPRESSION_NAME masked
#define SUMAC_EXPRESSION_IS_PREDICATE
#define SUMAC_EXPRESSION_RANK 1
#define SUMAC_EXPRESSION_ARGUMENTS struct on
#define SUMAC_EXPRESSION_POINTERS a
#include <sumac/define_expression.h>

struct scene begin_scene(void) {
  use_gpu(0);
  struct scene scene = {.stream = make_stream()};
  assert_ok(sumac_queue_on_stream(scene.stream, &scene.q));
  assert_false(cuda.allocate((void **)&scene.device, sizeof *scene.device));
  set_scale(&scene, 1);
  return scene;
}

void end_scene(const struct scene *scene) {
  assert_ok(sumac_queue_destroy(scene->q));
  assert_false(cuda.free(scene->device));
  assert_false(cuda.destroy_stream(scene->stream));
}

void set_scale(const struct scene *scene, double scale) {
  assert_false(cuda.copy(&scene->device->scale, &scale, sizeof scale, scene->stream));
  assert_false(cuda.wait(scene->stream));
}

static void make_reductions(sumac_queue *q, struct arrays *a, struct results *r) {
  const sumac_view x = SUMAC_ARRAY(a->x, LENGTH);
  const sumac_view mask = SUMAC_ARRAY(a->mask, LENGTH);
  assert_ok(sumac_sum(q, a->x, LENGTH, &r->sum));
  assert_ok(sumac_reduce(q, SUMAC_SUM, x, SUMAC_SCALAR(&r->resumed),
                         SUMAC_OPTIONS(.initial = SUMAC_SCALAR(&r->sum))));
  assert_ok(sumac_reduce(q, SUMAC_MAX, x, SUMAC_SCALAR(&r->narrow), NULL));
  assert_ok(sumac_exact_sum(q, a->x, LENGTH, &r->exact));
  assert_ok(sumac_argmax(q, a->x, LENGTH, &r->index, &r->largest));
  assert_ok(twice_reduce(q, LENGTH, &(struct on){a}, &r->fused));
  assert_ok(sumac_reduce(q, SUMAC_MIN, SUMAC_ARRAY(a->x, SEGMENTS, SEGMENT),
                         SUMAC_ARRAY(r->rows, SEGMENTS), SUMAC_OPTIONS(SUMAC_AXES(1))));
  assert_ok(sumac_dot_many(q, x, (sumac_view[]){x, x}, 2, SUMAC_ARRAY(r->dots, 2),
                           SUMAC_OPTIONS(.mask = mask)));
}

void make_every_call(sumac_queue *q, struct arrays *a, struct results *r) {
  const sumac_view x = SUMAC_ARRAY(a->x, LENGTH);
  const sumac_view offsets = SUMAC_ARRAY(a->offsets, SEGMENTS + 1);
  assert_ok(fill_for_each(q, LENGTH, &(struct on){a}));
  assert_ok(bounds_submit(q, 1, 128, 0, &(struct on){a}));
  make_reductions(q, a, r);
  assert_ok(
      sumac_reduce_segments(q, SUMAC_MAX, x, offsets, SUMAC_ARRAY(r->segments, SEGMENTS), NULL));
  assert_ok(sumac_reduce_by_key(q, SUMAC_MIN, x, SUMAC_ARRAY(a->keys, LENGTH),
                                SUMAC_ARRAY(r->runs, SEGMENTS), SUMAC_ARRAY(r->run_keys, SEGMENTS),
                                &r->run_count, NULL));
  assert_ok(sumac_reduce_by_index(
      q, SUMAC_SUM, x, SUMAC_ARRAY(a->keys, LENGTH), SUMAC_ARRAY(r->binned, 3 * SEGMENTS),
      SUMAC_OPTIONS(.mask = SUMAC_ARRAY(a->mask, LENGTH), .initial = SUMAC_SCALAR(&r->sum))));
  assert_ok(sumac_histogram(q, SUMAC_ARRAY(a->keys, LENGTH), offsets,
                            SUMAC_ARRAY(r->histogram, SEGMENTS), NULL));
  assert_ok(sumac_inclusive_scan(
      q, SUMAC_SUM, x, SUMAC_ARRAY(a->scanned, LENGTH),
      SUMAC_OPTIONS(.initial = SUMAC_SCALAR(&r->resumed), .total = SUMAC_SCALAR(&r->total))));
  assert_ok(sumac_exclusive_scan(q, SUMAC_SUM, x, SUMAC_ARRAY(a->in_segments, LENGTH),
                                 SUMAC_OPTIONS(.offsets = offsets)));
  assert_ok(sumac_select(q, x, SUMAC_ARRAY(a->mask, LENGTH), SUMAC_ARRAY(r->picked, SEGMENTS),
                         &r->count));
  assert_ok(sumac_partition_if(q, x, masked_predicate(), SUMAC_ARRAY(r->passed, SEGMENTS),
                               SUMAC_ARRAY(a->rest, LENGTH), &r->passes,
                               SUMAC_OPTIONS(.arguments = &(struct on){a})));
  assert_ok(sumac_topk(q, a->x, LENGTH, BEST, r->best, r->best_indices));
  assert_ok(sumac_median(q, a->x, LENGTH, &r->median));
  assert_ok(sumac_quantiles(q, SUMAC_ARRAY(a->x, SEGMENTS, SEGMENT), &(double){0.5}, 1,
                            SUMAC_ARRAY(r->medians, SEGMENTS), SUMAC_OPTIONS(SUMAC_AXES(1))));
}

static void check_segments(const struct arrays *a, const struct results *r, double scale) {
  double squares = 0;
  for (int s = 0; s < SEGMENTS; s++) {
    const double first = scale * s * SEGMENT;
    assert_true(r->rows[s] == first && r->runs[s] == first && r->run_keys[s] == 3 * s);
    assert_true(r->segments[s] == first + scale * (SEGMENT - 1));
    assert_true(r->picked[s] == first + scale && r->passed[s] == r->picked[s]);
    assert_true(a->rest[s * (SEGMENT - 1) + 1] == first + 2 * scale);
    assert_true(r->medians[s] == (first + r->segments[s]) / 2);
    assert_true(a->in_segments[s * SEGMENT + 2] == 2 * first + scale);
    assert_true(r->binned[3 * s] == r->sum + r->picked[s] && r->binned[3 * s + 1] == r->sum);
    assert_int_equal(r->histogram[s], s == 0 ? LENGTH : 0);
    squares += r->picked[s] * r->picked[s];
  }
  assert_true(r->dots[0] == squares && r->dots[1] == squares);
  assert_int_equal(r->count, SEGMENTS);
  assert_int_equal(r->passes, SEGMENTS);
  assert_int_equal(r->run_count, SEGMENTS);
}

void check_every_call(const struct scene *scene, const struct results *results, double scale) {
  static struct arrays a;
  assert_false(cuda.copy(&a, scene->device, sizeof a, scene->stream));
  assert_false(cuda.wait(scene->stream));
  const struct results *r = results == &scene->device->results ? &a.results : results;
  const double last = scale * (LENGTH - 1);
  const double sum = last * LENGTH / 2;
  assert_true(r->sum == sum && r->exact == sum && r->median == last / 2);
  assert_true(r->resumed == 2 * sum && r->fused == 2 * sum);
  assert_true(r->total == 3 * sum && a.scanned[LENGTH - 1] == 3 * sum);
  assert_true(r->largest == last && r->narrow == last && r->index == LENGTH - 1);
  for (int i = 0; i < BEST; i++)
    assert_true(r->best[i] == last - scale * i && r->best_indices[i] == LENGTH - 1 - i);
  check_segments(&a, r, scale);
}

static void wait_at_gate(void *data) {
  enum { MOST_NAPS = 5000 };
  struct gate *gate = data;
  for (int naps = 0; !gate->is_open && naps < MOST_NAPS; naps++)
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
  gate->has_given_way = !gate->is_open;
}

void close_gate(void *stream, struct gate *gate) {
  gate->is_open = gate->has_given_way = false;
  assert_false(cuda.launch_on_host(stream, wait_at_gate, gate));
}
