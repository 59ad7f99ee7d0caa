#include "cpu/quantiles/whole.h"

#include "cpu/bind.h"
#include "cpu/quantiles/keys.h"
#include "cpu/quantiles/panels.h"
#include "cpu/threads.h"
#include "cpu/tuning.h"
#include <string.h>

/* What follows from the number of a line's ranked elements, which seldom changes. */
struct ranking {
  int64_t ranked;
  struct sumac_position positions[SUMAC_MOST_FRACTIONS];
  int rank_count;
  int32_t ranks[SUMAC_MOST_TARGETS];   /* each once */
  uint8_t lower[SUMAC_MOST_FRACTIONS]; /* each position's place among those */
  uint64_t keys[SUMAC_MOST_TARGETS];
};

/* Each thread has a room: a ranking, then the keys, and then the elements and mask of a panel. */
struct work {
  const struct sumac_task *task;
  const struct sumac_question *question;
  const struct sumac_key_loops *loops;
  bool sorts;
  int64_t lines, pitch; /* of a panel */
  int64_t keys_at, elements_at, mask_at, room_bytes;
  char *rooms;
};

static void rank_targets(const struct sumac_question *question, int64_t ranked,
                         struct ranking *ranking) {
  if (ranking->ranked == ranked)
    return;
  ranking->ranked = ranked;
  int count = 0;
  for (int i = 0; i < question->count; i++) {
    const struct sumac_position position = sumac_position_of(question, i, ranked);
    if (count == 0 || position.rank > ranking->ranks[count - 1])
      ranking->ranks[count++] = (int32_t)position.rank;
    ranking->lower[i] = (uint8_t)(count - 1 - (position.rank < ranking->ranks[count - 1]));
    if (sumac_rank_above(position) > ranking->ranks[count - 1])
      ranking->ranks[count++] = (int32_t)sumac_rank_above(position);
    ranking->positions[i] = position;
  }
  ranking->rank_count = ranked > 0 ? count : 0;
}

SUMAC_INLINE void write_results(const struct work *work, const struct ranking *ranking, char *out) {
  const struct sumac_question *question = work->question;
  const int64_t slot_bytes = work->task->ports[SUMAC_OUT].slot_step * question->out_size;
  for (int i = 0; i < question->count; i++) {
    const struct sumac_position position = ranking->positions[i];
    const uint64_t *keys = ranking->keys + ranking->lower[i];
    sumac_write_quantile(question, out + question->slots[i] * slot_bytes, position, keys[0],
                         keys[position.weight > 0]);
  }
}

static void partition_lines(const struct work *work, const struct sumac_panel *panel,
                            struct ranking *ranking, char *keys) {
  const struct sumac_question *question = work->question;
  const int count = (int)panel->count;
  for (int64_t line = 0; line < panel->lines; line++) {
    const struct sumac_unranked unranked = work->loops->make_keys(
        question, keys, panel->elements + line * panel->pitch * question->size,
        panel->mask ? panel->mask + line * panel->pitch : NULL, count);
    rank_targets(question, sumac_count_ranked(question, count - unranked.masked, unranked.nans),
                 ranking);
    work->loops->find_ranks(
        keys, keys + work->pitch * sumac_key_size(question), count,
        (struct sumac_wanted){ranking->ranks, ranking->keys, ranking->rank_count});
    write_results(work, ranking, sumac_results_of_line(work->task, panel->first_line + line));
  }
}

SUMAC_INLINE uint64_t sorted_key(const char *keys, int64_t line, int64_t rank, int size) {
  return sumac_read_bits(keys + rank * SUMAC_NETWORK_ROW_BYTES, line, size) << (64 - 8 * size);
}

/* A sorted line of floats ends in its NaNs, and then in what is masked. */
static int64_t count_ranked(const struct work *work, const char *keys, int64_t line,
                            int64_t unmasked) {
  const int size = sumac_key_size(work->question);
  int64_t ordinary = unmasked;
  while (ordinary > 0 && sorted_key(keys, line, ordinary - 1, size) > work->question->last)
    ordinary--;
  return sumac_count_ranked(work->question, unmasked, unmasked - ordinary);
}

static void sort_lines(const struct work *work, const struct sumac_panel *panel,
                       struct ranking *ranking, char *keys) {
  const int size = sumac_key_size(work->question);
  const struct sumac_unranked unranked = work->loops->make_keys(
      work->question, keys, panel->elements, panel->mask, (int)(panel->count * panel->step));
  work->loops->sort_columns(keys, (int)panel->count);
  uint16_t masked[SUMAC_NETWORK_ROW_BYTES / 4] = {0};
  for (int64_t i = 0; panel->mask && i < panel->count; i++)
    for (int64_t line = 0; line < panel->step; line++)
      masked[line] += panel->mask[i * panel->step + line] == 0;
  for (int64_t line = 0; line < panel->lines; line++) {
    const int64_t unmasked = panel->count - masked[line];
    rank_targets(work->question,
                 unranked.nans ? count_ranked(work, keys, line, unmasked) : unmasked, ranking);
    for (int i = 0; i < ranking->rank_count; i++)
      ranking->keys[i] = size == 4 ? sorted_key(keys, line, ranking->ranks[i], 4)
                                   : sorted_key(keys, line, ranking->ranks[i], 8);
    write_results(work, ranking, sumac_results_of_line(work->task, panel->first_line + line));
  }
}

static void answer_share(void *context, int thread, int threads, void *unused) {
  (void)unused;
  const struct work *work = context;
  const struct sumac_plan *plan = &work->task->plan;
  char *room = work->rooms + thread * work->room_bytes;
  struct ranking *ranking = (struct ranking *)room;
  ranking->ranked = -1;
  ranking->keys[0] = 0;
  /* The lanes that a panel leaves empty are sorted with the others. */
  if (work->sorts)
    memset(room + work->elements_at, 0, (size_t)(work->room_bytes - work->elements_at));
  const int64_t share = sumac_pieces(sumac_pieces(plan->kept.count, work->lines), threads);
  const int64_t end = sumac_lesser((thread + 1) * share * work->lines, plan->kept.count);
  for (int64_t line = thread * share * work->lines; line < end; line += work->lines) {
    struct sumac_panel panel = {line,
                                sumac_lesser(work->lines, end - line),
                                0,
                                plan->reduced.count,
                                work->sorts ? work->lines : 1,
                                work->sorts ? 1 : work->pitch,
                                room + work->elements_at,
                                (uint8_t *)room + work->mask_at};
    if (panel.count > 0)
      sumac_fill_panel(work->task, &panel);
    (work->sorts ? sort_lines : partition_lines)(work, &panel, ranking, room + work->keys_at);
  }
}

static int64_t whole_cache_lines(int64_t bytes) { return sumac_pieces(bytes, 64) * 64; }

static void lay_out_room(struct work *work) {
  const struct sumac_plan *plan = &work->task->plan;
  const int64_t length = plan->reduced.count, key_size = sumac_key_size(work->question);
  work->sorts =
      length <= QUANTILES_LONGEST_NETWORK && plan->kept.count >= QUANTILES_FEWEST_IN_NETWORK;
  work->pitch = work->sorts ? length : sumac_padded_pitch(length);
  work->lines =
      work->sorts
          ? SUMAC_NETWORK_ROW_BYTES / key_size
          : sumac_lesser(sumac_lines_in_panel(work->task),
                         QUANTILES_PANEL_BYTES / work->question->size / sumac_greater(length, 1));
  const int64_t elements = work->lines * work->pitch;
  const int64_t keys = work->sorts ? elements : 2 * work->pitch;
  work->keys_at = whole_cache_lines(sizeof(struct ranking));
  work->elements_at = work->keys_at + whole_cache_lines(keys * key_size + SUMAC_RANKING_SLACK);
  work->mask_at = work->elements_at + whole_cache_lines(elements * work->question->size);
  work->room_bytes =
      work->mask_at + (work->task->ports[SUMAC_MASK].data ? whole_cache_lines(elements) : 0);
}

sumac_status sumac_answer_whole_lines(struct sumac_cpu_scratch *scratch,
                                      const struct sumac_task *task) {
  const struct sumac_question *question = task->quantiles.question;
  struct work work = {task, question, .loops = sumac_key_loops(sumac_cpu_isa, question)};
  lay_out_room(&work);
  const int64_t lines = task->plan.kept.count;
  const int threads = sumac_cpu_threads(
      NULL,
      sumac_lesser(sumac_pieces(lines, work.lines), QUANTILES_THREADS_BYTES / work.room_bytes),
      sumac_cost_of_quantiles(task));
  const sumac_status status =
      sumac_reserve(&scratch->context, &scratch->partials, (size_t)(threads * work.room_bytes));
  if (status)
    return status;
  work.rooms = scratch->partials.data;
  if (threads > 1)
    sumac_cpu_team(NULL, threads, answer_share, &work);
  else
    answer_share(&work, 0, 1, NULL);
  return SUMAC_OK;
}
