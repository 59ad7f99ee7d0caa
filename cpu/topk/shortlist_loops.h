/* Template: the kernels of a shortlist whose keys have KEY_BITS, which is undefined at the end. */
#define KEY_(name) SUMAC_PASTE(name, KEY_BITS)
#define KEY SUMAC_JOIN(SUMAC_JOIN(int, KEY_BITS), _t)
#define UNSIGNED_KEY SUMAC_JOIN(SUMAC_JOIN(uint, KEY_BITS), _t)
#define LEAST SUMAC_JOIN(SUMAC_JOIN(INT, KEY_BITS), _MIN)
#define GREATEST SUMAC_JOIN(SUMAC_JOIN(INT, KEY_BITS), _MAX)
#define KEYS KEY_(keys)
#define LANES (VECTOR_BYTES / (int)sizeof(KEY))

typedef KEY KEYS __attribute__((vector_size(VECTOR_BYTES), aligned(2), may_alias));

/* Gives the padded count. */
SUMAC_INLINE int KEY_(pad)(KEY *keys, int count) {
  for (int i = 0; i < PADDED; i += LANES)
    *(KEYS *)(keys + count + i) = (KEYS){0} + LEAST;
  return (count + PADDED - 1) & -PADDED;
}

/* In the order of sumac_key64(). Only a NaN that is skipped is the least float. */
SUMAC_INLINE void KEY_(convert)(KEY *restrict keys, const struct sumac_key_run *run, int size,
                                bool is_float) {
  const struct sumac_key_order *order = run->order;
  const KEY flip = (KEY)(order->flip >> (64 - 8 * size));
  const KEY infinity = (KEY)(order->infinity >> (64 - KEY_BITS));
  const KEY nan = (KEY)((KEY)(order->nan >> (64 - KEY_BITS) | (order->nan != 0)) ^ LEAST);
  const void *x = run->x;
  const int count = run->count;
  SUMAC_COLUMN_LOOP
  for (int i = 0; i < count; i++) {
    const KEY bits = (KEY)sumac_read_bits(x, i, size);
    const KEY magnitude = bits & GREATEST;
    const KEY key = (KEY)((!is_float ? bits ^ LEAST : bits < 0 ? -magnitude : magnitude) ^ flip);
    keys[i] = is_float && magnitude > infinity ? nan : key;
  }
}

SUMAC_INLINE int KEY_(count_above)(const KEY *keys, int padded, KEY bar) {
  KEYS above = {0};
  SUMAC_ROLLED
  for (int i = 0; i < padded; i += 2 * LANES)
    above -= (*(const KEYS *)(keys + i) > bar) + (*(const KEYS *)(keys + i + LANES) > bar);
  KEY count = 0;
  for (int lane = 0; lane < LANES; lane++)
    count = (KEY)(count + above[lane]);
  return (int)count;
}

/* A key that from k to `most` keys reach, or else the k-th greatest. */
SUMAC_INLINE KEY KEY_(find_floor)(const KEY *keys, int padded, int k, int most) {
  /* The least key would only lengthen the search, so it wraps round. */
  KEY below = GREATEST, high = LEAST;
  SUMAC_COLUMN_LOOP
  for (int i = 0; i < padded; i++) {
    const KEY before = (KEY)((UNSIGNED_KEY)keys[i] - 1);
    below = before < below ? before : below;
    high = keys[i] > high ? keys[i] : high;
  }
  int reached = KEY_(count_above)(keys, padded, below);
  if (reached < k)
    return LEAST;
  KEY low = (KEY)(below + 1);
  while (low < high && reached > most) {
    const KEY middle =
        (KEY)(low + (KEY)((UNSIGNED_KEY)((UNSIGNED_KEY)high - (UNSIGNED_KEY)low) / 2));
    const int above = KEY_(count_above)(keys, padded, middle);
    const KEY enough = (KEY) - (above >= k);
    low ^= (KEY)((low ^ (middle + 1)) & enough);
    high ^= (KEY)((high ^ middle) & ~enough);
    reached ^= (reached ^ above) & (int)enough;
  }
  return low;
}

/* A key that k of a chunk's reach, and few more. It is searched for among the maxima of groups, so
 * many that the best seldom share one. */
SUMAC_INLINE KEY KEY_(estimate_floor)(const KEY *keys, int padded, int k, KEY *restrict maxima) {
  const int groups = (4 * k + PADDED - 1) & -PADDED;
  if (padded <= 2 * groups)
    return KEY_(find_floor)(keys, padded, k, k + k / 8 + 2);
  for (int group = 0; group < groups; group += 2 * LANES) {
    KEY best[2 * LANES];
    memcpy(best, keys + group, sizeof best);
    SUMAC_ROLLED
    for (int i = group + groups; i < padded; i += groups)
      for (int lane = 0; lane < 2 * LANES; lane++)
        best[lane] = keys[i + lane] > best[lane] ? keys[i + lane] : best[lane];
    memcpy(maxima + group, best, sizeof best);
  }
  return KEY_(find_floor)(maxima, groups, k, k + 2);
}

/* Marks the elements that count, and whose keys reach the floor. */
SUMAC_INLINE void KEY_(mark)(struct sumac_marks *marks, const KEY *keys, const uint8_t *mask,
                             int count, KEY floor, uint8_t *restrict flags) {
  marks->count = (count + 63) & -64;
  SUMAC_COLUMN_LOOP
  for (int i = 0; i < (count + PADDED - 1) / PADDED * PADDED; i++)
    flags[i] = keys[i] >= floor ? UINT8_MAX : 0;
  if (mask && floor == LEAST)
    memcpy(flags, mask, (size_t)count);
  memset(flags + count, 0, 64);
  sumac_cpu_select_kernels(sumac_cpu_isa)
      ->mark(marks, (struct sumac_line){(char *)flags, 1, 1}, (struct sumac_line){0});
}

/* Drops all but a few more than the k best, keeping their order. Gives how many are left. */
SUMAC_INLINE int KEY_(prune)(KEY *keys, int32_t *places, int count, int k, KEY *floor) {
  const int padded = KEY_(pad)(keys, count);
  const int most = sumac_shortlist_length(k);
  const KEY last = KEY_(find_floor)(keys, padded, k, most);
  int ties = most - KEY_(count_above)(keys, padded, last);
  int kept = 0;
  SUMAC_ROLLED
  for (int i = 0; i < count; i++) {
    const KEY key = keys[i];
    keys[kept] = key;
    places[kept] = places[i];
    ties -= key == last;
    kept += (key > last) | ((key == last) & (ties >= 0));
  }
  *floor = last;
  return kept;
}

SUMAC_INLINE void KEY_(extend)(struct sumac_shortlist *list, int k, const struct sumac_key_run *run,
                               const uint8_t *mask, int first, struct sumac_shortlist_room *room) {
  KEY *chunk = (KEY *)room->chunk, *keys = (KEY *)room->keys;
  const int count = run->count, most = sumac_shortlist_length(k);
  const bool is_float = run->order->infinity != 0;
  const bool is_full = list->count >= k;
  if (is_full && list->floor == GREATEST)
    return;
  if (is_float)
    KEY_(convert)(chunk, run, sizeof(KEY), true);
  else if (KEY_BITS == 16 && run->order->size == 1)
    KEY_(convert)(chunk, run, 1, false);
  else
    KEY_(convert)(chunk, run, sizeof(KEY), false);
  SUMAC_COLUMN_LOOP
  for (int i = 0; mask && i < count; i++)
    chunk[i] = (KEY)(((chunk[i] ^ LEAST) & -(KEY)(mask[i] != 0)) ^ LEAST);
  const int padded = KEY_(pad)(chunk, count);

  /* A later element loses a tie. */
  struct sumac_marks marks;
  KEY floor = is_full ? (KEY)list->floor : LEAST;
  KEY least = (KEY)(floor + (is_full || is_float));
  if (is_full)
    KEY_(mark)(&marks, chunk, mask, count, least, room->flags);
  if (!is_full || marks.selected > 2 * most) {
    const KEY own = count > most ? KEY_(estimate_floor)(chunk, padded, k, keys) : LEAST;
    floor = own > floor ? own : floor;
    least = own > least ? own : least;
    KEY_(mark)(&marks, chunk, mask, count, least, room->flags);
  }
  list->floor = floor;
  if (marks.selected == 0)
    return;

  const bool overflows = list->count + marks.selected > 2 * most;
  int32_t *places = overflows ? room->places : list->places;
  if (overflows) {
    memcpy(keys, list->keys, (size_t)list->count * sizeof *keys);
    memcpy(places, list->places, (size_t)list->count * sizeof *places);
  } else {
    keys = list->keys;
  }
  sumac_cpu_select_kernels(sumac_cpu_isa)
      ->number(&marks, (struct sumac_line){(char *)(places + list->count), 1, sizeof *places},
               first);
  const int end = list->count + marks.selected;
  SUMAC_ROLLED
  for (int i = list->count; i < end; i++)
    keys[i] = chunk[places[i] - first];
  list->count = end;
  if (!overflows)
    return;
  list->count = KEY_(prune)(keys, places, end, k, &floor);
  list->floor = floor;
  memcpy(list->keys, keys, (size_t)list->count * sizeof *keys);
  memcpy(list->places, places, (size_t)list->count * sizeof *places);
}

/* A key's rank is the number of greater keys, and of equal ones before it. Counting them takes the
 * square of the length, but has no branch and fills the vectors. */
SUMAC_INLINE void KEY_(sort)(struct sumac_shortlist *list, int k,
                             struct sumac_shortlist_room *room) {
  KEY *keys = (KEY *)room->keys, *ranks = (KEY *)room->chunk;
  int count = list->count;
  memcpy(keys, list->keys, (size_t)count * sizeof *keys);
  memcpy(room->places, list->places, (size_t)count * sizeof *room->places);
  KEY floor;
  if (count > sumac_shortlist_length(k) + PADDED)
    count = KEY_(prune)(keys, room->places, count, k, &floor);
  KEY_(pad)(keys, count);
  for (int i = 0; i < count; i += 2 * LANES) {
    const KEYS front = *(KEYS *)(keys + i), back = *(KEYS *)(keys + i + LANES);
    KEYS ahead_of_front = {0}, ahead_of_back = {0};
    SUMAC_ROLLED
    for (int j = 0; j < count; j += 2) {
      ahead_of_front -= (keys[j] > front) + (keys[j + 1] > front);
      ahead_of_back -= (keys[j] > back) + (keys[j + 1] > back);
    }
    *(KEYS *)(ranks + i) = ahead_of_front;
    *(KEYS *)(ranks + i + LANES) = ahead_of_back;
  }
  uint16_t *ties = (uint16_t *)(keys + count + PADDED);
  memset(ties, 0, (size_t)count * sizeof *ties);
  SUMAC_ROLLED
  for (int i = 0; i < count; i++)
    list->places[ranks[i] + ties[ranks[i]]++] = room->places[i];
  for (int slot = count; slot < k; slot++)
    list->places[slot] = -1;
}

static void KEY_(extend_portable)(struct sumac_shortlist *list, int k,
                                  const struct sumac_key_run *run, const uint8_t *mask, int first,
                                  struct sumac_shortlist_room *room) {
  KEY_(extend)(list, k, run, mask, first, room);
}

static void KEY_(sort_portable)(struct sumac_shortlist *list, int k,
                                struct sumac_shortlist_room *room) {
  KEY_(sort)(list, k, room);
}

#ifdef WIDE_TARGET
WIDE_TARGET static void KEY_(extend_wide)(struct sumac_shortlist *list, int k,
                                          const struct sumac_key_run *run, const uint8_t *mask,
                                          int first, struct sumac_shortlist_room *room) {
  KEY_(extend)(list, k, run, mask, first, room);
}

WIDE_TARGET static void KEY_(sort_wide)(struct sumac_shortlist *list, int k,
                                        struct sumac_shortlist_room *room) {
  KEY_(sort)(list, k, room);
}
#endif

static const struct sumac_shortlist_kernels KEY_(kernels)[2] = {
    {KEY_(extend_portable), KEY_(sort_portable)},
#ifdef WIDE_TARGET
    {KEY_(extend_wide), KEY_(sort_wide)}
#endif
};

#undef KEY_BITS
#undef KEY_
#undef KEY
#undef UNSIGNED_KEY
#undef LEAST
#undef GREATEST
#undef KEYS
#undef LANES
