/* Top-k kernels: reading a run of evenly spaced elements of a plain line, in few instructions. */

struct run {
  uint32_t first, apart; /* positions */
  uint32_t count;        /* a constant */
  uint32_t left;         /* such positions before the end of the line */
};

/* With a constant size. A short line skips whole batches. */
SUMAC_INLINE void load_run_of(key *bits, const char *array, int64_t step, struct run run,
                              int size) {
  uintptr_t from = (uintptr_t)array + (uintptr_t)(run.first * step) * (unsigned)size;
  step = sumac_opaque_step(step * run.apart * size);
  SUMAC_UNROLL
  for (uint32_t i = 0; i < run.count; i++, from += (uintptr_t)step) {
    if (i > 0 && i % BATCH == 0 && i >= run.left)
      break;
    if (i < run.left)
      bits[i] = (key)sumac_read_bits((const char *)from, 0, size);
  }
}

SUMAC_INLINE void load_run(key *bits, const struct line *line, struct run run) {
  if (TOPK_KEY_BITS == 32 && line->order.size == 1)
    load_run_of(bits, line->x, line->step, run, 1);
  else if (TOPK_KEY_BITS == 32 && (TOPK_PACKED || line->order.size == 2))
    load_run_of(bits, line->x, line->step, run, 2);
  else
    load_run_of(bits, line->x, line->step, run, sizeof(key));
}

/* A bit for each element that the mask leaves out. The rare sizes get no code of their own. */
SUMAC_INLINE uint32_t find_masked(const struct line *line, struct run run) {
  const int size = line->layout->mask_size;
  uint32_t masked = 0;
  if (size == 2 || size == 8) {
    SUMAC_ROLLED
    for (uint32_t i = 0; i < run.count && i < run.left; i++)
      if (!sumac_read_bits(line->mask, (run.first + i * run.apart) * line->mask_step, size))
        masked |= 1U << i;
    return masked;
  }
  key flags[RUN] = {0};
  if (size == 1)
    load_run_of(flags, line->mask, line->mask_step, run, 1);
  else
    load_run_of(flags, line->mask, line->mask_step, run, 4);
  SUMAC_UNROLL
  for (uint32_t i = 0; i < run.count; i++)
    if (!flags[i])
      masked |= 1U << i;
  return masked;
}

/* Gives a bit for each NaN that is skipped. */
SUMAC_INLINE uint32_t rank_run(rank *ranks, const struct line *line, const key *bits,
                               struct run run, bool is_float) {
  uint32_t skipped = 0;
  uint32_t position = run.first;
  SUMAC_UNROLL
  for (uint32_t i = 0; i < run.count; i++) {
    if (i > 0 && i % BATCH == 0 && i >= run.left)
      break;
    const key own = key_of(&line->order, bits[i], (int)line->order.size, is_float);
    ranks[i] = make_rank(line, own, position);
    position = (uint32_t)sumac_opaque_word((int)(position + run.apart));
    if (is_float && !own)
      skipped |= 1U << i;
  }
  return skipped;
}

/* Gives a bit for each element that counts. The others' ranks mean nothing. */
SUMAC_INLINE uint32_t read_run(rank *ranks, const struct line *line, struct run run) {
  key bits[RUN] = {0};
  if (run.left >= run.count)
    load_run(bits, line, (struct run){run.first, run.apart, run.count, run.count});
  else
    load_run(bits, line, run);
  uint32_t kept = sumac_first_bits((int)(run.left < run.count ? run.left : run.count));
  if (line->mask)
    kept &= ~find_masked(line, run);
  SUMAC_UNROLL
  for (uint32_t i = 0; i < run.count; i++)
    ranks[i] = 0;
  if (line->order.infinity)
    return kept & ~rank_run(ranks, line, bits, run, true);
  rank_run(ranks, line, bits, run, false);
  return kept;
}

/* The same, with ranks of 0 for those. */
SUMAC_INLINE void read_kept(rank *ranks, const struct line *line, struct run run) {
  const uint32_t kept = read_run(ranks, line, run);
  if (kept == sumac_first_bits((int)run.count))
    return;
  SUMAC_UNROLL
  for (uint32_t i = 0; i < run.count; i++)
    if (!(kept & 1U << i))
      ranks[i] = 0;
}
