/* Top-k kernels: a thread for each line, which keeps its few best ranks in order, in registers. */

/* With a constant number of rungs. */
SUMAC_INLINE void climb_any(rank *ladder, const struct line *line, int rungs) {
  SUMAC_ROLLED
  for (uint32_t first = 0; first < line->length; first += 2 * BATCH) {
    uint32_t positions[2 * BATCH];
    rank ranks[2 * BATCH];
    SUMAC_UNROLL
    for (int i = 0; i < 2 * BATCH; i++)
      positions[i] = first + (uint32_t)i;
    read_ranks(ranks, line, positions);
    if (first + BATCH < line->length)
      read_ranks(ranks + BATCH, line, positions + BATCH);
    SUMAC_UNROLL
    for (int i = 0; i < 2 * BATCH; i++) {
      if (positions[i] >= line->length || ranks[i] <= ladder[rungs - 1])
        continue;
      SUMAC_UNROLL
      for (int rung = rungs - 1; rung >= 0; rung--)
        ladder[rung] = rung > 0 && ranks[i] > ladder[rung - 1] ? ladder[rung - 1]
                                                               : higher(ranks[i], ladder[rung]);
    }
  }
}

/* For a plain line whose keys and positions have 16 bits at most. A rank is then one word, which
 * takes two instructions for each rung. What it leaves has the positions, but not the keys. */
SUMAC_INLINE void climb_narrow(rank *ladder, const struct line *line, int rungs, int size,
                               bool is_float) {
  enum { AT_ONCE = 4 * BATCH };
  uint32_t words[SUMAC_TOPK_RUNGS] = {0};
  const char *x = line->x;
  SUMAC_ROLLED
  for (int left = (int)line->length; left > 0; left -= AT_ONCE) {
    key bits[AT_ONCE];
    SUMAC_UNROLL
    for (int i = 0; i < AT_ONCE;
         i++, x = (const char *)((uintptr_t)x + (uintptr_t)(line->step * size)))
      bits[i] = i < left ? (key)sumac_read_bits(x, 0, size) : 0;
    SUMAC_UNROLL
    for (int i = 0; i < AT_ONCE && (i % BATCH || i < left); i++) {
      const uint32_t own = (uint32_t)key_of(&line->order, bits[i], size, is_float);
      uint32_t word = i < left && (own || !is_float) ? (own & ~0xffffU) | (uint32_t)(left - i) : 0;
      SUMAC_UNROLL
      for (int rung = 0; rung < rungs; rung++) {
        const uint32_t lower = __builtin_elementwise_min(word, words[rung]);
        words[rung] = __builtin_elementwise_max(word, words[rung]);
        word = lower;
      }
    }
  }
  SUMAC_UNROLL
  for (int rung = 0; rung < rungs; rung++)
    ladder[rung] = words[rung] ? (key) ~(line->length - (words[rung] & 0xffff)) : 0;
}

SUMAC_INLINE void climb(rank *ladder, const struct line *line, int rungs) {
  if (!TOPK_PLAIN || line->order.size > 2 || line->length > UINT16_MAX)
    climb_any(ladder, line, rungs);
  else if (line->order.infinity)
    climb_narrow(ladder, line, rungs, 2, true);
  else if (line->order.size == 2)
    climb_narrow(ladder, line, rungs, 2, false);
  else
    climb_narrow(ladder, line, rungs, 1, false);
}

SUMAC_INLINE void thread_lines_kernel(const struct sumac_launch *launch) {
  const int64_t number = (int64_t)sumac_team_id() * SUMAC_TEAM_THREADS + sumac_thread_id();
  if (number >= launch->count)
    return;
  const struct line line = open_line(launch, number);
  const uint32_t k = line.layout->k;
  rank ladder[SUMAC_TOPK_RUNGS] = {0};
  if (k <= SUMAC_TOPK_RUNGS / 4)
    climb(ladder, &line, SUMAC_TOPK_RUNGS / 4);
  else if (k <= SUMAC_TOPK_RUNGS / 2)
    climb(ladder, &line, SUMAC_TOPK_RUNGS / 2);
  else
    climb(ladder, &line, SUMAC_TOPK_RUNGS);
  const struct sumac_cursor first = seek_line(launch, number);
  SUMAC_ROLLED
  for (uint32_t slot = 0; slot < k; slot++) {
    write_slot(launch, &line, &first, slot, ladder[0]);
    SUMAC_UNROLL
    for (int rung = 1; rung < SUMAC_TOPK_RUNGS; rung++)
      ladder[rung - 1] = ladder[rung];
  }
}
