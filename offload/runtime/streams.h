/* A caller's CUDA or HIP stream. */
#pragma once

#include "src/core/executor.h"

extern const struct sumac_stream_table sumac_streams;
