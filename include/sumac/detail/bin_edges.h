/* Finding a value's bin among a histogram's edges. Both are wide: see binning.h. */
#ifndef SUMAC_DETAIL_BIN_EDGES_H
#define SUMAC_DETAIL_BIN_EDGES_H

#include <sumac/detail/binning.h>

struct sumac_edges {
  const uint64_t *all;
  uint64_t first, last;
  double origin, scale, slack;
  int32_t bins;
  sumac_type wide;
  bool are_even;
};

SUMAC_IEEE_BEGIN

SUMAC_INLINE bool sumac_is_at_most(uint64_t a, uint64_t b, sumac_type wide) {
  return wide == SUMAC_F64   ? sumac_double_of_bits(a) <= sumac_double_of_bits(b)
         : wide == SUMAC_I64 ? (int64_t)a <= (int64_t)b
                             : a <= b;
}

SUMAC_INLINE bool sumac_is_among_edges(struct sumac_edges edges, uint64_t value) {
  const bool is_above_first = sumac_is_at_most(edges.first, value, edges.wide);
  return is_above_first & sumac_is_at_most(value, edges.last, edges.wide);
}

/* Enough to guess with, before the edges have been checked. */
SUMAC_INLINE struct sumac_edges sumac_unchecked_edges(const struct sumac_binning *binning) {
  const uint64_t first = binning->aside[0], last = binning->aside[binning->bins];
  const double origin = sumac_double_of_bits(first);
  const double scale = binning->bins / (sumac_double_of_bits(last) - origin);
  return (struct sumac_edges){binning->aside,       first, last, origin, scale, 0, binning->bins,
                              binning->compared_as, false};
}

SUMAC_INLINE struct sumac_edges sumac_edges_of(const struct sumac_binning *binning) {
  struct sumac_edges edges = sumac_unchecked_edges(binning);
  edges.slack = sumac_double_of_bits(binning->state->slack);
  edges.are_even = edges.wide == SUMAC_F64 && edges.slack < 0.25;
  /* An integer is on the same side of every edge as the number half above it, which is near none.
   */
  edges.origin -= binning->compares_integers ? 0.5 : 0;
  return edges;
}

/* The number of the edge at a double, were they evenly spaced. It never falls as the value rises.
 * So if each edge's guess is near its own number, a value lies in one of the two bins beside the
 * edge that is nearest to its guess. The edges then count as even. */
SUMAC_INLINE double sumac_guess_edge(struct sumac_edges edges, uint64_t value) {
  return (sumac_double_of_bits(value) - edges.origin) * edges.scale;
}

/* Both numbers are in range for any value. */
struct sumac_guess {
  uint32_t edge, bin;
  bool is_close; /* to that edge, which must then decide the bin */
};

/* Adding a huge number leaves a whole one in the low bits, with no slow conversion. */
SUMAC_INLINE struct sumac_guess sumac_guess_bin(struct sumac_edges edges, uint64_t value) {
  const double huge = 0x1.8p52, guess = sumac_guess_edge(edges, value), rounded = guess + huge;
  const double miss = guess - (rounded - huge);
  const uint32_t edge = (uint32_t)sumac_bits_of_double(rounded), bins = (uint32_t)edges.bins;
  const uint32_t bin = edge - (uint32_t)(sumac_bits_of_double(miss) >> 63);
  return (struct sumac_guess){edge < bins ? edge : bins, bin < bins - 1 ? bin : bins - 1,
                              sumac_fabs(miss) <= edges.slack};
}

SUMAC_INLINE uint32_t sumac_bin_by_its_edge(struct sumac_edges edges, uint64_t value) {
  const uint32_t edge = sumac_guess_bin(edges, value).edge;
  const bool is_below = !sumac_is_at_most(edges.all[edge], value, SUMAC_F64);
  return edge - (is_below | (edge == (uint32_t)edges.bins));
}

/* A step of a search among any edges, whose answer is in [low, low + count). The count then becomes
 * count - count / 2. */
SUMAC_INLINE int sumac_halve_bins(struct sumac_edges edges, int low, int count, uint64_t value) {
  return low + (-(int)sumac_is_at_most(edges.all[low + count / 2], value, edges.wide) & count / 2);
}

SUMAC_IEEE_END

#endif
