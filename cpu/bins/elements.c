#include "cpu/bins/elements.h"

#include "cpu/convert/convert.h"
#include "cpu/tuning.h"
#include <string.h>

void sumac_begin_bin_walk(const struct sumac_task *task, struct sumac_bin_walk *walk) {
  struct sumac_space *blocks = &walk->blocks;
  *walk = (struct sumac_bin_walk){task, sumac_choose_bin_loops(), 0, 1, task->plan.reduced, NULL};
  for (int i = 1; i < blocks->rank && blocks->axes[walk->axis].extent < BINS_SHORTEST_RUN; i++)
    walk->axis = blocks->axes[i].extent > blocks->axes[walk->axis].extent ? i : walk->axis;
  for (int i = 0; i < walk->axis; i++)
    walk->inner *= blocks->axes[i].extent;
  struct sumac_axis *axis = &blocks->axes[walk->axis];
  const int64_t stretches = sumac_pieces(axis->extent, SUMAC_BIN_BLOCK);
  blocks->count = blocks->count / axis->extent * stretches;
  *axis = (struct sumac_axis){
      stretches, sumac_make_divisor(stretches),
      sumac_advance((struct sumac_cursor){{0}}, axis->step, stretches > 1 ? SUMAC_BIN_BLOCK : 0)};
}

/* Gives adjacent elements of the wanted type, where they lie or in `room`. Only adjacent ones
 * convert in vectors, so others are first gathered in `spare`. */
static const void *load(const void *from, int64_t step, sumac_type type, sumac_type wanted,
                        int64_t count, void *room, void *spare) {
  const struct sumac_conversion conversion = sumac_make_conversion(type, wanted);
  const struct sumac_conversion copy = sumac_copy_of(conversion.from_size);
  if (step != 1) {
    void *gathered = conversion.count ? spare : room;
    sumac_cpu_convert(gathered, 1, from, step, count, &copy);
    from = gathered;
  }
  if (conversion.count == 0)
    return from;
  sumac_cpu_convert(room, 1, from, 1, count, &conversion);
  return room;
}

static const void *load_port(const struct sumac_task *task, int port,
                             const struct sumac_cursor *first, const struct sumac_cursor *step,
                             sumac_type wanted, struct sumac_bin_block *block, void *room) {
  return load(sumac_element_at(&task->ports[port], first->at[port]), step->at[port],
              task->ports[port].type, wanted, block->count, room, block->words[0]);
}

static void evaluate(const struct sumac_operator *expression, const struct sumac_cursor *first,
                     const struct sumac_cursor *step, sumac_type wide,
                     struct sumac_bin_block *block) {
  const sumac_op *op = &expression->op;
  const bool is_wide = sumac_make_conversion(op->input_type, wide).count == 0;
  void *values[SUMAC_MAX_INPUTS];
  for (int input = 0; input < op->inputs; input++) {
    values[input] = is_wide ? block->wide[input] : block->parts[input];
    if (block->mask)
      memset(values[input], 0, (size_t)(block->count * op->input_size));
  }
  expression->cpu.evaluate(first, step, block->count, block->mask, expression->arguments, values);
  for (int input = 0; input < op->inputs; input++)
    block->inputs[input] =
        load(values[input], 1, op->input_type, wide, block->count, block->wide[input], NULL);
}

void sumac_load_bin_block(const struct sumac_bin_walk *walk, int64_t number,
                          struct sumac_bin_block *block) {
  const struct sumac_task *task = walk->task;
  const struct sumac_binning *binning = &task->bin.binning;
  const struct sumac_axis *axis = &task->plan.reduced.axes[walk->axis];
  const struct sumac_cursor first = sumac_seek(task->plan.origin, &walk->blocks, 0, number);
  const struct sumac_cursor *step = &axis->step;
  const int64_t stretch = number / walk->inner % walk->blocks.axes[walk->axis].extent;
  block->recipe = binning->recipe;
  block->count = sumac_lesser(axis->extent - stretch * SUMAC_BIN_BLOCK, SUMAC_BIN_BLOCK);
  block->index = first.at[SUMAC_INDEX];
  block->index_step = step->at[SUMAC_INDEX];
  block->column = first.at[SUMAC_BIN_COLUMN];
  block->column_step = step->at[SUMAC_BIN_COLUMN];
  block->mask = task->ports[SUMAC_MASK].data
                    ? load_port(task, SUMAC_MASK, &first, step, SUMAC_TRUTH, block, block->own_mask)
                    : NULL;
  const sumac_type wide = binning->recipe.parts > 1 ? SUMAC_CF64 : binning->recipe.wide;
  if (task->bin.expression)
    evaluate(task->bin.expression, &first, step, wide, block);
  for (int input = 0; !task->bin.expression && input < binning->recipe.inputs; input++)
    block->inputs[input] = load_port(task, input, &first, step, wide, block, block->wide[input]);
  const sumac_type index_type = binning->compared_as          ? binning->compared_as
                                : binning->has_narrow_indices ? SUMAC_U32
                                                              : SUMAC_I64;
  const struct sumac_port *indices = &task->ports[SUMAC_BIN_INDICES];
  block->bins_of_values = walk->bins_of_values;
  if (walk->bins_of_values)
    block->indices =
        load(sumac_element_at(indices, first.at[SUMAC_BIN_INDICES]), step->at[SUMAC_BIN_INDICES],
             sumac_size_of(indices->type) == 1 ? SUMAC_U8 : SUMAC_U16, SUMAC_U16, block->count,
             block->own_indices, block->words[0]);
  else if (task->bin.step != SUMAC_SURVEY)
    block->indices =
        load_port(task, SUMAC_BIN_INDICES, &first, step, index_type, block, block->own_indices);
  walk->loops->prepare(block);
}

int64_t sumac_count_tabled_values(const struct sumac_task *task) {
  const size_t size = sumac_size_of(task->ports[SUMAC_BIN_INDICES].type);
  const int64_t values = size == 1 ? 1 << 8 : 1 << 16;
  return task->bin.binning.compared_as && size <= 2 &&
                 task->plan.reduced.count >= values * BINS_USES_OF_TABLE
             ? values
             : 0;
}

void sumac_table_values(struct sumac_bin_walk *walk, uint32_t *table,
                        struct sumac_bin_block *block) {
  enum { SOME = 1 << 8 };
  const struct sumac_binning *binning = &walk->task->bin.binning;
  const sumac_type type = walk->task->ports[SUMAC_BIN_INDICES].type;
  const int size = (int)sumac_size_of(type);
  const int64_t length = sumac_count_tabled_values(walk->task);
  block->count = SOME;
  block->mask = NULL;
  block->bins_of_values = NULL;
  for (int64_t first = 0; first < length; first += SOME) {
    char *values = (char *)block->places;
    for (int i = 0; i < SOME; i++)
      sumac_write_integer(values + i * size, size, (uint64_t)(first + i));
    block->indices = load(values, 1, type, binning->compared_as, SOME, block->own_indices, NULL);
    walk->loops->find_cells(block, binning);
    memcpy(table + first, block->cells, SOME * sizeof *table);
  }
  walk->bins_of_values = table;
}
