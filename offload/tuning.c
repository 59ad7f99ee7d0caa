/* How kernels are sized, by architecture. Only sm_90 is measured. */
#include "offload/device.h"
#include <stdlib.h>
#include <string.h>
#include <sumac/emulation.h>

/* The first row that matches counts. 24 teams are whole waves whether 1, 2, 3, 4, 6 or 8 are
 * resident, which depends on each kernel's registers. */
static const struct sumac_tuning table[] = {
    {"sm_", 32, 24, 8, 24, 256},
    {"gfx9", 64, 24, 8, 24, 0},
    {"gfx", 32, 24, 8, 24, 0},
    /* The emulation runs teams one after another, so it needs just enough to use every path. */
    {"", 0, 2, 2, 3, 0},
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

long sumac_knob(const char *name, long value) {
  const char *s = getenv(name);
  return s ? atol(s) : value;
}
