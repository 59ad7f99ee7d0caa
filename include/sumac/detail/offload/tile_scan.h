/* Template: the scan of any plan of arrays, tile by tile, for a built-in operator.
 *
 * Each member of a line folds its share of the tile, learns what precedes that, and folds it again
 * to write the results. A team takes a line's tiles one after another if there are lines enough.
 * Otherwise the tiles of a lone line look back, and lines that lie side by side are cut into parts,
 * whose sums a first launch finds. */

/* What precedes a member's share. See look_back.h for why a sum of floats keeps these apart, from
 * the inside out: its group of members, the other groups, and then up to four for the tiles. */
enum {
  SUMAC_INSTANCE(layers) = SUMAC_OPERATOR(adds_floats) != 0 ? 2 + SUMAC_SCAN_LEVELS : 1,
  /* Without looking back, those are a line's earlier tiles in this part, its earlier parts in this
     group, and earlier groups. */
  SUMAC_INSTANCE(aheads) = SUMAC_OPERATOR(adds_floats) != 0 ? 3 : 1
};

typedef struct {
  SUMAC_ACCUMULATOR layers[SUMAC_INSTANCE(layers)];
  bool is_closed; /* a head cuts it off from the outer layers */
} SUMAC_INSTANCE(prefix);

SUMAC_INLINE SUMAC_INSTANCE(prefix)
    SUMAC_INSTANCE(wrap)(SUMAC_INSTANCE(prefix) prefix, int layer, SUMAC_INSTANCE(stretch) outer) {
  if (SUMAC_OPERATOR(adds_floats) == 0 && !prefix.is_closed)
    prefix.layers[0] = SUMAC_OPERATOR(combine)(outer.value, prefix.layers[0]);
  SUMAC_UNROLL
  for (int i = 0; SUMAC_OPERATOR(adds_floats) != 0 && i < SUMAC_INSTANCE(layers); i++)
    if (i == layer && !prefix.is_closed)
      prefix.layers[i] = outer.value;
  prefix.is_closed |= outer.head;
  return prefix;
}

/* For any other operator, a share goes on from its prefix. */
SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_INSTANCE(shown)(const SUMAC_INSTANCE(prefix) * prefix,
                                                     SUMAC_INSTANCE(stretch) own) {
  SUMAC_ACCUMULATOR all = own.value;
  SUMAC_UNROLL
  for (int i = 0; SUMAC_OPERATOR(adds_floats) != 0 && i < SUMAC_INSTANCE(layers); i++)
    all = SUMAC_OPERATOR(combine)(prefix->layers[i], all);
  if (own.head)
    all = own.value;
  return all;
}

/* Appends a batch, and gives what each of its points shows. */
SUMAC_INLINE SUMAC_INSTANCE(stretch)
    SUMAC_INSTANCE(scan_batch)(const struct sumac_launch *launch, SUMAC_INSTANCE(stretch) own,
                               const SUMAC_POINT *points, struct sumac_batch batch, uint32_t heads,
                               SUMAC_ACCUMULATOR initial, SUMAC_INSTANCE(stretch) * shown,
                               bool exclusive) {
  SUMAC_IN_REGISTERS(points, shown)
  SUMAC_UNROLL
  for (int k = 0; k < batch.count; k++) {
    if (heads >> k & 1)
      own = (SUMAC_INSTANCE(stretch)){initial, true};
    shown[k] = own;
    if (sumac_batch_keeps(batch, k))
      own.value = SUMAC_OPERATOR(combine)(
          own.value, SUMAC_OPERATOR(lift_point)(SUMAC_VALUE(points[k]), sumac_batch_index(batch, k),
                                                launch->arguments));
    if (!exclusive)
      shown[k].value = own.value;
  }
  return own;
}

/* Folds elements begin .. end - 1 of a line's part of the tile onto `own`. */
SUMAC_INLINE SUMAC_INSTANCE(stretch)
    SUMAC_INSTANCE(scan_share)(const struct sumac_launch *launch, struct sumac_spot_in_tile line,
                               int begin, int end, SUMAC_INSTANCE(stretch) own,
                               const SUMAC_INSTANCE(prefix) * prefix, bool writes) {
  enum {
    WIDEST =
        sizeof(SUMAC_POINT) / 2 > sizeof own.value ? sizeof(SUMAC_POINT) / 2 : sizeof own.value,
    BATCH = WIDEST <= 4 && sizeof(SUMAC_RESULT) <= 8 ? SUMAC_MOST_STORED
            : WIDEST <= 8                            ? 4
            : WIDEST <= 16                           ? 2
                                                     : 1
  };
  const struct sumac_tiling *tiling = sumac_tiling();
  const int axis = tiling->kept;
  /* A batch has room for one initial value. */
  const int most = launch->offsets && launch->initial ? 1 : BATCH;
  SUMAC_ROLLED
  while (begin < end) {
    const struct sumac_spot_in_tile spot =
        sumac_seek_in_tile(SUMAC_VALUE(line), axis, tiling->rank, begin);
    const int row_end = (sumac_quotient(begin, tiling->axes[axis].length.inverse) + 1) *
                        tiling->axes[axis].length.value;
    const int stop = row_end < end ? row_end : end;
    const int out_step = tiling->axes[axis].near[SUMAC_OUT];
    const int head_step = tiling->axes[axis].near[SUMAC_HEADS];
    SUMAC_INSTANCE(walker) walker = SUMAC_INSTANCE(begin_walk)(SUMAC_VALUE(spot), axis, 1);
    SUMAC_ROLLED
    for (int done = 0, valid; begin + done < stop; done += valid) {
      valid = stop - begin - done < most ? stop - begin - done : most;
      /* Else each of its fields would take a register. */
      walker.formats = (uint32_t)sumac_opaque_word((int)walker.formats);
      SUMAC_POINT points[BATCH];
      SUMAC_INSTANCE(fetch)(points, SUMAC_VALUE(walker), BATCH, valid);
      const int head_bytes = sumac_format_of(walker.formats, SUMAC_FORMAT_HEAD_BYTES);
      const bool exclusive =
          sumac_has_format(walker.formats, SUMAC_FORMAT_FLAGS, SUMAC_FORMAT_EXCLUSIVE);
      struct sumac_batch batch = {BATCH, sumac_first_bits(BATCH), 1, walker.index,
                                  walker.index_step};
      SUMAC_ACCUMULATOR initial = SUMAC_OPERATOR(identity)();
      SUMAC_INSTANCE(stretch) shown[BATCH];
      /* With constants, the usual batch takes a third of the instructions. */
      if (WIDEST <= 8 && valid == BATCH && !head_bytes && sumac_keeps_all(walker.formats)) {
        own = SUMAC_INSTANCE(scan_batch)(launch, SUMAC_VALUE(own), points, batch, 0,
                                         SUMAC_VALUE(initial), shown, exclusive);
      } else {
        const uint32_t heads = head_bytes
                                   ? sumac_read_flags(spot.near[SUMAC_HEADS] + done * head_step,
                                                      head_step, head_bytes, BATCH, valid)
                                   : 0;
        batch.kept = SUMAC_INSTANCE(find_kept)(SUMAC_VALUE(walker), BATCH, valid, points);
        if (heads && launch->initial)
          initial = SUMAC_INSTANCE(initial_at)(launch, sumac_initial_of_head(launch, begin + done));
        own = SUMAC_INSTANCE(scan_batch)(launch, SUMAC_VALUE(own), points, batch, heads,
                                         SUMAC_VALUE(initial), shown, exclusive);
      }
      if (writes) {
        SUMAC_RESULT results[BATCH];
        SUMAC_UNROLL
        for (int k = 0; k < BATCH; k++)
          results[k] = SUMAC_OPERATOR(conclude)(
              SUMAC_INSTANCE(shown)(prefix, SUMAC_VALUE(shown[k])), launch->arguments);
        SUMAC_INSTANCE(store)(
            (SUMAC_INSTANCE(outlet)){sumac_near(spot.near[SUMAC_OUT] + done * out_step), out_step,
                                     BATCH, valid, walker.formats},
            results);
      }
      walker = SUMAC_INSTANCE(walk_on)(SUMAC_VALUE(walker), valid);
    }
    begin = stop;
  }
  return own;
}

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

/* Scans tile `number` of its lines, which is in hand, and appends it to ahead[0]. What precedes it
 * is in `ahead`, from the inside out, unless it looks back as ticket `drawn`. Finding a share again
 * takes fewer registers than keeping it, and those decide how many teams are resident. */
SUMAC_INLINE void SUMAC_INSTANCE(scan_tile_of_lines)(const struct sumac_launch *launch,
                                                     SUMAC_ACCUMULATOR *ahead, int drawn,
                                                     int number) {
  SUMAC_IN_REGISTERS(launch, ahead)
  const struct sumac_tiling *tiling = sumac_tiling();
  SUMAC_ROLLED
  for (int first = 0; first < tiling->places; first += SUMAC_TEAM_THREADS) {
    SUMAC_INSTANCE(prefix) prefix = {.is_closed = false};
    SUMAC_UNROLL
    for (int i = 0; i < SUMAC_INSTANCE(layers); i++)
      prefix.layers[i] = SUMAC_OPERATOR(identity)();
    const bool is_alone =
        tiling->members.value == 1 && tiling->reduced_tiles == 1 && tiling->parts == 1;
    SUMAC_ROLLED
    for (bool writes = is_alone;; writes = true) {
      const SUMAC_INSTANCE(share) share = SUMAC_INSTANCE(find_share)(first);
      SUMAC_INSTANCE(stretch) own = {SUMAC_OPERATOR(identity)(), number == 0 && share.begin == 0};
      if (SUMAC_OPERATOR(adds_floats) == 0)
        own.value = prefix.layers[0];
      if (own.head && share.line.is_there)
        own.value = launch->carry && launch->first == 0 && drawn == 0
                        ? *(const SUMAC_ACCUMULATOR *)launch->carry
                        : SUMAC_INSTANCE(initial_at)(launch, share.line.initial);
      own = SUMAC_INSTANCE(scan_share)(launch, SUMAC_VALUE(share.line), share.begin, share.end,
                                       SUMAC_VALUE(own), &prefix, writes);
      if (writes) {
        if (share.ends_line && (launch->reply || launch->total))
          SUMAC_INSTANCE(end_line)(launch, SUMAC_INSTANCE(find_share)(first).line.total,
                                   SUMAC_INSTANCE(shown)(&prefix, SUMAC_VALUE(own)),
                                   number == tiling->reduced_tiles - 1, drawn);
        break;
      }
      own = SUMAC_INSTANCE(scan_members)(SUMAC_VALUE(own), &prefix);
      if (tiling->parts == 0)
        SUMAC_INSTANCE(look_at_tiles)(launch, sumac_opaque_word(drawn), SUMAC_VALUE(own), true);
      SUMAC_ROLLED
      for (int i = 0; i < (tiling->parts == 0 ? SUMAC_SCAN_LEVELS : SUMAC_INSTANCE(aheads)); i++) {
        SUMAC_INSTANCE(stretch) outer = {ahead[0], false};
        SUMAC_UNROLL
        for (int k = 1; k < SUMAC_INSTANCE(aheads); k++)
          if (k == i)
            outer.value = ahead[k];
        if (tiling->parts == 0)
          outer = SUMAC_INSTANCE(levels)()[SUMAC_SCAN_LEVELS - 1 - i];
        prefix = SUMAC_INSTANCE(wrap)(SUMAC_VALUE(prefix), 2 + i, SUMAC_VALUE(outer));
      }
      ahead[0] = SUMAC_OPERATOR(combine)(SUMAC_VALUE(ahead[0]), SUMAC_VALUE(own.value));
      if (launch->flags & SUMAC_LAUNCH_RAW)
        break;
    }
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
        sumac_flag_heads(sumac_launch_offsets(launch), launch->layout->plan.kept.count);
      sumac_await_tile();
      SUMAC_INSTANCE(scan_tile_of_lines)(launch, ahead, drawn, tile);
      if (!(launch->flags & SUMAC_LAUNCH_RAW))
        sumac_store_tile();
    }
    if (launch->flags & SUMAC_LAUNCH_RAW)
      SUMAC_INSTANCE(leave_part)(launch, kept_tile, part, SUMAC_VALUE(ahead[0]));
  }
}
