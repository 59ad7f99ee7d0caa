/* Template: the tuned scan of one contiguous array, for an operator that commutes.
 *
 * A warp loads its rounds of one vector a lane and only adds them up, so that the tile can publish
 * its sum early. The scan itself follows the look-back. */

enum { SUMAC_SELF_(scan_vector) = SUMAC_SELF_(vector_items) != 0 ? SUMAC_SELF_(vector_items) : 1 };

/* One lane's elements of one round. A built-in's lift has no side effects, so it keeps the elements
 * and lifts them twice: they take fewer registers than a wider accumulator. */
typedef struct {
  union {
    sumac_words words;
    SUMAC_OP_(input) items[SUMAC_SELF_(scan_vector)];
  };
  SUMAC_OP_(accumulator) lifted[SUMAC_SELF_(scan_vector)];
} SUMAC_SELF_(round);

SUMAC_INLINE void SUMAC_SELF_(lift_round)(const struct sumac_launch *launch,
                                          SUMAC_SELF_(round) * round, int64_t first, bool whole) {
  SUMAC_UNROLL
  for (int item = 0; item < SUMAC_SELF_(scan_vector); item++) {
    SUMAC_OP_(point) point = {{round->items[item]}};
    round->lifted[item] =
        whole || first + item < launch->count
            ? SUMAC_OP_(lift_point)(point, launch->first + first + item, launch->arguments)
            : SUMAC_OP_(identity)();
  }
}

/* `whole` is a constant: the tile is full and its vectors are aligned. */
SUMAC_INLINE void SUMAC_SELF_(scan_tile)(const struct sumac_launch *launch, int tile, bool whole) {
  enum { ITEMS = SUMAC_SELF_(scan_vector), ROUNDS = SUMAC_SELF_(flat_scan_loads) };
  typedef SUMAC_OP_(accumulator) partial;
  const SUMAC_OP_(input) *x = launch->input[SUMAC_X];
  SUMAC_OP_(result) *out = launch->out;
  const int size = sumac_warp_size();
  const int lane = sumac_hardware_lane();
  const int64_t begin =
      (((int64_t)tile * SUMAC_TEAM_THREADS + sumac_thread_id() - lane) * ROUNDS + lane) * ITEMS;
  const int stride = size * ITEMS;

  SUMAC_SELF_(round) rounds[ROUNDS];
  SUMAC_UNROLL
  for (int r = 0; r < ROUNDS; r++) {
    int64_t first = begin + (int64_t)r * stride;
    if (whole)
      rounds[r].words = *(const sumac_words *)(x + first);
    SUMAC_UNROLL
    for (int item = 0; !whole && item < ITEMS; item++)
      rounds[r].items[item] = x[sumac_lesser(first + item, launch->count - 1)];
  }
  partial sum = SUMAC_OP_(identity)();
  SUMAC_UNROLL
  for (int r = 0; r < ROUNDS; r++) {
    SUMAC_SELF_(lift_round)(launch, &rounds[r], begin + (int64_t)r * stride, whole);
    SUMAC_UNROLL
    for (int item = 0; item < ITEMS; item++)
      sum = SUMAC_OP_(combine)(sum, rounds[r].lifted[item]);
  }
  SUMAC_SELF_(stretch) own = {SUMAC_OP_(warp_reduce)(sum, size, size), false};
  partial before = SUMAC_SELF_(look_back)(launch, tile, own, false);

  const bool exclusive = launch->flags & SUMAC_LAUNCH_EXCLUSIVE;
  SUMAC_UNROLL
  for (int r = 0; r < ROUNDS; r++) {
    int64_t first = begin + (int64_t)r * stride;
    if (SUMAC_OP_(builtin) != 0 && sizeof(partial) > sizeof *x) {
      rounds[r].words = sumac_opaque(rounds[r].words);
      SUMAC_SELF_(lift_round)(launch, &rounds[r], first, whole);
    }
    partial *prefixes = rounds[r].lifted;
    SUMAC_UNROLL
    for (int item = 1; item < ITEMS; item++)
      prefixes[item] = SUMAC_OP_(combine)(prefixes[item - 1], prefixes[item]);
    SUMAC_OP_(scans) scans = SUMAC_OP_(warp_scan)(prefixes[ITEMS - 1], before, size, size);
    before = SUMAC_OP_(combine)(before, scans.total);

    union {
      sumac_words words[(ITEMS * sizeof *out + SUMAC_VECTOR_BYTES - 1) / SUMAC_VECTOR_BYTES];
      SUMAC_OP_(result) items[ITEMS];
    } results;
    partial previous = scans.exclusive;
    SUMAC_UNROLL
    for (int item = 0; item < ITEMS; item++) {
      partial through = SUMAC_OP_(combine)(scans.exclusive, prefixes[item]);
      results.items[item] = SUMAC_OP_(conclude)(exclusive ? previous : through, launch->arguments);
      previous = through;
      if (!whole && first + item < launch->count)
        out[first + item] = results.items[item];
      if (whole ? r == ROUNDS - 1 && item == ITEMS - 1 && first + ITEMS == launch->count
                : first + item == launch->count - 1)
        sum = through;
    }
    SUMAC_UNROLL
    for (size_t i = 0; whole && i < sizeof results.words / SUMAC_VECTOR_BYTES; i++)
      ((sumac_words *)(out + first))[i] = results.words[i];
  }

  /* The thread that holds the last element. */
  const int64_t last = launch->count - 1 - begin;
  if (last >= 0 && last < (int64_t)ROUNDS * stride && (last & (stride - 1)) < ITEMS) {
    *(partial *)launch->carry_out = sum;
    if (launch->total)
      *(SUMAC_OP_(result) *)launch->total = SUMAC_OP_(conclude)(sum, launch->arguments);
  }
}

SUMAC_INLINE void SUMAC_SELF_(flat_scan_kernel)(const struct sumac_launch *launch) {
  enum {
    PER_THREAD = SUMAC_SELF_(scan_vector) * SUMAC_SELF_(flat_scan_loads),
    TILE = PER_THREAD * SUMAC_TEAM_THREADS
  };
  /* Teams start nearly in order, so this is nearly the tile that some team is about to draw. With
   * its data in the cache, it publishes sooner and keeps the tiles behind it waiting less. */
  const int64_t ahead =
      ((sumac_team_id() + (int64_t)(uintptr_t)launch->starts) * SUMAC_TEAM_THREADS +
       sumac_thread_id()) *
      PER_THREAD;
  if (ahead < launch->count && (intptr_t)launch->starts >= 0)
    sumac_prefetch((const SUMAC_OP_(input) *)launch->input[SUMAC_X] + ahead);

  const int tile = sumac_draw_tile(launch);
  const bool aligned =
      ((uintptr_t)launch->input[SUMAC_X] | (uintptr_t)launch->out) % SUMAC_VECTOR_BYTES == 0;
  if (aligned && (tile + (int64_t)1) * TILE <= launch->count)
    SUMAC_SELF_(scan_tile)(launch, tile, true);
  else
    SUMAC_SELF_(scan_tile)(launch, tile, false);
}
