/* Whether views share a byte. Views that only interleave, such as two fields of an array of
 * structs, do not. Layouts too tangled to decide quickly are taken to overlap. */
#pragma once

#include <stdbool.h>
#include <sumac/view.h>

/* For checked views with elements. `distance` is in bytes, from a's data to b's. */
bool sumac_views_overlap(const sumac_view *a, const sumac_view *b, int64_t distance);

bool sumac_overlaps_itself(const sumac_view *view);
