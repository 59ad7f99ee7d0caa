/* The two executors, and which of them a device number means. */
#pragma once

#include "src/core/executor.h"

extern const struct sumac_executor_table *const sumac_host, *const sumac_devices;

static inline const struct sumac_executor_table *sumac_executor_of(int device) {
  return device == SUMAC_HOST ? sumac_host : sumac_devices;
}

static inline const struct sumac_executor_table *sumac_executor_for(int owner) {
  return owner ? sumac_devices : sumac_host;
}

/* Where a call runs, and the one device that its operands involve. Either may be SUMAC_HOST. */
struct sumac_site {
  int executor, device;
  int owner; /* of the first operand that tells; else 0 */
  const char *reason;
};

static inline struct sumac_site sumac_site_on(int device, int owner) {
  return (struct sumac_site){device, device, owner, NULL};
}
