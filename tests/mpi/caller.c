/* What a call leaves alone, and how little it needs: the floating-point mode and the stack. */
#include "world.h"

#include "support/fp_mode.h"
#include <pthread.h>
#include <string.h>

struct results {
  double reduced[2], started, terms[3], scanned[2], exact;
};

/* Ranks' parts whose merges round, and whose squares overflow. */
static void *make_every_call(void *memory) {
  static const double x[2] = {0.1, 3e200};
  static const double tenth = 0.1;
  struct results *const results = memory;
  const sumac_view in = SUMAC_ARRAY(x, 2);
  const sumac_term terms[] = {
      {SUMAC_SUM, .x = in}, {SUMAC_NRM2, .x = in}, {SUMAC_EXACT_SUM, .x = in}};
  sumac_mpi_request *request;
  assert_ok(sumac_mpi_iallreduce(cpu, SUMAC_NRM2, in, SUMAC_SCALAR(&results->started), NULL, WORLD,
                                 &request));
  /* The merges may run inside this, where the mode is the program's. */
  MPI_Barrier(WORLD);
  assert_ok(sumac_mpi_wait(&request));
  assert_ok(
      sumac_mpi_allreduce(cpu, SUMAC_SUM, SUMAC_ARRAY(x, 1, 2), SUMAC_ARRAY(results->reduced, 2),
                          SUMAC_OPTIONS(SUMAC_AXES(0), .initial = SUMAC_SCALAR(&tenth)), WORLD));
  assert_ok(sumac_mpi_allreduce_many(cpu, terms, 3, SUMAC_ARRAY(results->terms, 3), NULL, WORLD));
  assert_ok(
      sumac_mpi_inclusive_scan(cpu, SUMAC_SUM, in, SUMAC_ARRAY(results->scanned, 2), NULL, WORLD));
  assert_ok(sumac_mpi_exact_sum(cpu, x, 2, &results->exact, WORLD));
  return NULL;
}

static void the_floating_point_mode_has_no_say(void **state) {
  (void)state;
  struct results expected;
  make_every_call(&expected);
  for (int mode = 1; mode < FP_MODE_COUNT; mode++) {
    struct results results;
    feclearexcept(FE_ALL_EXCEPT);
    set_fp_mode(mode);
    make_every_call(&results);
    const int raised = fetestexcept(FE_ALL_EXCEPT);
    assert_true(leave_fp_mode(mode));
    assert_int_equal(raised, 0);
    assert_memory_equal(&results, &expected, sizeof results);
  }
}

enum { STACK_BYTES = 1 << 20, PAINT = 0xa5 };

static void *do_nothing(void *memory) { return memory; }

static size_t stack_taken_by(void *(*function)(void *), struct results *results) {
  static _Alignas(4096) unsigned char stack[STACK_BYTES];
  memset(stack, PAINT, sizeof stack);
  pthread_attr_t attributes;
  pthread_t thread;
  assert_int_equal(pthread_attr_init(&attributes), 0);
  assert_int_equal(pthread_attr_setstack(&attributes, stack, sizeof stack), 0);
  assert_int_equal(pthread_create(&thread, &attributes, function, results), 0);
  assert_int_equal(pthread_join(thread, NULL), 0);
  pthread_attr_destroy(&attributes);
  size_t untouched = 0;
  while (stack[untouched] == PAINT)
    untouched++;
  return sizeof stack - untouched;
}

static void calls_take_at_most_32_kib_of_stack(void **state) {
  (void)state;
#ifdef TEST_SANITIZED
  skip_on_all_ranks("a sanitizer enlarges the frames");
#endif
  int threading;
  MPI_Query_thread(&threading);
  if (threading < MPI_THREAD_SERIALIZED)
    skip_on_all_ranks("this MPI allows no other thread");
  struct results results;
  /* The dynamic linker takes stack too, at a function's first call. */
  make_every_call(&results);
  const size_t idle = stack_taken_by(do_nothing, &results);
  assert_in_range(stack_taken_by(make_every_call, &results) - idle, 0, 32 << 10);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(the_floating_point_mode_has_no_say),
    cmocka_unit_test(calls_take_at_most_32_kib_of_stack),
};
const struct test_list caller_tests = {tests, COUNT_OF(tests)};
