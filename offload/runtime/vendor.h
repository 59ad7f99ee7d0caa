/* What OpenMP cannot tell, asked of a vendor's driver. The library links none of them: it uses the
 * one that libomptarget has loaded. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct sumac_gpu {
  char name[96];
  char architecture[64];
  int multiprocessors;
};

struct sumac_vendor {
  /* The driver's own handle of the GPU on which the address is allocated; false if it is on none.
   */
  bool (*owner_of)(const void *address, uint64_t *handle);
  void (*identify)(uint64_t handle, struct sumac_gpu *gpu);
  /* Undoes any setting of libomptarget's that makes waiting for a kernel slow. May be NULL. */
  void (*speed_up_waits)(uint64_t handle);
  /* Says why each of this vendor's GPUs is not among OpenMP's devices, when none is. */
  void (*explain_absence)(FILE *text, const char *built);
};

extern const struct sumac_vendor sumac_nvidia, sumac_amd;

/* Whether a list, separated by commas, has the architecture. */
bool sumac_lists_architecture(const char *list, const char *architecture);

/* One GPU that OpenMP does not offer. `otherwise` is the likely cause if it is a built one. */
void sumac_explain_gpu(FILE *text, const struct sumac_gpu *gpu, const char *architectures,
                       const char *otherwise);
