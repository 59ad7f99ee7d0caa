/* Top-k kernels: the best rank in one thread's part of a long line. */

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

/* The same to the end of a plain line. */
SUMAC_INLINE rank best_of_runs(const struct line *line, uint32_t first, uint32_t step) {
  rank best = 0;
  SUMAC_ROLLED
  for (uint32_t left = (line->length + step - 1 - first) / step; left > 0;
       left -= left < SHORT_RUN ? left : SHORT_RUN, first += SHORT_RUN * step) {
    rank ranks[SHORT_RUN];
    read_kept(ranks, line, (struct run){first, step, SHORT_RUN, left});
    SUMAC_UNROLL
    for (int i = 0; i < SHORT_RUN; i++)
      best = is_above(ranks[i], best) ? ranks[i] : best;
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
