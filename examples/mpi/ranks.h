/* What the examples across ranks share: choosing a device, and stopping on a failure. */
#pragma once

#include <omp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sumac/mpi.h>

struct rank {
  int number, count;
  bool on_device;
};

static inline _Noreturn void stop(const char *why) {
  fprintf(stderr, "%s\n", why);
  MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
  exit(EXIT_FAILURE);
}

static inline void check(sumac_status status) {
  if (status != SUMAC_OK)
    stop(sumac_last_error());
}

/* The program's argument names the ranks that may use a device: all, even or none. */
static inline struct rank join_ranks(int argc, char **argv) {
  struct rank rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank.number);
  MPI_Comm_size(MPI_COMM_WORLD, &rank.count);
  const bool all = argc < 2 || strcmp(argv[1], "all") == 0;
  const bool even = !all && strcmp(argv[1], "even") == 0;
  if (!all && !even && strcmp(argv[1], "none") != 0)
    stop("the argument must be all, even or none");
  int device;
  rank.on_device = sumac_mpi_pick_device(&device, MPI_COMM_WORLD) == SUMAC_OK &&
                   (all || (even && rank.number % 2 == 0));
  if (rank.on_device)
    omp_set_default_device(device);
  fprintf(stderr, "rank %d runs on %s\n", rank.number, rank.on_device ? "a device" : "the CPU");
  return rank;
}
