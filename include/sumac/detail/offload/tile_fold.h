/* Template: the reduction of any plan of arrays, tile by tile. The operator commutes. */

/* Appends a member's share of one place of the tile in hand. */
SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_INSTANCE(fold_place)(SUMAC_ACCUMULATOR all,
                                                          const struct sumac_launch *launch,
                                                          struct sumac_spot_in_tile place,
                                                          int member) {
  const struct sumac_tiling *tiling = sumac_tiling();
  const int axis = tiling->kept;
  const int units = tiling->units;
  int unit = member;
  SUMAC_ROLLED
  do {
    struct sumac_spot_in_tile spot = place;
    int count = sumac_tile()->extents[axis];
    int lanes = 1;
    /* The shortest rows, which can least afford all this, have one unit. */
    if (units > 1) {
      lanes = tiling->lanes.value;
      const int row = sumac_quotient(unit, tiling->lanes.inverse);
      const int lane = unit - row * lanes;
      spot = sumac_step_in_tile(sumac_seek_in_tile(SUMAC_VALUE(spot), axis + 1, tiling->rank, row),
                                axis, lane);
      count = spot.is_there ? sumac_quotient(count - lane - 1, tiling->lanes.inverse) + 1 : 0;
    }
    all = SUMAC_INSTANCE(fold_walk)(SUMAC_VALUE(all), launch,
                                    SUMAC_INSTANCE(begin_walk)(SUMAC_VALUE(spot), axis, lanes),
                                    count, false);
    unit += tiling->members.value;
  } while (unit < units);
  return all;
}

/* For a tile of many places, each with a few elements along one axis and nothing to add to them.
 * Finding a place would take longer than folding it, so threads step along the first axis. */
SUMAC_INLINE void SUMAC_INSTANCE(fold_short_places)(const struct sumac_launch *launch) {
  SUMAC_IN_REGISTERS(launch)
  const struct sumac_tiling *tiling = sumac_tiling();
  const int thread = sumac_thread_anew();
  SUMAC_ROLLED
  for (int row = 0; row * tiling->axes[0].length.value < tiling->places; row++) {
    const struct sumac_spot_in_tile spot = sumac_step_in_tile(
        sumac_seek_in_tile(sumac_tile_origin(), 1, tiling->kept, row), 0, thread);
    const int count = sumac_tile()->extents[tiling->kept];
    const int64_t out_step =
        tiling->axes[0].step.at[SUMAC_OUT] * tiling->store.size * SUMAC_TEAM_THREADS;
    const SUMAC_INSTANCE(walker) across =
        SUMAC_INSTANCE(begin_walk)(SUMAC_VALUE(spot), 0, SUMAC_TEAM_THREADS);
    SUMAC_INSTANCE(walker) down = SUMAC_INSTANCE(begin_walk)(SUMAC_VALUE(spot), tiling->kept, 1);
    int64_t out = spot.out * tiling->store.size;
    SUMAC_ROLLED
    for (int left = spot.is_there ? sumac_tile()->extents[0] - thread : 0; left > 0;
         left -= SUMAC_TEAM_THREADS, out += out_step) {
      const SUMAC_RESULT result = SUMAC_INSTANCE(result_of)(
          launch, SUMAC_INSTANCE(fold_few)(SUMAC_OPERATOR(identity)(), launch, SUMAC_VALUE(down),
                                           count, false));
      SUMAC_INSTANCE(store)(
          (SUMAC_INSTANCE(outlet)){(char *)launch->out + out, 0, 1, 1, down.formats}, &result);
      SUMAC_UNROLL
      for (int port = 0; port <= SUMAC_MASK; port++)
        down.near[port] += across.step[port];
    }
  }
}

/* Joins the members of each place, and then the parts. Those meet in groups, and the last team of a
 * group to arrive goes on for it. False in the others. */
SUMAC_INLINE bool SUMAC_INSTANCE(join_parts)(const struct sumac_launch *launch,
                                             struct sumac_seat seat, int64_t kept_tile, int part,
                                             SUMAC_ACCUMULATOR *all) {
  SUMAC_IN_REGISTERS(launch, all)
  const struct sumac_tiling *tiling = sumac_tiling();
  const int members = tiling->members.value;
  const int parts = (int)tiling->parts;
  SUMAC_ROLLED
  for (int apart = 1, level = 0;; apart *= (int)tiling->radix, level++) {
    *all = SUMAC_INSTANCE(join_members)(SUMAC_VALUE(*all), seat.member, members,
                                        tiling->members_first ? 1 : tiling->seats.value, false);
    if (apart >= parts)
      return true;
    const int seats = tiling->seats.value;
    const int reach = apart * (int)tiling->radix;
    const int first = part & -reach;
    const int count = ((parts - first < reach ? parts - first : reach) - 1) >> __builtin_ctz(apart);
    SUMAC_ACCUMULATOR *partials = (SUMAC_ACCUMULATOR *)launch->partials + kept_tile * parts * seats;
    if (seat.member == 0)
      partials[part * seats + seat.place] = *all;
    sumac_team_barrier();
    if (!sumac_team_arrives_last(launch->tickets + 2 * kept_tile * parts + first + level,
                                 (uint32_t)count + 1))
      return false;
    const int share = sumac_quotient(count, tiling->members.inverse) + 1;
    const int begin = seat.member * share;
    *all = SUMAC_INSTANCE(fold_in_turn)(SUMAC_OPERATOR(identity)(),
                                        partials + first * seats + seat.place, apart * seats, begin,
                                        begin + share <= count ? begin + share : count + 1);
    part = first;
  }
}

/* Neighbouring teams take neighbouring tiles, and parts take turns, so that together they read
 * memory in order. A tile has more places than seats only if it has the whole of each. */
SUMAC_INLINE void SUMAC_INSTANCE(tile_fold_kernel)(const struct sumac_launch *launch) {
  SUMAC_IN_REGISTERS(launch)
  sumac_begin_tiles(launch, false);
  const struct sumac_tiling *tiling = sumac_tiling();
  SUMAC_ROLLED
  for (int64_t job = sumac_team_id(); job < tiling->kept_tiles * tiling->parts;
       job += sumac_team_count()) {
    const int part = tiling->parts > 1 ? (int)((uint32_t)job / (uint32_t)tiling->kept_tiles) : 0;
    const int64_t kept_tile = job - part * tiling->kept_tiles;
    SUMAC_ACCUMULATOR all = SUMAC_OPERATOR(identity)();
    SUMAC_ROLLED
    for (int64_t tile = part; tile < tiling->reduced_tiles; tile += tiling->parts) {
      sumac_start_tile(kept_tile, tile, 0, -1);
      sumac_await_tile();
      if (sizeof all <= SUMAC_MOST_SHORT_BYTES && tiling->has_short_places) {
        SUMAC_INSTANCE(fold_short_places)(launch);
        continue;
      }
      const struct sumac_seat seat = sumac_seat_in_tile();
      const bool is_last = tile + tiling->parts >= tiling->reduced_tiles;
      const bool is_shared = tiling->members.value > 1 || tiling->parts > 1;
      SUMAC_ROLLED
      for (int first = 0; first < tiling->places; first += SUMAC_TEAM_THREADS) {
        const struct sumac_spot_in_tile place =
            sumac_seek_in_tile(sumac_tile_origin(), 0, tiling->kept, first + seat.place);
        if (place.is_there)
          all =
              SUMAC_INSTANCE(fold_place)(SUMAC_VALUE(all), launch, SUMAC_VALUE(place), seat.member);
        if (!is_last ||
            (is_shared && !SUMAC_INSTANCE(join_parts)(launch, seat, kept_tile, part, &all)))
          break;
        if (place.is_there && seat.member == 0)
          SUMAC_INSTANCE(deliver_tiled)(launch, sumac_output_at(launch->out, place.out),
                                        place.initial, tiling->formats, SUMAC_VALUE(all), true);
        all = SUMAC_OPERATOR(identity)();
      }
    }
  }
}
