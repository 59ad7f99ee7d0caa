/* The runtime as a whole, its agents and their ISAs. */
#include "stand_in.h"

#include <string.h>

enum { MOST_GPUS = 8, NAME_BYTES = 64, TIMESTAMP_FREQUENCY = 0xA016 };

static struct gpu {
  char isas[2][NAME_BYTES];
} gpus[MOST_GPUS];
static int gpu_count, starts;

bool is_started(void) { return starts > 0; }

hsa_status_t hsa_init(void) {
  const char *list = starts++ ? NULL : getenv("STAND_IN_GPUS");
  for (; list && *list && gpu_count < MOST_GPUS; list += strcspn(list, ","), list += *list == ',') {
    struct gpu *gpu = &gpus[gpu_count++];
    require(sscanf(list, "%63[^/,]/%63[^,]", gpu->isas[0], gpu->isas[1]) > 0, "a GPU has no name");
  }
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_shut_down(void) { return HSA_STATUS_SUCCESS; }

hsa_status_t hsa_status_string(hsa_status_t status, const char **status_string) {
  *status_string = "refused by the stand-in";
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_register_system_event_handler(hsa_amd_system_event_callback_t callback,
                                                   void *data) {
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_iterate_agents(hsa_status_t (*callback)(hsa_agent_t agent, void *data),
                                void *data) {
  hsa_status_t status = is_started() ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_NOT_INITIALIZED;
  for (int agent = CPU_AGENT; !status && agent < FIRST_GPU_AGENT + gpu_count; agent++)
    status = callback((hsa_agent_t){agent}, data);
  return status;
}

static hsa_status_t give(void *value, const void *answer, size_t bytes) {
  memcpy(value, answer, bytes);
  return HSA_STATUS_SUCCESS;
}

static hsa_status_t give_word(void *value, uint32_t word) {
  return give(value, &word, sizeof word);
}

static hsa_status_t describe_gpu(int number, int attribute, void *value) {
  const char *isa = gpus[number].isas[0];
  char name[NAME_BYTES] = "";
  switch (attribute) {
  case HSA_AGENT_INFO_NAME:
    return give(value, memcpy(name, isa, strcspn(isa, ":")), sizeof name);
  case HSA_AMD_AGENT_INFO_PRODUCT_NAME:
    (void)snprintf(name, sizeof name, "Stand-in %d", number);
    return give(value, name, sizeof name);
  case HSA_AGENT_INFO_FEATURE:
    return give_word(value, HSA_AGENT_FEATURE_KERNEL_DISPATCH);
  case HSA_AGENT_INFO_WAVEFRONT_SIZE:
    return give_word(value, strncmp(isa, "gfx9", 4) == 0 ? 64 : 32);
  case HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT:
    return give_word(value, COMPUTE_UNITS);
  case HSA_AMD_AGENT_INFO_MAX_WAVES_PER_CU:
  case HSA_AGENT_INFO_QUEUES_MAX:
    return give_word(value, 32);
  case HSA_AGENT_INFO_QUEUE_MAX_SIZE:
    return give_word(value, 4096);
  case HSA_AMD_AGENT_INFO_CHIP_ID:
    return give_word(value, 0);
  case HSA_AGENT_INFO_WORKGROUP_MAX_DIM:
    return give(value, (uint16_t[]){1024, 1024, 1024}, 3 * sizeof(uint16_t));
  case HSA_AGENT_INFO_GRID_MAX_DIM:
    return give(value, &(hsa_dim3_t){UINT32_MAX, UINT32_MAX, UINT32_MAX}, sizeof(hsa_dim3_t));
  case TIMESTAMP_FREQUENCY:
    return give(value, &(uint64_t){1000000}, sizeof(uint64_t));
  default:
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
}

hsa_status_t hsa_agent_get_info(hsa_agent_t agent, hsa_agent_info_t attribute, void *value) {
  if (agent.handle == NO_AGENT || agent.handle >= (uint64_t)FIRST_GPU_AGENT + gpu_count)
    return HSA_STATUS_ERROR_INVALID_AGENT;
  if (attribute == HSA_AGENT_INFO_DEVICE)
    return give_word(value, agent.handle == CPU_AGENT ? HSA_DEVICE_TYPE_CPU : HSA_DEVICE_TYPE_GPU);
  return agent.handle == CPU_AGENT
             ? HSA_STATUS_ERROR_INVALID_ARGUMENT
             : describe_gpu((int)agent.handle - FIRST_GPU_AGENT, (int)attribute, value);
}

/* An ISA's handle is its name. */
hsa_status_t hsa_agent_iterate_isas(hsa_agent_t agent,
                                    hsa_status_t (*callback)(hsa_isa_t isa, void *data),
                                    void *data) {
  require(agent.handle >= FIRST_GPU_AGENT, "only a GPU has ISAs");
  const struct gpu *gpu = &gpus[agent.handle - FIRST_GPU_AGENT];
  hsa_status_t status = HSA_STATUS_SUCCESS;
  for (int i = 0; !status && i < 2 && gpu->isas[i][0]; i++)
    status = callback((hsa_isa_t){(uintptr_t)gpu->isas[i]}, data);
  return status;
}

hsa_status_t hsa_isa_get_info_alt(hsa_isa_t isa, hsa_isa_info_t attribute, void *value) {
  char name[2 * NAME_BYTES];
  const int bytes = 1 + snprintf(name, sizeof name, "amdgcn-amd-amdhsa--%s", (char *)isa.handle);
  if (attribute == HSA_ISA_INFO_NAME_LENGTH)
    return give_word(value, bytes);
  return attribute == HSA_ISA_INFO_NAME ? give(value, name, bytes)
                                        : HSA_STATUS_ERROR_INVALID_ARGUMENT;
}
