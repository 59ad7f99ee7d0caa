/* Template: a predicate's device kernels. See selection.h.
 *
 * In each round the lanes test neighbouring points, and a ballot gives each its place in the list.
 * `size` is a constant: 4 or 8 for a list of the values, and 2 for one of positions. A value is
 * loaded beside the predicate's own reads, so an array that both use comes from memory once. */

/* Lists `batch` rounds from the warp's element `at` on, and gives the new number taken. Unless
 * `is_whole`, points from `end` on are tested as the last one, and are not selected. */
SUMAC_INLINE int SUMAC_INSTANCE(list_rounds)(const SUMAC_INSTANCE(parameters) * parameters,
                                             const struct sumac_select_box *box, const char *values,
                                             struct sumac_listing listing, int at, int end,
                                             int size, int batch, bool is_whole) {
  const int lanes = sumac_warp_size();
  const int lane = sumac_hardware_lane();
  uint64_t entries[SUMAC_SELECT_BATCH];
  bool truths[SUMAC_SELECT_BATCH];
  const int64_t stride __attribute__((unused)) = sumac_opaque_step(lanes * box->value_steps[0]);
  int64_t offset = 0;
  SUMAC_UNROLL
  for (int k = 0; k < batch; k++) {
    const int own = at + lane + k * lanes;
    const bool exists = is_whole || own < end;
    const struct sumac_box_point point =
        sumac_find_point(box, SUMAC_INSTANCE_RANK, listing.begin + (exists ? own : end - 1));
    offset = SUMAC_INSTANCE_RANK == 1 && k > 0 ? offset + stride : point.offset;
    entries[k] = size == 2 ? (uint64_t)own : sumac_read_bits(values + offset, 0, size);
    truths[k] = SUMAC_INSTANCE(holds)(point.k, point.j, point.i, parameters) && exists;
  }
  char *list = sumac_list_of_warp(listing.length, size);
  const sumac_lanes lanes_before = ((sumac_lanes)1 << lane) - 1;
  int taken = listing.taken;
  SUMAC_UNROLL
  for (int k = 0; k < batch; k++) {
    const sumac_lanes ballot = sumac_ballot(sumac_all_lanes(), truths[k]);
    const int ahead = taken + sumac_count_lanes(ballot & lanes_before);
    const int from_back = at + lane + k * lanes - ahead;
    sumac_write_integer(list + (truths[k] ? ahead : listing.length - 1 - from_back) * size, size,
                        entries[k]);
    taken += sumac_count_lanes(ballot);
  }
  return taken;
}

/* Gives the number taken. The pointers are restricted so that their loads leave the loops. */
SUMAC_INLINE int SUMAC_INSTANCE(list_warp)(const SUMAC_INSTANCE(parameters) *__restrict parameters,
                                           const struct sumac_select_box *__restrict box,
                                           const char *values, int begin, int length, int end,
                                           int size) {
  const int batch = size == 8 ? SUMAC_SELECT_BATCH / 2 : SUMAC_SELECT_BATCH;
  const int lanes = sumac_warp_size();
  struct sumac_listing listing = {begin, length, 0, 0, 0};
  int at = 0;
  SUMAC_ROLLED
  for (; at + batch * lanes <= end; at += batch * lanes)
    listing.taken =
        SUMAC_INSTANCE(list_rounds)(parameters, box, values, listing, at, end, size, batch, true);
  SUMAC_ROLLED
  for (; at < end; at += lanes)
    listing.taken =
        SUMAC_INSTANCE(list_rounds)(parameters, box, values, listing, at, end, size, 1, false);
  return listing.taken;
}

SUMAC_INLINE void SUMAC_INSTANCE(select_tile)(const struct sumac_launch *launch, int size) {
  SUMAC_IN_REGISTERS(launch)
  const struct sumac_select_layout *layout = sumac_select_layout_of(launch);
  const char *values = (const char *)launch->input[SUMAC_X];
  const int rounds = size == 2 ? layout->rounds : SUMAC_SELECT_HELD_BYTES / size;
  const int count = (int)launch->count;
  /* As in the flat scan: nearly the tile that some team is about to draw. */
  const int ahead =
      ((sumac_team_id() + SUMAC_SCAN_PREFETCH) * SUMAC_TEAM_THREADS + sumac_thread_id()) * rounds;
  if (size != 2 && ahead < count)
    sumac_prefetch(values + sumac_find_point(&layout->box, SUMAC_INSTANCE_RANK, ahead).offset);

  const int tile = sumac_draw_tile(launch);
  const int length = rounds * sumac_warp_size();
  const int begin =
      (tile * SUMAC_TEAM_THREADS + sumac_thread_id() - sumac_hardware_lane()) * rounds;
  const int taken = SUMAC_INSTANCE(list_warp)(
      (const SUMAC_INSTANCE(parameters) *)launch->arguments, &layout->box, values, begin, length,
      __builtin_elementwise_min(length, count - begin), size);
  const struct sumac_listing listing = sumac_rank_listing(launch, tile, begin, length, taken);
  if (size == 2) {
    sumac_write_listed(launch, listing, SUMAC_JUST_READ);
    return;
  }
  sumac_write_held(launch, listing, false, size);
  if (launch->total)
    sumac_write_held(launch, listing, true, size);
}

SUMAC_INLINE void SUMAC_INSTANCE(hold_4_kernel)(const struct sumac_launch *launch) {
  SUMAC_INSTANCE(select_tile)(launch, 4);
}

SUMAC_INLINE void SUMAC_INSTANCE(hold_8_kernel)(const struct sumac_launch *launch) {
  SUMAC_INSTANCE(select_tile)(launch, 8);
}

SUMAC_INLINE void SUMAC_INSTANCE(list_kernel)(const struct sumac_launch *launch) {
  SUMAC_INSTANCE(select_tile)(launch, 2);
}
