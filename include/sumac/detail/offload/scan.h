/* Template: the scans of expressions and of users' operators, which lift each element once. */

/* Starts again at each head. For a sum of floats, each upper half of a group of lanes gets the last
 * value of the lower half: see look_back.h. */
SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_INSTANCE(scan_lanes)(SUMAC_ACCUMULATOR value, bool head) {
  if (SUMAC_OPERATOR(adds_floats) == 0)
    return SUMAC_OPERATOR(warp_segmented_scan)(SUMAC_VALUE(value), head, sumac_warp_size());
  const int lane = sumac_hardware_lane();
  const int reach = sumac_lanes_since_head(head, sumac_warp_size());
  SUMAC_UNROLL
  for (int half = 1; half < sumac_warp_size(); half *= 2) {
    const int source = (lane & -(2 * half)) + half - 1;
    SUMAC_ACCUMULATOR lower;
    sumac_shuffle(sumac_all_lanes(), &lower, &value, sizeof value, source);
    if (lane > source && lane - source <= reach)
      value = SUMAC_OPERATOR(combine)(SUMAC_VALUE(lower), SUMAC_VALUE(value));
  }
  return value;
}

/* One element, lifted; the identity if it does not count. */
SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_INSTANCE(lift_one)(const SUMAC_INSTANCE(source) * source,
                                                        struct sumac_cursor cursor) {
  SUMAC_POINT point;
  if (!SUMAC_INSTANCE(gather)(source, cursor, cursor, 1, 1, &point))
    return SUMAC_OPERATOR(identity)();
  return SUMAC_OPERATOR(lift_point)(SUMAC_VALUE(point), cursor.at[SUMAC_INDEX], source->arguments);
}

/* Positions launch->first onwards of any plan, restarting at each
 * line, offset or head. A warp takes several rounds of one element a lane. */
SUMAC_INLINE void SUMAC_INSTANCE(scan_kernel)(const struct sumac_launch *launch) {
  enum { ROUNDS = SUMAC_INSTANCE(scan_items) };
  typedef SUMAC_ACCUMULATOR partial;
  const SUMAC_INSTANCE(source) source = SUMAC_INSTANCE(open)(launch);
  const int size = sumac_warp_size();
  const int lane = sumac_hardware_lane();
  const int tile = sumac_draw_tile(launch);
  int64_t first = launch->first;
  int64_t end = first + launch->count;
  if (launch->offsets) {
    /* The host has not read the offsets, so it counts from the first and covers all of x. */
    const struct sumac_offsets offsets = sumac_launch_offsets(launch);
    first += sumac_offset(offsets, 0);
    end = sumac_lesser(first + launch->count,
                       sumac_offset(offsets, launch->layout->geometry.outputs));
    if (first + (int64_t)tile * SUMAC_TEAM_THREADS * ROUNDS >= end)
      return;
  }
  const int64_t begin =
      first + ((int64_t)tile * SUMAC_TEAM_THREADS + sumac_thread_id() - lane) * ROUNDS;
  int64_t low = 0;
  int64_t high = 0;
  if (launch->offsets) {
    int64_t edge = begin + (lane & 1) * (size * ROUNDS - 1);
    int64_t segment = sumac_find_segment(sumac_launch_offsets(launch), 0,
                                         launch->layout->geometry.outputs - 1, edge, 0);
    sumac_shuffle(sumac_all_lanes(), &low, &segment, sizeof low, 0);
    sumac_shuffle(sumac_all_lanes(), &high, &segment, sizeof high, 1);
  }
#if !SUMAC_INSTANCE_RANK
  /* The rounds load one after another, so start them all on their way. */
  if (begin + (int64_t)lane * ROUNDS < end)
    sumac_prefetch(
        source.input[0] +
        sumac_locate_in_lines(launch, begin + (int64_t)lane * ROUNDS).cursor.at[SUMAC_X]);
#endif

  partial held[ROUNDS];
  uint32_t after_head = 0;
  SUMAC_INSTANCE(stretch) so_far = {SUMAC_OPERATOR(identity)(), false};
  SUMAC_ROLLED
  for (int round = 0; round < ROUNDS; round++) {
    int64_t position = begin + (int64_t)round * size + lane;
    SUMAC_INSTANCE(stretch) own = {SUMAC_OPERATOR(identity)(), false};
    partial ahead = so_far.value;
    if (position < end) {
      struct sumac_spot spot = sumac_locate(launch, position, low, high);
      own = (SUMAC_INSTANCE(stretch)){SUMAC_INSTANCE(lift_one)(&source, spot.cursor), spot.head};
      if (spot.head)
        ahead = SUMAC_INSTANCE(initial_at)(launch, spot.cursor.at[SUMAC_INITIAL]);
    }
    sumac_lanes heads = sumac_ballot(sumac_all_lanes(), own.head);
    if (own.head || lane == 0)
      own.value = SUMAC_OPERATOR(combine)(ahead, own.value);
    held[round] = SUMAC_INSTANCE(scan_lanes)(own.value, own.head);
    after_head |= (uint32_t)(so_far.head || heads << (63 - lane)) << round;
    sumac_shuffle(sumac_all_lanes(), &so_far.value, &held[round], sizeof(partial), size - 1);
    so_far.head |= heads != 0;
  }

  const SUMAC_INSTANCE(stretch) before =
      SUMAC_INSTANCE(look_back)(launch, tile, SUMAC_VALUE(so_far), true);
  const bool exclusive = launch->flags & SUMAC_LAUNCH_EXCLUSIVE;
  partial wrapped = SUMAC_INSTANCE(go_on)(SUMAC_VALUE(before), SUMAC_OPERATOR(identity)(), true);
  SUMAC_ROLLED
  for (int round = 0; round < ROUNDS; round++) {
    int64_t position = begin + (int64_t)round * size + lane;
    partial through =
        after_head >> round & 1
            ? held[round]
            : SUMAC_INSTANCE(go_on)(SUMAC_VALUE(before), SUMAC_VALUE(held[round]), true);
    partial previous = through;
    if (exclusive) {
      /* Lane 0 receives the end of this round, which precedes its element of the next. */
      partial received;
      sumac_shuffle(sumac_all_lanes(), &received, &through, sizeof through,
                    (lane - 1) & (size - 1));
      previous = lane == 0 ? wrapped : received;
      wrapped = received;
    }
    if (position >= end)
      continue;
    struct sumac_spot spot = sumac_locate(launch, position, low, high);
    if (exclusive && spot.head)
      previous = SUMAC_INSTANCE(initial_at)(launch, spot.cursor.at[SUMAC_INITIAL]);
    ((SUMAC_RESULT *)launch->out)[spot.cursor.at[SUMAC_OUT]] =
        SUMAC_OPERATOR(conclude)(previous, source.arguments);
    if (launch->total && spot.tail)
      ((SUMAC_RESULT *)launch->total)[spot.cursor.at[SUMAC_TOTAL]] =
          SUMAC_OPERATOR(conclude)(SUMAC_VALUE(through), source.arguments);
    if (position == end - 1)
      *(partial *)launch->reply = through;
  }
}

/* A thread for each line, for many lines that lie side by side. */
SUMAC_INLINE void SUMAC_INSTANCE(line_scan_kernel)(const struct sumac_launch *launch) {
  SUMAC_IN_REGISTERS(launch)
  enum { BATCH = SUMAC_INSTANCE(fold_batch) };
  const SUMAC_INSTANCE(source) source = SUMAC_INSTANCE(open)(launch);
  const int64_t line = (int64_t)sumac_team_id() * SUMAC_TEAM_THREADS + sumac_thread_id();
  if (line >= launch->layout->geometry.outputs)
    return;
  const struct sumac_plan *plan = &launch->layout->plan;
  const struct sumac_cursor step = plan->reduced.axes[0].step;
  const bool exclusive = launch->flags & SUMAC_LAUNCH_EXCLUSIVE;
  struct sumac_cursor cursor = sumac_seek_output(launch, line);

  SUMAC_ACCUMULATOR all = SUMAC_INSTANCE(initial_at)(launch, cursor.at[SUMAC_INITIAL]);
  SUMAC_ROLLED
  for (int64_t left = plan->reduced.count; left > 0; left -= BATCH) {
    const int valid = (int)sumac_lesser(BATCH, left);
    SUMAC_POINT points[BATCH];
    uint32_t kept = SUMAC_INSTANCE(gather)(&source, cursor, step, BATCH, valid, points);
    SUMAC_UNROLL
    for (int k = 0; k < BATCH; k++) {
      SUMAC_ACCUMULATOR previous = all;
      if (kept >> k & 1)
        all = SUMAC_OPERATOR(combine)(all, SUMAC_OPERATOR(lift_point)(SUMAC_VALUE(points[k]),
                                                                      cursor.at[SUMAC_INDEX],
                                                                      source.arguments));
      if (k < valid)
        ((SUMAC_RESULT *)launch->out)[cursor.at[SUMAC_OUT]] =
            SUMAC_OPERATOR(conclude)(exclusive ? previous : all, source.arguments);
      cursor = sumac_advance(cursor, step, 1);
    }
  }
  if (launch->total)
    ((SUMAC_RESULT *)launch->total)[cursor.at[SUMAC_TOTAL]] =
        SUMAC_OPERATOR(conclude)(all, source.arguments);
}
