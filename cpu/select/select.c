/* Selection on the CPU: rows, blocks and threads. */
#include "cpu/select/select.h"

#include "cpu/bind.h"
#include "cpu/convert/convert.h"
#include "cpu/select/kernels.h"
#include "cpu/select/predicate.h"
#include "cpu/threads.h"
#include "cpu/tuning.h"
#include "src/core/planner.h"

#include <sched.h>
#include <stdatomic.h>

enum { MOST_CHUNKS = 512 };

struct work {
  const struct sumac_task *task;
  const struct sumac_select_kernels *kernels;
  struct sumac_space space; /* with its divisors */
  struct sumac_line x, mask, other, values, rest, positions;
  int64_t capacity, rest_capacity, chunk;
  int64_t *ranks; /* how many elements are selected ahead of each chunk */
};

/* The positions begin .. end - 1. If `flags` is not NULL, it has a predicate's values for them. */
struct range {
  int64_t begin, end;
  uint8_t *flags;
};

static int64_t selected_before(const struct sumac_task *task) {
  return task->tally.before ? *task->tally.before : 0;
}

static int64_t left_before(const struct sumac_task *task) {
  return task->plan.origin.at[SUMAC_INDEX] - selected_before(task);
}

static struct sumac_line input_of(const struct sumac_task *task, int number) {
  return (struct sumac_line){sumac_origin_of(task, number),
                             task->plan.reduced.axes[0].step.at[number],
                             sumac_port_size(&task->ports[number])};
}

static struct sumac_line output_of(const struct sumac_task *task, int number, int64_t before,
                                   int64_t limit) {
  const struct sumac_port *port = &task->ports[number];
  const int64_t skipped = port->starts_anew ? 0 : sumac_lesser(before, limit);
  return (struct sumac_line){
      sumac_element_at(port, task->plan.origin.at[number] + skipped * port->slot_step),
      port->slot_step, sumac_port_size(port)};
}

static struct sumac_line moved(struct sumac_line line, int64_t offset) {
  if (line.data)
    line.data += offset * line.size;
  return line;
}

static void keep_first(struct sumac_marks *marks, int64_t most) {
  for (int word = (marks->count - 1) / 64; marks->selected > most; marks->selected--) {
    while (!marks->words[word])
      word--;
    marks->words[word] ^= (uint64_t)1 << (63 - __builtin_clzll(marks->words[word]));
  }
}

static void invert(struct sumac_marks *marks) {
  for (int at = 0; at < marks->count; at += 64)
    marks->words[at / 64] ^= UINT64_MAX >> sumac_greater(at + 64 - marks->count, 0);
  marks->selected = marks->count - marks->selected;
}

enum { GATHERED_BYTES = 2048 };

/* How many whole rows from `position` on are gathered into one run, since each is too short. */
static int64_t short_rows_at(const struct work *work, int64_t position, int64_t end) {
  const struct sumac_axis *axes = work->space.axes;
  const int64_t size = sumac_greater(work->x.data ? work->x.size : 1, work->mask.size);
  if (work->space.rank == 1 || axes[0].extent >= SELECT_SHORT_ROW || position % axes[0].extent)
    return 0;
  return sumac_lesser(sumac_lesser(end - position, GATHERED_BYTES / size) / axes[0].extent,
                      axes[1].extent - position / axes[0].extent % axes[1].extent);
}

static struct sumac_line gather(const struct work *work, struct sumac_line line, int port,
                                int64_t rows, char *room) {
  const struct sumac_axis *axes = work->space.axes;
  const struct sumac_conversion copy = sumac_copy_of((int32_t)line.size);
  if (rows < 2 || axes[1].step.at[port] == axes[0].extent * line.step)
    return line;
  sumac_cpu_convert_rows((struct sumac_matrix){room, 1, axes[0].extent},
                         (struct sumac_matrix){line.data, line.step, axes[1].step.at[port]},
                         axes[0].extent, rows, &copy);
  return (struct sumac_line){room, 1, line.size};
}

/* Writes the marked elements of x, which begin at `position` and follow `rank` selected ones. */
static void write_marked(const struct work *work, struct sumac_marks *marks, struct sumac_line x,
                         int64_t position, int64_t rank) {
  const int64_t left = position - rank;
  if (work->rest.data && marks->selected < marks->count && left < work->rest_capacity) {
    struct sumac_marks rest = *marks;
    invert(&rest);
    keep_first(&rest, work->rest_capacity - left);
    work->kernels->pack(&rest, moved(work->rest, left * work->rest.step), x);
  }
  if (marks->selected == 0 || rank >= work->capacity)
    return;
  keep_first(marks, work->capacity - rank);
  if (work->values.data)
    work->kernels->pack(marks, moved(work->values, rank * work->values.step), x);
  if (work->positions.data)
    work->kernels->number(marks, moved(work->positions, rank * work->positions.step),
                          work->task->plan.origin.at[SUMAC_INDEX] + position);
}

/* Selects from a range, after `rank` earlier elements, and gives the new rank. */
static int64_t select_range(const struct work *work, struct range range, int64_t rank,
                            bool writes) {
  const struct sumac_axis *row = &work->space.axes[0];
  struct sumac_marks marks;
  _Alignas(16) char room[GATHERED_BYTES];
  for (int64_t position = range.begin; position < range.end; position += marks.count) {
    const int64_t row_end = (sumac_divide(position, row->divisor) + 1) * row->extent;
    const struct sumac_cursor cursor =
        sumac_seek((struct sumac_cursor){{0}}, &work->space, 0, position);
    marks.count = (int)sumac_lesser(SUMAC_MOST_MARKS, sumac_lesser(range.end, row_end) - position);
    const int64_t rows = short_rows_at(work, position, range.end);
    if (rows > 1)
      marks.count = (int)(rows * row->extent);
    work->kernels->mark(
        &marks,
        range.flags
            ? (struct sumac_line){(char *)range.flags + (position - range.begin), 1, 1}
            : gather(work, moved(work->mask, cursor.at[SUMAC_MASK]), SUMAC_MASK, rows, room),
        moved(work->other, cursor.at[SUMAC_Y]));
    const int found = marks.selected;
    if (writes && (found > 0 || work->rest.data))
      write_marked(
          work, &marks,
          gather(work, moved(work->x, cursor.at[SUMAC_X]), SUMAC_X, work->x.data ? rows : 0, room),
          position, rank);
    rank += found;
  }
  return rank;
}

static bool has_room(const struct work *work) {
  return work->capacity > 0 || work->rest_capacity > 0;
}

static struct range chunk_at(const struct work *work, int64_t i, uint8_t *flags) {
  return (struct range){i * work->chunk, sumac_lesser((i + 1) * work->chunk, work->space.count),
                        flags};
}

static void count_chunk(const void *context, int64_t i, void *room) {
  (void)room;
  const struct work *work = context;
  work->ranks[i + 1] = select_range(work, chunk_at(work, i, NULL), 0, false);
}

static void write_chunk(const void *context, int64_t i, void *room) {
  (void)room;
  const struct work *work = context;
  if (work->rest.data || work->ranks[i] < sumac_lesser(work->capacity, work->ranks[i + 1]))
    select_range(work, chunk_at(work, i, NULL), work->ranks[i], true);
}

/* Threads count their chunks of the mask, and then write them. */
static int64_t select_by_mask(struct work *work, struct sumac_cpu_scratch *scratch) {
  _Static_assert((MOST_CHUNKS + 1) * sizeof(int64_t) <= SUMAC_ROOM_BYTES, "the ranks must fit");
  const int64_t count = work->space.count;
  int64_t *ranks = work->ranks = sumac_room_of(scratch, 0);
  work->chunk = sumac_pieces(count, MOST_CHUNKS * SELECT_LEAST_CHUNK) * SELECT_LEAST_CHUNK;
  const int64_t chunks = sumac_pieces(count, work->chunk);
  const int64_t bytes = count * (work->mask.size + (work->x.data ? work->x.size : 0));
  if (sumac_cpu_threads(NULL, chunks, bytes) == 1)
    return select_range(work, (struct range){0, count, NULL}, 0, has_room(work));

  sumac_cpu_for(NULL, chunks, bytes, count_chunk, work);
  ranks[0] = 0;
  for (int64_t i = 0; i < chunks; i++)
    ranks[i + 1] += ranks[i];
  if (has_room(work))
    sumac_cpu_for(NULL, chunks, bytes, write_chunk, work);
  return ranks[chunks];
}

/* Counting first would bring a predicate's arrays from memory twice. So threads take the chunks in
 * rotation, pass the rank on in their order, and write a chunk while it is in their cache. */
struct relay {
  const struct work *work;
  _Alignas(64) _Atomic int64_t turn;
  int64_t rank;
};

static int64_t pass_rank_on(struct relay *relay, int64_t chunk, int64_t found) {
  enum { SPINS_BEFORE_YIELDING = 1 << 14 };
  for (int64_t spins = 0; atomic_load_explicit(&relay->turn, memory_order_acquire) != chunk;)
    if (++spins > SPINS_BEFORE_YIELDING)
      sched_yield();
  const int64_t rank = relay->rank;
  relay->rank += found;
  atomic_store_explicit(&relay->turn, chunk + 1, memory_order_release);
  return rank;
}

static void test_every_nth_chunk(void *context, int thread, int threads, void *flags) {
  struct relay *relay = context;
  const struct work *work = relay->work;
  for (int64_t i = thread; i * work->chunk < work->space.count; i += threads) {
    const struct range range = chunk_at(work, i, flags);
    sumac_cpu_test_points(work->task, range.begin, range.end, flags);
    if (threads == 1) {
      relay->rank = select_range(work, range, relay->rank, has_room(work));
      continue;
    }
    const int64_t rank = pass_rank_on(relay, i, select_range(work, range, 0, false));
    if (has_room(work))
      select_range(work, range, rank, true);
  }
}

static int64_t select_by_predicate(struct work *work, struct sumac_cpu_scratch *scratch) {
  _Static_assert((int)SELECT_LEAST_CHUNK <= SUMAC_ROOM_BYTES, "a chunk's flags must fit");
  /* Without the coordinates, the rows of x may merge. */
  for (int i = 0; i < work->space.rank; i++)
    for (int coordinate = 0; coordinate < 3; coordinate++)
      work->space.axes[i].step.at[sumac_coordinate_port(coordinate)] = 0;
  sumac_merge_axes(&work->space);
  struct sumac_axis *last = &work->space.axes[work->space.rank - 1];
  last->divisor = sumac_make_divisor(last->extent);

  /* What the predicate reads is not known, so a point counts as a float at least. */
  const int64_t count = work->space.count;
  const int64_t size = sumac_greater(work->x.data ? work->x.size : 0, sizeof(float));
  const int threads =
      sumac_cpu_threads(scratch, sumac_pieces(count, SELECT_LEAST_CHUNK), count * size);
  struct relay relay = {.work = work};
  work->chunk = threads > 1 ? SELECT_LEAST_CHUNK : SUMAC_MOST_MARKS;
  if (threads > 1)
    sumac_cpu_team(scratch, threads, test_every_nth_chunk, &relay);
  else
    test_every_nth_chunk(&relay, 0, 1, sumac_room_of(scratch, 0));
  return relay.rank;
}

static int64_t select_all(const struct sumac_task *task, struct sumac_cpu_scratch *scratch) {
  const int64_t before = selected_before(task), limit = task->tally.limit;
  const int64_t left = left_before(task), rest_limit = task->selection.rest_limit;
  struct work work = {.task = task,
                      .kernels = sumac_cpu_select_kernels(sumac_cpu_isa),
                      .space = task->plan.reduced,
                      .x = input_of(task, SUMAC_X),
                      .mask = input_of(task, SUMAC_MASK),
                      .other = input_of(task, SUMAC_Y),
                      .values = output_of(task, SUMAC_OUT, before, limit),
                      .rest = output_of(task, SUMAC_REST, left, rest_limit),
                      .positions = output_of(task, SUMAC_POSITIONS, before, limit),
                      .capacity = sumac_count_written(before, INT64_MAX, limit, task->slots)};
  if (work.rest.data)
    work.rest_capacity = sumac_count_written(left, INT64_MAX, rest_limit, task->slots);
  for (int i = 0; i < work.space.rank; i++)
    work.space.axes[i].divisor = sumac_make_divisor(work.space.axes[i].extent);
  return task->selection.predicate ? select_by_predicate(&work, scratch)
                                   : select_by_mask(&work, scratch);
}

sumac_status sumac_cpu_select(struct sumac_context *context, const struct sumac_task *task) {
  const struct sumac_selection *selection = &task->selection;
  const int64_t found = selected_before(task) + select_all(task, sumac_scratch_of(context));
  const int64_t left = task->plan.origin.at[SUMAC_INDEX] + task->plan.reduced.count - found;
  task->tally.after[0] = found;
  if (selection->tallies_rest)
    task->tally.after[1] = left;
  if (selection->excess && found > task->tally.limit)
    return sumac_explain_refusal(selection->excess, found, task->tally.limit);
  return selection->excess && left > selection->rest_limit
             ? sumac_explain_refusal(SUMAC_TOO_MANY_LEFT, left, selection->rest_limit)
             : SUMAC_OK;
}
