/* A stand-in for AMD's HSA runtime, under the real libomptarget. Its GPUs' memory is the host's. It
 * loads real code objects, and checks and counts launches, but runs no kernel.
 *
 * STAND_IN_GPUS lists the GPUs with commas between them. Each is its ISA, and may go on with a
 * slash and a generic one: gfx90a:xnack+,gfx942/gfx9-4-generic. */
#ifndef TESTS_HSA_STAND_IN_H
#define TESTS_HSA_STAND_IN_H

#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#include <stdio.h>
#include <stdlib.h>

/* The handles of agents, and of their one pool each. The GPUs follow in the order of their list. */
enum { NO_AGENT, CPU_AGENT, FIRST_GPU_AGENT };
enum { COMPUTE_UNITS = 6 };

/* Debian's headers are older than this type of pointer. */
enum { VIRTUAL_POINTER = 6 };

/* What a test may read. */
extern struct hsa_record {
  int launches;
  uint64_t last_agent;
} hsa_record;

/* Memory that the runtime reports with this type and owner, as if another library had made it. */
void *stand_in_memory(size_t bytes, int type, uint64_t owner);

/* The rest is for its own files. */
static inline void require(bool condition, const char *complaint) {
  if (condition)
    return;
  (void)fprintf(stderr, "the stand-in HSA runtime: %s\n", complaint);
  abort();
}

/* The start of a kernel's descriptor in a code object. */
struct kernel_descriptor {
  uint32_t team_bytes, private_bytes, argument_bytes;
};

bool is_started(void);
uint64_t owner_of(const void *address);
void complete(hsa_signal_t signal);

#endif
