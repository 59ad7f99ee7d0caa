/* A fault on one rank is an error on all, changes no output, and leaves the next call working. */
#include "world.h"

#include <stdio.h>
#include <string.h>

static void assert_blamed(sumac_status status, int culprit) {
  if (my_rank == culprit) {
    assert_true(status != SUMAC_OK && status != SUMAC_ERROR_REMOTE);
  } else {
    char blame[32];
    snprintf(blame, sizeof blame, "on rank %d,", culprit);
    assert_status(status, SUMAC_ERROR_REMOTE);
    if (!strstr(sumac_last_error(), blame))
      fail_msg("\"%s\" does not blame rank %d", sumac_last_error(), culprit);
  }
}

static void assert_next_call_works(void) {
  const double one = 1;
  double sum = 0;
  assert_ok(sumac_mpi_exact_sum(queue, &one, 1, &sum, WORLD));
  assert_true(sum == rank_count);
}

struct arguments {
  sumac_view x, out;
  sumac_options options;
};

enum { MISTAKES = 12 };

static void make_mistake(int mistake, struct arguments *a) {
  static const uint8_t mask[1] = {1};
  switch (mistake) {
  case 0:
    a->x.data = NULL;
    break;
  case 1:
    a->x.extents[a->x.rank - 1] = -1;
    break;
  case 2:
    a->x = sumac_pitched(a->x.data, a->x.type, 3, 2, 2);
    break;
  case 3:
    a->x.rank = SUMAC_MAX_RANK + 1;
    break;
  case 4:
    a->out.data = NULL;
    break;
  case 5:
    a->out = sumac_vector(a->out.data, a->out.type, -1);
    break;
  case 6:
    a->out.type = SUMAC_STRUCT(char[3]);
    break;
  case 7:
    a->out = sumac_on_device(a->out, 99);
    break;
  case 8:
    a->options.mask = SUMAC_ARRAY(mask, 1);
    break;
  case 9:
    a->options.size = 3;
    break;
  case 10:
    a->options.flags = 1U << 20;
    break;
  default:
    a->options.ddof = -1;
  }
}

enum form { WHOLE, ROWS, NON_BLOCKING, ROOTED, MANY, SCAN, FORMS };

static sumac_status call(enum form form, const sumac_op *op, const struct arguments *a, int root) {
  sumac_mpi_request *request = NULL;
  const sumac_term terms[2] = {{op, .x = a->x}, {SUMAC_MIN, .x = a->x}};
  switch (form) {
  case NON_BLOCKING:
    assert_ok(sumac_mpi_iallreduce(queue, op, a->x, a->out, &a->options, WORLD, &request));
    /* Its message must outlast another failure. */
    assert_status(sumac_exact_add(NULL, 1), SUMAC_ERROR_ARGUMENT);
    return sumac_mpi_wait(&request);
  case ROOTED:
    return sumac_mpi_reduce(queue, op, a->x, a->out, &a->options, root, WORLD);
  case MANY:
    return sumac_mpi_allreduce_many(queue, terms, 2, a->out, &a->options, WORLD);
  case SCAN:
    return sumac_mpi_inclusive_scan(queue, SUMAC_SUM, a->x, a->out, &a->options, WORLD);
  default:
    return sumac_mpi_allreduce(queue, op, a->x, a->out, &a->options, WORLD);
  }
}

static void every_mistake_in_every_form(void **state) {
  (void)state;
  const double x[6] = {1, 2, 3, 4, 5, 6};
  const double untouched[6] = {-1, -1, -1, -1, -1, -1};
  rng r = {1};
  for (int number = 0; number < 2 * FORMS * MISTAKES; number++) {
    const enum form form = number / 2 % FORMS;
    const int culprit = (int)random_below(&r, rank_count);
    double out[6];
    memcpy(out, untouched, sizeof out);
    struct arguments a = {SUMAC_ARRAY(x, 2, 3), sumac_on_host(SUMAC_SCALAR(out)), {0}};
    if (form == ROWS || form == MANY)
      a.out = SUMAC_ARRAY(out, 2);
    if (form == ROWS)
      a.options = (sumac_options){SUMAC_AXES(1)};
    if (form == SCAN)
      a.out = SUMAC_ARRAY(out, 2, 3);
    if (my_rank == culprit)
      make_mistake(number / 2 / FORMS, &a);
    const sumac_status status = call(form, number % 2 ? SUMAC_EXACT_SUM : SUMAC_MEAN, &a, culprit);
    assert_blamed(status, culprit);
    assert_null(strstr(sumac_last_error(), "sum: null pointer"));
    assert_memory_equal(out, untouched, sizeof out);
  }
  assert_next_call_works();
}

static void mistakes_of_one_call_alone(void **state) {
  (void)state;
  const int culprit = rank_count / 2;
  const bool bad = my_rank == culprit;
  double x[2] = {1, 2};
  double out[2] = {-1, -1};
  const sumac_view in = SUMAC_ARRAY(x, 2);
  const sumac_view one = SUMAC_SCALAR(out);
  int64_t index = -1;
  int device = -1;
  assert_blamed(sumac_mpi_exact_sum(queue, x, bad ? -1 : 2, out, WORLD), culprit);
  assert_blamed(sumac_mpi_exact_sum(queue, x, 2, bad ? NULL : out, WORLD), culprit);
  assert_blamed(sumac_mpi_exact_dot(queue, x, bad ? NULL : x, 2, out, WORLD), culprit);
  assert_blamed(
      sumac_mpi_allreduce(queue, SUMAC_SUM, in, bad ? SUMAC_ARRAY(out, 2) : one, NULL, WORLD),
      culprit);
  assert_blamed(sumac_mpi_allreduce(queue, SUMAC_SUM, in, bad ? (sumac_view){0} : one, NULL, WORLD),
                culprit);
  assert_blamed(
      sumac_mpi_allreduce(queue, SUMAC_SUM, in, one, SUMAC_OPTIONS(SUMAC_AXES(bad ? 5 : 0)), WORLD),
      culprit);
  assert_blamed(sumac_mpi_allreduce(queue, moment_operator(), in, one,
                                    SUMAC_OPTIONS(.arguments = bad ? NULL : x), WORLD),
                culprit);
  assert_blamed(sumac_mpi_allreduce(queue, moment_operator(), bad ? (sumac_view){0} : in, one,
                                    SUMAC_OPTIONS(.arguments = x), WORLD),
                culprit);
  assert_blamed(sumac_mpi_reduce(queue, SUMAC_SUM, in, one, NULL, bad ? rank_count : 0, WORLD),
                culprit);
  assert_blamed(sumac_mpi_merge(moment_operator(), SUMAC_F64, bad ? NULL : out, 2,
                                SUMAC_OPTIONS(.arguments = x), WORLD),
                culprit);
  assert_blamed(
      sumac_mpi_exclusive_scan(queue, SUMAC_SUM, in, in, SUMAC_OPTIONS(.axis_count = bad), WORLD),
      culprit);
  assert_blamed(sumac_mpi_first_index(bad ? -1 : 1, &index, WORLD), culprit);
  assert_blamed(sumac_mpi_pick_device(bad ? NULL : &device, WORLD), culprit);
  sumac_mpi_request *request = NULL;
  const sumac_status status =
      sumac_mpi_iallreduce(queue, SUMAC_SUM, in, one, NULL, WORLD, bad ? NULL : &request);
  assert_blamed(status == SUMAC_OK ? sumac_mpi_wait(&request) : status, culprit);
  assert_true(out[0] == -1 && out[1] == -1 && x[1] == 2 && index == -1 && device == -1);
  assert_next_call_works();
}

static void mistakes_on_every_rank(void **state) {
  (void)state;
  double x[1] = {1};
  const sumac_view in = SUMAC_ARRAY(x, 1);
  double out = -1;
  const sumac_view one = SUMAC_SCALAR(&out);
  assert_status(sumac_mpi_allreduce(queue, NULL, in, one, NULL, WORLD), SUMAC_ERROR_ARGUMENT);
  assert_status(sumac_mpi_allreduce(queue, SUMAC_XOR, in, one, NULL, WORLD),
                SUMAC_ERROR_UNSUPPORTED);
  assert_status(sumac_mpi_allreduce(queue, SUMAC_SUM, in, one, NULL, MPI_COMM_NULL),
                SUMAC_ERROR_ARGUMENT);
  assert_status(sumac_mpi_inclusive_scan(queue, SUMAC_EXACT_SUM, in, in, NULL, WORLD),
                SUMAC_ERROR_UNSUPPORTED);
  assert_status(sumac_mpi_allreduce_many(queue, NULL, 1, in, NULL, WORLD), SUMAC_ERROR_ARGUMENT);
  assert_status(sumac_mpi_merge(SUMAC_SUM, SUMAC_F64, x, -1, NULL, WORLD), SUMAC_ERROR_ARGUMENT);
  assert_status(sumac_mpi_merge(SUMAC_SUM, SUMAC_F64, x, INT64_MAX, NULL, WORLD),
                SUMAC_ERROR_UNSUPPORTED);
  assert_status(sumac_mpi_wait(NULL), SUMAC_ERROR_ARGUMENT);
  assert_true(out == -1);
  assert_next_call_works();
}

static void a_bad_term_is_named(void **state) {
  (void)state;
  const double x[1] = {1};
  double out[2] = {-1, -1};
  for (int shares = 0; shares < 2; shares++) {
    const sumac_term terms[] = {{SUMAC_EXACT_SUM, .x = SUMAC_ARRAY(x, 1)},
                                {shares ? SUMAC_SUM : SUMAC_EXACT_SUM, .x = SUMAC_ARRAY(x, 1),
                                 .options = SUMAC_OPTIONS(.ddof = 1)}};
    assert_status(sumac_mpi_allreduce_many(queue, terms, 2, SUMAC_ARRAY(out, 2), NULL, WORLD),
                  SUMAC_ERROR_UNSUPPORTED);
    assert_non_null(strstr(sumac_last_error(), "terms[1]: ddof"));
  }
  assert_true(out[0] == -1 && out[1] == -1);
}

static void mistakes_that_take_several_ranks(void **state) {
  (void)state;
  if (rank_count < 3)
    skip_on_all_ranks("it needs three ranks");
  const double x[1] = {1};
  double sum = -1;
  int64_t index = -1;
  assert_status(sumac_mpi_exact_sum(queue, x, my_rank < 2 ? -1 : 1, &sum, WORLD),
                my_rank < 2 ? SUMAC_ERROR_ARGUMENT : SUMAC_ERROR_REMOTE);
  assert_true(my_rank < 2 || strstr(sumac_last_error(), "2 other ranks"));
  assert_status(sumac_mpi_allreduce(queue, SUMAC_ARGMIN, SUMAC_ARRAY(x, 1), SUMAC_SCALAR(&index),
                                    SUMAC_OPTIONS(.first_index = my_rank == 1), WORLD),
                SUMAC_ERROR_ARGUMENT);
  assert_int_not_equal(sumac_mpi_first_index(INT64_MAX / 2, &index, WORLD), SUMAC_OK);
  MPI_Comm half;
  MPI_Comm between;
  MPI_Comm_split(WORLD, my_rank % 2, 0, &half);
  MPI_Intercomm_create(half, 0, WORLD, 1 - my_rank % 2, 0, &between);
  assert_status(sumac_mpi_exact_sum(queue, x, 1, &sum, between), SUMAC_ERROR_ARGUMENT);
  MPI_Comm_free(&between);
  MPI_Comm_free(&half);
  assert_true(sum == -1 && index == -1);
}

static sumac_status fail_if_set(void *flag) { return *(bool *)flag ? SUMAC_ERROR_DATA : SUMAC_OK; }

static void an_earlier_failure_on_the_queue(void **state) {
  (void)state;
  sumac_queue_options options = queue_options;
  options.non_blocking = 1;
  sumac_queue *q;
  assert_ok(sumac_queue_create(&options, &q));
  bool fails = my_rank == rank_count - 1;
  const double x[1] = {1};
  double sum = -1;
  assert_ok(sumac_queue_call(q, fail_if_set, &fails));
  assert_blamed(sumac_mpi_exact_sum(q, x, 1, &sum, WORLD), rank_count - 1);
  assert_true(sum == -1);
  assert_ok(sumac_mpi_exact_sum(q, x, 1, &sum, WORLD));
  assert_true(sum == rank_count);
  assert_ok(sumac_queue_destroy(q));
}

/* Each message is larger than any before it, so that the rank has to allocate. */
static void no_memory_for_the_message(void **state) {
  (void)state;
  enum { MOST = 80000 };
  static double x[MOST];
  static double out[MOST];
  out[0] = -1;
  const int culprit = rank_count / 2;
  for (int round = 0; round < 4; round++) {
    const bool exact = round % 2 == 0;
    const int64_t count = (exact ? 1500 : 70000) + 100 * round;
    struct arguments a = {SUMAC_ARRAY(x, count, 1), SUMAC_ARRAY(out, count), {SUMAC_AXES(1)}};
    const sumac_op *const op = exact ? SUMAC_EXACT_SUM : SUMAC_MAX;
    sumac_mpi_request *request = NULL;
    out_of_memory = my_rank == culprit;
    sumac_status status =
        round < 2 ? sumac_mpi_allreduce(cpu, op, a.x, a.out, &a.options, WORLD)
                  : sumac_mpi_iallreduce(cpu, op, a.x, a.out, &a.options, WORLD, &request);
    out_of_memory = false;
    status = status == SUMAC_OK ? sumac_mpi_wait(&request) : status;
    assert_status(status, my_rank == culprit ? SUMAC_ERROR_MEMORY : SUMAC_ERROR_REMOTE);
    assert_true(out[0] == -1);
  }
  assert_next_call_works();
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(every_mistake_in_every_form),
    cmocka_unit_test(mistakes_of_one_call_alone),
    cmocka_unit_test(mistakes_on_every_rank),
    cmocka_unit_test(a_bad_term_is_named),
    cmocka_unit_test(mistakes_that_take_several_ranks),
    cmocka_unit_test(an_earlier_failure_on_the_queue),
    cmocka_unit_test(no_memory_for_the_message),
};
const struct test_list error_tests = {tests, COUNT_OF(tests)};
