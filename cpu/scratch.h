/* The CPU executor's working memory. */
#pragma once

#include "src/core/buffer.h"

/* A thread's room holds the buffers that it works in. A call may take little stack, since OpenMP's
 * threads and users' fibers have little. */
enum { SUMAC_ROOM_BYTES = 140 << 10 };

struct sumac_cpu_scratch {
  struct sumac_context context;
  struct sumac_buffer partials;
  struct sumac_buffer other_rooms;
  struct sumac_buffer bins_of_values; /* of a histogram */
  /* Variants of the task in hand, which would take too much stack. */
  struct sumac_task turned, rebound;
  struct sumac_operator other_operator;           /* that of `rebound` */
  _Alignas(64) char first_room[SUMAC_ROOM_BYTES]; /* the calling thread's */
};

static inline struct sumac_cpu_scratch *sumac_scratch_of(struct sumac_context *context) {
  return (struct sumac_cpu_scratch *)context;
}

static inline void *sumac_room_of(struct sumac_cpu_scratch *scratch, int thread) {
  return thread == 0 ? scratch->first_room
                     : (char *)scratch->other_rooms.data + (size_t)(thread - 1) * SUMAC_ROOM_BYTES;
}
