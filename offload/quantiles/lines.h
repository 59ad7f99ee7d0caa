/* Quantile kernels: reading a line's elements as keys, a batch at a time. A reader gives a bit for
 * each key of the batch that is there and not masked. */

enum {
  KEY_BITS = QUANTILE_KEY_BITS,
  MOST_KEYS = 1 << SUMAC_SORTED_KEYS_LOG,
  FEW = 1 << SUMAC_FEWER_SORTED_KEYS_LOG,
  /* A thread has 64 bytes of keys on their way at once. */
  VECTORS = 4,
  VECTOR_KEYS = SUMAC_VECTOR_BYTES / sizeof(key),
  BATCH = VECTORS * VECTOR_KEYS
};

SUMAC_INLINE key top_of(uint64_t word) { return (key)(word >> (64 - KEY_BITS)); }

struct line {
  const char *x, *mask;
  uint32_t length;
  int size;
  key negate, bias;
};

SUMAC_INLINE struct line line_at(const struct sumac_quantile_layout *layout, const char *x,
                                 const uint8_t *mask, uint32_t number) {
  const struct sumac_question *question = &layout->question;
  const int size = KEY_BITS == 64 ? 8 : question->size;
  return (struct line){x + sumac_offset_on(&layout->x_lines, number) * size,
                       mask ? (const char *)mask +
                                  sumac_offset_on(&layout->mask_lines, number) * layout->mask_size
                            : NULL,
                       layout->length,
                       size,
                       top_of(question->negate),
                       top_of(question->bias)};
}

SUMAC_INLINE void make_keys(key *keys, int count, const struct line *line) {
  SUMAC_UNROLL
  for (int k = 0; k < count; k++)
    keys[k] = (keys[k] ^ (-(keys[k] >> (KEY_BITS - 1)) & line->negate)) + line->bias;
}

/* The places first, first + 2^step_log and so on, of which `present` are within a line. A reader
 * takes the last of those again for the others. */
struct stride {
  uint32_t first;
  int step_log, present;
};

/* At most `count` places below `end`, which `first` is. */
SUMAC_INLINE struct stride stride_of(uint32_t first, int step_log, int count, uint32_t end) {
  return (struct stride){first, step_log,
                         (int)sumac_clamp(count, (int)((end - 1 - first) >> step_log) + 1)};
}

SUMAC_INLINE uint32_t place_of(struct stride stride, int k) {
  return stride.first + (sumac_clamp(k, stride.present - 1) << stride.step_log);
}

/* Only a flag can be wider than a key, and it stays zero or not. */
SUMAC_INLINE key read_word(const char *at, int size) {
  const uint64_t bits = sumac_read_bits(at, 0, size);
  return (key)(KEY_BITS == 32 ? bits | bits >> 32 : bits);
}

SUMAC_INLINE void read_evenly(key *words, int count, const char *array, int64_t step, int size,
                              struct stride stride) {
  const char *first = array + stride.first * step * size;
  const int64_t bytes = sumac_opaque_step(step * (size << stride.step_log));
  /* Or else the places of the mask and of every size would be found ahead, and held in registers.
   */
  const int last = sumac_opaque_word(stride.present - 1);
  SUMAC_UNROLL
  for (int k = 0; k < count; k++)
    words[k] = read_word(first + sumac_clamp(k, last) * bytes, size);
}

SUMAC_INLINE void read_few(key *words, const char *array, const int64_t *offsets, int size) {
  SUMAC_UNROLL
  for (int k = 0; k < FEW; k++)
    words[k] = read_word(array + offsets[k] * size, size);
}

/* A few at a time, since all their offsets at once would not fit the registers. */
SUMAC_INLINE void read_round_turns(key *words, int count, const char *array,
                                   const struct sumac_path *path, int size, struct stride stride) {
  SUMAC_UNROLL
  for (int done = 0; done < count; done += FEW) {
    uint32_t places[FEW];
    int64_t offsets[FEW];
    stride.present = sumac_opaque_word(stride.present);
    SUMAC_UNROLL
    for (int k = 0; k < FEW; k++)
      places[k] = place_of(stride, done + k);
    sumac_follow_path(offsets, path, places, FEW, false);
    if (size == 4)
      read_few(words + done, array, offsets, 4);
    else if (size == 8)
      read_few(words + done, array, offsets, 8);
    else if (size == 2)
      read_few(words + done, array, offsets, 2);
    else
      read_few(words + done, array, offsets, 1);
  }
}

SUMAC_INLINE void read_words(key *words, int count, const char *array,
                             const struct sumac_path *path, int size, struct stride stride) {
  __builtin_assume(size == 1 || size == 2 || size == 4 || size == 8);
  if (path->turn_count)
    read_round_turns(words, count, array, path, size, stride);
  else if (size == 4)
    read_evenly(words, count, array, path->step, 4, stride);
  else if (size == 8)
    read_evenly(words, count, array, path->step, 8, stride);
  else if (size == 2)
    read_evenly(words, count, array, path->step, 2, stride);
  else
    read_evenly(words, count, array, path->step, 1, stride);
}

/* Any line, from an element that it has. */
SUMAC_INLINE uint32_t read_scattered(key *keys, int count,
                                     const struct sumac_quantile_layout *layout,
                                     const struct line *line, uint32_t first, int step_log) {
  const struct stride stride = stride_of(first, step_log, count, line->length);
  uint32_t present = sumac_first_bits(stride.present);
  if (line->mask) {
    read_words(keys, count, line->mask, &layout->mask, layout->mask_size, stride);
    SUMAC_UNROLL
    for (int k = 0; k < count; k++)
      present &= keys[k] ? UINT32_MAX : ~(1U << k);
  }
  __builtin_assume(line->size <= (int)sizeof(key));
  read_words(keys, count, line->x, &layout->x, line->size, stride);
  SUMAC_UNROLL
  for (int k = 0; k < count; k++)
    keys[k] *= (key)1 << (KEY_BITS - 8 * line->size);
  make_keys(keys, count, line);
  return present;
}

/* The part of a plain line that is whole groups of VECTOR_KEYS elements, each aligned to its size.
 */
struct body {
  uint32_t lead, groups;
};

SUMAC_INLINE struct body body_of(const struct line *line) {
  const uint32_t ahead = (uint32_t)-(uintptr_t)line->x >> __builtin_ctz((uint32_t)line->size);
  const uint32_t lead = __builtin_elementwise_min(ahead % VECTOR_KEYS, line->length);
  return (struct body){lead, (line->length - lead) / VECTOR_KEYS};
}

SUMAC_INLINE void read_narrow_groups(key *keys, const char *x, struct stride stride, int size) {
  SUMAC_UNROLL
  for (int v = 0; v < VECTORS; v++) {
    const uint64_t bits = sumac_read_bits(x, place_of(stride, v), VECTOR_KEYS * size);
    SUMAC_UNROLL
    for (int k = 0; k < VECTOR_KEYS; k++)
      keys[v * VECTOR_KEYS + k] = (key)(bits >> 8 * size * k) << (KEY_BITS - 8 * size);
  }
}

/* From a group that the body has. */
SUMAC_INLINE uint32_t read_groups(key *keys, const struct line *line, struct body body,
                                  uint32_t first, int step_log) {
  const char *x = line->x + body.lead * (uint32_t)line->size;
  const struct stride stride = stride_of(first, step_log, VECTORS, body.groups);
  if (KEY_BITS == 64 || line->size == 4) {
    SUMAC_UNROLL
    for (int v = 0; v < VECTORS; v++)
      sumac_load_vector(keys + v * VECTOR_KEYS,
                        x + (size_t)place_of(stride, v) * SUMAC_VECTOR_BYTES);
  } else if (line->size == 2) {
    read_narrow_groups(keys, x, stride, 2);
  } else {
    read_narrow_groups(keys, x, stride, 1);
  }
  make_keys(keys, BATCH, line);
  return sumac_first_bits(stride.present * VECTOR_KEYS);
}

/* One of the few elements before and behind the body. */
SUMAC_INLINE key read_end(const struct line *line, struct body body, uint32_t number) {
  const int64_t position = number + (number < body.lead ? 0 : body.groups * VECTOR_KEYS);
  key found = (key)sumac_read_bits(line->x, position, line->size) << (KEY_BITS - 8 * line->size);
  make_keys(&found, 1, line);
  return found;
}
