/* Running top-k or bottom-k on operands that may live anywhere. */
#ifndef SUMAC_SRC_TOPK_H
#define SUMAC_SRC_TOPK_H

#include "src/operands.h"
#include "src/queue.h"
#include "src/topk_task.h"

sumac_status sumac_run_topk(struct sumac_workspace *workspace, struct sumac_site site,
                            const struct sumac_topk_task *task);

#endif
