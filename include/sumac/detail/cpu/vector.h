/* Template: the CPU kernels that are compiled once for each ISA. They are plain C, shaped so that
 * the compiler vectorises them without reordering any arithmetic: each lane or column has an
 * accumulator of its own. Parameters, undefined at the end:
 *
 *   SUMAC_ISA_NAME        the suffix of the names
 *   SUMAC_ISA_TARGET      the target attribute
 *   SUMAC_ISA_LANE_BYTES  enough vectors of accumulators to hide the latency of combine */
#define SUMAC_ISA_(name) SUMAC_INSTANCE(SUMAC_PASTE(name, SUMAC_ISA_NAME))

#if !SUMAC_INSTANCE_EXACT
/* Element i of each of `sweeps` runs, one or two, that start `apart` elements apart. */
SUMAC_ISA_TARGET SUMAC_INLINE SUMAC_ACCUMULATOR
SUMAC_ISA_(lift_sweeps)(const struct sumac_run *first, int sweeps, int64_t apart, int i) {
  const SUMAC_ACCUMULATOR part = SUMAC_INSTANCE(lift_at)(first, i);
  if (sweeps == 1)
    return part;
  const struct sumac_run second = SUMAC_INSTANCE(skip)(*first, apart);
  return SUMAC_OPERATOR(combine)(part, SUMAC_INSTANCE(lift_at)(&second, i));
}

SUMAC_ISA_TARGET static inline void SUMAC_ISA_(fold)(const struct sumac_run *run,
                                                     void *accumulator) {
  typedef SUMAC_ACCUMULATOR partial;
  enum {
    WIDEST = sizeof(partial) > sizeof(SUMAC_INPUT) ? sizeof(partial) : sizeof(SUMAC_INPUT),
    IN_LANES = SUMAC_OPERATOR(commutes) != 0 && (sizeof(partial) & (sizeof(partial) - 1)) == 0 &&
               sizeof(partial) <= 8 && (WIDEST & (WIDEST - 1)) == 0 && WIDEST <= 16,
    SWEEPS = SUMAC_OPERATOR(inputs) == 1 ? 2 : 1, /* in each half of the run */
    LANE_BYTES = WIDEST * SWEEPS < 4 ? 4 : WIDEST * SWEEPS,
    LANES = IN_LANES ? SUMAC_ISA_LANE_BYTES / 2 / LANE_BYTES : 1
  };
  partial all = *(partial *)accumulator;
  const int64_t length = IN_LANES ? run->count / (2 * SWEEPS * LANES) * LANES : 0;
  const int64_t half = SWEEPS * length;
  if (half > 0) {
    /* A Xeon reads memory faster in several sweeps than in one. The runs move, since Clang does
     * not see that lanes are adjacent if their offset is added to a loop counter. A lane takes two
     * sweeps at most: with four, GCC 12's vectoriser crashes on AArch64. */
    struct sumac_run front = *run;
    struct sumac_run back = SUMAC_INSTANCE(skip)(front, half);
    partial fronts[LANES];
    partial backs[LANES];
    for (int lane = 0; lane < LANES; lane++)
      fronts[lane] = backs[lane] = SUMAC_OPERATOR(identity)();
    SUMAC_ROLLED
    for (int64_t i = 0; i < length; i += LANES) {
      SUMAC_LANE_LOOP
      for (int lane = 0; lane < LANES; lane++) {
        fronts[lane] = SUMAC_OPERATOR(combine)(
            fronts[lane], SUMAC_ISA_(lift_sweeps)(&front, SWEEPS, length, lane));
        backs[lane] = SUMAC_OPERATOR(combine)(backs[lane],
                                              SUMAC_ISA_(lift_sweeps)(&back, SWEEPS, length, lane));
      }
      front = SUMAC_INSTANCE(skip)(front, LANES);
      back = SUMAC_INSTANCE(skip)(back, LANES);
    }
    for (int lane = 0; lane < LANES / 2; lane++)
      fronts[lane] =
          SUMAC_OPERATOR(combine)(SUMAC_OPERATOR(combine)(fronts[lane], fronts[lane + LANES / 2]),
                                  SUMAC_OPERATOR(combine)(backs[lane], backs[lane + LANES / 2]));
    SUMAC_ROLLED
    for (int lane = 0; lane < LANES / 2; lane++)
      all = SUMAC_OPERATOR(combine)(all, fronts[lane]);
  }
  /* The compiler may reorder integers, so it vectorises this. */
  int64_t done = 2 * half;
  SUMAC_COLUMN_LOOP
  for (; SUMAC_IS_INTEGER(all) && SUMAC_OPERATOR(builtin) != 0 && done < run->count; done++)
    all = SUMAC_OPERATOR(combine)(all, SUMAC_INSTANCE(lift_at)(run, done));
  if (done < run->count)
    all = SUMAC_OPERATOR(combine)(all, SUMAC_INSTANCE(fold_in_order)(run, done, run->count));
  *(partial *)accumulator = all;
}

/* Rows of a constant `width` that follow each other, which the compiler vectorises across. */
SUMAC_ISA_TARGET SUMAC_INLINE void SUMAC_ISA_(fold_dense_rows)(struct sumac_run run, int64_t rows,
                                                               int width,
                                                               SUMAC_ACCUMULATOR *__restrict all) {
  for (int64_t row = 0; row < rows; row++) {
    SUMAC_ACCUMULATOR part = SUMAC_INSTANCE(lift_at)(&run, row * width);
    for (int i = 1; i < width; i++)
      part = SUMAC_OPERATOR(combine)(part, SUMAC_INSTANCE(lift_at)(&run, row * width + i));
    all[row] = part;
  }
}

SUMAC_ISA_TARGET static inline void SUMAC_ISA_(fold_rows)(const struct sumac_run *run,
                                                          const struct sumac_rows *rows,
                                                          void *__restrict accumulators) {
  SUMAC_ACCUMULATOR *all = (SUMAC_ACCUMULATOR *)accumulators;
  bool dense = !SUMAC_OPERATOR(uses_index) && sizeof *all <= 8 && SUMAC_OPERATOR(inputs) == 1 &&
               rows->step.at[SUMAC_X] == run->count;
  if (dense && run->count == 2) {
    SUMAC_ISA_(fold_dense_rows)(*run, rows->count, 2, all);
  } else if (dense && run->count == 3) {
    SUMAC_ISA_(fold_dense_rows)(*run, rows->count, 3, all);
  } else if (dense && run->count == 4) {
    SUMAC_ISA_(fold_dense_rows)(*run, rows->count, 4, all);
  } else {
    for (int64_t row = 0; row < rows->count; row++) {
      struct sumac_run one = SUMAC_INSTANCE(row)(*run, rows, row);
      all[row] = SUMAC_INSTANCE(fold_in_order)(&one, 0, one.count);
    }
  }
}

#include <sumac/detail/cpu/columns.h>
#endif

#if SUMAC_INSTANCE_RANK
SUMAC_ISA_TARGET SUMAC_INLINE void
SUMAC_ISA_(evaluate_one)(struct sumac_cursor cursor, const SUMAC_INSTANCE(parameters) * parameters,
                         SUMAC_INPUT *const *values, int64_t i) {
  SUMAC_POINT point = SUMAC_INSTANCE(value)(cursor, parameters);
  for (int input = 0; input < SUMAC_OPERATOR(inputs); input++)
    values[input][i] = point.operand[input];
}

SUMAC_ISA_TARGET static inline void SUMAC_ISA_(evaluate)(const struct sumac_cursor *first,
                                                         const struct sumac_cursor *step,
                                                         int64_t count, const uint8_t *mask,
                                                         const void *arguments,
                                                         void *const *values) {
  /* Copies, which the expression's own stores cannot alias. */
  const SUMAC_INSTANCE(parameters) parameters = *(const SUMAC_INSTANCE(parameters) *)arguments;
  const struct sumac_cursor start = *first;
  SUMAC_INPUT *typed[SUMAC_OPERATOR(inputs)];
  for (int input = 0; input < SUMAC_OPERATOR(inputs); input++)
    typed[input] = (SUMAC_INPUT *)values[input];

  if (!mask && step->at[SUMAC_X] == 1) {
    const struct sumac_cursor along_last_axis = {{[SUMAC_X] = 1}};
    for (int64_t i = 0; i < count; i++)
      SUMAC_ISA_(evaluate_one)(sumac_advance(start, along_last_axis, i), &parameters, typed, i);
    return;
  }
  SUMAC_ROLLED
  for (int64_t i = 0; i < count; i++)
    if (!mask || mask[i])
      SUMAC_ISA_(evaluate_one)(sumac_advance(start, *step, i), &parameters, typed, i);
}
#endif

/* No ISA vectorises a large accumulator, so all share one copy of those kernels. */
#define SUMAC_ISA_IF_FITS_(name, bytes)                                                            \
  (sizeof(SUMAC_ACCUMULATOR) <= (bytes) ? SUMAC_ISA_(name) : SUMAC_INSTANCE(name##_portable))

SUMAC_TABLE struct sumac_cpu_kernels SUMAC_INSTANCE(SUMAC_ISA_NAME) = {
#if !SUMAC_INSTANCE_EXACT
    /* NOLINTBEGIN(bugprone-branch-clone): both are one kernel in the portable ISA's own table. */
    .fold = SUMAC_ISA_IF_FITS_(fold, 24),
    .fold_rows = SUMAC_INSTANCE_ON_CPU(SUMAC_SHAPE_AXES) ? SUMAC_ISA_IF_FITS_(fold_rows, 8) : NULL,
    .fold_columns = SUMAC_INSTANCE_ON_CPU(SUMAC_SHAPE_ALL) ? SUMAC_ISA_IF_FITS_(fold_columns, 24)
                                                           : NULL,
    /* NOLINTEND(bugprone-branch-clone) */
    .scan_columns = SUMAC_INSTANCE_ON_CPU(SUMAC_SHAPE_SCAN) ? SUMAC_ISA_(scan_columns) : NULL,
#endif
#if SUMAC_INSTANCE_RANK
    .evaluate = SUMAC_ISA_(evaluate),
#else
    .evaluate = NULL,
#endif
};

#undef SUMAC_ISA_IF_FITS_
#undef SUMAC_ISA_
#undef SUMAC_ISA_NAME
#undef SUMAC_ISA_TARGET
#undef SUMAC_ISA_LANE_BYTES
