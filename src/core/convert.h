/* Choosing conversions, and running them on the host. */
#pragma once

#include <sumac/detail/conversion.h>

/* As sumac_type_size(), with no call for a number. */
static inline size_t sumac_size_of(sumac_type type) {
  static const uint8_t sizes[] = {0, 2, 2, 4, 8, 1, 2, 4, 8, 1, 2, 4, 8, 8, 16, 0};
  return type >= 0 && type <= SUMAC_INDICES ? sizes[type] : sumac_type_size(type);
}

static inline struct sumac_conversion sumac_copy_of(int32_t size) {
  return (struct sumac_conversion){.from_size = size, .to_size = size};
}

/* Whether the types are equal, or `to` is a kind of number that holds numbers of the other kind. */
bool sumac_converts(sumac_type from, sumac_type to);

/* For types that convert, or from an integer to SUMAC_TRUTH. */
struct sumac_conversion sumac_make_conversion(sumac_type from, sumac_type to);

/* On one core. Steps are in elements. */
void sumac_convert_run(void *to, int64_t to_step, const void *from, int64_t from_step,
                       int64_t count, const struct sumac_conversion *conversion);
