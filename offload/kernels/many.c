/* A shared pass on a device. A warp takes one chunk of the box at a time and runs every term over
 * it, so an operand that several terms read comes from memory once and then from the cache. Lane i
 * finds where the chunk lies in operand i, and keeps the accumulator of term i. */
#include "offload/many.h"

#include "offload/device.h"
#include "src/select.h"
#include <sumac/offload/grid.h>

#define SUMAC_T f64
#include <sumac/ops/type.h>

enum { ITEMS = 8, LINE_BYTES = 128, MOST_PREFETCHED = 8 };

/* A term is the sum of a product, or a minimum. A maximum is the minimum of the negated elements.
 */
enum { FACTORS = 3, ABSOLUTE = 4, LEAST = 8, NEGATED = 16 };
struct form {
  _Alignas(4) uint8_t traits;
  uint8_t inputs[SUMAC_MAX_INPUTS];
};

/* A chunk is a patch of the first two axes: its lanes stand in rows of 1 << lanes_log, and their
 * items follow along axis `item_axis`. The launch's count is that of the chunks. */
struct many_layout {
  uint8_t rank, operands, terms;
  uint8_t mask_type;
  uint8_t lanes_log, item_axis;
  /* A full chunk is adjacent elements, all of which count. */
  bool plain;
  uint8_t prefetched;
  int64_t extents[2];
  struct form forms[SUMAC_PASS_TERMS];
  const char *data[SUMAC_PASS_OPERANDS];
  struct {
    int64_t chunks;
    struct sumac_divisor divisor;
  } axes[SUMAC_MAX_RANK - 1];
  int64_t steps[SUMAC_MAX_RANK][SUMAC_PASS_OPERANDS]; /* in bytes */
};
_Static_assert(sizeof(struct many_layout) <= SUMAC_CONSTANT_BYTES, "it travels as one constant");
_Static_assert(SUMAC_PASS_OPERANDS <= 32 && SUMAC_PASS_TERMS <= 32, "each takes a lane");

/* How many elements a chunk covers along an axis. */
SUMAC_INLINE int chunk_extent(int axis, int lanes, int lanes_log, int item_axis) {
  if (axis > 1)
    return 1;
  return (axis == 0 ? 1 << lanes_log : lanes >> lanes_log) * (axis == item_axis ? ITEMS : 1);
}

#if SUMAC_KERNEL_BODIES
SUMAC_INLINE double identity_of(struct form form) {
  return form.traits & LEAST ? sumac_min_f64_identity() : 0;
}

SUMAC_INLINE double combine(struct form form, double left, double right) {
  return form.traits & LEAST ? sumac_min_f64_combine(left, right) : left + right;
}

/* Every lane gets the same result, since both operations give the same bits either way round. */
SUMAC_INLINE double combine_lanes(struct form form, double value) {
  const int lanes = sumac_warp_size();
  return form.traits & LEAST ? sumac_min_f64_warp_reduce(value, lanes, lanes)
                             : sumac_add_f64_warp_reduce(value, lanes, lanes);
}

SUMAC_INLINE double combine_items(struct form form, const double *values) {
  double all = values[0];
  SUMAC_UNROLL
  for (int k = 1; k < ITEMS; k++)
    all = combine(form, all, values[k]);
  return all;
}

/* One lane's view of a chunk. */
struct chunk {
  const char *start; /* in the operand that has the lane's number */
  int column, row;   /* of the lane's first item, from the start */
  int spacing;       /* of its items, along their axis */
  uint32_t kept;     /* which of its items lie in the box and count */
};

/* Reads the bits of a lane's items of one operand; zero for those that do not count. */
SUMAC_INLINE void read_bits(const struct many_layout *layout, const struct chunk *chunk,
                            int operand, int size, bool plain, uint64_t *items) {
  const int lanes = sumac_warp_size();
  const char *next = sumac_warp_broadcast(chunk->start, operand, lanes);
  int64_t step = lanes * size;
  if (plain) {
    next += sumac_hardware_lane() * size;
  } else {
    const int64_t across = layout->steps[0][operand];
    const int64_t down = layout->steps[1][operand];
    next += chunk->column * across + chunk->row * down;
    step = (layout->item_axis ? down : across) * chunk->spacing;
  }
  SUMAC_UNROLL
  for (int k = 0; k < ITEMS; k++, next += step) {
    items[k] = 0;
    if (plain || chunk->kept >> k & 1)
      items[k] = sumac_read_unsigned(next, size);
  }
}

/* Reads them as numbers, and clears the bits of those that are to be skipped. */
SUMAC_INLINE void read_items(const struct sumac_launch *launch, const struct chunk *chunk,
                             int operand, sumac_type type, bool plain, double *values,
                             uint32_t *kept) {
  uint64_t items[ITEMS];
  read_bits(launch->arguments, chunk, operand, type == SUMAC_F32 ? 4 : 8, plain, items);
  SUMAC_UNROLL
  for (int k = 0; k < ITEMS; k++)
    values[k] = type == SUMAC_F32 ? sumac_float_of_bits((uint32_t)items[k])
                                  : __builtin_bit_cast(double, items[k]);
  if (!plain && (launch->flags & SUMAC_LAUNCH_SKIP_NAN)) {
    SUMAC_UNROLL
    for (int k = 0; k < ITEMS; k++)
      *kept &= ~((uint32_t)__builtin_isnan(values[k]) << k);
  }
}

/* A term over one chunk, in every lane. */
SUMAC_INLINE double fold_term(const struct sumac_launch *launch, const struct chunk *chunk,
                              struct form form, sumac_type type, bool plain) {
  uint32_t kept = plain ? sumac_first_bits(ITEMS) : chunk->kept;
  double values[ITEMS];
  read_items(launch, chunk, form.inputs[0], type, plain, values, &kept);
  const uint64_t cleared = (uint64_t)((form.traits & ABSOLUTE) != 0) << 63;
  const uint64_t flipped = (uint64_t)((form.traits & NEGATED) != 0) << 63;
  SUMAC_UNROLL
  for (int k = 0; k < ITEMS; k++) {
    values[k] =
        __builtin_bit_cast(double, (__builtin_bit_cast(uint64_t, values[k]) & ~cleared) ^ flipped);
  }
  SUMAC_ROLLED
  for (int input = 1; input < (form.traits & FACTORS); input++) {
    double factors[ITEMS];
    read_items(launch, chunk, input == 1 ? form.inputs[1] : form.inputs[2], type, plain, factors,
               &kept);
    SUMAC_UNROLL
    for (int k = 0; k < ITEMS; k++)
      values[k] *= factors[k];
  }
  SUMAC_UNROLL
  for (int k = 0; k < ITEMS; k++)
    values[k] = kept >> k & 1 ? values[k] : identity_of(form);
  const struct form least = {.traits = LEAST};
  const struct form sum = {0};
  return form.traits & LEAST ? combine_lanes(least, combine_items(least, values))
                             : combine_lanes(sum, combine_items(sum, values));
}

/* Appends a chunk to the accumulator of the term that has the lane's number. */
SUMAC_INLINE double fold_chunk(const struct sumac_launch *launch, const struct chunk *chunk,
                               struct form own, double all, sumac_type type, bool plain) {
  const struct many_layout *layout = launch->arguments;
  double mine = 0;
  SUMAC_ROLLED
  for (int term = 0; term < layout->terms; term++) {
    const struct form form = layout->forms[term];
    const double part = fold_term(launch, chunk, form, type, plain);
    if (sumac_hardware_lane() == term)
      mine = part;
  }
  return combine(own, all, mine);
}

SUMAC_INLINE uint32_t read_mask(const struct many_layout *layout, const struct chunk *chunk,
                                int size) {
  uint64_t items[ITEMS];
  read_bits(layout, chunk, layout->operands, size, false, items);
  uint32_t bits = 0;
  SUMAC_UNROLL
  for (int k = 0; k < ITEMS; k++)
    bits |= (uint32_t)(items[k] != 0) << k;
  return bits;
}

/* Finds a lane's items in a chunk with `left` elements of the box ahead of it along each axis. */
SUMAC_INLINE void take_place(const struct many_layout *layout, struct chunk *chunk,
                             const int *left) {
  const int lane = sumac_hardware_lane();
  const int lanes_log = layout->lanes_log;
  const int column = lane & ((1 << lanes_log) - 1);
  const int row = lane >> lanes_log;
  const bool inside = column < left[0] && row < left[1];
  const int rows_log = __builtin_ctz((unsigned)sumac_warp_size()) - lanes_log;
  const int more =
      layout->item_axis ? (left[1] - 1 - row) >> rows_log : (left[0] - 1 - column) >> lanes_log;
  chunk->column = column;
  chunk->row = row;
  chunk->spacing = 1 << (layout->item_axis ? rows_log : lanes_log);
  chunk->kept = inside ? sumac_first_bits(more + 1) : 0;
  if (layout->mask_type == SUMAC_NO_TYPE)
    return;
  const int size = sumac_integer_bytes(layout->mask_type);
  chunk->kept = size == 1   ? read_mask(layout, chunk, 1)
                : size == 2 ? read_mask(layout, chunk, 2)
                : size == 4 ? read_mask(layout, chunk, 4)
                            : read_mask(layout, chunk, 8);
}

/* Where a chunk starts in an operand, and how much of it lies in the box along the first axes. */
SUMAC_INLINE const char *find_chunk(const struct many_layout *layout, int64_t number, int operand,
                                    int *left) {
  const char *start = layout->data[operand];
  left[1] = 1;
  SUMAC_ROLLED
  for (int axis = 0; axis < layout->rank; axis++) {
    int64_t coordinate = number;
    if (axis + 1 < layout->rank) {
      number = sumac_divide(number, SUMAC_VALUE(layout->axes[axis].divisor));
      coordinate -= number * layout->axes[axis].chunks;
    }
    const int extent = chunk_extent(axis, sumac_warp_size(), layout->lanes_log, layout->item_axis);
    coordinate *= extent;
    start += coordinate * layout->steps[axis][operand];
    if (axis == 0)
      left[0] = (int)sumac_lesser(extent, layout->extents[0] - coordinate);
    if (axis == 1)
      left[1] = (int)sumac_lesser(extent, layout->extents[1] - coordinate);
  }
  return start;
}

SUMAC_INLINE double fold_share(const struct sumac_launch *launch, struct form own,
                               sumac_type type) {
  const struct many_layout *layout = launch->arguments;
  const int lanes = sumac_warp_size();
  const int lane = sumac_hardware_lane();
  const int warps = SUMAC_TEAM_THREADS / lanes;
  double all = identity_of(own);
  SUMAC_ROLLED
  for (int64_t number = sumac_team_id() * warps + sumac_thread_id() / lanes; number < launch->count;
       number += sumac_team_count() * warps) {
    int left[2] = {0, 0};
    struct chunk chunk = {
        .start = find_chunk(layout, number, lane < SUMAC_PASS_OPERANDS ? lane : 0, left)};
    /* The terms load one after another, so start the operands on their way together. */
    const int ahead = lane < layout->prefetched ? left[0] * (type == SUMAC_F32 ? 4 : 8) : 0;
    SUMAC_ROLLED
    for (int at = 0; at < ahead; at += LINE_BYTES)
      sumac_prefetch(chunk.start + at);
    if (layout->plain && left[0] == lanes * ITEMS) {
      all = fold_chunk(launch, &chunk, own, all, type, true);
    } else {
      take_place(layout, &chunk, left);
      all = fold_chunk(launch, &chunk, own, all, type, false);
    }
  }
  return all;
}

/* A warp of the last team folds each term's partial results, in an order that never varies. */
SUMAC_INLINE void fold_teams(const struct sumac_launch *launch) {
  const struct many_layout *layout = launch->arguments;
  const int lanes = sumac_warp_size();
  const int teams = sumac_team_count();
  SUMAC_ROLLED
  for (int term = sumac_thread_id() / lanes; term < layout->terms;
       term += SUMAC_TEAM_THREADS / lanes) {
    const struct form form = layout->forms[term];
    const double *partials = (const double *)launch->partials + term * teams;
    double all = identity_of(form);
    SUMAC_ROLLED
    for (int first = sumac_hardware_lane(); first < teams; first += ITEMS * lanes) {
      double parts[ITEMS];
      SUMAC_UNROLL
      for (int k = 0; k < ITEMS; k++)
        parts[k] = first + k * lanes < teams ? partials[first + k * lanes] : identity_of(form);
      all = combine(form, all, combine_items(form, parts));
    }
    all = combine_lanes(form, all);
    if (sumac_hardware_lane() == 0)
      ((double *)launch->out)[term] = all;
  }
}

SUMAC_INLINE void many_kernel(const struct sumac_launch *launch, sumac_type type) {
  const struct many_layout *layout = launch->arguments;
  const int lane = sumac_hardware_lane();
  const int thread = sumac_thread_id();
  const struct form own = layout->forms[lane < SUMAC_PASS_TERMS ? lane : 0];
  double *threads = sumac_team_scratch();
  double all = threads[thread] = fold_share(launch, own, type);
  sumac_team_barrier();
  if (thread < layout->terms) {
    SUMAC_ROLLED
    for (int other = thread + sumac_warp_size(); other < SUMAC_TEAM_THREADS;
         other += sumac_warp_size())
      all = combine(own, all, threads[other]);
    ((double *)launch->partials)[thread * sumac_team_count() + sumac_team_id()] = all;
  }
  sumac_team_barrier();
  if (sumac_team_arrives_last(launch->tickets, (uint32_t)sumac_team_count()))
    fold_teams(launch);
}

SUMAC_INLINE void f32_kernel(const struct sumac_launch *launch) { many_kernel(launch, SUMAC_F32); }
SUMAC_INLINE void f64_kernel(const struct sumac_launch *launch) { many_kernel(launch, SUMAC_F64); }
#endif

#define SUMAC_KERNEL f32_kernel
#define SUMAC_LAUNCHER launch_many_f32
#include <sumac/offload/launcher.h>
#define SUMAC_KERNEL f64_kernel
#define SUMAC_LAUNCHER launch_many_f64
#include <sumac/offload/launcher.h>

static struct form form_of(const struct sumac_pass_term *term) {
  struct form form = {(uint8_t)term->kernels->inputs,
                      {term->inputs[0], term->inputs[1], term->inputs[2]}};
  switch (term->kernels->builtin) {
  case SUMAC_BUILTIN_SUMSQ:
    return (struct form){2, {term->inputs[0], term->inputs[0]}};
  case SUMAC_BUILTIN_ASUM:
  case SUMAC_BUILTIN_WEIGHTED_ASUM:
    form.traits |= ABSOLUTE;
    return form;
  case SUMAC_BUILTIN_MIN:
    form.traits |= LEAST;
    return form;
  case SUMAC_BUILTIN_MAX:
    form.traits |= LEAST | NEGATED;
    return form;
  case SUMAC_BUILTIN_ABSMAX:
    form.traits |= LEAST | NEGATED | ABSOLUTE;
    return form;
  default:
    return form;
  }
}

static double finish(struct form form, double all) {
  if (!(form.traits & NEGATED))
    return all;
  return (form.traits & ABSOLUTE) && all > 0 ? 0 : -all;
}

static int64_t chunks_along(const struct sumac_pass *pass, const struct many_layout *layout,
                            int lanes, int axis) {
  return sumac_pieces(pass->extents[axis],
                      chunk_extent(axis, lanes, layout->lanes_log, layout->item_axis));
}

/* Chunks lie along the rows, unless those are so short that chunks of several rows waste less. */
static void shape_chunks(const struct sumac_pass *pass, int lanes, struct many_layout *layout) {
  const uint8_t whole_warp = (uint8_t)__builtin_ctz((unsigned)lanes);
  if (pass->rank > 1) {
    const int64_t in_rows = sumac_pieces(pass->extents[0], lanes * ITEMS) * pass->extents[1];
    layout->item_axis = 1;
    while (layout->lanes_log < whole_warp && 1 << layout->lanes_log < pass->extents[0])
      layout->lanes_log++;
    const int64_t in_patches =
        chunks_along(pass, layout, lanes, 0) * chunks_along(pass, layout, lanes, 1);
    if (in_patches < in_rows - in_rows / 4)
      return;
  }
  layout->item_axis = 0;
  layout->lanes_log = whole_warp;
}

/* Gives the number of chunks. */
static int64_t describe(const struct sumac_pass *pass, int lanes, struct many_layout *layout) {
  const bool masked = pass->mask_type != SUMAC_NO_TYPE;
  layout->rank = (uint8_t)pass->rank;
  layout->operands = (uint8_t)pass->operand_count;
  layout->terms = (uint8_t)pass->term_count;
  layout->mask_type = (uint8_t)pass->mask_type;
  shape_chunks(pass, lanes, layout);
  const bool adjacent = layout->item_axis == 0 && sumac_has_dense_rows(pass);
  layout->plain = adjacent && !masked && !pass->skip_nan;
  if (adjacent)
    layout->prefetched = (uint8_t)sumac_lesser(pass->operand_count, MOST_PREFETCHED);
  for (int i = 0; i < pass->term_count; i++)
    layout->forms[i] = form_of(&pass->terms[i]);
  for (int i = 0; i < pass->operand_count + masked; i++) {
    const size_t size = sumac_type_size(i < pass->operand_count ? pass->type : pass->mask_type);
    layout->data[i] = pass->operands[i];
    for (int axis = 0; axis < pass->rank; axis++)
      layout->steps[axis][i] = pass->steps[axis][i] * (int64_t)size;
  }
  int64_t count = 1;
  for (int axis = 0; axis < pass->rank; axis++) {
    const int64_t chunks = chunks_along(pass, layout, lanes, axis);
    count *= chunks;
    if (axis < 2)
      layout->extents[axis] = pass->extents[axis];
    if (axis + 1 < pass->rank) {
      layout->axes[axis].chunks = chunks;
      layout->axes[axis].divisor = sumac_make_divisor(chunks);
    }
  }
  return count;
}

sumac_status sumac_offload_many(struct sumac_device *device, const struct sumac_pass *pass,
                                double *results) {
  const int lanes = device->tuning.warp_size;
  struct many_layout layout;
  __builtin_memset(&layout, 0, sizeof layout);
  struct sumac_launch launch = {.out = device->reply,
                                .tickets = device->tickets,
                                .partials = device->partials,
                                .count = describe(pass, lanes, &layout),
                                .flags = pass->skip_nan ? SUMAC_LAUNCH_SKIP_NAN : 0};
  const size_t bytes = offsetof(struct many_layout, steps) +
                       (size_t)sumac_greater(pass->rank, 2) * sizeof *layout.steps;
  sumac_status status = sumac_device_constant(device, &layout, bytes, &launch.arguments);
  if (status)
    return status;
  const int64_t teams =
      sumac_lesser(sumac_pieces(sumac_greater(launch.count, 1), SUMAC_TEAM_THREADS / lanes),
                   (int64_t)device->multiprocessors * sumac_pieces(device->tuning.fold_teams, 2));
  const struct sumac_grid grid = {device->number, (int32_t)teams,
                                  SUMAC_TEAM_HEADER_BYTES + SUMAC_TEAM_THREADS * sizeof(double)};
  status = (pass->type == SUMAC_F32 ? launch_many_f32 : launch_many_f64)(&grid, &launch);
  for (int i = 0; i < pass->term_count && !status; i++)
    results[i] = finish(layout.forms[i], ((const double *)device->reply)[i]);
  return status;
}
