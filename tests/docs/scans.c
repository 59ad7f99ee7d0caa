/* The examples of docs/scans.md. */
#include "claim.h"

#include "scans.inc"
