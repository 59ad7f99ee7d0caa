/* Calls that are captured in a CUDA graph. */
#include "calls.h"

#include <string.h>

static struct scene begin_capturable_scene(void) {
  const struct scene scene = begin_scene();
  if (!runs_ahead())
    skip_because("calls go through libomptarget");
  return scene;
}

static void *capture_every_call(const struct scene *scene, struct results *results) {
  assert_false(cuda.begin_capture(scene->stream, 0));
  make_every_call(scene->q, scene->device, results);
  return end_capture(scene->stream);
}

/* Enough to replace every plan that the queue keeps. */
static void make_other_calls(const struct scene *scene) {
  double sum = 0;
  for (int width = 2; width < 50; width++)
    assert_ok(sumac_sum_2d(scene->q, scene->device->x, width, 3, 64, &sum));
  assert_ok(sumac_queue_wait(scene->q));
}

TEST(a_graph_is_right_on_every_replay) {
  struct results on_host;
  for (int round = 0; round < 2; round++) {
    const struct scene scene = begin_capturable_scene();
    struct results *results = round ? &on_host : &scene.device->results;
    void *graph = capture_every_call(&scene, results);
    for (int replay = 1; replay <= 3; replay++) {
      set_scale(&scene, replay);
      assert_false(cuda.launch_graph(graph, scene.stream));
      check_every_call(&scene, results, replay);
      if (replay == 2)
        make_other_calls(&scene);
    }
    assert_false(cuda.destroy_executable(graph));
    end_scene(&scene);
  }
}

TEST(a_graph_outlives_its_queue_and_then_frees_its_scratch) {
  struct scene scene = begin_capturable_scene();
  const size_t bytes = stand_in() ? stand_in()->device_bytes : 0;
  void *graph = capture_every_call(&scene, &scene.device->results);
  assert_ok(sumac_queue_destroy(scene.q));
  assert_false(cuda.launch_graph(graph, scene.stream));
  check_every_call(&scene, &scene.device->results, 1);
  assert_false(cuda.destroy_executable(graph));
  assert_ok(sumac_queue_on_stream(scene.stream, &scene.q));
  assert_ok(sumac_queue_wait(scene.q));
  assert_true(!stand_in() || stand_in()->device_bytes == bytes);
  end_scene(&scene);
}

TEST(bad_data_in_a_replay_is_reported_and_spoils_no_other) {
  const struct scene scene = begin_capturable_scene();
  struct arrays *a = scene.device;
  make_every_call(scene.q, a, &a->results);
  double sums[2];
  assert_false(cuda.begin_capture(scene.stream, 0));
  assert_ok(sumac_reduce_segments(scene.q, SUMAC_SUM, SUMAC_ARRAY(a->x, 5),
                                  SUMAC_ARRAY(a->offsets, 3), SUMAC_ARRAY(sums, 2), NULL));
  void *graph = end_capture(scene.stream);
  static const int32_t offsets[][3] = {{0, 9, 5}, {0, 3, 5}, {0, 4, 5}};
  for (int replay = 0; replay < 3; replay++) {
    sums[0] = -1;
    assert_false(cuda.copy(a->offsets, offsets[replay], sizeof *offsets, scene.stream));
    assert_false(cuda.launch_graph(graph, scene.stream));
    assert_false(cuda.wait(scene.stream));
    assert_true(sums[0] == (replay ? 3 * replay : -1));
    if (replay > 0)
      assert_status(sumac_queue_wait(scene.q), replay == 1 ? SUMAC_ERROR_DATA : SUMAC_OK);
  }
  assert_false(cuda.destroy_executable(graph));
  end_scene(&scene);
}

TEST(what_must_wait_is_refused_and_leaves_the_capture_whole) {
  const struct scene scene = begin_scene();
  struct arrays *a = scene.device;
  static double on_host[LENGTH];
  assert_false(cuda.begin_capture(scene.stream, 0));
  assert_status(sumac_queue_wait(scene.q), SUMAC_ERROR_UNSUPPORTED);
  assert_status(sumac_queue_destroy(scene.q), SUMAC_ERROR_UNSUPPORTED);
  assert_status(sumac_inclusive_scan(scene.q, SUMAC_SUM, SUMAC_ARRAY(a->x, LENGTH),
                                     SUMAC_ARRAY(on_host, LENGTH),
                                     SUMAC_OPTIONS(.offsets = SUMAC_ARRAY(a->offsets, 2))),
                SUMAC_ERROR_UNSUPPORTED);
  assert_non_null(strstr(sumac_last_error(), "captured"));
  assert_false(cuda.destroy_executable(end_capture(scene.stream)));
  end_scene(&scene);
}
