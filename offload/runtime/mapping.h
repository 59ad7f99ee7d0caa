/* Whether OpenMP has mapped a view's memory to a device. */
#pragma once

#include "src/core/port.h"

/* For a view with elements, which span the bytes view->data + low .. high - 1. Points `at` at
 * the device's copy if there is one, and refuses a view that is only partly mapped. */
sumac_status sumac_follow_mapping(const char *name, const sumac_view *view, int64_t low,
                                  int64_t high, int device, struct sumac_address *at);
