/* Template: the CPU functions that are the same for every ISA. */

SUMAC_INLINE SUMAC_POINT SUMAC_INSTANCE(point_at)(const struct sumac_run *run, int64_t i) {
  SUMAC_POINT point;
  for (int input = 0; input < SUMAC_OPERATOR(inputs); input++)
    point.operand[input] = ((const SUMAC_INPUT *)run->input[input])[i];
  return point;
}

SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_INSTANCE(lift_at)(const struct sumac_run *run, int64_t i) {
  return SUMAC_OPERATOR(lift_point)(SUMAC_INSTANCE(point_at)(run, i),
                                    run->index + i * run->index_step, run->arguments);
}

/* The identity for an element that `mask` (may be NULL) leaves out. A built-in's lift has no side
 * effects, so an index chooses, where a branch would be mispredicted. */
SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_INSTANCE(lift_kept)(const struct sumac_run *run,
                                                         const uint8_t *mask, int64_t i) {
  if (!mask)
    return SUMAC_INSTANCE(lift_at)(run, i);
  if (SUMAC_OPERATOR(builtin) == 0 && !mask[i])
    return SUMAC_OPERATOR(identity)();
  const SUMAC_ACCUMULATOR both[] = {SUMAC_OPERATOR(identity)(), SUMAC_INSTANCE(lift_at)(run, i)};
  return both[SUMAC_OPERATOR(builtin) == 0 || mask[i]];
}

SUMAC_INLINE struct sumac_run SUMAC_INSTANCE(row)(struct sumac_run run,
                                                  const struct sumac_rows *rows, int64_t row) {
  for (int input = 0; input < SUMAC_OPERATOR(inputs); input++)
    run.input[input] = (const SUMAC_INPUT *)run.input[input] + row * rows->step.at[input];
  run.index += row * rows->step.at[SUMAC_INDEX];
  return run;
}

SUMAC_INLINE struct sumac_run SUMAC_INSTANCE(skip)(struct sumac_run run, int64_t count) {
  for (int input = 0; input < SUMAC_OPERATOR(inputs); input++)
    run.input[input] = (const SUMAC_INPUT *)run.input[input] + count;
  run.index += count * run.index_step;
  return run;
}

/* Starts elements begin .. end - 1 on their way to the second-level cache. */
SUMAC_INLINE void SUMAC_INSTANCE(ask_for)(struct sumac_run run, int64_t begin, int64_t end) {
  const int64_t size = sizeof(SUMAC_INPUT);
  SUMAC_ROLLED
  for (int64_t byte = begin * size; byte < end * size; byte += 64)
    for (int input = 0; input < SUMAC_OPERATOR(inputs); input++)
      __builtin_prefetch((const char *)run.input[input] + byte, 0, 2);
}

/* Elements begin .. end - 1 in order. Batches are independent of each other, so several are in the
 * pipeline at once. */
static inline SUMAC_ACCUMULATOR SUMAC_INSTANCE(fold_in_order)(const struct sumac_run *run,
                                                              int64_t begin, int64_t end) {
  enum { COUNT = sizeof(SUMAC_POINT) <= 16 ? 8 : 1 };
  SUMAC_ACCUMULATOR all = SUMAC_OPERATOR(identity)();
  int64_t i = begin;
  SUMAC_ROLLED
  for (; i + COUNT <= end; i += COUNT) {
    SUMAC_POINT points[COUNT];
    for (int k = 0; k < COUNT; k++)
      points[k] = SUMAC_INSTANCE(point_at)(run, i + k);
    struct sumac_batch batch = {COUNT, sumac_first_bits(COUNT), 1, run->index + i * run->index_step,
                                run->index_step};
    all = SUMAC_OPERATOR(append)(all, points, batch, run->arguments);
  }
  SUMAC_ROLLED
  for (; i < end; i++)
    all = SUMAC_OPERATOR(combine)(all, SUMAC_INSTANCE(lift_at)(run, i));
  return all;
}

/* As fold_columns, for accumulators that are costly to combine. Returns how many rows it took. */
static inline int64_t SUMAC_INSTANCE(fold_column_batches)(const struct sumac_run *run,
                                                          const struct sumac_rows *rows,
                                                          const int64_t *column_index,
                                                          SUMAC_ACCUMULATOR *__restrict all) {
  enum { COUNT = 8 };
  const struct sumac_rows shape = *rows;
  int64_t row = 0;
  for (; row + COUNT <= shape.count; row += COUNT) {
    const struct sumac_run top = SUMAC_INSTANCE(row)(*run, &shape, row);
    SUMAC_ROLLED
    for (int64_t column = 0; column < top.count; column++) {
      SUMAC_POINT points[COUNT];
      for (int k = 0; k < COUNT; k++) {
        const struct sumac_run one = SUMAC_INSTANCE(row)(top, &shape, k);
        points[k] = SUMAC_INSTANCE(point_at)(&one, column);
      }
      struct sumac_batch batch = {COUNT, sumac_first_bits(COUNT), 1,
                                  top.index + column_index[column], shape.step.at[SUMAC_INDEX]};
      all[column] = SUMAC_OPERATOR(append)(all[column], points, batch, top.arguments);
    }
  }
  return row;
}

static inline void SUMAC_INSTANCE(set_identity)(void *accumulators, int64_t count) {
  for (int64_t i = 0; i < count; i++)
    ((SUMAC_ACCUMULATOR *)accumulators)[i] = SUMAC_OPERATOR(identity)();
}

static inline void SUMAC_INSTANCE(merge)(void *left, const void *right, int64_t count) {
  SUMAC_ACCUMULATOR *all = (SUMAC_ACCUMULATOR *)left;
  SUMAC_COLUMN_LOOP
  for (int64_t i = 0; i < count; i++)
    all[i] = SUMAC_OPERATOR(combine)(all[i], ((const SUMAC_ACCUMULATOR *)right)[i]);
}

static inline void SUMAC_INSTANCE(finish_all)(const void *__restrict accumulators,
                                              void *__restrict results, int64_t count,
                                              const void *arguments) {
  const SUMAC_ACCUMULATOR *all = (const SUMAC_ACCUMULATOR *)accumulators;
  for (int64_t i = 0; i < count; i++)
    ((SUMAC_RESULT *)results)[i] = SUMAC_OPERATOR(conclude)(all[i], arguments);
}

static inline void SUMAC_INSTANCE(resume_all)(const void *__restrict results,
                                              void *__restrict accumulators, int64_t count) {
  SUMAC_ROLLED
  for (int64_t i = 0; i < count; i++)
    ((SUMAC_ACCUMULATOR *)accumulators)[i] = SUMAC_OPERATOR(resume_at)(results, i);
}

static inline void SUMAC_INSTANCE(fold_segments)(const struct sumac_run *run, const uint8_t *mask,
                                                 const int64_t *bounds, int64_t count,
                                                 void *__restrict accumulators) {
  /* Batches would add a loop, whose end is mispredicted too. They pay where they spare divisions.
   */
  const bool in_batches = !mask && sizeof(SUMAC_ACCUMULATOR) > 16;
  const struct sumac_run own = *run;
  SUMAC_ACCUMULATOR *all = (SUMAC_ACCUMULATOR *)accumulators;
  for (int64_t s = 0; s < count; s++) {
    if (in_batches) {
      all[s] = SUMAC_INSTANCE(fold_in_order)(run, bounds[s], bounds[s + 1]);
      continue;
    }
    SUMAC_ACCUMULATOR part = SUMAC_OPERATOR(identity)();
    SUMAC_ROLLED
    for (int64_t i = bounds[s]; i < bounds[s + 1]; i++)
      part = SUMAC_OPERATOR(combine)(part, SUMAC_INSTANCE(lift_kept)(&own, mask, i));
    all[s] = part;
  }
}

static inline void SUMAC_INSTANCE(scan_segments)(const struct sumac_run *run, const uint8_t *mask,
                                                 const int64_t *bounds, int64_t count,
                                                 bool exclusive, void *__restrict accumulators,
                                                 void *results) {
  const struct sumac_run own = *run;
  SUMAC_ACCUMULATOR *all = (SUMAC_ACCUMULATOR *)accumulators;
  for (int64_t s = 0; s < count; s++) {
    SUMAC_ACCUMULATOR so_far = all[s];
    const int64_t end = bounds[s + 1];
    int64_t i = bounds[s];
    const int64_t exclusive_end = exclusive ? end : i;
    SUMAC_ROLLED
    for (; i < exclusive_end; i++) {
      const SUMAC_ACCUMULATOR lifted = SUMAC_INSTANCE(lift_kept)(&own, mask, i);
      ((SUMAC_RESULT *)results)[i] = SUMAC_OPERATOR(conclude)(so_far, own.arguments);
      so_far = SUMAC_OPERATOR(combine)(so_far, lifted);
    }
    SUMAC_ROLLED
    for (; i < end; i++) {
      so_far = SUMAC_OPERATOR(combine)(so_far, SUMAC_INSTANCE(lift_kept)(&own, mask, i));
      ((SUMAC_RESULT *)results)[i] = SUMAC_OPERATOR(conclude)(so_far, own.arguments);
    }
    all[s] = so_far;
  }
}

static inline void SUMAC_INSTANCE(prefixes)(const struct sumac_run *run, const uint8_t *mask,
                                            void *__restrict prefixes) {
  SUMAC_ACCUMULATOR *all = (SUMAC_ACCUMULATOR *)prefixes;
  SUMAC_ACCUMULATOR so_far = SUMAC_OPERATOR(identity)();
  all[0] = so_far;
  SUMAC_ROLLED
  for (int64_t i = 0; i < run->count; i++)
    all[i + 1] = so_far = SUMAC_OPERATOR(combine)(so_far, SUMAC_INSTANCE(lift_kept)(run, mask, i));
}

static inline void SUMAC_INSTANCE(finish_after)(const void *before, const void *__restrict prefixes,
                                                void *__restrict results, int64_t count,
                                                const void *arguments) {
  const SUMAC_ACCUMULATOR first = *(const SUMAC_ACCUMULATOR *)before;
  const SUMAC_ACCUMULATOR *all = (const SUMAC_ACCUMULATOR *)prefixes;
  for (int64_t i = 0; i < count; i++)
    ((SUMAC_RESULT *)results)[i] =
        SUMAC_OPERATOR(conclude)(SUMAC_OPERATOR(combine)(first, all[i]), arguments);
}
