/* Template: the reduction of segments, or of runs of equal keys, tile by tile. The operator
 * commutes.
 *
 * With offsets, tiles are equal stretches of a line that has each segment's elements and then its
 * end, so no mix of lengths unbalances them. A tile has a piece of each segment that ends in it,
 * and of one more. The pieces of a long segment meet by looking back. */

#if SUMAC_INSTANCE_RANK
/* An expression's values take the place of the arrays, and neighbours compute neighbouring points.
 */
SUMAC_INLINE void SUMAC_INSTANCE(evaluate_tile)(const struct sumac_launch *launch) {
  enum { BATCH = SUMAC_INSTANCE(fold_batch) < 8 ? SUMAC_INSTANCE(fold_batch) : 8 };
  const SUMAC_INSTANCE(source) source = SUMAC_INSTANCE(open)(launch);
  const struct sumac_tile *tile = sumac_tile();
  const int length = tile->extents[0];
  const struct sumac_cursor step = {
      {[SUMAC_X] = 1, [SUMAC_MASK] = tile->tiling.axes[0].step.at[SUMAC_MASK]}};
  const struct sumac_cursor first = tile->first;
  SUMAC_ROLLED
  for (int i = sumac_thread_id(); i < length; i += BATCH * SUMAC_TEAM_THREADS) {
    const int valid = (int)sumac_lesser(BATCH, (length - i - 1) / SUMAC_TEAM_THREADS + 1);
    SUMAC_POINT points[BATCH];
    SUMAC_INSTANCE(gather)(&source, sumac_advance(SUMAC_VALUE(first), SUMAC_VALUE(step), i),
                           sumac_scale(SUMAC_VALUE(step), SUMAC_TEAM_THREADS), BATCH, valid,
                           points);
    SUMAC_UNROLL
    for (int input = 0; input < SUMAC_OPERATOR(inputs); input++) {
      SUMAC_INPUT *values = (SUMAC_INPUT *)sumac_near(tile->runs[input].origin) + i;
      SUMAC_UNROLL
      for (int k = 0; k < BATCH; k++)
        if (k < valid)
          values[k * SUMAC_TEAM_THREADS] = points[k].operand[input];
    }
  }
}
#endif

SUMAC_INLINE void SUMAC_INSTANCE(deliver_piece)(const struct sumac_launch *launch,
                                                struct sumac_segment_outputs outputs, int piece,
                                                uint32_t formats, SUMAC_ACCUMULATOR all) {
  SUMAC_INSTANCE(deliver_tiled)(launch, outputs.out + piece * outputs.out_step,
                                outputs.initial + piece * outputs.initial_step, formats,
                                SUMAC_VALUE(all), false);
}

/* Folds the tile's pieces with as many threads each as their mean length suits, and then those that
 * were too long for so few. The first piece goes to ends[0] if it `continues` a segment, and the
 * one that no end closes to ends[1]. */
SUMAC_INLINE void SUMAC_INSTANCE(fold_pieces)(const struct sumac_launch *launch, int closed,
                                              int count, bool continues, SUMAC_ACCUMULATOR *ends) {
  SUMAC_IN_REGISTERS(launch)
  enum { LONG_LOG = 5 };
  struct sumac_tile *tile = sumac_tile();
  const struct sumac_segment_outputs outputs = sumac_first_outputs();
  const SUMAC_INSTANCE(walker) origin = SUMAC_INSTANCE(begin_walk)(sumac_tile_origin(), 0, 1);
  const uint16_t *starts = sumac_piece_starts();
  int log = sumac_threads_log_of(count, tile->extents[0]);
  SUMAC_ROLLED
  for (bool are_long = false; count > 0; are_long = true) {
    const int member = sumac_thread_id() & ((1 << log) - 1);
    const int longest = log < LONG_LOG
                            ? tile->tiling.axes[0].length.value / SUMAC_MOST_LONG_SEGMENTS << log
                            : INT32_MAX;
    SUMAC_ROLLED
    for (int first = 0; first < count; first += SUMAC_TEAM_THREADS >> log) {
      if (log <= LONG_LOG && first + ((sumac_thread_id() & -sumac_warp_size()) >> log) >= count)
        break;
      int piece = first + (sumac_thread_id() >> log);
      bool is_there = piece < count;
      piece = !is_there ? 0 : are_long ? tile->long_segments[piece] : piece;
      const int length = starts[piece + 1] - starts[piece];
      if (is_there && length > longest) {
        if (member == 0)
          tile->long_segments[sumac_atomic_add_u32(&tile->long_count, 1)] = (uint16_t)piece;
        is_there = false;
      }
      SUMAC_INSTANCE(walker)
      walker = SUMAC_INSTANCE(walk_on)(SUMAC_VALUE(origin), starts[piece] + member);
      SUMAC_UNROLL
      for (int port = 0; port <= SUMAC_MASK; port++)
        walker.step[port] *= 1 << log;
      walker.index_step *= 1 << log;
      SUMAC_ACCUMULATOR all =
          SUMAC_INSTANCE(fold_walk)(SUMAC_OPERATOR(identity)(), launch, SUMAC_VALUE(walker),
                                    is_there ? ((length - member - 1) >> log) + 1 : 0, false);
      all = SUMAC_INSTANCE(join_members)(SUMAC_VALUE(all), member, 1 << log, 1, true);
      if (is_there && member == 0 && (piece == closed || (piece == 0 && continues)))
        ends[piece == closed] = all;
      else if (is_there && member == 0)
        SUMAC_INSTANCE(deliver_piece)(launch, SUMAC_VALUE(outputs), piece, origin.formats,
                                      SUMAC_VALUE(all));
    }
    sumac_team_barrier();
    count = are_long ? 0 : (int)tile->long_count;
    log = LONG_LOG;
  }
}

/* Thread 0 gets what precedes the tile in its first segment. That mostly begins in this tile or the
 * last, and then there is no need to wait for any other. A tile within one segment waits for none,
 * unless it has to hand their sum on. */
SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_INSTANCE(meet_tiles)(const struct sumac_launch *launch,
                                                          int number, SUMAC_INSTANCE(stretch) own,
                                                          bool continues) {
  SUMAC_ACCUMULATOR before = SUMAC_OPERATOR(identity)();
  bool is_known = false;
  if (sumac_thread_id() == 0 && own.head) {
    SUMAC_ROLLED
    for (int level = 0, bits = 0; level < SUMAC_SCAN_LEVELS && !((number + 1) & ((1 << bits) - 1));
         level++, bits += SUMAC_SCAN_RADIX_BITS)
      sumac_publish(launch, level, number >> bits, &own.value, sizeof own.value, true);
    is_known = !continues ||
               (number > 0 && sumac_await(launch, 1, true, 0, number - 1, &before, sizeof before));
  }
  if (sumac_thread_id() == 0 && !own.head && (number + 1) % SUMAC_SCAN_RADIX != 0 &&
      number + 1 < sumac_team_count()) {
    sumac_publish(launch, 0, number, &own.value, sizeof own.value, false);
    is_known = true;
  }
  if (sumac_share_word(is_known))
    return before;
  SUMAC_INSTANCE(look_at_tiles)(launch, number, SUMAC_VALUE(own), true);
  return sumac_thread_id() == 0 ? SUMAC_INSTANCE(tiles_before)() : before;
}

/* The launch begins at launch->first on that line. Keys come as its heads. The runs' keys then go
 * to its indices, `count` apart, and their number to its total. */
SUMAC_INLINE void SUMAC_INSTANCE(tile_segments_kernel)(const struct sumac_launch *launch) {
  SUMAC_IN_REGISTERS(launch)
  const int number = sumac_begin_tiles(launch, true);
  struct sumac_tile *tile = sumac_tile();
  const int64_t start = launch->first + (int64_t)number * tile->tiling.axes[0].length.value;
  struct sumac_range range = {start, tile->tiling.axes[0].extent};
  if (launch->offsets)
    range = sumac_cut_by_offsets(number);
  if (range.end < 0)
    return;
  sumac_start_tile(0, 0, range.begin, range.end);
  if (sumac_thread_id() == SUMAC_TEAM_THREADS - 1)
    sumac_note_outputs(launch);
  if (launch->offsets) {
    sumac_list_segments(sumac_launch_offsets(launch));
  } else {
    const struct sumac_run_carry *carry = (const struct sumac_run_carry *)launch->carry;
    const int changes = sumac_cut_by_keys((uint64_t *)launch->partials + tile->tiling.count_nodes,
                                          launch->flags, number, carry ? &carry->runs : NULL);
    if (launch->indices && sumac_thread_id() <= changes)
      sumac_write_run_keys(launch->indices, launch->count, changes);
    if (number == sumac_team_count() - 1 && sumac_thread_id() == 0)
      *(tile->is_open ? &((struct sumac_run_carry *)launch->reply)->runs
                      : (int64_t *)launch->total) = tile->segments[1];
  }
#if SUMAC_INSTANCE_RANK
  SUMAC_INSTANCE(evaluate_tile)(launch);
#endif
  SUMAC_ACCUMULATOR *ends = (SUMAC_ACCUMULATOR *)sumac_tile_slots() + SUMAC_TEAM_THREADS;
  if (sumac_thread_id() == 0)
    ends[1] = SUMAC_OPERATOR(identity)();
  sumac_await_tile();
  const int closed = (int)(tile->segments[1] - tile->segments[0]);
  const bool continues = tile->continues;
  SUMAC_INSTANCE(fold_pieces)(launch, closed, closed + tile->is_open, continues, ends);

  const SUMAC_INSTANCE(stretch) own = {ends[1], closed > 0 || !continues};
  const SUMAC_ACCUMULATOR before =
      SUMAC_INSTANCE(meet_tiles)(launch, number, SUMAC_VALUE(own), continues);
  if (sumac_thread_id() != 0)
    return;
  if (continues && closed > 0)
    SUMAC_INSTANCE(deliver_piece)(launch, sumac_first_outputs(), 0, tile->tiling.formats,
                                  SUMAC_OPERATOR(combine)(before, SUMAC_VALUE(ends[0])));
  if (number == sumac_team_count() - 1)
    *(SUMAC_ACCUMULATOR *)launch->reply =
        own.head ? own.value : SUMAC_OPERATOR(combine)(before, own.value);
}
