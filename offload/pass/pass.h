/* A shared pass on a device. */
#ifndef SUMAC_OFFLOAD_PASS_PASS_H
#define SUMAC_OFFLOAD_PASS_PASS_H

#include "offload/runtime/launch.h"

sumac_starter sumac_offload_pass;

#endif
