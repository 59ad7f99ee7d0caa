#include "offload/runtime/vendor.h"

#include <string.h>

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
