/* What an executor is asked to do: a kind of work, its ports, a plan, and what that kind needs
 * besides. A task may start long before it runs, so what one leaves for the next is in memory
 * within the executor's reach, and the host need not see it. */
#pragma once

#include "src/core/operator.h"
#include "src/core/pass.h"
#include "src/core/port.h"
#include "src/core/selection.h"
#include "src/core/topk.h"
#include <sumac/detail/binning.h>

enum sumac_kind {
  SUMAC_REDUCE,
  /* The plan has one axis in each space: the kept one steps through the segments' outputs, and the
   * reduced one through all the elements. Bad offsets fail before anything is written. */
  SUMAC_SEGMENTS,
  SUMAC_CHECK_OFFSETS, /* no more than that */
  /* Segments that are runs of equal HEADS, for which the outputs have room. Their keys go to
   * RUN_KEYS, and their number to fold.runs. See sumac_executor_table.finds_runs. */
  SUMAC_RUNS,
  SUMAC_SCAN,   /* any offsets have been checked */
  SUMAC_FINISH, /* the end of a reduction, from its accumulators. Only the host does it */
  /* Takes an element of X, or its position, where MASK differs from Y, or from zero without that.
   */
  SUMAC_SELECT,
  SUMAC_TOP_K,     /* each kept point is a line of at least k elements */
  SUMAC_QUANTILES, /* each kept point is a line, with a slot for each fraction */
  SUMAC_PASS,
  SUMAC_BIN,        /* one step of a reduction by index */
  SUMAC_COPY,       /* from X to OUT, over the reduced space and with no origin */
  SUMAC_OWN_KERNEL, /* a user's, from <sumac/define_kernel.h>. Only a device does it */
  SUMAC_KINDS
};

/* The steps from SUMAC_SURVEY on read the elements, which are the reduced space. The others visit
 * the cells, which are the kept space, with their numbers as its index. */
enum sumac_bin_step {
  SUMAC_CLEAR_WORDS, /* as many as there are points */
  SUMAC_READ_EDGES,  /* from INITIAL */
  SUMAC_CHECK_EDGES,
  SUMAC_SURVEY_INITIAL,
  SUMAC_CARRY_LIMBS,
  SUMAC_SETTLE_WINDOW,
  SUMAC_CHECK_BINS,  /* fails if an earlier step has met bad data */
  SUMAC_FINISH_BINS, /* the same, and else writes the results */
  SUMAC_SURVEY,
  /* With SUMAC_EVERY_ROUND, which only a device does, it settles the lower windows too. */
  SUMAC_DEPOSIT
};

enum sumac_quantile_step {
  SUMAC_WHOLE_LINES, /* from the elements to the results; see takes_whole_lines */
  SUMAC_BEGIN_SEARCHES,
  SUMAC_COUNT_DIGITS, /* of a piece of each line */
  SUMAC_NARROW_SEARCHES,
  SUMAC_END_SEARCHES /* narrows them for the last time, and writes the results */
};

enum { SUMAC_MOST_QUANTILE_LINES = 1 << 22 }; /* of a task */

/* The searches of some lines, in the executor's memory. See key_search.h. */
struct sumac_searches {
  char *states, *censuses, *lists;
  int32_t bins_log;
  uint32_t list_room; /* keys for each line */
  bool is_shared;     /* with other ranks, so that a census has only its sums */
};

struct sumac_quantile_work {
  enum sumac_quantile_step step;
  bool begins_lines;  /* only such a piece counts the keys that have been listed */
  int64_t first_line; /* among the searches */
  const struct sumac_question *question; /* see quantiles.h */
  struct sumac_searches searches;
};

/* The second output of a selection or of top-k. */
enum { SUMAC_POSITIONS = SUMAC_TOTAL };
/* And that of SUMAC_RUNS, in the port that has no array otherwise. */
enum { SUMAC_RUN_KEYS = SUMAC_INDEX };

/* For the kinds from SUMAC_REDUCE to SUMAC_FINISH. */
struct sumac_fold {
  const struct sumac_operator *bound;
  struct sumac_port offsets;
  bool skip_nan, exclusive;
  bool raw;     /* the outputs are accumulators */
  bool resumes; /* the initial values are results, not accumulators */
  /* NULL, or accumulators: one for each output to finish, or the one that a scan of one line goes
   * on from. */
  const void *accumulators;
  void *carry;   /* NULL, or where such a scan got to */
  int64_t *runs; /* see sumac_task.tally */
};

/* A running count of selected elements. */
struct sumac_tally {
  const int64_t *before; /* NULL for 0 */
  int64_t *after;
  int64_t limit; /* no element is written from this rank on */
};

/* How many elements a selection has written, if it had `slots` for them. */
SUMAC_INLINE int64_t sumac_count_written(int64_t before, int64_t after, int64_t limit,
                                         int64_t slots) {
  return sumac_greater(sumac_lesser(sumac_lesser(after, limit) - before, slots), 0);
}

struct sumac_task {
  enum sumac_kind kind;
  struct sumac_port ports[SUMAC_PORTS];
  /* The elements that a written port has at each of its points: top-k's k, a selection's room, the
   * number of fractions, and otherwise 1. */
  int64_t slots;
  /* Unless `after` is NULL:
   * - A selection adds all that it finds, and writes its outputs from slot `before` on.
   * - A device's copy takes as many elements as that selection wrote, to the same slots.
   * - A device's segments are the runs that end where that selection found a change of key. It
   * wrote their offsets from number 1 on, and their outputs begin at `before`. If fold.runs is not
   * NULL, one more run goes on to the end, and the number of all is written there. */
  struct sumac_tally tally;
  union {
    struct sumac_fold fold;
    struct sumac_top_k top_k;
    struct sumac_quantile_work quantiles;
    struct {
      const struct sumac_pass *terms;
      double *results; /* one for each term */
    } pass;
    struct sumac_selection selection;
    struct {
      const struct sumac_kernel *kernel;
      struct sumac_grid grid;
      const void *arguments;
    } own;
    struct {
      enum sumac_bin_step step;
      struct sumac_binning binning;
      const struct sumac_operator *expression; /* NULL for arrays */
    } bin;
  };
  struct sumac_plan plan;
};

/* Leaves the kind's own struct and the plan to the caller. Clearing them would slow a short call.
 */
static inline void sumac_begin_task(struct sumac_task *task, enum sumac_kind kind) {
  task->kind = kind;
  for (int port = 0; port < SUMAC_PORTS; port++)
    task->ports[port] = (struct sumac_port){.device = SUMAC_HOST};
  task->slots = 1;
  task->tally = (struct sumac_tally){0};
}

static inline bool sumac_has_operator(const struct sumac_task *task) {
  return task->kind <= SUMAC_FINISH;
}

static inline const sumac_op *sumac_op_of(const struct sumac_task *task) {
  return &task->fold.bound->op;
}

static inline bool sumac_has_segments(const struct sumac_task *task) {
  return task->fold.offsets.data || task->kind == SUMAC_RUNS;
}

/* Its elements, and any offsets. */
static inline int64_t sumac_count_points(const struct sumac_task *task) {
  const struct sumac_plan *plan = &task->plan;
  return task->kind == SUMAC_RUNS  ? plan->reduced.count
         : task->fold.offsets.data ? plan->kept.count + plan->reduced.count
                                   : plan->kept.count * plan->reduced.count;
}

static inline bool sumac_has_initial(const struct sumac_task *task) {
  return task->ports[SUMAC_INITIAL].data != NULL;
}

static inline bool sumac_has_totals(const struct sumac_task *task) {
  return task->ports[SUMAC_TOTAL].data && task->ports[SUMAC_TOTAL].written;
}

static inline bool sumac_has_heads(const struct sumac_task *task) {
  return task->ports[SUMAC_HEADS].data && !task->ports[SUMAC_HEADS].written;
}

static inline struct sumac_offsets sumac_offsets_of(const struct sumac_task *task) {
  return (struct sumac_offsets){task->fold.offsets.data, task->fold.offsets.type};
}

/* Where a port's part of the task begins. */
static inline void *sumac_origin_of(const struct sumac_task *task, int port) {
  return sumac_element_at(&task->ports[port], task->plan.origin.at[port]);
}

/* For a user's kernel. */
sumac_status sumac_check_grid(int teams, int threads, int max_threads);

/* Fails with SUMAC_ERROR_DATA. */
sumac_status sumac_explain_refusal(enum sumac_reason reason, int64_t found, int64_t limit);

/* A task so plain that it needs no plan: adjacent elements in the kernels' own type, and no option
 * but ddof. */
struct sumac_flat {
  const sumac_op *kernels;
  enum {
    SUMAC_FLAT_RESULT,
    SUMAC_FLAT_ACCUMULATOR,
    SUMAC_FLAT_INCLUSIVE,
    SUMAC_FLAT_EXCLUSIVE
  } gives;
  int device, owner;
  bool out_is_there; /* the whole result goes to `out` on the device */
  const void *input[SUMAC_MAX_INPUTS];
  int64_t count, ddof;
  /* A scan's results are where its input is. Otherwise the host gets the first `out_size` bytes of
   * the one result here, by the end of the wait. */
  void *out;
  size_t out_size;
  void *value; /* NULL, or on the host the value of a location whose index went to `out` */
};

static inline size_t sumac_flat_result_size(const struct sumac_flat *flat) {
  return (size_t)(flat->gives == SUMAC_FLAT_ACCUMULATOR ? flat->kernels->accumulator_size
                                                        : flat->kernels->result_size);
}

static inline bool sumac_is_flat_scan(const struct sumac_flat *flat) {
  return flat->gives >= SUMAC_FLAT_INCLUSIVE;
}
