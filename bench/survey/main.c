/* Makes the calls that survey.py writes to its standard input, a line each. For each it prints the
 * seconds that it took, those of a flat sum of as many bytes, and whether its answer was right. */
#include "call.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { EXIT_USAGE = 2, EXIT_NO_HARDWARE = 77 };

void require(sumac_status status) {
  if (status != SUMAC_OK) {
    fprintf(stderr, "%s\n", sumac_last_error());
    exit(EXIT_FAILURE);
  }
}

static int64_t next_number(char **text) { return strtoll(*text, text, 10); }

/* Gives the bytes that the call moves. */
static int64_t parse(char *text, struct call *call) {
  *call = (struct call){.op = SUMAC_BUILTIN_SUM};
  const char *name = strsep(&text, " ");
  while (strcmp(name, sumac_op_name(sumac_builtin_op(call->op))) != 0)
    call->op++;
  call->kind = (enum kind)next_number(&text);
  call->axes = (unsigned)next_number(&text);
  call->skip_nan = next_number(&text);
  call->exclusive = next_number(&text);
  call->length = next_number(&text);
  call->k = next_number(&text);
  for (int role = 0; role < ROLES; role++) {
    sumac_view *view = &call->views[role];
    view->type = (sumac_type)next_number(&text);
    view->rank = (int32_t)next_number(&text);
    call->starts[role] = next_number(&text);
    for (int axis = 0; axis < view->rank; axis++) {
      view->extents[axis] = next_number(&text);
      view->strides[axis] = next_number(&text);
    }
  }
  if (call->views[OUT].type == SUMAC_NO_TYPE)
    call->views[OUT].type = sumac_result_type(sumac_builtin_op(call->op), call->views[X].type);
  return next_number(&text);
}

static sumac_status share_pass(sumac_queue *q, const struct call *call) {
  sumac_term terms[16] = {0};
  for (int t = 0; t < call->k; t++) {
    terms[t] = (sumac_term){sumac_builtin_op(term_operator(t)), .x = call->views[t % 2 ? Y : X]};
    if (term_operator(t) == SUMAC_BUILTIN_DOT)
      terms[t].y = call->views[t % 2 ? X : Y];
  }
  return sumac_reduce_many(
      q, terms, (int)call->k, call->views[OUT],
      SUMAC_OPTIONS(.flags = call->skip_nan ? SUMAC_SKIP_NAN : 0, .mask = call->views[MASK]));
}

static sumac_status make_call(sumac_queue *q, struct call *call) {
  const sumac_op *op = sumac_builtin_op(call->op);
  const sumac_view *views = call->views;
  sumac_options options = {.flags = call->skip_nan ? SUMAC_SKIP_NAN : 0,
                           .y = views[Y],
                           .weights = views[WEIGHTS],
                           .mask = views[MASK]};
  for (int axis = 0;
       call->kind != BY_INDEX && call->axes != (1U << views[X].rank) - 1 && axis < views[X].rank;
       axis++)
    if (call->axes >> axis & 1)
      options.axes[options.axis_count++] = axis;
  switch (call->kind) {
  case REDUCE:
    return sumac_reduce(q, op, views[X], views[OUT], &options);
  case SEGMENTS:
    return sumac_reduce_segments(q, op, views[X], views[MARKS], views[OUT], &options);
  case KEYS:
    return sumac_reduce_by_key(q, op, views[X], views[MARKS], views[OUT], views[SECOND],
                               &call->count, &options);
  case SELECT:
    return sumac_select(q, views[X], views[MASK], views[OUT], &call->count);
  case TOP_K:
    return sumac_top_k(q, views[X], call->k, views[OUT], views[SECOND], &options);
  case BY_INDEX:
    return sumac_reduce_by_index(q, op, views[X], views[MARKS], views[OUT], &options);
  case HISTOGRAM:
    return sumac_histogram(q, views[X], views[MARKS], views[OUT], &options);
  case PASS:
    return share_pass(q, call);
  default:
    *(call->kind == SCAN_BY_HEADS ? &options.heads : &options.offsets) = views[MARKS];
    return (call->exclusive ? sumac_exclusive_scan : sumac_inclusive_scan)(q, op, views[X],
                                                                           views[OUT], &options);
  }
}

static double now(void) {
  struct timespec time;
  (void)clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* The least of a few tries, of which a slow call gets two. */
static double time_call(sumac_queue *q, struct call *call) {
  enum { MOST_TRIES = 5 };
  double least = INFINITY;
  const double end = now() + 0.02;
  for (int tries = 0; tries < 2 || (tries < MOST_TRIES && now() < end); tries++) {
    const double start = now();
    require(make_call(q, call));
    least = fmin(least, now() - start);
  }
  return least;
}

static double time_flat_sum(sumac_queue *q, int64_t bytes) {
  float sum;
  struct call flat = {.op = SUMAC_BUILTIN_SUM, .axes = 1};
  flat.views[X] = SUMAC_ARRAY(provide_floats(q, bytes), bytes / (int)sizeof sum);
  flat.views[OUT] = SUMAC_SCALAR(&sum);
  return time_call(q, &flat);
}

int main(int argc, char **argv) {
  if (argc < 2 || (strcmp(argv[1], "cpu") != 0 && strcmp(argv[1], "gpu") != 0)) {
    fputs("usage: bench-survey cpu|gpu [unchecked]; bench/survey.py runs it\n", stderr);
    return EXIT_USAGE;
  }
  const bool on_gpu = strcmp(argv[1], "gpu") == 0;
  sumac_queue *q;
  if (sumac_queue_create(
          &(sumac_queue_options){.executor = on_gpu ? SUMAC_EXECUTOR_DEVICE : SUMAC_EXECUTOR_CPU},
          &q)) {
    fprintf(stderr, "%s\n", sumac_last_error());
    return EXIT_NO_HARDWARE;
  }
  char line[4096];
  while (fgets(line, sizeof line, stdin)) {
    struct call call;
    const int64_t bytes = parse(line, &call);
    provide_operands(q, &call);
    const double seconds = time_call(q, &call);
    printf("%g %g %d\n", seconds, time_flat_sum(q, bytes), argc > 2 || is_right(q, &call));
    (void)fflush(stdout);
  }
  return EXIT_SUCCESS;
}
