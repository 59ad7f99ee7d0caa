/* Logical warps: each hardware warp is cut into runs of `width` lanes, from its lane 0. Where the
 * width does not divide it, the lanes left over are spare, and take no part in collectives. */
#ifndef SUMAC_DETAIL_OFFLOAD_LOGICAL_WARP_H
#define SUMAC_DETAIL_OFFLOAD_LOGICAL_WARP_H

#include <sumac/detail/descriptor.h>
#include <sumac/offload/lane.h>

/* The caller's place in its logical warp, from 0 to width - 1. */
SUMAC_INLINE int sumac_lane_id(int width) {
  return (int)((unsigned)sumac_hardware_lane() % (unsigned)width);
}

/* The hardware lane of the logical warp's lane 0. */
SUMAC_INLINE int sumac_warp_base(int width) {
  return width == sumac_warp_size() ? 0 : sumac_hardware_lane() - sumac_lane_id(width);
}

/* The hardware lanes of the caller's logical warp. */
SUMAC_INLINE sumac_lanes sumac_warp_lanes(int width) {
  return (UINT64_MAX >> (64 - width) << sumac_warp_base(width)) & sumac_all_lanes();
}

/* Whole logical warps in the team. */
SUMAC_INLINE int sumac_warp_count(int width) {
  const int size = sumac_warp_size();
  return sumac_team_size() / size * (size / width) + sumac_team_size() % size / width;
}

/* The logical warp's number within the team, or -1 in a spare lane. */
SUMAC_INLINE int sumac_warp_id(int width) {
  const int size = sumac_warp_size();
  if (sumac_warp_base(width) + width > size ||
      sumac_thread_id() - sumac_lane_id(width) + width > sumac_team_size())
    return -1;
  return sumac_thread_id() / size * (size / width) + sumac_hardware_lane() / width;
}

/* Replaces the `size` bytes at `value` by those of the logical lane `source`. */
SUMAC_INLINE void sumac_warp_broadcast_bytes(void *value, size_t size, int source, int width) {
  sumac_shuffle(sumac_warp_lanes(width), value, value, size, sumac_warp_base(width) + source);
}

/* The same across the team, from thread `source`. `scratch` is `size` bytes of team memory. */
SUMAC_INLINE void sumac_team_broadcast_bytes(void *value, size_t size, int source, void *scratch) {
  if (sumac_thread_id() == source)
    __builtin_memcpy(scratch, value, size);
  sumac_team_barrier();
  __builtin_memcpy(value, scratch, size);
  sumac_team_barrier();
}

/* These give the source's value, of any type. `scratch` points to one such value. */
#define sumac_warp_broadcast(value, source, width)                                                 \
  __extension__({                                                                                  \
    SUMAC_AUTO sumac_copy_ = (value);                                                              \
    sumac_warp_broadcast_bytes(&sumac_copy_, sizeof sumac_copy_, source, width);                   \
    sumac_copy_;                                                                                   \
  })
#define sumac_team_broadcast(value, source, scratch)                                               \
  __extension__({                                                                                  \
    SUMAC_AUTO sumac_copy_ = (value);                                                              \
    sumac_team_broadcast_bytes(&sumac_copy_, sizeof sumac_copy_, source,                           \
                               __builtin_assume_aligned(scratch, __alignof__(sumac_copy_)));       \
    sumac_copy_;                                                                                   \
  })

/* Bit i is the predicate of logical lane i. */
SUMAC_INLINE uint64_t sumac_warp_ballot(int predicate, int width) {
  return sumac_ballot(sumac_warp_lanes(width), predicate) >> sumac_warp_base(width);
}

/* What follows is the type-blind part of <sumac/offload/collectives.h>. */

/* How many lanes of the caller's segment lie before it. */
SUMAC_INLINE int sumac_lanes_since_head(int head, int width) {
  const uint64_t heads = sumac_warp_ballot(head, width) | 1;
  return __builtin_clzll(heads << (63 - sumac_lane_id(width)));
}

/* How many lie after it, given a bit for each lane that ends a segment. */
SUMAC_INLINE int sumac_lanes_until_tail(uint64_t tails, int width) {
  return __builtin_ctzll((tails | UINT64_C(1) << (width - 1)) >> sumac_lane_id(width));
}

/* How many lanes after member `member` of `count` feed it in a tree whose root is member 0. */
SUMAC_INLINE int sumac_subtree_reach(int member, int count) {
  return member == 0 || member + (member & -member) > count ? count - 1 - member
                                                            : (member & -member) - 1;
}

/* Threads of the team that are in the caller's hardware warp. */
SUMAC_INLINE int sumac_lanes_present(void) {
  const int rest = sumac_team_size() - (sumac_thread_id() - sumac_hardware_lane());
  return rest < sumac_warp_size() ? rest : sumac_warp_size();
}

SUMAC_INLINE enum sumac_word_op sumac_word_op_of(int builtin, sumac_type type, size_t size) {
  if (size != 4 || (type != SUMAC_I32 && type != SUMAC_U32))
    return SUMAC_WORD_NONE;
  if (builtin == SUMAC_BUILTIN_MIN)
    return type == SUMAC_I32 ? SUMAC_WORD_MIN_SIGNED : SUMAC_WORD_MIN_UNSIGNED;
  if (builtin == SUMAC_BUILTIN_MAX)
    return type == SUMAC_I32 ? SUMAC_WORD_MAX_SIGNED : SUMAC_WORD_MAX_UNSIGNED;
  return builtin == SUMAC_BUILTIN_ADD ? SUMAC_WORD_ADD : SUMAC_WORD_NONE;
}

/* The type for sumac_add_within(), if combine is a plain addition. */
SUMAC_INLINE sumac_type sumac_added_type(int builtin, sumac_type type, size_t size) {
  return builtin == SUMAC_BUILTIN_ADD && size == 4 ? type : SUMAC_NO_TYPE;
}

/* A butterfly needs no broadcast at its end, but its lanes agree only if combine gives the same
 * bits both ways round. An operator that commutes, such as a merge of variances, may not. */
SUMAC_INLINE bool sumac_suits_butterfly(int builtin, int width, int valid) {
  return (builtin == SUMAC_BUILTIN_ADD || builtin == SUMAC_BUILTIN_MIN ||
          builtin == SUMAC_BUILTIN_MAX) &&
         (width & (width - 1)) == 0 && valid >= width;
}

#endif
