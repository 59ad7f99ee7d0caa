/* The vector loops of selection, which masked reductions use too. */
#pragma once

#include <sumac/detail/descriptor.h>

enum { SUMAC_MOST_MARKS = 4096 };

/* Which of a few elements are selected. The bits after `count` in the last word are zero. */
struct sumac_marks {
  int count, selected;
  uint64_t words[SUMAC_MOST_MARKS / 64];
};

/* Elements of `size` bytes that lie `step` elements apart. */
struct sumac_line {
  char *data;
  int64_t step, size;
};

struct sumac_select_kernels {
  /* Marks which of marks->count integers differ from those of `other`, or from zero if its data is
   * NULL. */
  void (*mark)(struct sumac_marks *marks, struct sumac_line mask, struct sumac_line other);
  /* These write marks->selected elements, and nothing after them. */
  void (*pack)(const struct sumac_marks *marks, struct sumac_line to, struct sumac_line from);
  void (*number)(const struct sumac_marks *marks, struct sumac_line to, int64_t first);
};

const struct sumac_select_kernels *sumac_cpu_select_kernels(enum sumac_isa isa);
