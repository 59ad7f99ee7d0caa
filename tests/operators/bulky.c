/* An operator whose input, accumulator and result are all too large for AMD's argument registers,
 * and which does not commute; expressions over it; and its collectives. */
#include "subject.h"
#include "support/random.h"

#include <omp.h>
#include <string.h>

enum { MAPS = 9 };

/* Several maps x -> scale * x + shift. */
struct maps {
  uint32_t scale[MAPS], shift[MAPS];
};

static inline struct maps chain_identity(void) {
  struct maps none = {{0}, {0}};
  for (int m = 0; m < MAPS; m++)
    none.scale[m] = 1;
  return none;
}
static inline struct maps chain_lift(struct maps x, int64_t index, const struct context *context) {
  count_lift(context);
  for (int m = 0; m < MAPS; m++) {
    x.scale[m] |= 1;
    x.shift[m] += (uint32_t)index;
  }
  return x;
}
static inline struct maps chain_combine(struct maps first, struct maps then) {
  for (int m = 0; m < MAPS; m++) {
    first.scale[m] *= then.scale[m];
    first.shift[m] = first.shift[m] * then.scale[m] + then.shift[m];
  }
  return first;
}
static inline struct maps chain_finish(struct maps all, const struct context *context) {
  all.shift[0] += context->salt;
  return all;
}
#define SUMAC_OP_NAME chain
#define SUMAC_OP_INPUT struct maps
#define SUMAC_OP_ACCUMULATOR struct maps
#define SUMAC_OP_RESULT struct maps
#define SUMAC_OP_COMMUTES 0
#define SUMAC_OP_INPUTS 1
#include "serial.h"
TEST_EVERY_SHAPE(chain, chain_serial, 0)

static inline struct maps chained_at(int64_t j, int64_t i, const struct reader *reader) {
  return ((const struct maps *)reader->x)[visit(reader, along(reader, 0, j) + along(reader, 1, i))];
}
#define SUMAC_EXPRESSION_NAME chained
#define SUMAC_EXPRESSION_OP chain
#define SUMAC_EXPRESSION_RANK 2
#define SUMAC_EXPRESSION_ARGUMENTS struct reader
#define SUMAC_EXPRESSION_POINTERS x, y, visits
#define SUMAC_EXPRESSION_OP_ARGUMENTS context
#define SUMAC_EXPRESSION_SHAPES SUMAC_SHAPE_ALL
#include <sumac/define_expression.h>
TEST_EVERY_SHAPE(chained, chain_serial, 2)

enum { THREADS = 128, WIDTH = 8, RUN = 4, PAIR = 2 };

/* What each collective gave one thread. */
struct collected {
  struct maps reduced, inclusive, exclusive, from, segmented, by_heads, by_tails, batch[PAIR];
  struct maps team, group;
  chain_scans warp_scans, team_scans;
};

struct collection {
  const struct maps *x; /* one for each thread, and one more */
  struct collected *out;
};

SUMAC_INLINE void collect_all(const struct collection *job) {
  const int thread = sumac_thread_id();
  const struct maps x = job->x[thread], initial = job->x[THREADS];
  struct maps *scratch = sumac_team_memory();
  struct collected *out = &job->out[thread];
  out->reduced = chain_warp_reduce(x, WIDTH, WIDTH);
  out->inclusive = chain_warp_inclusive_scan(x, WIDTH, WIDTH);
  out->exclusive = chain_warp_exclusive_scan(x, WIDTH, WIDTH);
  out->from = chain_warp_exclusive_scan_from(x, initial, WIDTH, WIDTH);
  out->warp_scans = chain_warp_scan(x, initial, WIDTH, WIDTH);
  out->segmented = chain_warp_segmented_scan(x, thread % RUN == 0, WIDTH);
  out->by_heads = chain_warp_reduce_by_heads(x, thread % RUN == 0, WIDTH);
  out->by_tails = chain_warp_reduce_by_tails(x, thread % RUN == RUN - 1, WIDTH);
  out->batch[0] = out->batch[1] = x;
  chain_warp_reduce_batch(out->batch, PAIR, WIDTH, WIDTH);
  out->team = chain_team_reduce(x, scratch);
  out->group = chain_team_reduce_groups(x, 1, THREADS, scratch);
  out->team_scans = chain_team_scan(x, initial, scratch);
}
#define SUMAC_KERNEL_NAME collect_all
#define SUMAC_KERNEL_ARGUMENTS struct collection
#include <sumac/define_kernel.h>

static struct maps given[THREADS + 1];

/* Whether `result` is `start` followed by given[begin .. end - 1]. */
static bool chains(struct maps result, struct maps start, int begin, int end) {
  for (int i = begin; i < end; i++)
    start = chain_combine(start, given[i]);
  return memcmp(&result, &start, sizeof result) == 0;
}

TEST(collectives_take_a_large_accumulator) {
  static struct collected out[THREADS];
  rng r = {1};
  for (int i = 0; i <= THREADS; i++)
    for (int m = 0; m < MAPS; m++) {
      given[i].scale[m] = (uint32_t)random_bits(&r) | 1;
      given[i].shift[m] = (uint32_t)random_bits(&r);
    }
  const mirror x = mirror_begin(given, sizeof given), results = mirror_begin(out, sizeof out);
  const struct collection job = {x.copy ? x.copy : given, x.copy ? results.copy : out};
  /* OpenMP has no number for a GPU that runs through PTX, so a queue names it. */
  sumac_queue *q;
  assert_ok(sumac_queue_create(
      &(sumac_queue_options){.executor = x.copy ? SUMAC_EXECUTOR_DEVICE : SUMAC_EXECUTOR_CPU}, &q));
  assert_ok(collect_all_submit(q, 1, THREADS, THREADS / 32 * sizeof(struct maps), &job));
  assert_ok(sumac_queue_destroy(q));
  mirror_fetch(&results);
  mirror_end(&results);
  mirror_end(&x);

  const struct maps none = chain_identity(), initial = given[THREADS];
  assert_true(chains(out[0].team, none, 0, THREADS) && chains(out[0].group, none, 0, THREADS));
  for (int t = 0; t < THREADS; t++) {
    const int warp = t - t % WIDTH, run = t - t % RUN;
    assert_true(chains(out[t].reduced, none, warp, warp + WIDTH));
    assert_true(chains(out[t].inclusive, none, warp, t + 1));
    assert_true(chains(out[t].exclusive, none, warp, t));
    assert_true(chains(out[t].from, initial, warp, t));
    assert_true(chains(out[t].warp_scans.inclusive, initial, warp, t + 1));
    assert_true(chains(out[t].segmented, none, run, t + 1));
    assert_true(t != run || chains(out[t].by_heads, none, run, run + RUN));
    assert_true(t != run || chains(out[t].by_tails, none, run, run + RUN));
    assert_true(t - warp >= PAIR || chains(out[t].batch[0], none, warp, warp + WIDTH));
    assert_true(chains(out[t].team_scans.exclusive, initial, 0, t));
    assert_true(chains(out[t].team_scans.total, none, 0, THREADS));
  }
}
