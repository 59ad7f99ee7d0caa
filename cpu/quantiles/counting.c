#include "cpu/quantiles/counting.h"

#include "cpu/bind.h"
#include "cpu/quantiles/keys.h"
#include "cpu/quantiles/panels.h"
#include "cpu/threads.h"
#include "cpu/tuning.h"
#include <string.h>

enum {
  LONGEST_BLOCK = SUMAC_COUNTED_BYTES / 4,
  PANEL_ELEMENTS = QUANTILES_SIDE_BY_SIDE * (LONGEST_BLOCK + 16)
};

struct room {
  char keys[SUMAC_COUNTING_BLOCKS * SUMAC_COUNTED_BYTES];
  char elements[PANEL_ELEMENTS * 4 + QUANTILES_SIDE_BY_SIDE * 64];
  uint8_t mask[PANEL_ELEMENTS];
};
_Static_assert(sizeof(struct room) <= SUMAC_ROOM_BYTES, "a thread's room holds it");

/* A job is one part of a panel's lines. */
struct work {
  const struct sumac_task *task;
  const struct sumac_key_loops *loops;
  int64_t lines, block, parts;
  int64_t census_bytes;
  char *censuses; /* of the parts after the first */
};

struct sumac_search *sumac_search_of_line(const struct sumac_task *task, int64_t line) {
  const struct sumac_quantile_work *work = &task->quantiles;
  const int bytes = sumac_search_bytes(sumac_count_targets(work->question));
  return (struct sumac_search *)(work->searches.states + (work->first_line + line) * bytes);
}

struct sumac_census *sumac_census_of_line(const struct sumac_task *task, int64_t line) {
  const struct sumac_quantile_work *work = &task->quantiles;
  const int bytes = sumac_census_bytes(work->searches.bins_log, 8);
  return (struct sumac_census *)(work->searches.censuses + (work->first_line + line) * bytes);
}

static struct sumac_counting counting_of(const struct work *work, int64_t line, int64_t part) {
  const struct sumac_task *task = work->task;
  const struct sumac_searches *searches = &task->quantiles.searches;
  const int64_t list_bytes = (int64_t)searches->list_room * task->quantiles.question->size;
  const int64_t copy = line * (work->parts - 1) + part - 1;
  return (struct sumac_counting){
      sumac_search_of_line(task, line),
      part == 0 ? sumac_census_of_line(task, line)
                : (struct sumac_census *)(work->censuses + copy * work->census_bytes),
      searches->lists + (task->quantiles.first_line + line) * list_bytes, searches->list_room};
}

static bool reads_line(const struct sumac_search *search) { return search->phase < SUMAC_LISTED; }

/* Keeps memory busy while a block is counted. The bytes may lie beyond the line. */
static void ask_for_next(const char *block, int64_t bytes) {
  for (int64_t byte = bytes; byte < 2 * bytes; byte += 64)
    __builtin_prefetch((const void *)((uintptr_t)block + (uintptr_t)byte), 0, 2);
}

static void count_panel(const struct work *work, struct sumac_panel *panel, int64_t part,
                        struct room *room) {
  const struct sumac_question *question = work->task->quantiles.question;
  sumac_fill_panel(work->task, panel);
  for (int64_t line = 0; line < panel->lines; line++) {
    const struct sumac_counting counting = counting_of(work, panel->first_line + line, part);
    if (!reads_line(counting.search))
      continue;
    const struct sumac_unranked unranked = work->loops->make_keys(
        question, room->keys, panel->elements + line * panel->pitch * question->size,
        panel->mask ? panel->mask + line * panel->pitch : NULL, (int)panel->count);
    if (counting.search->phase == SUMAC_FRESH) {
      counting.census->nans += (uint64_t)unranked.nans;
      counting.census->masked += (uint64_t)unranked.masked;
    }
    if (panel->elements != room->elements)
      ask_for_next(panel->elements, panel->count * question->size);
    work->loops->count(&counting, room->keys, (int)panel->count);
  }
}

/* Where a part of so many keys begins. */
static int64_t start_of(const struct work *work, int64_t count, int64_t part) {
  const int64_t blocks = sumac_pieces(sumac_pieces(count, work->block), work->parts);
  return sumac_lesser(part * blocks * work->block, count);
}

static void count_list(const struct work *work, const struct sumac_counting *counting, int64_t part,
                       struct room *room) {
  const int64_t size = work->task->quantiles.question->size;
  const int64_t listed = sumac_lesser(counting->search->listed, counting->list_room);
  const int64_t end = start_of(work, listed, part + 1);
  for (int64_t first = start_of(work, listed, part); first < end; first += work->block) {
    const int64_t count = sumac_lesser(work->block, end - first);
    memcpy(room->keys, (const char *)counting->list + first * size, (size_t)(count * size));
    work->loops->count(counting, room->keys, (int)count);
  }
}

static void count_part(const void *context, int64_t job, void *memory) {
  const struct work *work = context;
  const struct sumac_plan *plan = &work->task->plan;
  struct room *room = memory;
  const int64_t part = job % work->parts, first_line = job / work->parts * work->lines;
  const int64_t lines = sumac_lesser(work->lines, plan->kept.count - first_line);
  bool reads_any = false;
  for (int64_t line = first_line; line < first_line + lines; line++) {
    const struct sumac_counting counting = counting_of(work, line, part);
    if (part > 0)
      memset(counting.census, 0, (size_t)work->census_bytes);
    if (counting.search->phase == SUMAC_LISTED && work->task->quantiles.begins_lines)
      count_list(work, &counting, part, room);
    reads_any |= reads_line(counting.search);
  }
  const int64_t end = reads_any ? start_of(work, plan->reduced.count, part + 1) : 0;
  for (int64_t first = start_of(work, plan->reduced.count, part); first < end; first += work->block)
    count_panel(work,
                &(struct sumac_panel){first_line, lines, first,
                                      sumac_lesser(work->block, end - first), 1,
                                      sumac_padded_pitch(work->block), room->elements, room->mask},
                part, room);
}

static void add_parts(const void *context, int64_t line, void *room) {
  (void)room;
  const struct work *work = context;
  const int64_t bins = (int64_t)1 << work->task->quantiles.searches.bins_log;
  struct sumac_census *to = counting_of(work, line, 0).census;
  for (int64_t part = 1; part < work->parts; part++) {
    const struct sumac_census *from = counting_of(work, line, part).census;
    *to = (struct sumac_census){to->nans + from->nans, to->masked + from->masked,
                                to->ones | from->ones, to->zeros | from->zeros, 0};
    for (int64_t bin = 0; bin < bins; bin++)
      ((uint64_t *)(to + 1))[bin] += ((const uint64_t *)(from + 1))[bin];
  }
}

sumac_status sumac_count_digits(struct sumac_cpu_scratch *scratch, const struct sumac_task *task) {
  enum { JOBS_PER_THREAD = 4 };
  const struct sumac_question *question = task->quantiles.question;
  const int64_t lines = task->plan.kept.count;
  bool reads_any = false;
  for (int64_t line = 0; !reads_any && line < lines; line++)
    reads_any = reads_line(sumac_search_of_line(task, line));
  const int64_t cost = sumac_cost_of_quantiles(task);
  struct work work = {task, sumac_key_loops(sumac_cpu_isa, question), sumac_lines_in_panel(task),
                      SUMAC_COUNTED_BYTES / sumac_key_size(question),
                      .census_bytes = sumac_census_bytes(task->quantiles.searches.bins_log, 8)};
  const int64_t panels = sumac_pieces(lines, work.lines);
  const int64_t threads = reads_any ? sumac_cpu_threads(NULL, INT64_MAX, cost) : 1;
  work.parts =
      panels >= JOBS_PER_THREAD * threads
          ? 1
          : sumac_lesser(threads, 1 + QUANTILES_COUNTS_BYTES / (lines * work.census_bytes));
  const int64_t copied = (work.parts - 1) * lines * work.census_bytes;
  /* One part gives the same counts, and other lines may have their results already. */
  if (sumac_reserve(&scratch->context, &scratch->partials, (size_t)copied))
    work.parts = 1;
  work.censuses = scratch->partials.data;
  sumac_cpu_for(scratch, panels * work.parts, cost, count_part, &work);
  if (work.parts > 1)
    sumac_cpu_for(NULL, lines, copied, add_parts, &work);
  return SUMAC_OK;
}
