/* A shared pass on the CPU: each term's fold kernel runs over one block while it is in the cache.
 * Chunks have a fixed size and merge in order, so the number of threads changes no bit. */
#include "cpu/pass/pass.h"

#include "cpu/bind.h"
#include "cpu/convert/drop.h"
#include "cpu/overrides.h"
#include "cpu/select/kernels.h"
#include "cpu/threads.h"
#include "cpu/tuning.h"
#include <string.h>

enum {
  MOST_CHUNKS = 4096,
  LINE_BYTES = 64,
  PACK_BYTES = 32768, /* of all the operands, where they have to be packed */
  NAN_BLOCK = 512
};

/* The accumulators of these operators are one number. */
typedef union {
  float narrow;
  double wide;
} partial;

struct work {
  const struct sumac_pass *pass;
  const struct sumac_space *space;
  const struct sumac_select_kernels *select;
  sumac_fold_kernel *folds[SUMAC_PASS_TERMS];
  int64_t size; /* of an element */
  int64_t chunk;
  bool uncached;
  partial *partials;
};

struct room {
  partial parts[SUMAC_PASS_TERMS];
  _Alignas(64) char packed[PACK_BYTES];
  double without_nans[SUMAC_MAX_INPUTS][NAN_BLOCK];
};
_Static_assert(sizeof(struct room) <= SUMAC_ROOM_BYTES, "it must fit a thread's room");

/* A position in the box, and the offset of its row's start in each operand. */
struct walk {
  int64_t coordinates[SUMAC_MAX_RANK];
  int64_t rows[SUMAC_PASS_OPERANDS];
};

static void move_along(struct walk *walk, const struct sumac_pass *pass, int axis, int64_t by) {
  walk->coordinates[axis] += by;
  for (int i = 0; i < pass->operand_count + (pass->mask_type != SUMAC_NO_TYPE); i++)
    walk->rows[i] += by * pass->steps[axis][i];
}

static struct walk start_at(const struct sumac_pass *pass, const struct sumac_space *space,
                            int64_t position) {
  struct walk walk = {.coordinates = {position % space->axes[0].extent}};
  for (int axis = 1; axis < space->rank; axis++) {
    position /= space->axes[axis - 1].extent;
    move_along(&walk, pass, axis, position % space->axes[axis].extent);
  }
  return walk;
}

/* By no more than the rest of the row. */
static void advance(struct walk *walk, const struct sumac_pass *pass,
                    const struct sumac_space *space, int64_t count) {
  walk->coordinates[0] += count;
  if (walk->coordinates[0] < space->axes[0].extent)
    return;
  walk->coordinates[0] = 0;
  for (int axis = 1; axis < space->rank; axis++) {
    const bool wraps = walk->coordinates[axis] == space->axes[axis].extent - 1;
    move_along(walk, pass, axis, wraps ? -walk->coordinates[axis] : 1);
    if (!wraps)
      return;
  }
}

static struct sumac_line line_at(const struct sumac_pass *pass, const struct walk *walk,
                                 int operand, int64_t size) {
  const int64_t step = pass->steps[0][operand];
  const int64_t offset = walk->rows[operand] + walk->coordinates[0] * step;
  return (struct sumac_line){(char *)pass->operands[operand] + offset * size, step, size};
}

static double value_of(const sumac_op *kernels, partial part) {
  return kernels->accumulator_size == sizeof(float) ? part.narrow : part.wide;
}

/* Every operator that shares passes has a filler. */
static void fold_without_nans(const struct work *work, int term, const struct sumac_run *run,
                              struct room *room) {
  const sumac_op *op = work->pass->terms[term].kernels;
  const uint64_t filler = sumac_filler_of(op);
  for (int64_t first = 0; first < run->count; first += NAN_BLOCK) {
    struct sumac_run rest = {.count = sumac_lesser(NAN_BLOCK, run->count - first)};
    uint8_t keep[NAN_BLOCK];
    memset(keep, 1, sizeof keep);
    for (int input = 0; op->inputs > 1 && input < op->inputs; input++)
      sumac_drop_nans(keep, (const char *)run->input[input] + first * work->size, op->input_type,
                      rest.count);
    for (int input = 0; input < op->inputs; input++) {
      sumac_fill_dropped(room->without_nans[input],
                         (const char *)run->input[input] + first * work->size, op->input_type,
                         op->inputs > 1 ? keep : NULL, filler, rest.count);
      rest.input[input] = room->without_nans[input];
    }
    work->folds[term](&rest, &room->parts[term]);
  }
}

/* `count` adjacent elements of each operand. The terms share out prefetching `ahead` bytes of
 * the next block. */
static void fold_block(const struct work *work, char *const *operands, int64_t count, int64_t ahead,
                       struct room *room) {
  const struct sumac_pass *pass = work->pass;
  partial *parts = room->parts;
  for (int i = 0; i < pass->term_count; i++) {
    for (int64_t at = i * LINE_BYTES; at < ahead; at += pass->term_count * LINE_BYTES)
      for (int operand = 0; operand < pass->operand_count; operand++)
        __builtin_prefetch(operands[operand] + PASS_UNCACHED_BLOCK_BYTES + at, 0, 2);
    const struct sumac_pass_term *term = &pass->terms[i];
    const struct sumac_run run = {
        {operands[term->inputs[0]], operands[term->inputs[1]], operands[term->inputs[2]]},
        .count = count};
    const partial before = parts[i];
    work->folds[i](&run, &parts[i]);
    /* Any NaN shows in the result, so a block that has none costs nothing more. */
    if (pass->skip_nan && __builtin_isnan(value_of(term->kernels, parts[i]))) {
      parts[i] = before;
      fold_without_nans(work, i, &run, room);
    }
  }
}

static void fold_in_place(const struct work *work, struct walk *walk, int64_t left,
                          struct room *room) {
  const struct sumac_pass *pass = work->pass;
  const struct sumac_space *space = work->space;
  const int64_t block =
      (work->uncached ? PASS_UNCACHED_BLOCK_BYTES : PASS_CACHED_BLOCK_BYTES) / work->size;
  while (left > 0) {
    const int64_t count =
        sumac_lesser(sumac_lesser(left, block), space->axes[0].extent - walk->coordinates[0]);
    char *operands[SUMAC_PASS_OPERANDS];
    for (int i = 0; i < pass->operand_count; i++)
      operands[i] = line_at(pass, walk, i, work->size).data;
    fold_block(work, operands, count, work->uncached ? count * work->size : 0, room);
    advance(walk, pass, space, count);
    left -= count;
  }
}

static void gather(char *to, struct sumac_line from, int count) {
  if (from.size == sizeof(float))
    for (int i = 0; i < count; i++)
      ((float *)to)[i] = ((const float *)from.data)[i * from.step];
  else
    for (int i = 0; i < count; i++)
      ((double *)to)[i] = ((const double *)from.data)[i * from.step];
}

/* Packs the elements that count, of however many rows, into blocks. */
static void fold_packed(const struct work *work, struct walk *walk, int64_t left,
                        struct room *room) {
  const struct sumac_pass *pass = work->pass;
  const struct sumac_space *space = work->space;
  const int64_t size = work->size;
  const int64_t capacity =
      sumac_lesser(SUMAC_MOST_MARKS, PACK_BYTES / size / pass->operand_count) & -64;
  const bool masked = pass->mask_type != SUMAC_NO_TYPE;
  char *operands[SUMAC_PASS_OPERANDS];
  for (int i = 0; i < pass->operand_count; i++)
    operands[i] = room->packed + i * capacity * size;
  struct sumac_marks marks;
  for (int64_t filled = 0; left > 0;) {
    marks.count = marks.selected = (int)sumac_lesser(sumac_lesser(left, (capacity - filled) & -64),
                                                     space->axes[0].extent - walk->coordinates[0]);
    if (masked)
      work->select->mark(
          &marks, line_at(pass, walk, pass->operand_count, sumac_integer_bytes(pass->mask_type)),
          (struct sumac_line){0});
    for (int i = 0; i < pass->operand_count; i++) {
      const struct sumac_line to = {operands[i] + filled * size, 1, size};
      if (masked)
        work->select->pack(&marks, to, line_at(pass, walk, i, size));
      else
        gather(to.data, line_at(pass, walk, i, size), marks.count);
    }
    advance(walk, pass, space, marks.count);
    left -= marks.count;
    filled += marks.selected;
    if (filled > capacity / 2 || left == 0) {
      fold_block(work, operands, filled, 0, room);
      filled = 0;
    }
  }
}

static void fold_chunk(const void *context, int64_t chunk, void *room) {
  const struct work *work = context;
  const struct sumac_pass *pass = work->pass;
  const struct sumac_space *space = work->space;
  const int64_t count = sumac_lesser(work->chunk, space->count - chunk * work->chunk);
  partial *parts = ((struct room *)room)->parts;
  for (int i = 0; i < pass->term_count; i++)
    pass->terms[i].kernels->identity(&parts[i], 1);
  if (count > 0) {
    struct walk walk = start_at(pass, space, chunk * work->chunk);
    if (pass->mask_type == SUMAC_NO_TYPE && space->axes[0].extent >= PASS_LEAST_DIRECT_ROW &&
        sumac_has_dense_rows(pass))
      fold_in_place(work, &walk, count, room);
    else
      fold_packed(work, &walk, count, room);
  }
  memcpy(work->partials + chunk * pass->term_count, parts,
         (size_t)pass->term_count * sizeof *parts);
}

sumac_status sumac_cpu_pass(struct sumac_context *context, const struct sumac_task *task) {
  struct sumac_cpu_scratch *scratch = sumac_scratch_of(context);
  const struct sumac_pass *pass = task->pass.terms;
  const struct sumac_space *space = &task->plan.reduced;
  const int64_t count = sumac_greater(space->count, 1);
  struct work work = {.pass = pass,
                      .space = space,
                      .select = sumac_cpu_select_kernels(sumac_cpu_isa),
                      .size = (int64_t)sumac_type_size(pass->type),
                      .chunk =
                          sumac_pieces(count, MOST_CHUNKS * PASS_LEAST_CHUNK) * PASS_LEAST_CHUNK};
  const int64_t chunks = sumac_pieces(count, work.chunk);
  const sumac_status status = sumac_reserve(context, &scratch->partials,
                                            (size_t)(chunks * pass->term_count) * sizeof(partial));
  if (status)
    return status;
  work.partials = scratch->partials.data;
  for (int i = 0; i < pass->term_count; i++)
    work.folds[i] = sumac_cpu_fold_kernel(pass->terms[i].kernels, sumac_cpu_isa, pass->in_double);
  const int64_t bytes = sumac_lesser(count, INT32_MAX) * work.size * pass->operand_count;
  work.uncached = bytes > PASS_CACHE_BYTES;
  sumac_cpu_for(scratch, chunks, bytes, fold_chunk, &work);

  for (int i = 0; i < pass->term_count; i++) {
    const sumac_op *kernels = pass->terms[i].kernels;
    for (int64_t chunk = 1; chunk < chunks; chunk++)
      kernels->merge(&work.partials[i], &work.partials[chunk * pass->term_count + i], 1);
    task->pass.results[i] = value_of(kernels, work.partials[i]);
  }
  return SUMAC_OK;
}
