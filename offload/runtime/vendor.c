#include "offload/runtime/vendor.h"

#include "src/core/stack.h"
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum { VENDORS = 2 };
static const struct sumac_vendor *const vendors[VENDORS] = {&sumac_nvidia, &sumac_amd};

bool sumac_has_driver(bool already) {
  for (int i = 0; i < VENDORS; i++)
    if (already ? dlopen(vendors[i]->library, RTLD_NOW | RTLD_NOLOAD) != NULL : vendors[i]->loads())
      return true;
  return false;
}

bool sumac_find_holder(const void *address, struct sumac_holder *holder) {
  /* Asking a driver takes longer than a short call on the CPU. */
  if (sumac_is_on_stack(address))
    return false;
  for (int i = 0; i < VENDORS; i++) {
    *holder = (struct sumac_holder){.vendor = vendors[i]};
    if (vendors[i]->loads() && vendors[i]->find_holder(address, holder))
      return true;
  }
  return false;
}

void sumac_explain_absence(FILE *text, const char *built, const char *obstacle) {
  for (int i = 0; i < VENDORS; i++)
    vendors[i]->explain_absence(text, built, obstacle);
}

int sumac_nvidia_number(const char *architecture) {
  return strncmp(architecture, "sm_", 3) == 0 ? (int)strtol(architecture + 3, NULL, 10) : 0;
}

enum sumac_fit sumac_fit_of(const char *list, const char *architecture) {
  const size_t length = strlen(architecture);
  const int gpu = sumac_nvidia_number(architecture);
  enum sumac_fit fit = SUMAC_NO_FIT;
  for (const char *at = list; at; at = strchr(at, ',')) {
    at += *at == ',';
    const int built = sumac_nvidia_number(at);
    if (built && built <= gpu) {
      if (sumac_is_same_family(built, gpu))
        return SUMAC_FITS;
      fit = SUMAC_FITS_AS_PTX;
    }
    /* A suffix such as ":xnack+" names features of the same architecture. */
    if (strncmp(at, architecture, length) == 0 && strchr(":,", at[length]))
      return SUMAC_FITS;
  }
  return fit;
}

void sumac_explain_gpu(FILE *text, const struct sumac_gpu *gpu, const char *architectures,
                       const char *otherwise) {
  (void)fprintf(text, "%s (%s) is present but unusable: ", gpu->name, gpu->architecture);
  const enum sumac_fit fit = sumac_fit_of(architectures, gpu->architecture);
  if (fit == SUMAC_FITS)
    (void)fprintf(text, "%s.\n", otherwise);
  else
    (void)fprintf(text, "this build has %s. Rebuild with %s in SUMAC_GPU_ARCHS.\n",
                  fit ? "only PTX for it, which libomptarget cannot load" : "no code for it",
                  gpu->architecture);
}
