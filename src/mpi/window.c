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
  window->failures = message[HEADER_FAILURES];
  window->infinities = message[INFINITIES];
  window->ranks_outside = outside != 0;
  memcpy(window->digits, digits + first, sizeof window->digits);
}

bool sumac_mpi_take_window(const struct packing *packing, const struct window *window,
                           uint64_t *message) {
  if (window->failures == 0 && window->ranks_outside != 0)
    return false;
  message[HEADER_FAILURES] = window->failures;
  message[INFINITIES] = window->infinities;
  memcpy(message + DIGITS + first_digit(packing), window->digits, sizeof window->digits);
  return true;
}
