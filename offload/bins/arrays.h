/* The kernels that reduce arrays by index. */
#pragma once

#include "offload/runtime/launch.h"
#include <sumac/detail/bin_layout.h>

/* One large team has a multiprocessor's team memory to itself, and so holds the most cells. It has
 * 64 registers a thread, to which only a flag of the library's build can hold a bare kernel. So an
 * expression's teams have the usual size. */
enum { SUMAC_BIN_THREADS = 1024 };

/* Those that suit a layout best. For counts alone, `words` keeps one plane. */
struct sumac_bin_kernels sumac_bin_kernels_for(const struct sumac_bin_layout *layout);
