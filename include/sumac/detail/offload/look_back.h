/* Template: how a tile learns what precedes it, from the nodes of nodes.h.
 *
 * A running sum of floats must never fall where its terms are not negative. So at every level, from
 * a thread's elements to groups of tiles, a block's prefix is the very number that the block before
 * it ended on: prefixes are added up in turn, and a result gets them from the inside out. Any other
 * operator joins them once, in any order that is fixed. */

/* Consecutive elements: those since the last head among them, and whether there was one. */
typedef struct {
  SUMAC_ACCUMULATOR value;
  bool head;
} SUMAC_INSTANCE(stretch);

SUMAC_INLINE SUMAC_INSTANCE(stretch)
    SUMAC_INSTANCE(follow)(SUMAC_INSTANCE(stretch) left, SUMAC_INSTANCE(stretch) right) {
  if (!right.head)
    right = (SUMAC_INSTANCE(stretch)){SUMAC_OPERATOR(combine)(left.value, right.value), left.head};
  return right;
}

SUMAC_INLINE SUMAC_INSTANCE(stretch)
    SUMAC_INSTANCE(follow_all)(SUMAC_INSTANCE(stretch) first, const SUMAC_INSTANCE(stretch) * more,
                               int count, bool segmented) {
  if (!segmented && SUMAC_OPERATOR(adds_floats) == 0) {
    /* A lane for each: every tile behind this one waits while it adds them up. */
    const int lane = sumac_hardware_lane();
    const SUMAC_ACCUMULATOR own = lane < count ? more[lane].value : SUMAC_OPERATOR(identity)();
    first.value = SUMAC_OPERATOR(combine)(
        first.value, SUMAC_OPERATOR(warp_reduce)(own, sumac_warp_size(), sumac_warp_size()));
    return first;
  }
  SUMAC_ROLLED
  for (int i = 0; i < count; i++)
    first = SUMAC_INSTANCE(follow)(first, SUMAC_VALUE(more[i]));
  return first;
}

/* Appends the values of the first `count` of the `members` in turn. The shuffles do not wait for
 * the additions. */
SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_INSTANCE(append_lanes)(SUMAC_ACCUMULATOR all,
                                                            SUMAC_ACCUMULATOR value,
                                                            sumac_lanes members, int width,
                                                            int count) {
  SUMAC_UNROLL
  for (int lane = 0; lane < width; lane++) {
    SUMAC_ACCUMULATOR theirs;
    sumac_shuffle(members, &theirs, &value, sizeof value, lane);
    if (lane < count)
      all = SUMAC_OPERATOR(combine)(all, SUMAC_VALUE(theirs));
  }
  return all;
}

/* `seed` and the `count` nodes of a level from `first` on, by a logical warp as wide as the radix.
 */
SUMAC_INLINE SUMAC_INSTANCE(stretch)
    SUMAC_INSTANCE(read_nodes)(const struct sumac_launch *launch, SUMAC_ACCUMULATOR seed, int level,
                               int first, int count, bool segmented) {
  const int lane = sumac_thread_anew() % sumac_warp_size();
  const sumac_lanes members = sumac_warp_lanes(SUMAC_SCAN_RADIX);
  SUMAC_ACCUMULATOR value = SUMAC_OPERATOR(identity)();
  const bool head =
      sumac_await(launch, members, lane < count, level, first + lane, &value, sizeof value);
  sumac_lanes heads = segmented ? sumac_ballot(members, head) : 0;
  if (heads >> lane >> 1)
    value = SUMAC_OPERATOR(identity)();
  if (heads)
    seed = SUMAC_OPERATOR(identity)();
  if (count > 0 && SUMAC_OPERATOR(adds_floats) != 0)
    seed = SUMAC_INSTANCE(append_lanes)(SUMAC_VALUE(seed), SUMAC_VALUE(value), members,
                                        SUMAC_SCAN_RADIX - 1, SUMAC_SCAN_RADIX);
  else if (count > 0)
    seed = SUMAC_OPERATOR(combine)(
        SUMAC_VALUE(seed),
        SUMAC_OPERATOR(warp_reduce)(SUMAC_VALUE(value), SUMAC_SCAN_RADIX, SUMAC_SCAN_RADIX));
  return (SUMAC_INSTANCE(stretch)){seed, heads != 0};
}

/* In team memory, in the order of their elements: the levels from the top down, then the warps. */
SUMAC_INLINE SUMAC_INSTANCE(stretch) * SUMAC_INSTANCE(levels)(void) {
  return (SUMAC_INSTANCE(stretch) *)sumac_team_scratch();
}

/* Publishes thread 0's sum of the tile, and fills the levels. The top one begins with the launch's
 * carry. A segmented scan with none starts at a head, where its initial value enters. */
SUMAC_INLINE void SUMAC_INSTANCE(look_at_tiles)(const struct sumac_launch *launch, int tile,
                                                SUMAC_INSTANCE(stretch) sum, bool segmented) {
  enum { LEVELS = SUMAC_SCAN_LEVELS, LAST_DIGIT = SUMAC_SCAN_RADIX - 1 };
  const int thread = sumac_thread_anew();
  const int warp = thread / sumac_warp_size();
  const int lane = thread % sumac_warp_size();
  SUMAC_INSTANCE(stretch) *levels = SUMAC_INSTANCE(levels)();
  if (thread == 0)
    sumac_publish(launch, 0, tile, &sum.value, sizeof sum.value, sum.head);
  if (warp < LEVELS && lane < SUMAC_SCAN_RADIX) {
    int node = tile >> warp * SUMAC_SCAN_RADIX_BITS;
    SUMAC_ACCUMULATOR seed = SUMAC_OPERATOR(identity)();
    if (warp == LEVELS - 1 && launch->carry)
      seed = *(const SUMAC_ACCUMULATOR *)launch->carry;
    else if (warp == LEVELS - 1 && !segmented)
      seed = SUMAC_INSTANCE(initial_at)(launch, 0);
    SUMAC_INSTANCE(stretch)
    before = SUMAC_INSTANCE(read_nodes)(launch, SUMAC_VALUE(seed), warp, node & ~LAST_DIGIT,
                                        node & LAST_DIGIT, segmented);
    if (lane == 0)
      levels[LEVELS - 1 - warp] = before;
    /* Ahead of the barrier: waiting for the level above would chain these nodes one to another. */
    if (thread == 0 && (node & LAST_DIGIT) == LAST_DIGIT) {
      sum = SUMAC_INSTANCE(follow)(before, SUMAC_VALUE(sum));
      sumac_publish(launch, 1, node >> SUMAC_SCAN_RADIX_BITS, &sum.value, sizeof sum.value,
                    sum.head);
    }
  }
  sumac_team_barrier();
  SUMAC_ROLLED
  for (int level = 2; thread == 0 && level < LEVELS; level++) {
    int bits = level * SUMAC_SCAN_RADIX_BITS;
    if ((tile + 1) & ((1 << bits) - 1))
      break;
    sum = SUMAC_INSTANCE(follow)(SUMAC_VALUE(levels[LEVELS - level]), SUMAC_VALUE(sum));
    sumac_publish(launch, level, tile >> bits, &sum.value, sizeof sum.value, sum.head);
  }
}

/* All the levels, for one thread. */
SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_INSTANCE(tiles_before)(void) {
  const SUMAC_INSTANCE(stretch) *levels = SUMAC_INSTANCE(levels)();
  return SUMAC_INSTANCE(follow_all)(SUMAC_VALUE(levels[0]), levels + 1, SUMAC_SCAN_LEVELS - 1, true)
      .value;
}

/* From each warp's stretch (in its lane 0), what precedes the caller's warp, for go_on(). */
SUMAC_INLINE SUMAC_INSTANCE(stretch)
    SUMAC_INSTANCE(look_back)(const struct sumac_launch *launch, int tile,
                              SUMAC_INSTANCE(stretch) own, bool segmented) {
  const int warp = sumac_thread_id() / sumac_warp_size();
  SUMAC_INSTANCE(stretch) *warps = SUMAC_INSTANCE(levels)() + SUMAC_SCAN_LEVELS;
  if (sumac_hardware_lane() == 0)
    warps[warp] = own;
  sumac_team_barrier();
  if (warp == 0)
    own = SUMAC_INSTANCE(follow_all)(SUMAC_VALUE(warps[0]), warps + 1,
                                     SUMAC_TEAM_THREADS / sumac_warp_size() - 1, segmented);
  SUMAC_INSTANCE(look_at_tiles)(launch, tile, SUMAC_VALUE(own), segmented);
  const int levels = SUMAC_OPERATOR(adds_floats) != 0 ? 0 : SUMAC_SCAN_LEVELS;
  return SUMAC_INSTANCE(follow_all)((SUMAC_INSTANCE(stretch)){SUMAC_OPERATOR(identity)(), false},
                                    warps - levels, levels + warp, segmented);
}

/* Puts all that precedes the warp ahead of a value that has no head before it in the warp. */
SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_INSTANCE(go_on)(SUMAC_INSTANCE(stretch) before,
                                                     SUMAC_ACCUMULATOR value, bool segmented) {
  before.value = SUMAC_OPERATOR(combine)(SUMAC_VALUE(before.value), SUMAC_VALUE(value));
  SUMAC_UNROLL
  for (int level = SUMAC_SCAN_LEVELS - 1; SUMAC_OPERATOR(adds_floats) != 0 && level >= 0; level--) {
    before.head &= segmented;
    before =
        SUMAC_INSTANCE(follow)(SUMAC_VALUE(SUMAC_INSTANCE(levels)()[level]), SUMAC_VALUE(before));
  }
  return before.value;
}
