#include "src/mpi/window.h"

#include <string.h>

enum { INFINITIES = MESSAGE_SUM, DIGITS };

/* Fields decay to tiny values far more often than they grow to huge ones, so the window lies as low
 * as it can while it holds sums up to 2^384, which is about 4e115. */
static int first_digit(const struct packing *packing) {
  const int first = sumac_mpi_digit_at(packing, 385) + 1 - WINDOW_DIGITS;
  return first > 0 ? first : 0;
}

void sumac_mpi_fill_window(const struct packing *packing, const uint64_t *message,
                           struct window *window) {
  const uint64_t *const digits = message + DIGITS;
  const int first = first_digit(packing);
  uint64_t outside = 0;
  for (int i = 0; i < first; i++)
    outside |= digits[i];
  for (int i = first + WINDOW_DIGITS; i < packing->digits; i++)
    outside |= digits[i];
  memcpy(window->header, message, sizeof window->header);
  window->counts = (uint32_t)message[INFINITIES] | message[INFINITIES] >> 32 << WINDOW_COUNT_BITS |
                   (uint64_t)(outside != 0) << 2 * WINDOW_COUNT_BITS;
  memcpy(window->digits, digits + first, sizeof window->digits);
}

static bool all_agree(const struct window *window, int ranks, const uint64_t *message) {
  bool agree = window->header[HEADER_FAILURES] == 0;
  for (int i = HEADER_SIGNATURE; i < SUMMABLE_HEADER_WORDS; i++)
    agree &= window->header[i] == message[i] * (uint64_t)ranks;
  return agree;
}

bool sumac_mpi_take_window(const struct packing *packing, const struct window *window, int ranks,
                           uint64_t *message) {
  const uint64_t count_mask = (UINT64_C(1) << WINDOW_COUNT_BITS) - 1;
  if (window->counts >> 2 * WINDOW_COUNT_BITS != 0 && all_agree(window, ranks, message))
    return false;
  memcpy(message, window->header, sizeof window->header);
  message[INFINITIES] =
      (window->counts & count_mask) | (window->counts >> WINDOW_COUNT_BITS & count_mask) << 32;
  memcpy(message + DIGITS + first_digit(packing), window->digits, sizeof window->digits);
  return true;
}
