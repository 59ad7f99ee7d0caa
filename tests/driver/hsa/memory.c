/* Pools, allocations and copies. */
#include "stand_in.h"

#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

static struct block {
  struct block *next;
  hsa_amd_pointer_info_t info;
} *blocks;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void *stand_in_memory(size_t bytes, int type, uint64_t owner) {
  struct block *block = malloc(sizeof *block);
  void *data = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  require(block && data != MAP_FAILED, "out of memory");
  pthread_mutex_lock(&lock);
  *block = (struct block){blocks,
                          {.type = (hsa_amd_pointer_type_t)type,
                           .agentBaseAddress = data,
                           .hostBaseAddress = data,
                           .sizeInBytes = bytes,
                           .agentOwner = {owner}}};
  blocks = block;
  pthread_mutex_unlock(&lock);
  return data;
}

/* Zeros if the address is unknown. */
static hsa_amd_pointer_info_t look_up(const void *address, bool forget) {
  pthread_mutex_lock(&lock);
  struct block **link = &blocks;
  while (*link && (uintptr_t)address - (uintptr_t)(*link)->info.agentBaseAddress >=
                      (*link)->info.sizeInBytes)
    link = &(*link)->next;
  struct block *block = *link;
  const hsa_amd_pointer_info_t info = block ? block->info : (hsa_amd_pointer_info_t){0};
  if (block && forget) {
    *link = block->next;
    free(block);
  }
  pthread_mutex_unlock(&lock);
  return info;
}

uint64_t owner_of(const void *address) { return look_up(address, false).agentOwner.handle; }

hsa_status_t hsa_amd_pointer_info(const void *ptr, hsa_amd_pointer_info_t *info,
                                  void *(*alloc)(size_t), uint32_t *num_agents_accessible,
                                  hsa_agent_t **accessible) {
  if (!is_started())
    return HSA_STATUS_ERROR_NOT_INITIALIZED;
  require(info->size > 0, "a pointer's description has no size");
  hsa_amd_pointer_info_t found = look_up(ptr, false);
  found.size = info->size < sizeof found ? info->size : sizeof found;
  memcpy(info, &found, found.size);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_agent_iterate_memory_pools(
    hsa_agent_t agent, hsa_status_t (*callback)(hsa_amd_memory_pool_t memory_pool, void *data),
    void *data) {
  return callback((hsa_amd_memory_pool_t){agent.handle}, data);
}

hsa_status_t hsa_amd_memory_pool_get_info(hsa_amd_memory_pool_t memory_pool,
                                          hsa_amd_memory_pool_info_t attribute, void *value) {
  enum {
    OF_HOST =
        HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT | HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED
  };
  if (attribute == HSA_AMD_MEMORY_POOL_INFO_SEGMENT)
    *(hsa_amd_segment_t *)value = HSA_AMD_SEGMENT_GLOBAL;
  else if (attribute == HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS)
    *(uint32_t *)value =
        memory_pool.handle == CPU_AGENT ? OF_HOST : HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED;
  else if (attribute == HSA_AMD_MEMORY_POOL_INFO_SIZE)
    *(size_t *)value = (size_t)1 << 32;
  else
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_agent_memory_pool_get_info(hsa_agent_t agent,
                                                hsa_amd_memory_pool_t memory_pool,
                                                hsa_amd_agent_memory_pool_info_t attribute,
                                                void *value) {
  if (attribute != HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  *(hsa_amd_memory_pool_access_t *)value = HSA_AMD_MEMORY_POOL_ACCESS_ALLOWED_BY_DEFAULT;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_agents_allow_access(uint32_t num_agents, const hsa_agent_t *agents,
                                         const uint32_t *flags, const void *ptr) {
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_pool_allocate(hsa_amd_memory_pool_t memory_pool, size_t size,
                                          uint32_t flags, void **ptr) {
  *ptr = stand_in_memory(size, HSA_EXT_POINTER_TYPE_HSA, memory_pool.handle);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_pool_free(void *ptr) {
  const hsa_amd_pointer_info_t info = look_up(ptr, true);
  require(info.agentBaseAddress == ptr, "what is freed was not allocated");
  munmap(ptr, info.sizeInBytes);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_lock(void *host_ptr, size_t size, hsa_agent_t *agents, int num_agent,
                                 void **agent_ptr) {
  *agent_ptr = host_ptr;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_unlock(void *host_ptr) { return HSA_STATUS_SUCCESS; }

hsa_status_t hsa_amd_memory_async_copy(void *dst, hsa_agent_t dst_agent, const void *src,
                                       hsa_agent_t src_agent, size_t size, uint32_t num_dep_signals,
                                       const hsa_signal_t *dep_signals,
                                       hsa_signal_t completion_signal) {
  memcpy(dst, src, size);
  complete(completion_signal);
  return HSA_STATUS_SUCCESS;
}
