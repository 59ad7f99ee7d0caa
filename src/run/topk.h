/* Running top-k or bottom-k on operands that may live anywhere. */
#ifndef SUMAC_RUN_TOPK_H
#define SUMAC_RUN_TOPK_H

#include "src/check/validate.h"
#include "src/core/topk.h"
#include "src/run/queue.h"

sumac_status sumac_run_topk(struct sumac_workspace *workspace, struct sumac_site site,
                            const struct sumac_topk_task *task);

#endif
