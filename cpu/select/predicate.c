#include "cpu/select/predicate.h"

#include "cpu/bind.h"

void sumac_cpu_test_points(const struct sumac_task *task, int64_t begin, int64_t end,
                           uint8_t *flags) {
  const struct sumac_space *space = &task->plan.reduced;
  sumac_marker *mark = task->selection.kernels.cpu[sumac_cpu_isa];
  for (int64_t position = begin, count; position < end; position += count) {
    const struct sumac_cursor first = sumac_seek(task->plan.origin, space, 0, position);
    int64_t starts[3];
    for (int coordinate = 0; coordinate < 3; coordinate++)
      starts[coordinate] = first.at[sumac_coordinate_port(coordinate)];
    /* The largest box that begins here: part of a row, or whole rows, or whole planes. */
    int64_t extents[3] = {1, 1, 1};
    count = 1;
    for (const struct sumac_axis *axis = space->axes; axis < space->axes + space->rank; axis++) {
      const int64_t extent =
          sumac_lesser(axis->extent - position / count % axis->extent, (end - position) / count);
      if (extent == 0)
        break;
      extents[sumac_coordinate_along(axis)] = extent;
      count *= extent;
      if (extent < axis->extent)
        break;
    }
    mark(starts, extents, task->selection.predicate->arguments, flags + (position - begin));
  }
}
