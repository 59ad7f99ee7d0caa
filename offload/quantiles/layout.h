/* What the driver of quantiles and its kernels agree on.
 *
 * A short line is sorted in the registers of a few lanes (sorting.h). Any other is searched in
 * rounds (src/core/key_search.h), by some threads of one team if lines are many, whose counts
 * then stay in team memory. Otherwise a round is two launches: teams share the lines and add their
 * counts to the device's, and a few threads narrow each search. */
#pragma once

#include "src/core/key_search.h"
#include "src/core/task.h"
#include <sumac/detail/path.h>

enum {
  SUMAC_QUANTILE_TEAM_LOG = 8,
  SUMAC_FEWEST_SEARCHERS_LOG = SUMAC_QUANTILE_TEAM_LOG - SUMAC_MOST_SIDE_BY_SIDE_LOG,
  /* A lane sorts this many keys, or the fewer if those hold two lanes' line. */
  SUMAC_SORTED_KEYS_LOG = 4,
  SUMAC_FEWER_SORTED_KEYS_LOG = 2,
  SUMAC_MOST_SORTING_LANES_LOG = 5,
  SUMAC_LONGEST_SORTED_LINE = 1 << (SUMAC_SORTED_KEYS_LOG + SUMAC_MOST_SORTING_LANES_LOG)
};
_Static_assert(1 << SUMAC_QUANTILE_TEAM_LOG == SUMAC_TEAM_THREADS, "a line may have a whole team");
_Static_assert((int)SUMAC_MOST_TARGETS <= SUMAC_TEAM_THREADS, "each target has a thread");

/* At launch.arguments. The launch has the arrays at their origins, and `count` lines. Their
 * searches, censuses and lists are at `partials`, `total` and `indices`. */
struct sumac_quantile_layout {
  uint32_t length, list_room;
  int32_t members_log; /* of the threads that a line has in a team */
  int32_t bins_log, keys_log;
  int32_t mask_size;
  int32_t is_plain;  /* a line's elements are adjacent, and have no mask */
  int32_t is_across; /* neighbouring threads read neighbouring lines */
  int32_t is_shared;
  uint32_t parts; /* teams for each line */
  int64_t slot_step;
  struct sumac_path x, mask;                        /* along a line */
  struct sumac_path x_lines, mask_lines, out_lines; /* from line to line */
  struct sumac_question question;
};

/* Team memory begins with this. Each of the team's lines then has a search, and then each has a
 * census with bins of 32 bits. */
struct sumac_quantile_commons {
  uint64_t sums[SUMAC_TEAM_THREADS];
  /* A line's part holds the size of each target's bin or, in its last round, its list. */
  uint64_t words[SUMAC_TEAM_THREADS];
};

struct sumac_quantile_kernels {
  sumac_launcher *sort, *search;
  sumac_launcher *count; /* launch.flags has whether the piece begins its lines */
};

const struct sumac_quantile_kernels *sumac_quantile_kernels32(void);
const struct sumac_quantile_kernels *sumac_quantile_kernels64(void);
