#include "cases.h"

#include <math.h>
#include <string.h>

/* Mantissas that are all ones, or nearly a power of two, fill bins to the brim and make ties. */
static double draw_number(rng *r, sumac_type type, int64_t field, int style, bool positive) {
  const int width = type == SUMAC_F32 ? 23 : 52;
  const uint64_t ones = (1ULL << width) - 1;
  const uint64_t noise = random_bits(r);
  const uint64_t fractions[4] = {noise & ones, ones, noise & 1, noise & ones << (width - 3) & ones};
  const uint64_t bits = (uint64_t)field << width | fractions[style % 4];
  double value;
  if (type == SUMAC_F32) {
    const uint32_t narrow_bits = (uint32_t)bits;
    float narrow;
    memcpy(&narrow, &narrow_bits, sizeof narrow);
    value = narrow;
  } else {
    memcpy(&value, &bits, sizeof value);
  }
  return positive || one_in(r, 2) ? value : -value;
}

static void draw_factor(rng *r, sumac_type type, int64_t n, double *values) {
  const int64_t last = type == SUMAC_F32 ? 254 : 2046;
  const int64_t widths[] = {0, 1, 27, 50, 51, 52, 103, 160, 400, last};
  const int64_t drawn = one_in(r, 2) ? widths[random_below(r, 10)] : random_below(r, 110);
  const int64_t width = drawn < last ? drawn : last;
  const int64_t starts[] = {0, last - width, random_between(r, 0, last - width),
                            (last - width) / 2};
  const int64_t start = starts[one_in(r, 2) ? 3 : random_below(r, 3)];
  const int style = one_in(r, 2) ? 0 : (int)random_below(r, 4);
  const bool positive = one_in(r, 3);
  const bool ends_only = one_in(r, 3);
  const int64_t zero_odds = one_in(r, 4) ? random_between(r, 1, 20) : INT64_MAX;
  for (int64_t i = 0; i < n; i++) {
    const int64_t above = ends_only ? width * !one_in(r, 50) : random_between(r, 0, width);
    values[i] = one_in(r, zero_odds) ? 0 : draw_number(r, type, start + above, style, positive);
  }
}

/* Makes all but a few terms cancel another one, at a random place. */
static void cancel(rng *r, struct exact_case *c) {
  const int64_t survivors = random_below(r, 4);
  for (int64_t i = survivors; i + 1 < c->n; i += 2)
    for (int k = 0; k < c->factors; k++)
      c->values[k][i + 1] = k == c->factors - 1 ? -c->values[k][i] : c->values[k][i];
  for (int64_t i = c->n - 1; i > 0; i--) {
    const int64_t j = random_between(r, 0, i);
    for (int k = 0; k < c->factors; k++) {
      const double moved = c->values[k][i];
      c->values[k][i] = c->values[k][j];
      c->values[k][j] = moved;
    }
  }
}

const struct exact_case *draw_case(int64_t number) {
  static struct exact_case c;
  rng r = {(uint64_t)number};
  c.type = number % 2 ? SUMAC_F32 : SUMAC_F64;
  c.factors = 1 + (int)(number / 2 % 3);
  c.absolute = one_in(&r, 5);
  c.n = random_below(&r, one_in(&r, 3) ? MOST_TERMS : 80);
  for (int k = 0; k < c.factors; k++)
    draw_factor(&r, c.type, c.n, c.values[k]);
  if (one_in(&r, 2))
    cancel(&r, &c);
  const double specials[] = {INFINITY, -INFINITY, NAN, 0};
  for (int left = c.n > 0 && one_in(&r, 12) ? 2 : 0; left > 0; left--) {
    double *const factor = c.values[random_below(&r, c.factors)];
    const int64_t i = random_below(&r, c.n);
    factor[i] = specials[random_below(&r, 4)];
  }
  for (int k = 0; k < 3; k++) {
    for (int64_t i = 0; c.type == SUMAC_F32 && k < c.factors && i < c.n; i++)
      c.floats[k][i] = (float)c.values[k][i];
    const void *const input = c.type == SUMAC_F32 ? (void *)c.floats[k] : (void *)c.values[k];
    c.input[k] = k < c.factors ? input : NULL;
  }
  return &c;
}
