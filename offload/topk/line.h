/* Top-k kernels: reading a line as ranks, and writing its results. */
#if TOPK_KEY_BITS == 32
typedef uint32_t key;
#define key_of sumac_key32
#else
typedef uint64_t key;
#define key_of sumac_key64
#endif
#if TOPK_PACKED
typedef uint32_t rank;
#elif TOPK_KEY_BITS == 32
typedef uint64_t rank;
#else
typedef __uint128_t rank;
#endif

/* Loads that a thread has in flight: of vectors or scattered elements, and of evenly spaced ones.
 */
enum { BATCH = 4, SHORT_RUN = 8, RUN = 1 << RUN_LOG };

/* A position counts the elements in the order of the plan. A slot is a position plus `lead`, so
 * that the slots of a vector begin at an aligned address. */
struct line {
  const struct sumac_topk_layout *layout;
  struct sumac_key_order order;
  const char *x, *mask;
  int64_t step, mask_step; /* of a plain line */
  uint32_t length, lead;
  int items_log;
};

SUMAC_INLINE struct sumac_cursor seek_line(const struct sumac_launch *launch, int64_t number) {
  const struct sumac_topk_layout *layout = launch->arguments;
  return sumac_seek((struct sumac_cursor){{0}}, &layout->kept, 0, launch->first + number);
}

/* What all the lines have in common. */
SUMAC_INLINE struct line describe_line(const struct sumac_launch *launch) {
  const struct sumac_topk_layout *layout = launch->arguments;
  struct line line = {.layout = layout,
                      .order = layout->order,
                      .step = layout->reduced.axes[0].step.at[SUMAC_X],
                      .mask_step = layout->reduced.axes[0].step.at[SUMAC_MASK],
                      .length = (uint32_t)layout->reduced.count,
                      .items_log = TOPK_PLAIN ? layout->items_log : 0};
  line.order.size = TOPK_PLAIN && TOPK_KEY_BITS == 64 ? 8 : (uint8_t)line.order.size;
  return line;
}

SUMAC_INLINE void aim_line(struct line *line, const struct sumac_launch *launch,
                           const struct sumac_cursor *first) {
  line->x = (const char *)launch->input[SUMAC_X] + first->at[SUMAC_X] * line->order.size;
  if (launch->mask)
    line->mask = (const char *)launch->mask + first->at[SUMAC_MASK] * line->layout->mask_size;
  line->lead = (uint32_t)((uintptr_t)line->x % SUMAC_VECTOR_BYTES) << line->items_log >> 4;
}

SUMAC_INLINE struct line open_line(const struct sumac_launch *launch, int64_t number) {
  const struct sumac_cursor first = seek_line(launch, number);
  struct line line = describe_line(launch);
  aim_line(&line, launch, &first);
  return line;
}

/* The bits of a rank that hold the inverted index. */
SUMAC_INLINE key index_bits(const struct line *line) {
  return TOPK_PACKED ? UINT32_MAX >> 8 * line->order.size : TOPK_PLAIN ? UINT32_MAX : ~(key)0;
}

SUMAC_INLINE rank make_rank(const struct line *line, key own, key index) {
  const key low = index_bits(line) - index;
  return TOPK_PACKED ? (own & ~index_bits(line)) | low
                     : (rank)own << 8 * (sizeof(rank) - sizeof own) | low;
}

/* The same rank, of which the compiler can tell that it has an empty word, if it has. */
SUMAC_INLINE rank trimmed(rank own) {
  return TOPK_KEY_BITS == 64 && TOPK_PLAIN ? own & (rank) ~((__uint128_t)UINT32_MAX << 32) : own;
}

/* The compiler's own comparison of 128 bits takes more instructions. */
SUMAC_INLINE bool is_above(rank a, rank b) {
#if TOPK_KEY_BITS == 64 && TOPK_PLAIN
  const key one = (key)(a >> 64), other = (key)(b >> 64);
  return (one > other) | ((one == other) & ((uint32_t)a > (uint32_t)b));
#else
  return a > b;
#endif
}

SUMAC_INLINE rank higher(rank a, rank b) { return a > b ? a : b; }

SUMAC_INLINE void put_in_order(rank *first, rank *second) {
  const rank a = *first, b = *second;
  *first = is_above(b, a) ? b : a;
  *second = is_above(b, a) ? a : b;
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
      mask_at[i] = rest[i] * line->mask_step;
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
    ranks[i] = counts ? make_rank(line, own, indices[i]) : 0;
  }
}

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

/* A key holds neither the sign of zero nor a NaN's payload, so those are read again. */
SUMAC_INLINE uint64_t value_of_rank(const struct line *line, rank own, int64_t index) {
  const int spare = TOPK_KEY_BITS - 8 * (int)line->order.size;
  const key sign = (key)1 << (TOPK_KEY_BITS - 1);
  const key infinity = (key)(line->order.infinity >> (64 - TOPK_KEY_BITS));
  const key flip = (key)(line->order.flip >> (64 - TOPK_KEY_BITS));
  key top = ((key)(own >> 8 * (sizeof own - sizeof(key))) ^ flip) >> spare << spare;
  if (infinity)
    top = top & sign ? top ^ sign : -top;
  return infinity && (top & ~sign) - 1 >= infinity ? value_at_index(line, index) : top >> spare;
}

/* `first` is what seek_line() gives, and a rank of 0 leaves the slot without an element. */
SUMAC_INLINE void write_slot(const struct sumac_launch *launch, const struct line *line,
                             const struct sumac_cursor *first, uint32_t slot, rank result) {
  const struct sumac_topk_layout *layout = line->layout;
  const int size = (int)line->order.size;
  const int64_t index = (int64_t)(~(key)result & index_bits(line));
  if (launch->out)
    sumac_write_integer((char *)launch->out +
                            (first->at[SUMAC_OUT] + slot * layout->value_step) * size,
                        size, result ? value_of_rank(line, result, index) : layout->identity);
  if (launch->indices)
    ((int64_t *)launch->indices)[first->at[SUMAC_POSITIONS] + slot * layout->index_step] =
        result ? layout->first_index + index : -1;
}
