/* Template: a sumac_key_search for each ISA. Parameters, undefined at the end:
 *
 *   TOPK_NAME      of the table to define
 *   TOPK_SIZE      bytes in an element
 *   TOPK_IS_FLOAT
 *
 * Keys are compared with their top bit flipped, since x86 before AVX-512 has few unsigned
 * comparisons. */
#define TOPK_(suffix) SUMAC_PASTE(TOPK_NAME, suffix)
#if TOPK_SIZE == 8
#define TOPK_KEY sumac_key64
#define TOPK_LEAST INT64_MIN
typedef int64_t TOPK_(lane);
typedef uint64_t TOPK_(bits);
#else
#define TOPK_KEY sumac_key32
#define TOPK_LEAST INT32_MIN
typedef int32_t TOPK_(lane);
typedef uint32_t TOPK_(bits);
#endif

#if TOPK_SIZE == 1
typedef uint8_t TOPK_(element);
#elif TOPK_SIZE == 2
typedef uint16_t TOPK_(element);
#else
typedef TOPK_(bits) TOPK_(element);
#endif

SUMAC_INLINE TOPK_(lane)
    TOPK_(key)(const struct sumac_key_order *order, const void *x, int64_t at) {
  const TOPK_(bits) bits = (TOPK_(bits))sumac_read_bits(x, at, TOPK_SIZE);
  return (TOPK_(lane))TOPK_KEY(order, bits, TOPK_SIZE, TOPK_IS_FLOAT) ^ TOPK_LEAST;
}

SUMAC_INLINE uint64_t TOPK_(best_of)(const struct sumac_key_run *run, const uint8_t *mask,
                                     bool is_masked) {
  const struct sumac_key_order order = *run->order;
  TOPK_(lane) best = TOPK_LEAST;
  for (int64_t i = 0; i < run->count; i++) {
    TOPK_(lane) key = TOPK_(key)(&order, run->x, i);
    if (is_masked)
      key = ((key ^ TOPK_LEAST) & -(TOPK_(lane))(mask[i] != 0)) ^ TOPK_LEAST;
    best = key > best ? key : best;
  }
  return (TOPK_(bits))(best ^ TOPK_LEAST);
}

SUMAC_INLINE uint64_t TOPK_(best)(const struct sumac_key_run *run, const uint8_t *mask) {
  return mask ? TOPK_(best_of)(run, mask, true) : TOPK_(best_of)(run, NULL, false);
}

SUMAC_INLINE void TOPK_(best_across)(const struct sumac_key_run *run, int columns, uint64_t *best) {
  const struct sumac_key_order order = *run->order;
  TOPK_(lane) lanes[SUMAC_MAX_SEARCH_COLUMNS];
  for (int c = 0; c < columns; c++)
    lanes[c] = TOPK_LEAST;
  for (int64_t i = 0; i < run->count; i++) {
    const char *row = (const char *)run->x + i * run->step * TOPK_SIZE;
    SUMAC_COLUMN_LOOP
    for (int c = 0; c < columns; c++) {
      const TOPK_(lane) key = TOPK_(key)(&order, row, c);
      lanes[c] = key > lanes[c] ? key : lanes[c];
    }
  }
  for (int c = 0; c < columns; c++)
    best[c] = (TOPK_(bits))(lanes[c] ^ TOPK_LEAST);
}

SUMAC_INLINE uint32_t TOPK_(sieve_of)(const struct sumac_key_run *run, int64_t step, int count,
                                      uint64_t floor) {
  const struct sumac_key_order order = *run->order;
  const TOPK_(lane) least = (TOPK_(lane))floor ^ TOPK_LEAST;
  TOPK_(bits) passed = 0;
  SUMAC_COLUMN_LOOP
  for (int i = 0; i < count; i++)
    passed |= single_bits[i] & -(TOPK_(bits))(TOPK_(key)(&order, run->x, i * step) >= least);
  return (uint32_t)passed;
}

SUMAC_INLINE uint32_t TOPK_(sieve)(const struct sumac_key_run *run, uint64_t floor) {
  return run->step == 1 && run->count == SUMAC_SIEVE_LENGTH
             ? TOPK_(sieve_of)(run, 1, SUMAC_SIEVE_LENGTH, floor)
             : TOPK_(sieve_of)(run, run->step, run->count, floor);
}

/* A narrow key has room below it for its inverted place, so that no two are equal. A wide one has
 * its place in a second vector. A rung with no element has the least key and place -1. */
enum {
  TOPK_(vectors) = TOPK_SIZE <= 2 ? 1 : 2,
  TOPK_(lines) = TOPK_SIZE <= 2 ? SUMAC_LADDER_LINES : 32 / TOPK_SIZE /* of one ladder */
};

SUMAC_INLINE void TOPK_(climb)(const struct sumac_key_run *run, const uint8_t *mask, int first,
                               int k, void *rungs) {
  enum { LINES = TOPK_(lines), PLACES = TOPK_(vectors) - 1 };
  typedef TOPK_(lane) lanes
      __attribute__((vector_size(LINES * sizeof(TOPK_(lane))), aligned(16), may_alias));
  typedef TOPK_(element) elements
      __attribute__((vector_size(LINES * TOPK_SIZE), aligned(16), may_alias));
  typedef TOPK_(bits) words __attribute__((vector_size(sizeof(lanes))));
  typedef int8_t flags __attribute__((vector_size(LINES), aligned(1), may_alias));
  /* As sumac_key32() and sumac_key64(), with the top bit flipped. */
  enum { SPARE = 64 - 8 * sizeof(TOPK_(lane)) };
  const TOPK_(lane) flip = (TOPK_(lane))(run->order->flip >> SPARE);
#if TOPK_IS_FLOAT
  const TOPK_(lane) infinity = (TOPK_(lane))(run->order->infinity >> SPARE);
#endif
  const TOPK_(lane) nan = (TOPK_(lane))(run->order->nan >> SPARE) ^ TOPK_LEAST;
  const TOPK_(lane) skips_nan = -(nan == TOPK_LEAST);
  const int64_t width = run->step, count = run->count * width;
  lanes(*const ladders)[TOPK_(vectors)] = rungs;
  for (int rung = 0; first == 0 && rung < width / LINES * k; rung++) {
    ladders[rung][PLACES] = (lanes){0} - 1;
    ladders[rung][0] = (lanes){0} + TOPK_LEAST;
  }
  const char *x = run->x;
  lanes(*ladder)[TOPK_(vectors)] = ladders;
  for (int64_t at = 0, place = first, row_end = width; at < count; at += LINES, ladder += k) {
    if (at == row_end) {
      ladder = ladders;
      row_end += width;
      place++;
    }
    const lanes top =
        (lanes)(__builtin_convertvector(*(const elements *)(x + at * TOPK_SIZE), words)
                << 8 * (sizeof(TOPK_(lane)) - TOPK_SIZE));
#if TOPK_IS_FLOAT
    const lanes size = top & ~TOPK_LEAST;
    const lanes is_nan = size > infinity;
    const lanes ordered = (size ^ (top < 0)) - (top < 0);
#else
    const lanes is_nan = {0};
    const lanes ordered = top ^ TOPK_LEAST;
#endif
    lanes keys = ((ordered ^ flip) & ~is_nan) | (nan & is_nan);
    lanes dropped = is_nan & skips_nan;
    if (mask)
      dropped |= __builtin_convertvector(*(const flags *)(mask + at), lanes) == 0;
    if (TOPK_SIZE <= 2)
      keys = (keys & ~0xffff) | (TOPK_(lane))(0xffff - place);
    keys = (keys & ~dropped) | (TOPK_LEAST & dropped);
    lanes carried = keys;
    lanes places = dropped | (TOPK_(lane))place;
    SUMAC_ROLLED
    for (int slot = 0; slot < k; slot++) {
      const lanes key = ladder[slot][0];
      const lanes other = ladder[slot][PLACES];
      const lanes yields = TOPK_SIZE <= 2 ? carried > key : (keys > key) | (other < 0);
      ladder[slot][PLACES] = (places & yields) | (other & ~yields);
      ladder[slot][0] = (carried & yields) | (key & ~yields);
      places = (other & yields) | (places & ~yields);
      carried = (key & yields) | (carried & ~yields);
    }
  }
}

static void TOPK_(read_rungs)(const void *rungs, int lines, int k, int32_t *restrict places) {
  const TOPK_(lane)(*rung)[TOPK_(vectors)][TOPK_(lines)] = rungs;
  for (int first = 0; first < lines; first += TOPK_(lines))
    for (int slot = 0; slot < k; slot++, rung++)
      for (int c = 0; c < TOPK_(lines); c++) {
        const int32_t last = (int32_t)(*rung)[TOPK_(vectors) - 1][c];
        places[slot * lines + first + c] = TOPK_SIZE > 2       ? last
                                           : last == INT32_MIN ? -1
                                                               : ~last & 0xffff;
      }
}

TOPK_FOR_ISA(portable, )
#ifdef __x86_64__
TOPK_FOR_ISA(avx2, __attribute__((target(SUMAC_AVX2_FEATURES))))
TOPK_FOR_ISA(avx512, __attribute__((target(SUMAC_AVX512_FEATURES))))
#endif

static const struct sumac_key_search TOPK_NAME[SUMAC_ISAS] = {
    [SUMAC_ISA_PORTABLE] = TOPK_ENTRY(portable),
#ifdef __x86_64__
    [SUMAC_ISA_AVX2] = TOPK_ENTRY(avx2),
    [SUMAC_ISA_AVX512] = TOPK_ENTRY(avx512),
#else
    [SUMAC_ISA_NEON] = TOPK_ENTRY(portable),
#endif
};

#undef TOPK_
#undef TOPK_KEY
#undef TOPK_LEAST
#undef TOPK_NAME
#undef TOPK_SIZE
#undef TOPK_IS_FLOAT
