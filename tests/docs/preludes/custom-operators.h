/* What the fragments of docs/custom-operators.md take as given. */
#include <sumac/sumac.h>

extern sumac_queue *q;
extern double *x, *u, *spans, *rows, r;
extern int64_t n, nx, ny, height, width, extents[2];
extern struct field field;
