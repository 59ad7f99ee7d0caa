/* Template: the kernel that folds an expression of rank 1 over launch->count points, the first of
 * which has coordinate launch->first and index 0. It reads no layout, which would add a copy and
 * several trips to memory to a short call. */
SUMAC_INLINE void SUMAC_INSTANCE(line_kernel)(const struct sumac_launch *launch) {
  enum { BATCH = SUMAC_INSTANCE(line_batch) };
  const SUMAC_INSTANCE(source) source = SUMAC_INSTANCE(open)(launch);
  const int64_t threads = (int64_t)sumac_team_count() * SUMAC_TEAM_THREADS;
  const struct sumac_cursor step = {{[SUMAC_X] = threads, [SUMAC_INDEX] = threads}};
  SUMAC_ACCUMULATOR all = SUMAC_OPERATOR(identity)();
  SUMAC_ROLLED
  for (int64_t i = (int64_t)sumac_team_id() * SUMAC_TEAM_THREADS + sumac_thread_id();
       i < launch->count; i += BATCH * threads) {
    int valid = 1;
    SUMAC_UNROLL
    for (int k = 1; k < BATCH; k++)
      valid += i + k * threads < launch->count;
    all = SUMAC_INSTANCE(fold_strided)(
        all, &source, (struct sumac_cursor){{[SUMAC_X] = launch->first + i, [SUMAC_INDEX] = i}},
        step, BATCH, valid);
  }
  SUMAC_INSTANCE(collect)(launch, &source, (struct sumac_cursor){{0}}, all);
}
