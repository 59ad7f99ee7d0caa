#include "offload/tiles/tiles.h"

#include "offload/runtime/devices.h"
#include "offload/segments/deal.h"
#include "offload/tiles/tiling.h"
#include <string.h>

_Static_assert(sizeof(struct sumac_tiling) <= SUMAC_CONSTANT_BYTES, "a tiling is one constant");
_Static_assert(SUMAC_TEAM_HEADER_BYTES + SUMAC_SCAN_LEVELS * (SUMAC_MOST_TILED_BYTES + 16) <=
                   sizeof((struct sumac_tile *)NULL)->reserved,
               "the look-back must not reach the tile");

/* An estimate is a double. */
static struct sumac_conversion store_of(const struct sumac_task *task) {
  const struct sumac_op *op = sumac_op_of(task);
  return op->exact ? sumac_make_conversion(SUMAC_F64, op->result_type)
                   : task->ports[SUMAC_OUT].conversion;
}

static enum sumac_store_way way_of(const struct sumac_conversion *store) {
  const struct sumac_field field = store->fields[0];
  if (store->count == 0)
    return SUMAC_STORE_AS_IT_IS;
  if (store->count > 1 || store->from_size == (int)sumac_size_of(field.from_type))
    return SUMAC_STORE_NUMBERS;
  if (field.from_type == SUMAC_I64)
    return SUMAC_STORE_INDEX;
  return field.from_offset ? SUMAC_STORE_MAXIMUM : SUMAC_STORE_MINIMUM;
}

static struct sumac_field last_field(const struct sumac_conversion *store) {
  return store->fields[store->count > 0 ? store->count - 1 : 0];
}

static struct sumac_tile_store describe_store(const struct sumac_conversion *conversion) {
  struct sumac_tile_store store = {.size = conversion->to_size};
  const sumac_type type = last_field(conversion).from_type;
  if (!sumac_is_integer(type))
    return store;
  const uint64_t all = UINT64_MAX >> (64 - 8 * sumac_integer_bytes(type));
  store.bias = sumac_is_signed(type) ? all / 2 + 1 : 0;
  store.least = -store.bias;
  store.most = all - store.bias;
  if (conversion->saturate) {
    store.least = sumac_saturate(store.least, sumac_is_signed(type), conversion->saturate);
    store.most = sumac_saturate(store.most, sumac_is_signed(type), conversion->saturate);
  }
  store.least += store.bias;
  store.most += store.bias;
  return store;
}

/* Whether each result has at least one element, and nothing else. */
static bool comes_from_elements(const struct sumac_task *task) {
  return task->plan.reduced.count > 0 && task->kind != SUMAC_SEGMENTS && !task->fold.exclusive &&
         !task->ports[SUMAC_MASK].data && !sumac_has_initial(task);
}

/* Whether an integer result needs more than dropping its upper bytes. Only the identity of a wider
 * type's kernel can be out of the narrower one's range. */
static bool needs_clamp(const struct sumac_task *task, const struct sumac_conversion *store) {
  const struct sumac_op *op = sumac_op_of(task);
  if (store->to_size > store->from_size || !store->saturate || comes_from_elements(task))
    return store->to_size > store->from_size;
  if (store->count > 1)
    return true;
  _Alignas(16) char identity[SUMAC_MOST_TILED_BYTES];
  uint64_t result = 0, stored = 0;
  op->identity(identity, 1);
  op->finish(identity, &result, 1, sumac_op_arguments(task->fold.bound));
  sumac_convert_run(&stored, 1, &result, 1, 1, store);
  return memcmp(&stored, &result, (size_t)store->to_size) != 0;
}

static uint32_t formats_of(const struct sumac_task *task, const struct sumac_tiling *tiling,
                           const struct sumac_conversion *store) {
  const sumac_type stored = last_field(store).to_type;
  const bool is_other = sumac_is_integer(stored) ? needs_clamp(task, store) : stored == SUMAC_BF16;
  uint32_t fields[SUMAC_FORMATS] = {
      [SUMAC_FORMAT_MASK_BYTES] = (uint32_t)tiling->ports[SUMAC_MASK].size,
      [SUMAC_FORMAT_HEAD_BYTES] = (uint32_t)tiling->ports[SUMAC_HEADS].size,
      [SUMAC_FORMAT_FLAGS] = task->fold.skip_nan * SUMAC_FORMAT_SKIPS_NAN |
                             task->fold.exclusive * SUMAC_FORMAT_EXCLUSIVE |
                             (store->empty.test != SUMAC_NEVER_EMPTY) * SUMAC_FORMAT_FILLS_NAN |
                             is_other * SUMAC_FORMAT_OTHER_KIND,
      [SUMAC_FORMAT_STORE_WAY] = way_of(store),
      [SUMAC_FORMAT_STORE_BYTES] = store->count ? (uint32_t)sumac_size_of(stored) : 0};
  for (int input = 0; input < SUMAC_MAX_INPUTS; input++) {
    const sumac_type type = task->ports[input].type;
    const int size = tiling->ports[input].size;
    if (sumac_op_of(task)->shapes & SUMAC_SHAPE_IN_DOUBLE)
      fields[SUMAC_FORMAT_INPUTS + input] =
          task->ports[input].conversion.count ? (uint32_t)type : 0;
    else if (task->ports[input].data && size < sumac_op_of(task)->input_size)
      fields[SUMAC_FORMAT_INPUTS + input] =
          (uint32_t)(sumac_is_complex(type) ? size / 2 : size) |
          (sumac_is_signed(type) || type == SUMAC_BF16) * SUMAC_FORMAT_OTHER_KIND;
  }
  uint32_t formats = 0;
  for (int field = 0; field < SUMAC_FORMATS; field++)
    formats |= fields[field] << 4 * field;
  return formats;
}

static int64_t count_tiles(const struct sumac_task *task, const struct sumac_tiling *tiling) {
  if (task->kind != SUMAC_SEGMENTS)
    return tiling->kept_tiles * tiling->reduced_tiles;
  return sumac_pieces(task->plan.reduced.count + task->plan.kept.count * tiling->weight,
                      tiling->axes[0].length.value);
}

/* How many tiles one launch has, if they look back. There must be room for their nodes. */
static int64_t count_at_once(const struct sumac_device *device, const struct sumac_task *task,
                             const struct sumac_tiling *tiling) {
  const int size = sumac_tiled_accumulator_size(sumac_op_of(task));
  /* The counts of runs take half the nodes, and each launch's has 32 bits. */
  const int64_t room = sumac_most_tiles(task->kind == SUMAC_RUNS ? 2 * ((size + 3) & -4) : size);
  return sumac_lesser(sumac_lesser(room, device->tuning.tiles.most_at_once),
                      count_tiles(task, tiling));
}

/* Teams of so many bytes on a multiprocessor. */
static int count_resident(const struct sumac_device *device, int bytes) {
  const int64_t teams = sumac_known_device(device->number)->gpu.team_bytes / bytes;
  const int most = device->tuning.tiles.resident_teams;
  return teams > 0 && teams < most ? (int)teams : most;
}

static sumac_status send_tiling(struct sumac_device *device, const struct sumac_task *task,
                                sumac_launcher *launcher, struct sumac_tiling *tiling,
                                struct sumac_launch *launch, int *bytes) {
  const sumac_status status = sumac_ask_team_bytes(device, launcher, SUMAC_TEAM_THREADS, bytes);
  if (status)
    return status;
  *bytes = sumac_make_tiling(device, task, *bytes, count_resident(device, *bytes), tiling);
  tiling->at_once = (int32_t)count_at_once(device, task, tiling);
  tiling->cuts = device->partials;
  const struct sumac_conversion store = store_of(task);
  tiling->store = describe_store(&store);
  tiling->formats = formats_of(task, tiling, &store);
  return sumac_constant_for(device, sumac_count_points(task), tiling, (size_t)tiling->bytes,
                            (const void **)&launch->tiling);
}

sumac_status sumac_aim_tile_fold(struct sumac_device *device, const struct sumac_task *task,
                                 struct sumac_launch *launch, struct sumac_grid *grid) {
  struct sumac_tiling tiling;
  int bytes;
  const sumac_status status =
      send_tiling(device, task, sumac_op_of(task)->device->tile_fold, &tiling, launch, &bytes);
  launch->partials = device->partials;
  if (!status)
    *grid = sumac_grid_of(device, sumac_teams_for_jobs(device, &tiling), bytes);
  return status;
}

/* Each launch hands a carry to the next. A scan's launches count tiles, and others' places on their
 * line. */
static sumac_status run_looking_back(struct sumac_device *device, const struct sumac_task *task,
                                     sumac_launcher *launcher, const struct sumac_tiling *tiling,
                                     int bytes, struct sumac_launch *launch) {
  const int64_t tiles = count_tiles(task, tiling), most = tiling->at_once;
  sumac_status status = SUMAC_OK;
  launch->partials = device->nodes;
  launch->reply = (void *)task->fold.accumulators;
  for (int64_t done = 0, turn = 0; !status && done < tiles; done += most, turn = !turn) {
    launch->first = task->kind == SUMAC_SCAN ? done : done * tiling->axes[0].length.value;
    launch->carry = launch->reply;
    launch->reply = done + most >= tiles && task->fold.carry ? task->fold.carry
                                                             : &device->handover->carries[turn];
    if (task->kind == SUMAC_SEGMENTS)
      status = sumac_deal_segments(device, task, most, *launch);
    if (!status)
      status = sumac_device_next_epoch(device, &launch->flags);
    if (!status)
      status =
          sumac_launch_teams(device, launcher, sumac_lesser(most, tiles - done), bytes, launch);
  }
  return status;
}

sumac_status sumac_run_tile_segments(struct sumac_device *device, const struct sumac_task *task,
                                     struct sumac_launch launch) {
  sumac_launcher *launcher = sumac_op_of(task)->device->tile_segments;
  struct sumac_tiling tiling;
  int bytes;
  const sumac_status status = send_tiling(device, task, launcher, &tiling, &launch, &bytes);
  return status ? status : run_looking_back(device, task, launcher, &tiling, bytes, &launch);
}

sumac_status sumac_run_tile_scan(struct sumac_device *device, const struct sumac_task *task,
                                 struct sumac_launch launch) {
  sumac_launcher *launcher = sumac_op_of(task)->device->tile_scan;
  struct sumac_tiling tiling;
  int bytes;
  sumac_status status = send_tiling(device, task, launcher, &tiling, &launch, &bytes);
  if (status)
    return status;
  if (task->fold.offsets.data)
    launch.total = NULL;
  if (tiling.parts == 0)
    return run_looking_back(device, task, launcher, &tiling, bytes, &launch);
  const int64_t teams = sumac_teams_for_jobs(device, &tiling);
  struct sumac_launch sums = launch;
  sums.flags |= SUMAC_LAUNCH_RAW;
  if (tiling.parts > 1)
    status = sumac_launch_teams(device, launcher, teams, bytes, &sums);
  return status ? status : sumac_launch_teams(device, launcher, teams, bytes, &launch);
}

bool sumac_suits_estimates(const struct sumac_task *task) {
  const struct sumac_op *op = sumac_op_of(task);
  const struct sumac_plan *plan = &task->plan;
  /* Initial values may be in the outputs. */
  return op->exact && op->device->tile_fold && !task->fold.raw && !sumac_has_initial(task) &&
         plan->kept.count > 1 && plan->reduced.count > 0;
}

sumac_status sumac_run_estimate(struct sumac_device *device, const struct sumac_task *task,
                                struct sumac_launch *exact) {
  const struct sumac_op *op = sumac_op_of(task);
  const int64_t to_float = op->result_type == SUMAC_F32;
  struct sumac_launch launch = *exact;
  struct sumac_grid grid;
  sumac_status status = sumac_device_next_epoch(device, &launch.flags);
  launch.doubts = exact->doubts = &device->handover->doubts;
  launch.check = exact->check = device->epoch;
  if (!status)
    status = sumac_device_constant(device, &to_float, sizeof to_float, &launch.arguments);
  if (!status && task->fold.offsets.data)
    return sumac_run_tile_segments(device, task, launch);
  if (!status)
    status = sumac_aim_tile_fold(device, task, &launch, &grid);
  return status ? status : sumac_launch(device, op->device->tile_fold, grid, &launch);
}
