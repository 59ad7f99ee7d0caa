/* Arrays that the program has mapped with OpenACC, or with another OpenMP runtime than the one that
 * launches the library's kernels. */
#pragma once

#include "offload/runtime/mapping.h"

/* As sumac_follow_mapping(), for whichever of their devices has the array. */
sumac_status sumac_follow_other_runtimes(const struct sumac_stretch *stretch, void **mapped);
