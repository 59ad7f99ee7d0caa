/* Validation and planning, through every general call. The input spoils a valid request.
 *
 * Each view gets exactly the memory that it describes, so ASan sees any stray access. A view that
 * describes none (a negative extent, a span that overflows) gets a byte and has to be refused. */
#include "hardening/request.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ELEMENTS = 4096, MOST_BYTES = 1 << 16, VIEWS = 10, UNWRITTEN = 0xa5 };

typedef struct reader {
  const uint8_t *next, *end;
} reader;

static int next_byte(reader *in) { return in->next < in->end ? *in->next++ : 0; }

static int64_t next_number(reader *in) {
  const int byte = next_byte(in);
  if (byte < 224)
    return byte % 32 - (byte >= 160 ? 32 : 0);
  const int shift = next_byte(in) % 64;
  const uint64_t near_power = (UINT64_C(1) << shift) + (uint64_t)(byte % 4) - 2;
  return (int64_t)(byte & 4 ? -near_power : near_power);
}

static void list_views(request *r, sumac_view **views) {
  sumac_options *o = &r->options;
  sumac_view *all[VIEWS] = {&r->out, &r->second_out, &o->total, &r->x,       &r->second,
                            &o->y,   &o->weights,    &o->mask,  &o->offsets, &o->heads};
  memcpy(views, all, sizeof all);
}
enum { OUTPUTS = 3 };

/* Gives all the views that are shaped like x a new shape, so that the request stays valid. */
static void reshape(reader *in, request *r, sumac_view **views) {
  const sumac_view old = r->x;
  int64_t extents[SUMAC_MAX_RANK];
  const int rank = next_byte(in) % (SUMAC_MAX_RANK + 1);
  for (int axis = 0; axis < rank; axis++)
    extents[axis] = next_number(in);
  for (int i = 0; i < VIEWS; i++)
    if (views[i]->type && views[i]->rank == old.rank && views[i]->extents[0] == old.extents[0])
      *views[i] = sumac_row_major(NULL, views[i]->type, rank, extents);
}

static void spoil(reader *in, request *r, sumac_view **views) {
  static const _Alignas(16) char initial[sizeof(sumac_exact)];
  const int change = next_byte(in);
  const int choice = next_byte(in);
  sumac_view *view = views[choice % VIEWS];
  const int axis = choice / VIEWS % SUMAC_MAX_RANK;
  switch (change % 16) {
  case 0:
    view->extents[axis] = next_number(in);
    break;
  case 1:
    view->strides[axis] = next_number(in);
    break;
  case 2:
    view->rank = (int32_t)next_number(in);
    break;
  case 3:
    view->type = (sumac_type)((uint32_t)next_number(in) + (change & 16 ? SUMAC_STRUCT_BASE : 0));
    break;
  case 4:
    *view = *views[next_byte(in) % VIEWS];
    break;
  case 5:
    r->op = sumac_builtin_op((sumac_builtin)(choice % 32));
    break;
  case 6:
    r->options.axis_count = choice % 11 - 1;
    break;
  case 7:
    r->options.axes[axis] = (int32_t)next_number(in);
    break;
  case 8:
    r->options.flags = (uint32_t)choice & (change & 16 ? ~4U : 3);
    r->options.initial = change & 32 ? sumac_scalar(initial, view->type) : (sumac_view){0};
    break;
  case 9:
    *(choice % 3 == 0   ? &r->k
      : choice % 3 == 1 ? &r->options.ddof
                        : &r->options.first_index) = next_number(in);
    break;
  case 10:
    r->term_count = choice % 4 - 1;
    break;
  case 11:
    *view = sumac_transpose(*view, axis, next_byte(in) % SUMAC_MAX_RANK);
    break;
  case 12:
    *view = sumac_broadcast(*view, axis, next_number(in));
    break;
  case 13:
    for (int i = 0; i < VIEWS; i++)
      views[i]->type = views[i]->type == SUMAC_F64 ? choice % SUMAC_INDICES : views[i]->type;
    break;
  default:
    reshape(in, r, views);
  }
}

typedef struct block {
  char *memory;
  size_t bytes;
} block;

typedef enum verdict { FITS, IMPOSSIBLE, TOO_BIG } verdict;

/* The offsets in bytes of the view's first byte and of the one past its last. */
static verdict measure(const sumac_view *view, __int128 *low, __int128 *high) {
  const __int128 size = (__int128)sumac_type_size(view->type);
  if (view->problem || view->rank < 0 || view->rank > SUMAC_MAX_RANK)
    return IMPOSSIBLE;
  bool is_empty = false;
  for (int axis = 0; axis < view->rank; axis++) {
    if (view->extents[axis] < 0)
      return IMPOSSIBLE;
    is_empty |= view->extents[axis] == 0;
  }
  __int128 count = !is_empty;
  *high = is_empty ? 0 : size;
  for (int axis = 0; axis < view->rank && !is_empty; axis++) {
    const __int128 reach = (__int128)(view->extents[axis] - 1) * view->strides[axis];
    count *= view->extents[axis];
    if (count > INT64_MAX || (size > 0 && (reach > INT64_MAX || reach < INT64_MIN)))
      return IMPOSSIBLE;
    *(reach < 0 ? low : high) += size > 0 ? reach * size : 0;
  }
  if (*high - *low > (__int128)UINT64_MAX)
    return IMPOSSIBLE;
  return count > MOST_ELEMENTS || *high - *low > MOST_BYTES ? TOO_BIG : FITS;
}

static verdict give_memory(sumac_view *view, int byte, block *b) {
  __int128 low = 0;
  __int128 high = 0;
  if (view->type == SUMAC_NO_TYPE) {
    *view = (sumac_view){0};
    return FITS;
  }
  const verdict found = measure(view, &low, &high);
  b->bytes = found == FITS && high > low ? (size_t)(high - low) : 1;
  b->memory = memset(malloc(b->bytes), byte, b->bytes);
  view->data = b->memory - (found == FITS ? (ptrdiff_t)low : 0);
  return found;
}

static void insist(bool holds, const char *rule) {
  if (holds)
    return;
  (void)fprintf(stderr, "%s (latest message: %s)\n", rule, sumac_last_error());
  abort();
}

/* Rising offsets, now and then with a step back. */
static void fill_offsets(reader *in, const sumac_view *view, const block *b) {
  const size_t size = sumac_type_size(view->type);
  int64_t offset = 0;
  for (size_t at = 0; (size == 4 || size == 8) && at + size <= b->bytes; at += size) {
    memcpy(b->memory + at, &offset, size);
    offset += next_byte(in) % 16 - (in->next < in->end && *in->next == 255 ? 16 : 0);
  }
}

/* Whether the entry point is given this view at all. */
static bool is_passed(const request *r, const sumac_view *view) {
  const entry e = r->entry;
  if ((e == REDUCE_MANY || e == DOT_MANY) && r->term_count == 0)
    return view == &r->out;
  if (view == &r->x)
    return e != FINISH && e != SELECT_INDICES;
  if (view == &r->second && (e == REDUCE_MANY || e == DOT_MANY))
    return r->term_count == 2;
  if (view == &r->second)
    return (e >= REDUCE_SEGMENTS && e <= HISTOGRAM) || e >= SELECT;
  if (view == &r->second_out)
    return e == REDUCE_BY_KEY || e == TOP_K || e == BOTTOM_K;
  /* sumac_finish() only asks whether there are weights. */
  return view == &r->out || (e < SELECT && e != FINISH);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) { // NOLINT(misc-use-internal-linkage)
  static const sumac_exact accumulators[MOST_ELEMENTS];
  static workload w;
  if (!w.n)
    workload_create(&w, 3 * GROUP);
  reader in = {data, data + size};
  request r = valid_request((entry)(next_byte(&in) % ENTRY_COUNT), &w);
  r.accumulators = accumulators;
  sumac_view *views[VIEWS];
  list_views(&r, views);
  for (int changes = next_byte(&in) % 8; changes > 0; changes--)
    spoil(&in, &r, views);

  block blocks[VIEWS] = {0};
  bool is_impossible = false;
  bool is_too_big = false;
  for (int i = 0; i < VIEWS; i++) {
    const verdict found = give_memory(views[i], i < OUTPUTS ? UNWRITTEN : 1, &blocks[i]);
    is_impossible |= found == IMPOSSIBLE && is_passed(&r, views[i]);
    is_too_big |= found == TOO_BIG;
    if (views[i] == &r.second || views[i] == &r.options.offsets)
      fill_offsets(&in, views[i], &blocks[i]);
  }
  const sumac_status status = is_too_big ? SUMAC_ERROR_MEMORY : submit(NULL, &r);
  insist(status != SUMAC_OK || !is_impossible, "an impossible view was accepted");
  insist(status != SUMAC_ERROR_FAULT, "a call failed in mid-run");
  insist(status == SUMAC_OK || is_too_big || strstr(sumac_last_error(), ": "),
         "a refusal names no argument");
  for (int i = 0; i < VIEWS; i++) {
    for (size_t at = 0; i < OUTPUTS && status != SUMAC_OK && at < blocks[i].bytes; at++)
      insist((uint8_t)blocks[i].memory[at] == UNWRITTEN, "a refused call wrote an output");
    free(blocks[i].memory);
  }
  return 0;
}
