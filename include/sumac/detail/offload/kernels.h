/* Template: an operator's device kernels and their table. Included by <sumac/detail/kernels.h>. */
#include <sumac/detail/offload/grid.h>
#include <sumac/detail/offload/lookback.h>

#define SUMAC_SELF_TUNED (!SUMAC_SELF_HAS(SUMAC_SHAPE_COMPACT))
#define SUMAC_SELF_ON_ARRAYS (!SUMAC_SELF_RANK && !SUMAC_SELF_EXACT)
#define SUMAC_SELF_ON_BOXES (SUMAC_SELF_RANK > 1 && !SUMAC_SELF_EXACT)

/* A thread needs about 64 bytes in flight to cover the latency of memory. */
enum {
  SUMAC_SELF_(point_bytes) = sizeof(SUMAC_OP_(point)),
  SUMAC_SELF_(fold_batch) = SUMAC_SELF_(point_bytes) > 32   ? 1
                            : SUMAC_SELF_(point_bytes) > 16 ? 2
                            : SUMAC_SELF_(point_bytes) > 8  ? 4
                            : SUMAC_SELF_(point_bytes) > 4  ? 8
                                                            : 16,
  SUMAC_SELF_(box_planes) = SUMAC_SELF_RANK == 3 && SUMAC_SELF_(fold_batch) >= 8 ? 2 : 1,
  SUMAC_SELF_(box_rows) = SUMAC_SELF_(box_planes) > 1 ? 4 : SUMAC_SELF_(fold_batch),
  /* Elements in a vector; 0 if the operator cannot use the vector kernels. */
  SUMAC_SELF_(vector_items) = SUMAC_OP_(commutes) != 0 && SUMAC_SELF_ON_ARRAYS &&
                                      SUMAC_VECTOR_BYTES % sizeof(SUMAC_OP_(input)) == 0
                                  ? SUMAC_VECTOR_BYTES / sizeof(SUMAC_OP_(input))
                                  : 0,
  SUMAC_SELF_(flat_loads) = SUMAC_OP_(inputs) == 1 ? 4 : 2,
  SUMAC_SELF_(flat_scan_loads) =
      SUMAC_OP_(builtin) != 0 || sizeof(SUMAC_OP_(accumulator)) <= sizeof(SUMAC_OP_(input))
          ? SUMAC_SCAN_ROUNDS
          : SUMAC_SCAN_ROUNDS / 2,
  SUMAC_SELF_(scan_items) = sizeof(SUMAC_OP_(accumulator)) <= 64 ? 8 : 2
};

#if SUMAC_KERNEL_BODIES
#include <sumac/detail/offload/source.h>

#include <sumac/detail/offload/fold.h>
#if !SUMAC_SELF_EXACT
#include <sumac/detail/offload/collect.h>
#include <sumac/detail/offload/scan.h>
#include <sumac/detail/offload/segments.h>
#endif
#if SUMAC_SELF_ON_BOXES
#include <sumac/detail/offload/box.h>
#endif
#if SUMAC_SELF_ON_ARRAYS
#include <sumac/detail/offload/flat.h>
#include <sumac/detail/offload/flat_scan.h>
#endif
#endif

#define SUMAC_KERNEL SUMAC_SELF_(fold_kernel)
#define SUMAC_LAUNCHER SUMAC_SELF_(launch_fold)
#include <sumac/detail/offload/launcher.h>

#if !SUMAC_SELF_EXACT
#define SUMAC_KERNEL SUMAC_SELF_(brief_kernel)
#define SUMAC_LAUNCHER SUMAC_SELF_(launch_brief)
#include <sumac/detail/offload/launcher.h>
#define SUMAC_KERNEL SUMAC_SELF_(segments_kernel)
#define SUMAC_LAUNCHER SUMAC_SELF_(launch_segments)
#include <sumac/detail/offload/launcher.h>
#define SUMAC_KERNEL SUMAC_SELF_(scan_kernel)
#define SUMAC_LAUNCHER SUMAC_SELF_(launch_scan)
#include <sumac/detail/offload/launcher.h>
#define SUMAC_KERNEL SUMAC_SELF_(line_scan_kernel)
#define SUMAC_LAUNCHER SUMAC_SELF_(launch_line_scan)
#include <sumac/detail/offload/launcher.h>
#endif

#if SUMAC_SELF_ON_BOXES
#define SUMAC_KERNEL SUMAC_SELF_(box_kernel)
#define SUMAC_LAUNCHER SUMAC_SELF_(launch_box)
#include <sumac/detail/offload/launcher.h>
#endif

#if SUMAC_SELF_ON_ARRAYS
#define SUMAC_KERNEL SUMAC_SELF_(flat_kernel)
#define SUMAC_LAUNCHER SUMAC_SELF_(launch_flat)
#define SUMAC_KERNEL_IS_FLAT
#include <sumac/detail/offload/launcher.h>
#define SUMAC_KERNEL SUMAC_SELF_(flat_scan_kernel)
#define SUMAC_LAUNCHER SUMAC_SELF_(launch_flat_scan)
#include <sumac/detail/offload/launcher.h>
#if SUMAC_OP_COMMUTES
#include <sumac/detail/offload/directive.h>
#endif
#endif

/* Kernels for the most common cases, which others can stand in for, go to small accumulators. */
#define SUMAC_SELF_NIMBLE                                                                          \
  (SUMAC_SELF_TUNED && sizeof(SUMAC_OP_(accumulator)) <= 16 && SUMAC_SELF_(point_bytes) <= 8)

static const struct sumac_device_kernels SUMAC_SELF_(device) __attribute__((unused)) = {
    .architectures = SUMAC_STRING(SUMAC_KERNEL_ARCHS),
    .flat_batch = SUMAC_SELF_(vector_items) * SUMAC_SELF_(flat_loads),
    .fold_batch = SUMAC_SELF_(fold_batch),
    .flat_scan_items = SUMAC_SELF_(vector_items) * SUMAC_SELF_(flat_scan_loads),
    .scan_items = SUMAC_SELF_(scan_items),
    .fold = SUMAC_SELF_WHEN(SUMAC_SELF_HAS(SUMAC_SHAPE_ALL), launch_fold),
#if !SUMAC_SELF_EXACT
    .brief = SUMAC_SELF_WHEN(SUMAC_SELF_HAS(SUMAC_SHAPE_AXES) && SUMAC_SELF_NIMBLE &&
                                 SUMAC_SELF_ON_ARRAYS,
                             launch_brief),
    .segments = SUMAC_SELF_WHEN(SUMAC_SELF_HAS(SUMAC_SHAPE_SEGMENTS), launch_segments),
    .scan = SUMAC_SELF_WHEN(SUMAC_SELF_HAS(SUMAC_SHAPE_SCAN), launch_scan),
    .line_scan = SUMAC_SELF_WHEN(SUMAC_SELF_HAS(SUMAC_SHAPE_SCAN) &&
                                     (SUMAC_SELF_RANK ||
                                      (SUMAC_SELF_NIMBLE && SUMAC_OP_(inputs) == 1)),
                                 launch_line_scan),
#endif
#if SUMAC_SELF_ON_BOXES
    .box_rows = SUMAC_SELF_(box_rows),
    .box_planes = SUMAC_SELF_(box_planes),
    .box = SUMAC_SELF_WHEN(SUMAC_OP_(commutes) != 0, launch_box),
#endif
#if SUMAC_SELF_ON_ARRAYS
    .flat = SUMAC_SELF_WHEN(SUMAC_SELF_(vector_items) != 0, launch_flat),
    .flat_scan = SUMAC_SELF_WHEN(SUMAC_SELF_HAS(SUMAC_SHAPE_SCAN) && SUMAC_SELF_NIMBLE &&
                                     SUMAC_OP_(inputs) == 1 && SUMAC_SELF_(vector_items) != 0 &&
                                     SUMAC_SELF_(vector_items) <= 4 &&
                                     sizeof(SUMAC_OP_(accumulator)) <= 8 &&
                                     sizeof(SUMAC_OP_(result)) % sizeof(SUMAC_OP_(input)) == 0,
                                 launch_flat_scan),
#if SUMAC_OP_COMMUTES
    .directive = SUMAC_SELF_WHEN(SUMAC_SELF_HAS(SUMAC_SHAPE_ALL) && SUMAC_SELF_(vector_items) != 0,
                                 launch_directive),
#endif
#endif
};

#undef SUMAC_SELF_TUNED
#undef SUMAC_SELF_NIMBLE
#undef SUMAC_SELF_ON_ARRAYS
#undef SUMAC_SELF_ON_BOXES
