/* Plans and arguments in device memory. Recent ones are kept, so a repeated call sends nothing. */
#pragma once

#include <stdbool.h>
#include <sumac/types.h>

enum { SUMAC_CONSTANTS = 32, SUMAC_CONSTANT_BYTES = 2048, SUMAC_PINNED_CONSTANTS = 4 };

struct sumac_device;

struct sumac_constants {
  char *slots_on_device;
  uint64_t clock;
  int pinned; /* since the last wait */
  struct sumac_constant {
    uint64_t last_used;
    size_t size;
    void *copy; /* NULL if it has only been read from pinned memory */
    char bytes[SUMAC_CONSTANT_BYTES];
  } slots[SUMAC_CONSTANTS];
  /* Device memory for what fits no slot or must outlast it, the newest first. */
  struct sumac_constant_block *blocks;
};

/* A device copy, valid for the launches that start before the next few calls of this function.
 * Equal bytes are not sent again, so clear any padding. NULL gives NULL. */
sumac_status sumac_device_constant(struct sumac_device *device, const void *bytes, size_t size,
                                   const void **copy);

/* The same, for a launch of so many points that reads it in one go. If they are few, and the host
 * waits for the call, a new one stays in pinned memory: reading it there is quicker than sending
 * it. */
sumac_status sumac_constant_for(struct sumac_device *device, int64_t points, const void *bytes,
                                size_t size, const void **copy);

/* If the owner has lost its memory, only the host's is freed. */
void sumac_release_constants(struct sumac_device *device, bool is_alive);
