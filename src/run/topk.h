/* Running top-k. The pieces of a line meet as sorted lists on the host. */
#ifndef SUMAC_RUN_TOPK_H
#define SUMAC_RUN_TOPK_H

#include "src/run/stage.h"

sumac_runner sumac_run_top_k;

#endif
