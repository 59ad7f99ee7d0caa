#include "offload/runtime/vendor.h"

#include "src/core/stack.h"
#include <dlfcn.h>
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

bool sumac_lists_architecture(const char *list, const char *architecture) {
  const size_t length = strlen(architecture);
  for (const char *at = list; at; at = strchr(at, ',')) {
    at += *at == ',';
    /* A suffix such as "a" or ":xnack+" names features of the same architecture. */
    if (strncmp(at, architecture, length) == 0 && (at[length] < '0' || at[length] > '9'))
      return true;
  }
  return false;
}

void sumac_explain_gpu(FILE *text, const struct sumac_gpu *gpu, const char *architectures,
                       const char *otherwise) {
  (void)fprintf(text, "%s (%s) is present but unusable: ", gpu->name, gpu->architecture);
  if (sumac_lists_architecture(architectures, gpu->architecture))
    (void)fprintf(text, "%s.\n", otherwise);
  else
    (void)fprintf(text, "this build has no code for it. Rebuild with %s in SUMAC_GPU_ARCHS.\n",
                  gpu->architecture);
}
