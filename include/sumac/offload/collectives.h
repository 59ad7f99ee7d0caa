/* An operator's warp and team collectives. <sumac/define_op.h> includes this once for each.
 *
 * Every lane of the logical warp makes a warp call, with the same `width` and `valid`. Lanes from
 * `valid` on give no value: theirs never reaches combine. Every thread of the team makes a team
 * call, and its scratch, in team memory, may be used again at once. Operands keep their order. */
#include <sumac/warp.h>

#define SUMAC_A_ SUMAC_ACCUMULATOR

typedef struct {
  SUMAC_A_ inclusive, exclusive, total;
} SUMAC_OPERATOR(scans);

/* Folds the caller's value with the `reach` values before it. */
SUMAC_INLINE SUMAC_A_ SUMAC_OPERATOR(fold_lanes_before)(SUMAC_A_ value, int reach, int width) {
  const sumac_type added =
      sumac_added_type(SUMAC_OPERATOR(builtin), SUMAC_OPERATOR(type), sizeof value);
  SUMAC_UNROLL
  for (int step = 1; step < sumac_warp_size(); step *= 2)
    if (step < width) {
      SUMAC_A_ left;
      sumac_shuffle_by(sumac_warp_lanes(width), &left, &value, sizeof value, SUMAC_ROUTE_UP, step);
      if (!sumac_add_within(&value, &left, added, step, reach) && step <= reach)
        value = SUMAC_OPERATOR(combine)(SUMAC_VALUE(left), SUMAC_VALUE(value));
    }
  return value;
}

/* Folds it with the `reach` values after it, fewer than `count`, which lie `spacing` apart. */
SUMAC_INLINE SUMAC_A_ SUMAC_OPERATOR(fold_lanes_after)(SUMAC_A_ value, int reach, int count,
                                                       int spacing, sumac_lanes members) {
  SUMAC_UNROLL
  for (int step = 1; step < sumac_warp_size(); step *= 2)
    if (step < count) {
      SUMAC_A_ right;
      sumac_shuffle_by(members, &right, &value, sizeof value, SUMAC_ROUTE_DOWN, step * spacing);
      if (step <= reach)
        value = SUMAC_OPERATOR(combine)(SUMAC_VALUE(value), SUMAC_VALUE(right));
    }
  return value;
}

/* Every lane gets the result, which is the identity if no lane is valid. */
SUMAC_INLINE SUMAC_A_ SUMAC_OPERATOR(warp_reduce)(SUMAC_A_ value, int width, int valid) {
  const sumac_lanes members = sumac_warp_lanes(width);
  const int lane = sumac_lane_id(width);
  if (lane >= valid)
    value = SUMAC_OPERATOR(identity)();
  if (width == sumac_warp_size() &&
      sumac_reduce_word(
          members, &value,
          sumac_word_op_of(SUMAC_OPERATOR(builtin), SUMAC_OPERATOR(type), sizeof value)))
    return value;
  if (sumac_suits_butterfly(SUMAC_OPERATOR(builtin), width, valid)) {
    SUMAC_UNROLL
    for (int step = 1; step < sumac_warp_size(); step *= 2)
      if (step < width) {
        SUMAC_A_ other;
        sumac_shuffle_by(members, &other, &value, sizeof value, SUMAC_ROUTE_XOR, step);
        value = SUMAC_OPERATOR(combine)(SUMAC_VALUE(value), SUMAC_VALUE(other));
      }
    return value;
  }
  value = SUMAC_OPERATOR(fold_lanes_after)(SUMAC_VALUE(value), sumac_subtree_reach(lane, valid),
                                           width, 1, members);
  sumac_warp_broadcast_bytes(&value, sizeof value, 0, width);
  return value;
}

/* In the scans, only valid lanes get a result, except that every lane gets the total. */
SUMAC_INLINE SUMAC_A_ SUMAC_OPERATOR(warp_inclusive_scan)(SUMAC_A_ value, int width, int valid) {
  const int lane = sumac_lane_id(width);
  return SUMAC_OPERATOR(fold_lanes_before)(value, lane < valid ? lane : 0, width);
}

/* The value of the lane before; `first` in lane 0. */
SUMAC_INLINE SUMAC_A_ SUMAC_OPERATOR(shift_lanes)(SUMAC_A_ value, SUMAC_A_ first, int width) {
  sumac_shuffle_by(sumac_warp_lanes(width), &value, &value, sizeof value, SUMAC_ROUTE_UP, 1);
  return SUMAC_IEEE(sumac_lane_id(width) == 0 ? first : value);
}

/* Lane 0 gets the identity. */
SUMAC_INLINE SUMAC_A_ SUMAC_OPERATOR(warp_exclusive_scan)(SUMAC_A_ value, int width, int valid) {
  value = SUMAC_OPERATOR(warp_inclusive_scan)(value, width, valid);
  return SUMAC_OPERATOR(shift_lanes)(value, SUMAC_OPERATOR(identity)(), width);
}

/* Starts from `initial`, which lane 0 gets. */
SUMAC_INLINE SUMAC_A_ SUMAC_OPERATOR(warp_exclusive_scan_from)(SUMAC_A_ value, SUMAC_A_ initial,
                                                               int width, int valid) {
  value = SUMAC_OPERATOR(warp_inclusive_scan)(value, width, valid);
  if (sumac_lane_id(width) < valid)
    value = SUMAC_OPERATOR(combine)(initial, value);
  return SUMAC_OPERATOR(shift_lanes)(value, initial, width);
}

/* Both scans start from `initial`. The total leaves it out. */
SUMAC_INLINE SUMAC_OPERATOR(scans)
    SUMAC_OPERATOR(warp_scan)(SUMAC_A_ value, SUMAC_A_ initial, int width, int valid) {
  SUMAC_OPERATOR(scans) scans;
  scans.total = scans.inclusive = SUMAC_OPERATOR(warp_inclusive_scan)(value, width, valid);
  sumac_warp_broadcast_bytes(&scans.total, sizeof value, valid - 1, width);
  if (valid <= 0)
    scans.total = SUMAC_OPERATOR(identity)();
  if (sumac_lane_id(width) < valid)
    scans.inclusive = SUMAC_OPERATOR(combine)(initial, SUMAC_VALUE(scans.inclusive));
  scans.exclusive = SUMAC_OPERATOR(shift_lanes)(SUMAC_VALUE(scans.inclusive), initial, width);
  return scans;
}

/* Inclusive, and starts again at each lane whose `head` is not zero. */
SUMAC_INLINE SUMAC_A_ SUMAC_OPERATOR(warp_segmented_scan)(SUMAC_A_ value, int head, int width) {
  return SUMAC_OPERATOR(fold_lanes_before)(value, sumac_lanes_since_head(head, width), width);
}

/* A segment's first lane gets its result. Lane 0 always starts one, and the last lane ends one. */
SUMAC_INLINE SUMAC_A_ SUMAC_OPERATOR(warp_reduce_by_tails)(SUMAC_A_ value, int tail, int width) {
  const int reach = sumac_lanes_until_tail(sumac_warp_ballot(tail, width), width);
  return SUMAC_OPERATOR(fold_lanes_after)(value, reach, width, 1, sumac_warp_lanes(width));
}

/* The same, with a flag on the first lane of each segment. */
SUMAC_INLINE SUMAC_A_ SUMAC_OPERATOR(warp_reduce_by_heads)(SUMAC_A_ value, int head, int width) {
  const int reach = sumac_lanes_until_tail(sumac_warp_ballot(head, width) >> 1, width);
  return SUMAC_OPERATOR(fold_lanes_after)(value, reach, width, 1, sumac_warp_lanes(width));
}

/* Reduces each of values[0 .. count - 1] across the lanes; `count` is a constant. The results are
 * striped: number b is in values[b / width] of lane b % width. At a power-of-two width, each step
 * leaves a lane half of its reductions, so the batch costs about one shuffle a value. */
SUMAC_INLINE void SUMAC_OPERATOR(warp_reduce_batch)(SUMAC_A_ *values, int count, int width,
                                                    int valid) {
  const int lane = sumac_lane_id(width);
  if (width & (width - 1) || valid <= 0) {
    SUMAC_UNROLL
    for (int b = 0; b < count; b++) {
      const SUMAC_A_ result = SUMAC_OPERATOR(warp_reduce)(SUMAC_VALUE(values[b]), width, valid);
      if (lane == b % width)
        values[b / width] = result;
    }
    return;
  }
  SUMAC_UNROLL
  for (int step = 1; step < sumac_warp_size(); step *= 2) {
    SUMAC_UNROLL
    for (int b = 0; b < count; b += 2)
      if (step < width && b * step < count) {
        const SUMAC_A_ even = values[b], odd = values[(b + 1) * step < count ? b + 1 : b];
        SUMAC_A_ other = SUMAC_IEEE(lane & step ? even : odd);
        sumac_shuffle_by(sumac_warp_lanes(width), &other, &other, sizeof other, SUMAC_ROUTE_XOR,
                         step);
        SUMAC_A_ left = SUMAC_IEEE(lane & step ? other : even);
        if (((lane & -step) | step) < valid)
          left = SUMAC_OPERATOR(combine)(left, SUMAC_IEEE(lane & step ? odd : other));
        values[b / 2] = left;
      }
  }
}

/* Thread 0 alone gets the result. `scratch` has a slot for each hardware warp. */
SUMAC_INLINE SUMAC_A_ SUMAC_OPERATOR(team_reduce)(SUMAC_A_ value, SUMAC_A_ *scratch) {
  const int size = sumac_warp_size(), lane = sumac_hardware_lane();
  value = SUMAC_OPERATOR(fold_lanes_after)(value, sumac_subtree_reach(lane, sumac_lanes_present()),
                                           size, 1, sumac_all_lanes());
  if (lane == 0)
    scratch[sumac_thread_id() / size] = value;
  sumac_team_barrier();
  if (sumac_thread_id() == 0) {
    SUMAC_ROLLED
    for (int warp = 1; warp * size < sumac_team_size(); warp++)
      value = SUMAC_OPERATOR(combine)(value, SUMAC_VALUE(scratch[warp]));
  }
  sumac_team_barrier();
  return value;
}

/* As the warp's, across the team. `scratch` has a slot for each hardware warp. */
SUMAC_INLINE SUMAC_OPERATOR(scans)
    SUMAC_OPERATOR(team_scan)(SUMAC_A_ value, SUMAC_A_ initial, SUMAC_A_ *scratch) {
  const int size = sumac_warp_size(), own_warp = sumac_thread_id() / size;
  value = SUMAC_OPERATOR(warp_inclusive_scan)(value, size, size);
  if (sumac_hardware_lane() == sumac_lanes_present() - 1)
    scratch[own_warp] = value;
  sumac_team_barrier();
  SUMAC_OPERATOR(scans) scans;
  SUMAC_A_ before = scans.total = scratch[0];
  SUMAC_ROLLED
  for (int warp = 1; warp * size < sumac_team_size(); warp++) {
    if (warp == own_warp)
      before = scans.total;
    scans.total = SUMAC_OPERATOR(combine)(SUMAC_VALUE(scans.total), SUMAC_VALUE(scratch[warp]));
  }
  sumac_team_barrier();
  before = SUMAC_IEEE(own_warp == 0 ? initial : SUMAC_OPERATOR(combine)(initial, before));
  scans.inclusive = SUMAC_OPERATOR(combine)(before, value);
  scans.exclusive = SUMAC_OPERATOR(shift_lanes)(SUMAC_VALUE(scans.inclusive), before, size);
  return scans;
}

/* Many reductions at once. Thread t is member (t / spacing) % members of a group whose threads lie
 * `spacing` apart, and member 0 gets the result. Both are powers of two, and their product divides
 * the team's size. Each value is combined once, by the thread that holds the left operand. Only
 * groups that span hardware warps use barriers and `scratch`, which has
 * team size / max(warp size, spacing) * spacing slots. */
SUMAC_INLINE SUMAC_A_ SUMAC_OPERATOR(team_reduce_groups)(SUMAC_A_ value, int spacing, int members,
                                                         SUMAC_A_ *scratch) {
  const int thread = sumac_thread_id(), shift = __builtin_ctz((unsigned)spacing);
  const int member = thread >> shift & (members - 1);
  const int fit = spacing < sumac_warp_size() ? sumac_warp_size() >> shift : 1;
  const int near = members < fit ? members : fit;
  value = SUMAC_OPERATOR(fold_lanes_after)(value, sumac_subtree_reach(member & (near - 1), near),
                                           near, spacing, sumac_all_lanes());
  if (near == members)
    return value;
  scratch += (thread >> shift >> __builtin_ctz((unsigned)near) << shift) + (thread & (spacing - 1));
  if ((member & (near - 1)) == 0)
    *scratch = value;
  sumac_team_barrier();
  if (member == 0) {
    SUMAC_ROLLED
    for (int part = 1; part * near < members; part++)
      value = SUMAC_OPERATOR(combine)(value, SUMAC_VALUE(scratch[part << shift]));
  }
  sumac_team_barrier();
  return value;
}

#undef SUMAC_A_
