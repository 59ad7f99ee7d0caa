#include "offload/runtime/tuning.h"

#include <string.h>
#include <sumac/emulation.h>

/* Only sm_90 is measured, so the other rows borrow these. */
#define AS_ON_SM_90                                                                                \
  .fold = {.most_spacing_log = 6,                                                                  \
           .chunks_each = 4,                                                                       \
           .most_teams = 1024,                                                                     \
           .fewest_columns = 512,                                                                  \
           .fewest_rows = 16},                                                                     \
  .box_points = 64, .line = {.longest_in_one_round = 1 << 20, .teams = 32},                        \
  .most_for_pinned = 1 << 13, .shortest_tiled_segments = 12, .shortest_stretch_log = 12,           \
  .bins = {192 << 10, 4}, .scan_lines = 16, .quantiles = {256, 1 << 15, 256, 64, 4},               \
  .top_k = {.longest_unshared = 1 << 17,                                                           \
            .largest_easy_k = 128,                                                                 \
            .most_bytes_for_sieve = 1 << 15,                                                       \
            .sieve_length_per_slot = 400,                                                          \
            .elements_per_reader = 256,                                                            \
            .longest_for_winner = 16,                                                              \
            .longest_for_thread = 300,                                                             \
            .longest_for_few_threads = 64,                                                         \
            .elements_per_thread = 32,                                                             \
            .groups_per_slot = 16,                                                                 \
            .fewest_groups = 1024,                                                                 \
            .launches_cost = 1 << 14,                                                              \
            .shared_line_cost = 1 << 12}

/* AMD's multiprocessors have less than a third of the team memory. */
#define TILES_OF(kib) .tiles = {(kib) << 10, 4, 2048, 256, 64, 1, 1, 24, 32, 1 << 16, 1024}

/* The first row that matches counts. A light flat kernel is resident all at once. For the others
 * that depends on their registers, and 6 or 24 teams make whole waves in most cases. */
static const struct sumac_tuning table[] = {
    {"sm_", 32, 4, 24, 4, 24, 6, AS_ON_SM_90, TILES_OF(47)},
    {"gfx9", 64, 8, 24, 4, 24, 6, AS_ON_SM_90, TILES_OF(16)},
    {"gfx", 32, 8, 24, 4, 24, 6, AS_ON_SM_90, TILES_OF(16)},
    /* The emulation runs teams one after another, so it needs just enough to use every path. */
    {"", 0, 2, 2, 2, 3, 3, AS_ON_SM_90,
     .tiles = {28 << 10, 1, 1024, 256, 128, 9, 20, 4, 4, 70, 1024}},
};

struct sumac_tuning sumac_tuning_of(const char *architecture) {
  const struct sumac_tuning *row = table;
  while (strncmp(architecture, row->architecture, strlen(row->architecture)) != 0)
    row++;
  struct sumac_tuning tuning = *row;
  if (tuning.warp_size == 0)
    tuning.warp_size = sumac_emulated_lanes();
  return tuning;
}
