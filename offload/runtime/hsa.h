/* The HSA runtime, as far as Sumac needs it. The numbers are those of hsa.h and hsa_ext_amd.h, and
 * tests/driver/hsa_constants.c compares each. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
  SUMAC_HSA_AGENT_NAME = 0,
  SUMAC_HSA_AGENT_DEVICE = 17,
  SUMAC_HSA_AGENT_COMPUTE_UNITS = 0xA002,
  SUMAC_HSA_AGENT_PRODUCT_NAME = 0xA009,
  SUMAC_HSA_DEVICE_GPU = 1,

  SUMAC_HSA_ISA_NAME_LENGTH = 0,
  SUMAC_HSA_ISA_NAME = 1,

  SUMAC_HSA_POINTER_ALLOCATED = 1,
  SUMAC_HSA_POINTER_GRAPHICS = 3,
  SUMAC_HSA_POINTER_IPC = 4,
  SUMAC_HSA_POINTER_VIRTUAL = 6
};

/* The start of hsa_amd_pointer_info_t; `size` tells the runtime how much of it to fill. */
struct sumac_hsa_pointer_info {
  uint32_t size, type;
  void *agent_base, *host_base;
  size_t bytes;
  void *user_data;
  uint64_t owner;
};
