/* Memory that grows and is kept, so that a repeated call allocates nothing. */
#pragma once

#include "src/core/executor.h"

struct sumac_buffer {
  void *data;
  size_t size;
  bool pinned;
};

/* Makes a buffer of the context's owner hold `bytes`. Its contents do not survive growing. */
sumac_status sumac_reserve(const struct sumac_context *context, struct sumac_buffer *buffer,
                           size_t bytes);

void sumac_release(const struct sumac_context *context, struct sumac_buffer *buffer);

sumac_status sumac_lack_of_scratch(int owner, bool pinned, size_t bytes);
