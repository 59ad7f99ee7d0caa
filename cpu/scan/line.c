#include "cpu/scan/line.h"

#include "cpu/convert/convert.h"
#include "cpu/overrides.h"
#include "cpu/reduce/fold.h"
#include "cpu/threads.h"
#include "cpu/tuning.h"
#include "src/ops/builtins.h"
#include <sched.h>
#include <stdatomic.h>
#include <string.h>

struct chunks {
  const struct sumac_scan_line *line;
  /* In two steps the prefixes are kept. The others read a chunk again if its sum is needed. */
  enum { IN_VECTORS, IN_ONE_STEP, IN_TWO_STEPS } method;
  bool ends_on_sum; /* writing a chunk leaves the very bits that merging its sum would */
  int64_t length, per_row, count;
};

/* Whether no order of combining can change a bit. */
static bool is_orderless(const struct sumac_op *op) {
  const int combine = sumac_row_of(op->builtin)->combine;
  return op->builtin && (sumac_is_integer(op->result_type) || combine == SUMAC_COMBINE_LEAST ||
                         combine == SUMAC_COMBINE_GREATEST);
}

/* Whether a result that is the same at both ends of a stretch is the same all along it. */
static bool never_returns(const struct sumac_op *op) {
  const int combine = sumac_row_of(op->builtin)->combine;
  return combine == SUMAC_COMBINE_LEAST || combine == SUMAC_COMBINE_GREATEST ||
         combine == SUMAC_COMBINE_AND || combine == SUMAC_COMBINE_OR;
}

static struct chunks cut_line(const struct sumac_scan_line *line) {
  const struct sumac_task *task = line->task;
  const struct sumac_op *op = sumac_op_of(task);
  const struct sumac_cursor *step = &task->plan.reduced.axes[0].step;
  const int64_t room = sizeof((struct sumac_scan_room *)NULL)->results;
  const bool is_filtered = sumac_is_filtered(task), in_lanes = sumac_scans_in_lanes(task);
  struct chunks chunks = {line, .method = task->fold.bound->cpu_scan     ? IN_VECTORS
                                          : is_orderless(op) || in_lanes ? IN_ONE_STEP
                                                                         : IN_TWO_STEPS};
  chunks.length = chunks.method == IN_TWO_STEPS ? room / op->accumulator_size - 1
                  : sumac_scans_in_place(task, step) && !is_filtered ? SCAN_BYTES / op->input_size
                                                                     : room / op->result_size;
  chunks.length = sumac_lesser(chunks.length, sumac_block_capacity(task, step));
  chunks.per_row = line->width <= chunks.length ? 1 : sumac_pieces(line->width, chunks.length);
  chunks.count = chunks.per_row * line->rows;
  chunks.ends_on_sum = chunks.method != IN_TWO_STEPS && (chunks.count == 1 || !in_lanes);
  return chunks;
}

static void read_chunk(const struct chunks *chunks, int64_t number, struct sumac_scan_room *room) {
  const struct sumac_scan_line *line = chunks->line;
  const struct sumac_task *task = line->task;
  const struct sumac_space *space = &task->plan.reduced;
  const int64_t row = line->rows > 1 ? number / chunks->per_row : 0;
  const int64_t column = (number - row * chunks->per_row) * chunks->length;
  room->first = sumac_advance(sumac_seek(line->start, space, 1, row), space->axes[0].step, column);
  sumac_load_block(task, room->first, &space->axes[0].step,
                   sumac_lesser(chunks->length, line->width - column), NULL, &room->block);
}

/* The kernels of any sum of real terms in a double give the terms, and that of f64 scans them. */
static void find_prefixes(const struct sumac_operator *bound, struct sumac_scan_room *room) {
  const struct sumac_op *op = &bound->op;
  const struct sumac_run *run = &room->block.run;
  const struct sumac_cpu_override *of_doubles =
      sumac_cpu_override(bound->isa, sumac_builtin_kernels(SUMAC_BUILTIN_SUM, SUMAC_F64));
  if (!of_doubles->scan || room->block.mask || op->accumulator_type != SUMAC_F64 ||
      sumac_row_of(op->builtin)->combine != SUMAC_COMBINE_ADD) {
    op->prefixes(run, room->block.mask, room->results);
    return;
  }
  double *prefixes = (double *)room->results;
  memset(prefixes, 0, (size_t)(run->count + 1) * sizeof *prefixes);
  struct sumac_run part = *run;
  for (int64_t first = 0; first < run->count; first += SUMAC_MOST_COLUMNS) {
    sumac_aim_at_part(op, run, first, sumac_lesser(first + SUMAC_MOST_COLUMNS, run->count), &part);
    bound->cpu.fold_columns(&part, &(struct sumac_rows){.count = 1}, NULL, sumac_same_index,
                            prefixes + 1 + first);
  }
  of_doubles->scan(&(struct sumac_run){{prefixes + 1}, .count = run->count}, false, &(double){0},
                   prefixes + 1);
}

static void find_sum(const struct chunks *chunks, struct sumac_scan_room *room) {
  const struct sumac_operator *bound = chunks->line->task->fold.bound;
  const struct sumac_op *op = &bound->op;
  const struct sumac_run *run = &room->block.run;
  if (chunks->method == IN_TWO_STEPS) {
    find_prefixes(bound, room);
    memcpy(&room->sum, room->results + run->count * op->accumulator_size,
           (size_t)op->accumulator_size);
    return;
  }
  op->identity(&room->sum, 1);
  if (chunks->method == IN_VECTORS && !is_orderless(op))
    bound->cpu_scan(run, false, &room->sum, NULL);
  else if (room->block.mask)
    sumac_fold_masked(bound, run, room->block.mask, &room->sum, (sumac_kept_buffer *)room->results);
  else
    sumac_cpu_fold_kernel(op, bound->isa, !is_orderless(op))(run, &room->sum);
}

static void take_turn(const struct sumac_op *op, struct sumac_scan_room *room, void *carry) {
  memcpy(&room->before, carry, (size_t)op->accumulator_size);
  op->merge(carry, &room->sum, 1);
}

/* Appends elements begin .. end - 1 of the chunk to `before`, and writes their results. */
static void write_stretch(const struct chunks *chunks, struct sumac_scan_room *room, void *before,
                          int64_t begin, int64_t end) {
  const struct sumac_task *task = chunks->line->task;
  const struct sumac_op *op = sumac_op_of(task);
  const struct sumac_port *out = &task->ports[SUMAC_OUT];
  const struct sumac_cursor *step = &task->plan.reduced.axes[0].step;
  void *target = sumac_element_at(out, room->first.at[SUMAC_OUT] + begin * step->at[SUMAC_OUT]);
  void *results = sumac_scans_in_place(task, step) ? target : room->results;
  struct sumac_run run = room->block.run;
  sumac_aim_at_part(op, &room->block.run, begin, end, &run);
  if (chunks->method == IN_VECTORS)
    task->fold.bound->cpu_scan(&run, task->fold.exclusive, before, results);
  else
    op->scan_segments(&run, room->block.mask ? room->block.mask + begin : NULL,
                      (int64_t[]){0, run.count}, 1, task->fold.exclusive, before, results);
  if (results != target)
    sumac_cpu_convert(target, step->at[SUMAC_OUT], results, 1, run.count, &out->conversion);
}

/* Whether no element of the stretch changes `before`. */
static bool stands_still(const struct sumac_operator *bound, struct sumac_scan_room *room,
                         const void *before, int64_t begin, int64_t end) {
  const size_t size = (size_t)bound->op.accumulator_size;
  struct sumac_run run = room->block.run;
  sumac_aim_at_part(&bound->op, &room->block.run, begin, end, &run);
  /* A second look, with the mask, is seldom needed unless it drops NaNs. */
  bound->cpu.fold(&run, memcpy(&room->sum, before, size));
  if (room->block.mask && memcmp(&room->sum, before, size) != 0)
    sumac_fold_masked(bound, &run, room->block.mask + begin, memcpy(&room->sum, before, size),
                      (sumac_kept_buffer *)room->results);
  return memcmp(&room->sum, before, size) == 0;
}

/* A running extreme seldom changes, and a fold finds that out far faster than a scalar scan. The
 * stretches double while it stands still, and so do those that are not tried while it moves. */
static void write_plateaus(const struct chunks *chunks, struct sumac_scan_room *room,
                           void *before) {
  const struct sumac_task *task = chunks->line->task;
  const struct sumac_port *out = &task->ports[SUMAC_OUT];
  const struct sumac_conversion copy = sumac_copy_of(sumac_port_size(out));
  const int64_t step = task->plan.reduced.axes[0].step.at[SUMAC_OUT];
  const int64_t count = room->block.run.count;
  int64_t tried = SCAN_SHORTEST_PLATEAU, untried = SCAN_SHORTEST_PLATEAU;
  for (int64_t begin = 0, end = 0; begin < count; begin = end) {
    end = sumac_lesser(begin + tried, count);
    if (stands_still(task->fold.bound, room, before, begin, end)) {
      char *first = sumac_element_at(out, room->first.at[SUMAC_OUT] + begin * step);
      write_stretch(chunks, room, before, begin, begin + 1);
      if (end > begin + 1)
        sumac_cpu_convert(first + step * copy.to_size, step, first, 0, end - begin - 1, &copy);
      tried = sumac_lesser(2 * tried, SCAN_LONGEST_PLATEAU);
      untried = SCAN_SHORTEST_PLATEAU;
    } else {
      end = sumac_lesser(begin + untried, count);
      write_stretch(chunks, room, before, begin, end);
      tried = SCAN_SHORTEST_PLATEAU;
      untried *= 2;
    }
  }
}

/* Except in two steps, it appends the chunk to `before`. */
static void write_chunk(const struct chunks *chunks, struct sumac_scan_room *room, void *before) {
  const struct sumac_task *task = chunks->line->task;
  const struct sumac_op *op = sumac_op_of(task);
  const int64_t count = room->block.run.count;
  if (chunks->method == IN_TWO_STEPS)
    sumac_store_results(task, SUMAC_OUT, room->first.at[SUMAC_OUT],
                        task->plan.reduced.axes[0].step.at[SUMAC_OUT], before,
                        room->results + (task->fold.exclusive ? 0 : op->accumulator_size), count);
  else if (chunks->method == IN_ONE_STEP && never_returns(op))
    write_plateaus(chunks, room, before);
  else
    write_stretch(chunks, room, before, 0, count);
}

/* Threads take the chunks in rotation, and pass the carry on in their order. */
struct relay {
  const struct chunks *chunks;
  void *carry;
  _Alignas(64) _Atomic int64_t turn;
};

static void scan_every_nth_chunk(void *context, int thread, int threads, void *own_room) {
  enum { SPINS_BEFORE_YIELDING = 1 << 14 };
  struct relay *relay = context;
  const struct chunks *chunks = relay->chunks;
  struct sumac_scan_room *room = own_room;
  for (int64_t number = thread; number < chunks->count; number += threads) {
    read_chunk(chunks, number, room);
    find_sum(chunks, room);
    for (int64_t spins = 0; atomic_load_explicit(&relay->turn, memory_order_acquire) != number;
         spins++)
      if (spins > SPINS_BEFORE_YIELDING)
        sched_yield();
    take_turn(sumac_op_of(chunks->line->task), room, relay->carry);
    atomic_store_explicit(&relay->turn, number + 1, memory_order_release);
    write_chunk(chunks, room, &room->before);
  }
}

void sumac_scan_line(const struct sumac_scan_line *line, struct sumac_scan_room *room,
                     struct sumac_cpu_scratch *team) {
  const struct sumac_task *task = line->task;
  const struct sumac_op *op = sumac_op_of(task);
  const struct chunks chunks = cut_line(line);
  sumac_any_value carry;
  if (line->continues && task->fold.accumulators)
    memcpy(&carry, task->fold.accumulators, (size_t)op->accumulator_size);
  else
    sumac_start_accumulators(task, line->start, &carry, 1);

  const int threads =
      team && line->width >= SCAN_SHORTEST_SHARED
          ? sumac_cpu_threads(team, chunks.count, sumac_cost(task, line->width * line->rows))
          : 1;
  if (threads > 1)
    sumac_cpu_team(team, threads, scan_every_nth_chunk, &(struct relay){&chunks, &carry, 0});
  for (int64_t number = 0; threads == 1 && number < chunks.count; number++) {
    read_chunk(&chunks, number, room);
    if (!chunks.ends_on_sum) {
      find_sum(&chunks, room);
      take_turn(op, room, &carry);
    }
    write_chunk(&chunks, room, chunks.ends_on_sum ? &carry : &room->before);
  }
  if (sumac_has_totals(task))
    sumac_store_results(task, SUMAC_TOTAL, line->start.at[SUMAC_TOTAL], 1, NULL, &carry, 1);
  if (line->is_last && task->fold.carry)
    memcpy(task->fold.carry, &carry, (size_t)op->accumulator_size);
}
