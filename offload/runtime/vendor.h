/* What OpenMP cannot tell, asked of a vendor's driver. The library links none of them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct sumac_gpu {
  char name[96];
  char architecture[64];
  int multiprocessors;
  int team_bytes;        /* that one of them has for all its teams; 0 if that is not known */
  bool reads_any_memory; /* it can follow any address of the host's */
};

/* Memory on a GPU. */
struct sumac_holder {
  const struct sumac_vendor *vendor;
  uint64_t gpu;  /* the driver's own handle */
  void *context; /* CUDA's, if the memory has one */
  bool is_managed;
};

struct sumac_vendor {
  const char *library;
  bool (*loads)(void);
  /* False if the address is allocated on none of its GPUs. */
  bool (*find_holder)(const void *address, struct sumac_holder *holder);
  void (*identify)(uint64_t handle, struct sumac_gpu *gpu);
  /* Says why each of this vendor's GPUs is not among the devices, when none is. `obstacle` is what
   * kept the library from asking libomptarget, or NULL. */
  void (*explain_absence)(FILE *text, const char *built, const char *obstacle);
};

extern const struct sumac_vendor sumac_nvidia, sumac_amd;

/* Whether any vendor's driver loads or, if `already`, is in the process. */
bool sumac_has_driver(bool already);

/* As find_holder, for every vendor. */
bool sumac_find_holder(const void *address, struct sumac_holder *holder);

void sumac_explain_absence(FILE *text, const char *built, const char *obstacle);

/* 90 for sm_90, and 0 for an architecture that is not NVIDIA's. */
int sumac_nvidia_number(const char *architecture);

/* A cubin also runs on the later GPUs of its family. */
static inline bool sumac_is_same_family(int built, int gpu) { return built / 10 == gpu / 10; }

/* How well code that is built for a list, separated by commas, suits a GPU's architecture. */
enum sumac_fit { SUMAC_NO_FIT, SUMAC_FITS_AS_PTX, SUMAC_FITS };
enum sumac_fit sumac_fit_of(const char *list, const char *architecture);

/* One GPU that is not offered. `otherwise` is the likely cause if it is a built one. */
void sumac_explain_gpu(FILE *text, const struct sumac_gpu *gpu, const char *architectures,
                       const char *otherwise);
