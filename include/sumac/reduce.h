/* The general reductions: any operator, type and shape. Part of <sumac/sumac.h>. */
#ifndef SUMAC_REDUCE_H
#define SUMAC_REDUCE_H

#include <sumac/queue.h>
#include <sumac/view.h>

/* An operator: one of the SUMAC_ names below, or NAME_op() from <sumac/define_op.h>. */
typedef struct sumac_op sumac_op;

/* The built-in operators and their results, for an input of type T.
 *
 *   wide       T itself for f32, f64 and complex; f32 for 16-bit floats; i64 or u64 for integers
 *   real       wide's real type for floats and complex; f64 for integers
 *   magnitude  T for real floats; T's real type for complex; T's unsigned type for integers
 *   norm       real for floats and complex; u64 for integers
 *
 * |x| is the modulus of a complex number. Integer results wrap. */
typedef enum sumac_builtin {
  SUMAC_BUILTIN_SUM = 1,           /* wide */
  SUMAC_BUILTIN_PROD = 2,          /* wide */
  SUMAC_BUILTIN_MIN = 3,           /* T; not complex */
  SUMAC_BUILTIN_MAX = 4,           /* T; not complex */
  SUMAC_BUILTIN_MINMAX = 5,        /* sumac_range_T; not complex */
  SUMAC_BUILTIN_ABSMAX = 6,        /* magnitude: the largest |x|, or 0 */
  SUMAC_BUILTIN_ARGMIN = 7,        /* sumac_location_T; not complex */
  SUMAC_BUILTIN_ARGMAX = 8,        /* sumac_location_T; not complex */
  SUMAC_BUILTIN_ARGABSMAX = 9,     /* sumac_location_<magnitude>, which holds |x| */
  SUMAC_BUILTIN_ASUM = 10,         /* norm: the sum of |x| */
  SUMAC_BUILTIN_SUMSQ = 11,        /* norm: the sum of |x|^2 */
  SUMAC_BUILTIN_NRM2 = 12,         /* real: the Euclidean norm; not integers */
  SUMAC_BUILTIN_MEAN = 13,         /* wide; f64 for integers */
  SUMAC_BUILTIN_VARIANCE = 14,     /* real: divides by count - ddof; NaN unless that is positive */
  SUMAC_BUILTIN_STATISTICS = 15,   /* sumac_statistics_T; not complex */
  SUMAC_BUILTIN_DOT = 16,          /* wide: the sum of x * y */
  SUMAC_BUILTIN_DOTC = 17,         /* wide: the sum of conj(x) * y */
  SUMAC_BUILTIN_AND = 18,          /* T, bitwise; integers */
  SUMAC_BUILTIN_OR = 19,           /* T, bitwise; integers */
  SUMAC_BUILTIN_XOR = 20,          /* T, bitwise; integers */
  SUMAC_BUILTIN_ANY = 21,          /* u8, 0 or 1; NaN counts as nonzero, -0 as zero */
  SUMAC_BUILTIN_ALL = 22,          /* u8, 0 or 1 */
  SUMAC_BUILTIN_COUNT = 23,        /* i64: how many are nonzero */
  SUMAC_BUILTIN_DISTANCE_L1 = 24,  /* norm: the sum of |x - y| */
  SUMAC_BUILTIN_DISTANCE_SQ = 25,  /* norm: the sum of |x - y|^2 */
  SUMAC_BUILTIN_DISTANCE_MAX = 26, /* norm: the largest |x - y|, or 0 */
  /* T, for f32 and f64: the true value, rounded once to nearest even. */
  SUMAC_BUILTIN_EXACT_SUM = 27,
  SUMAC_BUILTIN_EXACT_ASUM = 28,
  SUMAC_BUILTIN_EXACT_SUMSQ = 29,
  SUMAC_BUILTIN_EXACT_DOT = 30,
  SUMAC_BUILTIN_EXACT_MEAN = 31,
  /* These three do not take complex numbers. */
  SUMAC_BUILTIN_STDDEV = 32,     /* real: the root of the variance */
  SUMAC_BUILTIN_COVARIANCE = 33, /* sumac_covariance_<real>: of x and y, with their correlation */
  SUMAC_BUILTIN_LOGSUMEXP = 34   /* real: the logarithm of the sum of exp(x) */
} sumac_builtin;

/* The operator with this number; NULL if there is none. */
SUMAC_API const sumac_op *sumac_builtin_op(sumac_builtin number);

#define SUMAC_SUM sumac_builtin_op(SUMAC_BUILTIN_SUM)
#define SUMAC_PROD sumac_builtin_op(SUMAC_BUILTIN_PROD)
#define SUMAC_MIN sumac_builtin_op(SUMAC_BUILTIN_MIN)
#define SUMAC_MAX sumac_builtin_op(SUMAC_BUILTIN_MAX)
#define SUMAC_MINMAX sumac_builtin_op(SUMAC_BUILTIN_MINMAX)
#define SUMAC_ABSMAX sumac_builtin_op(SUMAC_BUILTIN_ABSMAX)
#define SUMAC_ARGMIN sumac_builtin_op(SUMAC_BUILTIN_ARGMIN)
#define SUMAC_ARGMAX sumac_builtin_op(SUMAC_BUILTIN_ARGMAX)
#define SUMAC_ARGABSMAX sumac_builtin_op(SUMAC_BUILTIN_ARGABSMAX)
#define SUMAC_ASUM sumac_builtin_op(SUMAC_BUILTIN_ASUM)
#define SUMAC_SUMSQ sumac_builtin_op(SUMAC_BUILTIN_SUMSQ)
#define SUMAC_NRM2 sumac_builtin_op(SUMAC_BUILTIN_NRM2)
#define SUMAC_MEAN sumac_builtin_op(SUMAC_BUILTIN_MEAN)
#define SUMAC_VARIANCE sumac_builtin_op(SUMAC_BUILTIN_VARIANCE)
#define SUMAC_STATISTICS sumac_builtin_op(SUMAC_BUILTIN_STATISTICS)
#define SUMAC_DOT sumac_builtin_op(SUMAC_BUILTIN_DOT)
#define SUMAC_DOTC sumac_builtin_op(SUMAC_BUILTIN_DOTC)
#define SUMAC_AND sumac_builtin_op(SUMAC_BUILTIN_AND)
#define SUMAC_OR sumac_builtin_op(SUMAC_BUILTIN_OR)
#define SUMAC_XOR sumac_builtin_op(SUMAC_BUILTIN_XOR)
#define SUMAC_ANY sumac_builtin_op(SUMAC_BUILTIN_ANY)
#define SUMAC_ALL sumac_builtin_op(SUMAC_BUILTIN_ALL)
#define SUMAC_COUNT sumac_builtin_op(SUMAC_BUILTIN_COUNT)
#define SUMAC_DISTANCE_L1 sumac_builtin_op(SUMAC_BUILTIN_DISTANCE_L1)
#define SUMAC_DISTANCE_SQ sumac_builtin_op(SUMAC_BUILTIN_DISTANCE_SQ)
#define SUMAC_DISTANCE_MAX sumac_builtin_op(SUMAC_BUILTIN_DISTANCE_MAX)
#define SUMAC_EXACT_SUM sumac_builtin_op(SUMAC_BUILTIN_EXACT_SUM)
#define SUMAC_EXACT_ASUM sumac_builtin_op(SUMAC_BUILTIN_EXACT_ASUM)
#define SUMAC_EXACT_SUMSQ sumac_builtin_op(SUMAC_BUILTIN_EXACT_SUMSQ)
#define SUMAC_EXACT_DOT sumac_builtin_op(SUMAC_BUILTIN_EXACT_DOT)
#define SUMAC_EXACT_MEAN sumac_builtin_op(SUMAC_BUILTIN_EXACT_MEAN)
#define SUMAC_STDDEV sumac_builtin_op(SUMAC_BUILTIN_STDDEV)
#define SUMAC_COVARIANCE sumac_builtin_op(SUMAC_BUILTIN_COVARIANCE)
#define SUMAC_LOGSUMEXP sumac_builtin_op(SUMAC_BUILTIN_LOGSUMEXP)

/* The operator's name, such as "argmax"; NULL for NULL. */
SUMAC_API const char *sumac_op_name(const sumac_op *op);

/* The type of the result of `op` on `input`; SUMAC_NO_TYPE if the operator lacks that type. */
SUMAC_API sumac_type sumac_result_type(const sumac_op *op, sumac_type input);

/* Bits of sumac_options.flags. */
enum {
  /* Leave out every element where x, y or the weight is NaN. A minimum or maximum with no element
   * left is then NaN. */
  SUMAC_SKIP_NAN = 1,
  /* `initial` holds accumulators from sumac_accumulate(), not results. */
  SUMAC_INITIAL_ACCUMULATOR = 2,
  /* Only check the arguments: read and write no element. For calls that take an operator. */
  SUMAC_CHECK_ONLY = 4
};

/* All zero is the default, and so is a NULL pointer to options. A call refuses an option that it
 * does not take. Everything that the options point to, arrays aside, is copied at the call. */
typedef struct sumac_options {
  size_t size; /* sizeof(sumac_options); 0 stands for its size in release 2.0 */
  uint32_t flags;

  /* The axes to work along. With none, it is all of them. */
  int32_t axis_count;
  int32_t axes[SUMAC_MAX_RANK];

  /* Further inputs, with x's type and extents and their own strides. `y` is the second operand of
   * dots, distances, a covariance and users' operators. `weights` multiplies each term of a sum,
   * asum, sumsq or dot, plain or exact (of complex types: sum and dot), and is a user's operator's
   * third. A real element counts `weights` times in a mean, plain or exact, a variance, a standard
   * deviation, statistics or a covariance. */
  sumac_view y, weights;

  /* Integers of any width with x's extents. An element counts only where its mask is nonzero. */
  sumac_view mask;

  /* Enters each result once, ahead of the elements. It is one value, or has one for each result
   * (of a scan, each line or segment), on the host or the device. It is read when the work runs,
   * and may be the very view that takes those results. A number is converted like an element, and
   * a struct is the result's own. For a user's operator it holds accumulators. Means and the
   * operators that take ddof cannot resume from a result. */
  sumac_view initial;

  int64_t ddof;          /* of variance, stddev, statistics and covariance; not negative */
  int64_t first_index;   /* added to every location; not negative */
  const void *arguments; /* the struct of run-time arguments of a user's operator or expression */
  int64_t origin[3];     /* the coordinates of an expression's first point */

  /* Scans only: see <sumac/scan.h>. */
  sumac_view offsets, heads, total;

  int64_t first_bin; /* the index that stands for out[0] in sumac_reduce_by_index() */
} sumac_options;

#ifndef __cplusplus
/* Options in place: SUMAC_OPTIONS(SUMAC_AXES(0, 2), .flags = SUMAC_SKIP_NAN). */
#define SUMAC_OPTIONS(...) (&(const sumac_options){.size = sizeof(sumac_options), __VA_ARGS__})
#define SUMAC_AXES(...) .axis_count = SUMAC_COUNT_(__VA_ARGS__), .axes = {__VA_ARGS__}
#endif

/* Reduces x, whole or along options->axes, in the logical order of those axes.
 *
 * `out` has the extents of the other axes; axes of extent 1 may be added or left out. A location
 * is the logical index among the reduced axes. The type of `out` is the result's, or else:
 *  - another integer type for an integer result (it wraps), or another float or complex type for
 *    a result of that kind. An f64 or cf64 output makes the whole computation double;
 *  - SUMAC_I64 for a location, which gives the index alone;
 *  - a float type for a covariance, which gives that without the correlation. */
SUMAC_API sumac_status sumac_reduce(sumac_queue *q, const sumac_op *op, sumac_view x,
                                    sumac_view out, const sumac_options *options);

/* Reduces x[offsets[s]] .. x[offsets[s + 1] - 1] to out[s]. All three views have rank 1; `offsets`
 * holds adjacent 32- or 64-bit integers, one more than `out` has, that never decrease and lie in
 * [0, length of x]. Other offsets give SUMAC_ERROR_DATA. A location is an index into x. */
SUMAC_API sumac_status sumac_reduce_segments(sumac_queue *q, const sumac_op *op, sumac_view x,
                                             sumac_view offsets, sumac_view out,
                                             const sumac_options *options);

/* Reduces each run of equal keys (integers, one for each element of x) to the next element of
 * `out`. The run's key goes to `run_keys` unless that is absent, and the number of runs to the
 * host address `runs`. More runs than the outputs hold give SUMAC_ERROR_DATA. Rank 1. */
SUMAC_API sumac_status sumac_reduce_by_key(sumac_queue *q, const sumac_op *op, sumac_view x,
                                           sumac_view keys, sumac_view out, sumac_view run_keys,
                                           int64_t *runs, const sumac_options *options);

/* One result of sumac_reduce_many(). `y` and `weights` are as in sumac_options. */
typedef struct sumac_term {
  const sumac_op *op;
  sumac_view x, y, weights;
  /* NULL, or this term's own arguments, ddof and origin. Any other option is refused here. */
  const sumac_options *options;
} sumac_term;

#define SUMAC_MAX_TERMS 256

/* Reduces `count` terms over one box, whole, to out[0] .. out[count - 1]. All operands have the
 * same extents. Sums, dots, asums, sumsqs, minima, maxima and absmaxes of f32 or of f64 share one
 * pass over memory; any other term takes a pass of its own. Options: mask and SUMAC_SKIP_NAN. */
SUMAC_API sumac_status sumac_reduce_many(sumac_queue *q, const sumac_term *terms, int count,
                                         sumac_view out, const sumac_options *options);

/* out[j] = the sum of x * ys[j], not conjugated, for j < count <= SUMAC_MAX_TERMS. For f32 and f64
 * it reads x once for every 22 or more of them; for other types, once each. Options as above. */
SUMAC_API sumac_status sumac_dot_many(sumac_queue *q, sumac_view x, const sumac_view *ys, int count,
                                      sumac_view out, const sumac_options *options);

#define SUMAC_MAX_K 2048

/* The k largest elements of x, largest first, with NaN above +inf and ties in index order. Either
 * of `values` (x's type) and `indices` (SUMAC_I64) may be absent. Over the whole of x they have
 * extent k; along one axis they have x's extents with k in that axis's place. Any real type.
 * Options: one axis, first_index, mask and SUMAC_SKIP_NAN; a slot that is left without an element
 * gets index -1 and the identity of max. */
SUMAC_API sumac_status sumac_top_k(sumac_queue *q, sumac_view x, int64_t k, sumac_view values,
                                   sumac_view indices, const sumac_options *options);

/* Likewise the k smallest, smallest first. A slot without an element gets the identity of min. */
SUMAC_API sumac_status sumac_bottom_k(sumac_queue *q, sumac_view x, int64_t k, sumac_view values,
                                      sumac_view indices, const sumac_options *options);

/* A reduction in parts: accumulate each part anywhere, merge in order, finish once. Give each step
 * the same operator, input type, ddof, arguments and flags, and weights (any view) to all or to
 * none. Accumulators are the same on every executor, but only within one release. */

/* The type of the accumulators. */
SUMAC_API sumac_status sumac_accumulator_type(const sumac_op *op, sumac_type input,
                                              const sumac_options *options, sumac_type *type);

/* As sumac_reduce(), but the outputs are accumulators. */
SUMAC_API sumac_status sumac_accumulate(sumac_queue *q, const sumac_op *op, sumac_view x,
                                        sumac_view accumulators, const sumac_options *options);

/* left[i] becomes left[i] followed by right[i], for i < count, in host memory. */
SUMAC_API sumac_status sumac_merge(const sumac_op *op, sumac_type input, void *left,
                                   const void *right, int64_t count, const sumac_options *options);

/* Turns host accumulators, one for each element of `out` in its logical order, into results.
 * options->initial enters here. `out` may be on a device. The accumulators are not copied at the
 * call, so on a non-blocking queue they must outlive the work. */
SUMAC_API sumac_status sumac_finish(sumac_queue *q, const sumac_op *op, sumac_type input,
                                    const void *accumulators, sumac_view out,
                                    const sumac_options *options);

#endif
