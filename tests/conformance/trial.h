/* One seeded case. Its body draws operands, calls the library between trial_start() and
 * trial_wait(), and compares the outputs with the reference. A failure is reported and the other
 * cases go on. */
#ifndef TESTS_TRIAL_H
#define TESTS_TRIAL_H

#include "array.h"
#include "data.h"
#include "model.h"
#include "support/harness.h"

enum { MAX_ARRAYS = 24 };

typedef enum policy {
  ALL_ON_HOST,
  ALL_ON_DEVICE,
  MIXED,
  MAIN_INPUT_ELSEWHERE /* the first array is not on the executor, so it is staged */
} policy;

typedef struct trial {
  /* Set by the campaign. */
  const char *test;
  int64_t number;
  uint64_t seed;
  int64_t round; /* counts the cases of this pair, from a start that differs between pairs */
  const op_info *op;
  sumac_type type;
  int64_t size; /* about how many elements to use */
  policy policy;
  bool needs_initial;
  int shift; /* moves every array, as far as repeatability allows */

  rng random;
  bool is_plain;       /* no options: the tuned kernels run */
  bool is_aligned;     /* every array begins at a page */
  bool needs_pointers; /* no view will state where an array is */
  pattern pattern;
  sumac_type out_type;
  sumac_options options;
  bool has_initial;
  array arrays[MAX_ARRAYS];
  int array_count;
  array *x, *y, *weights, *mask, *initial;
  char note[96]; /* what else a failure should say about the case */

  sumac_queue *queue;
  bool is_left_out;   /* it is one of the calls that a graph cannot take */
  sumac_options lent; /* the options as the library sees them, wiped once the call returns */
  int fp_mode;

  bool has_failed;
  uint64_t digest; /* of every result that was checked */
} trial;

void trial_begin(trial *t);
void trial_end(trial *t);

void trial_describe(const trial *t);
__attribute__((format(printf, 2, 3))) void trial_fail(trial *t, const char *format, ...);

/* An array with the extents and strides of `view`. */
array *trial_array(trial *t, const char *name, sumac_type type, sumac_view view, bool is_output);
array *trial_output(trial *t, const char *name, sumac_type type, sumac_view shape, layout kind);

/* Places the arrays and chooses t->queue. Returns the options to pass. */
const sumac_options *trial_start(trial *t);

/* Waits for the call that returned `status`, and fetches the outputs. False if the trial failed. */
bool trial_wait(trial *t, sumac_status status);

/* Fails if anything but the first `count` elements of the output was written. */
void check_rest_unwritten(trial *t, array *out, int64_t count);

void check_field(trial *t, const field *f, const void *result, const char *name, int64_t index);

/* Compares results[index], of the model's output type, with the model. */
void check_result(trial *t, const model *m, const void *results, const char *name, int64_t index);

#endif
