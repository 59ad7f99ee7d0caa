/* The converting copy between two layouts, on a device. */
#ifndef SUMAC_OFFLOAD_COPY_COPY_H
#define SUMAC_OFFLOAD_COPY_COPY_H

#include "offload/runtime/launch.h"

sumac_starter sumac_offload_copy;

#endif
