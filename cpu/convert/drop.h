/* Leaving elements out of a block: by its mask, or by putting others in their places. */
#pragma once

#include <sumac/detail/descriptor.h>

/* Clears keep[i] where element i is NaN. */
void sumac_drop_nans(uint8_t *keep, const void *elements, sumac_type type, int64_t count);

/* Whether some element makes no difference to the operator, and its bits, repeated to fill a word.
 * A location has none, but gets the element that beats no other. */
bool sumac_has_filler(const sumac_op *op);
uint64_t sumac_filler_of(const sumac_op *op);

/* Copies elements, with the filler where keep[i] is zero or, if `keep` is NULL, for NaNs. `to` may
 * be `from`. */
void sumac_fill_dropped(void *to, const void *from, sumac_type type, const uint8_t *keep,
                        uint64_t filler, int64_t count);
