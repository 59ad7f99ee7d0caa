/* sumac-info --check: every kind of kernel on every executor, against the CPU's portable ISA. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Lengths of the inputs. The shortest still leads to every kernel. */
enum { SHORTEST_CHECK = 20000, USUAL_CHECK = 1 << 22, LONGEST_CHECK = 1 << 27 };

/* Prints the description and the findings. It forks, so no call may have started the library. */
bool check(int64_t length);
