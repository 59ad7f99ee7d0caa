/* Template: an operator's device kernels and their table. Included by <sumac/detail/kernels.h>. */
#include <sumac/detail/offload/tile_cuts.h>

#define SUMAC_INSTANCE_ON_ARRAYS (!SUMAC_INSTANCE_RANK && !SUMAC_INSTANCE_EXACT)
#define SUMAC_INSTANCE_ON_LINES (SUMAC_INSTANCE_RANK == 1 && !SUMAC_INSTANCE_EXACT)
#define SUMAC_INSTANCE_ON_BOXES (SUMAC_INSTANCE_RANK > 1 && !SUMAC_INSTANCE_EXACT)
/* A class would instantiate even the kernels that its table leaves out. */
#if SUMAC_INSTANCE_EXACT || defined(SUMAC_IN_CLASS)
#define SUMAC_INSTANCE_ONLY_FOLDS 1
#else
#define SUMAC_INSTANCE_ONLY_FOLDS 0
#endif
#define SUMAC_INSTANCE_TILES_SEGMENTS (SUMAC_INSTANCE_RANK <= 1 && !SUMAC_INSTANCE_ONLY_FOLDS)

/* A thread needs about 64 bytes in flight to cover the latency of memory. */
enum {
  SUMAC_INSTANCE(point_bytes) = sizeof(SUMAC_POINT),
  SUMAC_INSTANCE(fold_batch) = SUMAC_INSTANCE(point_bytes) > 32   ? 1
                               : SUMAC_INSTANCE(point_bytes) > 16 ? 2
                               : SUMAC_INSTANCE(point_bytes) > 8  ? 4
                               : SUMAC_INSTANCE(point_bytes) > 4  ? 8
                                                                  : 16,
  SUMAC_INSTANCE(line_batch) = SUMAC_INSTANCE(fold_batch) < 4 ? SUMAC_INSTANCE(fold_batch) : 4,
  SUMAC_INSTANCE(box_planes) = SUMAC_INSTANCE_RANK == 3 && SUMAC_INSTANCE(fold_batch) >= 8 ? 2 : 1,
  SUMAC_INSTANCE(box_rows) = SUMAC_INSTANCE(box_planes) > 1 ? 4 : SUMAC_INSTANCE(fold_batch),
  /* Elements in a vector; 0 if the operator cannot use the vector kernels. */
  SUMAC_INSTANCE(vector_items) = SUMAC_OPERATOR(commutes) != 0 && SUMAC_INSTANCE_ON_ARRAYS &&
                                         SUMAC_VECTOR_BYTES % sizeof(SUMAC_INPUT) == 0
                                     ? SUMAC_VECTOR_BYTES / sizeof(SUMAC_INPUT)
                                     : 0,
  SUMAC_INSTANCE(flat_loads) = SUMAC_OPERATOR(inputs) == 1 ? 4 : 2,
  SUMAC_INSTANCE(flat_scan_loads) =
      SUMAC_OPERATOR(builtin) != 0 || sizeof(SUMAC_ACCUMULATOR) <= sizeof(SUMAC_INPUT)
          ? SUMAC_SCAN_ROUNDS
          : SUMAC_SCAN_ROUNDS / 2,
  SUMAC_INSTANCE(scan_items) = sizeof(SUMAC_ACCUMULATOR) <= 64 ? 8 : 2,
  SUMAC_INSTANCE(suits_tiles) = SUMAC_OPERATOR(commutes) != 0 && !SUMAC_INSTANCE_EXACT &&
                                sizeof(SUMAC_POINT) <= SUMAC_MOST_TILED_BYTES &&
                                sizeof(SUMAC_ACCUMULATOR) <= SUMAC_MOST_TILED_BYTES &&
                                sizeof(SUMAC_RESULT) <= SUMAC_MOST_TILED_BYTES,
  SUMAC_INSTANCE(is_tiled) = SUMAC_INSTANCE(suits_tiles) != 0 && SUMAC_INSTANCE_ON_ARRAYS,
  /* The tiled scan lifts each element twice, which only a built-in operator allows. */
  SUMAC_INSTANCE(scans_tiles) = SUMAC_INSTANCE(is_tiled) != 0 && SUMAC_OPERATOR(builtin) != 0
};

#if SUMAC_KERNEL_BODIES
#include <sumac/detail/offload/source.h>

#include <sumac/detail/offload/fold.h>
#if !SUMAC_INSTANCE_EXACT
#include <sumac/detail/offload/collect.h>
#endif
#if !SUMAC_INSTANCE_ONLY_FOLDS
#include <sumac/detail/offload/look_back.h>
#include <sumac/detail/offload/scan.h>
#include <sumac/detail/offload/segments.h>
#endif
#if SUMAC_INSTANCE_ON_LINES
#include <sumac/detail/offload/line.h>
#endif
#if SUMAC_INSTANCE_ON_BOXES
#include <sumac/detail/offload/box.h>
#endif
#if SUMAC_INSTANCE_TILES_SEGMENTS
#include <sumac/detail/offload/tile_source.h>

#include <sumac/detail/offload/tile_results.h>
#include <sumac/detail/offload/tile_segments.h>
#endif
#if SUMAC_INSTANCE_ON_ARRAYS
#include <sumac/detail/offload/flat.h>
#include <sumac/detail/offload/flat_scan.h>
#include <sumac/detail/offload/tile_fold.h>
#ifdef SUMAC_ELEMENT_BITS
#include <sumac/detail/offload/tile_scan_rows.h>

#include <sumac/detail/offload/tile_scan.h>
#endif
#endif
#endif

#define SUMAC_KERNEL SUMAC_INSTANCE(fold_kernel)
#include <sumac/detail/offload/launcher.h>

#if !SUMAC_INSTANCE_ONLY_FOLDS
#define SUMAC_KERNEL SUMAC_INSTANCE(segments_kernel)
#include <sumac/detail/offload/launcher.h>
#define SUMAC_KERNEL SUMAC_INSTANCE(scan_kernel)
#include <sumac/detail/offload/launcher.h>
#define SUMAC_KERNEL SUMAC_INSTANCE(line_scan_kernel)
#include <sumac/detail/offload/launcher.h>
#endif

#if SUMAC_INSTANCE_ON_LINES
#define SUMAC_KERNEL SUMAC_INSTANCE(line_kernel)
#define SUMAC_KERNEL_IS_FLAT
#include <sumac/detail/offload/launcher.h>
#endif

#if SUMAC_INSTANCE_ON_BOXES
#define SUMAC_KERNEL SUMAC_INSTANCE(box_kernel)
#include <sumac/detail/offload/launcher.h>
#endif

#if SUMAC_INSTANCE_TILES_SEGMENTS
#define SUMAC_KERNEL SUMAC_INSTANCE(tile_segments_kernel)
#include <sumac/detail/offload/launcher.h>
#endif

#if SUMAC_INSTANCE_ON_ARRAYS
#define SUMAC_KERNEL SUMAC_INSTANCE(flat_kernel)
#define SUMAC_KERNEL_IS_FLAT
#include <sumac/detail/offload/launcher.h>
#define SUMAC_KERNEL SUMAC_INSTANCE(flat_scan_kernel)
#include <sumac/detail/offload/launcher.h>
#define SUMAC_KERNEL SUMAC_INSTANCE(tile_fold_kernel)
#include <sumac/detail/offload/launcher.h>
#ifdef SUMAC_ELEMENT_BITS
#define SUMAC_KERNEL SUMAC_INSTANCE(tile_scan_kernel)
#include <sumac/detail/offload/launcher.h>
#endif
#if SUMAC_OP_COMMUTES
#include <sumac/detail/offload/directive.h>
#endif
#endif

#if SUMAC_INSTANCE_RANK && !defined(SUMAC_IN_CLASS)
#include <sumac/detail/offload/bin_expression.h>
#endif

#define SUMAC_INSTANCE_IF(shape, condition, name)                                                  \
  SUMAC_INSTANCE_WHEN(SUMAC_INSTANCE_HAS(SUMAC_SHAPE_##shape) && (condition), name##_kernel_launch)

SUMAC_TABLE struct sumac_device_kernels SUMAC_INSTANCE(device) = {
    .link_check = SUMAC_LINK_CHECK,
    .architectures = SUMAC_STRING(SUMAC_KERNEL_ARCHS),
    .flat_batch = SUMAC_INSTANCE(vector_items) * SUMAC_INSTANCE(flat_loads),
    .fold_batch = SUMAC_INSTANCE(fold_batch),
    .flat_scan_items = SUMAC_INSTANCE(vector_items) * SUMAC_INSTANCE(flat_scan_loads),
    .scan_items = SUMAC_INSTANCE(scan_items),
    .fold = SUMAC_INSTANCE_IF(ALL,
                              SUMAC_INSTANCE(is_tiled) == 0 ||
                                  (!SUMAC_INSTANCE_HAS(SUMAC_SHAPE_COMPACT) &&
                                   SUMAC_OPERATOR(builtin) != 0 && SUMAC_OPERATOR(estimates) == 0 &&
                                   sizeof(SUMAC_ACCUMULATOR) <= 8),
                              fold),
#if !SUMAC_INSTANCE_ONLY_FOLDS
    .segments = SUMAC_INSTANCE_IF(SEGMENTS, SUMAC_INSTANCE(is_tiled) == 0, segments),
    .scan = SUMAC_INSTANCE_IF(SCAN, SUMAC_INSTANCE(scans_tiles) == 0, scan),
    .line_scan = SUMAC_INSTANCE_IF(SCAN,
                                   SUMAC_INSTANCE(scans_tiles) == 0 &&
                                       (SUMAC_INSTANCE_RANK || sizeof(SUMAC_ACCUMULATOR) <= 16),
                                   line_scan),
#elif !SUMAC_INSTANCE_RANK
    .tile_fold = SUMAC_PASTE(SUMAC_OPERATOR(estimate), tile_fold_kernel_launch),
    .tile_segments = SUMAC_PASTE(SUMAC_OPERATOR(estimate), tile_segments_kernel_launch),
#endif
#if SUMAC_INSTANCE_TILES_SEGMENTS
    .tile_segments = SUMAC_INSTANCE_IF(SEGMENTS, SUMAC_INSTANCE(suits_tiles) != 0, tile_segments),
#endif
#if SUMAC_INSTANCE_ON_LINES
    .line = SUMAC_INSTANCE_WHEN(SUMAC_OPERATOR(commutes) != 0, line_kernel_launch),
#endif
#if SUMAC_INSTANCE_ON_BOXES
    .box_rows = SUMAC_INSTANCE(box_rows),
    .box_planes = SUMAC_INSTANCE(box_planes),
    .box = SUMAC_INSTANCE_WHEN(SUMAC_OPERATOR(commutes) != 0, box_kernel_launch),
#endif
#if SUMAC_INSTANCE_ON_ARRAYS
    .flat = SUMAC_INSTANCE_WHEN(SUMAC_INSTANCE(vector_items) != 0, flat_kernel_launch),
    /* It serves the most common scans, of which the tiled kernel can do any. */
    .flat_scan = SUMAC_INSTANCE_IF(
        SCAN,
        !SUMAC_INSTANCE_HAS(SUMAC_SHAPE_COMPACT) && SUMAC_OPERATOR(inputs) == 1 &&
            SUMAC_INSTANCE(vector_items) >= 2 && SUMAC_INSTANCE(vector_items) <= 4 &&
            sizeof(SUMAC_ACCUMULATOR) <= 8 && sizeof(SUMAC_RESULT) % sizeof(SUMAC_INPUT) == 0,
        flat_scan),
    .tile_fold = SUMAC_INSTANCE_IF(ALL, SUMAC_INSTANCE(is_tiled) != 0, tile_fold),
#ifdef SUMAC_ELEMENT_BITS
    .tile_scan = SUMAC_INSTANCE_IF(SCAN, SUMAC_INSTANCE(scans_tiles) != 0, tile_scan),
#endif
#if SUMAC_OP_COMMUTES
    .directive = SUMAC_INSTANCE_WHEN(SUMAC_INSTANCE_HAS(SUMAC_SHAPE_ALL) &&
                                         (SUMAC_OPERATOR(builtin) == 0 ||
                                          sizeof(SUMAC_ACCUMULATOR) <= 16) &&
                                         !SUMAC_INSTANCE_HAS(SUMAC_SHAPE_COMPACT) &&
                                         SUMAC_INSTANCE(vector_items) != 0,
                                     launch_directive),
#endif
#endif
#if SUMAC_INSTANCE_RANK && !defined(SUMAC_IN_CLASS)
    .by_index = {SUMAC_INSTANCE_IF(BY_INDEX, SUMAC_INSTANCE(may_sum_exactly) != 0, bin_survey),
                 SUMAC_INSTANCE_IF(BY_INDEX, SUMAC_INSTANCE(may_sum_exactly) != 0, bin_sums),
                 SUMAC_INSTANCE_IF(BY_INDEX, true, bin_words)},
#endif
};

#undef SUMAC_INSTANCE_IF
#undef SUMAC_INSTANCE_ON_ARRAYS
#undef SUMAC_INSTANCE_ON_LINES
#undef SUMAC_INSTANCE_ON_BOXES
#undef SUMAC_INSTANCE_ONLY_FOLDS
#undef SUMAC_INSTANCE_TILES_SEGMENTS
