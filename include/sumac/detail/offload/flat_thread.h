/* Template: one thread's share of a contiguous array, for both engines. The inputs are aligned to
 * their element size and equal modulo the size of a vector. */

/* Appends `count` vectors of each input, one for each of the team's threads apart, from element
 * number `first` on. */
SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_INSTANCE(fold_vectors)(SUMAC_ACCUMULATOR all,
                                                            const struct sumac_launch *launch,
                                                            int64_t first, int count) {
  SUMAC_IN_REGISTERS(launch)
  enum {
    ITEMS = SUMAC_INSTANCE(vector_items) != 0 ? SUMAC_INSTANCE(vector_items) : 1,
    STRIDE = ITEMS * SUMAC_TEAM_THREADS
  };
  SUMAC_POINT points[ITEMS * SUMAC_INSTANCE(flat_loads)];
  SUMAC_UNROLL
  for (int k = 0; k < count; k++) {
    SUMAC_UNROLL
    for (int input = 0; input < SUMAC_OPERATOR(inputs); input++) {
      union {
        sumac_words room;
        SUMAC_INPUT items[ITEMS];
      } vector;
      sumac_load_vector(&vector,
                        (const SUMAC_INPUT *)launch->input[input] + first + (int64_t)k * STRIDE);
      SUMAC_UNROLL
      for (int item = 0; item < ITEMS; item++)
        points[k * ITEMS + item].operand[input] = vector.items[item];
    }
  }
  const int size = count * ITEMS < SUMAC_MAX_BATCH ? count * ITEMS : SUMAC_MAX_BATCH;
  SUMAC_UNROLL
  for (int done = 0; done < count * ITEMS; done += size) {
    struct sumac_batch batch = {size, sumac_first_bits(size), ITEMS,
                                launch->first + first + (int64_t)(done / ITEMS) * STRIDE, STRIDE};
    all = SUMAC_OPERATOR(append)(all, points + done, batch, launch->arguments);
  }
  return all;
}

SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_INSTANCE(fold_flat_share)(const struct sumac_launch *launch,
                                                               int team, int teams, int thread) {
  SUMAC_IN_REGISTERS(launch)
  enum {
    ITEMS = SUMAC_INSTANCE(vector_items) != 0 ? SUMAC_INSTANCE(vector_items) : 1,
    LOADS = SUMAC_INSTANCE(flat_loads),
    STRIDE = ITEMS * SUMAC_TEAM_THREADS,
    TILE = STRIDE * LOADS
  };
  const int64_t count = launch->count;
  const int64_t head = sumac_lesser(
      count, (int64_t)(-(uintptr_t)launch->input[0] % SUMAC_VECTOR_BYTES / sizeof(SUMAC_INPUT)));
  const int64_t tail = head + ((count - head) & -(int64_t)ITEMS);

  SUMAC_ACCUMULATOR all = SUMAC_OPERATOR(identity)();
  int64_t i = head + (int64_t)team * TILE + (int64_t)thread * ITEMS;
  SUMAC_ROLLED
  for (; i + (TILE - STRIDE) < tail; i += (int64_t)teams * TILE)
    all = SUMAC_INSTANCE(fold_vectors)(SUMAC_VALUE(all), launch, i, LOADS);
  SUMAC_ROLLED
  for (; i < tail; i += STRIDE)
    all = SUMAC_INSTANCE(fold_vectors)(SUMAC_VALUE(all), launch, i, 1);

  /* The elements on either side of the aligned vectors. */
  const int64_t odd = thread < head ? thread : tail + (thread - head);
  if (odd < count && ITEMS > 1 && team == 0) {
    SUMAC_POINT point;
    SUMAC_UNROLL
    for (int input = 0; input < SUMAC_OPERATOR(inputs); input++)
      point.operand[input] = ((const SUMAC_INPUT *)launch->input[input])[odd];
    all = SUMAC_OPERATOR(combine)(
        SUMAC_VALUE(all),
        SUMAC_OPERATOR(lift_point)(point, launch->first + odd, launch->arguments));
  }
  return all;
}
