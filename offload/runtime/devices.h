/* The devices and their numbers. Most of these are entries of the executor's table, which describes
 * them. */
#pragma once

#include "offload/runtime/vendor.h"
#include "src/core/executor.h"

extern struct sumac_settings sumac_device_settings;

struct sumac_known_device {
  bool usable;
  const struct sumac_vendor *vendor; /* NULL for a host device */
  uint64_t handle;
  struct sumac_gpu gpu;
};

bool sumac_configure_devices(struct sumac_settings *settings);
bool sumac_devices_may_hold_data(void);
int sumac_count_devices(void);
int sumac_default_device(void);
sumac_status sumac_check_device(int device, const char *architectures);
bool sumac_is_usable_device(int device);
void sumac_describe_devices(FILE *text);

/* The devices that the program's own OpenMP offers. */
int sumac_count_openmp_devices(void);

/* The number of a driver's GPU, or SUMAC_HOST if it is none of the devices. */
int sumac_number_of_gpu(const struct sumac_vendor *vendor, uint64_t handle);

/* Of a checked device. */
const struct sumac_known_device *sumac_known_device(int device);

/* Whether its work goes straight to the CUDA driver, and not through libomptarget. */
bool sumac_is_direct(int device);

/* Whether kernels that are built for these architectures run there. */
bool sumac_has_code_for(int device, const char *architectures);
