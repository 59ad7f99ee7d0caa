/* Gives a kernel one launcher for GPUs and for the emulation. docs/warp.md is the manual.
 *
 *   SUMAC_INLINE void rows(const struct job *job) { ... }
 *   #define SUMAC_KERNEL_NAME rows
 *   #define SUMAC_KERNEL_ARGUMENTS struct job
 *   #define SUMAC_KERNEL_MAX_THREADS 512     (optional; 256 without it)
 *   #include <sumac/define_kernel.h>
 *
 * defines rows_launch(device, teams, threads, team_bytes, &job) and rows_submit(q, teams, threads,
 * team_bytes, &job), and undefines the parameters. */
#ifndef SUMAC_DEFINE_KERNEL_H
#define SUMAC_DEFINE_KERNEL_H

#include <omp.h>
#include <sumac/detail/launch.h>
#include <sumac/detail/offload/runtime_state.h>
#include <sumac/warp.h>

#ifdef SUMAC_KERNEL_ARCHS
#define SUMAC_FILE_ARCHITECTURES SUMAC_STRING(SUMAC_KERNEL_ARCHS)
#else
#define SUMAC_FILE_ARCHITECTURES NULL
#endif

/* OpenMP's default device if kernels can run there, and else its initial device, the host. */
static inline __attribute__((unused)) int sumac_kernel_device(void) {
#ifdef SUMAC_KERNEL_ARCHS
  if (sumac_check_kernel_device(omp_get_default_device(), SUMAC_FILE_ARCHITECTURES) == SUMAC_OK)
    return omp_get_default_device();
#endif
  return omp_get_initial_device();
}

#endif

#if !defined(SUMAC_KERNEL_NAME) || !defined(SUMAC_KERNEL_ARGUMENTS)
#error                                                                                             \
    "Define SUMAC_KERNEL_NAME and SUMAC_KERNEL_ARGUMENTS before including <sumac/define_kernel.h>"
#endif
/* Any kernel's registers fit 256 threads. A larger team is the user's to vouch for, because Clang
 * 19 ignores launch bounds under ompx_bare. */
#ifndef SUMAC_KERNEL_MAX_THREADS
#define SUMAC_KERNEL_MAX_THREADS 256
#endif
_Static_assert(SUMAC_KERNEL_MAX_THREADS >= 1 && SUMAC_KERNEL_MAX_THREADS <= SUMAC_MAX_TEAM_SIZE,
               "SUMAC_KERNEL_MAX_THREADS must be from 1 to 1024");
#define SUMAC_KERNEL_(suffix) SUMAC_PASTE(SUMAC_KERNEL_NAME, suffix)

static inline void SUMAC_KERNEL_(emulated)(void *arguments) {
  SUMAC_KERNEL_NAME((const SUMAC_KERNEL_ARGUMENTS *)arguments);
}

/* A target region is named after its file, function and line. Under this header's name, kernels
 * that two source files both call `rows` would clash. */
#line __LINE__ __BASE_FILE__

static inline sumac_status SUMAC_KERNEL_(launcher)(const struct sumac_grid *grid,
                                                   const struct sumac_launch *launch) {
  const SUMAC_KERNEL_ARGUMENTS *arguments = (const SUMAC_KERNEL_ARGUMENTS *)launch->arguments;
  const struct sumac_halt *halt = launch->halt;
  int teams = grid->teams, threads = grid->threads, team_bytes = grid->team_bytes;
#if defined(SUMAC_KERNEL_ARCHS) && !defined(SUMAC_EMULATE_LANES)
  int device = grid->device;
  // clang-format off
#pragma omp target teams ompx_bare device(device) num_teams(teams) thread_limit(threads) \
    ompx_dyn_cgroup_mem(team_bytes) is_device_ptr(arguments, halt)
  // clang-format on
  {
    sumac_start_runtime();
    /* No store of the kernel's can change a copy, so its members stay in registers. */
    const SUMAC_KERNEL_ARGUMENTS copy = *arguments;
    if (!sumac_is_halted(halt))
      SUMAC_KERNEL_NAME(&copy);
  }
  return SUMAC_OK;
#else
  return sumac_is_halted(halt) ? SUMAC_OK
                               : sumac_emulate(0, teams, threads, (size_t)team_bytes,
                                               SUMAC_KERNEL_(emulated), (void *)arguments);
#endif
}

static const struct sumac_kernel SUMAC_KERNEL_(descriptor) __attribute__((unused)) = {
    SUMAC_DESCRIPTOR_VERSION, SUMAC_KERNEL_MAX_THREADS, sizeof(SUMAC_KERNEL_ARGUMENTS),
    SUMAC_KERNEL_(emulated),  SUMAC_FILE_ARCHITECTURES, SUMAC_KERNEL_(launcher),
    SUMAC_LINK_CHECK};

/* Runs the kernel and waits for it. The pointers in `arguments` are addresses on `device`. The
 * initial device stands for the emulation. */
static inline __attribute__((unused)) sumac_status
SUMAC_KERNEL_(launch)(int device, int teams, int threads, size_t team_bytes,
                      const SUMAC_KERNEL_ARGUMENTS *arguments) {
  return sumac_launch_kernel(device == omp_get_initial_device() ? NULL : &device,
                             &SUMAC_KERNEL_(descriptor), teams, threads, team_bytes, arguments);
}

/* The same in a queue's order, where sumac_alloc() allocates for that queue. */
static inline __attribute__((unused)) sumac_status
SUMAC_KERNEL_(submit)(sumac_queue *q, int teams, int threads, size_t team_bytes,
                      const SUMAC_KERNEL_ARGUMENTS *arguments) {
  return sumac_submit_kernel(q, &SUMAC_KERNEL_(descriptor), teams, threads, team_bytes, arguments);
}

#undef SUMAC_KERNEL_
#undef SUMAC_KERNEL_NAME
#undef SUMAC_KERNEL_ARGUMENTS
#undef SUMAC_KERNEL_MAX_THREADS
