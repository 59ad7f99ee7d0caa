#include "data.h"

#include "total.h"

const char *const PATTERN_NAMES[PATTERN_COUNT] = {"whole",   "grid", "steady", "rising",
                                                  "falling", "rare", "offset", "broad",
                                                  "scaled",  "wild", "limits", "units"};

#define BIT(name) (1U << DATA_##name)
enum {
  QUICK = BIT(WHOLE) | BIT(GRID) | BIT(STEADY) | BIT(RISING),
  SUMMABLE = QUICK | BIT(BROAD),
  ORDERED = BIT(WHOLE) | BIT(RISING) | BIT(FALLING) | BIT(BROAD) | BIT(WILD) | BIT(LIMITS)
};

static unsigned patterns_of(const op_info *op, bool is_weighted, bool is_long) {
  const unsigned sums = is_long ? QUICK : SUMMABLE;
  const unsigned scaled = is_long || is_weighted ? 0 : BIT(SCALED);
  if (op->traits & EXACT)
    return is_long ? BIT(GRID) | BIT(WILD) : BIT(WHOLE) | BIT(BROAD) | BIT(SCALED) | BIT(WILD);
  switch (op->number) {
  case SUMAC_BUILTIN_PROD:
    return BIT(UNITS);
  case SUMAC_BUILTIN_SUM:
  case SUMAC_BUILTIN_ASUM:
  case SUMAC_BUILTIN_MEAN:
  case SUMAC_BUILTIN_DISTANCE_L1:
  case SUMAC_BUILTIN_DISTANCE_MAX:
    return sums | scaled;
  case SUMAC_BUILTIN_NRM2:
    return sums | scaled | (is_long ? 0 : BIT(WILD));
  case SUMAC_BUILTIN_STDDEV:
    return sums | scaled | BIT(OFFSET) | (scaled ? BIT(WILD) : 0);
  case SUMAC_BUILTIN_LOGSUMEXP:
    return ORDERED | BIT(GRID) | BIT(OFFSET);
  case SUMAC_BUILTIN_COVARIANCE:
  case SUMAC_BUILTIN_VARIANCE:
  case SUMAC_BUILTIN_STATISTICS:
    return sums | BIT(OFFSET);
  case SUMAC_BUILTIN_SUMSQ:
  case SUMAC_BUILTIN_DOT:
  case SUMAC_BUILTIN_DOTC:
  case SUMAC_BUILTIN_DISTANCE_SQ:
    return sums;
  case SUMAC_BUILTIN_AND:
  case SUMAC_BUILTIN_OR:
  case SUMAC_BUILTIN_ANY:
  case SUMAC_BUILTIN_ALL:
    return BIT(RARE);
  case SUMAC_BUILTIN_XOR:
  case SUMAC_BUILTIN_COUNT:
    return BIT(WHOLE) | BIT(RARE) | BIT(WILD);
  default:
    return ORDERED;
  }
}

pattern draw_pattern(rng *r, const op_info *op, bool is_weighted, bool is_long) {
  const unsigned allowed = patterns_of(op, is_weighted, is_long);
  pattern p = one_in(r, 4) ? DATA_WHOLE : PATTERN_COUNT;
  while (!(allowed & 1U << p))
    p = (pattern)random_below(r, PATTERN_COUNT);
  return p;
}

static double signed_unit(rng *r) { return 2 * random_unit(r) - 1; }

static double on_grid(double value) {
  return (double)(int64_t)(value * (1 << GRID_BITS)) / (1 << GRID_BITS);
}

static double draw_float(rng *r, int low_exponent, int high_exponent) {
  const double fraction = signed_unit(r);
  return ldexp(fraction + copysign(1, fraction),
               (int)random_between(r, low_exponent, high_exponent));
}

static int least_exponent(const type_info *type) { return 2 - type->max_exponent - type->digits; }

/* What fill() draws once for a whole array. */
typedef struct setting {
  pattern pattern;
  const type_info *type;
  double level;
  int exponent;
  bool is_dense;
  number limits[2];
} setting;

/* `progress` runs from 0 to 1 along the array. */
static double next_float(rng *r, const setting *s, double progress) {
  switch (s->pattern) {
  case DATA_WHOLE:
    return (double)random_between(r, -2, 2);
  case DATA_GRID:
    return on_grid(signed_unit(r) + s->level);
  case DATA_STEADY:
    return on_grid(s->level);
  case DATA_RISING:
    return on_grid(16 * progress - 4);
  case DATA_FALLING:
    return on_grid(4 - 16 * progress);
  case DATA_RARE:
    return s->is_dense ? s->level : copysign(0, signed_unit(r));
  case DATA_OFFSET:
    return 48 + ldexp((double)random_between(r, -9, 9), s->exponent);
  case DATA_BROAD:
    return draw_float(r, -6, 6);
  case DATA_SCALED:
    return draw_float(r, s->exponent, s->exponent + 4);
  case DATA_WILD:
    return draw_float(r, least_exponent(s->type), s->type->max_exponent - 2);
  case DATA_LIMITS:
    return s->limits[random_below(r, 2)].re;
  default:
    return one_in(r, 2) ? 1 : -1;
  }
}

static uint64_t next_integer(rng *r, const setting *s, double progress) {
  const int bits = 8 * s->type->size;
  const uint64_t least = s->type->kind == SIGNED ? UINT64_C(1) << (bits - 1) : 0;
  /* The model takes moments of doubles, which must hold these. */
  const uint64_t rise =
      (uint64_t)ldexp(progress, bits) & (bits == 64 ? ~UINT64_C(0x7ff) : UINT64_MAX);
  switch (s->pattern) {
  case DATA_WHOLE:
    return (uint64_t)random_between(r, 0, 4) - (least ? 2 : 0);
  case DATA_RISING:
    return least + rise;
  case DATA_FALLING:
    return least - 1 - rise;
  case DATA_RARE:
    return s->is_dense ? UINT64_MAX : 0;
  case DATA_OFFSET:
    return (UINT64_C(1) << (bits < 64 ? bits - 2 : 50)) + (uint64_t)random_below(r, 19);
  case DATA_LIMITS:
    return s->limits[random_below(r, 2)].bits;
  case DATA_UNITS:
    return random_bits(r) | 1;
  default:
    return random_bits(r);
  }
}

static int draw_exponent(rng *r, pattern p, const type_info *type, int64_t count) {
  if (p == DATA_OFFSET) {
    const int digits =
        count > 1 << 16 && type->digits > GRID_BITS + 6 ? GRID_BITS + 6 : type->digits;
    return (int)random_between(r, 6, 8) - digits;
  }
  /* The headroom lets a sum of 2^20 such values stay finite; f16 sums have f32's range. */
  const int headroom = type->max_exponent == 15 ? 6 : 28;
  if (one_in(r, 2))
    return type->max_exponent - headroom;
  return least_exponent(type) + (int)random_below(r, type->digits + 4);
}

void fill(rng *r, pattern p, sumac_type type, void *elements, int64_t count) {
  const type_info *info = &TYPES[type];
  const bool is_complex = info->kind == COMPLEX;
  const number limits[] = {is_complex ? whole(1) : lowest(type),
                           is_complex ? whole(-1) : highest(type),
                           {-0.0, 0, UINT64_MAX},
                           whole(0)};
  setting s = {.pattern = p, .type = info, .level = 0.5 + random_unit(r) / 2};
  s.exponent = draw_exponent(r, p, info, count);
  s.is_dense = one_in(r, 2);
  const int64_t limit = random_below(r, 4);
  s.limits[0] = limits[limit];
  s.limits[1] = limits[limit ^ random_below(r, 2)];
  if (p == DATA_GRID && one_in(r, 2))
    s.level = 0;
  for (int64_t i = 0; i < count; i++) {
    const double progress = (double)i / (double)count;
    number value = {0};
    if (info->kind & INTEGER)
      value.bits = next_integer(r, &s, progress);
    else
      value.re = next_float(r, &s, progress);
    if (is_complex && p != DATA_UNITS && p != DATA_RARE)
      value.im = next_float(r, &s, progress);
    else if (is_complex && one_in(r, 2))
      value = (number){0, value.re, 0};
    store(type, elements, i, value);
  }
}

number draw_outlier(rng *r, pattern p, sumac_type type) {
  const uint64_t bit = UINT64_C(1) << random_below(r, 8 * (int64_t)size_of(type)) % 64;
  if (p == DATA_RARE) {
    const double tiny = is_kind(type, INEXACT) ? ldexp(1, least_exponent(&TYPES[type])) : 0;
    const number choices[] = {whole(0), {-0.0, 0, ~bit}, {tiny, 0, bit}, {0, tiny, bit}};
    return choices[random_below(r, 4)];
  }
  if (p == DATA_UNITS)
    return (number){draw_float(r, -1, 0), signed_unit(r) / 2, random_bits(r) | 1};
  if (p == DATA_STEADY)
    return whole(GRID_LIMIT - 1);
  return whole(one_in(r, 2) && !is_kind(type, UNSIGNED) ? -9 : 9);
}

number draw_nan(rng *r, sumac_type type) {
  const double nan = one_in(r, 2) ? NAN : -NAN;
  return is_kind(type, COMPLEX) && one_in(r, 2) ? (number){1, nan, 0} : real(nan);
}

void fill_mask(rng *r, sumac_type type, void *elements, int64_t count) {
  static const double DENSITIES[] = {0, 0.002, 0.05, 0.5, 0.5, 0.5, 0.95, 1};
  const double density = DENSITIES[random_below(r, 8)];
  const int bits = one_in(r, 2) ? 1 : 8 * (int)size_of(type);
  for (int64_t i = 0; i < count; i++) {
    const uint64_t bit = UINT64_C(1) << random_below(r, bits);
    store(type, elements, i, (number){0, 0, random_unit(r) < density ? bit : 0});
  }
}

sumac_type draw_integer_type(rng *r) { return (sumac_type)random_between(r, SUMAC_I8, SUMAC_U64); }

int64_t draw_size(rng *r, int64_t low, int64_t high) {
  const double ratio = (double)(high + 2) / (double)(low + 1);
  int64_t size = (int64_t)((double)(low + 1) * pow(ratio, random_unit(r))) - 1;
  if (size >= 8 && one_in(r, 2)) {
    const int dropped = ilogb((double)size) - (int)random_below(r, 3);
    size = (size >> dropped << dropped) + (one_in(r, 2) ? 0 : random_between(r, -1, 1));
  }
  return size < low ? low : size > high ? high : size;
}

int64_t draw_position(rng *r, int64_t count) {
  if (one_in(r, 2))
    return random_below(r, count);
  const int64_t distance = draw_size(r, 0, count - 1);
  return one_in(r, 2) ? distance : count - 1 - distance;
}
