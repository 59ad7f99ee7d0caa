/* Template: the fold kernel of an exact operator, for any plan and for segments. A team holds at
 * most SUMAC_EXACT_SLOTS outputs. Its long accumulators are added to with integer atomics, whose
 * order cannot show in the result. */
#include <sumac/detail/offload/exact_slots.h>

SUMAC_INLINE void SUMAC_INSTANCE(fold_tile)(const struct sumac_launch *launch,
                                            const SUMAC_INSTANCE(source) * source, int64_t tile,
                                            int part) {
  const struct sumac_layout *layout = launch->layout;
  const struct sumac_geometry *geometry = &layout->geometry;
  const struct sumac_seat seat = sumac_take_seat(geometry);
  const int64_t output = (tile << geometry->across_log) + seat.place;
  sumac_exact *slots = (sumac_exact *)sumac_team_scratch();
  sumac_clear_slots(slots);

  /* The members of an output spread over the spare slots, so that fewer spills collide. */
  SUMAC_ACCUMULATOR all = SUMAC_OPERATOR(identity)();
  all.words = slots[(seat.place + (seat.member << geometry->across_log)) % SUMAC_EXACT_SLOTS].words;
  if (output < geometry->outputs) {
    struct sumac_cursor start = sumac_seek_output(launch, output);
    int64_t width = layout->plan.reduced.axes[0].extent;
    int64_t chunks = geometry->chunks;
    if (launch->offsets) {
      int64_t begin = sumac_offset(sumac_launch_offsets(launch), output);
      width = sumac_offset(sumac_launch_offsets(launch), output + 1) - begin;
      chunks = (width / SUMAC_INSTANCE(fold_batch) >> geometry->lanes_log) + 1;
      start = sumac_advance(start, SUMAC_VALUE(layout->plan.reduced.axes[0].step), begin);
    }
    all = SUMAC_INSTANCE(walk)(all, source, layout, start, width, chunks, part, seat.member);
  }
  all = SUMAC_OPERATOR(team_reduce_groups)(all, 1 << geometry->spacing_log,
                                           1 << geometry->members_log,
                                           (SUMAC_ACCUMULATOR *)(slots + SUMAC_EXACT_SLOTS));
  if (seat.member == 0)
    SUMAC_OPERATOR(flush)(all, all.words);

  if (sumac_gather_slots(launch, slots, tile) && seat.member == 0 && output < geometry->outputs) {
    SUMAC_INSTANCE(show_writes)(launch);
    if (sumac_is_exact_mean(SUMAC_OPERATOR(builtin)))
      sumac_deliver_mean(layout, launch->out, launch->flags, output, slots + seat.place);
    else
      sumac_deliver_sum(layout, (const double *)launch->initial, launch->out, launch->flags, output,
                        slots + seat.place);
  }
}
