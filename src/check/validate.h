/* Checking a call's views and options, and deciding where it runs. */
#ifndef SUMAC_CHECK_VALIDATE_H
#define SUMAC_CHECK_VALIDATE_H

#include "src/core/task.h"

/* Bits for the options that a call takes. */
enum {
  SUMAC_TAKES_SKIP_NAN = 1 << 0,
  SUMAC_TAKES_AXES = 1 << 1,
  SUMAC_TAKES_MASK = 1 << 2,
  SUMAC_TAKES_FIRST_INDEX = 1 << 3,
  SUMAC_TAKES_OPERATOR = 1 << 4, /* y, weights, initial, ddof, arguments and origin */
  SUMAC_TAKES_SCAN = 1 << 5,     /* offsets, heads and total */
  SUMAC_TAKES_TERM = 1 << 6      /* just ddof, arguments and origin */
};

/* Checks the size tag of an options struct. One from a later release passes if it sets nothing new.
 */
sumac_status sumac_check_size(const void *options, size_t size, size_t known);

/* Makes *options point to something readable, and refuses any that the call does not take. */
sumac_status sumac_read_options(const sumac_options **options, unsigned taken);

/* A bit for each axis that the options name; every axis if they name none. */
sumac_status sumac_read_axes(const sumac_options *options, int rank, unsigned *axes);

/* What a pointer to elements of the type must be a multiple of. */
static inline size_t sumac_type_alignment(sumac_type type) {
  return type > SUMAC_STRUCT_BASE ? 1 : sumac_type_size(type) >> sumac_is_complex(type);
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

/* Checks a view and that its extents are x's. */
sumac_status sumac_check_like(const char *name, const sumac_view *view, const sumac_view *x);

/* Checks a view of integers with x's extents, if it is there. */
sumac_status sumac_check_flags(const char *name, const sumac_view *flags, const sumac_view *x);
sumac_status sumac_check_mask(const sumac_view *mask, const sumac_view *x);

/* Checks options->initial, if it is there, and says whether it is other than one value. */
sumac_status sumac_check_initial(const sumac_view *initial, bool *is_many);

/* Checks a view that has one element for each point of x's axes outside `reduced`, with axes of
 * extent 1 added or left out at will, and gives its stride along each axis of x. */
sumac_status sumac_match_output(const char *name, const sumac_view *out, const sumac_view *x,
                                unsigned reduced, int64_t *strides);

/* Bits of sumac_operand.use. */
enum {
  SUMAC_READ = 0,
  SUMAC_WRITTEN = 1,
  SUMAC_IN_PLACE = 2 /* a written operand that may be exactly the first one */,
  SUMAC_ADDRESS = 4, /* only its start is known, or it is read first, so overlaps go unchecked */
  SUMAC_UPDATED = 8  /* an input and an output that both have this may be exactly the same */
};

struct sumac_operand {
  const char *name;
  const sumac_view *view; /* checked, or absent */
  unsigned use;
  struct sumac_array *array; /* takes the result of the look-up */
};

/* Where a call runs, and the one device that its operands involve. Either may be SUMAC_HOST. */
struct sumac_site {
  int executor, device;
  const char *reason;
};

/* Finds where a checked view with elements lives. Of several mappings it takes the one on the
 * device `preferred`. */
sumac_status sumac_locate_view(const sumac_queue_options *queue, const char *name,
                               const sumac_view *view, int preferred, struct sumac_array *array);

/* Finds where each operand lives, refuses outputs that overlap themselves or another operand, and
 * chooses the executor from the queue, the environment and the first operand that has elements. An
 * operand that is absent or empty gets a NULL array at the executor. */
sumac_status sumac_place(const sumac_queue *q, const struct sumac_operand *operands, int count,
                         struct sumac_site *site);

/* The line for SUMAC_VERBOSE. */
void sumac_log_call(const char *call, const char *op, const sumac_view *x,
                    const struct sumac_site *site);

#endif
