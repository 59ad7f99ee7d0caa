/* What the library's device driver and an operator's device kernels agree on. */
#ifndef SUMAC_DETAIL_LAUNCH_H
#define SUMAC_DETAIL_LAUNCH_H

#include <sumac/detail/tiling.h>
#include <sumac/queue.h>

/* Raise it when a struct or a constant here, in plan.h, tiling.h, binning.h, descriptor.h,
 * predicate.h or select_layout.h changes, or a built-in accumulator. `scripts/abi check` insists. A
 * new built-in operator changes none of them. */
#define SUMAC_DESCRIPTOR_VERSION 4

enum {
  SUMAC_TEAM_THREADS = 256,
  SUMAC_MAX_TEAM_WARPS = SUMAC_TEAM_THREADS / 32,
  SUMAC_VECTOR_BYTES = 16,
  SUMAC_TEAM_HEADER_BYTES = 16,
  SUMAC_BOX_BANDS = 2,
  /* Long accumulators in the team memory of an exact kernel. */
  SUMAC_EXACT_SLOTS = 8,
  SUMAC_MAX_EXPANSION_BYTES = 72,
  /* Splitting segments among warps, one segment weighs as much as this many elements. */
  SUMAC_SEGMENT_WEIGHT = 8,
  /* The partials of segments begin with a table of the first segment of each warp. */
  SUMAC_MOST_SEGMENT_WARPS = 1 << 16,
  SUMAC_SEGMENT_TABLE_BYTES = (SUMAC_MOST_SEGMENT_WARPS + 2) * 8,
  /* A scan's tiles publish their sums in a tree of this radix and depth. */
  SUMAC_SCAN_RADIX_BITS = 5,
  SUMAC_SCAN_LEVELS = 4,
  /* How many tiles ahead a team of the flat scan prefetches, and its most vectors a thread. */
  SUMAC_SCAN_PREFETCH = 16,
  SUMAC_SCAN_ROUNDS = 8,
  SUMAC_PARKED_ROUNDS = 6,
  /* The largest result or accumulator that SUMAC_LAUNCH_TAGGED serves. */
  SUMAC_MOST_TAGGED_BYTES = 64
};

/* Bits of sumac_launch.flags. */
enum {
  SUMAC_LAUNCH_SKIP_NAN = 1,
  SUMAC_LAUNCH_RAW = 2, /* write accumulators, not results */
  SUMAC_LAUNCH_EXCLUSIVE = 4,
  SUMAC_LAUNCH_ROUND_TO_F32 = 8, /* an exact sum; else to f64 */
  SUMAC_LAUNCH_RESUME = 16,      /* `initial` holds results, not accumulators */
  /* The one result goes to `out` as words that hold 32 bits of it under the epoch. Each shows by
   * itself that it has come, so the host can watch them and need not wait for the kernel's end. */
  SUMAC_LAUNCH_TAGGED = 32,
  SUMAC_LAUNCH_OFFSETS_SHIFT = 8, /* four bits hold the sumac_type of the offsets */
  SUMAC_LAUNCH_EPOCH_SHIFT = 12
};

/* How the box kernel deals a box to its threads. A thread takes one column of a band of rows
 * through a slab of `depth` planes. A stripe is SUMAC_BOX_BANDS bands; a plane's stripes are laid
 * end to end and cut into `tiles`, and a team takes one tile of one slab. At rank 2 each band is a
 * plane. */
struct sumac_box {
  int32_t width, tiles, planes, depth;
};

/* How the fold kernel deals a plan to its threads. A team holds `across` outputs with `members`
 * threads each, which lie `spacing` apart. `lanes` of them work together on one chunk of a row.
 * `parts` teams share each output. All but `parts` are powers of two, kept as logarithms. */
struct sumac_geometry {
  int32_t across_log, members_log, spacing_log, lanes_log;
  int64_t parts;
  int64_t outputs;
  int64_t tiles; /* of `across` outputs */
  int64_t chunks_per_row, chunks, chunks_per_worker;
  struct sumac_divisor by_tiles, by_chunks_per_row;
  /* If not 0, a chunk is a column of a band of rows, and a plane has so many bands. */
  int64_t bands;
  struct sumac_divisor by_bands;
  int64_t wide_mask;              /* its flags have four bytes, not one */
  struct sumac_divisor by_length; /* scans: by the length of a line */
  struct sumac_box box;
  /* Segments are dealt to this many warps, whose stretch has 2^stretch_log places. */
  int32_t warps, stretch_log;
};

/* The part of a launch that is read from device memory. The driver keeps recent ones there, so a
 * repeated call sends nothing. */
struct sumac_layout {
  struct sumac_geometry geometry;
  struct sumac_plan plan;
};

struct sumac_grid {
  int32_t device;
  int32_t teams;
  int32_t team_bytes;
  int32_t threads; /* of a team */
};

enum sumac_reason {
  SUMAC_NO_REASON,
  SUMAC_BAD_OFFSET,
  SUMAC_TOO_MANY_SELECTED,
  SUMAC_TOO_MANY_RUNS_FOR_OUT,
  SUMAC_TOO_MANY_RUNS_FOR_KEYS,
  SUMAC_BAD_INDEX,
  SUMAC_BAD_EDGE,
  SUMAC_BAD_INDEX_ADDED, /* to a sumac_bins */
  SUMAC_BAD_TERM_ADDED,
  SUMAC_TOO_MANY_LEFT /* by a partition */
};

/* Bad data that a kernel has found, in host memory. */
struct sumac_refusal {
  uint32_t check; /* the launch's; 0 if there is none */
  enum sumac_reason reason;
  int64_t found, limit;
};

/* In device memory. Once a kernel has refused its data, those behind it do nothing. */
struct sumac_halt {
  uint32_t is_set;
  struct sumac_refusal *refusal;
};

SUMAC_INLINE bool sumac_is_halted(const struct sumac_halt *halt) { return halt && halt->is_set; }

/* A kernel's parameters. Every pointer is one that the device can follow, and NULL where a kernel
 * has no such thing. Each field travels as an argument of its own, because libomptarget would
 * allocate and copy to pass a struct. */
struct sumac_launch {
  const void *input[SUMAC_MAX_INPUTS];
  void *out;
  const void *arguments; /* the operator's, or those of a kernel that has none */
  const void *initial;
  uint32_t *tickets; /* zero before and after every kernel */
  void *partials;    /* scratch, through which teams meet */
  /* The part of the work that this launch does: `count` elements from number `first` on, or so many
   * lines where those are dealt whole. */
  int64_t first, count;
  int64_t flags;
  struct sumac_halt *halt; /* NULL unless this launch or one ahead of it checks data */

  const uint8_t *mask;
  const struct sumac_layout *layout;
  const void *offsets;
  const uint8_t *heads;
  const void *carry; /* where the launch before got to. It stands in for a scan's `initial` */
  void *total, *indices;
  void *reply; /* where this launch got to, for the next one or for the host */
  const struct sumac_tiling *tiling;
  /* An estimate whose rounding is in doubt leaves `check` here. Unless one has, the exact kernel
   * that follows with the same `check` does nothing. */
  uint32_t *doubts;
  uint32_t check; /* its number among the launches that check data, or that estimate */
};

typedef sumac_status sumac_launcher(const struct sumac_grid *grid,
                                    const struct sumac_launch *launch);

/* Device code reaches the library through an object that the link flags add. Naming this symbol of
 * that object makes a link without them fail. */
#if defined(SUMAC_KERNEL_ARCHS) && !defined(SUMAC_EMULATE_LANES) && !SUMAC_ON_GPU
extern __attribute__((visibility("hidden"))) const char sumac_link_with_the_kernel_flags;
#define SUMAC_LINK_CHECK (&sumac_link_with_the_kernel_flags)
#else
#define SUMAC_LINK_CHECK NULL
#endif

/* What <sumac/define_kernel.h> hands to the library. */
struct sumac_kernel {
  int32_t version;
  int32_t max_threads;
  size_t arguments_size;
  void (*emulated)(void *arguments);
  const char *architectures; /* NULL if it was compiled without device code */
  sumac_launcher *launcher;
  const char *link_check;
};

/* On a device (NULL for the emulation) and waiting for it, or else on a queue. */
SUMAC_API sumac_status sumac_launch_kernel(const int *device, const struct sumac_kernel *kernel,
                                           int teams, int threads, size_t team_bytes,
                                           const void *arguments);
SUMAC_API sumac_status sumac_submit_kernel(sumac_queue *q, const struct sumac_kernel *kernel,
                                           int teams, int threads, size_t team_bytes,
                                           const void *arguments);

/* The kernels that read the elements of a reduction by index. */
struct sumac_bin_kernels {
  sumac_launcher *survey, *sums, *words;
};

/* A launcher is NULL where the operator lacks that kernel. */
struct sumac_device_kernels {
  const char *link_check;
  const char *architectures;                                   /* separated by commas */
  int32_t flat_batch, fold_batch, flat_scan_items, scan_items; /* elements a thread takes at once */
  int32_t box_rows, box_planes;
  sumac_launcher *flat, *fold, *line, *box, *segments, *flat_scan, *scan, *line_scan;
  /* In place of `fold`, `segments` and the last two. An exact operator has `fold` too, and these
   * only estimate: see estimate.h. */
  sumac_launcher *tile_fold, *tile_segments, *tile_scan;
  /* As `flat`, through the reduction clause. Its reply is an accumulator. */
  sumac_launcher *directive;
  struct sumac_bin_kernels by_index; /* an expression's */
};

/* A scan's team memory holds an accumulator and a flag for each level and each warp. */
SUMAC_INLINE size_t sumac_look_back_bytes(size_t accumulator_size) {
  return (SUMAC_SCAN_LEVELS + SUMAC_MAX_TEAM_WARPS) * (accumulator_size + 16);
}

/* The flat scan adds a padded run of sums for each thread, and then most of its vectors. */
SUMAC_INLINE size_t sumac_round_sum_bytes(size_t accumulator_size) {
  return accumulator_size * SUMAC_TEAM_THREADS * (SUMAC_SCAN_ROUNDS + 1);
}
enum { SUMAC_PARKED_BYTES = SUMAC_TEAM_THREADS * SUMAC_PARKED_ROUNDS * SUMAC_VECTOR_BYTES };

SUMAC_INLINE sumac_type sumac_offsets_type(int64_t flags) {
  return (sumac_type)(flags >> SUMAC_LAUNCH_OFFSETS_SHIFT & 15);
}

SUMAC_INLINE struct sumac_offsets sumac_launch_offsets(const struct sumac_launch *launch) {
  return (struct sumac_offsets){launch->offsets, sumac_offsets_type(launch->flags)};
}

#endif
