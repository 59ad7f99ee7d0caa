/* Kernels that only a user's code has. They are in a module of their own, since a program that
 * holds device code needs libomptarget to start, and finds its devices in another way. */
#pragma once

#include <sumac/sumac.h>

/* The arguments of the expressions, which read rows of `pitch` elements. */
struct field {
  const double *x;
  int64_t pitch;
};

struct own_kernels {
  const sumac_op *(*checksum)(void); /* of i32, to i32. It does not commute */
  const sumac_op *(*squares)(void);  /* a sum of rank 1 */
  const sumac_op *(*stencil)(void);  /* a sum of rank 2, which reads one point ahead on each axis */
};

/* The module's one export. */
SUMAC_API const struct own_kernels *sumac_own_kernels(void);
