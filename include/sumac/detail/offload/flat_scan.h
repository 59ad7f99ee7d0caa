/* Template: the tuned scan of one contiguous array, for an operator that commutes.
 *
 * A warp loads its rounds of one vector a lane, and scans the vectors' sums in team memory. After
 * the look-back each lane has only its own vectors left to scan. */

enum {
  SUMAC_INSTANCE(scan_vector) = SUMAC_INSTANCE(vector_items) != 0 ? SUMAC_INSTANCE(vector_items) : 1
};

/* One lane's elements of one round. A built-in's lift has no side effects, so it keeps the elements
 * and lifts them twice: they take fewer registers than a wider accumulator. */
typedef struct {
  union {
    sumac_words words;
    SUMAC_INPUT items[SUMAC_INSTANCE(scan_vector)];
  };
  SUMAC_ACCUMULATOR lifted[SUMAC_INSTANCE(scan_vector)];
} SUMAC_INSTANCE(round);

/* Elements from number `valid` of the round on are beyond the end. */
SUMAC_INLINE void SUMAC_INSTANCE(lift_round)(const struct sumac_launch *launch,
                                             SUMAC_INSTANCE(round) * round, int64_t index,
                                             int valid) {
  SUMAC_UNROLL
  for (int item = 0; item < SUMAC_INSTANCE(scan_vector); item++) {
    SUMAC_POINT point = {{round->items[item]}};
    round->lifted[item] = item < valid
                              ? SUMAC_OPERATOR(lift_point)(point, index + item, launch->arguments)
                              : SUMAC_OPERATOR(identity)();
  }
}

/* Turns the sums of a warp's vectors into what precedes each within the warp, and gives their
 * total. Each lane takes consecutive sums, so one scan across the lanes serves all the rounds. */
SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_INSTANCE(scan_sums)(SUMAC_ACCUMULATOR *sums) {
  enum { ROUNDS = SUMAC_INSTANCE(flat_scan_loads) };
  sums += sumac_padded(sumac_hardware_lane() * ROUNDS, ROUNDS);
  sumac_warp_barrier(sumac_all_lanes());
  SUMAC_ACCUMULATOR all = sums[0];
  SUMAC_UNROLL
  for (int i = 1; i < ROUNDS; i++)
    all = SUMAC_OPERATOR(combine)(all, SUMAC_VALUE(sums[i]));
  SUMAC_OPERATOR(scans) scans;
  if (SUMAC_OPERATOR(adds_floats) == 0) {
    scans = SUMAC_OPERATOR(warp_scan)(all, SUMAC_OPERATOR(identity)(), sumac_warp_size(),
                                      sumac_warp_size());
  } else {
    /* What precedes the lane stays apart, in the gap behind its run: see look_back.h. */
    sums[ROUNDS] = SUMAC_INSTANCE(append_lanes)(SUMAC_OPERATOR(identity)(), all, sumac_all_lanes(),
                                                sumac_warp_size() - 1, sumac_hardware_lane());
    scans.total = SUMAC_OPERATOR(combine)(SUMAC_VALUE(sums[ROUNDS]), all);
    sumac_warp_broadcast_bytes(&scans.total, sizeof all, sumac_warp_size() - 1, sumac_warp_size());
    scans.exclusive = SUMAC_OPERATOR(identity)();
  }
  all = scans.exclusive;
  SUMAC_UNROLL
  for (int i = 0; i < ROUNDS; i++) {
    const SUMAC_ACCUMULATOR sum = sums[i];
    sums[i] = all;
    all = SUMAC_OPERATOR(combine)(all, sum);
  }
  return scans.total;
}

/* Puts all that precedes a warp's vector ahead of a value. */
SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_INSTANCE(after_vectors)(SUMAC_INSTANCE(stretch) before,
                                                             const SUMAC_ACCUMULATOR *sums,
                                                             int vector, SUMAC_ACCUMULATOR value) {
  enum { ROUNDS = SUMAC_INSTANCE(flat_scan_loads) };
  value = SUMAC_OPERATOR(combine)(SUMAC_VALUE(sums[sumac_padded(vector, ROUNDS)]), value);
  if (SUMAC_OPERATOR(adds_floats) != 0)
    value = SUMAC_OPERATOR(combine)(
        SUMAC_VALUE(sums[sumac_padded(vector | (ROUNDS - 1), ROUNDS) + 1]), value);
  return SUMAC_INSTANCE(go_on)(before, value, false);
}

/* The thread's first element is number `begin`, and `left` elements lie from there to the end of
 * the tile. `whole` is a constant: the tile is full and its vectors are aligned. */
SUMAC_INLINE void SUMAC_INSTANCE(scan_tile)(const struct sumac_launch *launch, int tile,
                                            int64_t begin, int left, bool whole) {
  SUMAC_IN_REGISTERS(launch)
  enum { ITEMS = SUMAC_INSTANCE(scan_vector), ROUNDS = SUMAC_INSTANCE(flat_scan_loads) };
  typedef SUMAC_ACCUMULATOR partial;
  const SUMAC_INPUT *x = (const SUMAC_INPUT *)launch->input[SUMAC_X] + begin;
  SUMAC_RESULT *out = (SUMAC_RESULT *)launch->out + begin;
  const int size = sumac_warp_size();
  const int stride = size * ITEMS;

  SUMAC_INSTANCE(round) rounds[ROUNDS];
  SUMAC_UNROLL
  for (int r = 0; r < ROUNDS; r++) {
    rounds[r].words = whole ? *(const sumac_words *)&x[r * stride] : (sumac_words){0};
    SUMAC_UNROLL
    for (int item = 0; !whole && item < ITEMS; item++)
      if (r * stride + item < left)
        rounds[r].items[item] = x[r * stride + item];
  }
  partial *sums = (partial *)sumac_round_sums(sizeof(partial), ROUNDS);
  /* Tiles wait for each other, so speed follows how many are resident. Most of the vectors sit the
   * wait out in team memory, which frees the registers for another team. */
  enum { PARKED = SUMAC_OPERATOR(builtin) != 0 ? SUMAC_PARKED_ROUNDS : 0 };
  sumac_words *parked = sumac_parked_vectors(sizeof(partial));
  const int lane = sumac_hardware_lane();
  SUMAC_UNROLL
  for (int r = 0; r < ROUNDS; r++) {
    SUMAC_INSTANCE(lift_round)(launch, &rounds[r], launch->first + begin + r * stride,
                               whole ? ITEMS : left - r * stride);
    partial sum = rounds[r].lifted[0];
    SUMAC_UNROLL
    for (int item = 1; item < ITEMS; item++)
      sum = SUMAC_OPERATOR(combine)(sum, rounds[r].lifted[item]);
    sums[sumac_padded(r * size + lane, ROUNDS)] = sum;
    if (r < PARKED)
      parked[r * SUMAC_TEAM_THREADS] = rounds[r].words;
  }
  const SUMAC_INSTANCE(stretch) own = {SUMAC_INSTANCE(scan_sums)(sums), false};
  const SUMAC_INSTANCE(stretch) before = SUMAC_INSTANCE(look_back)(launch, tile, own, false);

  partial last = SUMAC_OPERATOR(identity)();
  const bool exclusive = launch->flags & SUMAC_LAUNCH_EXCLUSIVE;
  SUMAC_UNROLL
  for (int r = 0; r < ROUNDS; r++) {
    /* Each round starts afresh, or the compiler would overlap them all and halve the occupancy. */
    const int valid = whole ? ITEMS : sumac_opaque_word(left) - r * stride;
    if (SUMAC_OPERATOR(builtin) != 0) {
      rounds[r].words = r < PARKED ? parked[r * SUMAC_TEAM_THREADS] : sumac_opaque(rounds[r].words);
      SUMAC_INSTANCE(lift_round)(launch, &rounds[r], launch->first + begin + r * stride, valid);
    }
    union {
      sumac_words words[(ITEMS * sizeof *out + SUMAC_VECTOR_BYTES - 1) / SUMAC_VECTOR_BYTES];
      SUMAC_RESULT items[ITEMS];
    } results;
    partial within = SUMAC_OPERATOR(identity)();
    partial previous = SUMAC_INSTANCE(after_vectors)(before, sums, r * size + lane, within);
    SUMAC_UNROLL
    for (int item = 0; item < ITEMS; item++) {
      partial through;
      if (SUMAC_OPERATOR(adds_floats) != 0) {
        within = SUMAC_OPERATOR(combine)(within, rounds[r].lifted[item]);
        through = SUMAC_INSTANCE(after_vectors)(before, sums, r * size + lane, within);
      } else {
        through = SUMAC_OPERATOR(combine)(previous, rounds[r].lifted[item]);
      }
      results.items[item] =
          SUMAC_OPERATOR(conclude)(exclusive ? previous : through, launch->arguments);
      previous = through;
      if (!whole && item < valid)
        out[r * stride + item] = results.items[item];
    }
    /* Elements beyond the end have added nothing. */
    last = valid > 0 ? previous : last;
    SUMAC_UNROLL
    for (size_t i = 0; whole && i < sizeof results.words / SUMAC_VECTOR_BYTES; i++)
      ((sumac_words *)&out[r * stride])[i] = results.words[i];
  }

  const bool holds_end = left > 0 && left <= ROUNDS * stride && ((left - 1) & (stride - 1)) < ITEMS;
  if (holds_end && tile == sumac_team_count() - 1) {
    *(partial *)launch->reply = last;
    if (launch->total)
      *(SUMAC_RESULT *)launch->total = SUMAC_OPERATOR(conclude)(last, launch->arguments);
  }
}

SUMAC_INLINE void SUMAC_INSTANCE(flat_scan_kernel)(const struct sumac_launch *launch) {
  SUMAC_IN_REGISTERS(launch)
  enum {
    PER_THREAD = SUMAC_INSTANCE(scan_vector) * SUMAC_INSTANCE(flat_scan_loads),
    TILE = PER_THREAD * SUMAC_TEAM_THREADS
  };
  /* Teams start nearly in order, so this is nearly the tile that some team is about to draw. With
   * its data in the cache, it publishes sooner and keeps the tiles behind it waiting less. */
  const int64_t ahead =
      ((sumac_team_id() + (int64_t)SUMAC_SCAN_PREFETCH) * SUMAC_TEAM_THREADS + sumac_thread_id()) *
      PER_THREAD;
  if (ahead < launch->count)
    sumac_prefetch((const SUMAC_INPUT *)launch->input[SUMAC_X] + ahead);

  const int tile = sumac_draw_tile(launch);
  const int lane = sumac_hardware_lane();
  const int within = (sumac_thread_id() - lane) * PER_THREAD + lane * SUMAC_INSTANCE(scan_vector);
  const int length = (int)sumac_lesser(TILE, launch->count - (int64_t)tile * TILE);
  const int64_t begin = (int64_t)tile * TILE + within;
  const bool aligned =
      ((uintptr_t)launch->input[SUMAC_X] | (uintptr_t)launch->out) % SUMAC_VECTOR_BYTES == 0;
  if (aligned && length == TILE)
    SUMAC_INSTANCE(scan_tile)(launch, tile, begin, TILE - within, true);
  else
    SUMAC_INSTANCE(scan_tile)(launch, tile, begin, length - within, false);
}
