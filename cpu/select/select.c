/* Selection on the CPU: rows, blocks and threads. */
#include "cpu/select/select.h"

#include "cpu/threads.h"

enum { MOST_CHUNKS = 512, LEAST_CHUNK = 1 << 15 };

struct work {
  const struct sumac_selection *selection;
  const struct sumac_select_kernels *kernels;
  struct sumac_space space; /* with its divisors */
  struct sumac_line x, mask, other, sinks[SUMAC_SINKS];
  int64_t chunk;
  int64_t *ranks; /* how many elements are selected ahead of each chunk */
};

static struct sumac_line line_of(struct sumac_array array, int64_t step) {
  return (struct sumac_line){array.data, step, (int64_t)sumac_type_size(array.type)};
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

/* Selects among the positions begin .. end - 1, after `rank` earlier ones; gives the new rank. */
static int64_t select_range(const struct work *work, int64_t begin, int64_t end, int64_t rank,
                            int64_t capacity) {
  const struct sumac_line values = work->sinks[SUMAC_VALUES];
  const struct sumac_line positions = work->sinks[SUMAC_POSITIONS];
  const struct sumac_axis *row = &work->space.axes[0];
  struct sumac_marks marks;
  for (int64_t position = begin; position < end; position += marks.count) {
    const int64_t row_end = (sumac_divide(position, row->divisor) + 1) * row->extent;
    const struct sumac_cursor cursor =
        sumac_seek(work->selection->plan.origin, &work->space, 0, position);
    marks.count = (int)sumac_lesser(SUMAC_MOST_MARKS, sumac_lesser(end, row_end) - position);
    work->kernels->mark(&marks, moved(work->mask, cursor.at[SUMAC_MASK]),
                        moved(work->other, cursor.at[SUMAC_Y]));
    const int found = marks.selected;
    if (found > 0 && rank < capacity) {
      keep_first(&marks, capacity - rank);
      if (values.data)
        work->kernels->pack(&marks, moved(values, rank * values.step),
                            moved(work->x, cursor.at[SUMAC_X]));
      if (positions.data)
        work->kernels->number(&marks, moved(positions, rank * positions.step),
                              work->selection->first_index + position);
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
  const int64_t capacity = work->selection->capacity;
  if (work->ranks[i] < sumac_lesser(capacity, work->ranks[i + 1]))
    select_range(work, i * work->chunk, chunk_end(work, i), work->ranks[i], capacity);
}

int64_t sumac_cpu_select(const struct sumac_selection *selection, enum sumac_isa isa) {
  const struct sumac_cursor step = selection->plan.reduced.axes[0].step;
  const int64_t count = selection->plan.reduced.count;
  int64_t ranks[MOST_CHUNKS + 1];
  struct work work = {.selection = selection,
                      .kernels = sumac_cpu_select_kernels(isa),
                      .space = selection->plan.reduced,
                      .x = line_of(selection->x, step.at[SUMAC_X]),
                      .mask = line_of(selection->mask, step.at[SUMAC_MASK]),
                      .other = line_of(selection->other, step.at[SUMAC_Y]),
                      .chunk = sumac_pieces(count, MOST_CHUNKS * LEAST_CHUNK) * LEAST_CHUNK,
                      .ranks = ranks};
  for (int i = 0; i < SUMAC_SINKS; i++)
    work.sinks[i] = line_of(selection->sinks[i].array, selection->sinks[i].step);
  for (int i = 0; i < work.space.rank; i++)
    work.space.axes[i].divisor = sumac_make_divisor(work.space.axes[i].extent);

  const int64_t chunks = sumac_pieces(count, work.chunk);
  const int64_t bytes = count * (work.mask.size + (work.x.data ? work.x.size : 0));
  if (sumac_cpu_threads(NULL, chunks, bytes) == 1)
    return select_range(&work, 0, count, 0, selection->capacity);

  sumac_cpu_for(NULL, chunks, bytes, count_chunk, &work);
  ranks[0] = 0;
  for (int64_t i = 0; i < chunks; i++)
    ranks[i + 1] += ranks[i];
  if (selection->capacity > 0)
    sumac_cpu_for(NULL, chunks, bytes, write_chunk, &work);
  return ranks[chunks];
}
