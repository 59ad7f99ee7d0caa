/* Segmented reductions on a device. */
#ifndef SUMAC_OFFLOAD_SEGMENTS_SEGMENTS_H
#define SUMAC_OFFLOAD_SEGMENTS_SEGMENTS_H

#include "offload/runtime/launch.h"

/* For SUMAC_CHECK_OFFSETS too. */
sumac_starter sumac_offload_segments;

#endif
