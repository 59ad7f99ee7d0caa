/* Medians and other quantiles. Part of <sumac/sumac.h>. See docs/quantiles.md. */
#ifndef SUMAC_QUANTILES_H
#define SUMAC_QUANTILES_H

#include <sumac/reduce.h>

/* Further bits of sumac_options.flags. A quantile that falls between two elements is then the lower
 * or the higher one. With either, the fraction k / (n - 1.0) gives element k of the n in order. */
enum { SUMAC_LOWER = 8, SUMAC_HIGHER = 16 };

/* The quantiles of x, whole or along options->axes, for any real type. `fractions` is a host array
 * of `count` numbers from 0 to 1, in any order, which is copied at the call. Among n elements in
 * order, a fraction stands for position fraction * (n - 1), and the result is interpolated between
 * the elements on either side. x is not changed.
 *
 * `out` has the extent `count`, followed by those of x's other axes; axes of extent 1 may be added
 * or left out. Its type is any real float or, with SUMAC_LOWER or SUMAC_HIGHER, x's own.
 *
 * A NaN among the elements gives NaN, and so does having no element, for which an integer is 0.
 * Options: axes, mask, SUMAC_SKIP_NAN, and SUMAC_LOWER or SUMAC_HIGHER. */
SUMAC_API sumac_status sumac_quantiles(sumac_queue *q, sumac_view x, const double *fractions,
                                       int count, sumac_view out, const sumac_options *options);

#endif
