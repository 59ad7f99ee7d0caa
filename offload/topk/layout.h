/* What the top-k driver and its kernels agree on.
 *
 * An element's rank is its key above its inverted index: a number that no other element of the line
 * has, and that is never 0. For a small k, a thread may take a whole line (ladder.h). Lines that
 * are many go through a sieve (sieve.h).
 *
 * Otherwise threads are dealt a line's vectors in turn, and form groups. The k groups with the best
 * ranks hold the k best elements, and the worst of their bests is a threshold. So one pass at
 * memory speed, whatever the order of the data, leaves a few groups to be sifted. Where too many
 * elements pass, a histogram of their ranks raises the threshold. A team does all that for one
 * line, with a thread to a group. A line that many teams share takes three kernels, which meet in a
 * sumac_topk_meeting. */
#pragma once

#include "src/core/task.h"

enum {
  /* For each of its threads, a team has room for this many ranks, and as many bins. */
  SUMAC_TOPK_ROOM_LOG = 3,
  SUMAC_TOPK_ROOM = 1 << SUMAC_TOPK_ROOM_LOG,
  SUMAC_TOPK_RUNGS = 8,            /* the greatest k for a line that one thread takes */
  SUMAC_TOPK_MOST_SORTERS_LOG = 5, /* any warp has so many lanes */
  SUMAC_TOPK_TEAM_LOG = 8,
  SUMAC_TOPK_TEAM_ROOM = SUMAC_TOPK_ROOM << SUMAC_TOPK_TEAM_LOG
};
_Static_assert(1 << SUMAC_TOPK_TEAM_LOG == SUMAC_TEAM_THREADS, "a line may have a whole team");
_Static_assert(SUMAC_TOPK_TEAM_ROOM >= SUMAC_MAX_K, "a team sorts its results in team memory");

/* At launch.arguments. The launch has the arrays at their origins. */
struct sumac_topk_layout {
  struct sumac_key_order order;
  uint64_t identity;
  int64_t first_index;
  int64_t value_step, index_step;
  uint32_t k;
  int32_t mask_size;
  int32_t items_log;  /* elements in a vector; 0 unless the line is plain, contiguous and whole */
  int32_t across_log; /* of the lines that lie side by side, up to a warp's worth */
  int32_t sifts_all;  /* lines are too short for a threshold to pay */

  /* A sieve's threads for each line. Readers of one line are 2^spacing_log threads apart. */
  int32_t readers_log, sorters_log, spacing_log;
  uint32_t runs, leap; /* a reader goes on by `leap`, modulo its number of runs */

  /* Lines that teams share. */
  int32_t group_log;
  uint32_t workers; /* threads on one line, in the first kernel */
  uint32_t winner_room, candidate_room;
  uint32_t meeting_bytes;

  /* An index modulo this, over the axis's step, is its coordinate on a reduced axis. */
  int64_t periods[SUMAC_MAX_RANK];
  struct sumac_space kept, reduced;
};

/* In launch.partials, one for each line. Behind it lie the groups' best ranks, the candidates'
 * ranks and the winning groups' numbers. */
struct sumac_topk_meeting {
  __uint128_t low;
  int32_t shift;
  uint32_t winners, candidates, is_done;
  uint32_t bins[SUMAC_TOPK_TEAM_ROOM];
};

/* A team that has one line has this in team memory, and then its list of ranks. */
struct sumac_topk_commons {
  __uint128_t scratch[SUMAC_MAX_TEAM_WARPS];
  uint32_t count;
  uint32_t winners[SUMAC_TEAM_THREADS];
  uint32_t bins[SUMAC_TOPK_TEAM_ROOM];
};

/* A sieve has this, and then a list for each line. */
struct sumac_topk_sieve {
  _Alignas(16) uint32_t counts[SUMAC_TEAM_THREADS];
  uint32_t unfinished_round;
};

/* One rank of padding keeps the lists out of each other's banks. */
SUMAC_INLINE int sumac_topk_list_pitch(int run, int sorters_log) {
  return (run << sorters_log) + 1;
}

struct sumac_topk_kernels {
  int rank_size;
  int run; /* ranks that a thread of a sieve reads, or sorts, at once */
  sumac_launcher *winner, *ladder, *sieve; /* for plain lines */
  sumac_launcher *team_lines;
  /* `sift` sets the word at launch.reply if it has to run again. */
  sumac_launcher *rank_groups, *rank_runs, *choose_groups, *sift;
};

/* Keys and indices have 32 bits each, or 64. A plain line has one axis and consecutive
 * indices, and its keys are wide only if its elements are. Its kernels need far fewer registers.
 * Packed ranks have 32 bits in all, and no kernels for long lines. */
const struct sumac_topk_kernels *sumac_topk_packed(void);
const struct sumac_topk_kernels *sumac_topk_plain32(void);
const struct sumac_topk_kernels *sumac_topk_plain64(void);
const struct sumac_topk_kernels *sumac_topk_general32(void);
const struct sumac_topk_kernels *sumac_topk_general64(void);
