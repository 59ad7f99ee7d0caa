/* Run it under mpirun with any number of ranks. Arguments are patterns for the tests' names. */
#include "world.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int my_rank, rank_count;
sumac_queue *queue, *cpu;
sumac_queue_options queue_options = {.executor = SUMAC_EXECUTOR_CPU};
_Atomic int collectives, message_bytes, largest_message_bytes;
_Atomic size_t allocated_bytes;
bool out_of_memory;

static void note_collective(int count, MPI_Datatype type) {
  int size = 0;
  MPI_Type_size(type, &size);
  message_bytes = size * count;
  if (size * count > largest_message_bytes)
    largest_message_bytes = size * count;
  collectives++;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each MPI has its own. */
int MPI_Allreduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  note_collective(count, type);
  return PMPI_Allreduce(in, out, count, type, op, comm);
}

int MPI_Iallreduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                   MPI_Comm comm, MPI_Request *request) {
  note_collective(count, type);
  return PMPI_Iallreduce(in, out, count, type, op, comm, request);
}

int MPI_Exscan(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
  note_collective(count, type);
  return PMPI_Exscan(in, out, count, type, op, comm);
}

void *aligned_alloc(size_t alignment, size_t bytes) {
  void *memory = NULL;
  allocated_bytes += bytes;
  return out_of_memory || posix_memalign(&memory, alignment < 8 ? 8 : alignment, bytes) ? NULL
                                                                                        : memory;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

struct share draw_share(rng *r, int64_t n) {
  struct share mine = {0, 0};
  const int last = one_in(r, 3) ? (int)random_below(r, rank_count) : rank_count - 1;
  int64_t first = 0;
  for (int rank = 0; rank < rank_count; rank++) {
    const int64_t some = one_in(r, 4) ? 0 : random_between(r, 0, (n - first) / 2);
    const int64_t count = rank == last ? n - first : some;
    if (rank == my_rank)
      mine = (struct share){first, count};
    first += count;
  }
  return mine;
}

void assert_same_on_all_ranks(const void *bytes, size_t size) {
  void *const first = memcpy(test_malloc(size), bytes, size);
  MPI_Bcast(first, (int)size, MPI_BYTE, 0, WORLD);
  assert_memory_equal(bytes, first, size);
  test_free(first);
}

/* A rank that left a test early would leave the others waiting. */
static int abort_on_failure(void **state) {
  (void)state;
  return setenv("CMOCKA_TEST_ABORT", "1", 1);
}

void skip_on_all_ranks(const char *reason) {
  /* Otherwise cmocka aborts on a skip too. The next test's setup restores it. */
  setenv("CMOCKA_TEST_ABORT", "0", 1);
  skip_because(reason);
}

static void create_queues(void) {
  assert_ok(sumac_queue_create(&queue_options, &cpu));
  int device;
  if (sumac_mpi_pick_device(&device, WORLD) == SUMAC_OK && my_rank % 2 == 0)
    queue_options = (sumac_queue_options){.executor = SUMAC_EXECUTOR_DEVICE, .device = device};
  assert_ok(sumac_queue_create(&queue_options, &queue));
  int on_devices = queue_options.executor == SUMAC_EXECUTOR_DEVICE;
  MPI_Allreduce(MPI_IN_PLACE, &on_devices, 1, MPI_INT, MPI_SUM, WORLD);
  printf("%d ranks on devices and %d on the CPU\n", on_devices, rank_count - on_devices);
}

int main(int argc, char **argv) {
  abort_on_failure(NULL);
  double sum = 0;
  assert_status(sumac_mpi_exact_sum(NULL, &sum, 1, &sum, WORLD), SUMAC_ERROR_UNAVAILABLE);
  int threading;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &threading);
  MPI_Comm_rank(WORLD, &my_rank);
  MPI_Comm_size(WORLD, &rank_count);
  if (my_rank != 0)
    assert_non_null(freopen("/dev/null", "w", stdout));
  create_queues();

  const struct test_list lists[] = {reduction_tests, request_tests,   exact_tests,   scan_tests,
                                    error_tests,     agreement_tests, bin_tests,     piece_tests,
                                    caller_tests,    precision_tests, quantile_tests};
  struct CMUnitTest tests[128];
  int count = 0;
  for (int i = 0; i < COUNT_OF(lists); i++)
    for (int t = 0; t < lists[i].count; t++) {
      tests[count] = lists[i].tests[t];
      tests[count++].setup_func = abort_on_failure;
    }
  const int result = test_main(argc, argv, tests, count);
  abort_on_failure(NULL);

  assert_ok(sumac_queue_destroy(queue));
  assert_ok(sumac_queue_destroy(cpu));
  MPI_Finalize();
  assert_status(sumac_mpi_exact_sum(NULL, &sum, 1, &sum, WORLD), SUMAC_ERROR_UNAVAILABLE);
  return result;
}
