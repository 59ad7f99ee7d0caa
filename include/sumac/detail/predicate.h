/* What a predicate, an expression that selects, hands to the library. */
#ifndef SUMAC_DETAIL_PREDICATE_H
#define SUMAC_DETAIL_PREDICATE_H

#include <sumac/detail/descriptor.h>
#include <sumac/scan.h>

/* Writes a 0 or a 1 for each point of a box, in logical order. Both arrays have three entries, of
 * which the last coordinate's comes first. */
typedef void sumac_marker(const int64_t *starts, const int64_t *extents, const void *arguments,
                          uint8_t *flags);

struct sumac_predicate_kernels {
  sumac_marker *cpu[SUMAC_ISAS];
  /* Values of 4 or 8 bytes wait in team memory. For anything else, their positions do. */
  sumac_launcher *hold_4, *hold_8, *list;
};

struct sumac_predicate {
  /* Its version, name, rank, arguments and pointers, and the architectures of its device code. It
   * has no operator and none of an operator's kernels. */
  struct sumac_op expression;
  struct sumac_predicate_kernels kernels;
};

#endif
