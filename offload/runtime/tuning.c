/* How kernels are sized, by architecture. Only sm_90 is measured. */
#include "offload/runtime/device.h"
#include <string.h>
#include <sumac/emulation.h>

/* The first row that matches counts. A light flat kernel is resident all at once. For the others
 * that depends on their registers, and 6 or 24 teams make whole waves in most cases. */
static const struct sumac_tuning table[] = {
    {"sm_", 32, 4, 24, 4, 24, 6},
    {"gfx9", 64, 8, 24, 4, 24, 6},
    {"gfx", 32, 8, 24, 4, 24, 6},
    /* The emulation runs teams one after another, so it needs just enough to use every path. */
    {"", 0, 2, 2, 2, 3, 3},
};

struct sumac_tuning sumac_tuning_of(const char *architecture) {
  const struct sumac_tuning *row = table;
  while (strncmp(architecture, row->architecture, strlen(row->architecture)) != 0)
    row++;
  struct sumac_tuning tuning = *row;
  if (tuning.warp_size == 0)
    tuning.warp_size = sumac_emulated_lanes();
  return tuning;
}
