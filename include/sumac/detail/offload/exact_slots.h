/* The long accumulators of an exact kernel's team. */
#ifndef SUMAC_DETAIL_OFFLOAD_EXACT_SLOTS_H
#define SUMAC_DETAIL_OFFLOAD_EXACT_SLOTS_H

#include <sumac/detail/long_mean.h>
#include <sumac/detail/offload/grid.h>

SUMAC_ASSERT(SUMAC_EXACT_WORDS <= SUMAC_TEAM_THREADS, "a team has a thread for each word");

SUMAC_INLINE void sumac_clear_slots(sumac_exact *slots) {
  sumac_team_barrier();
  if (sumac_thread_id() < SUMAC_EXACT_WORDS)
    for (int slot = 0; slot < SUMAC_EXACT_SLOTS; slot++)
      slots[slot].words[sumac_thread_id()] = 0;
  sumac_team_barrier();
}

/* Adds a word to an accumulator that many teams share. Splitting a limb keeps their sum in range.
 */
SUMAC_INLINE void sumac_add_shared_word(sumac_exact *shared, int word, int64_t value) {
  int64_t carry = word < SUMAC_LONG_SUM_LIMBS - 1 ? value / ((int64_t)1 << 32) : 0;
  value -= carry * ((int64_t)1 << 32);
  if (value != 0)
    sumac_atomic_add_i64(&shared->words[word], value);
  if (carry != 0)
    sumac_atomic_add_i64(&shared->words[word + 1], carry);
}

/* Leaves the whole sum of each of the tile's outputs, with any initial accumulator, in the slot of
 * the same number. False in all but the last of the teams that share the tile. Here
 * launch->partials is zero before and after the kernel. */
SUMAC_INLINE bool sumac_gather_slots(const struct sumac_launch *launch, sumac_exact *slots,
                                     int64_t tile) {
  SUMAC_IN_REGISTERS(launch)
  const struct sumac_geometry *geometry = &launch->layout->geometry;
  const int across = 1 << geometry->across_log;
  const int word = sumac_thread_id();
  const int places = word < SUMAC_EXACT_WORDS ? across : 0;
  sumac_team_barrier();
  SUMAC_ROLLED
  for (int slot = across; places && slot < SUMAC_EXACT_SLOTS; slot++)
    slots[slot & (across - 1)].words[word] += slots[slot].words[word];

  if (geometry->parts > 1) {
    sumac_exact *shared = (sumac_exact *)launch->partials + tile * across;
    SUMAC_ROLLED
    for (int place = 0; place < places; place++)
      sumac_add_shared_word(&shared[place], word, slots[place].words[word]);
    sumac_team_barrier();
    if (!sumac_team_arrives_last(launch->tickets + tile, (uint32_t)geometry->parts))
      return false;
    SUMAC_ROLLED
    for (int place = 0; place < places; place++) {
      slots[place].words[word] = shared[place].words[word];
      shared[place].words[word] = 0;
    }
  }
  if (launch->initial && !(launch->flags & SUMAC_LAUNCH_RESUME)) {
    const sumac_exact *initial = (const sumac_exact *)launch->initial;
    SUMAC_ROLLED
    for (int place = 0; place < places && tile * across + place < geometry->outputs; place++)
      slots[place].words[word] +=
          initial[sumac_seek_output(launch, tile * across + place).at[SUMAC_INITIAL]].words[word];
  }
  sumac_team_barrier();
  return true;
}

SUMAC_INLINE void sumac_deliver_words(const struct sumac_layout *layout, const double *initial,
                                      void *out, int64_t flags, int64_t output, sumac_exact *sum,
                                      bool is_mean) {
  SUMAC_IN_REGISTERS(sum)
  const struct sumac_cursor cursor =
      sumac_seek(SUMAC_VALUE(layout->plan.origin), &layout->plan.kept, 0, output);
  const int64_t offset = cursor.at[SUMAC_OUT];
  if (flags & SUMAC_LAUNCH_RESUME)
    sumac_spill(sum->words, initial[cursor.at[SUMAC_INITIAL]]);
  if (flags & SUMAC_LAUNCH_RAW) {
    sumac_long_sum_carry(sum->words);
    ((sumac_exact *)out)[offset] = *sum;
    return;
  }
  const bool is_float = flags & SUMAC_LAUNCH_ROUND_TO_F32;
  const int exponent_bits = is_float ? 8 : 11, fraction_bits = is_float ? 23 : 52;
  const uint64_t bits = is_mean ? sumac_long_mean_round(sum->words, exponent_bits, fraction_bits)
                                : sumac_long_sum_round(sum->words, exponent_bits, fraction_bits);
  if (flags & SUMAC_LAUNCH_TAGGED) {
    sumac_send_word(out, flags, 0, (uint32_t)bits);
    if (!is_float)
      sumac_send_word(out, flags, 1, (uint32_t)(bits >> 32));
  } else if (is_float) {
    ((uint32_t *)out)[offset] = (uint32_t)bits;
  } else {
    ((uint64_t *)out)[offset] = bits;
  }
}

/* Out of line: inlined, their registers slow the loop of an f32 dot by an eighth. */
__attribute__((noinline, unused)) static void sumac_deliver_sum(const struct sumac_layout *layout,
                                                                const double *initial, void *out,
                                                                int64_t flags, int64_t output,
                                                                sumac_exact *sum) {
  sumac_deliver_words(layout, initial, out, flags, output, sum, false);
}

__attribute__((noinline, unused)) static void sumac_deliver_mean(const struct sumac_layout *layout,
                                                                 void *out, int64_t flags,
                                                                 int64_t output,
                                                                 sumac_exact *mean) {
  sumac_deliver_words(layout, NULL, out, flags & ~SUMAC_LAUNCH_RESUME, output, mean, true);
}

#endif
