/* What a call leaves of its caller's thread: the floating-point environment, and the stack. */
#include "refusal.h"
#include "support/fp_mode.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

TEST(caller_keeps_its_floating_point_mode_and_flags) {
  workload w;
  workload_create(&w, 1 << 19);
  const double x[] = {3e200, 4e200};
  for (entry e = 0; e < ENTRY_COUNT; e++) {
    const uint64_t expected = expected_hash(e, &w);
    const request r = valid_request(e, &w);
    const int mode = FP_MODE_COUNT - 1 - (int)e % 3;
    double norm = 0;
    reset_outputs(&w);
    set_fp_mode(mode);
    feclearexcept(FE_ALL_EXCEPT);
    const sumac_status status = submit(NULL, &r);
    const sumac_status norm_status = sumac_nrm2(NULL, x, 2, &norm);
    const int flags = fetestexcept(FE_ALL_EXCEPT);
    if (!leave_fp_mode(mode) || flags || status || norm_status || hash_outputs(&w) != expected ||
        fabs(norm / 5e200 - 1) > 1e-15)
      report_miss("%s in mode %d: flags %#x, status %d", ENTRY_NAMES[e], mode, flags, status);
  }
  workload_destroy(&w);
  assert_no_misses();
}

enum { STACK_BYTES = 1 << 20, PAINT = 0x5a };

struct descent {
  _Alignas(4096) char stack[STACK_BYTES];
  workload w;
  const char *top;
  int failures;
};

static void call_every_operator(struct descent *d, sumac_type type, sumac_type out) {
  enum { SIDE = 70 };
  static const sumac_cf64 zeros[SIDE * SIDE];
  static sumac_statistics_f64 results[SIDE * SIDE];
  const sumac_view x = sumac_pitched(zeros, type, SIDE, SIDE, SIDE);
  for (int number = 1; sumac_builtin_op(number); number++) {
    const sumac_op *op = sumac_builtin_op(number);
    const sumac_type own = sumac_result_type(op, type);
    const sumac_type result = out && own >= SUMAC_F16 && own <= SUMAC_F64 ? out : own;
    const char *name = sumac_op_name(op);
    const bool is_paired =
        strstr(name, "dot") || strstr(name, "distance") || op == SUMAC_COVARIANCE;
    sumac_options options = {.y = is_paired ? x : (sumac_view){0}};
    for (int axis = -1; own && axis < 2; axis++) {
      options.axis_count = axis >= 0;
      options.axes[0] = axis;
      d->failures += sumac_reduce(NULL, op, x, sumac_vector(results, result, axis < 0 ? 1 : SIDE),
                                  &options) != SUMAC_OK;
      if (!strstr(name, "exact"))
        d->failures +=
            sumac_inclusive_scan(NULL, op, x, sumac_pitched(results, result, SIDE, SIDE, SIDE),
                                 &options) != SUMAC_OK;
    }
  }
}

static void *call_everything(void *descent) {
  struct descent *d = descent;
  static request r;
  d->top = __builtin_frame_address(0);
  for (entry e = 0; e < ENTRY_COUNT; e++) {
    r = valid_request(e, &d->w);
    d->failures += submit(NULL, &r) != SUMAC_OK;
  }
  for (sumac_type type = SUMAC_F16; type <= SUMAC_CF64; type++) {
    call_every_operator(d, type, SUMAC_NO_TYPE);
    call_every_operator(d, type, SUMAC_F64);
  }
  return NULL;
}

TEST(caller_needs_little_stack) {
#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
  skip_because("a sanitizer enlarges every frame");
#endif
#endif
  /* The test's own frames hold requests and options. */
  enum { LIMIT = 32 << 10, OWN_FRAMES = 4 << 10 };
  static struct descent d;
  workload_create(&d.w, 1 << 19);
  call_everything(&d); /* the runtimes start, and the linker binds, on the usual stack */
  memset(d.stack, PAINT, sizeof d.stack);
  pthread_attr_t attributes;
  pthread_t thread;
  assert_int_equal(pthread_attr_init(&attributes), 0);
  assert_int_equal(pthread_attr_setstack(&attributes, d.stack, sizeof d.stack), 0);
  assert_int_equal(pthread_create(&thread, &attributes, call_everything, &d), 0);
  assert_int_equal(pthread_join(thread, NULL), 0);
  const char *deepest = d.stack;
  while (*deepest == PAINT)
    deepest++;
  workload_destroy(&d.w);
  assert_int_equal(d.failures, 0);
  assert_in_range(d.top - deepest, 1, LIMIT + OWN_FRAMES);
}
