/* Threads have tables of their own, if those are small. Otherwise they share the one table, which
 * is cut into stripes with a lock each, and gather a bucket of deposits before they take it. */
#include "cpu/bins/deposit.h"

#include "cpu/threads.h"
#include "cpu/tuning.h"
#include <sched.h>
#include <stdatomic.h>
#include <string.h>

_Static_assert(sizeof(struct sumac_bin_block) <= SUMAC_ROOM_BYTES, "a block must fit a room");

struct bucket {
  uint64_t words[BINS_BUCKET], places[BINS_BUCKET];
  uint32_t cells[BINS_BUCKET];
  /* Buckets that were a power of two apart would share their sets in the cache. */
  char padding[64];
};

struct buckets {
  _Alignas(64) uint32_t counts[BINS_STRIPES];
  struct bucket of[BINS_STRIPES];
};

struct lock {
  _Alignas(64) atomic_bool is_taken;
};

struct team {
  const struct sumac_bin_walk *walk;
  const struct sumac_binning *binning;
  struct sumac_window window;
  int64_t cells;
  int64_t table_words; /* with the spare cell, in whole cache lines */
  uint64_t *tables;    /* of the threads after the first */
  struct lock *locks;  /* NULL unless the table is shared */
  struct buckets *buckets;
  int stripe_shift, threads;
};

static void empty_bucket(const struct team *team, struct buckets *buckets, int stripe) {
  const struct bucket *bucket = &buckets->of[stripe];
  atomic_bool *is_taken = &team->locks[stripe].is_taken;
  while (atomic_exchange_explicit(is_taken, true, memory_order_acquire))
    while (atomic_load_explicit(is_taken, memory_order_relaxed))
      sched_yield();
  team->walk->loops->deposit(team->binning->words,
                             (struct sumac_deposits){buckets->counts[stripe], bucket->cells,
                                                     bucket->words, bucket->places},
                             team->binning->recipe.method, team->window);
  atomic_store_explicit(is_taken, false, memory_order_release);
  buckets->counts[stripe] = 0;
}

static void fill_buckets(const struct team *team, struct buckets *buckets,
                         struct sumac_deposits deposits) {
  const int shift = team->stripe_shift;
  const uint32_t spare = (uint32_t)team->cells;
  for (int64_t i = 0; i < deposits.count; i++) {
    const uint32_t cell = deposits.cells[i];
    const int stripe = (int)(cell >> shift);
    struct bucket *bucket = &buckets->of[stripe];
    const uint32_t at = buckets->counts[stripe];
    bucket->cells[at] = cell;
    bucket->words[at] = deposits.words[i];
    bucket->places[at] = deposits.places[i];
    buckets->counts[stripe] = at + (cell != spare);
    if (buckets->counts[stripe] == BINS_BUCKET)
      empty_bucket(team, buckets, stripe);
  }
}

static void pass_on(const struct team *team, int thread, struct sumac_deposits deposits) {
  if (team->locks)
    fill_buckets(team, &team->buckets[thread], deposits);
  else
    team->walk->loops->deposit(thread ? team->tables + (thread - 1) * team->table_words
                                      : team->binning->words,
                               deposits, team->binning->recipe.method, team->window);
}

static void deposit_block(const struct team *team, int thread, struct sumac_bin_block *block) {
  const struct sumac_bin_loops *loops = team->walk->loops;
  struct sumac_deposits deposits = {block->count, block->cells, block->words[0], block->words[0]};
  loops->find_cells(block, team->binning);
  if (block->recipe.method != SUMAC_BIN_EXACT) {
    loops->make_words(block, team->binning);
    deposits.count = block->count;
    pass_on(team, thread, deposits);
    return;
  }
  deposits.places = block->places;
  for (int number = 0; number < sumac_addends_in(block->recipe); number++) {
    loops->make_addends(block, team->binning, team->window, number);
    for (int piece = 0; piece < sumac_pieces_of_addend(block->recipe); piece++) {
      for (int64_t i = 0; piece > 0 && i < block->count; i++)
        block->places[i] += 64;
      deposits.words = block->words[piece];
      pass_on(team, thread, deposits);
    }
  }
}

static void run_member(void *context, int thread, int threads, void *room) {
  struct team *team = context;
  const int64_t blocks = team->walk->blocks.count;
  if (thread == 0)
    team->threads = threads;
  if (team->locks)
    memset(team->buckets[thread].counts, 0, sizeof team->buckets->counts);
  else if (thread > 0)
    memset(team->tables + (thread - 1) * team->table_words, 0,
           (size_t)team->table_words * sizeof(uint64_t));
  for (int64_t i = blocks * thread / threads; i < blocks * (thread + 1) / threads; i++) {
    sumac_load_bin_block(team->walk, i, room);
    deposit_block(team, thread, room);
  }
  for (int i = 0; team->locks && i < BINS_STRIPES; i++)
    empty_bucket(team, &team->buckets[thread],
                 (i + thread * BINS_STRIPES / threads) % BINS_STRIPES);
}

static void merge_tables(const void *context, int64_t job, void *room) {
  (void)room;
  const struct team *team = context;
  const enum sumac_bin_method method = team->binning->recipe.method;
  const int64_t end =
      sumac_lesser((job + 1) * BINS_JOB_CELLS, team->cells * sumac_words_in_cell(method));
  uint64_t *restrict words = team->binning->words;
  for (int thread = 1; thread < team->threads; thread++) {
    const uint64_t *other = team->tables + (thread - 1) * team->table_words;
    for (int64_t i = job * BINS_JOB_CELLS; i < end; i++)
      words[i] = sumac_merge_words(method, words[i], other[i]);
  }
}

/* Gives how many threads there is room for. One gives the same result. */
static int make_room(struct sumac_cpu_scratch *scratch, struct team *team, int threads) {
  const struct sumac_task *task = team->walk->task;
  const int64_t table_bytes = team->table_words * (int64_t)sizeof(uint64_t);
  const int64_t budget = sumac_greater(BINS_THREADS_BYTES, task->plan.reduced.count / 32);
  /* The first thread has the call's own table. */
  const int64_t tables = sumac_lesser(1 + budget / (table_bytes + SUMAC_ROOM_BYTES),
                                      task->plan.reduced.count / (team->cells + 1));
  const bool shares = tables < sumac_greater(2, threads / BINS_COST_OF_SHARING);
  threads = (int)sumac_lesser(
      threads, shares ? budget / (int64_t)(sizeof(struct buckets) + SUMAC_ROOM_BYTES) : tables);
  const size_t lock_bytes = BINS_STRIPES * sizeof(struct lock);
  if (threads < 2 || sumac_reserve(&scratch->context, &scratch->partials,
                                   shares ? lock_bytes + (size_t)threads * sizeof(struct buckets)
                                          : (size_t)((threads - 1) * table_bytes)))
    return 1;
  team->tables = scratch->partials.data;
  if (!shares)
    return threads;
  team->locks = memset(scratch->partials.data, 0, lock_bytes);
  team->buckets = (struct buckets *)(team->locks + BINS_STRIPES);
  while (team->cells >> team->stripe_shift >= BINS_STRIPES)
    team->stripe_shift++;
  return threads;
}

void sumac_deposit_elements(struct sumac_cpu_scratch *scratch, const struct sumac_bin_walk *walk) {
  const struct sumac_binning *binning = &walk->task->bin.binning;
  struct team team = {walk, binning,
                      sumac_window_of(binning->state, binning->top_window_bits, binning->round),
                      .cells = (int64_t)binning->bins * binning->width};
  team.table_words =
      sumac_pieces((team.cells + 1) * sumac_words_in_cell(binning->recipe.method), 8) * 8;
  const int threads = make_room(
      scratch, &team, sumac_cpu_threads(scratch, walk->blocks.count, sumac_bin_cost(walk->task)));
  if (threads == 1) {
    run_member(&team, 0, 1, scratch->first_room);
    return;
  }
  sumac_cpu_team(scratch, threads, run_member, &team);
  if (!team.locks)
    sumac_cpu_for(NULL, sumac_pieces(team.table_words, BINS_JOB_CELLS),
                  team.threads * team.table_words * (int64_t)sizeof(uint64_t), merge_tables, &team);
}
