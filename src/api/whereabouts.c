/* For the pointers that a lambda of C++ reaches through others. */
#define _GNU_SOURCE
#include "src/check/place.h"
#include "src/core/stack.h"
#include "src/run/queue.h"
#include <sys/uio.h>
#include <unistd.h>

/* The pointer may be one past an array's end, or dangle and never be used. */
static bool is_readable(const char *address, size_t bytes) {
  char ends[2];
  const struct iovec to = {ends, 2};
  const struct iovec from[] = {{(void *)address, 1}, {(void *)(address + bytes - 1), 1}};
  return sumac_is_on_stack(address) || process_vm_readv(getpid(), &to, 1, from, 2, 0) == 2;
}

enum sumac_whereabouts sumac_find_whereabouts(sumac_queue *q, const void *address, size_t bytes) {
  const sumac_view view = sumac_scalar(address, SUMAC_U8);
  struct sumac_address at;
  if (!address || sumac_read_settings() || !sumac_devices->may_hold_data())
    return SUMAC_NO_MATTER;
  if (sumac_locate_view(sumac_options_of(q), "lambda", &view, SUMAC_HOST, &at) ||
      at.device != SUMAC_HOST)
    return SUMAC_ON_A_DEVICE;
  return bytes > 0 && is_readable(address, bytes) ? SUMAC_READABLE_BESIDE_DEVICES : SUMAC_NO_MATTER;
}
