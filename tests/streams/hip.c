/* A queue on a stream of stand_in_hip.c, with emulated devices. */
#include "support/device.h"

static float *x;

static void write_ones(void) { device_upload(x, (float[]){1, 1, 1}, 3 * sizeof *x, 0); }

TEST(a_call_comes_after_a_hip_stream) {
  void (*stream)(void) = NULL;
  sumac_queue *q = NULL;
  assert_ok(sumac_queue_on_stream((void *)&stream, &q));
  assert_ok(sumac_alloc(q, 3 * sizeof *x, (void **)&x));
  device_upload(x, (float[]){0, 0, 0}, 3 * sizeof *x, 0);
  stream = write_ones;
  int done = 1;
  assert_ok(sumac_queue_poll(q, &done));
  assert_false(done);

  float sum = 0;
  assert_ok(sumac_sum(q, x, 3, &sum));
  assert_ok(sumac_queue_wait(q));
  assert_true(sum == 3);
  assert_ok(sumac_free(q, x));
  assert_ok(sumac_queue_destroy(q));
}
