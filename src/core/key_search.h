/* Finding the keys of some ranks without moving an element, a few leading bits in each round.
 *
 * The keys that begin as a target's does so far are a *window*, and those in any window are the
 * *candidates*. A round counts them by window and next digit, and then narrows each target to the
 * bin that holds its rank. The windows share a fixed number of bins, so fewer get longer digits.
 * Counts are integers, so pieces, threads and MPI ranks may add to them in any order. Once the
 * candidates are few, a round also lists them, and no later one reads the line. */
#pragma once

#include "src/core/quantiles.h"

enum { SUMAC_MOST_BINS_LOG = 13, SUMAC_MOST_SIDE_BY_SIDE_LOG = 5 };

/* Of one line. Three arrays follow it, with a word for each target. */
struct sumac_search {
  int64_t ranked;
  enum { SUMAC_FRESH, SUMAC_NARROWING, SUMAC_LISTING, SUMAC_LISTED, SUMAC_FOUND } phase;
  int32_t known_bits, digit_bits;
  int32_t windows;
  uint32_t listed;
};

/* What a round finds in one line. The bins follow it. */
struct sumac_census {
  uint64_t nans, masked; /* among those in the bins, where they come last. Only a fresh search's */
  uint64_t ones, zeros;  /* the bits that some candidate has set, or clear. Only of 64-bit keys */
  uint64_t padding;      /* keeps the same bin of neighbouring lines in different banks */
};

SUMAC_INLINE int sumac_bits_to_number(int64_t count) {
  return count > 1 ? 64 - __builtin_clzll((uint64_t)count - 1) : 0;
}

/* A bin costs about as much as a few elements. Lines that are read side by side share the room. */
SUMAC_INLINE int sumac_choose_bins_log(const struct sumac_question *question, int64_t length,
                                       int64_t side_by_side) {
  enum { ELEMENTS_PER_BIN = 4, FEWEST_DIGIT_BITS = 5 };
  const int64_t room = SUMAC_MOST_BINS_LOG - sumac_lesser(sumac_bits_to_number(side_by_side),
                                                          SUMAC_MOST_SIDE_BY_SIDE_LOG);
  const int64_t wanted =
      sumac_lesser(sumac_bits_to_number(sumac_pieces(length, ELEMENTS_PER_BIN)), room);
  const int needed = sumac_bits_to_number(sumac_count_targets(question)) + FEWEST_DIGIT_BITS;
  return (int)sumac_lesser(sumac_greater(wanted, needed), 8 * question->size);
}

SUMAC_INLINE int sumac_key_size(const struct sumac_question *question) {
  return question->size == 8 ? 8 : 4;
}

SUMAC_INLINE int sumac_search_bytes(int targets) {
  return (int)sizeof(struct sumac_search) + 3 * targets * (int)sizeof(uint64_t);
}

SUMAC_INLINE int sumac_census_bytes(int bins_log, int bin_size) {
  return (int)sizeof(struct sumac_census) + (bin_size << bins_log);
}

/* The lowest key of each window, in order. */
SUMAC_INLINE uint64_t *sumac_windows_of(struct sumac_search *search) {
  return (uint64_t *)(search + 1);
}

/* That of each target's window, which in the end is its own. */
SUMAC_INLINE uint64_t *sumac_keys_of(struct sumac_search *search, int targets) {
  return sumac_windows_of(search) + targets;
}

/* Each target's rank among the candidates. */
SUMAC_INLINE uint64_t *sumac_ranks_of(struct sumac_search *search, int targets) {
  return sumac_windows_of(search) + 2 * targets;
}

SUMAC_INLINE void sumac_begin_search(struct sumac_search *search, int bins_log) {
  *search = (struct sumac_search){.phase = SUMAC_FRESH, .digit_bits = bins_log, .windows = 1};
  sumac_windows_of(search)[0] = 0;
}

/* The first `count` bits of a word, from 1 to 64. */
SUMAC_INLINE uint64_t sumac_leading_bits(int count) { return UINT64_MAX << (64 - count); }

/* How many bits are known after this round: its digit, and any that all the candidates share next.
 * Those spare wide keys most of their rounds, where values are small or repeat. */
SUMAC_INLINE int sumac_bits_known_next(const struct sumac_question *question,
                                       const struct sumac_search *search,
                                       const struct sumac_census *census, bool is_shared) {
  const int known = search->known_bits + search->digit_bits;
  if (question->size < 8 || is_shared)
    return known;
  const uint64_t varying = census->ones & census->zeros & ~sumac_leading_bits(known);
  return varying ? __builtin_clzll(varying) : 64;
}

/* The lowest key of the window that a bin becomes. */
SUMAC_INLINE uint64_t sumac_window_of_bin(struct sumac_search *search,
                                          const struct sumac_census *census, uint32_t bin,
                                          int known_next) {
  const int known = search->known_bits + search->digit_bits;
  const uint64_t digit = bin & ((1U << search->digit_bits) - 1);
  return sumac_windows_of(search)[bin >> search->digit_bits] | digit << (64 - known) |
         (census->ones & sumac_leading_bits(known_next) & ~sumac_leading_bits(known));
}

/* What a round has left of a search. */
struct sumac_progress {
  int64_t ranked;
  uint64_t candidates;
  int known_bits, windows;
};

SUMAC_INLINE void sumac_end_round(const struct sumac_question *question,
                                  struct sumac_search *search, struct sumac_progress progress,
                                  int bins_log, uint32_t list_room) {
  const int unknown = 8 * question->size - progress.known_bits;
  search->ranked = progress.ranked;
  search->known_bits = progress.known_bits;
  search->windows = progress.windows;
  search->digit_bits =
      (int)sumac_lesser(bins_log - sumac_bits_to_number(progress.windows), unknown);
  search->phase = unknown == 0 || progress.ranked == 0 ? SUMAC_FOUND
                  : search->phase >= SUMAC_LISTING     ? SUMAC_LISTED
                  : progress.candidates <= list_room   ? SUMAC_LISTING
                                                       : SUMAC_NARROWING;
}

/* Writes the result of one fraction. `out` is the line's first. */
SUMAC_INLINE void sumac_write_found(const struct sumac_question *question,
                                    struct sumac_search *search, int number, char *out,
                                    int64_t slot_step) {
  const uint64_t *keys = sumac_keys_of(search, sumac_count_targets(question)) + 2 * number;
  const bool is_empty = search->ranked == 0;
  sumac_write_quantile(question, out + question->slots[number] * slot_step * question->out_size,
                       sumac_position_of(question, number, search->ranked), is_empty ? 0 : keys[0],
                       is_empty ? 0 : keys[1]);
}
