/* What a selection needs beside its ports and its tally. */
#pragma once

#include "src/core/port.h"
#include <sumac/detail/launch.h>

struct sumac_selection {
  enum sumac_reason excess; /* if there is one, it refuses to pass the tally's limit */
  struct sumac_port count;  /* the caller's */
};
