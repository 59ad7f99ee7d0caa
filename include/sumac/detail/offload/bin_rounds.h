/* One launch for every round of an exact sum by index, whose number only the device knows.
 *
 * The work is phases, deposits and settlements in turn, of one share for each team. Teams draw the
 * shares in order and wait only for earlier ones, so they need not all be resident. */
#ifndef SUMAC_DETAIL_OFFLOAD_BIN_ROUNDS_H
#define SUMAC_DETAIL_OFFLOAD_BIN_ROUNDS_H

#include <sumac/detail/bin_sums.h>
#include <sumac/detail/offload/bin_batch.h>

/* It returns when the phases before that share's are done. */
SUMAC_INLINE uint32_t sumac_draw_share(struct sumac_bin_state *state, uint32_t phases) {
  const uint32_t teams = (uint32_t)sumac_team_count();
  uint32_t ticket = 0;
  if (sumac_thread_id() == 0) {
    ticket = sumac_atomic_add_u32(&state->drawn, 1);
    while (ticket < phases * teams && sumac_load_u32(&state->done) < ticket / teams * teams) {
    }
    sumac_device_fence();
  }
  return sumac_share_word(ticket);
}

SUMAC_INLINE void sumac_end_share(struct sumac_bin_state *state) {
  sumac_team_barrier();
  if (sumac_thread_id() != 0)
    return;
  sumac_device_fence();
  sumac_atomic_add_u32(&state->done, 1);
}

/* NULL if there is none. */
SUMAC_INLINE const void *sumac_initial_of_cell(const struct sumac_launch *launch, int64_t number) {
  SUMAC_IN_REGISTERS(launch)
  const struct sumac_bin_layout *layout = sumac_bin_layout_of(launch);
  return launch->initial ? (const char *)launch->initial +
                               sumac_offset_on(layout->paths + SUMAC_INITIAL, (uint32_t)number) *
                                   layout->initial_size
                         : NULL;
}

SUMAC_INLINE void sumac_settle_share(const struct sumac_launch *launch, struct sumac_window window,
                                     int share) {
  const struct sumac_bin_layout *layout = sumac_bin_layout_of(launch);
  const int64_t cells = (int64_t)layout->binning.bins * layout->binning.width;
  SUMAC_ROLLED
  for (int64_t cell = (int64_t)share * sumac_team_size() + sumac_thread_id(); cell < cells;
       cell += (int64_t)sumac_team_count() * sumac_team_size())
    sumac_settle_cell(&layout->binning, window, cell,
                      sumac_initial_bits(&layout->binning, sumac_initial_of_cell(launch, cell)));
}

#endif
