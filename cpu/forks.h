/* GCC's OpenMP runtime hangs in a parallel region after a fork, waiting for its parent's threads.
 */
#pragma once

#include <stdbool.h>

bool sumac_is_forked_child(void);
