/* Template: the bodies of the kernels that read the elements of a reduction by index. The includer
 * defines SUMAC_INSTANCE(bin_operands), which gives the wide operands of a batch, with zeros for
 * inputs that there are not, and a bit for each element that the mask keeps. */
#include <sumac/detail/offload/bin_deposits.h>
#include <sumac/detail/offload/bin_finder.h>
#include <sumac/detail/offload/bin_rounds.h>

SUMAC_INLINE void SUMAC_INSTANCE(bin_survey)(const struct sumac_launch *launch,
                                             struct sumac_bin_form form) {
  SUMAC_IN_REGISTERS(launch)
  const struct sumac_bin_layout *layout = sumac_bin_layout_of(launch);
  const struct sumac_recipe recipe = sumac_recipe_for(layout, form);
  uint64_t *const shared = (uint64_t *)sumac_team_scratch();
  if (sumac_thread_id() < 2)
    shared[sumac_thread_id()] = 0;
  sumac_team_barrier();
  struct sumac_exponents span = sumac_no_exponents();
  const int step = form.batch * sumac_team_size(), end = (int)launch->count;
  SUMAC_ROLLED
  for (int first = sumac_team_id() * step; first < end; first += sumac_team_count() * step) {
    uint32_t positions[SUMAC_LARGEST_BIN_BATCH];
    struct sumac_operands operands[SUMAC_LARGEST_BIN_BATCH];
    uint32_t kept = sumac_place_batch(positions, first, end, form.batch);
    kept = SUMAC_INSTANCE(bin_operands)(launch, recipe, form, positions, kept, operands);
    kept = sumac_keep_numbers(recipe, form, operands, kept);
    SUMAC_ROLLED
    for (int number = 0; number < sumac_addends_in(recipe); number++) {
      SUMAC_UNROLL
      for (int k = 0; k < form.batch; k++) {
        const struct sumac_addend addend =
            sumac_addend_of(recipe, SUMAC_VALUE(operands[k]), number);
        span = sumac_with_exponent(span, addend.exponent, addend.is_zero || !(kept >> k & 1));
      }
    }
  }
  SUMAC_ROLLED
  for (int apart = 1; apart < sumac_warp_size(); apart *= 2) {
    span.least = __builtin_elementwise_min(
        span.least, (int)sumac_word_from((uint32_t)span.least, SUMAC_ROUTE_XOR, apart));
    span.greatest = __builtin_elementwise_max(
        span.greatest, (int)sumac_word_from((uint32_t)span.greatest, SUMAC_ROUTE_XOR, apart));
  }
  if (sumac_hardware_lane() == 0)
    sumac_widen_span(shared, span, recipe.factors, recipe.stored);
  sumac_team_barrier();
  if (sumac_thread_id() < 2)
    sumac_raise(layout->binning.state->ends + sumac_thread_id(), shared[sumac_thread_id()]);
}

/* Elements first .. end - 1, through the team's table. */
SUMAC_INLINE void SUMAC_INSTANCE(bin_period)(const struct sumac_launch *launch,
                                             struct sumac_bin_form form, struct sumac_bin_sink sink,
                                             struct sumac_window window, int first, int end) {
  SUMAC_IN_REGISTERS(launch)
  const struct sumac_bin_layout *layout = sumac_bin_layout_of(launch);
  const struct sumac_recipe recipe = sumac_recipe_for(layout, form);
  const struct sumac_bin_finder finder = sumac_make_finder(layout, form);
  SUMAC_ROLLED
  for (; first < end; first += form.batch * sumac_team_size()) {
    uint32_t positions[SUMAC_LARGEST_BIN_BATCH];
    int64_t offsets[SUMAC_LARGEST_BIN_BATCH];
    uint64_t indices[SUMAC_LARGEST_BIN_BATCH];
    struct sumac_operands operands[SUMAC_LARGEST_BIN_BATCH];
    int cells[SUMAC_LARGEST_BIN_BATCH];
    uint32_t kept = sumac_place_batch(positions, first, end, form.batch);
    sumac_follow_path(offsets, layout->paths + SUMAC_BIN_INDICES, positions, form.batch,
                      form.is_plain);
    sumac_read_batch(indices, launch->heads, offsets, form.batch, finder.size);
    kept = SUMAC_INSTANCE(bin_operands)(launch, recipe, form, positions, kept, operands);
    kept = sumac_keep_numbers(recipe, form, operands, kept);
    sumac_find_cells(cells, indices, positions, kept, layout, finder, form);
    if (form.planes != SUMAC_LIMBS) {
      sumac_deposit_words(cells, operands, positions, layout, recipe, sink, form.batch);
      continue;
    }
    sumac_drop_specials(cells, operands, layout, recipe, form);
    sumac_deposit_sums(cells, operands, recipe, window, sink, form.batch);
  }
}

SUMAC_INLINE void SUMAC_INSTANCE(bin_share)(const struct sumac_launch *launch,
                                            struct sumac_bin_form form, struct sumac_window window,
                                            int share) {
  SUMAC_IN_REGISTERS(launch)
  const struct sumac_bin_layout *layout = sumac_bin_layout_of(launch);
  const struct sumac_bin_sink sink = {layout->table, layout->binning.recipe.method, form.planes,
                                      layout->binning.words};
  const int end = (int)sumac_lesser((share + 1) * layout->share, launch->count);
  SUMAC_ROLLED
  for (int first = share * layout->share; first < end; first += sink.table.period) {
    sumac_clear_table(sink);
    sumac_team_barrier();
    SUMAC_INSTANCE(bin_period)
    (launch, form, sink, window, first, (int)sumac_lesser(first + sink.table.period, end));
    sumac_team_barrier();
    sumac_flush_table(sink);
    sumac_team_barrier();
  }
}

SUMAC_INLINE void SUMAC_INSTANCE(bin_deposit)(const struct sumac_launch *launch,
                                              struct sumac_bin_form form) {
  SUMAC_IN_REGISTERS(launch)
  const struct sumac_bin_layout *layout = sumac_bin_layout_of(launch);
  struct sumac_bin_state *state = layout->binning.state;
  const int bits = layout->binning.top_window_bits;
  const uint32_t teams = (uint32_t)sumac_team_count();
  const uint32_t phases = form.planes == SUMAC_LIMBS && layout->binning.round == SUMAC_EVERY_ROUND
                              ? 2 * (uint32_t)sumac_window_of(state, bits, 0).last_round + 1
                              : 1;
  for (;;) {
    const uint32_t ticket =
        phases > 1 ? sumac_draw_share(state, phases) : (uint32_t)sumac_team_id();
    const uint32_t phase = ticket / teams;
    if (phase >= phases)
      return;
    const struct sumac_window window =
        sumac_window_of(state, bits, phases > 1 ? (int)phase / 2 : layout->binning.round);
    if (form.planes == SUMAC_LIMBS && phase % 2)
      sumac_settle_share(launch, window, (int)(ticket % teams));
    else
      SUMAC_INSTANCE(bin_share)(launch, form, window, (int)(ticket % teams));
    if (phases == 1)
      return;
    sumac_end_share(state);
  }
}
