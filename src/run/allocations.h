/* The allocations of sumac_alloc(). */
#ifndef SUMAC_RUN_ALLOCATIONS_H
#define SUMAC_RUN_ALLOCATIONS_H

#include "src/core/task.h"

/* As sumac_offload_locate(), but it also knows these allocations where no driver does. */
sumac_status sumac_find_home(const char *name, struct sumac_array *array, int64_t low, int64_t high,
                             const sumac_view *view);

#endif
