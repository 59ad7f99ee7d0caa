/* Runs kernels written with <sumac/warp.h> on the CPU, with warps of 32 or 64 lanes. */
#ifndef SUMAC_EMULATION_H
#define SUMAC_EMULATION_H

#include <sumac/types.h>

/* What every supported GPU allows, less the team memory that OpenMP's runtime may take. */
#define SUMAC_MAX_TEAM_SIZE 1024
#define SUMAC_MAX_TEAM_BYTES 47104

/* Calls kernel(data) in each of teams * threads fibers on the calling thread, and returns when all
 * have. `lanes` is 32, 64, or 0 for sumac_emulated_lanes(). Each team has `team_bytes` of team
 * memory, which starts as garbage; each thread has 256 KiB of stack and the default floating-point
 * environment. Teams run one after another, last first. A kernel that can never finish, or that
 * names the wrong lanes, ends with SUMAC_ERROR_FAULT. */
SUMAC_API sumac_status sumac_emulate(int lanes, int teams, int threads, size_t team_bytes,
                                     void (*kernel)(void *), void *data);

/* The variable SUMAC_EMULATED_LANES: 32 (also if it is unset) or 64; 0 for any other value. */
SUMAC_API int sumac_emulated_lanes(void);

/* The rest serves <sumac/define_kernel.h> and <sumac/offload/lane.h>. Do not use it directly. */

/* Refuses a device for which a file has no code. It was compiled for `architectures`, which are
 * separated by commas, or NULL for none. */
SUMAC_API sumac_status sumac_check_kernel_device(int device, const char *architectures);

struct sumac_emulated_thread {
  int32_t id, team_size, team_id, team_count, warp_size;
  void *team_memory;
};

/* Constant for any one fiber. Outside sumac_emulate(), the only thread of the only team. */
SUMAC_API __attribute__((const)) struct sumac_emulated_thread *sumac_emulated_self(void);
SUMAC_API void sumac_emulated_shuffle(struct sumac_emulated_thread *self, uint64_t members,
                                      void *result, const void *value, size_t size, int source);
SUMAC_API uint64_t sumac_emulated_ballot(struct sumac_emulated_thread *self, uint64_t members,
                                         int predicate);
SUMAC_API void sumac_emulated_barrier(struct sumac_emulated_thread *self);
SUMAC_API void sumac_emulated_poll(struct sumac_emulated_thread *self, const void *address);

#endif
