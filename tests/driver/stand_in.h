/* A stand-in for the CUDA driver, with four GPUs whose memory is the host's. It ends the process on
 * a call that the real one would not survive.
 *
 * A stream runs nothing until something waits for it, and then only what that wait must see. So
 * work that is left out of order gives a wrong answer on every run. Host functions run, and with
 * them the emulated kernels. Real kernels are checked and counted. */
#ifndef TESTS_STAND_IN_H
#define TESTS_STAND_IN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum {
  GPUS = 4,
  NOT_INITIALIZED = 3,
  INVALID_CONTEXT = 201,
  NO_BINARY_FOR_GPU = 209,
  NOT_FOUND = 500,
  NOT_READY = 600,
  CAPTURE_UNSUPPORTED = 900,
  CAPTURE_INVALIDATED = 901
};

struct context {
  int gpu;
  bool is_active;
  uint64_t life;
  int fault; /* which every later wait gives */
};

/* What a test may read, and the last two set. */
extern struct stand_in_record {
  int inits, active_contexts, modules, launches, waits;
  size_t device_bytes;
  int last_gpu;
  void *last_context, *last_stream;
  char last_kernel[160];
  int refusal, fault; /* of the next launch */
} stand_in_record;

/* The rest is for its own files. Each entry point holds one lock. */
void enter(void);
int leave(int error);
enum { MULTIPROCESSOR_BYTES = 228 << 10 };

static inline void require(bool condition, const char *complaint) {
  if (condition)
    return;
  (void)fprintf(stderr, "the stand-in driver: %s\n", complaint);
  abort();
}

/* 90 for sm_90. STAND_IN_ARCHITECTURE chooses another. */
int architecture(void);

struct context *current_context(void);
bool is_pageable(const void *address);

/* False, and any capture fails, if this thread may not allocate or wait now. */
bool may_interrupt(void);
void run_context(struct context *context);
void drop_context(struct context *context);
int enqueue_kernel(void *stream, int fault);

#endif
