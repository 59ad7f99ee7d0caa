/* The pointers in an expression's arguments. Their arrays have no known extent, so they cannot be
 * staged. `indices` is the call's x, which may state their home. */
#pragma once

#include "src/run/job.h"

/* The first that is not NULL, which says where the call runs. */
sumac_view sumac_first_pointer(const sumac_op *op, const void *arguments,
                               const sumac_view *indices);

/* Exchanges those of a bound job for addresses on its executor. `first` is where that one lives. */
sumac_status sumac_place_pointers(const sumac_queue *q, const sumac_view *indices,
                                  const struct sumac_port *first, struct sumac_job *job);
