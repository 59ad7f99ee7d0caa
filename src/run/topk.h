/* Running top-k. The pieces of a line meet as sorted lists on the host. */
#pragma once

#include "src/run/stage.h"

sumac_runner sumac_run_top_k;
