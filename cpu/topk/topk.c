/* Top-k on the CPU. Short lines go to ladders.h and panels.h. In a long one, the k blocks with the
 * best maxima hold the k best elements. So one vector pass ranks the blocks, at a cost that hardly
 * depends on the order of the data, and only the winners are read again. */
#include "cpu/topk/topk.h"

#include "cpu/bind.h"
#include "cpu/convert/convert.h"
#include "cpu/threads.h"
#include "cpu/topk/heap.h"
#include "cpu/topk/ladders.h"
#include "cpu/topk/lines.h"
#include "cpu/topk/panels.h"
#include "cpu/topk/search.h"
#include "cpu/tuning.h"

enum {
  SCRATCH_BYTES = 2 << 20, /* of all workers, unless the input is large */
  WORKER_ALIGNMENT = 4096  /* so that no core prefetches what another one writes */
};

/* A panel is up to `columns` lines that lie side by side in memory and are read together. */
struct schedule {
  const struct sumac_task *task;
  const struct sumac_key_search *search;
  const struct sumac_space *kept, *reduced;
  int block_length;
  int64_t blocks_per_row, blocks; /* of one line */
  bool ranks_blocks;              /* or else a line is so short that all of it is sifted */
  bool blocks_are_intervals;      /* of the index, with no element left out by a mask */
  int columns;
  int64_t panels_per_row, panels;
  int workers;
  char *scratch;
  size_t worker_bytes;
  int64_t shared_panel; /* the one that all workers are on, if they share panels */
};

struct block {
  struct sumac_cursor first;
  struct sumac_key_run run;
};

static struct block find_block(const struct schedule *s, const struct sumac_cursor *line,
                               int64_t number) {
  const struct sumac_axis *along = &s->reduced->axes[0];
  const int64_t row = s->reduced->rank == 1 ? 0 : number / s->blocks_per_row;
  const int64_t start = (number - row * s->blocks_per_row) * s->block_length;
  struct block block;
  block.first = sumac_advance(sumac_seek(*line, s->reduced, 1, row), along->step, start);
  block.run = (struct sumac_key_run){&s->task->top_k.order,
                                     (const char *)s->task->ports[SUMAC_X].data +
                                         block.first.at[SUMAC_X] * s->task->top_k.order.size,
                                     along->step.at[SUMAC_X],
                                     (int)sumac_lesser(s->block_length, along->extent - start)};
  return block;
}

static bool is_unmasked(const struct schedule *s, const struct block *block, int i) {
  const struct sumac_port *mask = &s->task->ports[SUMAC_MASK];
  const int64_t at = block->first.at[SUMAC_MASK] + i * s->reduced->axes[0].step.at[SUMAC_MASK];
  return !mask->data || sumac_read_bits(mask->data, at, sumac_port_size(mask)) != 0;
}

/* Offers the block's elements whose key is at least `floor`. An entry's `where` is its offset. */
static void sift_block(const struct schedule *s, const struct block *block, uint64_t floor,
                       struct heap *heap) {
  const struct sumac_task *task = s->task;
  const int64_t *step = s->reduced->axes[0].step.at, *first = block->first.at;
  for (int done = 0; done < block->run.count; done += SUMAC_SIEVE_LENGTH) {
    struct sumac_key_run run = block->run;
    run.x = (const char *)run.x + done * run.step * task->top_k.order.size;
    run.count = (int)sumac_lesser(run.count - done, SUMAC_SIEVE_LENGTH);
    if (heap->count == heap->k) {
      const struct entry *worst = heap->entries;
      const bool loses_ties = first[SUMAC_INDEX] + done * step[SUMAC_INDEX] > worst->index;
      if (loses_ties && worst->key == (task->top_k.order.size == 8 ? UINT64_MAX : UINT32_MAX))
        return;
      floor = worst->key + loses_ties > floor ? worst->key + loses_ties : floor;
    }
    uint32_t passed = floor ? s->search->sieve(&run, floor) : UINT32_MAX >> (32 - run.count);
    for (; passed; passed &= passed - 1) {
      const int i = done + __builtin_ctz(passed);
      const int64_t at = first[SUMAC_X] + i * step[SUMAC_X];
      const uint64_t key = sumac_key_at(&task->top_k.order, task->ports[SUMAC_X].data, at);
      if ((key || !task->top_k.order.infinity) && is_unmasked(s, block, i))
        heap_offer(heap, (struct entry){key, first[SUMAC_INDEX] + i * step[SUMAC_INDEX], at});
    }
  }
}

/* Only adjacent elements are compared in vectors. */
static uint64_t best_key(const struct schedule *s, const struct block *block) {
  const struct sumac_port *mask = &s->task->ports[SUMAC_MASK];
  const int64_t mask_step = s->reduced->axes[0].step.at[SUMAC_MASK];
  struct sumac_key_run run = block->run;
  uint64_t elements[TOPK_LONGEST_BLOCK];
  uint8_t flags[TOPK_LONGEST_BLOCK];
  if (run.step != 1) {
    const struct sumac_conversion copy = sumac_copy_of((int32_t)run.order->size);
    sumac_cpu_convert(elements, 1, run.x, run.step, run.count, &copy);
    run.x = elements;
  }
  return s->search->best(
      &run, sumac_mask_in_bytes(s->task, sumac_element_at(mask, block->first.at[SUMAC_MASK]),
                                mask_step, run.count, flags));
}

/* Among intervals, a block's first index breaks ties as well as that of its best element. */
static void offer_block(const struct schedule *s, const struct block *block, int64_t number,
                        struct heap *heap) {
  struct entry entry = {best_key(s, block), block->first.at[SUMAC_INDEX], number};
  if (!heap_admits(heap, &entry))
    return;
  if (!s->blocks_are_intervals) {
    struct entry element;
    struct heap best = {&element, 0, 1};
    sift_block(s, block, entry.key, &best);
    if (best.count == 0)
      return;
    entry.index = element.index;
  }
  heap_offer(heap, entry);
}

/* A worker's heap of blocks for each column, and behind those its heap of elements. */
static struct heap *heaps_of(const struct schedule *s, int64_t worker) {
  return (struct heap *)(s->scratch + (size_t)worker * s->worker_bytes);
}

static void empty_heaps(const struct schedule *s, int64_t worker) {
  struct heap *heaps = heaps_of(s, worker);
  struct entry *entries = (struct entry *)(heaps + s->columns + 1);
  for (int c = 0; c <= s->columns; c++)
    heaps[c] = (struct heap){entries + c * s->task->slots, 0, (int)s->task->slots};
}

struct panel {
  struct sumac_cursor first;
  int columns;
};

static struct panel find_panel(const struct schedule *s, int64_t number) {
  const struct sumac_axis *across = &s->kept->axes[0];
  const int64_t row = s->kept->rank == 1 ? 0 : number / s->panels_per_row;
  const int64_t start = (number - row * s->panels_per_row) * s->columns;
  return (struct panel){
      sumac_advance(sumac_seek(s->task->plan.origin, s->kept, 1, row), across->step, start),
      (int)sumac_lesser(s->columns, across->extent - start)};
}

static void rank_blocks(const struct schedule *s, const struct panel *panel, int64_t begin,
                        int64_t end, struct heap *heaps) {
  for (int64_t number = begin; number < end; number++) {
    const struct block block = find_block(s, &panel->first, number);
    if (panel->columns == 1) {
      offer_block(s, &block, number, heaps);
      continue;
    }
    uint64_t best[SUMAC_MAX_SEARCH_COLUMNS];
    s->search->best_across(&block.run, panel->columns, best);
    for (int c = 0; c < panel->columns; c++)
      heap_offer(&heaps[c], (struct entry){best[c], block.first.at[SUMAC_INDEX], number});
  }
}

static void write_line(const struct sumac_task *task, const struct sumac_cursor *line,
                       const struct heap *sorted) {
  const int size = (int)task->top_k.order.size;
  for (int slot = 0; slot < task->slots; slot++) {
    const struct entry *entry = slot < sorted->count ? &sorted->entries[slot] : NULL;
    if (task->ports[SUMAC_OUT].data)
      sumac_write_integer((char *)task->ports[SUMAC_OUT].data +
                              (line->at[SUMAC_OUT] + slot * task->ports[SUMAC_OUT].slot_step) *
                                  size,
                          size,
                          entry ? sumac_read_bits(task->ports[SUMAC_X].data, entry->where, size)
                                : task->top_k.identity);
    if (task->ports[SUMAC_POSITIONS].data)
      ((int64_t *)task->ports[SUMAC_POSITIONS]
           .data)[line->at[SUMAC_POSITIONS] + slot * task->ports[SUMAC_POSITIONS].slot_step] =
          entry ? entry->index : -1;
  }
}

/* Sifts the winning blocks, best first so that the threshold rises early, or else all blocks. */
static void finish_line(const struct schedule *s, const struct panel *panel, int column,
                        struct heap *winners, struct heap *elements) {
  const struct sumac_cursor line = sumac_advance(panel->first, s->kept->axes[0].step, column);
  const uint64_t floor = winners->count == winners->k ? winners->entries[0].key : 0;
  heap_sort(winners);
  elements->count = 0;
  for (int64_t i = 0; i < (s->ranks_blocks ? winners->count : s->blocks); i++) {
    if (s->ranks_blocks && !heap_admits(elements, &winners->entries[i]))
      break;
    const struct block block =
        find_block(s, &line, s->ranks_blocks ? winners->entries[i].where : i);
    sift_block(s, &block, floor, elements);
  }
  heap_sort(elements);
  write_line(s->task, &line, elements);
}

/* Where a worker's share of `count` things begins. */
static int64_t share(const struct schedule *s, int64_t count, int64_t worker) {
  return count / s->workers * worker + sumac_lesser(worker, count % s->workers);
}

static void run_own_panels(const void *schedule, int64_t worker, void *room) {
  (void)room;
  const struct schedule *s = schedule;
  struct heap *heaps = heaps_of(s, worker);
  const int64_t end = share(s, s->panels, worker + 1);
  for (int64_t number = share(s, s->panels, worker); number < end; number++) {
    const struct panel panel = find_panel(s, number);
    empty_heaps(s, worker);
    if (s->ranks_blocks)
      rank_blocks(s, &panel, 0, s->blocks, heaps);
    for (int c = 0; c < panel.columns; c++)
      finish_line(s, &panel, c, &heaps[c], &heaps[s->columns]);
  }
}

static void rank_share_of_blocks(const void *schedule, int64_t worker, void *room) {
  (void)room;
  const struct schedule *s = schedule;
  const struct panel panel = find_panel(s, s->shared_panel);
  empty_heaps(s, worker);
  rank_blocks(s, &panel, share(s, s->blocks, worker), share(s, s->blocks, worker + 1),
              heaps_of(s, worker));
}

/* Later workers' heaps come first: on ascending data they leave nothing for the others to add. */
static void finish_share_of_lines(const void *schedule, int64_t worker, void *room) {
  (void)room;
  const struct schedule *s = schedule;
  const struct panel panel = find_panel(s, s->shared_panel);
  for (int64_t c = share(s, panel.columns, worker); c < share(s, panel.columns, worker + 1); c++) {
    struct heap *winners = &heaps_of(s, s->workers - 1)[c];
    for (int other = s->workers - 2; other >= 0; other--) {
      const struct heap *heap = &heaps_of(s, other)[c];
      for (int i = 0; i < heap->count; i++)
        heap_offer(winners, heap->entries[i]);
    }
    finish_line(s, &panel, (int)c, winners, &heaps_of(s, worker)[s->columns]);
  }
}

static bool runs_in_index_order(const struct sumac_space *space) {
  for (int i = 1; i < space->rank; i++)
    if (space->axes[i].step.at[SUMAC_INDEX] < space->axes[i - 1].step.at[SUMAC_INDEX])
      return false;
  return true;
}

/* Ranking costs a little for each block, and sifting for each element of k blocks. The sum is least
 * at a length near the square root of length / k, scaled by how cheap sifting is. */
static void choose_blocks(struct schedule *s) {
  const struct sumac_task *task = s->task;
  const struct sumac_axis *along = &s->reduced->axes[0], *across = &s->kept->axes[0];
  const bool is_strided = along->step.at[SUMAC_X] != 1;
  const int64_t squared = s->reduced->count / task->slots / (is_strided ? 4 : 1);
  s->block_length = is_strided ? 8 : SUMAC_SIEVE_LENGTH;
  while (s->block_length < TOPK_LONGEST_BLOCK &&
         s->block_length * s->block_length / (is_strided ? 1 : 32) < squared)
    s->block_length *= 2;
  s->ranks_blocks = s->reduced->count / s->block_length >= task->slots;
  if (!s->ranks_blocks)
    s->block_length = TOPK_LONGEST_BLOCK;
  s->blocks_per_row = sumac_pieces(along->extent, s->block_length);
  s->blocks = s->reduced->count / along->extent * s->blocks_per_row;
  s->blocks_are_intervals = !task->ports[SUMAC_MASK].data && runs_in_index_order(s->reduced);

  s->columns = 1;
  if (s->ranks_blocks && s->blocks_are_intervals && is_strided && across->step.at[SUMAC_X] == 1)
    s->columns =
        (int)sumac_lesser(sumac_lesser(across->extent, SUMAC_MAX_SEARCH_COLUMNS),
                          TOPK_PANEL_BYTES / (task->slots * (int64_t)sizeof(struct entry)));
  s->panels_per_row = sumac_pieces(across->extent, s->columns);
  s->panels = s->kept->count / across->extent * s->panels_per_row;
}

static int64_t bytes_of(const struct schedule *s, int64_t lines) {
  return sumac_lesser(lines * s->reduced->count, INT64_MAX / 8) * s->task->top_k.order.size;
}

sumac_status sumac_cpu_top_k(struct sumac_context *context, const struct sumac_task *task) {
  if (sumac_suits_ladders(task)) {
    sumac_run_ladders(sumac_scratch_of(context), task);
    return SUMAC_OK;
  }
  if (sumac_suits_panels(task))
    return sumac_run_panels(context, task);
  struct sumac_buffer *scratch = &sumac_scratch_of(context)->partials;
  struct schedule s = {.task = task,
                       .search = sumac_key_search(sumac_cpu_isa, &task->top_k.order),
                       .kept = &task->plan.kept,
                       .reduced = &task->plan.reduced};
  choose_blocks(&s);

  const int64_t bytes = bytes_of(&s, s.kept->count), panel_bytes = bytes_of(&s, s.columns);
  const int64_t heap_bytes =
      (int64_t)(sizeof(struct heap) + (size_t)task->slots * sizeof(struct entry));
  const int64_t worker_bytes =
      sumac_pieces((s.columns + 1) * heap_bytes, WORKER_ALIGNMENT) * WORKER_ALIGNMENT;
  const int64_t most = sumac_greater(SCRATCH_BYTES, bytes / 256) / worker_bytes;
  const int apart = sumac_cpu_threads(NULL, sumac_lesser(most, s.panels), bytes);
  const int together =
      s.ranks_blocks
          ? sumac_cpu_threads(NULL, sumac_lesser(most, s.blocks / task->slots), panel_bytes)
          : 1;
  const bool shares_panels = together * sumac_pieces(s.panels, apart) > s.panels + s.panels / 4;
  s.workers = shares_panels ? together : apart;
  s.worker_bytes = (size_t)worker_bytes;
  const sumac_status status = sumac_reserve(context, scratch, (size_t)s.workers * s.worker_bytes);
  if (status)
    return status;
  s.scratch = scratch->data;

  if (!shares_panels)
    sumac_cpu_for(NULL, s.workers, bytes, run_own_panels, &s);
  for (; shares_panels && s.shared_panel < s.panels; s.shared_panel++) {
    sumac_cpu_for(NULL, s.workers, panel_bytes, rank_share_of_blocks, &s);
    sumac_cpu_for(NULL, s.workers, s.columns > 1 ? panel_bytes : 0, finish_share_of_lines, &s);
  }
  return SUMAC_OK;
}
