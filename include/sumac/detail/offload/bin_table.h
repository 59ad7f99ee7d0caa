/* Adding to cells on a device: through a team's table where that has the cell, and else in memory.
 *
 * Only 32-bit additions are native in team memory, so the adder passes their carries up. Those
 * words are signed, so that a sum that wanders about zero seldom carries. */
#ifndef SUMAC_DETAIL_OFFLOAD_BIN_TABLE_H
#define SUMAC_DETAIL_OFFLOAD_BIN_TABLE_H

#include <sumac/detail/bin_layout.h>
#include <sumac/detail/offload/grid.h>

/* A table as a kernel holds it. `planes` is a constant: 1 for counts, 2 for words, or 4. */
struct sumac_bin_sink {
  struct sumac_bin_table table;
  enum sumac_bin_method method;
  int planes;
  uint64_t *cells;
};

/* In two's complement. */
struct sumac_window_sum {
  __uint128_t low;
  int32_t high;
};

SUMAC_INLINE struct sumac_window_sum sumac_add_slice(struct sumac_window_sum sum, __uint128_t slice,
                                                     bool is_negative) {
  const __uint128_t low = is_negative ? sum.low - slice : sum.low + slice;
  const int carry = is_negative ? -(int)(sum.low < slice) : low < slice;
  return (struct sumac_window_sum){low, sum.high + carry};
}

SUMAC_INLINE uint32_t *sumac_plane(struct sumac_bin_sink sink, int plane) {
  return (uint32_t *)sumac_team_scratch() + plane * sink.table.slots;
}

SUMAC_INLINE void sumac_clear_table(struct sumac_bin_sink sink) {
  const int words = (sink.planes + sink.table.is_tagged) * sink.table.slots;
  SUMAC_ROLLED
  for (int i = sumac_thread_id(); i < words; i += sumac_team_size())
    sumac_plane(sink, 0)[i] = 0;
}

/* Negative if there is no cell, or another has the slot. */
SUMAC_INLINE int sumac_slot_of(struct sumac_bin_sink sink, int cell) {
  if (!sink.table.is_tagged)
    return cell * (1 << sink.table.copies_log) +
           (sumac_thread_id() & ((1 << sink.table.copies_log) - 1));
  const int slot = cell & (sink.table.slots - 1);
  uint32_t *const tag = sumac_plane(sink, sink.planes) + slot;
  const uint32_t own = (uint32_t)cell + 1;
  uint32_t owner = __atomic_load_n(tag, __ATOMIC_RELAXED);
  if (owner == 0 && cell >= 0)
    owner = sumac_claim_u32(tag, own);
  return cell >= 0 && (owner == 0 || owner == own) ? slot : -1;
}

/* Adds to a slot's planes, and gives the carry out of the last. */
SUMAC_INLINE int sumac_add_to_slot(struct sumac_bin_sink sink, int slot, __uint128_t value) {
  uint32_t carry = 0;
  SUMAC_UNROLL
  for (int plane = 0; plane < sink.planes; plane++) {
    const uint32_t word = (uint32_t)(value >> 32 * plane) + carry;
    const int32_t old = (int32_t)sumac_atomic_add_u32(sumac_plane(sink, plane) + slot, word);
    carry = (uint32_t)(word < carry) | (uint32_t)(old > (int32_t)(INT32_MAX - word));
  }
  return (int)carry;
}

/* On NVIDIA, the forms that give no result spare the way back. LLVM 19 does not choose them. */
SUMAC_INLINE void sumac_merge_in_memory(struct sumac_bin_sink sink, int64_t at, uint64_t word) {
  const enum sumac_bin_method method = sink.planes == 2 ? sink.method : SUMAC_BIN_ADD;
  SUMAC_AUTO to = SUMAC_GLOBAL(sink.cells + at);
  if (word == 0)
    return;
#ifdef __NVPTX__
  if (method == SUMAC_BIN_ADD)
    __asm__ volatile("red.relaxed.gpu.global.add.u64 [%0], %1;" ::"l"(to), "l"(word));
  else if (method == SUMAC_BIN_MAX)
    __asm__ volatile("red.relaxed.gpu.global.max.u64 [%0], %1;" ::"l"(to), "l"(word));
  else if (method == SUMAC_BIN_OR)
    __asm__ volatile("red.relaxed.gpu.global.or.b64 [%0], %1;" ::"l"(to), "l"(word));
  else
    __asm__ volatile("red.relaxed.gpu.global.xor.b64 [%0], %1;" ::"l"(to), "l"(word));
#else
  if (method == SUMAC_BIN_ADD)
    __scoped_atomic_fetch_add(to, word, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
  else if (method == SUMAC_BIN_MAX)
    __scoped_atomic_fetch_max(to, word, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
  else if (method == SUMAC_BIN_OR)
    __scoped_atomic_fetch_or(to, word, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
  else
    __scoped_atomic_fetch_xor(to, word, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
#endif
}

/* A negative cell takes nothing. A maximum or an `or` has its two planes as one of 64 bits, since
 * few words change it. */
SUMAC_INLINE void sumac_deposit_word(struct sumac_bin_sink sink, int cell, uint64_t word) {
  const int slot = sumac_slot_of(sink, cell);
  uint64_t *const whole = (uint64_t *)sumac_plane(sink, 0) + slot;
  if (slot < 0) {
    if (sink.table.is_tagged && cell >= 0)
      sumac_merge_in_memory(sink, cell, word);
  } else if (sink.planes == 1) {
    sumac_atomic_add_u32(sumac_plane(sink, 0) + slot, (uint32_t)word);
  } else if (sink.method == SUMAC_BIN_ADD) {
    sumac_add_to_slot(sink, slot, word);
  } else if (sink.method == SUMAC_BIN_MAX) {
    sumac_raise(whole, word);
  } else if (sink.method == SUMAC_BIN_XOR) {
    __atomic_fetch_xor((uint32_t *)whole, (uint32_t)word, __ATOMIC_RELAXED);
    __atomic_fetch_xor((uint32_t *)whole + 1, (uint32_t)(word >> 32), __ATOMIC_RELAXED);
  } else if (word & ~__atomic_load_n(whole, __ATOMIC_RELAXED)) {
    __atomic_fetch_or(whole, word, __ATOMIC_RELAXED);
  }
}

SUMAC_INLINE uint32_t sumac_word_from(uint32_t word, enum sumac_route route, int operand) {
  uint32_t result;
  sumac_shuffle_by(sumac_all_lanes(), &result, &word, sizeof word, route, operand);
  return result;
}

/* Four neighbouring lanes add the four limbs of one sum, which the hardware takes as one request.
 * So each four first transpose their words. */
SUMAC_INLINE void sumac_deposit_in_memory(struct sumac_bin_sink sink, int cell,
                                          struct sumac_window_sum sum) {
  const int lane = sumac_hardware_lane();
  const int limb = lane & (SUMAC_LIMBS - 1);
  uint32_t words[SUMAC_LIMBS];
  SUMAC_UNROLL
  for (int i = 0; i < SUMAC_LIMBS; i++)
    words[i] = (uint32_t)(sum.low >> 32 * i);
  SUMAC_UNROLL
  for (int step = 0; step < SUMAC_LIMBS; step++) {
    const int apart = 1 + step / 2, first = step < 2 ? 2 * step : step - 2;
    const bool is_upper = lane & apart;
    const uint32_t lower = words[first], upper = words[first + apart];
    const uint32_t got = sumac_word_from(is_upper ? lower : upper, SUMAC_ROUTE_XOR, apart);
    words[first] = is_upper ? got : lower;
    words[first + apart] = is_upper ? upper : got;
  }
  SUMAC_UNROLL
  for (int i = 0; i < SUMAC_LIMBS; i++) {
    const int to = (int)sumac_word_from((uint32_t)cell, SUMAC_ROUTE_FROM, lane - limb + i);
    const uint64_t high = sumac_word_from((uint32_t)sum.high, SUMAC_ROUTE_FROM, lane - limb + i);
    const uint64_t word = (limb == SUMAC_LIMBS - 1 ? high << 32 : 0) | words[i];
    sumac_merge_in_memory(sink, (int64_t)to * SUMAC_LIMBS + limb, to >= 0 ? word : 0);
  }
}

/* For a whole warp. */
SUMAC_INLINE void sumac_deposit_sum(struct sumac_bin_sink sink, int cell,
                                    struct sumac_window_sum sum) {
  const int slot = sumac_slot_of(sink, cell);
  if (slot >= 0) {
    const int above = sum.high + sumac_add_to_slot(sink, slot, sum.low);
    sumac_merge_in_memory(sink, (int64_t)cell * SUMAC_LIMBS + SUMAC_LIMBS - 1,
                          (uint64_t)above << 32);
  }
  if (sink.table.is_tagged && sumac_ballot(sumac_all_lanes(), slot < 0 && cell >= 0))
    sumac_deposit_in_memory(sink, slot < 0 ? cell : -1, sum);
}

SUMAC_INLINE uint64_t sumac_word_in_slot(struct sumac_bin_sink sink, int slot, int limb) {
  if (sink.planes != 2)
    return (uint64_t)(int32_t)sumac_plane(sink, limb)[slot];
  if (sink.method != SUMAC_BIN_ADD)
    return ((const uint64_t *)sumac_plane(sink, 0))[slot];
  return (uint64_t)(int32_t)sumac_plane(sink, 0)[slot] +
         ((uint64_t)sumac_plane(sink, 1)[slot] << 32);
}

SUMAC_INLINE void sumac_flush_table(struct sumac_bin_sink sink) {
  const int limbs = sink.planes == SUMAC_LIMBS ? SUMAC_LIMBS : 1;
  const int copies = 1 << sink.table.copies_log;
  SUMAC_ROLLED
  for (int i = sumac_thread_id(); i < (sink.table.slots >> sink.table.copies_log) * limbs;
       i += sumac_team_size()) {
    const int group = (int)((unsigned)i / (unsigned)limbs), limb = i & (limbs - 1);
    uint64_t all = 0;
    /* Each lane starts at another copy, and so in another bank. */
    SUMAC_ROLLED
    for (int copy = i; copy < i + copies; copy++)
      all =
          sumac_merge_words(sink.planes == 2 ? sink.method : SUMAC_BIN_ADD, all,
                            sumac_word_in_slot(sink, group * copies + (copy & (copies - 1)), limb));
    const int cell = sink.table.is_tagged ? (int)sumac_plane(sink, sink.planes)[group] - 1 : group;
    sumac_merge_in_memory(sink, (int64_t)cell * limbs + limb, all);
  }
}

#endif
