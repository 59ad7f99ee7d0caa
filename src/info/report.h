/* What the check has found, as a table of kinds and executors. */
#pragma once

#include "src/info/compare.h"

/* A device, or the CPU with one ISA. */
struct executor {
  char name[24];
  int device; /* -1 for the CPU, whose name is its ISA's */
};

/* `outcomes` has all the kinds of the first executor, then those of the next. True if something has
 * passed and nothing has failed. */
bool report(const struct executor *executors, int count, const struct outcome *outcomes);
