/* The allocations of sumac_alloc(), and the home of any address. */
#pragma once

#include "src/run/executors.h"

/* NULL if out of memory. */
void *sumac_allocate(int home, int owner, size_t bytes);

/* False unless sumac_allocate() gave the pointer. */
bool sumac_deallocate(void *pointer);

/* As the devices' `locate`, but it also knows these allocations where no driver does. */
sumac_status sumac_find_home(const char *name, struct sumac_address *at, int64_t low, int64_t high,
                             const sumac_view *view);
