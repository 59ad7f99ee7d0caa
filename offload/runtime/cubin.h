/* What an image for an NVIDIA GPU holds. */
#pragma once

#include <stdbool.h>

bool sumac_is_cubin(const char *image);

/* Whether it has global data that its source code declares. */
bool sumac_has_variables(const char *cubin);
