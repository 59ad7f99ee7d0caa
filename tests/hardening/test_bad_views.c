/* Every way to spoil a view, applied to every operand of every general call. */
#include "refusal.h"

#include <stdio.h>

enum { IS_OUTPUT = 1, IS_OPTIONAL = 2, HAS_FREE_LENGTH = 4 };

typedef struct operand {
  const char *names;
  sumac_view *view;
  unsigned role;
} operand;

enum { MAX_OPERANDS = 10 };

static int list_operands(request *r, operand *present) {
  static const char *const SECOND[ENTRY_COUNT] = {[REDUCE_SEGMENTS] = "offsets",
                                                  [REDUCE_BY_KEY] = "keys",
                                                  [REDUCE_BY_INDEX] = "indices",
                                                  [HISTOGRAM] = "edges",
                                                  [REDUCE_MANY] = "terms",
                                                  [DOT_MANY] = "ys",
                                                  [SELECT] = "mask",
                                                  [SELECT_INDICES] = "mask"};
  const bool ranks = r->entry == TOP_K || r->entry == BOTTOM_K;
  const unsigned room = r->entry == REDUCE_BY_KEY || r->entry >= SELECT ? HAS_FREE_LENGTH : 0;
  const char *out = ranks ? "values" : r->entry == ACCUMULATE ? "accumulators" : "out";
  const operand all[MAX_OPERANDS] = {
      {r->entry == REDUCE_MANY ? "terms" : "x", &r->x, HAS_FREE_LENGTH},
      {SECOND[r->entry], &r->second, r->entry == SELECT_INDICES ? HAS_FREE_LENGTH : 0},
      {out, &r->out,
       IS_OUTPUT | room | (ranks ? IS_OPTIONAL : 0) |
           (r->entry == FINISH || r->entry == REDUCE_BY_INDEX ? HAS_FREE_LENGTH : 0)},
      {ranks ? "indices" : "run_keys", &r->second_out, IS_OUTPUT | IS_OPTIONAL | room},
      {"y", &r->options.y, 0},
      {"weights", &r->options.weights, IS_OPTIONAL},
      {"mask", &r->options.mask, IS_OPTIONAL},
      {"offsets", &r->options.offsets, IS_OPTIONAL},
      {"heads", &r->options.heads, IS_OPTIONAL},
      {"total", &r->options.total, IS_OUTPUT | IS_OPTIONAL}};
  int count = 0;
  for (int i = 0; i < MAX_OPERANDS; i++)
    if (all[i].view->type != SUMAC_NO_TYPE)
      present[count++] = all[i];
  return count;
}

/* clang-format off */
#define FAULTS(F) \
  F(NULL_DATA) F(ABSENT) F(NEGATIVE_EXTENT) F(COUNT_OVERFLOWS) F(SPAN_OVERFLOWS) F(LEAST_STRIDE) \
  F(RANK_9) F(NEGATIVE_RANK) F(NO_SUCH_TYPE) F(WRONG_KIND_OF_TYPE) F(FROM_A_HELPER) \
  F(NO_SUCH_MEMORY) F(NO_SUCH_DEVICE) F(WRONG_LENGTH) F(OVERLAPS_ITSELF) F(OVERLAPS_AN_INPUT) \
  F(OVERLAPS_AN_OUTPUT)
/* clang-format on */
#define AS_ENUMERATOR(name) name,
#define AS_TEXT(name) #name,
typedef enum fault { FAULTS(AS_ENUMERATOR) FAULT_COUNT } fault;
static const char *const FAULT_NAMES[] = {FAULTS(AS_TEXT)};

static unsigned spoil_output(fault f, const request *r, sumac_view *view) {
  const sumac_view *input = r->x.data ? &r->x : &r->second;
  if (f == OVERLAPS_ITSELF && view->rank > 0)
    view->strides[0] = 0;
  else if (f == OVERLAPS_AN_INPUT && input->data)
    view->data = (char *)input->data + sizeof(double);
  else if (f == OVERLAPS_AN_OUTPUT && view != &r->out)
    view->data = r->out.data;
  else
    return 0;
  return BAD_ARGUMENT;
}

/* Returns the statuses to expect, or none if this would be no fault in this operand. */
static unsigned spoil(fault f, const request *r, const operand *o) {
  sumac_view *view = o->view;
  switch (f) {
  case NULL_DATA:
    view->data = NULL;
    return BAD_ARGUMENT;
  case ABSENT:
    *view = (sumac_view){0};
    return o->role & IS_OPTIONAL ? 0 : UNUSABLE;
  case NEGATIVE_EXTENT:
    view->rank += view->rank == 0;
    view->extents[0] = -1;
    return BAD_ARGUMENT;
  case COUNT_OVERFLOWS:
    *view = (sumac_view){.data = view->data, .type = view->type, .rank = 2};
    view->extents[0] = view->extents[1] = INT64_C(1) << 32;
    return BAD_ARGUMENT;
  case SPAN_OVERFLOWS:
  case LEAST_STRIDE:
    view->strides[0] = f == LEAST_STRIDE ? INT64_MIN : INT64_MAX / 4;
    return view->rank > 0 ? BAD_ARGUMENT : 0;
  case RANK_9:
  case NEGATIVE_RANK:
    view->rank = f == RANK_9 ? SUMAC_MAX_RANK + 1 : -1;
    return BAD_ARGUMENT;
  case NO_SUCH_TYPE:
    view->type = 99;
    return UNUSABLE;
  case WRONG_KIND_OF_TYPE:
    view->type = SUMAC_CF32;
    return view == &r->x ? 0 : UNUSABLE;
  case FROM_A_HELPER:
    *view = sumac_slice(*view, SUMAC_MAX_RANK, 0);
    return BAD_ARGUMENT;
  case NO_SUCH_MEMORY:
    view->memory = 4;
    return BAD_ARGUMENT;
  case NO_SUCH_DEVICE:
    view->memory = SUMAC_MEMORY_DEVICE;
    view->device = 1000;
    return BAD_ARGUMENT | UNAVAILABLE | MISPLACED;
  case WRONG_LENGTH:
    view->extents[0] = view->rank == 0 ? 2 : view->extents[0] + 1;
    view->rank = view->strides[0] = 1;
    return o->role & HAS_FREE_LENGTH ? 0 : BAD_ARGUMENT;
  default:
    return o->role & IS_OUTPUT ? spoil_output(f, r, view) : 0;
  }
}

TEST(bad_views_are_refused) {
  workload w;
  workload_create(&w, 64);
  for (entry e = 0; e < ENTRY_COUNT; e++) {
    expected_hash(e, &w);
    for (int choice = 0; choice < MAX_OPERANDS * FAULT_COUNT; choice++) {
      request r = valid_request(e, &w);
      operand operands[MAX_OPERANDS];
      if (choice / FAULT_COUNT >= list_operands(&r, operands))
        break;
      const operand *o = &operands[choice / FAULT_COUNT];
      const fault f = choice % FAULT_COUNT;
      const unsigned statuses = spoil(f, &r, o);
      /* Of two that disagree, either may be blamed. */
      const bool sets_result_type =
          o->view == &r.out || (e == HISTOGRAM && o->view == &r.options.weights);
      const bool has_partner = f == OVERLAPS_AN_OUTPUT || (f == WRONG_LENGTH && e != REDUCE) ||
                               (f == WRONG_KIND_OF_TYPE && sets_result_type);
      char names[64];
      char what[64];
      (void)snprintf(names, sizeof names, "%s %s", o->names,
                     has_partner ? "out values total offsets" : "");
      (void)snprintf(what, sizeof what, "%s %s", o->names, FAULT_NAMES[f]);
      if (statuses)
        expect_request_refused(&w, &r, what, statuses, names);
    }
  }
  workload_destroy(&w);
  assert_no_misses();
}

#define LIST(...) ((const int64_t[]){__VA_ARGS__})

TEST(bad_arguments_of_view_helpers_reach_the_call) {
  static const double u[24];
  const int64_t *nine = LIST(1, 1, 1, 1, 1, 1, 1, 1, 1);
  const sumac_view good = SUMAC_ARRAY(u, 4, 6);
  const sumac_view full = sumac_row_major(u, SUMAC_F64, SUMAC_MAX_RANK, nine);
  const sumac_view bad[] = {sumac_vector(u, SUMAC_F64, -1),
                            sumac_row_major(u, SUMAC_F64, 9, nine),
                            sumac_row_major(u, SUMAC_F64, 2, NULL),
                            sumac_row_major(u, SUMAC_F64, 3, LIST(2, INT64_MAX, INT64_MAX)),
                            sumac_column_major(u, SUMAC_F64, -1, nine),
                            sumac_column_major(u, SUMAC_F64, 2, LIST(2, -3)),
                            sumac_pitched(u, SUMAC_F64, 6, 4, 5),
                            sumac_pitched(u, SUMAC_F64, -6, 4, 6),
                            sumac_strided(u, SUMAC_F64, 9, nine, nine),
                            sumac_strided(u, SUMAC_F64, 1, nine, NULL),
                            sumac_indices(4, nine),
                            sumac_box(good, LIST(0, 1), LIST(4, 6)),
                            sumac_box(good, LIST(-1, 0), LIST(1, 1)),
                            sumac_box(good, LIST(INT64_MAX, 0), LIST(INT64_MAX, 1)),
                            sumac_box(good, NULL, LIST(1, 1)),
                            sumac_interior(good, 3),
                            sumac_interior(good, -1),
                            sumac_interior(good, INT64_MAX),
                            sumac_transpose(good, 0, 2),
                            sumac_transpose(good, -1, 0),
                            sumac_slice(good, 2, 0),
                            sumac_slice(good, 0, 4),
                            sumac_slice(good, 0, -1),
                            sumac_broadcast(good, 3, 2),
                            sumac_broadcast(good, 0, -2),
                            sumac_broadcast(full, 0, 2),
                            sumac_on_host(sumac_transpose(sumac_slice(good, 0, 4), 0, 0))};
  double sum = 7;
  for (int i = 0; i < COUNT_OF(bad); i++) {
    char what[32];
    (void)snprintf(what, sizeof what, "bad view %d", i);
    expect_refusal(what, sumac_reduce(NULL, SUMAC_SUM, bad[i], SUMAC_SCALAR(&sum), NULL),
                   BAD_ARGUMENT, "x");
  }
  int64_t at[2] = {7, 7};
  EXPECT_REFUSAL(sumac_coordinates(good, 24, at), BAD_ARGUMENT, "index");
  EXPECT_REFUSAL(sumac_coordinates(good, -1, at), BAD_ARGUMENT, "index");
  EXPECT_REFUSAL(sumac_coordinates(good, 0, NULL), BAD_ARGUMENT, "coordinates");
  EXPECT_REFUSAL(sumac_coordinates(bad[1], 0, at), BAD_ARGUMENT, "view");
  assert_no_misses();
  assert_true(sum == 7 && at[0] == 7 && at[1] == 7);
}

TEST(overlap_is_judged_by_elements) {
  double u[12] = {1, 2, 3, 4};
  const sumac_view matrix = SUMAC_ARRAY(u, 2, 2);
  EXPECT_REFUSAL(sumac_inclusive_scan(NULL, SUMAC_SUM, matrix, sumac_transpose(matrix, 0, 1), NULL),
                 BAD_ARGUMENT, "out");
  EXPECT_REFUSAL(sumac_inclusive_scan(NULL, SUMAC_SUM, matrix,
                                      sumac_strided(u + 4, SUMAC_F64, 2, LIST(2, 2), LIST(1, 1)),
                                      NULL),
                 BAD_ARGUMENT, "out");
  EXPECT_REFUSAL(
      sumac_inclusive_scan(NULL, SUMAC_SUM, sumac_vector(u, SUMAC_F32, 4), SUMAC_ARRAY(u, 4), NULL),
      BAD_ARGUMENT, "out");
  EXPECT_REFUSAL(sumac_inclusive_sum(NULL, u + 3, 4, u), BAD_ARGUMENT, "y out");
  assert_no_misses();
  assert_ok(sumac_inclusive_sum(NULL, u, 4, u + 4));
  assert_true(u[3] == 4 && u[4] == 1 && u[7] == 10);
}
