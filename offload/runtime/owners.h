/* The owners of the executor's table. Device d has owner d + 1, which on NVIDIA is its primary
 * context. The numbers after those go to the other contexts that a program makes. */
#pragma once

#include "src/core/executor.h"

static inline int sumac_primary_owner(int device) { return device + 1; }
int sumac_device_of_owner(int owner);

/* The owner of a CUDA context that is alive, on a device. NULL stands for the thread's context if
 * that is on the device, and else for the primary one. */
int sumac_find_owner(int device, void *context);
int sumac_owner_for(int device);

uint64_t sumac_life_of(int owner);

/* What a thread had before it went to work for an owner. */
struct sumac_visit {
  bool is_cuda;
  void *context;
  int capture_mode;
};

/* Makes the owner's context current, and starts it if need be. Until sumac_leave(), the thread may
 * allocate and wait even while it captures a graph. */
sumac_status sumac_enter(int owner, struct sumac_visit *visit);
void sumac_leave(const struct sumac_visit *visit);

/* For an owner that has been entered in this life: its CUDA context or NULL, and a stream of that
 * which is ordered against no other. */
void *sumac_context_of(int owner);
void *sumac_side_stream(int owner);
