/* One rank's side of a collective: its buffers, its MPI objects, and the rule that a rank takes
 * part whatever has gone wrong with it. */
#pragma once

#include "src/core/error.h"
#include "src/mpi/boxes.h"
#include "src/mpi/message.h"

#include <sumac/detail/descriptor.h>
#include <sumac/mpi.h>

struct group {
  MPI_Comm comm;
  int rank, size;
};

/* Refuses a communicator that no collective can use. */
sumac_status sumac_mpi_join(MPI_Comm comm, struct group *group);

/* SUMAC_OK, or SUMAC_ERROR_FAULT with MPI's text, for what an MPI function returned. */
sumac_status sumac_mpi_status(int code);

/* It blocks if `handle` is NULL, and returns MPI's code. Like every call that lets MPI work, it
 * does so in the default floating-point mode: MPI's own arithmetic would meet the caller's traps,
 * and raise the caller's flags. */
int sumac_mpi_allreduce_in_place(void *data, int count, MPI_Datatype type, MPI_Op op,
                                 const struct group *group, MPI_Request *handle);

/* MPI_Test(), or MPI_Wait() if `done` is NULL. */
int sumac_mpi_complete(MPI_Request *handle, int *done);

/* A collective that returns `status` where that is a failure, and SUMAC_ERROR_REMOTE elsewhere if
 * there was one. */
sumac_status sumac_mpi_agree(const struct group *group, sumac_status status);

/* The blocking allreduce of a summable message with one sum. Returns MPI's code. */
int sumac_mpi_allreduce_one_sum(const struct packing *packing, uint64_t *message,
                                const struct group *group);

struct buffer {
  void *data;
  size_t capacity;
};

/* Makes room for `bytes`, aligned to 64. The contents are lost. */
sumac_status sumac_mpi_reserve(struct buffer *buffer, size_t bytes);

/* Where the merged accumulators go. */
struct delivery {
  enum { DELIVER_NOTHING, DELIVER_WHOLE, DELIVER_TERMS, DELIVER_ACCUMULATORS } kind;
  sumac_queue *q;
  sumac_view out, initial;
  uint32_t flags;
};

enum { CACHED_DATATYPES = 8 };

/* Requests are reused, with their buffers and datatypes, so a repeated call allocates nothing. */
struct sumac_mpi_request {
  struct group group;
  sumac_status status;
  MPI_Request handle;
  struct buffer message, scratch;
  struct delivery delivery;
  sumac_queue *cpu_queue; /* made when first needed */
  sumac_mpi_request *next_idle;
  int oldest_datatype;
  struct {
    int64_t words;
    MPI_Datatype type;
  } datatypes[CACHED_DATATYPES];
  struct layout layout;
  char why[SUMAC_MESSAGE_BYTES];
  /* Copies of what the options point to. */
  struct buffer arguments;
  _Alignas(16) sumac_exact initial;
};

/* Joins `comm`, and gives a request whose layout has no parts yet. */
sumac_status sumac_mpi_open(MPI_Comm comm, enum pace pace, sumac_mpi_request **request);

/* Gives the finished layout a message of zeros. If there is no memory for that, it takes part in
 * the allreduce as a rank that failed, closes the request and returns the failure. */
sumac_status sumac_mpi_begin_message(sumac_mpi_request *request);

/* Starts the allreduce of the message, or completes it if BLOCKING. `status` is how this rank has
 * fared so far. Returns only MPI's own failure. */
sumac_status sumac_mpi_send(sumac_mpi_request *request, sumac_status status);

/* How the call stands on this rank, once the allreduce is complete. */
sumac_status sumac_mpi_verdict(const sumac_mpi_request *request);

/* Replaces a message of the request's layout with the merge of the lower ranks', except on rank 0.
 */
sumac_status sumac_mpi_prefix(sumac_mpi_request *request, uint64_t *message);

void sumac_mpi_close(sumac_mpi_request *request);
