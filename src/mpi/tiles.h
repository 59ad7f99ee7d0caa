/* Whether the ranks' Fortran arrays are parts of one array, and what shape that has. */
#pragma once

#include "src/mpi/exchange.h"

/* Dimensions count from 1 in Fortran's order, which is the reverse of the view's axes. */
struct tile {
  const sumac_view *x;
  int dim;               /* the one that the call works along, or 0 for all */
  const int64_t *origin; /* the subscripts in the whole of x's first element, or NULL */
};

/* A collective that fails on all ranks if any has a failure in `status`, or if the tiles cannot be
 * joined. It writes the extents of the whole, but for that along which tiles without an origin
 * follow each other. */
sumac_status sumac_mpi_join_tiles(const struct group *group, sumac_status status,
                                  const struct tile *tile, int64_t *extents);
