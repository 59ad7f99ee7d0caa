/* Bringing some elements of neighbouring lines together, whatever their strides. */
#pragma once

#include "src/core/key_search.h"
#include "src/core/task.h"

/* Element i of line j of a panel is number i * step + j * pitch of its arrays. */
struct sumac_panel {
  int64_t first_line, lines, first, count;
  int64_t step, pitch;
  char *elements;
  uint8_t *mask; /* NULL if the task has none */
};

/* For lines that each have their elements adjacent. It keeps them out of each other's cache sets.
 */
static inline int64_t sumac_padded_pitch(int64_t count) { return (count + 63) / 64 * 64 + 16; }

/* Copies the elements and the mask to the panel's arrays. A lone line's are left where they are if
 * they are adjacent, and the panel points there. */
void sumac_fill_panel(const struct sumac_task *task, struct sumac_panel *panel);

/* How many lines are best copied together. */
int64_t sumac_lines_in_panel(const struct sumac_task *task);

/* Where the results of a line begin. */
char *sumac_results_of_line(const struct sumac_task *task, int64_t line);

/* For sumac_cpu_threads(). */
int64_t sumac_cost_of_quantiles(const struct sumac_task *task);
