/* Whose memory an address is. These are entries of the executor's table, which describes them. */
#pragma once

#include "src/core/port.h"

sumac_status sumac_locate_address(const char *name, struct sumac_address *at, int64_t low,
                                  int64_t high, const sumac_view *view);
bool sumac_has_unified_memory(void);
