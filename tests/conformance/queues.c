#include "queues.h"

#include "support/cuda.h"
#include "support/device.h"

#include <stdlib.h>
#include <string.h>

enum { NONE, BLOCKING, NON_BLOCKING, ON_STREAM, KINDS };

/* They are kept, so that their scratch is reused. */
static sumac_queue *queues[KINDS];
static void *stream;

static bool is_asked_for(const char *kind) {
  const char *asked = getenv("TEST_QUEUE");
  return asked && strcmp(asked, kind) == 0;
}

void begin_on_queue(trial *t) {
  int64_t kind = one_in(&t->random, 4) ? random_between(&t->random, BLOCKING, NON_BLOCKING) : NONE;
  if (getenv("TEST_QUEUE"))
    kind = ON_STREAM;
  if (kind == ON_STREAM && !queues[kind]) {
    use_gpu(0);
    stream = make_stream();
    assert_ok(sumac_queue_on_stream(stream, &queues[kind]));
  } else if (kind != NONE && !queues[kind]) {
    queues[kind] = make_queue(SUMAC_EXECUTOR_AUTO, 0, kind == NON_BLOCKING);
  }
  t->queue = queues[kind];
  if (is_asked_for("graph"))
    assert_false(cuda.begin_capture(stream, 0));
}

/* The replay that is checked comes after one on other data, whose partial results are still in the
 * graph's scratch. */
static void replay_on_other_data(trial *t, void *graph) {
  char *saved[MAX_ARRAYS];
  for (int i = 0; i < t->array_count; i++) {
    const array *a = &t->arrays[i];
    saved[i] = malloc(a->bytes + 1);
    assert_non_null(saved[i]);
    memcpy(saved[i], a->block, a->bytes);
    if (a == t->x)
      memset(a->block, 0, a->bytes);
    if (a == t->x && a->device_block)
      device_upload(a->device_block, a->block, a->bytes, 0);
  }
  assert_false(cuda.launch_graph(graph, stream));
  assert_ok(sumac_queue_wait(t->queue));
  for (int i = 0; i < t->array_count; i++) {
    const array *a = &t->arrays[i];
    memcpy(a->block, saved[i], a->bytes);
    if (a->device_block)
      device_upload(a->device_block, a->block, a->bytes, 0);
    free(saved[i]);
  }
}

static sumac_status end_in_graph(trial *t, sumac_status status) {
  void *graph = end_capture(stream);
  t->is_left_out = status == SUMAC_ERROR_UNSUPPORTED && strstr(sumac_last_error(), "must wait");
  if (status == SUMAC_OK) {
    replay_on_other_data(t, graph);
    assert_false(cuda.launch_graph(graph, stream));
    status = sumac_queue_wait(t->queue);
  }
  assert_false(cuda.destroy_executable(graph));
  return status;
}

sumac_status end_on_queue(trial *t, sumac_status status) {
  if (is_asked_for("graph"))
    return end_in_graph(t, status);
  const sumac_status waited = sumac_queue_wait(t->queue);
  return status == SUMAC_OK ? waited : status;
}

const char *name_of_queue(const trial *t) {
  static const char *const names[KINDS] = {"no queue", "blocking", "non-blocking", "on a stream"};
  int kind = NONE;
  while (queues[kind] != t->queue)
    kind++;
  return names[kind];
}
