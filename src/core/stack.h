/* The calling thread's stack, which holds most scalar operands. */
#pragma once

#include <stdbool.h>

/* Whether the address is in one of the callers' frames. False where that cannot be told. */
bool sumac_is_on_stack(const void *address);
