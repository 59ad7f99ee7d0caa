/* Views: how an array lies in memory. Part of <sumac/sumac.h>. */
#ifndef SUMAC_VIEW_H
#define SUMAC_VIEW_H

#include <sumac/types.h>

#define SUMAC_MAX_RANK 8

typedef enum sumac_memory {
  /* Look it up: mapped data and device allocations are on their device, the rest on the host. */
  SUMAC_MEMORY_AUTO = 0,
  /* Host memory, read and written there even if it is also mapped. */
  SUMAC_MEMORY_HOST = 1,
  /* An address on the OpenMP device that `device` numbers. */
  SUMAC_MEMORY_DEVICE = 2,
  /* The address itself: a device allocation, or else host memory even if it is mapped. The results
   * of the one-liners are taken so. */
  SUMAC_MEMORY_UNMAPPED = 3
} sumac_memory;

/* The element at coordinates c is data[c[0] * strides[0] + c[1] * strides[1] + ...]. Its logical
 * index counts with the last axis fastest, whatever the strides. An input's strides may be
 * negative, zero or overlapping.
 *
 * A view owns nothing and is passed by value. A zeroed view is "absent". A helper that is given
 * bad arguments returns a view with `problem` set, which any call then refuses. */
typedef struct sumac_view {
  void *data;
  sumac_type type;
  int32_t rank;
  int32_t memory; /* a sumac_memory */
  int32_t device;
  int64_t extents[SUMAC_MAX_RANK];
  int64_t strides[SUMAC_MAX_RANK];
  const char *problem;
} sumac_view;

/* Without this, GCC warns that an output which is given to a helper is read uninitialised. */
#if defined(__GNUC__) && __GNUC__ >= 11 && !defined(__clang__) && !defined(__CUDACC__)
#define SUMAC_VIEW_API_ SUMAC_API __attribute__((access(none, 1)))
#else
#define SUMAC_VIEW_API_ SUMAC_API
#endif

/* One element (rank 0). */
SUMAC_VIEW_API_ sumac_view sumac_scalar(const void *data, sumac_type type);

/* `n` adjacent elements. */
SUMAC_VIEW_API_ sumac_view sumac_vector(const void *data, sumac_type type, int64_t n);

/* A dense array whose last axis is adjacent in memory, as in C. */
SUMAC_VIEW_API_ sumac_view sumac_row_major(const void *data, sumac_type type, int rank,
                                           const int64_t *extents);

/* A dense array whose first axis is adjacent in memory, as in Fortran. */
SUMAC_VIEW_API_ sumac_view sumac_column_major(const void *data, sumac_type type, int rank,
                                              const int64_t *extents);

/* `height` rows (axis 0) of `width` elements (axis 1) that start `row_stride` >= width apart. */
SUMAC_VIEW_API_ sumac_view sumac_pitched(const void *data, sumac_type type, int64_t width,
                                         int64_t height, int64_t row_stride);

/* Any layout. */
SUMAC_VIEW_API_ sumac_view sumac_strided(const void *data, sumac_type type, int rank,
                                         const int64_t *extents, const int64_t *strides);

/* The points of a box of rank 1 to 3: the input of a fused expression. */
SUMAC_API sumac_view sumac_indices(int rank, const int64_t *extents);

/* The part of `view` that has these extents and begins at the coordinates `starts`. */
SUMAC_API sumac_view sumac_box(sumac_view view, const int64_t *starts, const int64_t *extents);

/* `view` without its first and last `halo` elements along every axis. */
SUMAC_API sumac_view sumac_interior(sumac_view view, int64_t halo);

/* `view` with two axes exchanged. */
SUMAC_API sumac_view sumac_transpose(sumac_view view, int axis_a, int axis_b);

/* `view` at one `position` along `axis`, with that axis removed. */
SUMAC_API sumac_view sumac_slice(sumac_view view, int axis, int64_t position);

/* `view` repeated `extent` times along a new axis, inserted as number `axis`. */
SUMAC_API sumac_view sumac_broadcast(sumac_view view, int axis, int64_t extent);

/* `view`, stated to be host memory. This skips the look-up. */
SUMAC_API sumac_view sumac_on_host(sumac_view view);

/* `view`, stated to hold an address on `device`. This skips the look-up. It, or a queue's
 * `memory`, is needed for an omp_target_alloc() pointer that no driver can recognise. */
SUMAC_API sumac_view sumac_on_device(sumac_view view, int device);

/* Writes the view.rank coordinates of the element with this logical `index`. */
SUMAC_API sumac_status sumac_coordinates(sumac_view view, int64_t index, int64_t *coordinates);

#ifndef __cplusplus
/* Short forms for C that take the type from the pointer and the rank from the count of extents:
 * SUMAC_ARRAY(u, nz, ny, nx) is row-major. The + 0 keeps Clang from the same warning. */
#define SUMAC_SCALAR(pointer) sumac_scalar((pointer) + 0, SUMAC_TYPE_OF(pointer))
#define SUMAC_ARRAY(pointer, ...)                                                                  \
  sumac_row_major(pointer, SUMAC_TYPE_OF(pointer), SUMAC_COUNT_(__VA_ARGS__),                      \
                  (const int64_t[]){__VA_ARGS__})
#define SUMAC_COUNT_(...) ((int)(sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t)))
#endif

#endif
