/* Template: the CPU functions that are the same for every ISA. */

SUMAC_INLINE SUMAC_OP_(point) SUMAC_SELF_(point_at)(const struct sumac_run *run, int64_t i) {
  SUMAC_OP_(point) point;
  for (int input = 0; input < SUMAC_OP_(inputs); input++)
    point.operand[input] = ((const SUMAC_OP_(input) *)run->input[input])[i];
  return point;
}

SUMAC_INLINE SUMAC_OP_(accumulator) SUMAC_SELF_(lift_at)(const struct sumac_run *run, int64_t i) {
  return SUMAC_OP_(lift_point)(SUMAC_SELF_(point_at)(run, i), run->index + i * run->index_step,
                               run->arguments);
}

SUMAC_INLINE struct sumac_run SUMAC_SELF_(row)(struct sumac_run run, const struct sumac_rows *rows,
                                               int64_t row) {
  for (int input = 0; input < SUMAC_OP_(inputs); input++)
    run.input[input] = (const SUMAC_OP_(input) *)run.input[input] + row * rows->step.at[input];
  run.index += row * rows->step.at[SUMAC_INDEX];
  return run;
}

SUMAC_INLINE struct sumac_run SUMAC_SELF_(skip)(struct sumac_run run, int64_t count) {
  for (int input = 0; input < SUMAC_OP_(inputs); input++)
    run.input[input] = (const SUMAC_OP_(input) *)run.input[input] + count;
  run.index += count * run.index_step;
  return run;
}

/* Starts elements begin .. end - 1 on their way to the second-level cache. */
SUMAC_INLINE void SUMAC_SELF_(ask_for)(struct sumac_run run, int64_t begin, int64_t end) {
  const int64_t size = sizeof(SUMAC_OP_(input));
  SUMAC_ROLLED
  for (int64_t byte = begin * size; byte < end * size; byte += 64)
    for (int input = 0; input < SUMAC_OP_(inputs); input++)
      __builtin_prefetch((const char *)run.input[input] + byte, 0, 2);
}

/* Elements begin .. end - 1 in order. Batches are independent of each other, so several are in the
 * pipeline at once. */
static inline SUMAC_OP_(accumulator)
    SUMAC_SELF_(fold_in_order)(const struct sumac_run *run, int64_t begin, int64_t end) {
  enum { COUNT = sizeof(SUMAC_OP_(point)) <= 16 ? 8 : 1 };
  SUMAC_OP_(accumulator) all = SUMAC_OP_(identity)();
  int64_t i = begin;
  SUMAC_ROLLED
  for (; i + COUNT <= end; i += COUNT) {
    SUMAC_OP_(point) points[COUNT];
    for (int k = 0; k < COUNT; k++)
      points[k] = SUMAC_SELF_(point_at)(run, i + k);
    struct sumac_batch batch = {COUNT, sumac_first_bits(COUNT), 1, run->index + i * run->index_step,
                                run->index_step};
    all = SUMAC_OP_(append)(all, points, batch, run->arguments);
  }
  SUMAC_ROLLED
  for (; i < end; i++)
    all = SUMAC_OP_(combine)(all, SUMAC_SELF_(lift_at)(run, i));
  return all;
}

/* As fold_columns, for accumulators that are costly to combine. Returns how many rows it took. */
static inline int64_t SUMAC_SELF_(fold_column_batches)(const struct sumac_run *run,
                                                       const struct sumac_rows *rows,
                                                       const int64_t *column_index,
                                                       SUMAC_OP_(accumulator) *restrict all) {
  enum { COUNT = 8 };
  const struct sumac_rows shape = *rows;
  int64_t row = 0;
  for (; row + COUNT <= shape.count; row += COUNT) {
    const struct sumac_run top = SUMAC_SELF_(row)(*run, &shape, row);
    SUMAC_ROLLED
    for (int64_t column = 0; column < top.count; column++) {
      SUMAC_OP_(point) points[COUNT];
      for (int k = 0; k < COUNT; k++) {
        const struct sumac_run one = SUMAC_SELF_(row)(top, &shape, k);
        points[k] = SUMAC_SELF_(point_at)(&one, column);
      }
      struct sumac_batch batch = {COUNT, sumac_first_bits(COUNT), 1,
                                  top.index + column_index[column], shape.step.at[SUMAC_INDEX]};
      all[column] = SUMAC_OP_(append)(all[column], points, batch, top.arguments);
    }
  }
  return row;
}

static inline void SUMAC_SELF_(set_identity)(void *accumulators, int64_t count) {
  for (int64_t i = 0; i < count; i++)
    ((SUMAC_OP_(accumulator) *)accumulators)[i] = SUMAC_OP_(identity)();
}

static inline void SUMAC_SELF_(merge)(void *left, const void *right, int64_t count) {
  SUMAC_OP_(accumulator) *all = left;
  SUMAC_ROLLED
  for (int64_t i = 0; i < count; i++)
    all[i] = SUMAC_OP_(combine)(all[i], ((const SUMAC_OP_(accumulator) *)right)[i]);
}

static inline void SUMAC_SELF_(finish_all)(const void *restrict accumulators,
                                           void *restrict results, int64_t count,
                                           const void *arguments) {
  const SUMAC_OP_(accumulator) *all = accumulators;
  for (int64_t i = 0; i < count; i++)
    ((SUMAC_OP_(result) *)results)[i] = SUMAC_OP_(conclude)(all[i], arguments);
}

static inline void SUMAC_SELF_(resume_all)(const void *restrict results,
                                           void *restrict accumulators, int64_t count) {
  SUMAC_ROLLED
  for (int64_t i = 0; i < count; i++)
    ((SUMAC_OP_(accumulator) *)accumulators)[i] = SUMAC_OP_(resume_at)(results, i);
}

static inline void SUMAC_SELF_(fold_segments)(const struct sumac_run *run, const int64_t *bounds,
                                              int64_t count, void *restrict accumulators) {
  SUMAC_OP_(accumulator) *all = accumulators;
  for (int64_t s = 0; s < count; s++)
    all[s] = SUMAC_SELF_(fold_in_order)(run, bounds[s], bounds[s + 1]);
}

static inline void SUMAC_SELF_(prefixes)(const struct sumac_run *run, const uint8_t *mask,
                                         void *restrict prefixes) {
  SUMAC_OP_(accumulator) *all = prefixes;
  SUMAC_OP_(accumulator) so_far = SUMAC_OP_(identity)();
  all[0] = so_far;
  SUMAC_ROLLED
  for (int64_t i = 0; i < run->count; i++) {
    if (!mask || mask[i])
      so_far = SUMAC_OP_(combine)(so_far, SUMAC_SELF_(lift_at)(run, i));
    all[i + 1] = so_far;
  }
}

static inline void SUMAC_SELF_(finish_after)(const void *before, const void *restrict prefixes,
                                             void *restrict results, int64_t count,
                                             const void *arguments) {
  const SUMAC_OP_(accumulator) first = *(const SUMAC_OP_(accumulator) *)before;
  const SUMAC_OP_(accumulator) *all = prefixes;
  for (int64_t i = 0; i < count; i++)
    ((SUMAC_OP_(result) *)results)[i] =
        SUMAC_OP_(conclude)(SUMAC_OP_(combine)(first, all[i]), arguments);
}
