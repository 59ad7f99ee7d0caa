/* What the benchmark's programs share. Each is this harness, one platform and one side.
 *
 * A case is named job/type/extents[/key=value]..., as in sum/f32/4x2^26/axis=1. The job is a
 * built-in operator's name or one of those in case.c. The keys are in bench_case. */
#ifndef BENCH_H
#define BENCH_H

#include "fold.h"

#include <sumac/reduce.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
  BENCH_MAX_OPERANDS = 16,
  BENCH_RESULT_BYTES = 256,
  BENCH_POWER_LAW = -1,
  BENCH_FIELD_SUMS = 5,
  BENCH_WARP_ROUNDS = 256
};

typedef enum bench_kind {
  BENCH_REDUCE,        /* of the whole box, to `result` */
  BENCH_AXIS,          /* to `out` */
  BENCH_SEGMENTS,      /* to `out` */
  BENCH_TOP,           /* k indices and then k values, to `out` */
  BENCH_WEIGHTED_SUMS, /* the products in bench_field_sums, to `result` */
  BENCH_DOT_MANY,      /* operand 0 with each of the k others, to `result` */
  BENCH_SCAN,          /* inclusive, to `out` */
  BENCH_SELECT,        /* operand 0 where operand 1 is set, to `out`; the count to `result` */
  BENCH_COPY,          /* to `out` */
  BENCH_STENCIL,       /* the sum of the squared 7-point Laplacian, to `result` */
  BENCH_WARP_REDUCE,   /* out[i] = the total, over the rounds r, of a warp's sum of x[i] + r */
  BENCH_WARP_SCAN      /* likewise with its inclusive scan */
} bench_kind;

/* How Sumac is called. */
typedef enum bench_via {
  BENCH_BLOCKING,
  BENCH_SUBMIT, /* on a non-blocking queue, not counting the wait */
  BENCH_CHAIN,  /* on a non-blocking queue, counting the wait after many calls */
  BENCH_USER,   /* with a user's operator */
  BENCH_FUSED,  /* with a fused expression */
  BENCH_LAMBDA  /* with the same in C++ */
} bench_via;

/* How an operator's result type follows from its input's, as in src/ops/list.h. */
typedef enum bench_result_rule {
  BENCH_RESULT_SAME,
  BENCH_RESULT_WIDE,
  BENCH_RESULT_REAL,
  BENCH_RESULT_MAGNITUDE,
  BENCH_RESULT_NORM,
  BENCH_RESULT_MEAN,
  BENCH_RESULT_FLAG,
  BENCH_RESULT_TALLY,
  BENCH_RESULT_RANGE,
  BENCH_RESULT_LOCATION,
  BENCH_RESULT_STATISTICS,
  BENCH_RESULT_COVARIANCE
} bench_result_rule;

typedef struct bench_job {
  const char *name;
  sumac_builtin op;
  int operand_count;
  bench_term term;
  bench_combine combine;
  bench_result_rule result;
  bench_kind kind;
} bench_job;

typedef struct bench_case bench_case;

/* The work that is timed, until its result can be read. Returns NULL, or why it failed. */
typedef const char *(*bench_call)(bench_case *c);

struct bench_case {
  const bench_job *job;
  bench_kind kind;
  sumac_type type, result_type;
  bool partitions; /* a selection that keeps the rest too, for which `out` is twice as long */
  int rank;
  int64_t extents[3], count; /* the extents are padded with leading ones */

  /* The keys. */
  int64_t axis;     /* reduce only this one */
  int64_t halo;     /* unread elements on every side of the box */
  int64_t pad;      /* unread elements after every row */
  int64_t segments; /* their length, or BENCH_POWER_LAW for "power_law" */
  int64_t k;
  int64_t threads; /* of the CPU: 1 by default, or "all" */
  int64_t data;    /* a bench_data */
  int64_t via;     /* a bench_via */

  /* On the platform, except that `result` is on the host, laid out as Sumac's results are. */
  int operand_count;
  bench_array operands[BENCH_MAX_OPERANDS];
  int32_t *offsets;
  void *out, *result;
  int64_t out_count;
  double bytes; /* the least that a call must read and write */

  /* A side may set these. */
  int calls;         /* how many calls one bench_call makes */
  bench_call settle; /* follows each bench_call, off the clock */
  int warp_width;
  void *rest; /* where a partition has left the other elements, if it keeps them in order */
};

/* The operands whose product each weighted sum adds up: a hydrodynamics code's volume, mass,
 * internal energy, kinetic energy and pressure. Operand 0, the cell's volume, is the weight. */
typedef struct bench_factors {
  int count, operands[3];
} bench_factors;
extern const bench_factors bench_field_sums[BENCH_FIELD_SUMS];

/* Whether the case is a plain reduction of adjacent elements. */
static inline bool bench_is_flat(const bench_case *c) {
  return c->kind == BENCH_REDUCE && c->operands[0].length == c->count && c->via == BENCH_BLOCKING;
}

/* Each side defines this: its way to run the case, or NULL if it has none. */
bench_call bench_prepare(bench_case *c);

/* Each platform defines these. A failure ends the program through bench_fail(). */
bool bench_open(void);  /* false if the hardware is not there */
int bench_device(void); /* -1 for the host */
void *bench_allocate(size_t bytes);
void *bench_allocate_result(void); /* host memory that the side's code can write */
void bench_release(void *memory);
void bench_upload(void *memory, const void *host, size_t bytes);
void bench_download(void *host, const void *memory, size_t bytes);
void bench_fill(const bench_array *array);
void bench_run_fold(const bench_fold *fold, bench_partial *partials, int64_t workers);

/* The harness. */
typedef enum bench_verdict {
  BENCH_RIGHT,
  BENCH_INEXACT, /* outside Sumac's error bound, as a peer's rounding may be */
  BENCH_WRONG
} bench_verdict;

__attribute__((noreturn)) void bench_fail(const char *why);
bool bench_parse(const char *name, bench_case *c);
void bench_provide_arrays(bench_case *c);
bench_verdict bench_check(const bench_case *c);

#ifdef __cplusplus
}
#endif

#endif
