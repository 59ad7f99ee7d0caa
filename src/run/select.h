/* A selection: the elements, or their indices, where a mask is set. */
#ifndef SUMAC_RUN_SELECT_H
#define SUMAC_RUN_SELECT_H

#include "src/check/validate.h"
#include "src/run/queue.h"

enum { SUMAC_VALUES, SUMAC_POSITIONS, SUMAC_SINKS };

/* An output of rank 1, which may be absent. */
struct sumac_sink {
  struct sumac_array array;
  int64_t step;
};

struct sumac_selection {
  /* An element is selected where `mask` differs from `other`, which has the same type, or from zero
   * if that is absent. Their ports are X, MASK and Y. `x` is needed only for the values. */
  struct sumac_array x, mask, other;
  struct sumac_sink sinks[SUMAC_SINKS];
  int64_t capacity;    /* selected elements after this many are counted, but not written */
  int64_t first_index; /* the position to write for the first element */
  struct sumac_plan plan;
};

/* The stride of a vector that is too short to use it may be anything. */
static inline int64_t sumac_step_of(const sumac_view *vector) {
  return vector->extents[0] > 1 ? vector->strides[0] : 1;
}

/* Checks a view, and that its rank is 1. */
sumac_status sumac_check_vector(const char *name, const sumac_view *view);

/* The bits of an element of 1, 2, 4 or 8 bytes. */
SUMAC_INLINE uint64_t sumac_read_unsigned(const void *from, int size) {
  return sumac_read_integer(from, SUMAC_U8 + __builtin_ctz((unsigned)size));
}

static inline void *sumac_element_at(struct sumac_array array, int64_t offset) {
  return array.data ? (char *)array.data + offset * (int64_t)sumac_type_size(array.type) : NULL;
}

/* Converts `count` adjacent elements, which the sink's home can reach, to sink[first] onwards. */
sumac_status sumac_send_to_sink(struct sumac_workspace *workspace, struct sumac_sink sink,
                                int64_t first, struct sumac_array from, int64_t count);

/* Runs a selection at a site, staging what lives elsewhere, and counts what it selects. */
sumac_status sumac_run_selection(struct sumac_workspace *workspace, struct sumac_site site,
                                 const struct sumac_selection *selection, int64_t *count);

/* Only counts. */
sumac_status sumac_count_selection(struct sumac_workspace *workspace, struct sumac_site site,
                                   const struct sumac_selection *selection, int64_t *count);

#endif
