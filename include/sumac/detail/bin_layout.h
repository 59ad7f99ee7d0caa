/* What the library and the device kernels that reduce by index agree on. */
#ifndef SUMAC_DETAIL_BIN_LAYOUT_H
#define SUMAC_DETAIL_BIN_LAYOUT_H

#include <sumac/detail/binning.h>
#include <sumac/detail/path.h>

enum { SUMAC_LARGEST_BIN_BATCH = 8 };

/* The cells that a team keeps in its own memory, as planes of 32-bit words. Either all of them have
 * slots, with copies that part the lanes of a warp, or each slot is tagged with the first cell to
 * ask for it and the others go straight to memory. */
struct sumac_bin_table {
  int32_t slots, copies_log;
  int32_t is_tagged;
  int32_t period; /* elements, after which a tagged table is emptied */
};

/* At launch.layout. The launch has the indices as its heads. */
struct sumac_bin_layout {
  struct sumac_binning binning;
  struct sumac_bin_table table;
  int32_t share; /* of the elements, for a team */
  int32_t mask_size;
  int32_t is_plain; /* adjacent elements with no mask, and one cell in a bin */
  int32_t initial_size;
  struct sumac_cursor origin; /* for the ports that are no arrays */
  struct sumac_path paths[SUMAC_PORTS];
};

#endif
