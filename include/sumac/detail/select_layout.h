/* What the library and the device kernels that select agree on. */
#ifndef SUMAC_DETAIL_SELECT_LAYOUT_H
#define SUMAC_DETAIL_SELECT_LAYOUT_H

#include <sumac/detail/launch.h>
#include <sumac/detail/path.h>

enum {
  /* Of the values in a thread's part of a tile. Six teams then fill the team memory of sm_90. */
  SUMAC_SELECT_HELD_BYTES = 128,
  SUMAC_SELECT_BATCH = 8, /* rounds at once, and so the fewest */
  SUMAC_SELECT_LOOK_BACK_BYTES = 128
};

struct sumac_select_output {
  int64_t limit; /* no element is written from this rank on */
  int64_t step;
  int64_t appends; /* 1 if it goes on from the tally, and 0 if it starts anew */
};

struct sumac_select_extent {
  uint32_t length;
  uint32_t multiplier, shift; /* divide by it, as in a sumac_turn */
};

/* The points of a predicate, with the last coordinate first. */
struct sumac_select_box {
  int64_t starts[3];
  int64_t value_steps[3]; /* in bytes */
  struct sumac_select_extent extents[2];
};

/* At launch.layout. The tally goes from input Z to the reply. The selected values go to `out`,
 * their positions to `indices`, and the other values to `total`. */
struct sumac_select_layout {
  struct sumac_select_output selected, rest, positions;
  int32_t slots;
  int32_t excess;       /* a sumac_reason */
  int32_t tallies_rest; /* in a second number of the reply */
  int32_t position_size;
  /* An element is copied as `units` integers of `unit` bytes. */
  int32_t unit, units;
  struct sumac_divisor by_units;
  struct sumac_path values;

  int32_t mask_size;
  /* The mask is adjacent bytes. Tiles then start `skew` elements early, to align their vectors. */
  int32_t dense_mask, skew;
  int32_t rounds; /* of a predicate's kernel that lists */
  union {
    struct sumac_path flags;
    struct sumac_select_box box;
  };
};

#endif
