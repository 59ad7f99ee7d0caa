/* The reference: one result, built an element at a time in the plainest way. */
#ifndef TESTS_MODEL_H
#define TESTS_MODEL_H

#include "moments.h"
#include "operators.h"

typedef struct model {
  /* Set by the caller before model_create(). */
  const op_info *op;
  sumac_type type, out_type;
  int64_t ddof;
  bool skips_nan, is_weighted;
  const void *initial; /* dense, or NULL */
  sumac_type initial_type;
  bool has_many_initials;

  int64_t count;
  total re, im, squares;
  moments moments;
  exponentials exponentials;
  uint64_t bits;
  long double product_re, product_im;
  int64_t rounded_factors;
  number min, max;
  int64_t index;
  number leader;    /* the element at `index` */
  bool is_near_tie; /* another complex element's modulus may round to the leader's */
} model;

/* One member of a result, and what it may be. */
typedef struct field {
  const char *name;
  size_t offset;
  sumac_type type;
  number value;
  double tolerance;
  bool zero_has_sign;
} field;

enum { MAX_FIELDS = 5 };

void model_create(model *m);
void model_destroy(model *m);

/* Starts the result with this number from its initial value, if there is one. */
void model_restart(model *m, int64_t result);

/* Give whole(1) for an absent weight. */
void model_add(model *m, number x, number y, number weight, int64_t index);

/* Whether the result comes from `moments`. */
bool uses_moments(const model *m);

/* The result so far. Returns the number of fields. */
int model_fields(const model *m, field fields[MAX_FIELDS]);

bool field_accepts(const field *f, number got);

#endif
