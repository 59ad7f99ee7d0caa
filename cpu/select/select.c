/* Selection on the CPU: rows, blocks and threads. */
#include "cpu/select/select.h"

#include "cpu/bind.h"
#include "cpu/convert/convert.h"
#include "cpu/select/kernels.h"
#include "cpu/threads.h"
#include "cpu/tuning.h"

enum { MOST_CHUNKS = 512 };

struct work {
  const struct sumac_task *task;
  const struct sumac_select_kernels *kernels;
  struct sumac_space space; /* with its divisors */
  struct sumac_line x, mask, other, values, positions;
  int64_t capacity, chunk;
  int64_t *ranks; /* how many elements are selected ahead of each chunk */
};

static int64_t selected_before(const struct sumac_task *task) {
  return task->tally.before ? *task->tally.before : 0;
}

static struct sumac_line line_of(const struct sumac_task *task, int number) {
  const struct sumac_port *port = &task->ports[number];
  const int64_t step = port->written ? port->slot_step : task->plan.reduced.axes[0].step.at[number];
  const int64_t skipped = port->written && !port->starts_anew
                              ? sumac_lesser(selected_before(task), task->tally.limit)
                              : 0;
  return (struct sumac_line){sumac_element_at(port, task->plan.origin.at[number] + skipped * step),
                             step, sumac_port_size(port)};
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

/* Selects among the positions begin .. end - 1, after `rank` earlier ones; gives the new rank. */
static int64_t select_range(const struct work *work, int64_t begin, int64_t end, int64_t rank,
                            int64_t capacity) {
  const struct sumac_line values = work->values;
  const struct sumac_line positions = work->positions;
  const struct sumac_axis *row = &work->space.axes[0];
  struct sumac_marks marks;
  _Alignas(16) char room[GATHERED_BYTES];
  for (int64_t position = begin; position < end; position += marks.count) {
    const int64_t row_end = (sumac_divide(position, row->divisor) + 1) * row->extent;
    const struct sumac_cursor cursor =
        sumac_seek((struct sumac_cursor){{0}}, &work->space, 0, position);
    marks.count = (int)sumac_lesser(SUMAC_MOST_MARKS, sumac_lesser(end, row_end) - position);
    const int64_t rows = short_rows_at(work, position, end);
    if (rows > 1)
      marks.count = (int)(rows * row->extent);
    work->kernels->mark(
        &marks, gather(work, moved(work->mask, cursor.at[SUMAC_MASK]), SUMAC_MASK, rows, room),
        moved(work->other, cursor.at[SUMAC_Y]));
    const int found = marks.selected;
    if (found > 0 && rank < capacity) {
      keep_first(&marks, capacity - rank);
      if (values.data)
        work->kernels->pack(&marks, moved(values, rank * values.step),
                            gather(work, moved(work->x, cursor.at[SUMAC_X]), SUMAC_X, rows, room));
      if (positions.data)
        work->kernels->number(&marks, moved(positions, rank * positions.step),
                              work->task->plan.origin.at[SUMAC_INDEX] + position);
    }
    rank += found;
  }
  return rank;
}

static int64_t chunk_end(const struct work *work, int64_t i) {
  return sumac_lesser((i + 1) * work->chunk, work->space.count);
}

static void count_chunk(const void *context, int64_t i, void *room) {
  (void)room;
  const struct work *work = context;
  work->ranks[i + 1] = select_range(work, i * work->chunk, chunk_end(work, i), 0, 0);
}

static void write_chunk(const void *context, int64_t i, void *room) {
  (void)room;
  const struct work *work = context;
  const int64_t capacity = work->capacity;
  if (work->ranks[i] < sumac_lesser(capacity, work->ranks[i + 1]))
    select_range(work, i * work->chunk, chunk_end(work, i), work->ranks[i], capacity);
}

static int64_t select_all(const struct sumac_task *task, int64_t *ranks) {
  const int64_t count = task->plan.reduced.count;
  struct work work = {
      .task = task,
      .kernels = sumac_cpu_select_kernels(sumac_cpu_isa),
      .space = task->plan.reduced,
      .x = line_of(task, SUMAC_X),
      .mask = line_of(task, SUMAC_MASK),
      .other = line_of(task, SUMAC_Y),
      .values = line_of(task, SUMAC_OUT),
      .positions = line_of(task, SUMAC_POSITIONS),
      .capacity =
          sumac_count_written(selected_before(task), INT64_MAX, task->tally.limit, task->slots),
      .chunk = sumac_pieces(count, MOST_CHUNKS * SELECT_LEAST_CHUNK) * SELECT_LEAST_CHUNK,
      .ranks = ranks};
  for (int i = 0; i < work.space.rank; i++)
    work.space.axes[i].divisor = sumac_make_divisor(work.space.axes[i].extent);

  const int64_t chunks = sumac_pieces(count, work.chunk);
  const int64_t bytes = count * (work.mask.size + (work.x.data ? work.x.size : 0));
  if (sumac_cpu_threads(NULL, chunks, bytes) == 1)
    return select_range(&work, 0, count, 0, work.capacity);

  sumac_cpu_for(NULL, chunks, bytes, count_chunk, &work);
  ranks[0] = 0;
  for (int64_t i = 0; i < chunks; i++)
    ranks[i + 1] += ranks[i];
  if (work.capacity > 0)
    sumac_cpu_for(NULL, chunks, bytes, write_chunk, &work);
  return ranks[chunks];
}

sumac_status sumac_cpu_select(struct sumac_context *context, const struct sumac_task *task) {
  _Static_assert((MOST_CHUNKS + 1) * sizeof(int64_t) <= SUMAC_ROOM_BYTES, "the ranks must fit");
  const int64_t found =
      selected_before(task) + select_all(task, sumac_room_of(sumac_scratch_of(context), 0));
  *task->tally.after = found;
  return task->selection.excess && found > task->tally.limit
             ? sumac_explain_refusal(task->selection.excess, found, task->tally.limit)
             : SUMAC_OK;
}
