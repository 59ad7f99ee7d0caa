/* Template: the scan of any plan of arrays, tile by tile, for a built-in operator.
 *
 * Each member of a line folds its share of the tile, learns what precedes that, and folds it again
 * to write the results. A lone member needs only the second. A team takes a line's tiles one after
 * another if there are lines enough. Otherwise the tiles of a lone line look back, and lines that
 * lie side by side are cut into parts, whose sums a first launch finds. */

/* Field by field: the compiler would copy the padding too, by bytes and through memory. */
SUMAC_INLINE SUMAC_INSTANCE(stretch) SUMAC_INSTANCE(get)(const SUMAC_INSTANCE(stretch) * slot) {
  return (SUMAC_INSTANCE(stretch)){SUMAC_VALUE(slot->value), slot->head};
}

SUMAC_INLINE void SUMAC_INSTANCE(put)(SUMAC_INSTANCE(stretch) * slot, SUMAC_ACCUMULATOR value,
                                      bool head) {
  slot->value = value;
  slot->head = head;
}

/* Wraps the prefix in the line's earlier members, and gives the sum of all. One thread goes through
 * each group, then one through each group of those, and so on. A group's first slot takes its sum,
 * since nothing precedes it. Small groups wait less, but a sum of floats keeps each level apart. */
SUMAC_INLINE SUMAC_INSTANCE(stretch)
    SUMAC_INSTANCE(scan_members)(SUMAC_INSTANCE(stretch) sum, SUMAC_INSTANCE(prefix) * prefix) {
  enum { GROUP = SUMAC_OPERATOR(adds_floats) != 0 ? 16 : 4 };
  const struct sumac_tiling *tiling = sumac_tiling();
  const int members = tiling->members.value;
  if (members == 1)
    return sum;
  const int thread = sumac_thread_anew();
  const int step = tiling->members_first ? 1 : tiling->seats.value;
  const int line_step = tiling->members_first ? members : 1;
  SUMAC_INSTANCE(stretch) *slots = sumac_tile_slots();
  SUMAC_INSTANCE(put)(slots + thread, SUMAC_VALUE(sum.value), sum.head);
  sumac_team_barrier();
  SUMAC_ROLLED
  for (int apart = 1; apart < members; apart *= GROUP) {
    const int group = sumac_quotient(thread, tiling->seats.inverse);
    const int first = group * apart * GROUP;
    if (first + apart < members) {
      SUMAC_INSTANCE(stretch) *line = slots + (thread - group * tiling->seats.value) * line_step;
      SUMAC_INSTANCE(stretch) all = SUMAC_INSTANCE(get)(line + first * step);
      SUMAC_ROLLED
      for (int other = first + apart; other < first + apart * GROUP && other < members;
           other += apart) {
        const SUMAC_INSTANCE(stretch) next = SUMAC_INSTANCE(get)(line + other * step);
        SUMAC_INSTANCE(put)(line + other * step, SUMAC_VALUE(all.value), all.head);
        all = SUMAC_INSTANCE(follow)(SUMAC_VALUE(all), SUMAC_VALUE(next));
      }
      SUMAC_INSTANCE(put)(line + first * step, SUMAC_VALUE(all.value), all.head);
    }
    sumac_team_barrier();
  }
  const struct sumac_seat seat = sumac_seat_in_tile();
  if (seat.member >= members)
    return sum;
  slots += seat.place * line_step;
  SUMAC_ROLLED
  for (int apart = 1, layer = 0; apart < members; apart *= GROUP, layer++)
    if (seat.member & apart * (GROUP - 1))
      *prefix = SUMAC_INSTANCE(wrap)(SUMAC_VALUE(*prefix), layer & 1,
                                     SUMAC_INSTANCE(get)(slots + (seat.member & -apart) * step));
  return SUMAC_INSTANCE(get)(slots);
}

/* For the thread that has the last of a line's elements in a tile. */
SUMAC_INLINE void SUMAC_INSTANCE(end_line)(const struct sumac_launch *launch, int64_t total,
                                           SUMAC_ACCUMULATOR all, bool is_last, int tile) {
  if (launch->reply && tile == sumac_team_count() - 1)
    *(SUMAC_ACCUMULATOR *)launch->reply = all;
  if (launch->total && is_last)
    ((SUMAC_RESULT *)launch->total)[total] =
        SUMAC_OPERATOR(conclude)(SUMAC_VALUE(all), launch->arguments);
}

/* Where a thread's share of the tile in hand lies, if the team has come to line `first`. */
typedef struct {
  struct sumac_spot_in_tile line;
  int begin, end;
  bool ends_line;
} SUMAC_INSTANCE(share);

SUMAC_INLINE SUMAC_INSTANCE(share) SUMAC_INSTANCE(find_share)(int first) {
  const struct sumac_tiling *tiling = sumac_tiling();
  const struct sumac_seat seat = sumac_seat_in_tile();
  const struct sumac_spot_in_tile line =
      sumac_seek_in_tile(sumac_tile_origin(), 0, tiling->kept, first + seat.place);
  const int length = line.is_there ? sumac_count_tile_rows() : 0;
  const int begin = seat.member * tiling->share;
  const int end = begin + tiling->share < length ? begin + tiling->share : length;
  return (SUMAC_INSTANCE(share)){line, begin, end, begin < end && end == length};
}

/* Folds the thread's share of tile `number` of its line, and writes the results if it has a prefix.
 * Short lines take the place of a share's rows, since finding each would take longer than its scan.
 * Finding a share again takes fewer registers than keeping it, and those decide how many teams are
 * resident. */
SUMAC_INLINE SUMAC_INSTANCE(stretch)
    SUMAC_INSTANCE(scan_share)(const struct sumac_launch *launch, int first, int drawn, int number,
                               const SUMAC_INSTANCE(prefix) * prefix, bool writes) {
  SUMAC_IN_REGISTERS(launch)
  const struct sumac_tiling *tiling = sumac_tiling();
  const bool are_short = writes && tiling->has_short_places;
  SUMAC_INSTANCE(share) share = {sumac_tile_origin(), sumac_thread_anew(), tiling->places, false};
  if (!are_short)
    share = SUMAC_INSTANCE(find_share)(first);
  SUMAC_INSTANCE(stretch) own = {SUMAC_OPERATOR(identity)(), number == 0 && share.begin == 0};
  if (SUMAC_OPERATOR(adds_floats) == 0)
    own.value = prefix->layers[0];
  if (own.head && share.line.is_there)
    own.value = launch->carry && launch->first == 0 && drawn == 0
                    ? *(const SUMAC_ACCUMULATOR *)launch->carry
                    : SUMAC_INSTANCE(initial_at)(launch, share.line.initial);
  SUMAC_ROLLED
  for (int begin = share.begin, end; begin < share.end; begin = end) {
    const struct sumac_count length = tiling->axes[tiling->kept].length;
    end = (sumac_quotient(begin, length.inverse) + 1) * length.value;
    end = end < share.end ? end : share.end;
    SUMAC_INSTANCE(share_row)
    row = {sumac_seek_in_tile(SUMAC_VALUE(share.line), are_short ? 0 : tiling->kept,
                              are_short ? tiling->kept : tiling->rank, begin),
           begin, end - begin, are_short};
    if (are_short) {
      own = (SUMAC_INSTANCE(stretch)){SUMAC_OPERATOR(identity)(), true};
      row.count = row.spot.is_there ? length.value : 0;
      end = begin + SUMAC_TEAM_THREADS;
    }
    if (writes)
      own = SUMAC_INSTANCE(scan_row)(launch, SUMAC_VALUE(row), SUMAC_VALUE(own), prefix);
    else
      own = SUMAC_INSTANCE(sum_row)(launch, SUMAC_VALUE(row), SUMAC_VALUE(own));
  }
  if (writes && share.ends_line && (launch->reply || launch->total))
    SUMAC_INSTANCE(end_line)(launch, SUMAC_INSTANCE(find_share)(first).line.total,
                             SUMAC_INSTANCE(shown)(prefix, SUMAC_VALUE(own)),
                             number == tiling->reduced_tiles - 1, drawn);
  return own;
}

/* Wraps the prefix in the line's earlier tiles: those that it has looked back at, or else `ahead`.
 */
SUMAC_INLINE SUMAC_INSTANCE(prefix)
    SUMAC_INSTANCE(wrap_in_tiles)(SUMAC_INSTANCE(prefix) prefix, const SUMAC_ACCUMULATOR *ahead) {
  SUMAC_IN_REGISTERS(ahead)
  const bool looks_back = sumac_tiling()->parts == 0;
  SUMAC_ROLLED
  for (int i = 0; i < (looks_back ? SUMAC_SCAN_LEVELS : SUMAC_INSTANCE(aheads)); i++) {
    SUMAC_INSTANCE(stretch) outer = {ahead[0], false};
    SUMAC_UNROLL
    for (int k = 1; k < SUMAC_INSTANCE(aheads); k++)
      if (k == i)
        outer.value = ahead[k];
    if (looks_back)
      outer = SUMAC_INSTANCE(levels)()[SUMAC_SCAN_LEVELS - 1 - i];
    prefix = SUMAC_INSTANCE(wrap)(SUMAC_VALUE(prefix), 2 + i, SUMAC_VALUE(outer));
  }
  return prefix;
}

/* Scans tile `number` of its lines, which is in hand, and appends it to ahead[0]. What precedes it
 * is in `ahead`, from the inside out, unless it looks back as ticket `drawn`. */
SUMAC_INLINE void SUMAC_INSTANCE(scan_tile_of_lines)(const struct sumac_launch *launch,
                                                     SUMAC_ACCUMULATOR *ahead, int drawn,
                                                     int number) {
  SUMAC_IN_REGISTERS(launch, ahead)
  const struct sumac_tiling *tiling = sumac_tiling();
  const bool only_sums = launch->flags & SUMAC_LAUNCH_RAW;
  SUMAC_ROLLED
  for (int first = 0; first < (tiling->has_short_places ? 1 : tiling->places);
       first += SUMAC_TEAM_THREADS) {
    SUMAC_INSTANCE(prefix) prefix = {.is_closed = false};
    SUMAC_UNROLL
    for (int i = 0; i < SUMAC_INSTANCE(layers); i++)
      prefix.layers[i] = SUMAC_OPERATOR(identity)();
    /* A thread that has a line to itself knows its prefix. */
    const bool sums_first = tiling->members.value > 1 || tiling->parts == 0 || only_sums;
    SUMAC_INSTANCE(stretch) own = {SUMAC_OPERATOR(identity)(), false};
    if (sums_first)
      own = SUMAC_INSTANCE(scan_members)(
          SUMAC_INSTANCE(scan_share)(launch, first, drawn, number, &prefix, false), &prefix);
    if (tiling->parts == 0)
      SUMAC_INSTANCE(look_at_tiles)(launch, sumac_opaque_word(drawn), SUMAC_VALUE(own), true);
    if (tiling->reduced_tiles > 1 || tiling->parts == 0)
      prefix = SUMAC_INSTANCE(wrap_in_tiles)(SUMAC_VALUE(prefix), ahead);
    if (sums_first)
      ahead[0] = SUMAC_OPERATOR(combine)(SUMAC_VALUE(ahead[0]), SUMAC_VALUE(own.value));
    if (only_sums)
      continue;
    own = SUMAC_INSTANCE(scan_share)(launch, first, drawn, number, &prefix, true);
    if (!sums_first && SUMAC_OPERATOR(adds_floats) != 0)
      ahead[0] = SUMAC_OPERATOR(combine)(SUMAC_VALUE(ahead[0]), SUMAC_VALUE(own.value));
    else if (!sums_first)
      ahead[0] = own.value;
  }
}

/* The sums of a kept tile's parts, and behind them those of its groups of parts. */
SUMAC_INLINE SUMAC_ACCUMULATOR *SUMAC_INSTANCE(part_sums)(const struct sumac_launch *launch,
                                                          int64_t kept_tile, int place) {
  const struct sumac_tiling *tiling = sumac_tiling();
  return (SUMAC_ACCUMULATOR *)launch->partials +
         kept_tile * (tiling->parts + tiling->parts / SUMAC_PART_GROUP) * tiling->seats.value +
         place;
}

/* The last team of a group to arrive sums its parts. */
SUMAC_INLINE void SUMAC_INSTANCE(leave_part)(const struct sumac_launch *launch, int64_t kept_tile,
                                             int part, SUMAC_ACCUMULATOR sum) {
  const struct sumac_seat seat = sumac_seat_in_tile();
  const int seats = sumac_tiling()->seats.value;
  const int parts = (int)sumac_tiling()->parts;
  const int group = part / SUMAC_PART_GROUP;
  const int first = group * SUMAC_PART_GROUP;
  SUMAC_ACCUMULATOR *sums = SUMAC_INSTANCE(part_sums)(launch, kept_tile, seat.place);
  if (seat.member == 0)
    sums[part * seats] = sum;
  sumac_team_barrier();
  if (first + SUMAC_PART_GROUP < parts &&
      sumac_team_arrives_last(launch->tickets + kept_tile * parts + group, SUMAC_PART_GROUP) &&
      seat.member == 0)
    sums[(parts + group) * seats] = SUMAC_INSTANCE(fold_in_turn)(
        SUMAC_OPERATOR(identity)(), sums, seats, first, first + SUMAC_PART_GROUP);
}

/* Fills in what precedes a part: the earlier groups, and then the earlier parts of its own. */
SUMAC_INLINE void SUMAC_INSTANCE(gather_parts)(const struct sumac_launch *launch, int kept_tile,
                                               int part, SUMAC_ACCUMULATOR *ahead) {
  SUMAC_IN_REGISTERS(ahead)
  enum { LAST = SUMAC_INSTANCE(aheads) - 1, PARTS = LAST / 2 };
  const struct sumac_tiling *tiling = sumac_tiling();
  const int place = sumac_seat_in_tile().place;
  const int group = part / SUMAC_PART_GROUP;
  SUMAC_ROLLED
  for (int level = 0; level < 2 && place < tiling->places; level++) {
    const int first = level ? group * SUMAC_PART_GROUP : (int)tiling->parts;
    ahead[LAST] = ahead[PARTS];
    ahead[PARTS] =
        SUMAC_INSTANCE(fold_in_turn)(LAST > 0 ? SUMAC_OPERATOR(identity)() : SUMAC_VALUE(ahead[0]),
                                     SUMAC_INSTANCE(part_sums)(launch, kept_tile, place),
                                     tiling->seats.value, first, level ? part : first + group);
  }
}

/* With SUMAC_LAUNCH_RAW it only finds the sums of the parts. Tiles that look back begin at number
 * launch->first. */
SUMAC_INLINE void SUMAC_INSTANCE(tile_scan_kernel)(const struct sumac_launch *launch) {
  SUMAC_IN_REGISTERS(launch)
  const int drawn = sumac_begin_tiles(launch, launch->reply);
  const struct sumac_tiling *tiling = sumac_tiling();
  const bool looks_back = tiling->parts == 0;
  /* Every tile has outputs in memory, so 32 bits count them. */
  const int jobs = looks_back ? sumac_team_count() : (int)(tiling->kept_tiles * tiling->parts);
  SUMAC_ROLLED
  for (int job = sumac_team_id(); job < jobs; job += sumac_team_count()) {
    const uint32_t number = (uint32_t)(looks_back ? launch->first + drawn : job);
    const uint32_t divisor = (uint32_t)(looks_back ? tiling->reduced_tiles : tiling->kept_tiles);
    const int kept_tile = (int)(looks_back ? number / divisor : number % divisor);
    const int part = (int)(looks_back ? number % divisor : number / divisor);
    SUMAC_ACCUMULATOR ahead[SUMAC_INSTANCE(aheads)];
    SUMAC_UNROLL
    for (int i = 0; i < SUMAC_INSTANCE(aheads); i++)
      ahead[i] = SUMAC_OPERATOR(identity)();
    if (!looks_back && part > 0 && !(launch->flags & SUMAC_LAUNCH_RAW))
      SUMAC_INSTANCE(gather_parts)(launch, kept_tile, part, ahead);
    int tile = part * (int)tiling->tiles_per_part;
    const int end = (int)sumac_lesser(tile + tiling->tiles_per_part, tiling->reduced_tiles);
    SUMAC_ROLLED
    for (; tile < end; tile++) {
      struct sumac_range range = {0, -1};
      if (launch->offsets)
        range = sumac_tile_of_segments(launch, tile);
      if (launch->offsets && range.begin >= range.end)
        return;
      sumac_start_tile(kept_tile, tile, range.begin, range.end);
      if (launch->offsets)
        sumac_flag_heads(launch->offsets, sumac_launch_offsets(launch).type,
                         launch->layout->plan.kept.count);
      sumac_await_tile();
      SUMAC_INSTANCE(scan_tile_of_lines)(launch, ahead, drawn, tile);
      if (!(launch->flags & SUMAC_LAUNCH_RAW))
        sumac_store_tile();
    }
    if (launch->flags & SUMAC_LAUNCH_RAW)
      SUMAC_INSTANCE(leave_part)(launch, kept_tile, part, SUMAC_VALUE(ahead[0]));
  }
}
