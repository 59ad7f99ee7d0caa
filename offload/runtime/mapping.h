/* Whether a runtime has mapped a view's memory to a device. */
#pragma once

#include "src/core/port.h"

/* One device's, with the signatures of omp_target_is_present() and omp_get_mapped_ptr(). */
struct sumac_mappings {
  int (*is_present)(const void *address, int device);
  void *(*mapped_address)(const void *address, int device);
  int device;
};

/* An operand with elements, which span the bytes view->data + low .. high - 1. */
struct sumac_stretch {
  const char *name;
  const sumac_view *view;
  int64_t low, high;
};

/* Sets *mapped to what stands for view->data on the device, or to NULL. It refuses a view that is
 * only partly mapped. */
sumac_status sumac_follow_mapping(const struct sumac_stretch *stretch,
                                  struct sumac_mappings mappings, void **mapped);
