/* Non-blocking calls, non-blocking queues and threads, mostly with users' operators. */
#include "world.h"

#include <math.h>

enum { N = 96 };

static void operands_keep_rank_order(void **state) {
  (void)state;
  rng r = {4};
  uint64_t x[N];
  for (int i = 0; i < N; i++)
    x[i] = random_bits(&r);
  const struct affine expected = compose_all(x, N);
  for (int round = 0; round < 6; round++) {
    const struct share share = draw_share(&r, N);
    const sumac_view mine = SUMAC_ARRAY(x + share.first, share.n);
    struct affine results[3] = {{0, 0}, {0, 0}, compose_all(x + share.first, share.n)};
    sumac_mpi_request *request;
    assert_ok(sumac_mpi_iallreduce(queue, compose_operator(), mine, SUMAC_SCALAR(&results[0]), NULL,
                                   WORLD, &request));
    assert_ok(sumac_mpi_allreduce(queue, compose_operator(), mine, SUMAC_SCALAR(&results[1]), NULL,
                                  WORLD));
    assert_ok(sumac_mpi_merge(compose_operator(), SUMAC_U64, &results[2], 1, NULL, WORLD));
    assert_ok(sumac_mpi_wait(&request));
    for (int i = 0; i < COUNT_OF(results); i++)
      assert_memory_equal(&results[i], &expected, sizeof expected);
  }
}

static void a_request_keeps_its_own_arguments(void **state) {
  (void)state;
  double x[N];
  for (int i = 0; i < N; i++)
    x[i] = 1;
  const struct share share = draw_share(&(rng){5}, N);
  int64_t first = -1;
  assert_ok(sumac_mpi_first_index(share.n, &first, WORLD));
  assert_int_equal(first, share.first);
  enum { REQUESTS = 3 };
  sumac_mpi_request *requests[REQUESTS];
  double moments[REQUESTS];
  double gain = 1;
  double initial = 100;
  for (int i = 0; i < REQUESTS; i++) {
    assert_ok(sumac_mpi_iallreduce(
        queue, moment_operator(), SUMAC_ARRAY(x, share.n), SUMAC_SCALAR(&moments[i]),
        SUMAC_OPTIONS(.first_index = first, .arguments = &gain, .initial = SUMAC_SCALAR(&initial)),
        WORLD, &requests[i]));
    gain += 1;
    initial += 100;
  }
  for (int i = REQUESTS - 1; i >= 0; i--) {
    for (int done = 0; !done;)
      assert_ok(sumac_mpi_test(&requests[i], &done));
    assert_null(requests[i]);
    assert_ok(sumac_mpi_wait(&requests[i]));
    assert_true(moments[i] == (i + 1) * (100.0 * (i + 1) + N * (N - 1) / 2.0));
  }
}

static void allocations_on_a_non_blocking_queue(void **state) {
  (void)state;
  sumac_queue_options options = queue_options;
  options.non_blocking = 1;
  sumac_queue *q;
  void *memory;
  double host[6] = {1, 2, 3, 4};
  assert_ok(sumac_queue_create(&options, &q));
  assert_ok(sumac_alloc(q, sizeof host, &memory));
  double *const x = memory;
  assert_ok(sumac_copy(q, x, host, sizeof host));
  assert_ok(sumac_mpi_allreduce(q, SUMAC_EXACT_SUM, SUMAC_ARRAY(x, 2, 2), SUMAC_ARRAY(x + 4, 2),
                                SUMAC_OPTIONS(SUMAC_AXES(1)), WORLD));
  assert_ok(sumac_copy(NULL, host, x, sizeof host));
  assert_true(host[4] == 3 * rank_count && host[5] == 7 * rank_count);
  assert_ok(sumac_free(q, x));
  assert_ok(sumac_queue_destroy(q));
}

static void terms_keep_their_own_options(void **state) {
  (void)state;
  const double x[2] = {2 * my_rank, 2 * my_rank + 1};
  const sumac_view mine = SUMAC_ARRAY(x, 2);
  double gains[] = {2, 3};
  int64_t offset = 40;
  const sumac_term terms[] = {
      {SUMAC_VARIANCE, .x = mine, .options = SUMAC_OPTIONS(.ddof = 1)},
      {SUMAC_VARIANCE, .x = mine},
      {moment_operator(), .x = mine, .options = SUMAC_OPTIONS(.arguments = &gains[0])},
      {moment_operator(), .x = mine, .options = SUMAC_OPTIONS(.arguments = &gains[1])},
      {parabola_exact_sum(), .x = sumac_indices(1, (const int64_t[]){2}),
       .options = SUMAC_OPTIONS(.arguments = &offset, .origin = {2 * (int64_t)my_rank})},
      {SUMAC_SUM, .x = mine, .options = &(const sumac_options){0}}};
  double results[COUNT_OF(terms)] = {0};
  const sumac_view out = SUMAC_ARRAY(results, COUNT_OF(terms));
  sumac_mpi_request *request = NULL;
  assert_ok(sumac_mpi_iallreduce_many(queue, terms, COUNT_OF(terms), out, NULL, WORLD, &request));
  gains[0] = gains[1] = 0;
  assert_ok(sumac_mpi_wait(&request));
  /* The whole array is 0 .. n - 1, and a moment's indices are 0 and 1 on every rank. */
  const double n = 2 * rank_count, odd = rank_count * rank_count;
  const double expected[] = {
      n * (n + 1) / 12, (n * n - 1) / 12, 2 * odd, 3 * odd, (n - 1) * n * (2 * n - 1) / 6,
      n * (n - 1) / 2};
  for (int t = 0; t < COUNT_OF(terms); t++)
    assert_true(fabs(results[t] - expected[t]) < 1e-12);

  /* With no other rank, and on a queue that runs the work later. */
  sumac_queue_options later = queue_options;
  later.non_blocking = 1;
  sumac_queue *q = NULL;
  assert_ok(sumac_queue_create(&later, &q));
  gains[0] = 5;
  assert_ok(sumac_reduce_many(q, terms, COUNT_OF(terms), out, NULL));
  gains[0] = 0;
  offset = 0;
  assert_ok(sumac_queue_destroy(q));
  assert_true(results[0] == 0.5 && results[2] == 5 * x[1]);
  assert_true(results[4] == x[0] * x[0] + x[1] * x[1]);

  const sumac_options strays[] = {{.first_index = 1}, {.mask = mine}, {.total = mine}, {.ddof = 1}};
  for (int i = 0; i < 2 * COUNT_OF(strays); i++) {
    const sumac_term term = {i % 2 ? SUMAC_SUM : SUMAC_MEAN, .x = mine,
                             .options = my_rank == 0 ? &strays[i / 2] : NULL};
    assert_status(sumac_mpi_allreduce_many(queue, &term, 1, SUMAC_ARRAY(results, 1), NULL, WORLD),
                  my_rank == 0 ? SUMAC_ERROR_UNSUPPORTED : SUMAC_ERROR_REMOTE);
  }
}

static void threads_on_separate_communicators(void **state) {
  (void)state;
  int threading;
  MPI_Query_thread(&threading);
  MPI_Allreduce(MPI_IN_PLACE, &threading, 1, MPI_INT, MPI_MIN, WORLD);
  if (threading != MPI_THREAD_MULTIPLE)
    skip_on_all_ranks("this MPI takes calls from one thread at a time");
  enum { THREADS = 3 };
  MPI_Comm comms[THREADS];
  for (int t = 0; t < THREADS; t++)
    MPI_Comm_dup(WORLD, &comms[t]);
  int wrong = 0;
#pragma omp parallel for num_threads(THREADS) reduction(+ : wrong)
  for (int t = 0; t < THREADS; t++)
    for (int round = 0; round < 6; round++) {
      const double x = 10 * t + round;
      double sum = -1;
      sumac_mpi_allreduce(cpu, (t + round) % 2 ? SUMAC_EXACT_SUM : SUMAC_SUM, SUMAC_ARRAY(&x, 1),
                          SUMAC_SCALAR(&sum), NULL, comms[t]);
      wrong += sum != x * rank_count;
    }
  assert_int_equal(wrong, 0);
  for (int t = 0; t < THREADS; t++)
    MPI_Comm_free(&comms[t]);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(operands_keep_rank_order),
    cmocka_unit_test(a_request_keeps_its_own_arguments),
    cmocka_unit_test(terms_keep_their_own_options),
    cmocka_unit_test(allocations_on_a_non_blocking_queue),
    cmocka_unit_test(threads_on_separate_communicators),
};
const struct test_list request_tests = {tests, COUNT_OF(tests)};
