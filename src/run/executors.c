#include "src/run/executors.h"

#include "cpu/executor.h"
#include "offload/executor.h"

const struct sumac_executor_table *const sumac_host = &sumac_cpu_executor;
const struct sumac_executor_table *const sumac_devices = &sumac_offload_executor;
