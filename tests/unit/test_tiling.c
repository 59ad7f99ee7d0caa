/* However a plan is cut into tiles for a large GPU, they cover it and stay within the device's
 * scratch and team memory. The emulation is too small to reach these limits. */
#include "offload/tiles/tiling.h"
#include "src/core/planner.h"
#include "support/harness.h"
#include "support/random.h"

enum { MULTIPROCESSORS = 132, MOST_TEAM_BYTES = 48 << 10, MOST_POINTS_LOG = 38, MOST_RANK = 5 };

struct cut {
  struct sumac_operator bound;
  struct sumac_task task;
  struct sumac_tiling tiling;
  int room, team_bytes;
};

static struct sumac_port draw_port(rng *r, bool written) {
  static char array[2 * SUMAC_VECTOR_BYTES];
  const sumac_type type = (sumac_type)random_between(r, SUMAC_I8, SUMAC_CF64);
  return sumac_make_port(array + (one_in(r, 2) ? sumac_size_of(type) : 0), 0, type, written);
}

/* A padded box of any proportions, up to more than a GPU holds. */
static void draw_plan(rng *r, struct sumac_task *task) {
  const bool scans = task->kind == SUMAC_SCAN;
  const int rank = (int)random_between(r, 1, MOST_RANK);
  const unsigned reduced =
      scans ? 1U << random_below(r, rank) : (unsigned)random_between(r, 1, (1 << rank) - 1);
  int64_t extents[MOST_RANK], padded[MOST_RANK], dense[MOST_RANK];
  int64_t padded_size = one_in(r, 8) ? 3 : 1, dense_size = 1, logs_left = MOST_POINTS_LOG;
  for (int axis = rank - 1; axis >= 0; axis--) {
    const int64_t log = random_between(r, 0, logs_left) >> random_below(r, 3);
    logs_left -= log;
    extents[axis] = one_in(r, 3) ? 1LL << log : random_between(r, 1, 1LL << log);
    padded[axis] = one_in(r, 10) ? -padded_size : padded_size;
    dense[axis] = dense_size;
    padded_size = padded_size * extents[axis] + one_in(r, 2);
    dense_size *= scans || !(reduced >> axis & 1) ? extents[axis] : 1;
  }
  struct sumac_shape shape = {rank, extents, reduced, .commutes = !scans};
  for (int port = 0; port <= SUMAC_MASK; port++)
    shape.strides[port] = task->ports[port].data ? padded : NULL;
  shape.strides[SUMAC_OUT] = dense;
  sumac_make_plan(&shape, &task->plan);
}

static void for_many_cuts(void (*check)(const struct cut *)) {
  static struct sumac_device device = {.multiprocessors = MULTIPROCESSORS};
  rng r = {1};
  for (int64_t trial = 0; trial < scaled(30000); trial++) {
    device.tuning = sumac_tuning_of(one_in(&r, 4) ? "gfx90a" : "sm_90");
    struct cut cut = {.bound.op.accumulator_size = 1 << random_below(&r, 7)};
    cut.task.kind = one_in(&r, 2) ? SUMAC_SCAN : SUMAC_REDUCE;
    cut.task.fold.bound = &cut.bound;
    for (int port = 0; port <= SUMAC_OUT; port++)
      if (port == SUMAC_X || port == SUMAC_OUT || one_in(&r, 4))
        cut.task.ports[port] = draw_port(&r, port == SUMAC_OUT);
    draw_plan(&r, &cut.task);
    const int log = (int)random_below(&r, 3);
    cut.room = device.tuning.tiles.team_bytes << log;
    cut.team_bytes = sumac_make_tiling(&device, &cut.task, cut.room, 4 - log, &cut.tiling);
    check(&cut);
  }
}

static void check_cover(const struct cut *cut) {
  const struct sumac_tiling *tiling = &cut->tiling;
  int64_t elements = 1;
  for (int axis = 0; axis < tiling->rank; axis++) {
    assert_true(tiling->axes[axis].tiles * tiling->axes[axis].length.value >=
                tiling->axes[axis].extent);
    elements *= tiling->axes[axis].length.value;
  }
  assert_in_range(elements, 1, SUMAC_MOST_TILE_ELEMENTS);
  assert_in_range(tiling->seats.value * tiling->members.value, 1, SUMAC_TEAM_THREADS);
  assert_true(tiling->places == tiling->seats.value || tiling->reduced_tiles == 1);
  if (cut->task.kind != SUMAC_SCAN)
    return;
  assert_true((int64_t)tiling->share * tiling->members.value * tiling->places >= elements);
  assert_true(tiling->parts == 0 ||
              tiling->parts * tiling->tiles_per_part >= tiling->reduced_tiles);
}
TEST(every_element_has_a_thread) { for_many_cuts(check_cover); }

static void check_memory(const struct cut *cut) {
  const struct sumac_tiling *tiling = &cut->tiling;
  assert_in_range(cut->team_bytes, tiling->slots, sumac_greater(cut->room, MOST_TEAM_BYTES));
  if (tiling->parts <= 1)
    return;
  const int64_t spare = cut->task.kind == SUMAC_SCAN ? tiling->parts / SUMAC_PART_GROUP : 0;
  assert_in_range(2 * tiling->kept_tiles * tiling->parts, 1, SUMAC_TICKETS);
  assert_in_range(tiling->kept_tiles * (tiling->parts + spare) * tiling->seats.value *
                      cut->bound.op.accumulator_size,
                  1, SUMAC_PARTIAL_BYTES);
}
TEST(scratch_and_team_memory_suffice) { for_many_cuts(check_memory); }

static void check_spread(const struct cut *cut) {
  const struct sumac_plan *plan = &cut->task.plan;
  const struct sumac_tiling *tiling = &cut->tiling;
  if (cut->bound.op.accumulator_size <= 16 && plan->kept.count * plan->reduced.count >= 1 << 26)
    assert_true(tiling->parts == 0 || tiling->kept_tiles * tiling->parts >= MULTIPROCESSORS);
}
TEST(a_large_plan_reaches_every_multiprocessor) { for_many_cuts(check_spread); }
