/* The right answers, from plain loops over the inputs' periods. */
#include "call.h"

#include <complex.h>
#include <math.h>
#include <string.h>

static const struct row {
  enum {
    PRODUCT,
    CONJUGATED,
    MODULUS,
    SQUARE,
    DISTANCE,
    SQUARED_DISTANCE,
    NONZERO,
    DEVIATIONS,
    EXPONENTIAL
  } term;
  enum { ADD, MULTIPLY, LEAST, GREATEST, AND, OR, XOR } combine;
} rows[] = {
#define ROW(name, NUMBER, inputs, TERM, COMBINE, ...) [SUMAC_BUILTIN_##NUMBER] = {TERM, COMBINE},
#define PRIVATE_ROW(...)
#include "../../src/ops/list.h"
};

/* Elements of x, and the operator that they go through. */
struct line {
  const struct call *call;
  sumac_builtin op;
  enum role x, y;
  int64_t coordinates[SUMAC_MAX_RANK]; /* those of the reduced axes are 0 */
  double bar;                          /* of top-k */
  int64_t bin;
};

/* Sums of the weights times 1, x, y and |x|^2. */
struct moments {
  double weight, x, y, squares;
};

struct total {
  int64_t count, above_bar, first_least, first_greatest;
  double complex sum;
  double sizes, least, greatest;
  uint64_t bits;
  struct moments moments;
};

sumac_builtin term_operator(int64_t term) {
  static const sumac_builtin turns[] = {SUMAC_BUILTIN_SUM, SUMAC_BUILTIN_SUMSQ, SUMAC_BUILTIN_DOT,
                                        SUMAC_BUILTIN_MAX, SUMAC_BUILTIN_ASUM};
  return turns[term % 5];
}

static int64_t offset_of(const sumac_view *view, const int64_t *coordinates) {
  int64_t offset = 0;
  for (int axis = 0; axis < view->rank; axis++)
    offset += view->strides[axis] * coordinates[axis];
  return offset;
}

/* Sets the coordinates of some axes from a logical index among them. Gives the count of those. */
static int64_t seek(const sumac_view *x, unsigned axes, int64_t index, int64_t *coordinates) {
  int64_t count = 1;
  for (int axis = x->rank - 1; axis >= 0; axis--)
    if (axes >> axis & 1) {
      coordinates[axis] = index / count % x->extents[axis];
      count *= x->extents[axis];
    }
  return count;
}

static double complex element(const struct call *call, enum role role, const int64_t *coordinates) {
  if (!call->periods[role])
    return 1;
  const struct number value =
      call->periods[role]
                   [(call->starts[role] + offset_of(&call->views[role], coordinates)) % PERIOD];
  return value.re + value.im * I;
}

static double norm(double complex z) { return creal(z) * creal(z) + cimag(z) * cimag(z); }

static double complex term_of(int term, double complex x, double complex y) {
  const double complex gap = term == DISTANCE || term == SQUARED_DISTANCE ? x - y : x;
  return term == PRODUCT || term == DEVIATIONS ? x * y
         : term == EXPONENTIAL                 ? exp(creal(x))
         : term == CONJUGATED                  ? conj(x) * y
         : term == NONZERO                     ? x != 0
         : term == MODULUS || term == DISTANCE ? sqrt(norm(gap))
                                               : norm(gap);
}

static struct total join(int combine, struct total a, struct total b) {
  if (a.count == 0 || b.count == 0)
    return a.count ? a : b;
  return (struct total){a.count + b.count,
                        a.above_bar + b.above_bar,
                        b.least < a.least ? b.first_least : a.first_least,
                        b.greatest > a.greatest ? b.first_greatest : a.first_greatest,
                        combine == MULTIPLY ? a.sum * b.sum : a.sum + b.sum,
                        a.sizes + b.sizes,
                        b.least < a.least ? b.least : a.least,
                        b.greatest > a.greatest ? b.greatest : a.greatest,
                        combine == MULTIPLY ? a.bits * b.bits
                        : combine == AND    ? a.bits & b.bits
                        : combine == OR     ? a.bits | b.bits
                        : combine == XOR    ? a.bits ^ b.bits
                                            : a.bits + b.bits,
                        {a.moments.weight + b.moments.weight, a.moments.x + b.moments.x,
                         a.moments.y + b.moments.y, a.moments.squares + b.moments.squares}};
}

static bool is_in_bin(const struct line *line, double x) {
  const struct call *call = line->call;
  const struct number *marks = call->periods[MARKS];
  const int64_t bin = line->bin;
  if (call->kind == HISTOGRAM)
    return x >= marks[bin].re &&
           (x < marks[bin + 1].re ||
            (x == marks[bin + 1].re && bin + 1 == call->views[OUT].extents[0]));
  return call->kind != BY_INDEX || creal(element(call, MARKS, line->coordinates)) == (double)bin;
}

static struct total fold_part(struct line line, int64_t begin, int64_t end) {
  const struct call *call = line.call;
  const sumac_view *x = &call->views[X];
  const struct row row = rows[line.op];
  int64_t *at = line.coordinates;
  struct total all = {0};
  seek(x, call->axes, begin, at);
  for (int64_t i = begin; i < end; i++) {
    const double complex y = line.y == ROLES ? 1 : element(call, line.y, at);
    const double complex x_value = element(call, line.x, at);
    const double complex weight = element(call, WEIGHTS, at);
    const double complex term =
        term_of(row.term, call->kind == HISTOGRAM ? 1 : x_value, y) * weight;
    const double re = creal(term), w = creal(weight);
    if (element(call, MASK, at) != 0 && !isnan(creal(x_value) + creal(y)) &&
        is_in_bin(&line, creal(x_value)))
      all = join(row.combine, all,
                 (struct total){1,
                                re > line.bar,
                                i,
                                i,
                                term,
                                fabs(re) + fabs(cimag(term)),
                                re,
                                re,
                                (uint64_t)(int64_t)re,
                                {w, w * creal(x_value), w * creal(y), w * norm(x_value)}});
    for (int axis = x->rank - 1; axis >= 0; axis--)
      if (call->axes >> axis & 1) {
        if (++at[axis] < x->extents[axis])
          break;
        at[axis] = 0;
      }
  }
  return all;
}

static struct total fold(const struct line *line, int64_t begin, int64_t end) {
  enum { PARTS = 64 };
  struct total parts[PARTS];
#pragma omp parallel for if (end - begin > 1 << 16)
  for (int part = 0; part < PARTS; part++)
    parts[part] = fold_part(*line, begin + (end - begin) * part / PARTS,
                            begin + (end - begin) * (part + 1) / PARTS);
  for (int part = 1; part < PARTS; part++)
    parts[0] = join(rows[line->op].combine, parts[0], parts[part]);
  return parts[0];
}

union result {
  _Alignas(16) char bytes[64];
  int64_t first;
};

static union result fetch(sumac_queue *q, const sumac_view *view, int64_t offset) {
  union result result = {{0}};
  const size_t size = sumac_type_size(view->type);
  require(sumac_copy(q, &result, (const char *)view->data + offset * (int64_t)size, size));
  return result;
}

static bool is_near(const char *got, sumac_type type, double complex want, double scale) {
  const struct number value = decode(got, type);
  if (type == SUMAC_F16 && isinf(value.re))
    return fabs(creal(want)) > 65000;
  return sqrt(norm(value.re + value.im * I - want)) <=
         0x1p-15 * scale + (sumac_type_size(type) == 2 ? 0x1p-8 * fabs(creal(want)) + 0x1p-24 : 0);
}

/* What a line with no element gives is left to the tests. */
static bool matches(const struct line *line, struct total all, union result got) {
  const sumac_type in = line->call->views[X].type;
  const sumac_type out = line->call->views[OUT].type;
  const int combine = rows[line->op].combine;
  const double count = all.moments.weight, square = all.moments.squares / count;
  const double variance = square - norm(all.sum / count);
  const sumac_type real = in <= SUMAC_F32 ? SUMAC_F32 : SUMAC_F64;
  if (all.count == 0)
    return true;
  switch (line->op) {
  case SUMAC_BUILTIN_ARGMIN:
  case SUMAC_BUILTIN_ARGMAX:
    return got.first == (combine == LEAST ? all.first_least : all.first_greatest);
  case SUMAC_BUILTIN_ARGABSMAX: /* moduli that differ may round to a tie */
    return fold(line, got.first, got.first + 1).greatest >= all.greatest * (1 - 0x1p-22);
  case SUMAC_BUILTIN_MINMAX:
    return is_near(got.bytes, in, all.least, 0) &&
           is_near(got.bytes + sumac_type_size(in), in, all.greatest, 0);
  case SUMAC_BUILTIN_STATISTICS:
    return got.first == all.count &&
           is_near(got.bytes + 8, real, all.sum / count, all.sizes / count) &&
           is_near(got.bytes + 8 + sumac_type_size(real), real, variance, square);
  case SUMAC_BUILTIN_STDDEV:
    return is_near(got.bytes, out, sqrt(fmax(variance, 0)), sqrt(square));
  case SUMAC_BUILTIN_COVARIANCE:
    return is_near(got.bytes, real, (all.sum - all.moments.x * all.moments.y / count) / count,
                   all.sizes / count);
  case SUMAC_BUILTIN_LOGSUMEXP:
    return is_near(got.bytes, out, log(all.sizes), 1 + fabs(log(all.sizes)));
  case SUMAC_BUILTIN_EXACT_MEAN:
  case SUMAC_BUILTIN_MEAN:
    return is_near(got.bytes, out, all.sum / count, all.sizes / count);
  case SUMAC_BUILTIN_VARIANCE:
    return is_near(got.bytes, out, variance, square);
  case SUMAC_BUILTIN_NRM2:
    return is_near(got.bytes, out, sqrt(all.sizes), sqrt(all.sizes));
  default:
    break;
  }
  if (combine == LEAST || combine == GREATEST)
    return is_near(got.bytes, out, combine == LEAST ? all.least : all.greatest, fabs(all.greatest));
  if (out >= SUMAC_I8 && out <= SUMAC_U64)
    return memcmp(got.bytes, &all.bits, sumac_type_size(out)) == 0;
  return is_near(got.bytes, out, all.sum, combine == ADD ? all.sizes : 0);
}

/* Of one output, which the coordinates of `line` and then `position` choose. */
static bool is_right_at(sumac_queue *q, const struct line *line, int64_t position, int64_t begin,
                        int64_t end) {
  const struct call *call = line->call;
  const bool is_scan = call->kind >= SCAN && call->kind <= SCAN_BY_HEADS;
  struct line spot = *line;
  seek(&call->views[X], is_scan ? call->axes : 0, position, spot.coordinates);
  const int64_t offset =
      is_scan || call->kind == REDUCE ? offset_of(&call->views[OUT], spot.coordinates) : position;
  return matches(line, fold(line, begin, end), fetch(q, &call->views[OUT], offset));
}

/* Its last slot holds an element that fewer than k beat. */
static bool is_right_top(sumac_queue *q, struct line line, int64_t length) {
  const struct call *call = line.call;
  const sumac_view *out = &call->views[OUT];
  struct line slot = line;
  slot.coordinates[out->rank == 1 ? 0 : __builtin_ctz(call->axes)] = call->k - 1;
  const int64_t offset = offset_of(out, slot.coordinates);
  const int64_t index = fetch(q, &call->views[SECOND], offset).first;
  line.bar = decode(fetch(q, out, offset).bytes, out->type).re;
  const struct total all = fold(&line, 0, length);
  return all.count < call->k || (all.above_bar < call->k && index >= 0 && index < length &&
                                 fold(&line, index, index + 1).least == line.bar);
}

static bool is_right_selection(sumac_queue *q, const struct line *line, int64_t length) {
  const struct call *call = line->call;
  int64_t last = length - 1;
  while (fold(line, last, last + 1).count == 0)
    last--;
  return call->count == fold(line, 0, length).count &&
         decode(fetch(q, &call->views[OUT], call->count - 1).bytes, call->views[OUT].type).re ==
             fold(line, last, last + 1).least;
}

/* `share`, from 0 to 1, says how far through the outputs it is. */
static bool is_right_sample(sumac_queue *q, const struct call *call, double share) {
  const sumac_view *x = &call->views[X];
  struct line line = {call, call->op, X, Y, {0}, 0, 0};
  const int64_t length = seek(x, call->axes, 0, line.coordinates);
  const int64_t lines = seek(x, ~call->axes, 0, line.coordinates);
  seek(x, ~call->axes, (int64_t)(share * (double)(lines - 1)), line.coordinates);
  const int64_t segment = (int64_t)(share * (double)(call->segments - 1));
  const int64_t begin = call->segments ? segment_start(call, segment) : 0;
  const int64_t end = call->segments ? segment_start(call, segment + 1) : length;
  switch (call->kind) {
  case REDUCE:
  case SEGMENTS:
  case KEYS:
    return is_right_at(q, &line, segment, begin, end) &&
           (call->kind != KEYS || call->count == call->segments);
  case SELECT:
    return is_right_selection(q, &line, length);
  case TOP_K:
    return is_right_top(q, line, length);
  case BY_INDEX:
  case HISTOGRAM:
    line.bin = call->kind == BY_INDEX ? (int64_t)call->periods[MARKS][0].re
                                      : call->views[OUT].extents[0] * 3 / 4;
    return is_right_at(
        q, &line,
        offset_of(&call->views[OUT], (int64_t[SUMAC_MAX_RANK]){line.bin, line.coordinates[1]}), 0,
        length);
  case PASS:
    line.op = term_operator(call->k - 1);
    line.x = call->k % 2 ? X : Y;
    line.y = line.op != SUMAC_BUILTIN_DOT ? ROLES : call->k % 2 ? Y : X;
    return is_right_at(q, &line, call->k - 1, 0, length);
  default:
    return is_right_at(q, &line, end - 1, begin, end - call->exclusive);
  }
}

bool is_right(sumac_queue *q, const struct call *call) {
  enum { SAMPLES = 8, LONG_LINE = 1 << 20 };
  const int64_t length = call->segments
                             ? call->length
                             : seek(&call->views[X], call->axes, 0, (int64_t[SUMAC_MAX_RANK]){0});
  for (int sample = length > LONG_LINE ? SAMPLES : 0; sample <= SAMPLES; sample++)
    if (!is_right_sample(q, call, (double)sample / SAMPLES))
      return false;
  return true;
}
