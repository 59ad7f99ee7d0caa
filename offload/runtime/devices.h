/* The devices that OpenMP offers, and whose memory an address is. These are entries of the
 * executor's table, which describes them. */
#pragma once

#include "offload/runtime/vendor.h"
#include "src/core/executor.h"

extern struct sumac_settings sumac_device_settings;

bool sumac_configure_devices(struct sumac_settings *settings);
int sumac_count_devices(void);
int sumac_default_device(void);
sumac_status sumac_check_device(int device, const char *architectures);
bool sumac_is_usable_device(int device);
void sumac_describe_devices(FILE *text);
sumac_status sumac_locate_address(const char *name, struct sumac_address *at, int64_t low,
                                  int64_t high, const sumac_view *view);

/* Of a checked device. */
const struct sumac_gpu *sumac_gpu_of(int device);
