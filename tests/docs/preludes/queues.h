/* What the fragments of docs/queues.md take as given. */
#include <stdio.h>
#include <sumac/sumac.h>

extern sumac_queue *q;
extern double *values, *x, *p, *r, *rr, sum, norm;
extern int64_t n;

struct step {
  double *x, *p, *rr;
};
sumac_status step_reduce(sumac_queue *q, int64_t n, const struct step *step, double *result);

/* So that the test needs no CUDA toolkit. */
typedef struct CUstream_st *cudaStream_t;
enum cudaError { cudaSuccess };
enum cudaError cudaStreamSynchronize(cudaStream_t stream);
extern cudaStream_t stream;
