/* Template: the kernel for segments given by offsets.
 *
 * Segment s lies at offsets[s] + s * SUMAC_SEGMENT_WEIGHT on a line that counts both elements and
 * segments, and each warp takes an equal stretch of that line. A segment belongs to the warp in
 * whose stretch it starts, unless it is longer than a stretch. Then each warp folds its own piece,
 * and the last to finish folds the pieces in order. */

SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_INSTANCE(join_lanes)(SUMAC_ACCUMULATOR own, int width) {
  return width == 1 ? own : SUMAC_OPERATOR(warp_reduce)(own, width, width);
}

/* A warp waits for its offsets and then for their elements. Few warps fit a multiprocessor, so each
 * asks for what it needs next. */
SUMAC_INLINE void SUMAC_INSTANCE(prefetch)(const SUMAC_INSTANCE(source) * source,
                                           const struct sumac_plan *plan, int64_t element,
                                           int64_t end) {
  SUMAC_IN_REGISTERS(source)
#if SUMAC_INSTANCE_RANK
  (void)source, (void)plan, (void)element, (void)end;
#else
  if (element < end)
    sumac_prefetch(source->input[0] + plan->origin.at[SUMAC_X] +
                   element * plan->reduced.axes[0].step.at[SUMAC_X]);
#endif
}

/* Elements begin .. end - 1, by a logical warp of 1 << lanes_log lanes, in its lane 0. */
SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_INSTANCE(fold_range)(const SUMAC_INSTANCE(source) * source,
                                                          const struct sumac_plan *plan,
                                                          int64_t begin, int64_t end, int lanes_log,
                                                          int batch) {
  const int width = 1 << lanes_log;
  const int lane = sumac_hardware_lane() & (width - 1);
  const struct sumac_cursor step = plan->reduced.axes[0].step;
  int spread_log = lanes_log;
  if (SUMAC_OPERATOR(commutes)) {
    begin += lane;
  } else {
    int64_t share = (end - begin + width - 1) >> lanes_log;
    begin += lane * share;
    end = sumac_lesser(end, begin + share);
    spread_log = 0;
  }
  SUMAC_ACCUMULATOR all = SUMAC_OPERATOR(identity)();
  SUMAC_ROLLED
  for (; begin < end; begin += batch << spread_log) {
    int valid = (int)sumac_lesser(batch, ((end - begin - 1) >> spread_log) + 1);
    all = SUMAC_INSTANCE(fold_strided)(all, source,
                                       sumac_advance(SUMAC_VALUE(plan->origin), step, begin),
                                       sumac_scale(step, 1 << spread_log), batch, valid);
  }
  return SUMAC_INSTANCE(join_lanes)(all, width);
}

/* Leaves one piece of a long segment. True, with the whole segment in lane 0's *all, in the warp
 * that is last to. Warp w keeps the end of a segment in slot w, and the start of one in a slot of
 * the second half, so that a segment's later pieces are adjacent. */
SUMAC_INLINE bool SUMAC_INSTANCE(join_pieces)(const struct sumac_launch *launch, int64_t segment,
                                              int warp, SUMAC_ACCUMULATOR *all) {
  SUMAC_IN_REGISTERS(launch)
  const struct sumac_offsets offsets = sumac_launch_offsets(launch);
  const struct sumac_geometry *geometry = &launch->layout->geometry;
  const int64_t weight = segment * SUMAC_SEGMENT_WEIGHT;
  const int first = (int)((sumac_offset(offsets, segment) + weight) >> geometry->stretch_log);
  const int last =
      (int)((sumac_offset(offsets, segment + 1) - 1 + weight) >> geometry->stretch_log);
  SUMAC_ACCUMULATOR *later =
      (SUMAC_ACCUMULATOR *)((char *)launch->partials + SUMAC_SEGMENT_TABLE_BYTES);
  SUMAC_ACCUMULATOR *opening = later + geometry->warps + first;
  bool complete = false;
  if (sumac_hardware_lane() == 0) {
    *(warp == first ? opening : later + warp) = *all;
    complete = sumac_arrive(launch->tickets + first, last - first + 1);
  }
  if (!sumac_ballot(sumac_all_lanes(), complete))
    return false;
  sumac_warp_barrier(sumac_all_lanes());
  *all = SUMAC_INSTANCE(fold_partials)(later + first + 1, 1, last - first, sumac_hardware_lane(),
                                       __builtin_ctz(sumac_warp_size()));
  *all = SUMAC_OPERATOR(combine)(SUMAC_VALUE(*opening),
                                 SUMAC_INSTANCE(join_lanes)(SUMAC_VALUE(*all), sumac_warp_size()));
  return true;
}

/* Each lane holds one segment, or a piece of one. Logical warps fold those of their own lanes that
 * are `chosen`, one after another. */
SUMAC_INLINE void SUMAC_INSTANCE(fold_chosen)(const struct sumac_launch *launch,
                                              const SUMAC_INSTANCE(source) * source,
                                              struct sumac_piece own, int64_t first_segment,
                                              int warp, bool chosen, int lanes_log, int batch) {
  SUMAC_IN_REGISTERS(launch)
  const int width = 1 << lanes_log;
  const sumac_lanes group = sumac_warp_lanes(width);
  sumac_lanes pending = sumac_ballot(sumac_all_lanes(), chosen) & group;
  SUMAC_ROLLED
  for (; pending; pending &= pending - 1) {
    int owner = __builtin_ctzll(pending);
    struct sumac_piece piece = own;
    if (width > 1)
      sumac_shuffle(group, &piece, &own, sizeof piece, owner);
    SUMAC_ACCUMULATOR
    all = SUMAC_INSTANCE(fold_range)(source, &launch->layout->plan, piece.begin,
                                     piece.begin + piece.length, lanes_log, batch);
    int64_t segment = first_segment + owner;
    if (width > 1 && piece.partial && !SUMAC_INSTANCE(join_pieces)(launch, segment, warp, &all))
      continue;
    if ((sumac_hardware_lane() & (width - 1)) == 0)
      SUMAC_INSTANCE(deliver)(launch, source,
                              sumac_advance(SUMAC_VALUE(launch->layout->plan.origin),
                                            SUMAC_VALUE(launch->layout->plan.kept.axes[0].step),
                                            segment),
                              SUMAC_VALUE(all));
  }
}

SUMAC_INLINE void SUMAC_INSTANCE(segments_kernel)(const struct sumac_launch *launch) {
  SUMAC_IN_REGISTERS(launch)
  enum {
    BATCH = SUMAC_INSTANCE(fold_batch),
    ALONE = 16,     /* up to this length, a segment takes one lane */
    IN_FOURS = 256, /* and up to this one, four */
    SHORT_BATCH = BATCH < 8 ? BATCH : 8,
    LINE = (128 + sizeof(SUMAC_INPUT) - 1) / sizeof(SUMAC_INPUT) /* of the cache */
  };
  const SUMAC_INSTANCE(source) source = SUMAC_INSTANCE(open)(launch);
  const int warp = (sumac_team_id() * SUMAC_TEAM_THREADS + sumac_thread_id()) / sumac_warp_size();
  const struct sumac_geometry *geometry = &launch->layout->geometry;
  if (warp >= geometry->warps)
    return;
  const int64_t *starts = (const int64_t *)launch->partials;
  const int64_t last = starts[warp + 1];
  const bool apart = sizeof(SUMAC_ACCUMULATOR) <= 16;
  SUMAC_ROLLED
  for (int64_t first = starts[warp]; first <= last; first += sumac_warp_size()) {
    struct sumac_piece own = sumac_piece_of(launch, first + sumac_hardware_lane(), last, warp);
    const int64_t segment = sumac_lesser(first + sumac_hardware_lane(), last);
    const int64_t reach =
        sumac_lesser(launch->layout->plan.reduced.count,
                     ((int64_t)(warp + 1) << geometry->stretch_log) - first * SUMAC_SEGMENT_WEIGHT);
    int64_t ahead = own.begin;
    sumac_shuffle(sumac_all_lanes(), &ahead, &ahead, sizeof ahead, 0);
    SUMAC_INSTANCE(prefetch)(&source, &launch->layout->plan,
                             ahead + (int64_t)sumac_hardware_lane() * LINE, reach);
    sumac_prefetch_offset(sumac_launch_offsets(launch),
                          sumac_lesser(segment + 2 * (int64_t)sumac_warp_size(), last));
    int tier = own.length < 0 ? -1 : own.partial || own.length > IN_FOURS ? 2 : own.length > ALONE;
    if (apart)
      SUMAC_INSTANCE(fold_chosen)(launch, &source, own, first, warp, tier == 0, 0, SHORT_BATCH);
    SUMAC_ROLLED
    for (int turn = apart; turn <= 2; turn++)
      SUMAC_INSTANCE(fold_chosen)(launch, &source, own, first, warp, tier == turn,
                                  turn == 2 ? __builtin_ctz(sumac_warp_size()) : 2 * turn, BATCH);
  }
}
