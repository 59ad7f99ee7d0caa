/* Checks of views and options that need no knowledge of where anything lives. */
#pragma once

#include "src/core/task.h"

/* Bits for the options that a call takes. */
enum {
  SUMAC_TAKES_SKIP_NAN = 1 << 0,
  SUMAC_TAKES_AXES = 1 << 1,
  SUMAC_TAKES_MASK = 1 << 2,
  SUMAC_TAKES_FIRST_INDEX = 1 << 3,
  SUMAC_TAKES_OPERATOR = 1 << 4, /* y, weights, initial, ddof, arguments and origin */
  SUMAC_TAKES_SCAN = 1 << 5,     /* offsets, heads and total */
  SUMAC_TAKES_TERM = 1 << 6,     /* just ddof, arguments and origin */
  SUMAC_TAKES_INITIAL = 1 << 7,  /* just that */
  SUMAC_TAKES_FIRST_BIN = 1 << 8,
  SUMAC_TAKES_SIDE = 1 << 9 /* SUMAC_LOWER and SUMAC_HIGHER */
};

/* Checks the size tag of an options struct. One from a later release passes if it sets nothing new.
 */
sumac_status sumac_check_size(const void *options, size_t size, size_t known);

/* Makes *options point to something readable, and refuses any that the call does not take. */
sumac_status sumac_read_options(const sumac_options **options, unsigned taken);

static inline bool sumac_only_checks(const sumac_options *options) {
  return options && options->flags & SUMAC_CHECK_ONLY;
}

/* A bit for each axis that the options name; every axis if they name none. */
sumac_status sumac_read_axes(const sumac_options *options, int rank, unsigned *axes);

/* What a pointer to elements of the type must be a multiple of. */
static inline size_t sumac_type_alignment(sumac_type type) {
  return type > SUMAC_STRUCT_BASE ? 1 : sumac_size_of(type) >> sumac_is_complex(type);
}

/* A zeroed view. */
bool sumac_is_absent(const sumac_view *view);

/* The number of elements of a checked view. */
int64_t sumac_count_elements(const sumac_view *view);

/* Refuses a view that has a problem, a bad rank or extent, or more elements than can be counted. */
sumac_status sumac_check_extents(const char *name, const sumac_view *view);

/* The bytes data + low .. data + high - 1 that a view with elements spans. False on overflow. */
bool sumac_span(const sumac_view *view, int64_t *low, int64_t *high);

/* Refuses a view that is absent, has a problem, a bad type, rank or extent, a span that overflows,
 * or a null or misaligned pointer to elements. */
sumac_status sumac_check_view(const char *name, const sumac_view *view);

/* Checks a view, and that its elements are real numbers. */
sumac_status sumac_check_ordered(const char *name, const sumac_view *view);

/* Checks a view, and that its rank is 1. */
sumac_status sumac_check_vector(const char *name, const sumac_view *view);

/* The stride of a vector that is too short to use it may be anything. */
static inline int64_t sumac_step_of(const sumac_view *vector) {
  return vector->extents[0] > 1 ? vector->strides[0] : 1;
}

/* Checks a view and that its extents are x's. */
sumac_status sumac_check_like(const char *name, const sumac_view *view, const sumac_view *x);

/* Checks a view of integers with x's extents, if it is there. */
sumac_status sumac_check_flags(const char *name, const sumac_view *flags, const sumac_view *x);

/* Checks options->initial, if it is there, and says whether it is other than one value. */
sumac_status sumac_check_initial(const sumac_view *initial, bool *is_many);

/* Checks a view that has one element for each point of x's axes outside `reduced`, with axes of
 * extent 1 added or left out at will, and gives its stride along each axis of x. */
sumac_status sumac_match_output(const char *name, const sumac_view *out, const sumac_view *x,
                                unsigned reduced, int64_t *strides);
