/* Template: the loops of keys.h for one ISA, and the KEY of KEY_BITS, which it undefines. */
#define LANES (KEYS_VECTOR_BYTES * 8 / KEY_BITS)
/* So few keys are ranked by comparing each with all. */
#define FEW (LANES < 4 ? 8 : 2 * LANES)

/* Compilers do not find the vectors in short loops of a fixed length. */
#define VECTOR KEYS_(vector)
#define VECTOR_KEYS ((int)(sizeof(VECTOR) / sizeof(KEY)))
typedef KEY VECTOR __attribute__((vector_size(LANES > 1 ? KEYS_VECTOR_BYTES : 16),
                                  aligned(sizeof(KEY)), may_alias));

KEYS_TARGET SUMAC_INLINE struct sumac_unranked
KEYS_(make_keys_of)(const struct sumac_question *question, KEY *restrict keys,
                    const void *restrict elements, int count, int size) {
  const KEY negate = (KEY)(question->negate >> (64 - KEY_BITS));
  const KEY bias = (KEY)(question->bias >> (64 - KEY_BITS));
  const KEY last = (KEY)(question->last >> (64 - KEY_BITS));
  KEY nans = 0;
  for (int i = 0; i < count; i++) {
    const KEY bits = (KEY)sumac_read_bits(elements, i, size) << (KEY_BITS - 8 * size);
    keys[i] = (bits ^ (-(bits >> (KEY_BITS - 1)) & negate)) + bias;
    nans += keys[i] > last;
  }
  return (struct sumac_unranked){(int32_t)nans, 0};
}

KEYS_TARGET static struct sumac_unranked KEYS_(make_keys)(const struct sumac_question *question,
                                                          void *to, const void *elements,
                                                          const uint8_t *mask, int count) {
  KEY *restrict keys = to;
  const struct sumac_unranked all =
      KEY_BITS == 64 || question->size == 4
          ? KEYS_(make_keys_of)(question, keys, elements, count, sizeof(KEY))
      : question->size == 2 ? KEYS_(make_keys_of)(question, keys, elements, count, 2)
                            : KEYS_(make_keys_of)(question, keys, elements, count, 1);
  if (!mask)
    return all;
  const KEY last = (KEY)(question->last >> (64 - KEY_BITS));
  KEY nans = 0, masked = 0;
  for (int i = 0; i < count; i++) {
    const KEY is_masked = -(KEY)(mask[i] == 0);
    nans += (keys[i] & ~is_masked) > last;
    masked -= is_masked;
    keys[i] |= is_masked;
  }
  return (struct sumac_unranked){(int32_t)nans, (int32_t)masked};
}

KEYS_TARGET SUMAC_INLINE void KEYS_(order_rows)(KEY *low, KEY *high) {
  for (size_t i = 0; i < SUMAC_NETWORK_ROW_BYTES / sizeof(KEY); i += VECTOR_KEYS) {
    const VECTOR a = *(VECTOR *)(low + i), b = *(VECTOR *)(high + i), rises = (VECTOR)(a < b);
    *(VECTOR *)(low + i) = (a & rises) | (b & ~rises);
    *(VECTOR *)(high + i) = (b & rises) | (a & ~rises);
  }
}

/* Batcher's merge exchange, which takes any number. */
KEYS_TARGET static void KEYS_(sort_columns)(void *keys, int count) {
  KEY(*rows)[SUMAC_NETWORK_ROW_BYTES / sizeof(KEY)] = keys;
  const int top = (1 << sumac_bits_to_number(count)) / 2;
  for (int run = top; run > 0; run /= 2)
    for (int next = top, reach = run, side = 0; reach > 0;
         reach = next - run, next /= 2, side = run)
      /* The rows whose numbers have `side` in the bit of `run`. */
      for (int i = side; i + reach < count; i = (((i | run) + 1) & ~run) | side)
        KEYS_(order_rows)(rows[i], rows[i + reach]);
}

/* Copies the keys that are no more than `span` above `low`, and gives their number. It writes no
 * further than it has read, so `to` may be `from`. */
KEYS_TARGET static int KEYS_(sift)(KEY *to, const KEY *from, int count, KEY low, KEY span) {
  ptrdiff_t kept = 0, i = 0;
  for (; i + LANES <= count; i += LANES)
    kept += SUMAC_PASTE(sift, KEYS_ISA)(to + kept, from + i, low, span, sizeof(KEY));
  SUMAC_ROLLED
  for (; i < count; i++)
    kept += sift_portable(to + kept, from + i, low, span, sizeof(KEY));
  return (int)kept;
}

/* `first` is the rank of the least. */
KEYS_TARGET static void KEYS_(rank_few)(const KEY *keys, int count, int first,
                                        struct sumac_wanted wanted) {
  enum { VECTORS = FEW / VECTOR_KEYS };
  /* The lanes past the end hold other keys, and get ranks that nobody reads. */
  VECTOR below[VECTORS] = {0};
  SUMAC_ROLLED
  for (int other = 0; other < count; other++)
    for (int v = 0; v < VECTORS; v++)
      below[v] -= (VECTOR)(((const VECTOR *)keys)[v] > keys[other]);
  /* Equal keys all go to the first of their places, which leaves the others at 0. */
  KEY sorted[FEW] = {0}, places[FEW];
  memcpy(places, below, sizeof places);
  SUMAC_ROLLED
  for (int i = 0; i < count; i++)
    sorted[places[i]] = keys[i];
  for (int w = 0; w < wanted.count; w++) {
    int rank = wanted.ranks[w] - first;
    while (rank > 0 && sorted[rank] == 0)
      rank--;
    wanted.keys[w] = (uint64_t)sorted[rank] << (64 - KEY_BITS);
  }
}

KEYS_TARGET SUMAC_INLINE KEY KEYS_(middle_of)(const KEY *three) {
  const KEY low = three[0] < three[1] ? three[0] : three[1];
  const KEY high = three[0] < three[1] ? three[1] : three[0];
  const KEY capped = three[2] < high ? three[2] : high;
  return capped > low ? capped : low;
}

/* Steps of the golden section spread the samples evenly, and follow no period of the data. */
KEYS_TARGET SUMAC_INLINE KEY KEYS_(sample_pivot)(const KEY *keys, int count) {
  KEY samples[3], middles[3];
  uint32_t place = 0;
  for (int group = 0; group < 3; group++) {
    for (int i = 0; i < 3; i++)
      samples[i] = keys[(uint64_t)(place += 0x9e3779b9) * (uint32_t)count >> 32];
    middles[group] = KEYS_(middle_of)(samples);
  }
  return KEYS_(middle_of)(middles);
}

/* Keys from `low` to `high`, of which the least has the rank `first`. */
#define PART KEYS_(part)
struct PART {
  KEY *keys, *spare;
  int count, first;
  KEY low, high;
  /* Once so many samples have not done, pivots halve the range of keys, which bounds the time. */
  int patience;
  struct sumac_wanted wanted;
};

/* Makes `upper` the keys above the pivot, and puts those of `lower` behind them. */
KEYS_TARGET SUMAC_INLINE void KEYS_(take_upper)(struct PART *upper, struct PART *lower, KEY pivot) {
  const int above = pivot < upper->high
                        ? KEYS_(sift)(upper->keys, upper->keys, upper->count, pivot + 1, ~pivot - 1)
                        : 0;
  if (lower->wanted.count > 0)
    lower->keys = memcpy(upper->keys + above, upper->spare, (size_t)lower->count * sizeof(KEY));
  upper->first += upper->count - above;
  upper->count = above;
  upper->low = pivot + 1;
  const struct sumac_wanted all = upper->wanted;
  int done = lower->wanted.count;
  for (; done < all.count && all.ranks[done] < upper->first; done++)
    all.keys[done] = (uint64_t)pivot << (64 - KEY_BITS);
  upper->wanted = (struct sumac_wanted){all.ranks + done, all.keys + done, all.count - done};
}

KEYS_TARGET static void KEYS_(partition)(struct PART part) {
  while (part.wanted.count > 0 && part.count > FEW) {
    const KEY pivot = part.patience-- > 0 ? KEYS_(sample_pivot)(part.keys, part.count)
                                          : part.low + (part.high - part.low) / 2;
    struct PART lower = part;
    lower.high = pivot - 1;
    lower.count =
        pivot > part.low ? KEYS_(sift)(part.spare, part.keys, part.count, 0, pivot - 1) : 0;
    lower.wanted.count = 0;
    while (lower.wanted.count < part.wanted.count &&
           part.wanted.ranks[lower.wanted.count] < part.first + lower.count)
      lower.wanted.count++;
    if (lower.wanted.count == part.wanted.count) {
      lower.keys = part.spare;
      lower.spare = part.keys;
      part = lower;
      continue;
    }
    KEYS_(take_upper)(&part, &lower, pivot);
    /* Only the side with fewer ranks takes stack. */
    if (lower.wanted.count > part.wanted.count) {
      KEYS_(partition)(part);
      part = lower;
    } else if (lower.wanted.count > 0) {
      KEYS_(partition)(lower);
    }
  }
  if (part.wanted.count > 0)
    KEYS_(rank_few)(part.keys, part.count, part.first, part.wanted);
}

KEYS_TARGET static void KEYS_(find_ranks)(void *keys, void *spare, int count,
                                          struct sumac_wanted wanted) {
  const int patience = sumac_bits_to_number(count) * 3 / 2;
  KEYS_(partition)((struct PART){keys, spare, count, 0, 0, (KEY)-1, patience, wanted});
}

/* Counts the keys of one window. Additions to one bin would wait for each other, so the keys of a
 * bin that is common among the first few are counted by sifting them out. */
KEYS_TARGET static void KEYS_(count_digits)(KEY *keys, int count, KEY low, int shift,
                                            uint64_t *bins) {
  enum { PROBED = 32, COMMON = 6 };
  for (bool pays = true; pays && count >= PROBED;) {
    const KEY width = (KEY)1 << shift, start = keys[0] & -width;
    KEY alike = 0;
    for (int i = 0; i < PROBED; i++)
      alike += keys[i] - start < width;
    if (alike < COMMON)
      break;
    const int others = KEYS_(sift)(keys, keys, count, start + width, ~width);
    bins[(start - low) >> shift] += (uint64_t)(count - others);
    pays = (count - others) * PROBED >= count * COMMON;
    count = others;
  }
#pragma GCC unroll 4
  for (int i = 0; i < count; i++)
    bins[(keys[i] - low) >> shift]++;
}

KEYS_TARGET static void KEYS_(note_candidates)(const struct sumac_counting *counting,
                                               const KEY *keys, int count) {
  KEY ones = 0, zeros = 0;
  for (int i = 0; KEY_BITS == 64 && i < count; i++) {
    ones |= keys[i];
    zeros |= ~keys[i];
  }
  counting->census->ones |= ones;
  counting->census->zeros |= zeros;
  if (counting->search->phase != SUMAC_LISTING)
    return;
  const uint32_t at =
      __atomic_fetch_add(&counting->search->listed, (uint32_t)count, __ATOMIC_RELAXED);
  if ((uint64_t)at + (uint32_t)count <= counting->list_room)
    memcpy((KEY *)counting->list + at, keys, (size_t)count * sizeof(KEY));
}

/* Sifts out the keys of the windows from `first` up to `end`, and then those of each half. */
KEYS_TARGET static void KEYS_(count_windows)(const struct sumac_counting *counting, KEY *keys,
                                             const KEY *from, int count, int first, int end) {
  struct sumac_search *search = counting->search;
  const KEY low = (KEY)(sumac_windows_of(search)[first] >> (64 - KEY_BITS));
  const KEY high = (KEY)((sumac_windows_of(search)[end - 1] | UINT64_MAX >> search->known_bits) >>
                         (64 - KEY_BITS));
  if (search->phase != SUMAC_FRESH)
    count = KEYS_(sift)(keys, from, count, low, high - low);
  if (count == 0)
    return;
  if (end - first > 1) {
    const int middle = (first + end) / 2;
    KEY *next = keys + SUMAC_COUNTED_BYTES / sizeof(KEY);
    KEYS_(count_windows)(counting, next, keys, count, first, middle);
    KEYS_(count_windows)(counting, keys, keys, count, middle, end);
    return;
  }
  KEYS_(note_candidates)(counting, keys, count);
  KEYS_(count_digits)(keys, count, low, KEY_BITS - search->known_bits - search->digit_bits,
                      (uint64_t *)(counting->census + 1) + (first << search->digit_bits));
}

KEYS_TARGET static void KEYS_(count)(const struct sumac_counting *counting, void *keys, int count) {
  KEYS_(count_windows)(counting, keys, keys, count, 0, counting->search->windows);
}

static const struct sumac_key_loops KEYS_(loops) = {KEYS_(make_keys), KEYS_(sort_columns),
                                                    KEYS_(find_ranks), KEYS_(count)};

#undef LANES
#undef FEW
#undef PART
#undef VECTOR
#undef VECTOR_KEYS
#undef KEY
#undef KEY_BITS
