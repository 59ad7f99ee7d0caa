#include "offload/runtime/locate.h"

#include "offload/runtime/devices.h"
#include "offload/runtime/mapping.h"
#include "offload/runtime/openmp.h"
#include "offload/runtime/owners.h"
#include "src/core/error.h"
#include <omp.h>
#include <stdatomic.h>

static sumac_status settle_at(const char *name, const struct sumac_holder *holder,
                              struct sumac_address *at) {
  at->device = sumac_number_of_gpu(holder->vendor, holder->gpu);
  if (at->device == SUMAC_HOST)
    return sumac_fail(SUMAC_ERROR_UNAVAILABLE,
                      "%s: it is on a GPU that Sumac cannot use; sumac-info may say why", name);
  at->owner = holder->context ? sumac_find_owner(at->device, holder->context) : 0;
  return SUMAC_OK;
}

sumac_status sumac_locate_address(const char *name, struct sumac_address *at, int64_t low,
                                  int64_t high, const sumac_view *view) {
  struct sumac_holder holder;
  if (sumac_find_holder(at->data, &holder))
    return settle_at(name, &holder, at);
  const int count = view ? sumac_count_openmp_devices() : 0;
  int first = at->device == SUMAC_HOST && count > 0 ? omp_get_default_device() : at->device;
  first = first >= 0 && first < count ? first : 0;
  at->device = SUMAC_HOST;
  sumac_status status = SUMAC_OK;
  for (int i = 0; !status && at->device == SUMAC_HOST && i < count; i++)
    status = sumac_follow_mapping(name, view, low, high, (first + i) % count, at);
  /* OpenMP may have come after the devices got their numbers. */
  return !status && at->device != SUMAC_HOST && sumac_find_holder(at->data, &holder)
             ? settle_at(name, &holder, at)
             : status;
}

bool sumac_has_unified_memory(void) {
  static _Atomic int answer = -1;
  if (answer < 0 && sumac_count_openmp_devices() > 0) {
    const int device = sumac_default_device();
    answer = sumac_is_usable_device(device) && sumac_known_device(device)->gpu.reads_any_memory &&
             sumac_maps_in_place(device);
  }
  return answer > 0;
}
