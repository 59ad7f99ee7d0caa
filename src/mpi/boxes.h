/* Cutting a call's results, in their logical order, into boxes that views can describe. */
#pragma once

#include <stdbool.h>
#include <sumac/sumac.h>

/* The extents of the results, without those of 1, which an output may add or leave out. */
struct shape {
  int rank;
  int64_t extents[SUMAC_MAX_RANK];
};

/* Of the axes of a view with a sound rank that have no bit in `reduced`. */
struct shape sumac_mpi_shape(const sumac_view *view, unsigned reduced);

bool sumac_mpi_same_shape(const struct shape *a, const struct shape *b);

/* `count` results that follow each other. */
struct box {
  int64_t count;
  int64_t starts[SUMAC_MAX_RANK], extents[SUMAC_MAX_RANK];
};

/* A box has no more extents above 1 than this, which leaves its view room for two further axes. */
enum { BOX_RANK = SUMAC_MAX_RANK - 2 };

/* The largest box of at most `limit` results that begins with result number `first`. */
struct box sumac_mpi_box(const struct shape *shape, int64_t first, int64_t limit);

/* Narrows a sound view, whose axes outside `reduced` have the box's shape, to the box. A view of
 * indices has no address to move, so its `origin` moves. An absent view stays so. */
void sumac_mpi_cut(sumac_view *view, unsigned reduced, const struct box *box, int64_t *origin);
