/* Top-k and bottom-k on the CPU. */
#ifndef SUMAC_CPU_TOPK_TOPK_H
#define SUMAC_CPU_TOPK_TOPK_H

#include "src/core/topk.h"

sumac_status sumac_cpu_topk(const struct sumac_topk_task *task, enum sumac_isa isa,
                            struct sumac_buffer *scratch);

#endif
