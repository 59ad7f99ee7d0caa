/* Template: the kernel that folds an expression of rank 2 or 3 over its whole box; see struct
 * sumac_box. It does nothing else, so that it needs few registers and many teams are resident. */

/* Appends `planes` times `rows` points of one column. */
SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_INSTANCE(fold_block)(
    SUMAC_ACCUMULATOR all, const SUMAC_INSTANCE(source) * source, struct sumac_cursor first,
    struct sumac_cursor down, struct sumac_cursor onward, int planes, int rows) {
  /* Else the compiler keeps the address of every load in registers from one block to the next. */
  first.at[SUMAC_X] = sumac_opaque_index(first.at[SUMAC_X]);
  SUMAC_POINT points[SUMAC_INSTANCE(box_planes)][SUMAC_INSTANCE(box_rows)];
  SUMAC_UNROLL
  for (int k = 0; k < planes; k++) {
    SUMAC_UNROLL
    for (int j = 0; j < rows; j++)
      points[k][j] = SUMAC_INSTANCE(value)(sumac_advance(sumac_advance(first, onward, k), down, j),
                                           source->parameters);
  }
  SUMAC_UNROLL
  for (int k = 0; k < planes; k++) {
    const struct sumac_batch batch = {rows, sumac_first_bits(rows), 1,
                                      first.at[SUMAC_INDEX] + k * onward.at[SUMAC_INDEX],
                                      down.at[SUMAC_INDEX]};
    all = SUMAC_OPERATOR(append)(all, points[k], batch, source->arguments);
  }
  return all;
}

SUMAC_INLINE void SUMAC_INSTANCE(box_kernel)(const struct sumac_launch *launch) {
  enum { ROWS = SUMAC_INSTANCE(box_rows), PLANES = SUMAC_INSTANCE(box_planes) };
  const SUMAC_INSTANCE(source) source = SUMAC_INSTANCE(open)(launch);
  const struct sumac_layout *layout = launch->layout;
  const struct sumac_box box = layout->geometry.box;
  const struct sumac_space *space = &layout->plan.reduced;
  /* The coordinates' steps are constants, for the compiler's sake. */
  const struct sumac_cursor along = {
      {[SUMAC_X] = 1, [SUMAC_INDEX] = space->axes[0].step.at[SUMAC_INDEX]}};
  const struct sumac_cursor down = {
      {[SUMAC_Y] = 1, [SUMAC_INDEX] = space->axes[1].step.at[SUMAC_INDEX]}};
#if SUMAC_INSTANCE_RANK == 3
  enum { BANDS = SUMAC_BOX_BANDS };
  const struct sumac_cursor onward = {
      {[SUMAC_Z] = 1, [SUMAC_INDEX] = space->axes[2].step.at[SUMAC_INDEX]}};
#else
  enum { BANDS = 1 };
  const struct sumac_cursor onward = sumac_scale(down, ROWS);
#endif
  enum { ACROSS = SUMAC_TEAM_THREADS / BANDS };

  const uint32_t team = (uint32_t)sumac_team_id();
  const uint32_t thread = (uint32_t)sumac_thread_id();
  const uint32_t width = (uint32_t)box.width;
  const uint32_t place = team % (uint32_t)box.tiles * ACROSS + thread % ACROSS;
  const int row = (int)(place / width * BANDS + thread / ACROSS) * ROWS;
  const int plane = (int)(team / (uint32_t)box.tiles) * box.depth;
  struct sumac_cursor cursor = layout->plan.origin;
  cursor = sumac_advance(sumac_advance(cursor, along, place % width), down, row);
  cursor = sumac_advance(cursor, onward, plane);

  /* The thread has `rows` in each of its planes, and `last_rows` in the last. */
  const int height = (int)space->axes[1].extent;
  int planes = __builtin_elementwise_min(box.depth, box.planes - plane);
#if SUMAC_INSTANCE_RANK == 3
  const int rows = __builtin_elementwise_min((int)ROWS, height - row);
  const int last_rows = rows;
#else
  const int rows = ROWS;
  const int last_rows = __builtin_elementwise_min((int)ROWS, height - (plane + planes - 1) * ROWS);
  planes = place < width ? planes : 0;
#endif

  SUMAC_ACCUMULATOR all = SUMAC_OPERATOR(identity)();
  SUMAC_ROLLED
  for (; rows == ROWS && planes - (last_rows < ROWS) >= PLANES; planes -= PLANES) {
    all = SUMAC_INSTANCE(fold_block)(all, &source, cursor, down, onward, PLANES, ROWS);
    cursor = sumac_advance(cursor, onward, PLANES);
  }
  SUMAC_ROLLED
  for (; planes > 0; planes--) {
    SUMAC_ROLLED
    for (int j = 0; j < last_rows; j++)
      all = SUMAC_INSTANCE(fold_block)(all, &source, sumac_advance(cursor, down, j), down, onward,
                                       1, 1);
    cursor = sumac_advance(cursor, onward, 1);
  }
  SUMAC_INSTANCE(collect)(launch, &source, SUMAC_VALUE(layout->plan.origin), all);
}
