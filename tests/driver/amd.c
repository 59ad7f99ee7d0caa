/* A program without device code, on the stand-in HSA runtime. That has three GPUs, and the library
 * has no code for the first. */
#include "hsa/stand_in.h"
#include "support/device.h"

#include <string.h>

enum { LENGTH = 1000, UNUSABLE_AGENT = FIRST_GPU_AGENT, AGENT_OF_DEVICE_0, AGENT_OF_DEVICE_1 };

static float *ones(int type, uint64_t owner) {
  /* This starts the runtime, as whatever had made such memory would have. */
  assert_int_equal(sumac_device_count(), 2);
  float *x = stand_in_memory(LENGTH * sizeof *x, type, owner);
  for (int i = 0; i < LENGTH; i++)
    x[i] = 1;
  return x;
}

/* The agent that sums memory of this type and owner, from inside the block. */
static uint64_t agent_that_sums(int type, uint64_t owner) {
  float *x = ones(type, owner), *sum = ones(type, owner);
  const int before = hsa_record.launches;
  assert_ok(sumac_sum(NULL, x + 4, LENGTH - 4, sum));
  if (hsa_record.launches > before)
    return hsa_record.last_agent;
  assert_true(*sum == LENGTH - 4);
  return CPU_AGENT;
}

TEST(the_gpus_that_have_code_are_found) {
  char text[1000];
  assert_int_equal(sumac_device_count(), 2);
  assert_ok(sumac_describe(text, sizeof text, NULL));
  assert_non_null(strstr(text, "0: Stand-in 1, " ARCHITECTURE ", 6 multiprocessors (default)\n"));
  assert_non_null(strstr(text, "1: Stand-in 2, " ARCHITECTURE ", 6 multiprocessors\n"));
}

TEST(work_goes_to_the_owner_of_the_memory) {
  const int types[] = {HSA_EXT_POINTER_TYPE_HSA, HSA_EXT_POINTER_TYPE_GRAPHICS,
                       HSA_EXT_POINTER_TYPE_IPC, VIRTUAL_POINTER};
  const uint64_t owners[] = {AGENT_OF_DEVICE_1, AGENT_OF_DEVICE_0, CPU_AGENT};
  for (int i = 0; i < COUNT_OF(types); i++)
    for (int j = 0; j < COUNT_OF(owners); j++)
      assert_int_equal(agent_that_sums(types[i], owners[j]), owners[j]);
}

TEST(locked_and_unknown_memory_is_the_hosts) {
  assert_int_equal(agent_that_sums(HSA_EXT_POINTER_TYPE_LOCKED, AGENT_OF_DEVICE_0), CPU_AGENT);
  assert_int_equal(agent_that_sums(HSA_EXT_POINTER_TYPE_UNKNOWN, NO_AGENT), CPU_AGENT);
}

TEST(memory_of_an_unusable_or_hidden_gpu_is_refused) {
  float sum;
  assert_status(sumac_sum(NULL, ones(HSA_EXT_POINTER_TYPE_HSA, UNUSABLE_AGENT), LENGTH, &sum),
                SUMAC_ERROR_UNAVAILABLE);
  assert_status(sumac_sum(NULL, ones(HSA_EXT_POINTER_TYPE_IPC, NO_AGENT), LENGTH, &sum),
                SUMAC_ERROR_UNAVAILABLE);
  assert_non_null(strstr(sumac_last_error(), "on a GPU that Sumac cannot use"));
}

TEST(operands_on_two_gpus_are_refused) {
  float dot;
  assert_status(sumac_dot(NULL, ones(HSA_EXT_POINTER_TYPE_HSA, AGENT_OF_DEVICE_0),
                          ones(HSA_EXT_POINTER_TYPE_IPC, AGENT_OF_DEVICE_1), LENGTH, &dot),
                SUMAC_ERROR_PLACEMENT);
}

TEST(a_queue_allocates_copies_and_runs_on_its_gpu) {
  for (int device = 0; device < 2; device++) {
    sumac_queue *q = make_queue(SUMAC_EXECUTOR_DEVICE, device, false);
    float *x, sent[] = {1, 2, 3}, received[3];
    assert_ok(sumac_alloc(q, sizeof sent, (void **)&x));
    assert_int_equal(owner_of(x), AGENT_OF_DEVICE_0 + device);
    assert_ok(sumac_copy(q, x, sent, sizeof sent));
    assert_ok(sumac_copy(q, received, x, sizeof sent));
    assert_memory_equal(received, sent, sizeof sent);
    hsa_record.last_agent = NO_AGENT;
    assert_ok(sumac_sum(q, x, 2, x + 2));
    assert_int_equal(hsa_record.last_agent, AGENT_OF_DEVICE_0 + device);
    assert_ok(sumac_free(q, x));
    assert_ok(sumac_queue_destroy(q));
  }
}
