/* What there is to know about a built-in operator, apart from its kernels. list.h has the rows. */
#pragma once

#include "src/core/convert.h"
#include <sumac/detail/descriptor.h>

/* The option that supplies an input. */
enum sumac_source { SUMAC_FROM_X, SUMAC_FROM_Y, SUMAC_FROM_WEIGHTS };

/* For an operator whose accumulator of a narrow type is not that of a double: how it gives and
 * takes results in double, and how it becomes the other. */
struct sumac_narrow_accumulator {
  void (*finish)(const void *accumulators, void *results, int64_t count, const void *arguments);
  void (*resume)(const void *results, void *accumulators, int64_t count);
  struct sumac_conversion widen;
};

struct sumac_row {
  const char *name; /* NULL in the row of a user's operator, and of a number that none has */
  int inputs;
  enum {
    SUMAC_TERM_PRODUCT = 1, /* of the inputs, of which there may be just one */
    SUMAC_TERM_CONJUGATED,  /* conj(x) y */
    SUMAC_TERM_MODULUS,     /* |x|, times any weight */
    SUMAC_TERM_SQUARE,      /* |x|^2 */
    SUMAC_TERM_DISTANCE,    /* |x - y| */
    SUMAC_TERM_SQUARED_DISTANCE,
    SUMAC_TERM_NONZERO,
    SUMAC_TERM_DEVIATIONS, /* (x - its mean) (y - its mean) */
    SUMAC_TERM_EXPONENTIAL /* exp(x), which the kernels of f32 round to a float */
  } term;
  enum {
    SUMAC_COMBINE_ADD = 1,
    SUMAC_COMBINE_MULTIPLY,
    SUMAC_COMBINE_LEAST,
    SUMAC_COMBINE_GREATEST,
    SUMAC_COMBINE_AND,
    SUMAC_COMBINE_OR,
    SUMAC_COMBINE_XOR
  } combine;
  /* A bit for each sumac_type. */
  enum {
    SUMAC_TYPES_F32_F64 = 1 << SUMAC_F32 | 1 << SUMAC_F64,
    SUMAC_TYPES_I32_U32 = 1 << SUMAC_I32 | 1 << SUMAC_U32,
    SUMAC_TYPES_COMPLEX = 1 << SUMAC_CF32 | 1 << SUMAC_CF64,
    SUMAC_TYPES_INTEGERS = (2 << SUMAC_U64) - (1 << SUMAC_I8),
    SUMAC_TYPES_REALS = (2 << SUMAC_U64) - (1 << SUMAC_F16),
    SUMAC_TYPES_NUMBERS = SUMAC_TYPES_REALS | SUMAC_TYPES_COMPLEX,
    SUMAC_TYPES_INEXACT = SUMAC_TYPES_NUMBERS - SUMAC_TYPES_INTEGERS
  } types;
  /* <sumac/reduce.h> explains the words. */
  enum {
    SUMAC_RESULT_SAME = 1,
    SUMAC_RESULT_WIDE,
    SUMAC_RESULT_REAL,
    SUMAC_RESULT_MAGNITUDE,
    SUMAC_RESULT_NORM,
    SUMAC_RESULT_MEAN,
    SUMAC_RESULT_FLAG,
    SUMAC_RESULT_TALLY,
    SUMAC_RESULT_RANGE,    /* from here on they are structs, in the order of SUMAC_RESULT_TAG_() */
    SUMAC_RESULT_LOCATION, /* of the term, so of a magnitude if that is a modulus */
    SUMAC_RESULT_STATISTICS,
    SUMAC_RESULT_COVARIANCE
  } result;

  bool exact, has_ddof;
  bool counts_weights; /* in place of elements */
  bool takes_root;     /* of what its weighted operator gives */
  bool shares_passes;  /* in sumac_reduce_many(). Its result is just its terms, combined */
  /* The numbers of other operators, or 0. */
  int weighted; /* runs if there are weights, with its second input from `second` */
  enum sumac_source second;
  int of_reals;            /* runs for real elements */
  int wrapping;            /* runs a scan of integers that may wrap at 32 bits */
  int both_ends, opposite; /* of a minimum or a maximum */
  const struct sumac_narrow_accumulator *narrow;
};

extern const struct sumac_row sumac_rows[SUMAC_BUILTINS];

/* An operator that was compiled against a later release may have any number. */
static inline const struct sumac_row *sumac_row_of(int builtin) {
  return &sumac_rows[builtin > 0 && builtin < SUMAC_BUILTINS ? builtin : 0];
}

/* The operator that does another's work on elements of this type. */
static inline int sumac_builtin_for_type(int builtin, sumac_type type) {
  const int of_reals = sumac_row_of(builtin)->of_reals;
  return of_reals && !sumac_is_complex(type) ? of_reals : builtin;
}

static inline bool sumac_locates(const struct sumac_row *row) {
  return row->result == SUMAC_RESULT_LOCATION;
}

/* Whether it gives elements or their moduli, and so computes nothing from real ones. */
static inline bool sumac_picks(const struct sumac_row *row) {
  return (row->combine == SUMAC_COMBINE_LEAST || row->combine == SUMAC_COMBINE_GREATEST) &&
         row->inputs == 1;
}

/* Whether its terms are taken from a mean or a maximum, which moves as elements come. */
static inline bool sumac_needs_centre(const struct sumac_row *row) {
  return row->has_ddof || row->term == SUMAC_TERM_EXPONENTIAL;
}

/* Whether an element makes no difference if all its inputs are zero. */
static inline bool sumac_ignores_zeros(const struct sumac_row *row) {
  const bool counts_elements =
      (row->result == SUMAC_RESULT_MEAN || sumac_needs_centre(row)) && !row->counts_weights;
  const bool compares_sizes = row->combine == SUMAC_COMBINE_GREATEST &&
                              row->term != SUMAC_TERM_PRODUCT && !sumac_locates(row);
  return (row->combine == SUMAC_COMBINE_ADD && !counts_elements) || compares_sizes ||
         row->combine == SUMAC_COMBINE_OR || row->combine == SUMAC_COMBINE_XOR;
}

/* How many numbers a term of real elements multiplies. */
static inline int sumac_factors(const struct sumac_row *row) {
  return row->term == SUMAC_TERM_SQUARE ? 2 : row->inputs;
}
