/* The examples of docs/shapes.md. */
#include "claim.h"
#include <math.h>
#include <stdlib.h>

#include "shapes.inc"
