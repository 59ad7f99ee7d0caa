/* Template: the selection kernels of one ISA. Parameters, undefined at the end:
 *
 *   SELECT_ISA       the suffix of the names
 *   SELECT_TARGET    the target attribute
 *   SELECT_SHUFFLES  1 if the ISA can shuffle by a run-time order; it needs the last two below
 *
 * The includer defines, with that suffix:
 *   top_bits(bytes)                    a bit for each of 64 bytes that are 0 or 0xff
 *   shuffle(to, from, size, order)     to[i] = from[byte i of order], for 8 elements
 *   count_up(to, first, size, order)   to[i] = first + byte i of order, likewise */
#define SELECT_(name) SUMAC_PASTE(name, SELECT_ISA)

/* Whole words of adjacent integers, whose size is a constant. */
SELECT_TARGET SUMAC_INLINE void SELECT_(mark_words)(uint64_t *words, int count, const char *mask,
                                                    const char *other, int size) {
  static const uint64_t zeros[64];
  for (int word = 0; word < count; word++) {
    const char *left = mask + word * 64 * size;
    const char *right = other ? other + word * 64 * size : (const char *)zeros;
    uint8_t differ[64];
    for (int i = 0; i < 64; i++)
      differ[i] = sumac_read_bits(left, i, size) != sumac_read_bits(right, i, size) ? 0xff : 0;
    words[word] = SELECT_(top_bits)(differ);
  }
}

SELECT_TARGET SUMAC_INLINE void SELECT_(mark_sized)(struct sumac_marks *marks,
                                                    struct sumac_line mask, struct sumac_line other,
                                                    int size) {
  const int count = marks->count;
  int word = mask.step == 1 && (!other.data || other.step == 1) ? count / 64 : 0;
  SELECT_(mark_words)(marks->words, word, mask.data, other.data, size);
  for (; word * 64 < count; word++) {
    uint64_t bits = 0;
    SUMAC_ROLLED
    for (int64_t i = word * 64; i < sumac_lesser(count, word * 64 + 64); i++) {
      const uint64_t unset = other.data ? sumac_read_bits(other.data, i * other.step, size) : 0;
      bits |= (uint64_t)(sumac_read_bits(mask.data, i * mask.step, size) != unset) << (i & 63);
    }
    marks->words[word] = bits;
  }
}

SELECT_TARGET static void SELECT_(mark)(struct sumac_marks *marks, struct sumac_line mask,
                                        struct sumac_line other) {
  if (mask.size == 1)
    SELECT_(mark_sized)(marks, mask, other, 1);
  else if (mask.size == 2)
    SELECT_(mark_sized)(marks, mask, other, 2);
  else if (mask.size == 4)
    SELECT_(mark_sized)(marks, mask, other, 4);
  else
    SELECT_(mark_sized)(marks, mask, other, 8);
  int selected = 0;
  SUMAC_ROLLED
  for (int word = 0; word * 64 < marks->count; word++)
    selected += __builtin_popcountll(marks->words[word]);
  marks->selected = selected;
}

/* Writes the marked elements of `from`, or if `numbers` their positions. Eight elements are stored
 * at once only while at least eight are still to come, so nothing lands behind the last. */
SELECT_TARGET SUMAC_INLINE void SELECT_(write)(const struct sumac_marks *marks,
                                               struct sumac_line to, struct sumac_line from,
                                               int64_t first, int64_t size, bool numbers,
                                               bool fits_vectors __attribute__((unused))) {
  const int selected = marks->selected;
  int64_t written = 0;
  int64_t at = 0;
#if SELECT_SHUFFLES
  if (fits_vectors && to.step == 1 && from.step == 1 && selected * SPARSE >= marks->count) {
    const uint8_t *groups = (const uint8_t *)marks->words;
    for (; written + 8 <= selected; at += 8) {
      const uint8_t group = groups[at / 8];
      if (!numbers)
        __builtin_prefetch(from.data + at * size + AHEAD_BYTES);
      if (numbers)
        SELECT_(count_up)(to.data + written * size, first + at, size, orders[group]);
      else
        SELECT_(shuffle)(to.data + written * size, from.data + at * size, size, orders[group]);
      written += __builtin_popcount(group);
    }
  }
#endif
  /* Listed first, so that no mispredicted branch comes between one cache miss and the next. */
  enum { AT_ONCE = 1024, UNTESTED = 4 };
  uint16_t list[AT_ONCE + 64];
  while (written < selected) {
    int listed = 0;
    for (; listed < sumac_lesser(AT_ONCE, selected - written); at = (at | 63) + 1) {
      uint64_t bits = marks->words[at / 64] >> (at & 63);
      uint16_t *next = list + listed;
      listed += __builtin_popcountll(bits);
      /* A few entries too many cost less than a test of whether there are more. */
      do {
        for (int i = 0; i < UNTESTED; i++, bits &= bits - 1)
          *next++ = (uint16_t)(at + __builtin_ctzll(bits | UINT64_C(1) << 63));
      } while (bits);
    }
    SUMAC_ROLLED
    for (int i = 0; i < listed; i++, written++) {
      char *slot = to.data + written * to.step * size;
      if (numbers)
        sumac_write_integer(slot, (int)size, (uint64_t)(first + list[i]));
      else
        memcpy(slot, from.data + list[i] * from.step * size, (size_t)size);
    }
  }
}

SELECT_TARGET static void SELECT_(pack)(const struct sumac_marks *marks, struct sumac_line to,
                                        struct sumac_line from) {
  if (to.size == 1)
    SELECT_(write)(marks, to, from, 0, 1, false, true);
  else if (to.size == 2)
    SELECT_(write)(marks, to, from, 0, 2, false, true);
  else if (to.size == 4)
    SELECT_(write)(marks, to, from, 0, 4, false, true);
  else if (to.size == 8)
    SELECT_(write)(marks, to, from, 0, 8, false, true);
  else if (to.size == 16)
    SELECT_(write)(marks, to, from, 0, 16, false, false);
  else
    SELECT_(write)(marks, to, from, 0, to.size, false, false);
}

SELECT_TARGET static void SELECT_(number)(const struct sumac_marks *marks, struct sumac_line to,
                                          int64_t first) {
  const struct sumac_line none = {.step = 1};
  if (to.size == 4)
    SELECT_(write)(marks, to, none, first, 4, true, true);
  else
    SELECT_(write)(marks, to, none, first, 8, true, true);
}

static const struct sumac_select_kernels SELECT_(kernels) = {SELECT_(mark), SELECT_(pack),
                                                             SELECT_(number)};

#undef SELECT_
#undef SELECT_ISA
#undef SELECT_TARGET
#undef SELECT_SHUFFLES
