/* Template: an operator's device kernels and their table. Included by <sumac/detail/kernels.h>. */
#include <sumac/detail/offload/grid.h>
#include <sumac/detail/offload/lookback.h>

#define SUMAC_INSTANCE_TUNED (!SUMAC_INSTANCE_HAS(SUMAC_SHAPE_COMPACT))
#define SUMAC_INSTANCE_ON_ARRAYS (!SUMAC_INSTANCE_RANK && !SUMAC_INSTANCE_EXACT)
#define SUMAC_INSTANCE_ON_BOXES (SUMAC_INSTANCE_RANK > 1 && !SUMAC_INSTANCE_EXACT)

/* A thread needs about 64 bytes in flight to cover the latency of memory. */
enum {
  SUMAC_INSTANCE(point_bytes) = sizeof(SUMAC_OPERATOR(point)),
  SUMAC_INSTANCE(fold_batch) = SUMAC_INSTANCE(point_bytes) > 32   ? 1
                               : SUMAC_INSTANCE(point_bytes) > 16 ? 2
                               : SUMAC_INSTANCE(point_bytes) > 8  ? 4
                               : SUMAC_INSTANCE(point_bytes) > 4  ? 8
                                                                  : 16,
  SUMAC_INSTANCE(box_planes) = SUMAC_INSTANCE_RANK == 3 && SUMAC_INSTANCE(fold_batch) >= 8 ? 2 : 1,
  SUMAC_INSTANCE(box_rows) = SUMAC_INSTANCE(box_planes) > 1 ? 4 : SUMAC_INSTANCE(fold_batch),
  /* Elements in a vector; 0 if the operator cannot use the vector kernels. */
  SUMAC_INSTANCE(vector_items) = SUMAC_OPERATOR(commutes) != 0 && SUMAC_INSTANCE_ON_ARRAYS &&
                                         SUMAC_VECTOR_BYTES % sizeof(SUMAC_OPERATOR(input)) == 0
                                     ? SUMAC_VECTOR_BYTES / sizeof(SUMAC_OPERATOR(input))
                                     : 0,
  SUMAC_INSTANCE(flat_loads) = SUMAC_OPERATOR(inputs) == 1 ? 4 : 2,
  SUMAC_INSTANCE(flat_scan_loads) =
      SUMAC_OPERATOR(builtin) != 0 ||
              sizeof(SUMAC_OPERATOR(accumulator)) <= sizeof(SUMAC_OPERATOR(input))
          ? SUMAC_SCAN_ROUNDS
          : SUMAC_SCAN_ROUNDS / 2,
  SUMAC_INSTANCE(scan_items) = sizeof(SUMAC_OPERATOR(accumulator)) <= 64 ? 8 : 2
};

#if SUMAC_KERNEL_BODIES
#include <sumac/detail/offload/source.h>

#include <sumac/detail/offload/fold.h>
#if !SUMAC_INSTANCE_EXACT
#include <sumac/detail/offload/collect.h>
#include <sumac/detail/offload/scan.h>
#include <sumac/detail/offload/segments.h>
#endif
#if SUMAC_INSTANCE_ON_BOXES
#include <sumac/detail/offload/box.h>
#endif
#if SUMAC_INSTANCE_ON_ARRAYS
#include <sumac/detail/offload/flat.h>
#include <sumac/detail/offload/flat_scan.h>
#endif
#endif

#define SUMAC_KERNEL SUMAC_INSTANCE(fold_kernel)
#define SUMAC_LAUNCHER SUMAC_INSTANCE(launch_fold)
#include <sumac/detail/offload/launcher.h>

#if !SUMAC_INSTANCE_EXACT
#define SUMAC_KERNEL SUMAC_INSTANCE(short_fold_kernel)
#define SUMAC_LAUNCHER SUMAC_INSTANCE(launch_short_fold)
#include <sumac/detail/offload/launcher.h>
#define SUMAC_KERNEL SUMAC_INSTANCE(segments_kernel)
#define SUMAC_LAUNCHER SUMAC_INSTANCE(launch_segments)
#include <sumac/detail/offload/launcher.h>
#define SUMAC_KERNEL SUMAC_INSTANCE(scan_kernel)
#define SUMAC_LAUNCHER SUMAC_INSTANCE(launch_scan)
#include <sumac/detail/offload/launcher.h>
#define SUMAC_KERNEL SUMAC_INSTANCE(line_scan_kernel)
#define SUMAC_LAUNCHER SUMAC_INSTANCE(launch_line_scan)
#include <sumac/detail/offload/launcher.h>
#endif

#if SUMAC_INSTANCE_ON_BOXES
#define SUMAC_KERNEL SUMAC_INSTANCE(box_kernel)
#define SUMAC_LAUNCHER SUMAC_INSTANCE(launch_box)
#include <sumac/detail/offload/launcher.h>
#endif

#if SUMAC_INSTANCE_ON_ARRAYS
#define SUMAC_KERNEL SUMAC_INSTANCE(flat_kernel)
#define SUMAC_LAUNCHER SUMAC_INSTANCE(launch_flat)
#define SUMAC_KERNEL_IS_FLAT
#include <sumac/detail/offload/launcher.h>
#define SUMAC_KERNEL SUMAC_INSTANCE(flat_scan_kernel)
#define SUMAC_LAUNCHER SUMAC_INSTANCE(launch_flat_scan)
#include <sumac/detail/offload/launcher.h>
#if SUMAC_OP_COMMUTES
#include <sumac/detail/offload/directive.h>
#endif
#endif

/* Kernels for the most common cases, which others can stand in for, go to small accumulators. */
#define SUMAC_INSTANCE_SPECIALISED                                                                 \
  (SUMAC_INSTANCE_TUNED && sizeof(SUMAC_OPERATOR(accumulator)) <= 16 &&                            \
   SUMAC_INSTANCE(point_bytes) <= 8)

static const struct sumac_device_kernels SUMAC_INSTANCE(device) __attribute__((unused)) = {
    .architectures = SUMAC_STRING(SUMAC_KERNEL_ARCHS),
    .flat_batch = SUMAC_INSTANCE(vector_items) * SUMAC_INSTANCE(flat_loads),
    .fold_batch = SUMAC_INSTANCE(fold_batch),
    .flat_scan_items = SUMAC_INSTANCE(vector_items) * SUMAC_INSTANCE(flat_scan_loads),
    .scan_items = SUMAC_INSTANCE(scan_items),
    .fold = SUMAC_INSTANCE_WHEN(SUMAC_INSTANCE_HAS(SUMAC_SHAPE_ALL), launch_fold),
#if !SUMAC_INSTANCE_EXACT
    .short_fold = SUMAC_INSTANCE_WHEN(SUMAC_INSTANCE_HAS(SUMAC_SHAPE_AXES) &&
                                          SUMAC_INSTANCE_SPECIALISED && SUMAC_INSTANCE_ON_ARRAYS,
                                      launch_short_fold),
    .segments = SUMAC_INSTANCE_WHEN(SUMAC_INSTANCE_HAS(SUMAC_SHAPE_SEGMENTS), launch_segments),
    .scan = SUMAC_INSTANCE_WHEN(SUMAC_INSTANCE_HAS(SUMAC_SHAPE_SCAN), launch_scan),
    .line_scan = SUMAC_INSTANCE_WHEN(SUMAC_INSTANCE_HAS(SUMAC_SHAPE_SCAN) &&
                                         (SUMAC_INSTANCE_RANK || (SUMAC_INSTANCE_SPECIALISED &&
                                                                  SUMAC_OPERATOR(inputs) == 1)),
                                     launch_line_scan),
#endif
#if SUMAC_INSTANCE_ON_BOXES
    .box_rows = SUMAC_INSTANCE(box_rows),
    .box_planes = SUMAC_INSTANCE(box_planes),
    .box = SUMAC_INSTANCE_WHEN(SUMAC_OPERATOR(commutes) != 0, launch_box),
#endif
#if SUMAC_INSTANCE_ON_ARRAYS
    .flat = SUMAC_INSTANCE_WHEN(SUMAC_INSTANCE(vector_items) != 0, launch_flat),
    .flat_scan = SUMAC_INSTANCE_WHEN(
        SUMAC_INSTANCE_HAS(SUMAC_SHAPE_SCAN) && SUMAC_INSTANCE_SPECIALISED &&
            SUMAC_OPERATOR(inputs) == 1 && SUMAC_INSTANCE(vector_items) != 0 &&
            SUMAC_INSTANCE(vector_items) <= 4 && sizeof(SUMAC_OPERATOR(accumulator)) <= 8 &&
            sizeof(SUMAC_OPERATOR(result)) % sizeof(SUMAC_OPERATOR(input)) == 0,
        launch_flat_scan),
#if SUMAC_OP_COMMUTES
    .directive = SUMAC_INSTANCE_WHEN(SUMAC_INSTANCE_HAS(SUMAC_SHAPE_ALL) &&
                                         SUMAC_INSTANCE(vector_items) != 0,
                                     launch_directive),
#endif
#endif
};

#undef SUMAC_INSTANCE_TUNED
#undef SUMAC_INSTANCE_SPECIALISED
#undef SUMAC_INSTANCE_ON_ARRAYS
#undef SUMAC_INSTANCE_ON_BOXES
