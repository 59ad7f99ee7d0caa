#include "src/run/bins.h"

#include "src/core/planner.h"
#include "src/run/pieces.h"

enum { EXCHANGED_WORDS = 1 << 18 };

struct run {
  struct sumac_stage stage;
  const struct sumac_bin_job *job;
  struct sumac_task task; /* of the part in hand */
};

static int64_t count_cells(const struct sumac_task *task) { return task->plan.kept.count; }

static void make_line(struct sumac_space *space, int64_t count, int64_t initial_step) {
  space->count = count;
  space->rank = 1;
  space->axes[0] = (struct sumac_axis){
      .extent = count, .step = {{[SUMAC_INDEX] = 1, [SUMAC_INITIAL] = initial_step}}};
}

static void keep_ports(struct sumac_task *task, unsigned ports) {
  for (int port = 0; port < SUMAC_PORTS; port++)
    if (!(ports >> port & 1))
      task->ports[port].data = NULL;
}

static void keep_cells(struct sumac_task *task, enum sumac_bin_step step) {
  const bool finishes = step == SUMAC_FINISH_BINS;
  const bool starts = finishes || step == SUMAC_READ_EDGES || step == SUMAC_SURVEY_INITIAL ||
                      step == SUMAC_SETTLE_WINDOW;
  keep_ports(task, (unsigned)finishes << SUMAC_OUT | (unsigned)starts << SUMAC_INITIAL);
  task->bin.step = step;
  task->plan.origin = (struct sumac_cursor){{0}};
  make_line(&task->plan.reduced, 1, 0);
}

SUMAC_OWN_FRAME static sumac_status run_on_cells(struct sumac_stage stage,
                                                 const struct sumac_task *task) {
  const struct sumac_footprint footprint = sumac_footprint_of(stage, task);
  if (!sumac_stages(footprint) || count_cells(task) == 0)
    return sumac_run_directly(stage, task);
  struct sumac_pieces pieces;
  sumac_status status = sumac_begin_pieces(&pieces, stage, task, footprint, 1);
  while (!status && sumac_next_piece(&pieces))
    status = sumac_run_piece(stage, &pieces.piece, sumac_run_directly);
  return status;
}

SUMAC_OWN_FRAME static sumac_status visit_cells(const struct run *run, enum sumac_bin_step step) {
  struct sumac_task task = run->task;
  keep_cells(&task, step);
  return run_on_cells(run->stage, &task);
}

SUMAC_OWN_FRAME static sumac_status clear(const struct run *run, void *words, int64_t count) {
  struct sumac_task task = run->task;
  keep_cells(&task, SUMAC_CLEAR_WORDS);
  task.bin.binning.words = words;
  make_line(&task.plan.kept, count, 0);
  return sumac_run_directly(run->stage, &task);
}

SUMAC_OWN_FRAME static sumac_status visit_edges(const struct run *run, enum sumac_bin_step step) {
  struct sumac_task task = run->task;
  task.ports[SUMAC_INITIAL] = run->job->edges;
  task.bin.binning.result.initial = run->job->edges.type;
  keep_cells(&task, step);
  make_line(&task.plan.kept, (int64_t)task.bin.binning.bins + 1, run->job->edge_step);
  return run_on_cells(run->stage, &task);
}

static bool is_exact(const struct sumac_task *task) {
  return task->bin.binning.recipe.method == SUMAC_BIN_EXACT;
}

static int64_t longest_piece(const struct sumac_task *task) {
  const struct sumac_recipe recipe = task->bin.binning.recipe;
  return SUMAC_MOST_BINNED_TERMS / (is_exact(task) ? sumac_addends_in(recipe) : 1);
}

/* The elements' own ports, and the initial values if the device settles the windows. */
static unsigned ports_of_elements(const struct sumac_task *task) {
  const bool settles = is_exact(task) && task->bin.binning.round == SUMAC_EVERY_ROUND;
  return ((1U << task->bin.binning.recipe.inputs) - 1) | 1U << SUMAC_MASK |
         (unsigned)(task->bin.step == SUMAC_DEPOSIT) << SUMAC_BIN_INDICES |
         (unsigned)(task->bin.step == SUMAC_DEPOSIT && settles) << SUMAC_INITIAL;
}

SUMAC_OWN_FRAME static sumac_status read_elements(const struct run *run, enum sumac_bin_step step) {
  struct sumac_task task = run->task;
  task.bin.step = step;
  keep_ports(&task, ports_of_elements(&task));
  const int64_t count = task.plan.reduced.count, longest = longest_piece(&task);
  const int64_t each = sumac_footprint_of(run->stage, &task).element;
  if (each == 0 && count <= longest)
    return sumac_run_directly(run->stage, &task);
  const int64_t limit = each ? SUMAC_STAGE_BYTES / each : longest;
  const bool carries = step == SUMAC_DEPOSIT && is_exact(&task);
  sumac_status status = SUMAC_OK;
  for (int64_t done = 0, uncarried = 0; !status && done < count;) {
    task = run->task;
    task.bin.step = step;
    keep_ports(&task, ports_of_elements(&task));
    make_line(&task.plan.kept, 1, 0);
    sumac_cut(&run->task.plan.reduced, done, limit, &task.plan.reduced, &task.plan.origin);
    done += task.plan.reduced.count;
    uncarried += task.plan.reduced.count;
    if (carries && uncarried > longest) {
      status = visit_cells(run, SUMAC_CARRY_LIMBS);
      uncarried = task.plan.reduced.count;
    }
    if (!status)
      status = sumac_run_piece(run->stage, &task, sumac_run_directly);
  }
  return status;
}

/* Merges words on the executor with those of the other ranks, if there are any. */
static sumac_status exchange(const struct run *run, uint64_t *words, int64_t count,
                             enum sumac_bin_method method) {
  struct sumac_ranks *ranks = run->job->ranks;
  struct sumac_workspace *workspace = run->stage.workspace;
  const int executor = run->stage.site.executor;
  void *room = NULL;
  sumac_status status = SUMAC_OK;
  if (ranks && executor != SUMAC_HOST)
    status =
        sumac_get_buffer(workspace, executor, SUMAC_FOR_CROSSING, SUMAC_STAGE_BUFFER_BYTES, &room);
  for (int64_t done = 0; ranks && !status && done < count; done += EXCHANGED_WORDS) {
    const int64_t some = sumac_lesser(count - done, EXCHANGED_WORDS);
    const size_t bytes = (size_t)some * sizeof *words;
    const struct sumac_address home = sumac_address_on(executor, words + done);
    status =
        room ? sumac_move(workspace, sumac_host_address(room), home, bytes) : sumac_wait(workspace);
    if (!status)
      status = ranks->merge(ranks, room ? room : words + done, some, method);
    if (!status && room)
      status = sumac_move(workspace, home, sumac_host_address(room), bytes);
  }
  return status;
}

/* A rank with bad data must fail before any other has written. */
static sumac_status deposit(const struct run *run) {
  const struct sumac_binning *binning = &run->task.bin.binning;
  const enum sumac_bin_method method = binning->recipe.method;
  sumac_status status = read_elements(run, SUMAC_DEPOSIT);
  if (status || !run->job->ranks)
    return status;
  status = visit_cells(run, SUMAC_CHECK_BINS);
  if (!status && is_exact(&run->task) && run->job->ranks->elements > longest_piece(&run->task))
    status = visit_cells(run, SUMAC_CARRY_LIMBS);
  if (!status)
    status = sumac_wait(run->stage.workspace);
  return status ? status
                : exchange(run, binning->words,
                           count_cells(&run->task) * sumac_words_in_cell(method), method);
}

/* Whether a device can do every round in one task. */
SUMAC_OWN_FRAME static bool needs_no_host(struct sumac_site site, const struct sumac_task *task) {
  const struct sumac_stage stage = {.site = site};
  bool stages = false;
  for (int port = 0; port < SUMAC_PORTS; port++)
    stages |= port != SUMAC_OUT && sumac_must_stage(stage, task, port);
  return site.executor != SUMAC_HOST && !stages && task->plan.reduced.count <= longest_piece(task);
}

static int64_t count_special_words(int64_t cells) { return cells / 16 + 1; }

static sumac_status sum_exactly(struct run *run) {
  struct sumac_binning *binning = &run->task.bin.binning;
  sumac_status status = read_elements(run, SUMAC_SURVEY);
  if (!status && sumac_has_initial(&run->task))
    status = visit_cells(run, SUMAC_SURVEY_INITIAL);
  if (!status)
    status = exchange(run, binning->state->ends, 2, SUMAC_BIN_MAX);
  if (status || (!run->job->ranks && needs_no_host(run->stage.site, &run->task)))
    return status ? status : deposit(run);
  struct sumac_bin_state state;
  status = sumac_move(run->stage.workspace, sumac_host_address(&state),
                      sumac_address_on(run->stage.site.executor, binning->state), sizeof state);
  const int last = status ? -1 : sumac_window_of(&state, binning->top_window_bits, 0).last_round;
  for (binning->round = 0; !status && binning->round <= last; binning->round++) {
    status = deposit(run);
    if (!status && binning->round < last)
      status = visit_cells(run, SUMAC_SETTLE_WINDOW);
  }
  binning->round = SUMAC_EVERY_ROUND;
  return status ? status
                : exchange(run, binning->specials, count_special_words(count_cells(&run->task)),
                           SUMAC_BIN_OR);
}

/* A mean first counts, and a location first finds its key. */
SUMAC_OWN_FRAME static sumac_status deposit_aside(struct run *run) {
  struct sumac_binning *binning = &run->task.bin.binning;
  const struct sumac_binning main = *binning;
  const struct sumac_operator *expression = run->task.bin.expression;
  binning->words = binning->aside;
  binning->recipe.gives = SUMAC_GIVES_KEY;
  if (binning->result.form == SUMAC_BIN_MEAN) {
    binning->recipe.method = SUMAC_BIN_ADD;
    binning->recipe.gives = SUMAC_GIVES_ONE;
  }
  if (binning->result.form == SUMAC_BIN_MEAN && !binning->recipe.skips_nan) {
    binning->recipe.inputs = binning->recipe.factors = 0;
    run->task.bin.expression = NULL;
  }
  const sumac_status status = deposit(run);
  __builtin_memcpy(binning, &main, sizeof main);
  run->task.bin.expression = expression;
  return status;
}

static bool has_pass_aside(const struct sumac_binning *binning) {
  return binning->result.form == SUMAC_BIN_MEAN || binning->result.form == SUMAC_BIN_LOCATION;
}

/* Each array has a spare cell, for the CPU. Gives how many words must start as zeros. */
static sumac_status lay_out_cells(struct run *run, int64_t *zeroed) {
  struct sumac_binning *binning = &run->task.bin.binning;
  const int64_t cells = count_cells(&run->task) + 1;
  const int64_t words = sizeof *binning->state / sizeof(uint64_t);
  const int64_t aside = words + cells * sumac_words_in_cell(binning->recipe.method);
  const int64_t specials = aside + (has_pass_aside(binning) || binning->compared_as ? cells : 0);
  *zeroed = specials + (is_exact(&run->task) ? count_special_words(cells) : 0);
  const size_t below = is_exact(&run->task) ? (size_t)cells * sizeof *binning->below : 0;
  uint64_t *all;
  const sumac_status status =
      sumac_get_buffer(run->stage.workspace, run->stage.site.executor, SUMAC_FOR_CELLS,
                       (size_t)*zeroed * sizeof *all + below, (void **)&all);
  if (status)
    return status;
  binning->state = (struct sumac_bin_state *)all;
  binning->words = all + words;
  binning->aside = all + aside;
  binning->specials = all + specials;
  binning->below = (struct sumac_settled *)(all + *zeroed);
  return SUMAC_OK;
}

static sumac_status run_part(struct run *run) {
  struct sumac_binning *binning = &run->task.bin.binning;
  int64_t zeroed;
  sumac_status status = lay_out_cells(run, &zeroed);
  if (!status)
    status = clear(run, binning->state, zeroed);
  if (!status && binning->compared_as)
    status = visit_edges(run, SUMAC_READ_EDGES);
  if (!status && binning->compared_as)
    status = visit_edges(run, SUMAC_CHECK_EDGES);
  if (!status && has_pass_aside(binning))
    status = deposit_aside(run);
  if (!status)
    status = is_exact(&run->task) ? sum_exactly(run) : deposit(run);
  return status ? status : visit_cells(run, SUMAC_FINISH_BINS);
}

/* Makes a port that of one part of its elements. */
static void narrow_port(struct sumac_task *task, int number, int part, int parts) {
  struct sumac_port *port = &task->ports[number];
  const int size = sumac_port_size(port) / parts;
  port->data = port->data && part < parts ? (char *)port->data + part * size : NULL;
  port->conversion = sumac_copy_of(size);
  for (int i = 0; i < task->plan.kept.rank; i++)
    task->plan.kept.axes[i].step.at[number] *= parts;
}

/* One initial value may lie anywhere, among the results too. */
static sumac_status set_initial_aside(struct sumac_job *job, struct sumac_workspace *workspace) {
  struct sumac_port *initial = &job->task.ports[SUMAC_INITIAL];
  if (!job->has_one_initial)
    return SUMAC_OK;
  struct sumac_job_handover *handover;
  const sumac_status status = sumac_get_handover(workspace, job->site.executor, &handover);
  if (status)
    return status;
  const struct sumac_address from = sumac_address_at(initial, 0);
  initial->data = &handover->initial;
  initial->device = job->site.executor;
  return sumac_move(workspace, sumac_address_at(initial, 0), from,
                    (size_t)sumac_port_size(initial));
}

sumac_status sumac_run_bin_job(void *data, struct sumac_workspace *workspace) {
  struct sumac_bin_job *job = data;
  struct run run = {{workspace, job->whole.site, 0}, job, {0}};
  sumac_status status = set_initial_aside(&job->whole, workspace);
  /* Running out of memory must not come between two parts. */
  if (!status && sumac_stages(sumac_footprint_of(run.stage, &job->whole.task)) && job->parts > 1)
    status = sumac_reserve_stage(run.stage);
  for (int part = 0; !status && part < job->parts; part++) {
    __builtin_memcpy(&run.task, &job->whole.task, sizeof run.task);
    run.task.bin.expression = job->has_expression ? &job->whole.bound : NULL;
    struct sumac_recipe *recipe = &run.task.bin.binning.recipe;
    recipe->part = part;
    if (part > 0 && recipe->gives == SUMAC_GIVES_KEY)
      recipe->flip = ~recipe->flip;
    narrow_port(&run.task, SUMAC_OUT, part, job->parts);
    narrow_port(&run.task, SUMAC_INITIAL, part, job->initial_parts);
    status = run_part(&run);
  }
  return status;
}

SUMAC_OWN_FRAME bool sumac_bin_job_waits(const struct sumac_bin_job *job) {
  struct sumac_task task = job->whole.task;
  if (job->whole.has_one_initial)
    task.ports[SUMAC_INITIAL].data = NULL;
  return is_exact(&task) && !needs_no_host(job->whole.site, &task);
}

sumac_status sumac_run_bins_step(void *data, struct sumac_workspace *workspace) {
  struct sumac_job *job = data;
  const sumac_status status = set_initial_aside(job, workspace);
  return status ? status : run_on_cells((struct sumac_stage){workspace, job->site, 0}, &job->task);
}
