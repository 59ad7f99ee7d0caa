/* All that reads the caller's initial value. */
#ifndef SUMAC_SRC_MPI_INITIAL_H
#define SUMAC_SRC_MPI_INITIAL_H

#include "src/mpi/exchange.h"

/* Signs the initial value of checked options, if they have one, for the layout's only part. Returns
 * the request's copy of it, or NULL. */
const void *sumac_mpi_take_initial(sumac_mpi_request *request, const sumac_options *options);

#endif
