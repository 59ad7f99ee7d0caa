/* One call of every kind on arrays of the device, and a check of all their answers. */
#ifndef TESTS_CALLS_H
#define TESTS_CALLS_H

#include "support/cuda.h"

enum { LENGTH = 200000, SEGMENTS = 100, SEGMENT = LENGTH / SEGMENTS, BEST = 4 };

/* It is wholly on the host or on the device. */
struct results {
  double sum, resumed, exact, fused, total, dots[2], largest, rows[SEGMENTS];
  double segments[SEGMENTS], runs[SEGMENTS], best[BEST], picked[SEGMENTS], binned[3 * SEGMENTS];
  double passed[SEGMENTS];
  int64_t passes, index, count, run_count, best_indices[BEST], histogram[SEGMENTS];
  double median, medians[SEGMENTS];
  int32_t run_keys[SEGMENTS];
  float narrow;
};

struct arrays {
  double x[LENGTH], scanned[LENGTH], in_segments[LENGTH], rest[LENGTH];
  int32_t keys[LENGTH], offsets[SEGMENTS + 1];
  uint8_t mask[LENGTH];
  double scale;
  struct results results;
};

struct scene {
  void *stream;
  sumac_queue *q;
  struct arrays *device;
};

/* With a queue on a stream of its own, and the scale set to 1. */
struct scene begin_scene(void);
void end_scene(const struct scene *scene);

/* Done when it returns. */
void set_scale(const struct scene *scene, double scale);

/* The first calls fill the arrays from the scale, so all the rest depend on their order. */
void make_every_call(sumac_queue *q, struct arrays *a, struct results *r);
void check_every_call(const struct scene *scene, const struct results *results, double scale);

/* Holds a stream until it is opened. If something waits for the stream first, it gives way. */
struct gate {
  _Atomic bool is_open, has_given_way;
};
void close_gate(void *stream, struct gate *gate);

#endif
