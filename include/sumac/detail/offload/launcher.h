/* Template: NAME_launch, the sumac_launcher of one kernel. SUMAC_KERNEL, undefined at the end,
 * names void NAME(const struct sumac_launch *), which is needed only if SUMAC_KERNEL_BODIES.
 *
 * With SUMAC_KERNEL_IS_FLAT, the fields from `mask` on stay behind: each argument costs time.
 * SUMAC_KERNEL_THREADS sets another size of team than SUMAC_TEAM_THREADS. */
#include <sumac/detail/offload/runtime_state.h>

#ifndef SUMAC_KERNEL_THREADS
#define SUMAC_KERNEL_THREADS SUMAC_TEAM_THREADS
#endif

#ifdef SUMAC_EMULATE_LANES
static inline void SUMAC_PASTE(SUMAC_KERNEL, thread)(void *data) {
  const struct sumac_launch *launch = (const struct sumac_launch *)data;
  if (!sumac_is_halted(launch->halt))
    SUMAC_KERNEL(launch);
}

static inline sumac_status SUMAC_PASTE(SUMAC_KERNEL, launch)(const struct sumac_grid *grid,
                                                             const struct sumac_launch *launch) {
  return sumac_emulate(0, grid->teams, SUMAC_KERNEL_THREADS, (size_t)grid->team_bytes,
                       SUMAC_PASTE(SUMAC_KERNEL, thread), (void *)launch);
}
#else
#if !SUMAC_KERNEL_BODIES
/* The host's copy of the region never runs: the driver has checked the device. */
SUMAC_INLINE void SUMAC_KERNEL(const struct sumac_launch *launch) { (void)launch; }
#endif

/* Clang names a kernel after its function and the file that the pragma is in. Static operators of
 * one name in two source files would share a kernel, so the pragma is put down to the source file.
 */
#line __LINE__ __BASE_FILE__
static inline sumac_status SUMAC_PASTE(SUMAC_KERNEL, launch)(const struct sumac_grid *grid,
                                                             const struct sumac_launch *launch) {
  const void *x = launch->input[SUMAC_X], *y = launch->input[SUMAC_Y], *z = launch->input[SUMAC_Z];
  const void *arguments = launch->arguments, *initial = launch->initial;
  void *out = launch->out, *partials = launch->partials;
  uint32_t *tickets = launch->tickets;
  struct sumac_halt *halt = launch->halt;
  int64_t first = launch->first, count = launch->count, flags = launch->flags;
  int device = grid->device, teams = grid->teams, team_bytes = grid->team_bytes;
#ifdef SUMAC_KERNEL_IS_FLAT
#define SUMAC_MORE_POINTERS
#define SUMAC_MORE_FIELDS .mask = NULL
#else
#define SUMAC_MORE_POINTERS                                                                        \
  , mask, layout, offsets, heads, carry, total, indices, reply, tiling, doubts
#define SUMAC_MORE_FIELDS                                                                          \
  mask, layout, offsets, heads, carry, total, indices, reply, tiling, doubts, check
  const uint32_t check = launch->check;
  const uint8_t *mask = launch->mask, *heads = launch->heads;
  const struct sumac_layout *layout = launch->layout;
  const struct sumac_tiling *tiling = launch->tiling;
  uint32_t *doubts = launch->doubts;
  const void *offsets = launch->offsets, *carry = launch->carry;
  void *total = launch->total, *indices = launch->indices, *reply = launch->reply;
#endif
#pragma omp target teams ompx_bare device(device) num_teams(teams)                                 \
    thread_limit(SUMAC_KERNEL_THREADS) ompx_dyn_cgroup_mem(team_bytes)                             \
    is_device_ptr(x, y, z, out, arguments, initial, tickets, partials, halt SUMAC_MORE_POINTERS)   \
    firstprivate(first, count, flags)
  {
    sumac_start_runtime();
    const struct sumac_launch own = {{x, y, z},        out,   arguments, initial, tickets,
                                     partials,         first, count,     flags,   halt,
                                     SUMAC_MORE_FIELDS};
    if (!sumac_is_halted(halt))
      SUMAC_KERNEL(&own);
  }
  return SUMAC_OK;
}
#endif

#undef SUMAC_KERNEL
#undef SUMAC_KERNEL_IS_FLAT
#undef SUMAC_KERNEL_THREADS
#undef SUMAC_MORE_POINTERS
#undef SUMAC_MORE_FIELDS
