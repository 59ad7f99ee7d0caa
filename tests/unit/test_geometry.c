/* However a plan is dealt to a large GPU's threads, the fold kernel covers it and stays within the
 * device's scratch and team memory. The emulation is too small to reach these limits. */
#include "offload/reduce/geometry.h"
#include "src/core/planner.h"
#include "support/harness.h"
#include "support/random.h"

enum { MULTIPROCESSORS = 132, MOST_TEAM_BYTES = 48 << 10, MOST_POINTS_LOG = 38 };

struct deal {
  struct sumac_device_kernels kernels;
  struct sumac_operator bound;
  struct sumac_task task;
  struct sumac_geometry geometry;
  struct sumac_grid grid;
};

static void draw_operator(rng *r, struct deal *deal) {
  const bool exact = one_in(r, 4);
  const int most_bytes = SUMAC_MAX_ELEMENT_BYTES >> random_below(r, 9);
  deal->kernels.fold_batch = 1 << random_below(r, 5);
  deal->bound.op =
      (struct sumac_op){.exact = exact,
                        .commutes = exact || !one_in(r, 3),
                        .accumulator_size = exact          ? (int)sizeof(sumac_exact)
                                            : one_in(r, 2) ? most_bytes
                                                           : (int)random_between(r, 1, most_bytes),
                        .device = &deal->kernels};
}

/* A padded box of any proportions, from no points to more than a GPU holds. */
static void draw_task(rng *r, struct deal *deal) {
  static int64_t offsets;
  const bool segments = deal->bound.op.exact && one_in(r, 3);
  const int rank = segments ? 2 : (int)random_between(r, 1, 4);
  const unsigned reduced = segments ? 2 : (unsigned)random_between(r, 1, (1 << rank) - 1);
  int64_t extents[4];
  int64_t strides[4];
  int64_t stride = 1;
  int64_t logs_left = MOST_POINTS_LOG;
  for (int axis = rank - 1; axis >= 0; axis--) {
    const int64_t log = random_between(r, 0, logs_left) >> random_below(r, 3);
    logs_left -= log;
    extents[axis] = one_in(r, 3) ? 1LL << log : random_between(r, 1, 1LL << log);
    strides[axis] = stride;
    stride = stride * extents[axis] + one_in(r, 2);
    if (reduced >> axis & 1 && one_in(r, 50))
      extents[axis] = 0;
  }
  deal->task = (struct sumac_task){
      .fold = {.bound = &deal->bound, .offsets.data = segments ? &offsets : NULL}};
  sumac_make_plan(
      &(struct sumac_shape){rank, extents, reduced, {strides}, .commutes = deal->bound.op.commutes},
      &deal->task.plan);
}

static void for_many_deals(void (*check)(const struct deal *)) {
  static struct sumac_device device = {.multiprocessors = MULTIPROCESSORS};
  device.tuning = sumac_tuning_of("sm_90");
  rng r = {1};
  for (int64_t trial = 0; trial < scaled(100000); trial++) {
    struct deal deal;
    draw_operator(&r, &deal);
    draw_task(&r, &deal);
    sumac_make_geometry(&device, &deal.task, &deal.geometry, &deal.grid);
    check(&deal);
  }
}

static void check_seats(const struct deal *deal) {
  const struct sumac_geometry *geometry = &deal->geometry;
  assert_int_equal(1 << (geometry->across_log + geometry->members_log), SUMAC_TEAM_THREADS);
  assert_in_range(geometry->spacing_log, 0, geometry->across_log);
  assert_in_range(geometry->lanes_log, 0, deal->bound.op.commutes ? geometry->members_log : 0);
  if (deal->bound.op.exact)
    assert_in_range(1 << geometry->across_log, 1, SUMAC_EXACT_SLOTS);
}
TEST(every_thread_of_a_team_has_a_seat) { for_many_deals(check_seats); }

static void check_cover(const struct deal *deal) {
  const struct sumac_geometry *geometry = &deal->geometry;
  const struct sumac_plan *plan = &deal->task.plan;
  const int64_t width = plan->reduced.axes[0].extent;
  const int64_t workers = geometry->parts << (geometry->members_log - geometry->lanes_log);
  assert_int_equal(geometry->outputs, plan->kept.count);
  assert_int_equal(geometry->tiles, sumac_pieces(plan->kept.count, 1 << geometry->across_log));
  assert_in_range(deal->grid.teams, 1, geometry->tiles * geometry->parts);
  assert_in_range(workers, 1, INT32_MAX);
  assert_true(workers * geometry->chunks_per_worker >= geometry->chunks);
  /* The kernel counts the chunks of each segment itself. */
  if (!deal->task.fold.offsets.data && width > 0) {
    assert_int_equal(geometry->chunks_per_row,
                     sumac_pieces(width, deal->kernels.fold_batch << geometry->lanes_log));
    assert_int_equal(geometry->chunks, geometry->chunks_per_row * (plan->reduced.count / width));
  }
}
TEST(every_element_has_a_thread) { for_many_deals(check_cover); }

static void check_memory(const struct deal *deal) {
  const struct sumac_geometry *geometry = &deal->geometry;
  const struct sumac_op *op = &deal->bound.op;
  const int64_t places = geometry->tiles << geometry->across_log;
  assert_in_range(deal->grid.team_bytes,
                  SUMAC_TEAM_HEADER_BYTES + SUMAC_MAX_TEAM_WARPS * op->accumulator_size,
                  MOST_TEAM_BYTES);
  if (geometry->parts == 1)
    return;
  assert_in_range(geometry->tiles, 1, SUMAC_TICKETS);
  if (op->exact)
    assert_in_range(places, 1, SUMAC_SHARED_EXACT_SUMS);
  else
    assert_in_range(places * geometry->parts * op->accumulator_size, 1, SUMAC_PARTIAL_BYTES);
}
TEST(scratch_and_team_memory_suffice) { for_many_deals(check_memory); }

static void check_spread(const struct deal *deal) {
  const struct sumac_plan *plan = &deal->task.plan;
  if (deal->bound.op.accumulator_size <= 32 && plan->kept.count * plan->reduced.count >= 1 << 26)
    assert_true(deal->grid.teams >= MULTIPROCESSORS);
}
TEST(a_large_plan_reaches_every_multiprocessor) { for_many_deals(check_spread); }
