#include "offload/runtime/constants.h"

#include "offload/runtime/memory.h"
#include "src/core/buffer.h"
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 64 << 10, ALIGNMENT = 256 };

struct sumac_constant_block {
  struct sumac_constant_block *next;
  char *data;
  size_t size, used;
};

static sumac_status take_room(struct sumac_device *device, size_t size, void **room) {
  struct sumac_constant_block *block = device->constants.blocks;
  size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  if (!block || size > block->size - block->used) {
    const size_t bytes = size > BLOCK_BYTES ? size : BLOCK_BYTES;
    block = malloc(sizeof *block);
    char *data = block ? sumac_device_allocate(device->context.owner, false, bytes) : NULL;
    if (!data) {
      free(block);
      return sumac_lack_of_scratch(device->context.owner, false, bytes);
    }
    *block = (struct sumac_constant_block){device->constants.blocks, data, bytes, 0};
    device->constants.blocks = block;
  }
  *room = block->data + block->used;
  /* A stream sends the next one only after the launches that read this one. */
  if (sumac_is_recording(device))
    block->used += size;
  return SUMAC_OK;
}

/* A graph keeps each of its constants for good, so its replays copy nothing. */
static sumac_status send(struct sumac_device *device, const void *bytes, size_t size, void **copy) {
  const bool is_recording = sumac_is_recording(device);
  const sumac_status status = is_recording || !*copy ? take_room(device, size, copy) : SUMAC_OK;
  return status ? status
                : (is_recording ? sumac_upload_aside : sumac_upload)(device, *copy, bytes, size);
}

sumac_status sumac_constant_for(struct sumac_device *device, int64_t points, const void *bytes,
                                size_t size, const void **copy) {
  struct sumac_constants *constants = &device->constants;
  *copy = NULL;
  if (!bytes || size == 0)
    return SUMAC_OK;
  if (size > SUMAC_CONSTANT_BYTES)
    return send(device, bytes, size, (void **)copy);
  struct sumac_constant *slot = constants->slots;
  bool found = false;
  for (int i = 0; !found && i < SUMAC_CONSTANTS; i++) {
    struct sumac_constant *other = &constants->slots[i];
    found = other->size == size && memcmp(other->bytes, bytes, size) == 0;
    if (found || other->last_used < slot->last_used)
      slot = other;
  }
  slot->last_used = ++constants->clock;
  if (!found) {
    memcpy(slot->bytes, bytes, size);
    slot->size = size;
    slot->copy = NULL;
  }
  if (!found && points <= device->tuning.most_for_pinned && device->is_direct &&
      !device->context.runs_ahead && constants->pinned < SUMAC_PINNED_CONSTANTS) {
    *copy = memcpy(device->mailbox->constants[constants->pinned++], bytes, size);
    return SUMAC_OK;
  }
  sumac_status status = SUMAC_OK;
  if (!slot->copy) {
    slot->copy = constants->slots_on_device + (slot - constants->slots) * SUMAC_CONSTANT_BYTES;
    status = send(device, slot->bytes, size, &slot->copy);
    slot->size = status ? 0 : size;
  }
  *copy = slot->copy;
  return status;
}

sumac_status sumac_device_constant(struct sumac_device *device, const void *bytes, size_t size,
                                   const void **copy) {
  return sumac_constant_for(device, INT64_MAX, bytes, size, copy);
}

void sumac_release_constants(struct sumac_device *device, bool is_alive) {
  while (device->constants.blocks) {
    struct sumac_constant_block *block = device->constants.blocks;
    device->constants.blocks = block->next;
    if (is_alive)
      sumac_device_free(device->context.owner, false, block->data);
    free(block);
  }
}
