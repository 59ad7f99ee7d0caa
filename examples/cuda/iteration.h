/* One iteration of conjugate gradients for Poisson's equation on a square grid. Its scalars stay on
 * the device, so no step waits for the host. */
#ifndef ITERATION_H
#define ITERATION_H

#include <sumac/sumac.h>

#ifdef __cplusplus
extern "C" {
#endif

/* All on the device. The vectors have side * side elements, and the grid's boundary is zero. */
struct solver {
  double *x, *r, *p, *ap;
  double *pap;
  double *rr, *next_rr; /* r . r before the iteration, and after it */
  uint32_t side;
};

/* Three calls. It swaps rr and next_rr for the next iteration. */
sumac_status iterate(sumac_queue *q, struct solver *solver);

#ifdef __cplusplus
}
#endif

#endif
