/* The device code of the library and of its users, and its kernels as CUDA loads them. */
#pragma once

#include "offload/runtime/clang_abi.h"

/* Rises when a binary goes, since another's regions may come to have its addresses. */
extern _Atomic uint32_t sumac_removed_binaries;

void sumac_for_each_own_binary(void (*visit)(const struct sumac_clang_binary *binary));

/* The CUDA function of a region, loaded when it is first needed. NULL if only libomptarget may
 * launch it. */
sumac_status sumac_find_function(const void *region, int owner, const char *architecture,
                                 void **function);
