/* Sumac: parallel reductions and scans on GPUs and CPUs. Plain C11, and valid C++.
 *
 * Rules that hold for every call:
 *  - It returns a sumac_status. A refused call leaves its outputs as they were, and
 *    sumac_last_error() names the argument and the cause.
 *  - `q` is a queue, or NULL for a blocking call that runs where its main input lives.
 *  - Counts, strides, offsets and indices are int64_t, in elements.
 *
 * docs/numerics.md says what the results mean at the edges.
 */
#ifndef SUMAC_SUMAC_H
#define SUMAC_SUMAC_H

#include <sumac/bins.h>
#include <sumac/exact.h>
#include <sumac/quantiles.h>
#include <sumac/queue.h>
#include <sumac/reduce.h>
#include <sumac/scan.h>
#include <sumac/typed.h>
#include <sumac/types.h>
#include <sumac/view.h>

#endif
