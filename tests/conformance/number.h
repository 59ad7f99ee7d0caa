/* The element types, and one value that can hold any of them. */
#ifndef TESTS_NUMBER_H
#define TESTS_NUMBER_H

#include <math.h>
#include <stdbool.h>
#include <sumac/types.h>

typedef enum kind { FLOAT = 1, COMPLEX = 2, SIGNED = 4, UNSIGNED = 8 } kind;
enum { INTEGER = SIGNED | UNSIGNED, REAL = FLOAT | INTEGER, INEXACT = FLOAT | COMPLEX };

typedef struct type_info {
  const char *name;
  int size;
  kind kind;
  /* Of floats: the significant bits, and the exponent of the largest finite value. */
  int digits, max_exponent;
} type_info;

enum { FIRST_TYPE = SUMAC_F16, LAST_TYPE = SUMAC_CF64 };
extern const type_info TYPES[LAST_TYPE + 1];

static inline bool is_kind(sumac_type type, unsigned kinds) {
  return type <= LAST_TYPE && (TYPES[type].kind & kinds) != 0;
}

static inline size_t size_of(sumac_type type) {
  return (size_t)(type > LAST_TYPE ? type % SUMAC_STRUCT_BASE : TYPES[type].size);
}

/* An integer has both `bits`, extended to 64 as its type says, and the nearest double in `re`. */
typedef struct number {
  double re, im;
  uint64_t bits;
} number;

static inline number whole(int64_t value) { return (number){(double)value, 0, (uint64_t)value}; }
static inline number real(double value) { return (number){value, 0, 0}; }
static inline bool is_nan(number v) { return isnan(v.re) || isnan(v.im); }
static inline bool is_zero(number v) { return v.re == 0 && v.im == 0; }

number load(sumac_type type, const void *elements, int64_t index);

/* Floats round to nearest even, and integers wrap. */
void store(sumac_type type, void *elements, int64_t index, number value);

/* What load() gives after store(). */
number narrow(sumac_type type, number value);

/* The identities of max and of min. */
number lowest(sumac_type type);
number highest(sumac_type type);

/* a < b, for a real type. */
bool is_less(sumac_type type, number a, number b);

#endif
