/* What the fragments of docs/reproducibility.md take as given. */
#include <sumac/sumac.h>

extern double *field, *area, *sums, flux, dt, result;
extern int64_t nx, ny, nz, patches;
extern sumac_view *views;
