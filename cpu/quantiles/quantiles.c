#include "cpu/quantiles/quantiles.h"

#include "cpu/quantiles/counting.h"
#include "cpu/quantiles/panels.h"
#include "cpu/quantiles/whole.h"
#include "cpu/threads.h"
#include "cpu/tuning.h"
#include <string.h>

bool sumac_cpu_takes_whole_lines(int device, const struct sumac_plan *plan) {
  (void)device;
  return plan->reduced.count <= QUANTILES_LONGEST_WHOLE;
}

static int64_t count_ranked(const struct sumac_question *question,
                            const struct sumac_census *census, int bins_log) {
  uint64_t total = 0;
  for (int bin = 0; bin < 1 << bins_log; bin++)
    total += ((const uint64_t *)(census + 1))[bin];
  return sumac_count_ranked(question, (int64_t)(total - census->masked), (int64_t)census->nans);
}

/* One walk along the bins serves all the targets, since a rank that falls repeats an earlier one.
 */
static void narrow(const struct sumac_quantile_work *work, struct sumac_search *search,
                   const struct sumac_census *census) {
  const struct sumac_question *question = work->question;
  const struct sumac_searches *searches = &work->searches;
  const int targets = sumac_count_targets(question);
  const uint64_t *bins = (const uint64_t *)(census + 1);
  uint64_t *keys = sumac_keys_of(search, targets), *ranks = sumac_ranks_of(search, targets);
  const bool is_fresh = search->phase == SUMAC_FRESH;
  struct sumac_progress progress = {
      is_fresh ? count_ranked(question, census, searches->bins_log) : search->ranked,
      .known_bits = sumac_bits_known_next(question, search, census, searches->is_shared)};
  const uint32_t last = ((uint32_t)search->windows << search->digit_bits) - 1;
  uint64_t windows[SUMAC_MOST_TARGETS], before = 0;
  uint32_t bin = 0;
  for (int target = 0; progress.ranked > 0 && target < targets; target++) {
    const uint64_t rank = is_fresh
                              ? (uint64_t)sumac_rank_of_target(question, target, progress.ranked)
                              : ranks[target];
    if (rank < before) {
      keys[target] = keys[target - 2];
      ranks[target] = ranks[target - 2];
      continue;
    }
    for (; bin < last && rank - before >= bins[bin]; bin++)
      before += bins[bin];
    keys[target] = sumac_window_of_bin(search, census, bin, progress.known_bits);
    if (target == 0 || keys[target] != windows[progress.windows - 1]) {
      windows[progress.windows++] = keys[target];
      progress.candidates += bins[bin];
    }
    ranks[target] = progress.candidates - bins[bin] + rank - before;
  }
  memcpy(sumac_windows_of(search), windows, (size_t)progress.windows * sizeof *windows);
  sumac_end_round(question, search, progress, searches->bins_log, searches->list_room);
}

static void take_step(const void *context, int64_t line, void *room) {
  (void)room;
  const struct sumac_task *task = context;
  const struct sumac_quantile_work *work = &task->quantiles;
  struct sumac_search *search = sumac_search_of_line(task, line);
  struct sumac_census *census = sumac_census_of_line(task, line);
  const size_t census_bytes = (size_t)sumac_census_bytes(work->searches.bins_log, 8);
  const bool has_counted = work->step != SUMAC_BEGIN_SEARCHES && search->phase != SUMAC_FOUND;
  if (work->step == SUMAC_BEGIN_SEARCHES)
    sumac_begin_search(search, work->searches.bins_log);
  if (has_counted)
    narrow(work, search, census);
  if (has_counted || work->step == SUMAC_BEGIN_SEARCHES)
    memset(census, 0, census_bytes);
  for (int i = 0; work->step == SUMAC_END_SEARCHES && i < task->slots; i++)
    sumac_write_found(work->question, search, i, sumac_results_of_line(task, line),
                      task->ports[SUMAC_OUT].slot_step);
}

sumac_status sumac_cpu_quantiles(struct sumac_context *context, const struct sumac_task *task) {
  const struct sumac_quantile_work *work = &task->quantiles;
  if (work->step == SUMAC_WHOLE_LINES)
    return sumac_answer_whole_lines(sumac_scratch_of(context), task);
  if (work->step == SUMAC_COUNT_DIGITS)
    return sumac_count_digits(sumac_scratch_of(context), task);
  const int64_t lines = task->plan.kept.count;
  sumac_cpu_for(NULL, lines, lines * sumac_census_bytes(work->searches.bins_log, 8), take_step,
                task);
  return SUMAC_OK;
}
