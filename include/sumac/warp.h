/* Warp and team collectives for your own kernels. docs/warp.md is the manual. */
#ifndef SUMAC_WARP_H
#define SUMAC_WARP_H

/* C++ compilers warn of the templates' C idioms. */
#ifdef __cplusplus
#pragma GCC system_header
#endif

#include <sumac/detail/offload/logical_warp.h>
#include <sumac/detail/offload/warp_items.h>
#include <sumac/detail/offload/warp_sort.h>
#include <sumac/emulation.h>
#include <sumac/offload/lane.h>

#endif
