/* The examples of docs/quantiles.md. */
#include "claim.h"

#include "quantiles.inc"
