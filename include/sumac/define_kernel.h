/* Gives a kernel one launcher for GPUs and for the emulation. docs/warp.md is the manual.
 *
 *   SUMAC_INLINE void rows(const struct job *job) { ... }
 *   #define SUMAC_KERNEL_NAME rows
 *   #define SUMAC_KERNEL_ARGUMENTS struct job
 *   #define SUMAC_KERNEL_MAX_THREADS 512     (optional; 256 without it)
 *   #include <sumac/define_kernel.h>
 *
 * defines rows_launch(device, teams, threads, team_bytes, &job), and undefines the parameters. */
#ifndef SUMAC_DEFINE_KERNEL_H
#define SUMAC_DEFINE_KERNEL_H

#include <omp.h>
#include <sumac/detail/offload/runtime_state.h>
#include <sumac/queue.h>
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

/* Runs the kernel and waits for it. The pointers in `arguments` are addresses on `device`. The
 * initial device stands for the emulation. */
static inline __attribute__((unused)) sumac_status
SUMAC_KERNEL_(launch)(int device, int teams, int threads, size_t team_bytes,
                      const SUMAC_KERNEL_ARGUMENTS *arguments) {
  sumac_status status =
      sumac_check_launch(teams, threads, SUMAC_KERNEL_MAX_THREADS, team_bytes, arguments);
  const bool on_host = device == omp_get_initial_device();
  if (status == SUMAC_OK && !on_host)
    status = sumac_check_kernel_device(device, SUMAC_FILE_ARCHITECTURES);
  if (status != SUMAC_OK || teams == 0)
    return status;
  /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): sumac_check_launch() refuses it */
  SUMAC_KERNEL_ARGUMENTS copy = *arguments;
#if defined(SUMAC_KERNEL_ARCHS) && !defined(SUMAC_EMULATE_LANES)
  if (!on_host) {
    // clang-format off
#pragma omp target teams ompx_bare device(device) num_teams(teams) thread_limit(threads) \
    ompx_dyn_cgroup_mem(team_bytes) firstprivate(copy)
    // clang-format on
    {
      sumac_start_runtime();
      SUMAC_KERNEL_NAME(&copy);
    }
    return SUMAC_OK;
  }
#endif
  return sumac_emulate(0, teams, threads, team_bytes, SUMAC_KERNEL_(emulated), &copy);
}

#undef SUMAC_KERNEL_
#undef SUMAC_KERNEL_NAME
#undef SUMAC_KERNEL_ARGUMENTS
#undef SUMAC_KERNEL_MAX_THREADS
