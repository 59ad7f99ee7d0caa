/* How a plan is cut into tiles, and how a tile lies in team memory.
 *
 * A tile is a box of the plan's axes. A team copies its elements to team memory as they are, in
 * whole vectors along the runs that they make in each array. Threads then read them from there in
 * whatever order suits the work, and convert them as they do. So memory is read in the same way
 * for every shape and type, and one kernel serves them all. */
#ifndef SUMAC_DETAIL_TILING_H
#define SUMAC_DETAIL_TILING_H

#include <sumac/detail/conversion.h>

enum {
  SUMAC_TILE_AXES = SUMAC_MAX_RANK + 1,
  SUMAC_TILE_PORTS = SUMAC_HEADS + 1,
  /* Its square is below 2^31, as sumac_quotient() needs. */
  SUMAC_MOST_TILE_ELEMENTS = 44 << 10,
  /* Of the points, accumulators and results of an operator that has tiled kernels. */
  SUMAC_MOST_TILED_BYTES = 64,
  /* Beyond this, an accumulator's arithmetic outweighs finding its place. */
  SUMAC_MOST_SHORT_BYTES = 24,
  /* A segment is long if its threads would each have more than one such part of a tile. */
  SUMAC_MOST_LONG_SEGMENTS = 64,
  /* A thread marks the changes among its keys in one word, and odd shares avoid conflicts. */
  SUMAC_MOST_KEYS_EACH = 31,
  /* A scan's parts are summed in groups of this many. */
  SUMAC_PART_GROUP = 32
};

/* Division within a tile, as one multiplication. */
struct sumac_count {
  int32_t value;
  uint32_t inverse;
};

SUMAC_INLINE struct sumac_count sumac_make_count(int64_t value) {
  return (struct sumac_count){(int32_t)value, (uint32_t)INT32_MAX / (uint32_t)value + 1};
}

SUMAC_INLINE int sumac_quotient(int dividend, uint32_t inverse) {
  return (int)((uint64_t)((uint32_t)dividend << 1) * inverse >> 32);
}

struct sumac_tile_axis {
  int64_t extent;
  int64_t tiles;
  struct sumac_divisor by_nearer_tiles; /* those along the earlier axes of its kind */
  struct sumac_cursor step;
  struct sumac_count length;      /* of a tile */
  int32_t near[SUMAC_TILE_PORTS]; /* its step in team memory, in bytes */
};

/* One array's part of a tile: `runs` of adjacent bytes, small gaps included, each of `pieces` of
 * `unit` bytes. Where a piece is a vector, an element has the same address modulo its size in both
 * memories, and a run may have a few bytes more at each end. */
struct sumac_tile_port {
  int32_t size; /* of an element; 0 if the port is absent */
  int32_t near; /* where its first element is in team memory, but for that remainder */
  int32_t unit, runs;
  int32_t lanes_log; /* of the threads that share a run of vectors */
  struct sumac_count pieces;
  uint8_t inside, outside; /* how many of `axes` lie within a run, and then between runs */
  uint8_t axes[SUMAC_TILE_AXES];
};

/* From a kernel's result to the output's element. A result is a number, or a struct that ends in
 * one or two. Those alone change their type, and the output may take just one field. */
enum sumac_store_way {
  SUMAC_STORE_AS_IT_IS,
  SUMAC_STORE_NUMBERS,
  SUMAC_STORE_INDEX,
  SUMAC_STORE_MINIMUM,
  SUMAC_STORE_MAXIMUM
};
struct sumac_tile_store {
  int64_t size; /* of the output's element */
  /* An integer is clamped as an unsigned one, with `bias` added. */
  uint64_t bias, least, most;
};

/* What the inner loops test, in one register. Each field has four bits, and is 0 for none. Sizes
 * are tested bit by bit, since a jump through a table takes a GPU far longer. */
enum sumac_format {
  /* For each input that is narrower than the kernel's: the bytes of its numbers, and OTHER_KIND.
   * A kernel that reads every real type has the type itself here. */
  SUMAC_FORMAT_INPUTS = 0,
  SUMAC_FORMAT_MASK_BYTES = SUMAC_MAX_INPUTS,
  SUMAC_FORMAT_HEAD_BYTES,
  SUMAC_FORMAT_FLAGS,
  SUMAC_FORMAT_STORE_WAY,
  SUMAC_FORMAT_STORE_BYTES,
  SUMAC_FORMATS
};

enum {
  SUMAC_FORMAT_SKIPS_NAN = 1,
  SUMAC_FORMAT_EXCLUSIVE = 2,
  SUMAC_FORMAT_FILLS_NAN = 4, /* into the minimum or maximum of no element */
  /* An input is signed or bf16. Among the flags: the output is clamped or bf16. */
  SUMAC_FORMAT_OTHER_KIND = 8
};

SUMAC_INLINE int sumac_format_of(uint32_t formats, int field) {
  return (int)(formats >> 4 * field & 15);
}

SUMAC_INLINE bool sumac_has_format(uint32_t formats, int field, uint32_t bits) {
  return formats & bits << 4 * field;
}

/* Whether every element counts. */
SUMAC_INLINE bool sumac_keeps_all(uint32_t formats) {
  return !(formats &
           (15U << 4 * SUMAC_FORMAT_MASK_BYTES | SUMAC_FORMAT_SKIPS_NAN << 4 * SUMAC_FORMAT_FLAGS));
}

/* A small input has 1 or 2 bytes, and is narrower than the kernel's. Any other is wide. */
enum sumac_widths { SUMAC_ANY_WIDTHS, SUMAC_ONLY_SMALL, SUMAC_ONLY_WIDE };

SUMAC_INLINE enum sumac_widths sumac_widths_of(uint32_t formats, int inputs) {
  const uint32_t all = 0x111U >> 4 * (SUMAC_MAX_INPUTS - inputs);
  const uint32_t small = (formats | formats >> 1) & all;
  return small == all ? SUMAC_ONLY_SMALL : small ? SUMAC_ANY_WIDTHS : SUMAC_ONLY_WIDE;
}

/* Where a tile of segments begins. */
struct sumac_tile_cut {
  int64_t segment, element;
  bool continues;   /* that segment has earlier elements */
  bool is_past_end; /* of the segments */
};

struct sumac_tiling {
  int32_t bytes; /* of this struct, which ends with its last axis */
  uint32_t formats;
  int32_t kept, rank;          /* the kept axes come first */
  uint32_t loads;              /* a bit for each port that is copied in */
  uint32_t bulky;              /* and for each whose runs are worth a bulk copy */
  int32_t slots;               /* where team memory has an accumulator for each thread */
  int32_t piece_starts;        /* and where it lists the pieces of segments */
  int32_t weight;              /* of a segment's end, in elements */
  int32_t count_nodes;         /* how many words of nodes lie ahead of those that count the runs */
  int32_t at_once;             /* tiles of a launch that look back */
  struct sumac_tile_cut *cuts; /* one for each of those, and one more */

  /* A tile has `places`, its outputs or lines. A team takes `seats` of them at once, with `members`
   * threads each. Neighbouring threads are members of one place, or else have neighbouring places.
   */
  int32_t places, members_first;
  struct sumac_count seats, members, neighbours; /* the last is one of the other two */
  int32_t has_short_places; /* each is one short row, and a thread takes many */
  /* A reduction has `units` for each place: each row of the first reduced axis is dealt to `lanes`.
   * A scan gives each member a `share` of consecutive elements, and so do keys. */
  int32_t units, share;
  struct sumac_count lanes;

  /* A job is one of `parts` of the reduced tiles, for one kept tile. A scan has no parts if each
   * tile looks back instead. */
  int64_t kept_tiles, reduced_tiles, parts, tiles_per_part;
  int64_t radix; /* a reduction's parts meet in groups of this many */

  struct sumac_cursor origin;
  struct sumac_tile_store store;
  struct sumac_tile_port ports[SUMAC_TILE_PORTS];
  struct sumac_tile_axis axes[SUMAC_TILE_AXES];
};

/* What a launch over keys hands to the next. */
struct sumac_run_carry {
  char accumulator[SUMAC_MOST_TILED_BYTES];
  int64_t runs;
};

/* See <sumac/detail/offload/bulk.h>. */
struct sumac_bulk_loads {
  uint64_t barrier, round;
};

/* Where a segment's result and initial value are, and the way to the next one's. */
struct sumac_segment_outputs {
  char *out;
  int64_t out_step, initial, initial_step;
};

/* What a team keeps about the tile in hand. */
struct sumac_tile {
  /* The first bytes of team memory are for the ticket and the look-back. */
  char reserved[400];
  struct sumac_bulk_loads bulk_loads;
  struct sumac_segment_outputs outputs; /* of segment 0 */
  char *arrays[SUMAC_TILE_PORTS];
  struct sumac_cursor first;
  int64_t starts[SUMAC_TILE_AXES];
  int32_t extents[SUMAC_TILE_AXES];
  struct sumac_tile_run {
    char *far; /* the first run, from its lowest address */
    int32_t near, bytes;
    int32_t origin;   /* the tile's first element, in team memory */
    int32_t has_ends; /* bytes outside the whole vectors of any run */
  } runs[SUMAC_TILE_PORTS];
  /* Of segments: the first in this tile and in the next, whether one comes from the last tile or
   * goes on to the next, the changes of key that each warp has found, and those that are long. */
  int64_t segments[2];
  bool continues, is_open;
  uint16_t changes[8];
  uint32_t earlier_changes[4]; /* at each level of the look-back */
  uint32_t long_count;
  uint16_t long_segments[SUMAC_MOST_LONG_SEGMENTS];
  struct sumac_tiling tiling;
};

#endif
