/* From a batch's indices, or its values among edges, to its cells. -1 stands for an element that is
 * left out. */
#ifndef SUMAC_DETAIL_OFFLOAD_BIN_FINDER_H
#define SUMAC_DETAIL_OFFLOAD_BIN_FINDER_H

#include <sumac/detail/bin_edges.h>
#include <sumac/detail/offload/bin_batch.h>

/* What a kernel keeps in registers. */
struct sumac_bin_finder {
  sumac_type stored, compared_as;
  int size;
  uint32_t bins;
  uint64_t first;
  bool is_narrow;
  struct sumac_edges edges;
};

SUMAC_INLINE struct sumac_bin_finder sumac_make_finder(const struct sumac_bin_layout *layout,
                                                       struct sumac_bin_form form) {
  struct sumac_bin_finder finder = {.stored = layout->binning.index_type,
                                    .size = sumac_real_bytes(layout->binning.index_type),
                                    .bins = (uint32_t)layout->binning.bins,
                                    .first = (uint64_t)layout->binning.first_bin,
                                    .is_narrow = layout->binning.has_narrow_indices};
  if (!form.looks_up_edges || !layout->binning.compared_as)
    return finder;
  finder.compared_as = layout->binning.compared_as;
  finder.edges = sumac_edges_of(&layout->binning);
  return finder;
}

SUMAC_INLINE void sumac_search_edges(int *bins, const uint64_t *values, struct sumac_edges edges,
                                     int count) {
  SUMAC_IN_REGISTERS(bins, values)
  SUMAC_UNROLL
  for (int k = 0; k < count; k++)
    bins[k] = 0;
  SUMAC_ROLLED
  for (int left = edges.bins; left > 1; left -= left / 2) {
    SUMAC_UNROLL
    for (int k = 0; k < count; k++)
      bins[k] = sumac_halve_bins(edges, bins[k], left, values[k]);
  }
}

SUMAC_INLINE void sumac_guess_bins(int *bins, const uint64_t *values, struct sumac_edges edges,
                                   int count) {
  SUMAC_IN_REGISTERS(bins, values)
  bool is_close = false;
  SUMAC_UNROLL
  for (int k = 0; k < count; k++) {
    const struct sumac_guess guess = sumac_guess_bin(edges, values[k]);
    is_close |= guess.is_close;
    bins[k] = (int)guess.bin;
  }
  if (!is_close)
    return;
  SUMAC_UNROLL
  for (int k = 0; k < count; k++)
    bins[k] = (int)sumac_bin_by_its_edge(edges, values[k]);
}

SUMAC_INLINE void sumac_look_up_batch(int *bins, const uint64_t *values, struct sumac_edges edges,
                                      sumac_type wide, bool are_even, int count, uint32_t kept) {
  SUMAC_IN_REGISTERS(bins, values)
  edges.wide = wide;
  if (are_even)
    sumac_guess_bins(bins, values, edges, count);
  else
    sumac_search_edges(bins, values, edges, count);
  SUMAC_UNROLL
  for (int k = 0; k < count; k++)
    bins[k] = kept >> k & (uint32_t)sumac_is_among_edges(edges, values[k]) ? bins[k] : -1;
}

SUMAC_INLINE void sumac_check_indices(int *bins, uint64_t *indices, uint32_t first_position,
                                      uint32_t kept, const struct sumac_bin_layout *layout,
                                      struct sumac_bin_finder finder, int count) {
  SUMAC_IN_REGISTERS(bins, indices)
  if (finder.is_narrow) {
    SUMAC_UNROLL
    for (int k = 0; k < count; k++)
      bins[k] = (int)((uint32_t)indices[k] - (uint32_t)finder.first);
  } else {
    sumac_widen_batch(indices, count, finder.stored, SUMAC_I64);
    SUMAC_UNROLL
    for (int k = 0; k < count; k++)
      bins[k] = indices[k] - finder.first < finder.bins ? (int)(indices[k] - finder.first) : -1;
  }
  uint32_t greatest = 0;
  SUMAC_UNROLL
  for (int k = 0; k < count; k++)
    greatest = __builtin_elementwise_max(greatest, (uint32_t)bins[k]);
  if (greatest < finder.bins && kept == sumac_first_bits(count))
    return;
  uint32_t strays = 0;
  SUMAC_UNROLL
  for (int k = 0; k < count; k++) {
    strays |= (uint32_t)((uint32_t)bins[k] >= finder.bins) << k;
    bins[k] = (kept & ~strays) >> k & 1 ? bins[k] : -1;
  }
  SUMAC_ROLLED
  for (strays &= kept; strays; strays &= strays - 1) {
    const uint32_t position =
        first_position + (uint32_t)(__builtin_ctz(strays) * sumac_warp_size());
    sumac_raise(&layout->binning.state->stray_index,
                ~(uint64_t)sumac_logical_index(layout, position));
  }
}

/* The indices are as they were read. */
SUMAC_INLINE void sumac_find_cells(int *cells, uint64_t *indices, const uint32_t *positions,
                                   uint32_t kept, const struct sumac_bin_layout *layout,
                                   struct sumac_bin_finder finder, struct sumac_bin_form form) {
  SUMAC_IN_REGISTERS(cells, indices, positions)
  if (finder.compared_as)
    sumac_widen_batch(indices, form.batch, finder.stored, finder.compared_as);
  if (!finder.compared_as)
    sumac_check_indices(cells, indices, positions[0], kept, layout, finder, form.batch);
  else if (finder.edges.are_even)
    sumac_look_up_batch(cells, indices, finder.edges, SUMAC_F64, true, form.batch, kept);
  else
    sumac_look_up_batch(cells, indices, finder.edges, finder.compared_as, false, form.batch, kept);
  const int width = form.is_plain ? 1 : layout->binning.width;
  if (width == 1)
    return;
  int64_t columns[SUMAC_LARGEST_BIN_BATCH];
  sumac_follow_path(columns, layout->paths + SUMAC_BIN_COLUMN, positions, form.batch, false);
  const int first = (int)layout->origin.at[SUMAC_BIN_COLUMN];
  SUMAC_UNROLL
  for (int k = 0; k < form.batch; k++)
    cells[k] = cells[k] < 0 ? -1 : cells[k] * width + first + (int)columns[k];
}

#endif
