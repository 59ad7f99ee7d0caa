/* How libsumac_mpi reduces by index: the usual call, whose cells meet those of the other ranks. */
#ifndef SUMAC_DETAIL_ACROSS_H
#define SUMAC_DETAIL_ACROSS_H

#include <sumac/bins.h>
#include <sumac/detail/binning.h>

/* Every rank makes the same calls of `merge`, from the calling thread, until one fails. */
struct sumac_ranks {
  sumac_status (*merge)(struct sumac_ranks *ranks, uint64_t *words, int64_t count,
                        enum sumac_bin_method method);
  int64_t elements; /* of all the ranks */
};

/* sumac_histogram() if there are `edges`, and else sumac_reduce_by_index(). With `ranks` it blocks,
 * and the queue must have no work left. */
SUMAC_API sumac_status sumac_bin_across(sumac_queue *q, const sumac_op *op, const sumac_view *x,
                                        const sumac_view *indices, const sumac_view *edges,
                                        const sumac_view *out, const sumac_options *options,
                                        struct sumac_ranks *ranks);

#endif
