/* The program's own file and its shared libraries. It may load more at any time. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* It changes whenever one is loaded. */
uint64_t sumac_count_loads(void);

/* A handle of a loaded library that has this in its path, or NULL. */
void *sumac_find_loaded(const char *part_of_path);

/* Whether any but an OpenMP runtime has a dynamic symbol with this in its name. */
bool sumac_program_names(const char *part_of_symbol);
