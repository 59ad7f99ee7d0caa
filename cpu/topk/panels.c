#include "cpu/topk/panels.h"

#include "cpu/bind.h"
#include "cpu/columns.h"
#include "cpu/threads.h"
#include "cpu/topk/lines.h"
#include "cpu/topk/shortlist.h"
#include "cpu/tuning.h"
#include "src/core/planner.h"

enum { MOST_LINES = 128, SCRATCH_BYTES = 12 << 20 };

struct worker {
  struct sumac_shortlist_room room;
  struct sumac_shortlist lists[MOST_LINES];
  uint8_t mask[SUMAC_LONGEST_CHUNK];
  _Alignas(64) char rest[]; /* the lists' keys and places, then the tiles of x and of the mask */
};

struct panels {
  struct sumac_columns blocks;
  int64_t chunk, pitch; /* of a line in a tile */
  int64_t list_length, key_bytes, lists_bytes, tile_bytes[SUMAC_MASK + 1], worker_bytes;
  int workers;
  char *scratch;
};

bool sumac_suits_panels(const struct sumac_task *task) {
  const struct sumac_plan *plan = &task->plan;
  const int64_t length = plan->reduced.count;
  if (plan->reduced.rank > 1 || length > INT32_MAX)
    return false;
  /* Blocks are ranked across lines only where nothing is masked. */
  if (sumac_runs_across(plan) && task->ports[SUMAC_MASK].data)
    return true;
  return length <= task->slots * TOPK_ELEMENTS_PER_SLOT * (sumac_runs_across(plan) ? 4 : 1) &&
         (length <= TOPK_LONGEST_LONE_LINE || plan->kept.count >= TOPK_ENOUGH_LINES);
}

/* A chunk of each line, with its elements adjacent. Gives the bytes from one line to the next. */
static int64_t load_chunks(const struct panels *panels, int port, struct sumac_cursor first,
                           int64_t lines, int64_t count, char *tile, const char **chunks) {
  const struct sumac_task *task = panels->blocks.task;
  const int size = sumac_port_size(&task->ports[port]);
  if (panels->tile_bytes[port] == 0) {
    *chunks = sumac_element_at(&task->ports[port], first.at[port]);
    return task->plan.kept.axes[0].step.at[port] * size;
  }
  sumac_load_lines(task, port, first, lines, count, (struct sumac_matrix){tile, panels->pitch, 1});
  *chunks = tile;
  return panels->pitch * size;
}

static void run_panel(const struct panels *panels, int64_t number, struct worker *worker) {
  const struct sumac_task *task = panels->blocks.task;
  const struct sumac_axis *along = &task->plan.reduced.axes[0];
  const struct sumac_port *mask = &task->ports[SUMAC_MASK];
  const struct sumac_shortlist_kernels *kernels =
      sumac_shortlist_kernels(sumac_cpu_isa, (int)task->top_k.order.size);
  const int k = (int)task->slots;
  struct sumac_cursor start;
  const int64_t lines = sumac_find_block(&panels->blocks, number, &start);
  int32_t *places = (int32_t *)(worker->rest + lines * panels->list_length * panels->key_bytes);
  char *tiles = worker->rest + panels->lists_bytes;
  for (int64_t c = 0; c < lines; c++)
    worker->lists[c] =
        (struct sumac_shortlist){.keys = worker->rest + c * panels->list_length * panels->key_bytes,
                                 .places = places + c * panels->list_length};

  for (int64_t done = 0; done < along->extent; done += panels->chunk) {
    const struct sumac_cursor first = sumac_advance(start, along->step, done);
    const int count = (int)sumac_lesser(panels->chunk, along->extent - done);
    const char *x, *flags = NULL;
    const int64_t apart = load_chunks(panels, SUMAC_X, first, lines, count, tiles, &x);
    const int64_t flags_apart = mask->data
                                    ? load_chunks(panels, SUMAC_MASK, first, lines, count,
                                                  tiles + panels->tile_bytes[SUMAC_X], &flags)
                                    : 0;
    for (int64_t c = 0; c < lines; c++) {
      const char *keep = flags ? flags + c * flags_apart : NULL;
      kernels->extend(&worker->lists[c], k,
                      &(struct sumac_key_run){&task->top_k.order, x + c * apart, 1, count},
                      sumac_mask_in_bytes(task, keep, 1, count, worker->mask), (int)done,
                      &worker->room);
    }
  }
  for (int64_t c = 0; c < lines; c++)
    kernels->sort(&worker->lists[c], k, &worker->room);
  sumac_write_places(task, start, lines, places, panels->list_length, 1);
}

static void run_share(const void *context, int64_t worker, void *room) {
  (void)room;
  const struct panels *panels = context;
  const int64_t each = sumac_pieces(panels->blocks.count, panels->workers);
  const int64_t end = sumac_lesser((worker + 1) * each, panels->blocks.count);
  for (int64_t number = worker * each; number < end; number++)
    run_panel(panels, number, (struct worker *)(panels->scratch + worker * panels->worker_bytes));
}

/* A panel's lists and its tiles stay in the second-level cache. */
static void lay_out(struct panels *panels, int64_t threads) {
  const struct sumac_task *task = panels->blocks.task;
  const struct sumac_plan *plan = &task->plan;
  const int64_t size = task->top_k.order.size, length = plan->reduced.count;
  int64_t sizes[SUMAC_MASK + 1] = {0};
  for (int port = SUMAC_X; port <= SUMAC_MASK; port += SUMAC_MASK - SUMAC_X)
    if (task->ports[port].data && plan->reduced.axes[0].step.at[port] != 1)
      sizes[port] = sumac_port_size(&task->ports[port]);
  panels->key_bytes = sumac_greater(size, 2);
  panels->list_length = 2 * sumac_shortlist_length((int)task->slots);
  const int64_t list_bytes = panels->list_length * (panels->key_bytes + (int64_t)sizeof(int32_t));
  const int64_t wanted =
      sumac_runs_across(plan) ? TOPK_PANEL_ROW_BYTES / size : SUMAC_LONGEST_CHUNK / length + 1;
  const int64_t share = sumac_greater(sumac_pieces(plan->kept.count, threads),
                                      sumac_runs_across(plan) ? 32 / size : 1);
  sumac_cut_columns(&panels->blocks,
                    sumac_lesser(sumac_lesser(sumac_lesser(wanted, share), MOST_LINES),
                                 TOPK_PANEL_BYTES / list_bytes));
  const int64_t lines = panels->blocks.width;
  const int64_t row_bytes = lines * sumac_greater(sizes[SUMAC_X] + sizes[SUMAC_MASK], 1);
  const int64_t longest = sumac_lesser(SUMAC_LONGEST_CHUNK, TOPK_TILE_BYTES / row_bytes / 64 * 64);
  panels->chunk = sumac_lesser(longest, length);
  /* Lines that are a power of two apart would share a few sets of the cache. */
  const int64_t cache_line = 64 / size;
  panels->pitch = (sumac_pieces(panels->chunk, cache_line) | 1) * cache_line;
  panels->lists_bytes = sumac_pieces(lines * list_bytes, 64) * 64;
  panels->worker_bytes = (int64_t)sizeof(struct worker) + panels->lists_bytes;
  for (int port = 0; port <= SUMAC_MASK; port++) {
    panels->tile_bytes[port] = sumac_pieces(lines * panels->pitch * sizes[port], 64) * 64;
    panels->worker_bytes += panels->tile_bytes[port];
  }
}

sumac_status sumac_run_panels(struct sumac_context *context, const struct sumac_task *task) {
  struct sumac_cpu_scratch *scratch = sumac_scratch_of(context);
  const struct sumac_plan *plan = &task->plan;
  const int64_t bytes = sumac_lesser(plan->kept.count * plan->reduced.count, INT64_MAX / 8) * 8;
  struct panels panels = {
      .blocks = sumac_choose_columns(
          task, sumac_runs_across(plan) ? 0 : sumac_long_axis(&plan->kept), &scratch->turned)};
  lay_out(&panels, sumac_cpu_threads(NULL, plan->kept.count, bytes));
  panels.workers = sumac_cpu_threads(
      NULL, sumac_lesser(panels.blocks.count, SCRATCH_BYTES / panels.worker_bytes), bytes);
  const sumac_status status =
      sumac_reserve(context, &scratch->partials, (size_t)(panels.workers * panels.worker_bytes));
  if (status)
    return status;
  panels.scratch = scratch->partials.data;
  sumac_cpu_for(NULL, panels.workers, bytes, run_share, &panels);
  return SUMAC_OK;
}
