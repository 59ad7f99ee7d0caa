/* The examples of docs/statistics.md. */
#include "claim.h"
#include <math.h>

#include "statistics.inc"
