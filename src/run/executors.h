/* The two executors, and which of them a device number means. */
#pragma once

#include "src/core/executor.h"

extern const struct sumac_executor_table *const sumac_host, *const sumac_devices;

static inline const struct sumac_executor_table *sumac_executor_of(int device) {
  return device == SUMAC_HOST ? sumac_host : sumac_devices;
}

/* Where a call runs, and the one device that its operands involve. Either may be SUMAC_HOST. */
struct sumac_site {
  int executor, device;
  const char *reason;
};
