/* An operator or expression under test, with the serial functions that say what it should give. */
#ifndef TESTS_OPERATORS_SUBJECT_H
#define TESTS_OPERATORS_SUBJECT_H

#include "support/device.h"

/* The run-time arguments of every operator under test. */
struct context {
  uint32_t *lifts; /* an address on the executor, or NULL */
  uint32_t salt;
};

static inline void count_lift(const struct context *context) {
  if (context->lifts)
    __atomic_fetch_add(context->lifts, 1, __ATOMIC_RELAXED);
}

/* The arguments of an expression that reads its values from the trial's arrays. */
struct reader {
  const void *x, *y, *z;
  uint32_t *visits; /* one for each element of x */
  int64_t origin[3], strides[3];
  struct context context;
};

static inline int64_t visit(const struct reader *reader, int64_t offset) {
  __atomic_fetch_add(&reader->visits[offset], 1, __ATOMIC_RELAXED);
  return offset;
}

static inline int64_t along(const struct reader *reader, int axis, int64_t coordinate) {
  return (coordinate - reader->origin[axis]) * reader->strides[axis];
}

/* Any bytes are a valid input, and results have no padding. */
struct serial {
  sumac_type input, result;
  size_t accumulator_size;
  int inputs;
  void (*identity)(void *all);
  void (*append)(void *all, const void *const *operands, int64_t index, const struct context *);
  void (*finish)(const void *all, void *result, const struct context *);
};

struct subject {
  const sumac_op *op;
  const struct serial *serial;
  int expression_rank; /* 0 for an operator on arrays */
};

/* Defines the tests NAME_in_reductions and NAME_in_scans, which try a subject in every shape. */
#define TEST_EVERY_SHAPE(name, serial, expression_rank)                                            \
  static struct subject name##_subject(void) {                                                     \
    return (struct subject){name##_op(), &(serial), expression_rank};                              \
  }                                                                                                \
  TEST(name##_in_reductions) { try_reductions(name##_subject()); }                                 \
  TEST(name##_in_scans) { try_scans(name##_subject()); }

void try_reductions(struct subject subject);
void try_scans(struct subject subject);

/* Host data that is larger than the buffers through which it reaches a device. */
void try_staging(struct subject subject);

#endif
