/* Solves A x = b on a CUDA stream, first call by call and then by replaying a graph. The host looks
 * at the residual only now and then. iteration.c has the arithmetic. */
#include "iteration.h"

#include <cuda_runtime_api.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* An even number of iterations leaves rr where it was, so one graph can follow itself. */
enum { SIDE = 256, N = SIDE * SIDE, BETWEEN_LOOKS = 50, MOST_ITERATIONS = 2000 };

static void check(sumac_status status) {
  if (status != SUMAC_OK) {
    fprintf(stderr, "%s\n", sumac_last_error());
    exit(1);
  }
}

static void check_cuda(cudaError_t error) {
  if (error != cudaSuccess) {
    fprintf(stderr, "%s\n", cudaGetErrorString(error));
    exit(1);
  }
}

static void iterate_some(sumac_queue *q, struct solver *solver) {
  for (int i = 0; i < BETWEEN_LOOKS; i++)
    check(iterate(q, solver));
}

static cudaGraphExec_t capture(sumac_queue *q, cudaStream_t stream, struct solver *solver) {
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  check_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  iterate_some(q, solver);
  check_cuda(cudaStreamEndCapture(stream, &graph));
  check_cuda(cudaGraphInstantiate(&executable, graph, 0));
  check_cuda(cudaGraphDestroy(graph));
  return executable;
}

/* Gives the number of iterations. */
static int solve(sumac_queue *q, cudaStream_t stream, cudaGraphExec_t graph, struct solver *solver,
                 const double *b, double *x) {
  check_cuda(cudaMemsetAsync(solver->x, 0, sizeof(double[N]), stream));
  check(sumac_copy(q, solver->r, b, sizeof(double[N])));
  check(sumac_copy(q, solver->p, solver->r, sizeof(double[N])));
  check(sumac_sumsq(q, solver->r, N, solver->rr));
  int iterations = 0;
  for (double rr = 1; rr > 1e-18 && iterations < MOST_ITERATIONS; iterations += BETWEEN_LOOKS) {
    if (graph)
      check_cuda(cudaGraphLaunch(graph, stream));
    else
      iterate_some(q, solver);
    check(sumac_copy(q, &rr, solver->rr, sizeof rr));
    check(sumac_queue_wait(q));
  }
  check(sumac_copy(q, x, solver->x, sizeof(double[N])));
  check(sumac_queue_wait(q));
  return iterations;
}

int main(void) {
  cudaStream_t stream;
  if (cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) != cudaSuccess) {
    puts("Skipped: there is no NVIDIA GPU.");
    return 77;
  }
  sumac_queue *q;
  double *memory;
  check(sumac_queue_on_stream(stream, &q));
  check_cuda(cudaMalloc((void **)&memory, sizeof(double[4 * N + 3])));
  double *const scalars = memory + 4L * N;
  struct solver solver = {memory,  memory + N,  memory + 2L * N, memory + 3L * N,
                          scalars, scalars + 1, scalars + 2,     SIDE};

  /* With this right-hand side, x is 1 everywhere. */
  static double b[N], x[N];
  for (int i = 0; i < N; i++)
    b[i] = (i % SIDE == 0) + (i % SIDE == SIDE - 1) + (i < SIDE) + (i >= N - SIDE);

  int wrong = 0;
  const cudaGraphExec_t graphs[] = {NULL, capture(q, stream, &solver)};
  for (int way = 0; way < 2; way++) {
    const int iterations = solve(q, stream, graphs[way], &solver, b, x);
    for (int i = 0; i < N; i++)
      wrong += !(fabs(x[i] - 1) < 1e-6);
    printf("%s: %d iterations; %d elements are wrong\n", way ? "graph" : "stream", iterations,
           wrong);
  }
  check_cuda(cudaGraphExecDestroy(graphs[1]));
  check(sumac_queue_destroy(q));
  check_cuda(cudaFree(memory));
  return wrong != 0;
}
