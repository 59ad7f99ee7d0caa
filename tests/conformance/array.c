#include "array.h"

#include "support/device.h"
#include "support/guarded.h"

#include <string.h>

const char *const PLACEMENT_NAMES[PLACEMENT_COUNT] = {"host", "stated host", "stated device",
                                                      "device allocation", "mapped"};

enum { MARGIN = 64, STALE = 0x7b };

void array_create(array *a, position where) {
  const int64_t size = (int64_t)size_of(a->local.type);
  int64_t first = 0;
  int64_t last = 0;
  span_of(&a->local, &first, &last);
  a->span = last - first + 1;
  const size_t span_bytes = (size_t)(a->span * size);
  const size_t before = where.at_end ? MARGIN : where.gap;
  const size_t after = where.at_end ? where.gap : MARGIN;
  a->bytes = before + span_bytes + after;
  a->block = guarded_take(a->bytes, where.at_end);
  a->lowest = a->block + before;
  a->local.data = a->block + before - first * size;
  if (a->is_output) {
    memset(a->block, UNWRITTEN, a->bytes);
  } else {
    memset(a->block, POISON, before);
    memset(a->block + before + span_bytes, POISON, after);
  }
}

static bool needs_sumac_alloc(const array *a) {
  return a->placement == PLACE_ALLOCATED && backend_is_emulated() && devices_can_map();
}

/* The copy has the block's alignment, and ends where the allocation does. */
static void allocate_copy(array *a) {
  const size_t offset = (uintptr_t)a->block % MARGIN;
  void *allocation = NULL;
  if (needs_sumac_alloc(a)) {
    static sumac_queue *q;
    if (!q)
      q = make_queue(SUMAC_EXECUTOR_DEVICE, 0, false);
    assert_ok(sumac_alloc(q, offset + a->bytes, &allocation));
  } else {
    allocation = device_alloc(offset + a->bytes, 0);
  }
  assert_non_null(allocation);
  a->allocation = allocation;
  a->device_block = a->allocation + offset;
}

void array_send(array *a) {
  char *seen = a->block;
  if (a->placement == PLACE_MAPPED) {
    const size_t offset = (uintptr_t)a->block % MARGIN;
    seen = a->stale_block = (char *)guarded_take(offset + a->bytes, false) + offset;
    memset(a->stale_block, STALE, a->bytes);
    a->device_block = device_map(a->stale_block, a->bytes, 0);
  } else if (a->placement == PLACE_ALLOCATED ||
             (a->placement == PLACE_STATED_DEVICE && !backend_is_emulated())) {
    allocate_copy(a);
    seen = a->device_block;
  }
  if (a->device_block)
    device_upload(a->device_block, a->block, a->bytes, 0);
  a->view = a->local;
  a->view.data = seen + ((char *)a->local.data - a->block);
  if (a->placement == PLACE_STATED_HOST)
    a->view.memory = SUMAC_MEMORY_HOST;
  if (a->placement == PLACE_STATED_DEVICE)
    a->view.memory = SUMAC_MEMORY_DEVICE;
}

bool array_fetch(array *a) {
  if (a->device_block)
    device_download(a->block, a->device_block, a->bytes, 0);
  return !a->stale_block || is_filled_with(a->stale_block, a->bytes, STALE);
}

void array_destroy(array *a) {
  if (a->stale_block)
    device_unmap(a->stale_block, a->device_block, 0);
  else if (a->allocation && needs_sumac_alloc(a))
    assert_ok(sumac_free(NULL, a->allocation));
  else if (a->allocation)
    device_free(a->allocation, 0);
}

void *array_elements(const array *a, unsigned last_axes) {
  const sumac_view ordered = with_axes_last(a->local, last_axes);
  void *dense = guarded_take((size_t)count_of(&ordered) * size_of(ordered.type), false);
  gather(&ordered, dense);
  return dense;
}

void array_set(array *a, int64_t index, number value) {
  store(a->local.type, a->local.data, offset_of(&a->local, index), value);
}

bool is_filled_with(const void *memory, size_t bytes, int byte) {
  const unsigned char *start = memory;
  return bytes == 0 || (start[0] == byte && memcmp(start, start + 1, bytes - 1) == 0);
}
