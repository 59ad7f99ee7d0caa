/* Selection and partition by a predicate, against a plain loop. */
#include "support/device.h"
#include "support/random.h"

#include <stdlib.h>
#include <string.h>
#include <sumac/detail/predicate.h>

enum { UNWRITTEN = 0xa5, MARGIN = 3 };

/* A byte for each point of a box. A point is selected if that is below the limit. */
struct dice {
  const uint8_t *throws;
  int64_t first, plane, row; /* the point (k, j, i) has throws[k * plane + j * row + i - first] */
  int limit;
};

static inline bool cube_at(int64_t k, int64_t j, int64_t i, const struct dice *d) {
  return d->throws[k * d->plane + j * d->row + i - d->first] < d->limit;
}
#define SUMAC_EXPRESSION_NAME cube
#define SUMAC_EXPRESSION_IS_PREDICATE
#define SUMAC_EXPRESSION_RANK 3
#define SUMAC_EXPRESSION_ARGUMENTS struct dice
#define SUMAC_EXPRESSION_POINTERS throws
#include <sumac/define_expression.h>

static inline bool square_at(int64_t j, int64_t i, const struct dice *d) {
  return cube_at(0, j, i, d);
}
#define SUMAC_EXPRESSION_NAME square
#define SUMAC_EXPRESSION_IS_PREDICATE
#define SUMAC_EXPRESSION_RANK 2
#define SUMAC_EXPRESSION_ARGUMENTS struct dice
#define SUMAC_EXPRESSION_POINTERS throws
#include <sumac/define_expression.h>

static inline bool line_at(int64_t i, const struct dice *d) { return cube_at(0, 0, i, d); }
#define SUMAC_EXPRESSION_NAME line
#define SUMAC_EXPRESSION_IS_PREDICATE
#define SUMAC_EXPRESSION_RANK 1
#define SUMAC_EXPRESSION_ARGUMENTS struct dice
#define SUMAC_EXPRESSION_POINTERS throws
#include <sumac/define_expression.h>

enum call { SELECT, PARTITION, INDICES, CALLS };

struct recipe {
  enum call call;
  int rank, size;
  int64_t extents[3]; /* with leading ones */
  bool all_there;     /* or else some operands stay on the host */
};

/* An array of three axes, and the memory around it. */
struct operand {
  mirror memory;
  char *first;
  int64_t strides[3];
  sumac_view view;
};

static mirror make_bytes(int64_t count, bool is_there) {
  void *bytes = malloc((size_t)count);
  assert_non_null(bytes);
  memset(bytes, UNWRITTEN, (size_t)count);
  return is_there ? mirror_begin(bytes, (size_t)count)
                  : (mirror){.host = bytes, .bytes = (size_t)count};
}

static void release(const mirror *m) {
  mirror_end(m);
  free(m->host);
}

/* Dense, or with its axes turned, stepped and reversed. */
static struct operand draw_operand(rng *r, const struct recipe *recipe, sumac_type type, int rank,
                                   const int64_t *extents) {
  const int64_t size = (int64_t)sumac_type_size(type);
  const bool is_dense = one_in(r, 2);
  const int turn = is_dense ? 0 : (int)random_below(r, 3);
  struct operand made;
  int64_t span = 1, first = 0;
  for (int i = 2; i >= 0; i--) {
    const int axis = (i + turn) % 3;
    const int64_t step = span * (!is_dense && one_in(r, 3) ? 2 : 1);
    const int64_t reach = step * (extents[axis] > 0 ? extents[axis] - 1 : 0);
    made.strides[axis] = !is_dense && one_in(r, 3) ? -step : step;
    first += made.strides[axis] < 0 ? reach : 0;
    span += reach;
  }
  made.memory = make_bytes((span + 2 * MARGIN) * size, recipe->all_there || one_in(r, 2));
  made.first = (char *)made.memory.host + (first + random_below(r, MARGIN)) * size;
  /* A struct may lie at any address. */
  made.first += type > SUMAC_STRUCT_BASE && one_in(r, 8) ? size / 2 : 0;
  made.view = sumac_strided(made.first, type, rank, extents + 3 - rank, made.strides + 3 - rank);
  return made;
}

static char *element_of(const struct operand *x, const int64_t *extents, int64_t index) {
  int64_t offset = 0;
  for (int axis = 2; axis >= 0; index /= extents[axis--])
    offset += index % extents[axis] * x->strides[axis];
  return x->first + offset * (int64_t)sumac_type_size(x->view.type);
}

struct scene {
  struct recipe recipe;
  int64_t n;
  struct dice dice;
  sumac_options options;
  struct operand x, out, rest;
};

static sumac_status make_call(sumac_queue *q, const struct scene *s, int64_t *count) {
  const int rank = s->recipe.rank;
  const sumac_predicate *predicate = rank == 1   ? line_predicate()
                                     : rank == 2 ? square_predicate()
                                                 : cube_predicate();
  struct dice lent = s->dice;
  sumac_options options = s->options;
  options.arguments = &lent;
  const sumac_view x = s->x.view, out = s->out.view;
  const sumac_status status =
      s->recipe.call == SELECT ? sumac_select_if(q, x, predicate, out, count, &options)
      : s->recipe.call == PARTITION
          ? sumac_partition_if(q, x, predicate, out, s->rest.view, count, &options)
          : sumac_select_indices_if(q, sumac_indices(rank, x.extents), predicate, out, count,
                                    &options);
  lent.limit = -1;
  return status ? status : sumac_queue_wait(q);
}

static void assert_unwritten(const mirror *m) {
  size_t first = 0;
  while (first < m->bytes && ((const uint8_t *)m->host)[first] == UNWRITTEN)
    first++;
  assert_int_equal(first, m->bytes);
}

static void check_side(const struct scene *s, const struct operand *side, bool is_selected) {
  const size_t size = sumac_type_size(side->view.type);
  mirror_fetch(&side->memory);
  for (int64_t i = 0, rank = 0; i < s->n; i++) {
    if ((s->dice.throws[i] < s->dice.limit) != is_selected)
      continue;
    const int64_t index = s->options.first_index + i;
    const void *expected = &index;
    if (s->recipe.call != INDICES)
      expected = element_of(&s->x, s->recipe.extents, i);
    char *got = side->first + rank++ * side->strides[2] * (int64_t)size;
    if (memcmp(got, expected, size) != 0)
      fail_msg("call %d of rank %d: element %d of %d is lost", s->recipe.call, s->recipe.rank,
               (int)i, (int)s->n);
    memset(got, UNWRITTEN, size);
  }
  assert_unwritten(&side->memory);
}

/* One slot too few is refused, with nothing written. */
static void check_refusal(sumac_queue *q, struct scene s, bool of_rest, int64_t needed) {
  int64_t count = -1;
  (of_rest ? &s.rest : &s.out)->view.extents[0] = needed - 1;
  assert_status(make_call(q, &s, &count), SUMAC_ERROR_DATA);
  assert_non_null(strstr(sumac_last_error(), of_rest ? "rest: it holds" : "out: it holds"));
  assert_int_equal(count, -1);
  mirror_fetch(&s.out.memory);
  mirror_fetch(&s.rest.memory);
  assert_unwritten(&s.out.memory);
  assert_unwritten(&s.rest.memory);
}

/* Gives how many are selected. */
static int64_t throw_dice(rng *r, struct scene *s, uint8_t *throws) {
  static const int LIMITS[] = {0, 3, 128, 128, 128, 250, 256};
  const int64_t *extents = s->recipe.extents;
  const bool is_sorted = one_in(r, 5);
  s->dice = (struct dice){throws, 0, extents[1] * extents[2], extents[2],
                          LIMITS[random_below(r, COUNT_OF(LIMITS))]};
  const int64_t pitches[] = {s->dice.plane, s->dice.row, 1};
  for (int axis = 0; axis < s->recipe.rank; axis++) {
    s->options.origin[axis] = random_between(r, -2, 2) * (one_in(r, 4) ? (int64_t)1 << 33 : 1);
    s->dice.first += s->options.origin[axis] * pitches[3 - s->recipe.rank + axis];
  }
  int64_t selected = 0;
  for (int64_t i = 0; i < s->n; i++) {
    throws[i] = (uint8_t)(is_sorted ? (uint64_t)(i * 256 / s->n) : random_bits(r));
    selected += throws[i] < s->dice.limit;
  }
  return selected;
}

static void check_recipe(rng *r, sumac_queue *q, struct recipe recipe) {
  const int64_t *extents = recipe.extents;
  struct scene s = {recipe, extents[0] * extents[1] * extents[2],
                    .options = {.size = sizeof s.options}};
  const mirror throws = make_bytes(s.n + 1, true);
  const int64_t expected = throw_dice(r, &s, throws.host);
  mirror_send(&throws);
  sumac_type type = SUMAC_STRUCT_BASE + recipe.size;
  s.x = draw_operand(r, &recipe, type, recipe.rank, extents);
  for (size_t i = 0; i < s.x.memory.bytes; i++)
    ((uint8_t *)s.x.memory.host)[i] = (uint8_t)random_bits(r);
  mirror_send(&s.x.memory);
  if (recipe.call == INDICES) {
    type = one_in(r, 2) ? SUMAC_I32 : SUMAC_U64;
    s.options.first_index = random_below(r, 3) << (type == SUMAC_I32 ? 0 : 32);
  }
  const bool is_tight = one_in(r, 3);
  s.out = draw_operand(r, &recipe, type, 1, (int64_t[]){1, 1, is_tight ? expected : s.n});
  s.rest = draw_operand(r, &recipe, type, 1, (int64_t[]){1, 1, s.n - (is_tight ? expected : 0)});

  const bool shortens_rest = recipe.call == PARTITION && one_in(r, 2);
  const int64_t needed = shortens_rest ? s.n - expected : expected;
  if (needed > 0 && one_in(r, 3))
    check_refusal(q, s, shortens_rest, needed);
  int64_t count = -1;
  assert_ok(make_call(q, &s, &count));
  assert_int_equal(count, expected);
  check_side(&s, &s.out, true);
  if (recipe.call == PARTITION)
    check_side(&s, &s.rest, false);
  release(&throws);
  release(&s.x.memory);
  release(&s.out.memory);
  release(&s.rest.memory);
}

/* Of about n points, or at rank 1 of just so many. */
static struct recipe draw_recipe(rng *r, int round, int64_t n) {
  static const int SIZES[] = {4, 8, 4, 8, 1, 2, 3, 12, 16, 4, 8};
  struct recipe recipe = {round % CALLS, 1 + round / CALLS % 3, SIZES[round % COUNT_OF(SIZES)],
                          .extents = {1, 1, 1}, .all_there = one_in(r, 2)};
  const int longest = 2 - (int)random_below(r, recipe.rank);
  for (int axis = 3 - recipe.rank; axis < 3; axis++)
    if (axis != longest)
      n /= recipe.extents[axis] = random_between(r, 1, one_in(r, 2) ? 3 : 70);
  recipe.extents[longest] = n;
  return recipe;
}

TEST(predicates_at_the_ends_of_rounds_warps_and_tiles) {
  static const int64_t ENDS[] = {1, 64, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
  rng r = {19};
  sumac_queue *queues[] = {NULL, make_queue(SUMAC_EXECUTOR_AUTO, 0, true)};
  for (int round = 0; round < scaled(300); round++) {
    const int64_t n = ENDS[random_below(&r, COUNT_OF(ENDS))] + random_between(&r, -1, 1);
    check_recipe(&r, queues[one_in(&r, 3)], draw_recipe(&r, round, n));
  }
  assert_ok(sumac_queue_destroy(queues[1]));
}

/* These take several threads, two levels of the look-back, and pieces where they are staged. */
TEST(predicates_over_many_tiles) {
  rng r = {20};
  for (int round = 0; round < scaled(9); round++) {
    struct recipe recipe = draw_recipe(&r, 4 * round + 1, random_between(&r, 280000, 400000));
    recipe.size = round % 2 ? 4 << round / 2 % 2 : 24;
    recipe.all_there = round % 4 == 1;
    check_recipe(&r, NULL, recipe);
  }
}

static void assert_refused(sumac_status status, sumac_status expected, const char *words) {
  assert_status(status, expected);
  assert_non_null(strstr(sumac_last_error(), words));
}

TEST(predicates_refuse_bad_calls) {
  uint8_t throws[] = {0, 9, 0, 9};
  const mirror there = mirror_begin(throws, sizeof throws);
  const struct dice dice = {throws, .limit = 5};
  const sumac_options *options = SUMAC_OPTIONS(.arguments = &dice);
  const sumac_predicate *line = line_predicate();
  sumac_predicate old = *line;
  old.expression.version--;
  int32_t values[] = {1, 2, 3, 4}, written[4] = {0};
  int64_t count = -1;
  const sumac_view x = SUMAC_ARRAY(values, 4), out = SUMAC_ARRAY(written, 4);
  const sumac_view points = sumac_indices(1, x.extents);
  const sumac_status wrong = SUMAC_ERROR_ARGUMENT, unsupported = SUMAC_ERROR_UNSUPPORTED;
  assert_refused(sumac_select_if(NULL, x, NULL, out, &count, options), wrong, "predicate: null");
  assert_refused(sumac_select_if(NULL, x, &old, out, &count, options), SUMAC_ERROR_VERSION,
                 "recompile");
  assert_refused(sumac_select_if(NULL, x, line, out, &count, NULL), wrong, "arguments: null");
  assert_refused(sumac_select_if(NULL, x, line, out, NULL, options), wrong, "count: null");
  assert_refused(sumac_select_if(NULL, x, square_predicate(), out, &count, options), wrong,
                 "square has rank 2");
  assert_refused(sumac_select_if(NULL, x, line, x, &count, options), wrong, "overlaps x");
  assert_refused(sumac_select_if(NULL, points, line, out, &count, options), unsupported,
                 "no elements");
  assert_refused(sumac_select_indices_if(NULL, x, line, out, &count, options), wrong,
                 "sumac_indices()");
  assert_refused(sumac_partition_if(NULL, x, line, out, out, &count, options), wrong,
                 "overlaps rest");
  assert_refused(sumac_partition_if(NULL, x, line, out, SUMAC_ARRAY(throws, 4), &count, options),
                 wrong, "rest: its type");
  assert_refused(
      sumac_select_indices_if(NULL, points, line, out, &count,
                              SUMAC_OPTIONS(.arguments = &dice, .first_index = INT32_MAX - 2)),
      wrong, "cannot hold");
  const sumac_options *strays[] = {SUMAC_OPTIONS(.arguments = &dice, .mask = x),
                                   SUMAC_OPTIONS(.arguments = &dice, .ddof = 1),
                                   SUMAC_OPTIONS(.arguments = &dice, .first_index = 1),
                                   SUMAC_OPTIONS(.arguments = &dice, .origin = {0, 1})};
  for (int i = 0; i < COUNT_OF(strays); i++)
    assert_refused(sumac_select_if(NULL, x, line, out, &count, strays[i]), unsupported, "no use");
  const uint8_t on_host[4] = {0};
  if (backend_is_device())
    assert_refused(sumac_select_if(NULL, x, line, out, &count,
                                   SUMAC_OPTIONS(.arguments = &(struct dice){on_host, .limit = 5})),
                   SUMAC_ERROR_PLACEMENT, "pointer 1");
  assert_true(count == -1 && written[0] == 0 && values[0] == 1);

  assert_ok(sumac_select_if(NULL, x, line, out, &count, options));
  assert_true(count == 2 && written[0] == 1 && written[1] == 3 && written[2] == 0);
  mirror_end(&there);
}
