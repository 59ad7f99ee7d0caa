/* What an image for an NVIDIA GPU holds. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* 90 for sm_90, and 0 if the image is not NVIDIA's. */
int sumac_cubin_architecture(const char *image);

/* Whether it has global data that its source code declares. */
bool sumac_has_variables(const char *cubin);

/* A named part of an image. `data` is NULL if there is none. */
struct sumac_cubin_part {
  const char *name, *data;
  size_t bytes;
};

struct sumac_cubin_part sumac_find_section(const char *cubin, const char *prefix);
struct sumac_cubin_part sumac_find_variable(const char *cubin, const char *prefix);
