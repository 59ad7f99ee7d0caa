/* A user's sum and argmax of ELEMENT. Included once for each type. */
#define SUM(suffix) SUMAC_PASTE(NAMED(plus), suffix)
#define ARGMAX(suffix) SUMAC_PASTE(NAMED(peak), suffix)
#define LOCATION NAMED(sumac_location)

static inline ELEMENT SUM(identity)(void) { return 0; }
static inline ELEMENT SUM(lift)(ELEMENT x, int64_t index) {
  (void)index;
  return x;
}
static inline ELEMENT SUM(combine)(ELEMENT a, ELEMENT b) { return a + b; }
static inline ELEMENT SUM(finish)(ELEMENT all) { return all; }
#define SUMAC_OP_NAME NAMED(plus)
#define SUMAC_OP_INPUT ELEMENT
#define SUMAC_OP_ACCUMULATOR ELEMENT
#define SUMAC_OP_RESULT ELEMENT
#define SUMAC_OP_COMMUTES 1
#define SUMAC_OP_SHAPES SUMAC_SHAPE_FLAT
#include <sumac/define_op.h>

static inline LOCATION ARGMAX(identity)(void) { return (LOCATION){INT64_MAX, -INFINITY}; }
static inline LOCATION ARGMAX(lift)(ELEMENT x, int64_t index) { return (LOCATION){index, x}; }
static inline LOCATION ARGMAX(combine)(LOCATION a, LOCATION b) {
  return b.value > a.value || (b.value == a.value && b.index < a.index) ? b : a;
}
static inline LOCATION ARGMAX(finish)(LOCATION all) { return all; }
#define SUMAC_OP_NAME NAMED(peak)
#define SUMAC_OP_INPUT ELEMENT
#define SUMAC_OP_ACCUMULATOR LOCATION
#define SUMAC_OP_RESULT LOCATION
#define SUMAC_OP_COMMUTES 1
#define SUMAC_OP_SHAPES SUMAC_SHAPE_FLAT
#include <sumac/define_op.h>

static const char *NAMED(user_operator)(bench_case *c) {
  const ELEMENT *x = c->operands[0].memory;
  if (c->kind == BENCH_REDUCE && c->job->op == SUMAC_BUILTIN_SUM)
    return bench_failure(SUM(reduce)(bench_sumac.queue, x, c->count, c->result));
  if (c->kind == BENCH_REDUCE && c->job->op == SUMAC_BUILTIN_ARGMAX)
    return bench_failure(ARGMAX(reduce)(bench_sumac.queue, x, c->count, c->result));
  return "not a case of this side";
}

#undef SUM
#undef ARGMAX
#undef LOCATION
