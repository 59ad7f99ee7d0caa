#include "src/run/quantiles.h"

#include "src/core/planner.h"
#include "src/run/pieces.h"

enum {
  /* For the lines that are searched together: their states and counts, and their lists. */
  SEARCH_BYTES = 4 << 20,
  LIST_BYTES = 4 << 20,
  /* A device's threads queue at a list's one counter, so it lists a smaller part than the host. */
  LISTED_BY_HOST = 8,
  LISTED_BY_DEVICE = 32,
  LONGEST_DEVICE_LIST = 1 << 16,
  HOST_SIDE_BY_SIDE = 4, /* its cache holds the bins of more lines than a team's memory does */
  STAGED_SIDE_BY_SIDE = 256
};
_Static_assert((int)SEARCH_BYTES <= SUMAC_STAGE_BYTES, "the counts cross to the host in one piece");

static int64_t count_side_by_side(const struct sumac_plan *plan) {
  return sumac_runs_across(plan) ? plan->kept.count : 1;
}

static sumac_status run_pieces(struct sumac_stage stage, struct sumac_pieces *pieces) {
  sumac_status status = SUMAC_OK;
  pieces->outputs = sumac_lesser(pieces->outputs, SUMAC_MOST_QUANTILE_LINES);
  while (!status && sumac_next_piece(pieces)) {
    pieces->piece.quantiles.first_line = pieces->output;
    pieces->piece.quantiles.begins_lines = pieces->element == 0;
    status = sumac_run_piece(stage, &pieces->piece, sumac_run_directly);
  }
  return status;
}

/* Sets *is_done unless the lines must be searched in rounds. */
SUMAC_OWN_FRAME static sumac_status run_whole_lines(struct sumac_stage stage,
                                                    const struct sumac_task *task, bool *is_done) {
  if (!sumac_executor_of(stage.site.executor)->takes_whole_lines(stage.site.executor, &task->plan))
    return SUMAC_OK;
  struct sumac_pieces pieces;
  const sumac_status status =
      sumac_begin_pieces(&pieces, stage, task, sumac_footprint_of(stage, task), 1);
  *is_done = !sumac_cuts_lines(&pieces);
  return status || !*is_done ? status : run_pieces(stage, &pieces);
}

SUMAC_OWN_FRAME static sumac_status
run_step(struct sumac_stage stage, const struct sumac_task *lines, enum sumac_quantile_step step) {
  struct sumac_task task = *lines;
  task.quantiles.step = step;
  if (step != SUMAC_END_SEARCHES)
    task.ports[SUMAC_OUT].data = NULL;
  if (step != SUMAC_COUNT_DIGITS) {
    task.ports[SUMAC_X].data = task.ports[SUMAC_MASK].data = NULL;
    task.plan.reduced = (struct sumac_space){1, 1, {{.extent = 1}}};
  }
  if (task.plan.reduced.count == 0)
    return SUMAC_OK;
  struct sumac_pieces pieces;
  const sumac_status status =
      sumac_begin_pieces(&pieces, stage, &task, sumac_footprint_of(stage, &task),
                         sumac_lesser(count_side_by_side(&task.plan), STAGED_SIDE_BY_SIDE));
  return status ? status : run_pieces(stage, &pieces);
}

/* Adds the other ranks' counts. If nobody has counted anything, every search is over. */
static sumac_status share_counts(struct sumac_stage stage, const struct sumac_task *lines,
                                 struct sumac_ranks *ranks, bool *is_over) {
  const struct sumac_searches *searches = &lines->quantiles.searches;
  const struct sumac_address home = sumac_address_on(stage.site.executor, searches->censuses);
  const size_t bytes =
      (size_t)lines->plan.kept.count * (size_t)sumac_census_bytes(searches->bins_log, 8);
  const bool crosses = home.device != SUMAC_HOST;
  void *words = home.data;
  sumac_status status =
      crosses ? sumac_stage_room(&stage, SUMAC_HOST, bytes, &words) : sumac_wait(stage.workspace);
  if (!status && crosses)
    status = sumac_move(stage.workspace, sumac_host_address(words), home, bytes);
  if (!status)
    status = ranks->merge(ranks, words, (int64_t)(bytes / sizeof(uint64_t)), SUMAC_BIN_ADD);
  *is_over = true;
  for (size_t i = 0; !status && *is_over && i < bytes / sizeof(uint64_t); i++)
    *is_over = ((const uint64_t *)words)[i] == 0;
  return status || !crosses ? status
                            : sumac_move(stage.workspace, home, sumac_host_address(words), bytes);
}

/* The host does not wait to see how many are needed. A round does nothing for a line that is done.
 */
static int64_t most_rounds(const struct sumac_question *question, int bins_log) {
  const int rest = 8 * question->size - bins_log;
  const int fewest_bits = bins_log - sumac_bits_to_number(sumac_count_targets(question));
  return 1 + (rest > 0 ? sumac_pieces(rest, fewest_bits) : 0);
}

static sumac_status search_lines(struct sumac_stage stage, const struct sumac_task *lines,
                                 struct sumac_ranks *ranks) {
  const int64_t rounds = most_rounds(lines->quantiles.question, lines->quantiles.searches.bins_log);
  sumac_status status = SUMAC_OK;
  bool is_over = false;
  for (int round = 0; !status && !is_over && round < rounds; round++) {
    status = run_step(stage, lines, round == 0 ? SUMAC_BEGIN_SEARCHES : SUMAC_NARROW_SEARCHES);
    if (!status)
      status = run_step(stage, lines, SUMAC_COUNT_DIGITS);
    if (!status && ranks)
      status = share_counts(stage, lines, ranks, &is_over);
  }
  return status ? status : run_step(stage, lines, SUMAC_END_SEARCHES);
}

static uint32_t choose_list_room(const struct sumac_quantile_job *job, int64_t lines) {
  const int64_t length = job->task.plan.reduced.count;
  const int64_t worth_listing = job->site.executor == SUMAC_HOST
                                    ? length / LISTED_BY_HOST
                                    : sumac_lesser(length / LISTED_BY_DEVICE, LONGEST_DEVICE_LIST);
  /* Narrow elements have too few rounds to gain. */
  return job->question.size < 4
             ? 0
             : (uint32_t)sumac_lesser(worth_listing, LIST_BYTES / lines / job->question.size);
}

/* Gives how many lines are searched at once. That and the bins must be the same on every rank. */
static sumac_status make_room(struct sumac_quantile_job *job, struct sumac_workspace *workspace,
                              int64_t *lines) {
  const struct sumac_plan *plan = &job->task.plan;
  struct sumac_searches *searches = &job->task.quantiles.searches;
  searches->is_shared = job->ranks;
  const int64_t side_by_side = job->site.executor == SUMAC_HOST
                                   ? sumac_lesser(count_side_by_side(plan), HOST_SIDE_BY_SIDE)
                                   : count_side_by_side(plan);
  searches->bins_log =
      job->ranks ? sumac_choose_bins_log(&job->question, job->ranks->elements, 1)
                 : sumac_choose_bins_log(&job->question, plan->reduced.count, side_by_side);
  const int64_t state = sumac_search_bytes(sumac_count_targets(&job->question));
  const int64_t census = sumac_census_bytes(searches->bins_log, 8);
  const int64_t batches = sumac_pieces(plan->kept.count, SEARCH_BYTES / (state + census));
  *lines = sumac_pieces(plan->kept.count, batches);
  searches->list_room = choose_list_room(job, *lines);
  const int64_t list = (int64_t)searches->list_room * job->question.size;
  const sumac_status status =
      sumac_get_buffer(workspace, job->site.executor, SUMAC_FOR_CELLS,
                       (size_t)(*lines * (state + census + list)), (void **)&searches->states);
  if (status)
    return status;
  searches->censuses = searches->states + *lines * state;
  searches->lists = searches->censuses + *lines * census;
  return SUMAC_OK;
}

SUMAC_OWN_FRAME static sumac_status run_in_rounds(struct sumac_stage stage,
                                                  struct sumac_quantile_job *job) {
  const struct sumac_plan *whole = &job->task.plan;
  int64_t at_once;
  sumac_status status = make_room(job, stage.workspace, &at_once);
  struct sumac_task lines = job->task;
  for (int64_t done = 0; !status && done < whole->kept.count; done += lines.plan.kept.count) {
    lines.plan.origin = whole->origin;
    sumac_cut(&whole->kept, done, at_once, &lines.plan.kept, &lines.plan.origin);
    status = search_lines(stage, &lines, job->ranks);
  }
  return status;
}

sumac_status sumac_run_quantile_job(void *data, struct sumac_workspace *workspace) {
  struct sumac_quantile_job *job = data;
  const struct sumac_stage stage = {workspace, job->site, 0};
  job->task.quantiles = (struct sumac_quantile_work){SUMAC_WHOLE_LINES, .question = &job->question};
  bool is_done = false;
  const sumac_status status = job->ranks ? SUMAC_OK : run_whole_lines(stage, &job->task, &is_done);
  return status || is_done ? status : run_in_rounds(stage, job);
}
