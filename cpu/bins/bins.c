#include "cpu/bins/bins.h"

#include "cpu/bins/deposit.h"
#include "cpu/threads.h"
#include "cpu/tuning.h"
#include "src/core/bin_cells.h"
#include <string.h>
#include <sys/mman.h>

/* Neighbours in one row of the kept space. */
SUMAC_INLINE void visit_run(const struct sumac_task *task, enum sumac_bin_step step,
                            const struct sumac_binning *binning, int64_t position, int64_t count) {
  const struct sumac_cursor *stride = &task->plan.kept.axes[0].step;
  const struct sumac_cursor first = sumac_seek(task->plan.origin, &task->plan.kept, 0, position);
  const struct sumac_port initial = task->ports[SUMAC_INITIAL], out = task->ports[SUMAC_OUT];
  const struct sumac_window window = sumac_window_now(binning);
  struct sumac_exponents span = sumac_no_exponents();
  for (int64_t i = 0; i < count; i++)
    span = sumac_visit_cell(
        binning, step, window, span, first.at[SUMAC_INDEX] + i,
        sumac_element_at(&initial, first.at[SUMAC_INITIAL] + i * stride->at[SUMAC_INITIAL]),
        sumac_element_at(&out, first.at[SUMAC_OUT] + i * stride->at[SUMAC_OUT]));
  sumac_end_visits(binning, span);
}

SUMAC_INLINE void finish_sums(const struct sumac_task *task, struct sumac_binning binning,
                              sumac_type out, int64_t position, int64_t count) {
  binning.result.form = SUMAC_BIN_SUM;
  binning.result.out = out;
  visit_run(task, SUMAC_FINISH_BINS, &binning, position, count);
}

/* The commonest results get loops of their own, with constants for their format. */
static void finish_run(const struct sumac_task *task, struct sumac_binning binning,
                       int64_t position, int64_t count) {
  const bool is_sum = binning.result.form == SUMAC_BIN_SUM;
  if (is_sum && binning.result.out == SUMAC_F64)
    finish_sums(task, binning, SUMAC_F64, position, count);
  else if (is_sum && binning.result.out == SUMAC_F32)
    finish_sums(task, binning, SUMAC_F32, position, count);
  else
    visit_run(task, SUMAC_FINISH_BINS, &binning, position, count);
}

static void visit_cells(const void *context, int64_t job, void *room) {
  (void)room;
  const struct sumac_task *task = context;
  /* A copy, which no result can alias. */
  const struct sumac_binning binning = task->bin.binning;
  const int64_t row = task->plan.kept.axes[0].extent;
  const int64_t end = sumac_lesser((job + 1) * BINS_JOB_CELLS, task->plan.kept.count);
  for (int64_t at = job * BINS_JOB_CELLS, count; at < end; at += count) {
    count = sumac_lesser(end - at, row - at % row);
    if (task->bin.step == SUMAC_CLEAR_WORDS)
      memset(binning.words + at, 0, (size_t)count * sizeof *binning.words);
    else if (task->bin.step == SUMAC_FINISH_BINS)
      finish_run(task, binning, at, count);
    else
      visit_run(task, task->bin.step, &binning, at, count);
  }
}

static void survey_block(const void *context, int64_t number, void *room) {
  const struct sumac_bin_walk *walk = context;
  struct sumac_bin_block *block = room;
  sumac_load_bin_block(walk, number, block);
  walk->loops->survey(block, walk->task->bin.binning.state->ends);
}

static void read_elements(struct sumac_cpu_scratch *scratch, const struct sumac_task *task) {
  struct sumac_bin_walk walk;
  sumac_begin_bin_walk(task, &walk);
  if (task->bin.step == SUMAC_SURVEY) {
    sumac_cpu_for(scratch, walk.blocks.count, sumac_bin_cost(task), survey_block, &walk);
    return;
  }
  /* Without room for a table, each value is searched for. */
  const size_t bytes = (size_t)sumac_count_tabled_values(task) * sizeof(uint32_t);
  if (bytes > 0 && sumac_reserve(&scratch->context, &scratch->bins_of_values, bytes) == SUMAC_OK)
    sumac_table_values(&walk, scratch->bins_of_values.data,
                       (struct sumac_bin_block *)scratch->first_room);
  sumac_deposit_elements(scratch, &walk);
}

/* In small pages, nearly every deposit to a large table would miss the TLB. It is only advice. */
static void ask_for_huge_pages(void *table, size_t bytes) {
  enum { HUGE_PAGE = 2 << 20 };
  const size_t skipped = -(uintptr_t)table % HUGE_PAGE;
  if (bytes >= skipped + HUGE_PAGE)
    (void)madvise((char *)table + skipped, (bytes - skipped) / HUGE_PAGE * HUGE_PAGE,
                  MADV_HUGEPAGE);
}

sumac_status sumac_cpu_bin(struct sumac_context *context, const struct sumac_task *task) {
  const enum sumac_bin_step step = task->bin.step;
  const int64_t cells = task->plan.kept.count;
  if (step >= SUMAC_SURVEY) {
    if (task->plan.reduced.count > 0)
      read_elements(sumac_scratch_of(context), task);
    return SUMAC_OK;
  }
  const struct sumac_refusal refusal =
      step >= SUMAC_CHECK_BINS ? sumac_bin_refusal(&task->bin.binning) : (struct sumac_refusal){0};
  if (refusal.reason)
    return sumac_explain_refusal(refusal.reason, refusal.found, refusal.limit);
  if (step == SUMAC_CLEAR_WORDS)
    ask_for_huge_pages(task->bin.binning.words, (size_t)cells * sizeof(uint64_t));
  if (step != SUMAC_CHECK_BINS)
    sumac_cpu_for(NULL, sumac_pieces(cells, BINS_JOB_CELLS),
                  cells * (step == SUMAC_CLEAR_WORDS ? 8 : 64), visit_cells, task);
  return SUMAC_OK;
}
