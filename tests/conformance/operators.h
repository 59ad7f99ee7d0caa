/* The built-in operators as <sumac/reduce.h> describes them, written down independently. */
#ifndef TESTS_OPERATORS_H
#define TESTS_OPERATORS_H

#include "number.h"

#include <sumac/reduce.h>

typedef enum result_rule {
  RESULT_SAME,
  RESULT_WIDE,
  RESULT_AVERAGE,
  RESULT_REAL,
  RESULT_MAGNITUDE,
  RESULT_NORM,
  RESULT_FLAG,
  RESULT_COUNT,
  RESULT_RANGE,
  RESULT_LOCATION,
  RESULT_MAGNITUDE_LOCATION,
  RESULT_STATISTICS,
  RESULT_COVARIANCE
} result_rule;

enum {
  TAKES_Y = 1,
  TAKES_WEIGHTS = 2,
  TAKES_COMPLEX_WEIGHTS = 4,
  TAKES_DDOF = 8,
  NO_INITIAL = 16,
  EXACT = 32,
  TUNED = 64 /* has kernels of its own in every shape, for 32- and 64-bit types */
};

typedef struct op_info {
  const char *name;
  sumac_builtin number;
  unsigned kinds;
  result_rule result;
  unsigned traits;
} op_info;

enum { FIRST_OP = SUMAC_BUILTIN_SUM, LAST_OP = SUMAC_BUILTIN_LOGSUMEXP };
extern const op_info OPS[LAST_OP + 1];

bool has_type(const op_info *op, sumac_type type);
bool takes_weights(const op_info *op, sumac_type type);
bool is_location(const op_info *op);

sumac_type real_type(sumac_type type);
sumac_type magnitude_type(sumac_type type);

/* SUMAC_NO_TYPE if the operator lacks the type. */
sumac_type result_type(const op_info *op, sumac_type type);

/* The least alignment that C gives a result of `op` on `type` when it is stored as `out`. */
size_t result_alignment(const op_info *op, sumac_type type, sumac_type out);

#endif
