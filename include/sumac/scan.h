/* Scans and selection. Part of <sumac/sumac.h>. */
#ifndef SUMAC_SCAN_H
#define SUMAC_SCAN_H

#include <sumac/reduce.h>

/* out[i] = what sumac_reduce() gives for the elements up to and including i. `out` has x's
 * extents, and a type as for sumac_reduce(). It may be x itself; any other overlap is refused.
 * Every operator scans but the exact ones.
 *
 * The scan runs through all of x in logical order, unless one of these options restarts it:
 *   axes     one axis: each line along it is a scan of its own
 *   offsets  segments of a rank-1 x, as in sumac_reduce_segments(); the rest of `out` is untouched
 *   heads    integers, one for each element of a rank-1 x: a nonzero one starts a segment
 *
 * `initial` enters each line or segment; with `heads` it is one value. An element that is masked
 * out or skipped adds nothing, and still gets its output. `total` takes the result of the whole of
 * x, of each line or of each segment of `offsets`, in out's type; it cannot go with `heads`. */
SUMAC_API sumac_status sumac_inclusive_scan(sumac_queue *q, const sumac_op *op, sumac_view x,
                                            sumac_view out, const sumac_options *options);

/* Likewise with the elements before i, so that each scan starts with the identity or `initial`. */
SUMAC_API sumac_status sumac_exclusive_scan(sumac_queue *q, const sumac_op *op, sumac_view x,
                                            sumac_view out, const sumac_options *options);

/* Copies the elements of x whose mask (integers, with x's extents) is nonzero to the start of `out`
 * (rank 1, x's type), in logical order, and their number to `count`, a host address or a device
 * allocation. The rest of `out` is untouched. More than `out` holds gives SUMAC_ERROR_DATA. */
SUMAC_API sumac_status sumac_select(sumac_queue *q, sumac_view x, sumac_view mask, sumac_view out,
                                    int64_t *count);

/* Likewise the logical indices where the mask is nonzero, as 32- or 64-bit integers. */
SUMAC_API sumac_status sumac_select_indices(sumac_queue *q, sumac_view mask, sumac_view out,
                                            int64_t *count);

/* As sumac_select(), and copies the other elements to the start of `rest` in the same way. */
SUMAC_API sumac_status sumac_partition(sumac_queue *q, sumac_view x, sumac_view mask,
                                       sumac_view out, sumac_view rest, int64_t *count);

/* A function of the coordinates that stands in for a mask: see <sumac/define_expression.h>. */
typedef struct sumac_predicate sumac_predicate;

/* The three calls above with a predicate of x's rank. The options hold its `arguments`, and may
 * hold the `origin` that is added to x's coordinates. A home that x states is also that of the
 * predicate's pointers. It must not read what the call writes. */
SUMAC_API sumac_status sumac_select_if(sumac_queue *q, sumac_view x,
                                       const sumac_predicate *predicate, sumac_view out,
                                       int64_t *count, const sumac_options *options);

/* Here x is from sumac_indices(). Its points are counted from the option `first_index`. */
SUMAC_API sumac_status sumac_select_indices_if(sumac_queue *q, sumac_view x,
                                               const sumac_predicate *predicate, sumac_view out,
                                               int64_t *count, const sumac_options *options);

SUMAC_API sumac_status sumac_partition_if(sumac_queue *q, sumac_view x,
                                          const sumac_predicate *predicate, sumac_view out,
                                          sumac_view rest, int64_t *count,
                                          const sumac_options *options);

#endif
