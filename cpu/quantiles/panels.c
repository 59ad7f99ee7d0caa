#include "cpu/quantiles/panels.h"

#include "cpu/convert/convert.h"
#include "cpu/tuning.h"
#include "src/core/planner.h"

/* Part of a port's panel: lines that are neighbours along the first kept axis. */
static void copy_lines(const struct sumac_task *task, int port, const struct sumac_panel *panel,
                       const struct sumac_conversion *conversion, char *to, int64_t line,
                       int64_t lines) {
  const struct sumac_plan *plan = &task->plan;
  const struct sumac_axis *along = plan->reduced.axes;
  const struct sumac_cursor start = sumac_seek(plan->origin, &plan->kept, 0, line);
  for (int64_t done = 0; done < panel->count;) {
    const int64_t position = panel->first + done, left = panel->count - done;
    const int64_t run = sumac_lesser(left, along->extent - position % along->extent);
    const int64_t offset = sumac_seek(start, &plan->reduced, 0, position).at[port];
    struct sumac_matrix target = {to + done * panel->step * conversion->to_size, panel->step,
                                  panel->pitch};
    struct sumac_matrix source = {sumac_element_at(&task->ports[port], offset),
                                  along->step.at[port], plan->kept.axes[0].step.at[port]};
    /* A lone line takes several of its own rows instead. */
    int64_t runs = 1;
    if (lines == 1 && run == along->extent && plan->reduced.rank > 1) {
      runs = sumac_lesser(left / run, along[1].extent - position / run % along[1].extent);
      target.pitch = run * target.step;
      source.pitch = along[1].step.at[port];
    }
    sumac_cpu_convert_rows(target, source, run, lines * runs, conversion);
    done += run * runs;
  }
}

/* Gives where the port's part of the panel is. */
static void *fill_port(const struct sumac_task *task, int port, const struct sumac_panel *panel,
                       struct sumac_conversion conversion, char *to) {
  const struct sumac_plan *plan = &task->plan;
  const struct sumac_axis *along = plan->reduced.axes;
  if (panel->lines == 1 && panel->step == 1 && along->step.at[port] == 1 && conversion.count == 0 &&
      panel->first % along->extent + panel->count <= along->extent) {
    const struct sumac_cursor start = sumac_seek(plan->origin, &plan->kept, 0, panel->first_line);
    return sumac_element_at(&task->ports[port],
                            sumac_seek(start, &plan->reduced, 0, panel->first).at[port]);
  }
  const int64_t extent = plan->kept.axes[0].extent;
  for (int64_t done = 0; done < panel->lines;) {
    const int64_t line = panel->first_line + done;
    const int64_t lines = sumac_lesser(panel->lines - done, extent - line % extent);
    copy_lines(task, port, panel, &conversion, to + done * panel->pitch * conversion.to_size, line,
               lines);
    done += lines;
  }
  return to;
}

void sumac_fill_panel(const struct sumac_task *task, struct sumac_panel *panel) {
  const struct sumac_port *mask = &task->ports[SUMAC_MASK];
  panel->elements = fill_port(task, SUMAC_X, panel, sumac_copy_of(task->quantiles.question->size),
                              panel->elements);
  panel->mask = mask->data
                    ? fill_port(task, SUMAC_MASK, panel,
                                sumac_make_conversion(mask->type, SUMAC_TRUTH), (char *)panel->mask)
                    : NULL;
}

int64_t sumac_lines_in_panel(const struct sumac_task *task) {
  const int64_t most = QUANTILES_SIDE_BY_SIDE * 4 / sumac_key_size(task->quantiles.question);
  return sumac_runs_across(&task->plan) ? sumac_lesser(task->plan.kept.count, most) : 1;
}

char *sumac_results_of_line(const struct sumac_task *task, int64_t line) {
  return sumac_element_at(&task->ports[SUMAC_OUT],
                          sumac_seek(task->plan.origin, &task->plan.kept, 0, line).at[SUMAC_OUT]);
}

int64_t sumac_cost_of_quantiles(const struct sumac_task *task) {
  /* A higher cost would let the threads' rooms grow with the input. */
  enum { MOST_ELEMENTS = 1 << 26 };
  const int64_t elements = task->plan.kept.count * task->plan.reduced.count;
  return sumac_lesser(elements, MOST_ELEMENTS) * QUANTILES_BYTES_PER_ELEMENT;
}
