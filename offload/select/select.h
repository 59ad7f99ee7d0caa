/* Selection on a device. */
#ifndef SUMAC_OFFLOAD_SELECT_SELECT_H
#define SUMAC_OFFLOAD_SELECT_SELECT_H

#include "offload/runtime/launch.h"

enum { SUMAC_LONGEST_SELECTION = 1 << 30 };

sumac_starter sumac_offload_select;

#endif
