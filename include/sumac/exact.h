/* A sum of floats, or of their products, held without any rounding. Part of <sumac/sumac.h>. */
#ifndef SUMAC_EXACT_H
#define SUMAC_EXACT_H

#include <sumac/types.h>

#define SUMAC_EXACT_WORDS 204

/* All zero is the empty sum; copy it by assignment. The words are private and may change meaning
 * between releases: to store a sum, use sumac_exact_save().
 *
 * It is also the accumulator of the SUMAC_EXACT_ operators, so sumac_accumulate() fills one from
 * any view, on any executor. */
typedef struct sumac_exact {
  int64_t words[SUMAC_EXACT_WORDS];
} sumac_exact;

/* Adds one value. */
SUMAC_API sumac_status sumac_exact_add(sumac_exact *sum, double value);

/* Adds a * b, unrounded. */
SUMAC_API sumac_status sumac_exact_add_product(sumac_exact *sum, double a, double b);

/* Adds the whole of `other`, which may be `sum` itself. */
SUMAC_API sumac_status sumac_exact_merge(sumac_exact *sum, const sumac_exact *other);

/* The sum, rounded once to nearest even. A sum of exactly zero is +0. */
SUMAC_API sumac_status sumac_exact_round_f32(const sumac_exact *sum, float *result);
SUMAC_API sumac_status sumac_exact_round_f64(const sumac_exact *sum, double *result);

/* No saved sum is longer than this. */
#define SUMAC_EXACT_SAVED_BYTES 1024

/* Writes the sum in the portable format of docs/reproducibility.md, which every later release
 * loads, and its length to *length. Equal sums give equal bytes. */
SUMAC_API sumac_status sumac_exact_save(const sumac_exact *sum, void *bytes, size_t capacity,
                                        size_t *length);

/* Replaces the sum with the one saved in exactly these bytes. Damaged bytes give
 * SUMAC_ERROR_DATA, and those of a newer format SUMAC_ERROR_VERSION. */
SUMAC_API sumac_status sumac_exact_load(sumac_exact *sum, const void *bytes, size_t length);

#endif
