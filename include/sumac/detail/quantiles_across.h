/* How libsumac_mpi finds quantiles: the usual call, whose counts meet those of the other ranks. */
#ifndef SUMAC_DETAIL_QUANTILES_ACROSS_H
#define SUMAC_DETAIL_QUANTILES_ACROSS_H

#include <sumac/detail/across.h>
#include <sumac/quantiles.h>

/* sumac_quantiles(), which blocks, on a queue that has no work left. ranks->elements counts those
 * of one result, and every merge is a sum. Without ranks->merge it only checks the arguments. */
SUMAC_API sumac_status sumac_quantiles_across(sumac_queue *q, const sumac_view *x,
                                              const double *fractions, int count,
                                              const sumac_view *out, const sumac_options *options,
                                              struct sumac_ranks *ranks);

#endif
