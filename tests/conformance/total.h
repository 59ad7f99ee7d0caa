/* A sum of products in MPFR. Factors on a coarse fixed-point grid go to a 128-bit integer instead,
 * which is as exact and lets the long cases run in time. */
#ifndef TESTS_TOTAL_H
#define TESTS_TOTAL_H

#include <stdbool.h>
#include <stdint.h>

#include <mpfr.h>

/* The grid: multiples of 2^-GRID_BITS below GRID_LIMIT. */
enum { GRID_BITS = 24, GRID_LIMIT = 64 };

typedef struct total {
  __int128 fixed; /* in units of the grid's step, cubed */
  mpfr_t rest;
  mpfr_t term;
  double magnitude; /* the sum of the terms' magnitudes */
  bool all_whole;   /* every term was an integer */
} total;

/* `exact` keeps every bit of any products of three doubles; otherwise there are 256. */
void total_create(total *sum, bool exact);
void total_destroy(total *sum);
void total_clear(total *sum);

/* Adds a * b * c. */
void total_add(total *sum, double a, double b, double c);

/* Rounded once to nearest even. */
double total_f64(const total *sum);
float total_f32(const total *sum);

long double total_long(const total *sum);

/* sum / weight of exact totals, rounded once to a float or a double. NaN if the weight is zero. */
double total_quotient(const total *sum, const total *weight, bool to_float);

/* products - a * b / weight, without cancellation. */
long double total_comoment(const total *products, const total *a, const total *b,
                           const total *weight);

double total_sqrt(const total *sum);

/* squares - (re^2 + im^2) / count, without cancellation. */
double total_spread(const total *squares, const total *re, const total *im, int64_t count);

#endif
