/* GCC's OpenMP runtime hangs in a parallel region after a fork, waiting for its parent's threads.
 */
#ifndef SUMAC_CPU_FORKS_H
#define SUMAC_CPU_FORKS_H

#include <stdbool.h>

bool sumac_is_forked_child(void);

#endif
