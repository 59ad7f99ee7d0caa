#include "src/core/buffer.h"

#include "src/core/error.h"

sumac_status sumac_lack_of_scratch(int owner, bool pinned, size_t bytes) {
  return sumac_fail(SUMAC_ERROR_MEMORY, "scratch: out of %s memory for %zu bytes",
                    owner == 0 ? "host"
                    : pinned   ? "pinned host"
                               : "device",
                    bytes);
}

void sumac_release(const struct sumac_context *context, struct sumac_buffer *buffer) {
  if (buffer->data)
    context->executor->free(context->owner, buffer->pinned, buffer->data);
  *buffer = (struct sumac_buffer){.pinned = buffer->pinned};
}

sumac_status sumac_reserve(const struct sumac_context *context, struct sumac_buffer *buffer,
                           size_t bytes) {
  if (bytes <= buffer->size)
    return SUMAC_OK;
  sumac_release(context, buffer);
  buffer->data = context->executor->allocate(context->owner, buffer->pinned, bytes);
  if (!buffer->data)
    return sumac_lack_of_scratch(context->owner, buffer->pinned, bytes);
  buffer->size = bytes;
  return SUMAC_OK;
}
