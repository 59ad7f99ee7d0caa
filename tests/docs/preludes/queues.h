/* What the fragments of docs/queues.md take as given. */
#include <stdio.h>
#include <sumac/sumac.h>

extern sumac_queue *q;
extern double *values, *x, *p, *r, *rr, largest;
extern int64_t n;

struct step {
  double *x, *p, *rr;
};
sumac_status step_for_each(sumac_queue *q, int64_t n, const struct step *step);

/* So that the test needs no CUDA toolkit. */
extern struct CUstream_st *stream;
extern struct CUgraph_st *graph;
enum { cudaStreamCaptureModeGlobal };
int cudaStreamBeginCapture(struct CUstream_st *stream, int mode);
int cudaStreamEndCapture(struct CUstream_st *stream, struct CUgraph_st **graph);
