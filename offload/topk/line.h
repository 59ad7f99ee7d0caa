/* Top-k kernels: reading a line as ranks, and writing its results. */
#if TOPK_KEY_BITS == 32
typedef uint32_t key;
typedef uint64_t rank;
#define key_of sumac_key32
#else
typedef uint64_t key;
typedef __uint128_t rank;
#define key_of sumac_key64
#endif

/* Loads that a thread has in flight. */
enum { BATCH = 4 };

/* A position counts the elements in the order of the plan. A slot is a position plus `lead`, so
 * that the slots of a vector begin at an aligned address. */
struct line {
  const struct sumac_topk_layout *layout;
  struct sumac_key_order order;
  const char *x, *mask;
  int64_t step; /* of a plain line */
  uint32_t length, lead;
  int items_log;
};

SUMAC_INLINE struct sumac_cursor seek_line(const struct sumac_launch *launch, int64_t number) {
  const struct sumac_topk_layout *layout = launch->arguments;
  return sumac_seek((struct sumac_cursor){{0}}, &layout->kept, 0, launch->first + number);
}

SUMAC_INLINE struct line open_line(const struct sumac_launch *launch, int64_t number) {
  const struct sumac_topk_layout *layout = launch->arguments;
  const struct sumac_cursor first = seek_line(launch, number);
  struct line line = {.layout = layout,
                      .order = layout->order,
                      .step = layout->reduced.axes[0].step.at[SUMAC_X],
                      .length = (uint32_t)layout->reduced.count,
                      .items_log = TOPK_PLAIN ? layout->items_log : 0};
  if (TOPK_PLAIN && TOPK_KEY_BITS == 64)
    line.order.size = 8;
  line.x = (const char *)launch->input[SUMAC_X] + first.at[SUMAC_X] * line.order.size;
  if (!TOPK_PLAIN && launch->mask)
    line.mask = (const char *)launch->mask + first.at[SUMAC_MASK] * layout->mask_size;
  line.lead = (uint32_t)((uintptr_t)line.x % SUMAC_VECTOR_BYTES) << line.items_log >> 4;
  return line;
}

SUMAC_INLINE void read_batch_of(key *bits, const char *array, const int64_t *offsets, int size) {
  SUMAC_UNROLL
  for (int i = 0; i < BATCH; i++)
    bits[i] = (key)sumac_read_bits(array, offsets[i], size);
}

/* Branches before the loads, and not between them. Masks of 8 bytes are folded to fit a key. */
SUMAC_INLINE void read_batch(key *bits, const char *array, const int64_t *offsets, int size) {
  if (size == 1) {
    read_batch_of(bits, array, offsets, 1);
  } else if (size == 2) {
    read_batch_of(bits, array, offsets, 2);
  } else if (size == 4) {
    read_batch_of(bits, array, offsets, 4);
  } else {
    SUMAC_UNROLL
    for (int i = 0; i < BATCH; i++) {
      const uint64_t word = sumac_read_bits(array, offsets[i], 8);
      bits[i] = (key)(word | word >> (64 - TOPK_KEY_BITS));
    }
  }
}

/* The ranks of a batch of positions: 0 for one that is past the end, or left out. */
SUMAC_INLINE void read_ranks(rank *ranks, const struct line *line, const uint32_t *positions) {
  const int axes = TOPK_PLAIN ? 0 : (int)line->layout->reduced.rank;
  int64_t x_at[BATCH] = {0}, mask_at[BATCH] = {0};
  key indices[BATCH] = {0};
  uint32_t rest[BATCH];
  SUMAC_UNROLL
  for (int i = 0; i < BATCH; i++) {
    rest[i] = positions[i] < line->length ? positions[i] : 0;
    if (TOPK_PLAIN) {
      x_at[i] = rest[i] * line->step;
      indices[i] = positions[i];
    }
  }
  SUMAC_ROLLED
  for (int a = 0; a < axes; a++) {
    const struct sumac_axis *axis = &line->layout->reduced.axes[a];
    const struct sumac_divisor divisor = axis->divisor;
    SUMAC_UNROLL
    for (int i = 0; i < BATCH; i++) {
      uint32_t coordinate = rest[i];
      if (a + 1 < axes) {
        rest[i] = (uint32_t)sumac_divide(coordinate, divisor);
        coordinate -= rest[i] * (uint32_t)axis->extent;
      }
      x_at[i] += coordinate * axis->step.at[SUMAC_X];
      mask_at[i] += coordinate * axis->step.at[SUMAC_MASK];
      indices[i] += coordinate * (key)axis->step.at[SUMAC_INDEX];
    }
  }

  const int size = (int)line->order.size;
  const bool is_float = line->order.infinity != 0;
  key bits[BATCH], flags[BATCH] = {1, 1, 1, 1};
  read_batch(bits, line->x, x_at, size);
  if (line->mask)
    read_batch(flags, line->mask, mask_at, line->layout->mask_size);
  SUMAC_UNROLL
  for (int i = 0; i < BATCH; i++) {
    const key own = key_of(&line->order, bits[i], size, is_float);
    const bool counts = positions[i] < line->length && flags[i] && (own || !is_float);
    ranks[i] = counts ? (rank)own << TOPK_KEY_BITS | (key)~indices[i] : 0;
  }
}

SUMAC_INLINE rank higher(rank a, rank b) { return a > b ? a : b; }

/* The best rank of the positions first, first + step, ... before `end`. */
SUMAC_INLINE rank best_of_positions(const struct line *line, uint32_t first, uint32_t end,
                                    uint32_t step) {
  rank best = 0;
  SUMAC_ROLLED
  for (; first < end; first += BATCH * step) {
    uint32_t positions[BATCH];
    rank ranks[BATCH];
    SUMAC_UNROLL
    for (int i = 0; i < BATCH; i++)
      positions[i] = first + i * step < end ? first + i * step : first;
    read_ranks(ranks, line, positions);
    SUMAC_UNROLL
    for (int i = 0; i < BATCH; i++)
      best = higher(best, ranks[i]);
  }
  return best;
}

/* The hot loop: of the whole vectors first, first + step, ... before `end`, the first that has the
 * greatest key. A batch that runs over the end reads its first vector again. */
SUMAC_INLINE uint32_t best_vector_of(const struct line *line, uint32_t first, uint32_t end,
                                     uint32_t step, int size, bool is_float) {
  const char *vectors = line->x - (uintptr_t)line->x % SUMAC_VECTOR_BYTES;
  key best = 0;
  uint32_t winner = first;
  SUMAC_ROLLED
  for (; first < end; first += BATCH * step) {
    uint32_t numbers[BATCH], words[BATCH][SUMAC_VECTOR_BYTES / 4];
    SUMAC_UNROLL
    for (int i = 0; i < BATCH; i++) {
      numbers[i] = first + i * step < end ? first + i * step : first;
      sumac_load_vector(words[i], vectors + (size_t)numbers[i] * SUMAC_VECTOR_BYTES);
    }
    SUMAC_UNROLL
    for (int i = 0; i < BATCH; i++) {
      const key before = best;
      SUMAC_UNROLL
      for (int byte = 0; byte < SUMAC_VECTOR_BYTES; byte += size) {
        const uint32_t *word = &words[i][byte / 4];
        const key bits = size == 8 ? (key)((uint64_t)word[1] << 32 | *word) : *word >> byte % 4 * 8;
        const key own = key_of(&line->order, bits, size, is_float);
        best = own > best ? own : best;
      }
      winner = best != before ? numbers[i] : winner;
    }
  }
  return winner;
}

SUMAC_INLINE uint32_t best_vector(const struct line *line, uint32_t first, uint32_t end,
                                  uint32_t step) {
  const int size = (int)line->order.size;
  if (line->order.infinity)
    return size == 2 ? best_vector_of(line, first, end, step, 2, true)
                     : best_vector_of(line, first, end, step, sizeof(key), true);
  return size == 1   ? best_vector_of(line, first, end, step, 1, false)
         : size == 2 ? best_vector_of(line, first, end, step, 2, false)
                     : best_vector_of(line, first, end, step, sizeof(key), false);
}

/* The best rank in the vectors of one of `workers` threads. Ranks are worked out for three vectors
 * at most: the best whole one, and those that the line's ends cut. */
SUMAC_INLINE rank best_of_worker(const struct line *line, uint32_t worker, uint32_t workers) {
  if (line->items_log == 0)
    return best_of_positions(line, worker, line->length, workers);
  const uint32_t items = 1U << line->items_log, slots = line->lead + line->length;
  const uint32_t end = slots >> line->items_log;
  const bool has_head = worker == 0 && line->lead != 0;
  const bool has_tail = (slots & (items - 1)) != 0 && end % workers == worker;
  const uint32_t whole = best_vector(line, has_head ? workers : worker, end, workers);
  rank best = 0;
  SUMAC_ROLLED
  for (int turn = 0; turn <= has_head + has_tail; turn++) {
    const uint32_t slot = (turn == 0 ? whole : turn == 1 && has_head ? 0 : end) << line->items_log;
    best = higher(
        best, best_of_positions(line, slot ? slot - line->lead : 0, slot + items - line->lead, 1));
  }
  return best;
}

/* The value is read again, since a key holds neither the sign of zero nor a NaN's payload. */
SUMAC_INLINE uint64_t value_at_index(const struct line *line, int64_t index) {
  if (TOPK_PLAIN)
    return sumac_read_bits(line->x, index * line->step, (int)line->order.size);
  const struct sumac_space *space = &line->layout->reduced;
  int64_t at = 0;
  SUMAC_ROLLED
  for (int a = 0; a < (int)space->rank; a++) {
    const int64_t *step = space->axes[a].step.at;
    if (space->axes[a].extent > 1)
      at += index % line->layout->periods[a] / step[SUMAC_INDEX] * step[SUMAC_X];
  }
  return sumac_read_bits(line->x, at, (int)line->order.size);
}

/* `first` is what seek_line() gives, and a rank of 0 leaves the slot without an element. */
SUMAC_INLINE void write_slot(const struct sumac_launch *launch, const struct line *line,
                             const struct sumac_cursor *first, uint32_t slot, rank result) {
  const struct sumac_topk_layout *layout = line->layout;
  const int size = (int)line->order.size;
  const int64_t index = (int64_t)(key) ~(key)result;
  if (launch->out)
    sumac_write_integer((char *)launch->out +
                            (first->at[SUMAC_OUT] + slot * layout->value_step) * size,
                        size, result ? value_at_index(line, index) : layout->identity);
  if (launch->indices)
    ((int64_t *)launch->indices)[first->at[SUMAC_POSITIONS] + slot * layout->index_step] =
        result ? layout->first_index + index : -1;
}
