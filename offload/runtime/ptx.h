/* The PTX in an image, which the driver compiles for a GPU that is newer than the image. */
#pragma once

#include <sumac/types.h>

/* Both give text for the caller to free. */
sumac_status sumac_ptx_of(const char *cubin, char **ptx);

/* Leaves out the other kernels: the driver would take minutes over them all. NULL if memory runs
 * out. */
char *sumac_ptx_of_kernel(const char *ptx, const char *name);
