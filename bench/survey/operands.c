#include "call.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sumac/detail/numbers.h>

static uint64_t scramble(uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

static bool is_integer(sumac_type type) { return type >= SUMAC_I8 && type <= SUMAC_U64; }

/* Every value is exact in its type, and a sum of the integers' terms is exact in a double. */
static double draw_real(sumac_type type, uint64_t bits) {
  if (is_integer(type))
    return (double)(bits % 201) - (type < SUMAC_U8 ? 100 : 0);
  const int digits = type == SUMAC_F16 || type == SUMAC_BF16   ? 8
                     : type == SUMAC_F32 || type == SUMAC_CF32 ? 24
                                                               : 53;
  return (double)((int64_t)bits >> (64 - digits)) / (double)(INT64_C(1) << (digits - 1));
}

/* A product stays finite, and no answer is settled before the last element. */
static struct number draw(const struct call *call, enum role role, int64_t position) {
  const sumac_type type = call->views[role].type;
  const uint64_t bits = scramble((uint64_t)(position * ROLES + role) * 0x9e3779b97f4a7c15);
  if (role == MASK)
    return (struct number){call->kind == SELECT ? bits % 2 : bits % 4 != 0, 0};
  if (call->skip_nan && role == X && bits % 101 == 0)
    return (struct number){NAN, 0};
  if (call->op == SUMAC_BUILTIN_ANY || call->op == SUMAC_BUILTIN_ALL)
    return (struct number){call->op == SUMAC_BUILTIN_ALL, 0};
  const bool divides = (call->op >= SUMAC_BUILTIN_MEAN && call->op <= SUMAC_BUILTIN_STATISTICS) ||
                       call->op >= SUMAC_BUILTIN_EXACT_MEAN;
  /* Weights must not cancel, nor the check's exponentials overflow. */
  if ((role == WEIGHTS && divides) || call->op == SUMAC_BUILTIN_LOGSUMEXP)
    return (struct number){(double)(1 + bits % 61), 0};
  if (call->op == SUMAC_BUILTIN_PROD)
    return (struct number){bits % 2 ? 1 : is_integer(type) ? 3 : -1, 0};
  return (struct number){draw_real(type, bits),
                         type >= SUMAC_CF32 ? draw_real(type, scramble(bits)) : 0};
}

static void encode(void *to, sumac_type type, struct number value) {
  const int64_t whole = is_integer(type) ? (int64_t)value.re : 0;
  if (is_integer(type))
    memcpy(to, &whole, sizeof whole);
  else if (type == SUMAC_F16)
    *(sumac_f16 *)to = sumac_f16_of_float((float)value.re);
  else if (type == SUMAC_BF16)
    *(sumac_bf16 *)to = sumac_bf16_of_float((float)value.re);
  else if (type == SUMAC_F32 || type == SUMAC_CF32)
    memcpy(to, (float[]){(float)value.re, (float)value.im}, 2 * sizeof(float));
  else
    memcpy(to, &value, sizeof value);
}

struct number decode(const void *element, sumac_type type) {
  if (type == SUMAC_F16 || type == SUMAC_BF16)
    return (struct number){type == SUMAC_F16 ? sumac_float_of_f16(*(const sumac_f16 *)element)
                                             : sumac_float_of_bf16(*(const sumac_bf16 *)element),
                           0};
  if (type == SUMAC_F32 || type == SUMAC_CF32)
    return (struct number){*(const float *)element,
                           type == SUMAC_CF32 ? ((const float *)element)[1] : 0};
  if (type == SUMAC_F64 || type == SUMAC_CF64)
    return (struct number){*(const double *)element,
                           type == SUMAC_CF64 ? ((const double *)element)[1] : 0};
  uint64_t bits = 0;
  memcpy(&bits, element, sumac_type_size(type));
  const int spare = type < SUMAC_U8 ? 64 - 8 * (int)sumac_type_size(type) : 0;
  return (struct number){(double)((int64_t)(bits << spare) >> spare), 0};
}

/* Arrays only grow, since getting and touching one takes longer than a call. */
static char *get_array(sumac_queue *q, int number, size_t bytes, bool *is_new) {
  static struct {
    void *data;
    size_t bytes;
  } arrays[ROLES + 1];
  *is_new = bytes > arrays[number].bytes;
  if (*is_new) {
    require(sumac_free(q, arrays[number].data));
    arrays[number].bytes = bytes + bytes / 2;
    require(sumac_alloc(q, arrays[number].bytes, &arrays[number].data));
  }
  return arrays[number].data;
}

static void repeat(sumac_queue *q, char *array, size_t bytes, sumac_type type,
                   const struct number *period) {
  static _Alignas(16) char elements[(PERIOD + 1) * sizeof *period];
  const size_t size = sumac_type_size(type);
  /* In order, so each element's spare bytes are written over by the next. */
  for (size_t i = 0; i < PERIOD; i++)
    encode(elements + i * size, type, period[i]);
  size_t done = bytes < PERIOD * size ? bytes : PERIOD * size;
  require(sumac_copy(q, array, elements, done));
  for (; done < bytes; done *= 2)
    require(sumac_copy(q, array + done, array, bytes - done < done ? bytes - done : done));
}

const float *provide_floats(sumac_queue *q, int64_t bytes) {
  static const struct number zeros[PERIOD];
  bool is_new;
  char *array = get_array(q, ROLES, (size_t)bytes, &is_new);
  if (is_new)
    repeat(q, array, (size_t)(bytes + bytes / 2), SUMAC_F32, zeros);
  return (const float *)array;
}

int64_t segment_start(const struct call *call, int64_t segment) {
  const int64_t start =
      segment / call->cuts_per_period * PERIOD + call->cuts[segment % call->cuts_per_period];
  return start < call->views[X].extents[0] ? start : call->views[X].extents[0];
}

/* Lengths are uniform from 1 to twice the mean. Neighbouring keys differ, across periods too. */
static void cut_segments(struct call *call, struct number *marks) {
  static int32_t cuts[PERIOD];
  const int64_t length = call->views[X].extents[0];
  int64_t count = 0;
  call->segments = 0;
  for (int64_t i = 0, next = 0; i < PERIOD; i++) {
    const bool is_head = i == next;
    if (is_head) {
      cuts[count++] = (int32_t)i;
      next += 1 + (int64_t)(scramble((uint64_t)i + 1) % (uint64_t)(2 * call->length - 1));
      call->segments += (length - i + PERIOD - 1) / PERIOD;
    }
    marks[i].re = call->kind == KEYS ? (double)(count == 1 ? 0 : 1 + count % 100) : is_head;
  }
  call->cuts = cuts;
  call->cuts_per_period = count;
}

/* Indices are random, in runs. Edges are even, and leave a few values out. */
static void mark_bins(const struct call *call, struct number *marks) {
  const int64_t bins = call->views[OUT].extents[0];
  const double reach = is_integer(call->views[X].type) ? 99 : 0.99;
  for (int64_t i = 0; i < PERIOD; i++)
    marks[i].re = call->kind == HISTOGRAM
                      ? reach * (double)(2 * i - bins) / (double)bins
                      : (double)(scramble((uint64_t)(i / call->length) + 1) % (uint64_t)bins);
}

static void send_offsets(sumac_queue *q, const struct call *call) {
  static int64_t some[PERIOD + 1];
  const size_t size = sumac_type_size(call->views[MARKS].type);
  for (int64_t first = 0; first <= call->segments; first += PERIOD) {
    size_t bytes = 0;
    for (int64_t s = first; s <= call->segments && s < first + PERIOD; s++, bytes += size)
      memcpy((char *)some + bytes, &(int64_t){segment_start(call, s)}, sizeof *some);
    require(sumac_copy(q, (char *)call->views[MARKS].data + first * size, some, bytes));
  }
}

void provide_operands(sumac_queue *q, struct call *call) {
  static struct number periods[MARKS + 1][PERIOD];
  const bool has_offsets = call->kind == SCAN_BY_OFFSETS || call->kind == SEGMENTS;
  if (call->kind >= BY_INDEX)
    mark_bins(call, periods[MARKS]);
  else if (call->views[MARKS].type)
    cut_segments(call, periods[MARKS]);
  if (has_offsets)
    call->views[MARKS].extents[0] = call->segments + 1;
  if (call->kind == SEGMENTS)
    call->views[OUT].extents[0] = call->segments;
  for (int role = 0; role < ROLES; role++) {
    sumac_view *view = &call->views[role];
    if (view->type == SUMAC_NO_TYPE)
      continue;
    int64_t end = call->starts[role] + 1;
    for (int axis = 0; axis < view->rank; axis++)
      end += view->strides[axis] > 0 ? view->strides[axis] * (view->extents[axis] - 1) : 0;
    const size_t size = sumac_type_size(view->type);
    bool is_new;
    char *array = get_array(q, role, (size_t)end * size, &is_new);
    view->data = array + call->starts[role] * size;
    for (int64_t i = 0; role < MARKS && i < PERIOD; i++)
      periods[role][i] = draw(call, role, i);
    if (role == MARKS && has_offsets) {
      send_offsets(q, call);
    } else if (role <= MARKS) {
      call->periods[role] = periods[role];
      repeat(q, array, (size_t)end * size, view->type, periods[role]);
    }
  }
}
