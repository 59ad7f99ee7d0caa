/* The built-in operators, one row each. The library, the Fortran module and the benchmark are made
 * from this list, so keep a row's first eight columns on one line. The includer defines both
 * macros.
 *
 *   name, NUMBER  as in sumac_<name>_f64 and SUMAC_BUILTIN_<NUMBER>
 *   inputs        how many arrays it reads
 *   term, combine what each element gives and how those meet, before the result is finished
 *   types, result the elements that it takes, and how the result's type follows from theirs
 *   kernels       every type has its OWN; or an unsigned one runs its signed TWIN's, or has its own
 *                 only if NARROW, below 64 bits; or f32 and f64 have them and the rest run in
 *                 DOUBLE; or those two and the WIDEST integers
 *
 * rows.h has the values of the middle four, and the further facts that may end a row. */
// clang-format off
ROW(sum,          SUM,          1, PRODUCT,    ADD,      NUMBERS,  WIDE,       NARROW,
    .shares_passes = true, WEIGHTED(DOT, WEIGHTS), .wrapping = SUMAC_BUILTIN_ADD)
ROW(prod,         PROD,         1, PRODUCT,    MULTIPLY, NUMBERS,  WIDE,       NARROW,)
ROW(min,          MIN,          1, PRODUCT,    LEAST,    REALS,    SAME,       OWN,
    .shares_passes = true, ONE_END_OF(MINMAX, MAX))
ROW(max,          MAX,          1, PRODUCT,    GREATEST, REALS,    SAME,       OWN,
    .shares_passes = true, ONE_END_OF(MINMAX, MIN))
ROW(minmax,       MINMAX,       1, PRODUCT,    LEAST,    REALS,    RANGE,      OWN,)
ROW(absmax,       ABSMAX,       1, MODULUS,    GREATEST, NUMBERS,  MAGNITUDE,  OWN,
    .shares_passes = true)
ROW(argmin,       ARGMIN,       1, PRODUCT,    LEAST,    REALS,    LOCATION,   OWN,)
ROW(argmax,       ARGMAX,       1, PRODUCT,    GREATEST, REALS,    LOCATION,   OWN,)
ROW(argabsmax,    ARGABSMAX,    1, MODULUS,    GREATEST, NUMBERS,  LOCATION,   OWN,)
ROW(asum,         ASUM,         1, MODULUS,    ADD,      NUMBERS,  NORM,       OWN,
    .shares_passes = true, WEIGHTED(WEIGHTED_ASUM, WEIGHTS))
ROW(sumsq,        SUMSQ,        1, SQUARE,     ADD,      NUMBERS,  NORM,       NARROW,
    .shares_passes = true, WEIGHTED(WEIGHTED_DOT, X))
ROW(nrm2,         NRM2,         1, SQUARE,     ADD,      INEXACT,  REAL,       OWN,
    .narrow = &narrow_norm)
ROW(mean,         MEAN,         1, PRODUCT,    ADD,      NUMBERS,  MEAN,       OWN,
    WEIGHTED(WEIGHTED_MEAN, WEIGHTS))
ROW(variance,     VARIANCE,     1, PRODUCT,    ADD,      NUMBERS,  REAL,       OWN,
    .has_ddof = true, WEIGHTED(WEIGHTED_VARIANCE, WEIGHTS))
ROW(statistics,   STATISTICS,   1, PRODUCT,    ADD,      REALS,    STATISTICS, OWN,
    .has_ddof = true, WEIGHTED(WEIGHTED_STATISTICS, WEIGHTS))
ROW(dot,          DOT,          2, PRODUCT,    ADD,      NUMBERS,  WIDE,       NARROW,
    .shares_passes = true, WEIGHTED(WEIGHTED_DOT, Y))
ROW(dotc,         DOTC,         2, CONJUGATED, ADD,      COMPLEX,  WIDE,       OWN,
    .of_reals = SUMAC_BUILTIN_DOT)
ROW(and,          AND,          1, PRODUCT,    AND,      INTEGERS, SAME,       TWIN,)
ROW(or,           OR,           1, PRODUCT,    OR,       INTEGERS, SAME,       TWIN,)
ROW(xor,          XOR,          1, PRODUCT,    XOR,      INTEGERS, SAME,       TWIN,)
ROW(any,          ANY,          1, NONZERO,    OR,       NUMBERS,  FLAG,       TWIN,)
ROW(all,          ALL,          1, NONZERO,    AND,      NUMBERS,  FLAG,       TWIN,)
ROW(count,        COUNT,        1, NONZERO,    ADD,      NUMBERS,  TALLY,      TWIN,)
ROW(distance_l1,  DISTANCE_L1,  2, DISTANCE,   ADD,      NUMBERS,  NORM,       OWN,)
ROW(distance_sq,  DISTANCE_SQ,  2, SQUARED_DISTANCE, ADD,      NUMBERS,  NORM,       OWN,)
ROW(distance_max, DISTANCE_MAX, 2, DISTANCE,   GREATEST, NUMBERS,  NORM,       OWN,)
ROW(exact_sum,    EXACT_SUM,    1, PRODUCT,    ADD,      F32_F64,  WIDE,       OWN,
    .exact = true, WEIGHTED(EXACT_DOT, WEIGHTS))
ROW(exact_asum,   EXACT_ASUM,   1, MODULUS,    ADD,      F32_F64,  WIDE,       OWN,
    .exact = true, WEIGHTED(EXACT_WEIGHTED_ASUM, WEIGHTS))
ROW(exact_sumsq,  EXACT_SUMSQ,  1, SQUARE,     ADD,      F32_F64,  WIDE,       OWN,
    .exact = true, WEIGHTED(EXACT_WEIGHTED_DOT, X))
ROW(exact_dot,    EXACT_DOT,    2, PRODUCT,    ADD,      F32_F64,  WIDE,       OWN,
    .exact = true, WEIGHTED(EXACT_WEIGHTED_DOT, Y))
ROW(exact_mean,   EXACT_MEAN,   1, PRODUCT,    ADD,      F32_F64,  MEAN,       OWN,
    .exact = true, WEIGHTED(EXACT_WEIGHTED_MEAN, WEIGHTS))
ROW(stddev,       STDDEV,       1, PRODUCT,    ADD,      REALS,    REAL,       DOUBLE,
    .has_ddof = true, .takes_root = true, WEIGHTED(WEIGHTED_VARIANCE, WEIGHTS))
ROW(covariance,   COVARIANCE,   2, DEVIATIONS, ADD,      REALS,    COVARIANCE, DOUBLE,
    .has_ddof = true, WEIGHTED(WEIGHTED_COVARIANCE, Y))
ROW(logsumexp,    LOGSUMEXP,    1, EXPONENTIAL, ADD,     REALS,    REAL,       DOUBLE,)

/* Options or the type of the output pick these. */
PRIVATE_ROW(add, ADD, 1, PRODUCT, ADD, I32_U32, SAME, TWIN,)
PRIVATE_ROW(weighted_dot, WEIGHTED_DOT, 3, PRODUCT, ADD, NUMBERS, WIDE, NARROW,)
PRIVATE_ROW(weighted_asum, WEIGHTED_ASUM, 2, MODULUS, ADD, REALS, NORM, OWN,)
PRIVATE_ROW(exact_weighted_dot, EXACT_WEIGHTED_DOT, 3, PRODUCT, ADD, F32_F64, WIDE, OWN,
    .exact = true)
PRIVATE_ROW(exact_weighted_asum, EXACT_WEIGHTED_ASUM, 2, MODULUS, ADD, F32_F64, WIDE, OWN,
    .exact = true)
PRIVATE_ROW(weighted_mean, WEIGHTED_MEAN, 2, PRODUCT, ADD, REALS, MEAN, DOUBLE,
    .counts_weights = true)
PRIVATE_ROW(weighted_variance, WEIGHTED_VARIANCE, 2, PRODUCT, ADD, REALS, REAL, DOUBLE,
    .counts_weights = true, .has_ddof = true)
PRIVATE_ROW(weighted_statistics, WEIGHTED_STATISTICS, 2, PRODUCT, ADD, REALS, STATISTICS, WIDEST,
    .has_ddof = true)
PRIVATE_ROW(weighted_covariance, WEIGHTED_COVARIANCE, 3, DEVIATIONS, ADD, REALS, COVARIANCE, DOUBLE,
    .counts_weights = true, .has_ddof = true)
PRIVATE_ROW(exact_weighted_mean, EXACT_WEIGHTED_MEAN, 2, PRODUCT, ADD, F32_F64, MEAN, OWN,
    .counts_weights = true, .exact = true)
// clang-format on
