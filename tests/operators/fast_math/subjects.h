/* What subjects.c computes with the templates, under flags such as -Ofast. Floats cross this
 * boundary only in memory, so that the flags cannot reach the checks. */
#ifndef TESTS_FAST_MATH_SUBJECTS_H
#define TESTS_FAST_MATH_SUBJECTS_H

#include <stdbool.h>
#include <sumac/sumac.h>

enum { WARP_WIDTH = 8, WARP_ITEMS = 2 };

struct operands {
  const void *x, *y;
  int64_t n;
};

struct subject {
  const char *name;
  sumac_builtin like; /* the library's operator that gives the same */
  sumac_type type;
  int inputs;
  const char *members; /* of the result: b for uint8_t, i for int64_t, f for float, d for double */
  sumac_status (*reduce)(const struct operands *operands, void *result);
};

/* Each ends at a subject with no name. The loops run on the host, and the others where the operands
 * are mapped. */
extern const struct subject IN_LOOPS[], IN_CLAUSES[], IN_EXPRESSIONS[];

/* One logical warp sorts the keys, and reduces the first WARP_WIDTH of them as they were. */
struct warp_job {
  double keys[WARP_WIDTH * WARP_ITEMS];
  double max, compensated_sum;
};

/* `job` is an address on device 0, or on the host. */
sumac_status run_warp_job(bool on_device, struct warp_job *job);

#endif
