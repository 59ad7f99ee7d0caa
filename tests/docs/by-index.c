/* The examples of docs/by-index.md. */
#include "claim.h"

#include "by-index.inc"
