/* Reducing by index, for the CPU and for device kernels alike: what an element adds to its cell.
 *
 * A *cell* holds one result while it is gathered, in words that merge in any order. For most
 * operators that is one word. For a float sum it is a *window* on the true sum: four limbs, 32 bits
 * apart. A survey finds which bits the terms have. If one window cannot hold them, they take a
 * *round* for each window from the lowest up, and bin_sums.h keeps what matters of those below. */
#ifndef SUMAC_DETAIL_BINNING_H
#define SUMAC_DETAIL_BINNING_H

#include <sumac/detail/conversion.h>
#include <sumac/detail/long_sum.h>

enum {
  SUMAC_LIMBS = 4,
  /* The top limb of a lower window takes only carries. */
  SUMAC_LOWER_WINDOW_BITS = 96,
  /* How many terms the limbs can take before their carries must move up. */
  SUMAC_MOST_BINNED_TERMS = 1 << 30,
  SUMAC_EVERY_ROUND = -1,
  /* Further ports: the index of each element, and its place in a row of cells. */
  SUMAC_BIN_INDICES = SUMAC_HEADS,
  SUMAC_BIN_COLUMN = SUMAC_OUT
};

/* How words merge. Zero is the identity of each. */
enum sumac_bin_method {
  SUMAC_BIN_ADD,
  SUMAC_BIN_MAX, /* unsigned */
  SUMAC_BIN_OR,
  SUMAC_BIN_XOR,
  SUMAC_BIN_EXACT
};

enum sumac_bin_gift {
  SUMAC_GIVES_ONE,
  SUMAC_GIVES_PRODUCT,
  SUMAC_GIVES_TRUTH,
  SUMAC_GIVES_KEY,  /* which orders the elements as unsigned words, with NaN above all */
  SUMAC_GIVES_PLACE /* its index, if its key is the one that an earlier pass found */
};

/* What each element gives. Its operands are first made *wide*: doubles or 64-bit integers. */
struct sumac_recipe {
  enum sumac_bin_method method;
  enum sumac_bin_gift gives;
  sumac_type stored, wide; /* of a real number, or of each part of a complex one */
  int32_t inputs, factors; /* with more factors than inputs, the last input repeats */
  int32_t parts, part;     /* 2 for complex inputs, and then which part of the product is wanted */
  bool absolute, conjugates; /* of the first factor */
  bool skips_nan, locates;
  uint64_t flip; /* turns a minimum into a maximum, and an `and` into an `or` */
};

/* What the steps of one call tell each other. All zero at first, and the ends merge by maximum. */
struct sumac_bin_state {
  uint64_t ends[2]; /* above and below the bits of every finite term: see sumac_widen_span() */
  uint64_t stray_index, stray_edge; /* the complement of the first one's position */
  uint64_t slack;                   /* the bits of the most by which an edge's guess misses it */
  uint32_t drawn, done;             /* a device's shares of the rounds */
  uint64_t padding[2];
};

/* What a cell keeps of its lower windows: their rough sum, and their carry into the next. The limbs
 * do not hold that, since ranks add theirs up. It is packed to keep a cell within 64 bytes. */
struct __attribute__((packed, aligned(4))) sumac_settled {
  int64_t mantissa, carry;
  int32_t exponent;
};

/* Bits of a cell's terms that are not finite. Sixteen cells share a word. */
enum { SUMAC_HAS_PLUS_INFINITY = 1, SUMAC_HAS_MINUS_INFINITY = 2, SUMAC_HAS_NAN = 4 };

/* How cells become results. */
struct sumac_bin_result {
  enum {
    SUMAC_BIN_WORD,
    SUMAC_BIN_EXTREME,
    SUMAC_BIN_LOCATION,
    SUMAC_BIN_SUM,
    SUMAC_BIN_MEAN,
    SUMAC_BIN_DIGITS /* the cells of a sumac_bins */
  } form;
  sumac_type own;                 /* of the operator's result, or of a location's value */
  sumac_type out;                 /* none for a location's index alone */
  sumac_type initial;             /* none for zero */
  int32_t depth, lowest_exponent; /* of digits */
  int64_t first_index;
};

/* One pass of a call over its cells. The pointers are within the executor's reach. */
struct sumac_binning {
  struct sumac_recipe recipe;
  struct sumac_bin_result result;
  int32_t bins, width; /* cell number bin * width + column */
  int64_t first_bin;
  sumac_type index_type;
  sumac_type compared_as; /* none, unless the indices are values to look up among edges */
  /* The indices have 32 bits, and can be checked in as many. The values and edges are integers. */
  bool has_narrow_indices, compares_integers;
  int32_t top_window_bits;
  int32_t round;
  struct sumac_bin_state *state;
  uint64_t *words;
  uint64_t *aside; /* an earlier pass's words, or the edges */
  uint64_t *specials;
  struct sumac_settled *below;
};

/* An element's wide operands, as bits. */
struct sumac_operands {
  uint64_t of[SUMAC_MAX_INPUTS][2];
};

#define SUMAC_SIGN_BIT ((uint64_t)1 << 63)
#define SUMAC_INFINITY_BITS ((uint64_t)0x7ff << 52)

SUMAC_IEEE_BEGIN

SUMAC_INLINE uint64_t sumac_bits_of_double(double value) {
  uint64_t bits;
  __builtin_memcpy(&bits, &value, sizeof bits);
  return bits;
}

SUMAC_INLINE double sumac_double_of_bits(uint64_t bits) {
  double value;
  __builtin_memcpy(&value, &bits, sizeof value);
  return value;
}

SUMAC_INLINE uint64_t sumac_read_wide(const void *from, sumac_type stored, sumac_type wide) {
  return wide == SUMAC_F64 ? sumac_bits_of_double(sumac_read_real(from, stored))
                           : sumac_read_integer(from, stored);
}

SUMAC_IEEE_END

SUMAC_INLINE bool sumac_bits_are_nan(uint64_t bits) {
  return (bits & ~SUMAC_SIGN_BIT) > SUMAC_INFINITY_BITS;
}

SUMAC_INLINE uint64_t sumac_key_of(struct sumac_recipe recipe, uint64_t value) {
  if (recipe.wide == SUMAC_F64) {
    /* To a location, the two zeros are a tie. */
    if (recipe.absolute || (recipe.locates && value == SUMAC_SIGN_BIT))
      value &= ~SUMAC_SIGN_BIT;
    const uint64_t key = value ^ ((uint64_t)((int64_t)value >> 63) | SUMAC_SIGN_BIT);
    return sumac_bits_are_nan(value) ? UINT64_MAX : key ^ recipe.flip;
  }
  if (recipe.wide == SUMAC_I64)
    value = !recipe.absolute ? value ^ SUMAC_SIGN_BIT : (int64_t)value < 0 ? -value : value;
  return value ^ recipe.flip;
}

/* The lowest index is the greatest word. The key lacks the sign of a zero, so this has it. */
SUMAC_INLINE uint64_t sumac_place_word(int64_t index, uint64_t value) {
  return ~((uint64_t)index << 1 | value >> 63);
}

/* For a place, this is the key. */
SUMAC_INLINE uint64_t sumac_word_of(struct sumac_recipe recipe, struct sumac_operands operands) {
  uint64_t value = operands.of[0][0];
  if (recipe.gives == SUMAC_GIVES_ONE)
    return 1;
  if (recipe.gives == SUMAC_GIVES_TRUTH) {
    value |= recipe.parts > 1 ? operands.of[0][1] : 0;
    return (uint64_t)(value << (recipe.wide == SUMAC_F64) != 0) ^ recipe.flip;
  }
  if (recipe.gives != SUMAC_GIVES_PRODUCT)
    return sumac_key_of(recipe, value);
  if (recipe.absolute && recipe.wide == SUMAC_I64 && (int64_t)value < 0)
    value = -value;
  const uint64_t second = recipe.inputs > 1 ? operands.of[1][0] : operands.of[0][0];
  return value * (recipe.factors > 1 ? second : 1) * (recipe.factors > 2 ? operands.of[2][0] : 1) ^
         recipe.flip;
}

SUMAC_INLINE uint64_t sumac_merge_words(enum sumac_bin_method method, uint64_t a, uint64_t b) {
  return method == SUMAC_BIN_MAX   ? (a > b ? a : b)
         : method == SUMAC_BIN_OR  ? a | b
         : method == SUMAC_BIN_XOR ? a ^ b
                                   : a + b;
}

SUMAC_INLINE int sumac_words_in_cell(enum sumac_bin_method method) {
  return method == SUMAC_BIN_EXACT ? SUMAC_LIMBS : 1;
}

/* A term of an exact sum, which is zero if it is not finite. */
struct sumac_addend {
  uint64_t pieces[SUMAC_MAX_INPUTS]; /* of its magnitude, the lowest first: one for each factor */
  int exponent;
  bool is_negative, is_zero;
  unsigned special; /* SUMAC_HAS_ bits */
};

/* A part of a complex product is the sum of so many real ones. */
SUMAC_INLINE int sumac_addends_in(struct sumac_recipe recipe) {
  return recipe.parts > 1 ? (1 << recipe.factors) / 2 : 1;
}

SUMAC_INLINE struct sumac_addend sumac_addend_of(struct sumac_recipe recipe,
                                                 struct sumac_operands operands, int number) {
  struct sumac_addend addend = {{1}, 0, false, false, 0};
  bool is_finite = true, is_spoilt = false;
  int imaginary = 0; /* how many factors are */
  SUMAC_UNROLL
  for (int i = 0; i < SUMAC_MAX_INPUTS; i++) {
    if (i >= recipe.factors)
      break;
    const bool part =
        recipe.parts > 1 && (i + 1 < recipe.factors ? number >> i : imaginary + recipe.part) & 1;
    const uint64_t own = part ? operands.of[i][1] : operands.of[i][0];
    const uint64_t bits = i < recipe.inputs ? own : operands.of[0][0];
    const struct sumac_factor factor = sumac_factor_of_bits(bits);
    imaginary += part;
    addend.is_negative ^= i > 0
                              ? factor.negative
                              : (factor.negative && !recipe.absolute) ^ (part && recipe.conjugates);
    addend.is_zero |= factor.mantissa == 0;
    addend.exponent += factor.exponent;
    is_finite &= sumac_factor_is_finite(factor);
    is_spoilt |= sumac_factor_spoils(factor);
    const __uint128_t low = (__uint128_t)addend.pieces[0] * factor.mantissa;
    const __uint128_t high = (__uint128_t)addend.pieces[1] * factor.mantissa + (low >> 64);
    addend.pieces[0] = (uint64_t)low;
    addend.pieces[1] = (uint64_t)high;
    addend.pieces[2] = (uint64_t)(high >> 64);
  }
  addend.is_negative ^= imaginary >= 2;
  addend.is_zero |= !is_finite;
  if (!is_finite)
    addend.special = is_spoilt ? SUMAC_HAS_NAN : SUMAC_HAS_PLUS_INFINITY << addend.is_negative;
  return addend;
}

/* The exponents of the addends that a survey has met. */
struct sumac_exponents {
  int least, greatest;
};

SUMAC_INLINE struct sumac_exponents sumac_no_exponents(void) {
  return (struct sumac_exponents){SUMAC_LONG_SUM_BIAS, -SUMAC_LONG_SUM_BIAS};
}

SUMAC_INLINE struct sumac_exponents sumac_with_exponent(struct sumac_exponents span, int exponent,
                                                        bool is_left_out) {
  const int low = is_left_out ? SUMAC_LONG_SUM_BIAS : exponent;
  const int high = is_left_out ? -SUMAC_LONG_SUM_BIAS : exponent;
  return (struct sumac_exponents){low < span.least ? low : span.least,
                                  high > span.greatest ? high : span.greatest};
}

/* A GPU that must first ask which memory an address is in waits for each atomic operation. */
#if SUMAC_ON_GPU
#define SUMAC_GLOBAL(pointer) ((__attribute__((address_space(1))) uint64_t *)(pointer))
#else
#define SUMAC_GLOBAL(pointer) (pointer)
#endif

/* An atomic maximum. Most values do not raise the word, and need no write. */
SUMAC_INLINE void sumac_raise(uint64_t *word, uint64_t value) {
  uint64_t old = __atomic_load_n(word, __ATOMIC_RELAXED);
#if SUMAC_ON_GPU
  if (old < value)
    __scoped_atomic_fetch_max(word, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
#else
  while (old < value && !__atomic_compare_exchange_n(word, &old, value, true, __ATOMIC_RELAXED,
                                                     __ATOMIC_RELAXED)) {
  }
#endif
}

/* Enters a span in the ends of a sumac_bin_state. The wide mantissa of a narrower float ends in
 * zeros. */
SUMAC_INLINE void sumac_widen_span(uint64_t *ends, struct sumac_exponents span, int factors,
                                   sumac_type stored) {
  const int zeros = stored < SUMAC_F64 ? 53 - 24 : 0;
  if (span.least > span.greatest)
    return;
  sumac_raise(ends, (unsigned)(SUMAC_LONG_SUM_BIAS + span.greatest + 53 * factors));
  sumac_raise(ends + 1, (unsigned)(SUMAC_LONG_SUM_BIAS - span.least - zeros * factors));
}

struct sumac_window {
  int base; /* the exponent of its lowest bit */
  int round, last_round;
};

/* `round` may be SUMAC_EVERY_ROUND for the last. The first starts at the lowest bit, which leaves
 * room for carries at the top. */
SUMAC_INLINE struct sumac_window sumac_window_of(const struct sumac_bin_state *state,
                                                 int top_window_bits, int round) {
  const int bottom = SUMAC_LONG_SUM_BIAS - (int)state->ends[1];
  const int excess = (int)state->ends[0] - SUMAC_LONG_SUM_BIAS - bottom - top_window_bits;
  const int last = excess > 0 ? (excess - 1) / SUMAC_LOWER_WINDOW_BITS + 1 : 0;
  round = round == SUMAC_EVERY_ROUND ? last : round;
  return (struct sumac_window){bottom + SUMAC_LOWER_WINDOW_BITS * round, round, last};
}

/* The low 64 bits of piece * 2^shift, rounded down, for any shift. */
SUMAC_INLINE uint64_t sumac_shifted(uint64_t piece, int shift) {
#ifdef __NVPTX__
  /* These instructions give zero for a count that is out of range, which C cannot say. */
  uint64_t left, right;
  __asm__("shl.b64 %0, %1, %2;" : "=l"(left) : "l"(piece), "r"(shift));
  __asm__("shr.u64 %0, %1, %2;" : "=l"(right) : "l"(piece), "r"(-shift));
  return left | right;
#else
  return ((unsigned)shift < 64 ? piece << shift : 0) |
         ((unsigned)-shift < 64 ? piece >> -shift : 0);
#endif
}

/* The bits of an addend's magnitude that lie in a window. */
SUMAC_INLINE __uint128_t sumac_slice_of(struct sumac_addend addend, int pieces,
                                        struct sumac_window window) {
  const int shift = addend.is_zero ? 2 * 64 : addend.exponent - window.base;
  uint64_t low = 0, high = 0;
  SUMAC_UNROLL
  for (int i = 0; i < SUMAC_MAX_INPUTS; i++) {
    low |= i < pieces ? sumac_shifted(addend.pieces[i], shift + 64 * i) : 0;
    high |= i < pieces ? sumac_shifted(addend.pieces[i], shift + 64 * i - 64) : 0;
  }
  high &= window.round < window.last_round ? UINT32_MAX : UINT64_MAX;
  return (__uint128_t)high << 64 | low;
}

/* Few terms are new to their cell, so most need no write. */
SUMAC_INLINE void sumac_note_special(uint64_t *specials, int64_t cell, unsigned special) {
  const uint64_t bit = (uint64_t)special << 4 * (cell & 15);
  if (bit & ~__atomic_load_n(specials + (cell >> 4), __ATOMIC_RELAXED))
    __atomic_fetch_or(SUMAC_GLOBAL(specials + (cell >> 4)), bit, __ATOMIC_RELAXED);
}

#endif
