#ifndef TESTS_PACKAGING_KERNELS_H
#define TESTS_PACKAGING_KERNELS_H

/* These end the program if a check fails. The second is in a library on top of the first's. */
void check_kernels(void);
void relay_check(void);

#endif
