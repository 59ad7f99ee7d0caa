/* What the library costs a CUDA program, and what it leaves as it was. The tests run in order. */
#include "support/cuda.h"

#include <dlfcn.h>
#include <string.h>

enum { N = 5000, ONE = 0x3f800000, ILLEGAL_ADDRESS = 700, OUT_OF_RESOURCES = 701 };

static bool kernels_run(void) { return !stand_in() || backend_is_emulated(); }

/* N ones in the current context, which its default stream has yet to write, and room for a sum. */
static float *make_ones(void) {
  float *x = NULL;
  assert_false(cuda.allocate((void **)&x, (N + 1) * sizeof *x));
  assert_false(cuda.fill_words(x, ONE, N + 1, NULL));
  return x;
}

static void assert_sums(float *x, const void *context) {
  assert_ok(sumac_sum_f32(NULL, x, N, x + N));
  if (stand_in() && !backend_is_emulated())
    assert_ptr_equal(stand_in()->last_context, context);
  float sum = 0;
  assert_ok(sumac_copy(NULL, &sum, x + N, sizeof sum));
  assert_true(sum == (kernels_run() ? N : 1));
}

static struct stand_in_record *require_stand_in(void) {
  if (!stand_in())
    skip_because("it takes the stand-in driver");
  return stand_in();
}

TEST(work_on_the_host_starts_no_driver) {
  const struct stand_in_record *record = require_stand_in();
  static float x[N] = {3};
  float sum = 0;
  assert_ok(sumac_sum_f32(NULL, x, N, &sum));
  assert_true(sum == 3);
  assert_int_equal(record->inits, 0);
}

TEST(counting_devices_makes_no_context) {
  const struct stand_in_record *record = require_stand_in();
  assert_int_equal(sumac_device_count(), GPUS);
  assert_ok(sumac_device_check(GPUS - 1));
  assert_int_equal(record->active_contexts, 0);
  assert_int_equal(record->device_bytes, 0);
}

TEST(a_call_loads_one_image_on_one_gpu) {
  const struct stand_in_record *record = require_stand_in();
  void *context = use_gpu(2);
  float *x = make_ones();
  for (int i = 0; i < 2; i++)
    assert_sums(x, context);
  assert_int_equal(record->active_contexts, 1);
  assert_int_equal(record->modules, !backend_is_emulated());
  assert_int_equal(record->launches, backend_is_emulated() ? 0 : 2);
}

TEST(a_call_on_cuda_memory_loads_no_openmp_runtime) {
  void *context = use_gpu(0);
  assert_sums(make_ones(), context);
  assert_null(dlopen("libomptarget.so.19.1", RTLD_NOW | RTLD_NOLOAD));
}

TEST(the_threads_context_stays_whichever_gpu_has_the_data) {
  void *there = use_gpu(1);
  float *x = make_ones();
  void *here = use_gpu(0);
  assert_sums(x, there);
  assert_ptr_equal(current_cuda_context(), here);
}

TEST(a_thread_with_no_context_gets_none) {
  void *context = use_gpu(0);
  float *x = make_ones();
  assert_false(cuda.set_current(NULL));
  assert_sums(x, context);
  assert_null(current_cuda_context());
}

TEST(work_goes_to_the_context_that_owns_the_data) {
  for (int round = 0; round < 2; round++) {
    void *primary = use_gpu(0);
    float *x = make_ones();
    void *own = NULL;
    assert_false(cuda.create_context(&own, 0, 0));
    float *y = make_ones();
    assert_sums(y, own);
    assert_sums(x, primary);
    assert_ptr_equal(current_cuda_context(), own);

    float *z = NULL;
    assert_ok(sumac_alloc(NULL, (N + 1) * sizeof *z, (void **)&z));
    assert_false(cuda.fill_words(z, ONE, N + 1, NULL));
    assert_false(cuda.set_current(primary));
    assert_sums(z, own);
    assert_ptr_equal(current_cuda_context(), primary);
    assert_false(cuda.destroy_context(own));
    assert_ok(sumac_free(NULL, z));
  }
}

TEST(calls_work_after_a_reset) {
  sumac_queue *own = NULL;
  sumac_queue *on_stream = NULL;
  void *stale = NULL;
  void *context = use_gpu(0);
  float *x = make_ones();
  assert_ok(sumac_queue_create(&(sumac_queue_options){.non_blocking = 1}, &own));
  assert_ok(sumac_queue_on_stream(make_stream(), &on_stream));
  assert_ok(sumac_alloc(NULL, 1, &stale));
  assert_sums(x, context);
  assert_ok(sumac_sum_f32(own, x, N, x + N));
  assert_false(cuda.reset_primary(0));

  assert_status(sumac_queue_wait(own), SUMAC_ERROR_FAULT);
  assert_non_null(strstr(sumac_last_error(), "reset"));
  /* The library may be the first to use the GPU again. */
  assert_ok(sumac_alloc(own, (N + 1) * sizeof *x, (void **)&x));
  context = use_gpu(0);
  assert_false(cuda.fill_words(x, ONE, N + 1, NULL));
  assert_sums(x, context);
  assert_ok(sumac_sum_f32(own, x, N, x + N));
  assert_ok(sumac_queue_destroy(own));
  assert_status(sumac_sum_f32(on_stream, x, N, x + N), SUMAC_ERROR_UNAVAILABLE);
  assert_non_null(strstr(sumac_last_error(), "reset"));
  assert_status(sumac_queue_destroy(on_stream), SUMAC_ERROR_UNAVAILABLE);
}

TEST(a_refused_launch_gives_a_status) {
  struct stand_in_record *record = require_stand_in();
  if (backend_is_emulated())
    skip_because("emulated kernels are not launched");
  void *context = use_gpu(0);
  float *x = make_ones();
  record->refusal = OUT_OF_RESOURCES;
  assert_status(sumac_sum_f32(NULL, x, N, x + N), SUMAC_ERROR_FAULT);
  assert_non_null(strstr(sumac_last_error(), "CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES"));
  assert_sums(x, context);
}

/* The result is on the host, so the call watches for one that never comes. */
TEST(a_kernels_fault_gives_a_status) {
  if (backend_is_emulated())
    skip_because("an emulated kernel's fault is the process's");
  use_gpu(0);
  if (stand_in())
    stand_in()->fault = ILLEGAL_ADDRESS;
  /* NOLINTNEXTLINE(performance-no-int-to-ptr): no memory is there. */
  const sumac_view nowhere = sumac_on_device(sumac_vector((void *)4096, SUMAC_F32, N), 0);
  float sum = -1;
  assert_status(sumac_reduce(NULL, SUMAC_SUM, nowhere, SUMAC_SCALAR(&sum), NULL),
                SUMAC_ERROR_FAULT);
  assert_non_null(strstr(sumac_last_error(), "CUDA_ERROR_ILLEGAL_ADDRESS"));
  assert_true(sum == -1);

  /* The real driver gives this process no new context. */
  if (!stand_in()) {
    assert_int_not_equal(sumac_reduce(NULL, SUMAC_SUM, nowhere, SUMAC_SCALAR(&sum), NULL),
                         SUMAC_OK);
    return;
  }
  assert_false(cuda.reset_primary(0));
  void *context = use_gpu(0);
  assert_sums(make_ones(), context);
}

TEST(cpu_only_builds_refuse_device_addresses) {
  use_gpu(0);
  float *x = make_ones();
  float sum = 0;
  assert_status(sumac_sum_f32(NULL, x, N, &sum), SUMAC_ERROR_UNAVAILABLE);
  assert_non_null(strstr(sumac_last_error(), "x: it is on a GPU"));
  assert_status(sumac_sum_f32(NULL, &sum, 1, x), SUMAC_ERROR_UNAVAILABLE);
  assert_status(sumac_copy(NULL, &sum, x, sizeof sum), SUMAC_ERROR_UNAVAILABLE);
  sumac_queue *q = NULL;
  assert_status(sumac_queue_on_stream(make_stream(), &q), SUMAC_ERROR_UNAVAILABLE);
}

TEST(cpu_only_builds_read_managed_memory_after_the_default_stream) {
  use_gpu(0);
  float *x = NULL;
  float sum = 0;
  assert_false(cuda.allocate_managed((void **)&x, N * sizeof *x, 1));
  assert_false(cuda.fill_words(x, ONE, N, NULL));
  assert_ok(sumac_sum_f32(NULL, x, N, &sum));
  assert_true(sum == N);
}
