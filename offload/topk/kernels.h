/* Template: the top-k kernels, which layout.h explains. A source file includes it once, with
 *
 *   TOPK_KEY_BITS  32 or 64
 *   TOPK_PLAIN     1 for plain lines alone (see layout.h), else 0
 *   TOPK_PACKED    optional: 1 if a rank is one word
 *   TOPK_KERNELS   the name of the function that gives the launchers */
#include "offload/topk/layout.h"
#include <sumac/detail/offload/grid.h>

#ifndef TOPK_PACKED
#define TOPK_PACKED 0
#endif

/* So many ranks take up to 32 registers. */
enum { RUN_LOG = TOPK_KEY_BITS == 32 ? 4 : 3 };

#if SUMAC_KERNEL_BODIES
#include "offload/topk/line.h"

#include "offload/topk/runs.h"

#if TOPK_PLAIN
#include "offload/topk/ladder.h"
#include "offload/topk/sieve.h"
#endif
#if !TOPK_PACKED
#include "offload/topk/team.h"
#include "offload/topk/workers.h"

#include "offload/topk/long_lines.h"
#endif
#endif

#if TOPK_PLAIN
#define SUMAC_KERNEL winner_kernel
#include <sumac/detail/offload/launcher.h>

#define SUMAC_KERNEL ladder_kernel
#include <sumac/detail/offload/launcher.h>

#define SUMAC_KERNEL sieve_kernel
#include <sumac/detail/offload/launcher.h>
#endif

#if !TOPK_PACKED
#define SUMAC_KERNEL team_lines_kernel
#include <sumac/detail/offload/launcher.h>

#define SUMAC_KERNEL rank_groups_kernel
#include <sumac/detail/offload/launcher.h>

#if TOPK_PLAIN
#define SUMAC_KERNEL rank_runs_kernel
#include <sumac/detail/offload/launcher.h>
#endif

#define SUMAC_KERNEL choose_groups_kernel
#include <sumac/detail/offload/launcher.h>

#define SUMAC_KERNEL sift_kernel
#include <sumac/detail/offload/launcher.h>
#endif

const struct sumac_topk_kernels *TOPK_KERNELS(void) {
  static const struct sumac_topk_kernels kernels = {
      .rank_size = (TOPK_PACKED ? 1 : 2) * TOPK_KEY_BITS / 8,
      .run = 1 << RUN_LOG,
#if TOPK_PLAIN
      .winner = winner_kernel_launch,
      .ladder = ladder_kernel_launch,
      .sieve = sieve_kernel_launch,
#endif
#if !TOPK_PACKED
      .team_lines = team_lines_kernel_launch,
      .rank_groups = rank_groups_kernel_launch,
#if TOPK_PLAIN
      .rank_runs = rank_runs_kernel_launch,
#endif
      .choose_groups = choose_groups_kernel_launch,
      .sift = sift_kernel_launch,
#endif
  };
  return &kernels;
}
