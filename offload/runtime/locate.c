#include "offload/runtime/locate.h"

#include "offload/runtime/devices.h"
#include "offload/runtime/mapping.h"
#include "offload/runtime/openmp.h"
#include "offload/runtime/other_runtimes.h"
#include "offload/runtime/owners.h"
#include "src/core/callers_openmp.h"
#include "src/core/error.h"
#include <stdatomic.h>

static sumac_status settle_at(const char *name, const struct sumac_holder *holder,
                              struct sumac_address *at) {
  at->device = holder->vendor ? sumac_number_of_gpu(holder->vendor, holder->gpu) : SUMAC_HOST;
  if (at->device == SUMAC_HOST)
    return sumac_fail(SUMAC_ERROR_UNAVAILABLE,
                      "%s: it is on a GPU that Sumac cannot use; sumac-info may say why", name);
  at->owner = holder->context ? sumac_find_owner(at->device, holder->context) : 0;
  return SUMAC_OK;
}

static sumac_status follow_llvm_mappings(const struct sumac_stretch *stretch, int preferred,
                                         struct sumac_address *at) {
  const int count = sumac_count_openmp_devices();
  int first = preferred == SUMAC_HOST && count > 0 ? omp_get_default_device() : preferred;
  first = first >= 0 && first < count ? first : 0;
  for (int i = 0; i < count; i++) {
    const struct sumac_mappings mappings = {sumac_openmp.is_present, sumac_openmp.mapped_address,
                                            (first + i) % count};
    void *mapped;
    const sumac_status status = sumac_follow_mapping(stretch, mappings, &mapped);
    if (mapped)
      *at = sumac_address_on(mappings.device, mapped);
    if (status || mapped)
      return status;
  }
  return SUMAC_OK;
}

sumac_status sumac_locate_address(const char *name, struct sumac_address *at, int64_t low,
                                  int64_t high, const sumac_view *view) {
  struct sumac_holder holder;
  if (sumac_find_holder(at->data, &holder))
    return settle_at(name, &holder, at);
  const int preferred = at->device;
  at->device = SUMAC_HOST;
  if (!view)
    return SUMAC_OK;
  const struct sumac_stretch stretch = {name, view, low, high};
  sumac_status status = follow_llvm_mappings(&stretch, preferred, at);
  /* OpenMP may have come after the devices got their numbers. */
  if (status || at->device != SUMAC_HOST)
    return !status && sumac_find_holder(at->data, &holder) ? settle_at(name, &holder, at) : status;
  void *mapped;
  status = sumac_follow_other_runtimes(&stretch, &mapped);
  if (!mapped)
    return status;
  at->data = mapped;
  if (!sumac_find_holder(mapped, &holder))
    holder.vendor = NULL;
  return settle_at(name, &holder, at);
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
