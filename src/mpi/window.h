/* A message of one exact sum, cut down to the digits that ordinary data reaches.
 *
 * Open MPI sends up to 256 bytes with no request, and a longer message makes a collective on one
 * node take 1.6 times as long. No exact form of every f64 sum is that short. So a blocking call
 * first sends a window, which also counts the ranks that have digits outside it. If there were any,
 * every rank sees that, and all send the whole message. A non-blocking call has no place for a
 * second collective, since ranks may end their requests in any order. */
#pragma once

#include "src/mpi/message.h"

enum {
  WINDOW_WORDS = 256 / sizeof(uint64_t),
  WINDOW_DIGITS = WINDOW_WORDS - SUMMABLE_HEADER_WORDS - 1
};

/* It merges by adding its words. */
struct window {
  uint64_t header[SUMMABLE_HEADER_WORDS];
  /* How many ranks have +inf, -inf, and digits outside the window, in WINDOW_COUNT_BITS each. */
  uint64_t counts;
  uint64_t digits[WINDOW_DIGITS];
};

enum { WINDOW_COUNT_BITS = 21 };

/* In these, `message` is that of a summable layout with one sum. */
enum { MESSAGE_SUM = SUMMABLE_HEADER_WORDS };

static inline bool sumac_mpi_needs_window(const struct packing *packing) {
  /* A digit has room for the carries of all ranks, so its width tells whether a count has too. */
  return MESSAGE_SUM + sumac_mpi_packed_words(packing) > WINDOW_WORDS &&
         63 - packing->digit_bits < WINDOW_COUNT_BITS;
}

void sumac_mpi_fill_window(const struct packing *packing, const uint64_t *message,
                           struct window *window);

/* Makes this rank's message the merged one, or returns false if the merged window is not enough.
 * It is enough for ranks that disagree, whose whole messages may differ in size. */
bool sumac_mpi_take_window(const struct packing *packing, const struct window *window, int ranks,
                           uint64_t *message);
