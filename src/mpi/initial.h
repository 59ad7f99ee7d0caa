/* All that reads the caller's initial values. */
#pragma once

#include "src/mpi/exchange.h"

/* Signs the initial values of checked options for the layout's only part, once `q` has run what may
 * write them. Sets *initial to their view, or to that of the request's copy if there is one value.
 * It takes the request's scratch. */
sumac_status sumac_mpi_take_initial(sumac_mpi_request *request, sumac_queue *q,
                                    const sumac_options *options, sumac_view *initial);
