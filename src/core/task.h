/* What an executor is asked to do: a kind of work, its ports, a plan, and what that kind needs
 * besides. A *reply* is host memory that holds its answer once the executor has been waited for. */
#pragma once

#include "src/core/operator.h"
#include "src/core/pass.h"
#include "src/core/port.h"
#include "src/core/topk.h"

enum sumac_kind {
  SUMAC_REDUCE,
  /* The plan has one axis in each space: the kept one steps through the segments' outputs, and the
   * reduced one through all the elements. Bad offsets fail before anything is written. */
  SUMAC_SEGMENTS,
  SUMAC_CHECK_OFFSETS, /* no more than that */
  SUMAC_SCAN,          /* any offsets have been checked */
  SUMAC_FINISH,        /* the end of a reduction, from its accumulators. Only the host does it */
  /* Takes an element of X, or its position, where MASK differs from Y, or from zero without that.
   */
  SUMAC_SELECT,
  SUMAC_TOP_K, /* each kept point is a line of at least k elements */
  SUMAC_PASS,
  SUMAC_COPY, /* from X to OUT, over the reduced space and with no origin */
  SUMAC_KINDS
};

/* The second output of a selection or of top-k. */
enum { SUMAC_POSITIONS = SUMAC_TOTAL };

/* For the kinds from SUMAC_REDUCE to SUMAC_FINISH. */
struct sumac_fold {
  const struct sumac_operator *bound;
  struct sumac_port offsets;
  bool skip_nan, exclusive;
  bool raw;     /* the outputs are accumulators */
  bool resumes; /* the initial values are results, not accumulators */
  /* Accumulators in host memory, or NULL: one for each output to finish, or the one that a scan of
   * one line goes on from. */
  const void *accumulators;
  void *carry; /* reply, or NULL: where such a scan got to */
};

struct sumac_task {
  enum sumac_kind kind;
  struct sumac_port ports[SUMAC_PORTS];
  /* The elements that a written port has at each of its points: top-k's k, a selection's room, and
   * otherwise 1. */
  int64_t slots;
  int64_t *selected; /* reply of a selection: how many it found, which may be more than fit */
  union {
    struct sumac_fold fold;
    struct sumac_top_k top_k;
    struct {
      const struct sumac_pass *terms;
      double *results; /* reply: one for each term */
    } pass;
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
  task->selected = NULL;
}

static inline bool sumac_has_operator(const struct sumac_task *task) {
  return task->kind <= SUMAC_FINISH;
}

static inline const sumac_op *sumac_op_of(const struct sumac_task *task) {
  return &task->fold.bound->op;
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

/* Fails with SUMAC_ERROR_DATA, for the first offset that is bad. */
sumac_status sumac_refuse_offset(const struct sumac_task *task, int64_t number);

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
  int device;
  const void *input[SUMAC_MAX_INPUTS];
  int64_t count, ddof;
  /* A scan's results are where its input is. Otherwise this is a reply, which takes the first
   * `out_size` bytes of the one result. */
  void *out;
  size_t out_size;
  void *value; /* reply, or NULL: the value of a location whose index went to `out` */
};

static inline bool sumac_is_flat_scan(const struct sumac_flat *flat) {
  return flat->gives >= SUMAC_FLAT_INCLUSIVE;
}
