/* Compares a side's answer with the reference. Of many outputs it takes an even sample. */
#include "bench.h"

#include <math.h>
#include <string.h>

enum { WORKERS = 1 << 16, SAMPLES = 12 };

static bench_verdict worse(bench_verdict a, bench_verdict b) { return a > b ? a : b; }
static bench_verdict require(bool holds) { return holds ? BENCH_RIGHT : BENCH_WRONG; }

/* The first, the last, and others between them at no round number. */
static int64_t sample(int number, int64_t count) { return (count - 1) * number / (SAMPLES - 1); }

static bench_number decode(sumac_type type, const void *bytes) {
  union {
    uint64_t bits;
    float singles[2];
    double doubles[2];
  } raw = {0};
  memcpy(&raw, bytes, (size_t)bench_size(type));
  if (bench_is_integer(type))
    return bench_integer(type, raw.bits);
  bool complex_type = bench_is_complex(type);
  if (bench_is_double(type))
    return (bench_number){raw.doubles[0], complex_type ? raw.doubles[1] : 0, 0};
  if (bench_size(type) > 2)
    return (bench_number){raw.singles[0], complex_type ? raw.singles[1] : 0, 0};
  uint32_t half = (uint32_t)raw.bits;
  if (type == SUMAC_BF16)
    return bench_real((bench_float_bits){.bits = half << 16}.value);
  bench_float_bits scaled = {.bits = (half & 0x8000) << 16 | (half & 0x7fff) << 13};
  return bench_real(scaled.value * 0x1p112);
}

static bench_number fetch(sumac_type type, const void *memory, int64_t at) {
  double bytes[2] = {0};
  bench_download(bytes, (const char *)memory + at * bench_size(type), (size_t)bench_size(type));
  return decode(type, bytes);
}

/* `scale` is the sum of magnitudes that the error bound refers to; 0 demands equality. */
static bench_verdict compare(sumac_type type, bench_number got, bench_number want, double scale) {
  if (bench_is_integer(type))
    return require(got.bits == bench_integer(type, want.bits).bits);
  double error = bench_distance(got, want).re;
  if (error <= scale * (bench_is_double(type) ? 0x1p-40 : 0x1p-17))
    return BENCH_RIGHT;
  return error <= scale / 4 ? BENCH_INEXACT : BENCH_WRONG;
}

static bench_partial evaluate(const bench_fold *fold) {
  static bench_partial host[WORKERS];
  static bench_partial *partials;
  if (!partials)
    partials = bench_allocate(sizeof host);
  int64_t points = bench_points(fold->extents);
  int64_t workers = points < WORKERS ? points : WORKERS;
  if (workers <= 0)
    return (bench_partial){.index = -1};
  bench_run_fold(fold, partials, workers);
  bench_download(host, partials, (size_t)workers * sizeof *host);
  for (int64_t worker = 1; worker < workers; worker++)
    host[0] = bench_merge(fold->combine, host[0], host[worker]);
  return host[0];
}

static bench_partial evaluate_as(bench_fold fold, bench_term term, bench_combine combine) {
  fold.term = term;
  fold.combine = combine;
  return evaluate(&fold);
}

static bench_fold fold_of(const bench_case *c, bench_factors factors) {
  bench_fold fold = {.term = c->job->term, .combine = c->job->combine};
  fold.operand_count = factors.count;
  for (int i = 0; i < factors.count; i++)
    fold.operands[i] = c->operands[factors.operands[i]];
  memcpy(fold.extents, c->extents, sizeof fold.extents);
  return fold;
}

static bench_fold whole(const bench_case *c) {
  return fold_of(c, (bench_factors){c->operand_count, {0, 1}});
}

/* `count` elements of dense operands, `stride` apart. */
static bench_fold line(bench_fold fold, int64_t first, int64_t count, int64_t stride) {
  fold.extents[0] = fold.extents[1] = 1;
  fold.extents[2] = count;
  for (int i = 0; i < fold.operand_count; i++) {
    fold.operands[i].first = first;
    fold.operands[i].strides[2] = stride;
  }
  return fold;
}

/* For the operators whose result is the fold's. */
static bench_verdict check_fold(const bench_case *c, bench_fold fold, bench_number got) {
  bench_partial want = evaluate(&fold);
  bool rounds = fold.combine == BENCH_ADD || bench_is_complex(c->type);
  return compare(c->result_type, got, want.value, rounds ? want.magnitude : 0);
}

static bench_fold first_operand(const bench_case *c) { return fold_of(c, (bench_factors){1, {0}}); }

static bench_verdict check_range(const bench_case *c, const char *range) {
  bench_number least = evaluate_as(first_operand(c), BENCH_PRODUCT, BENCH_LEAST).value;
  bench_number greatest = evaluate_as(first_operand(c), BENCH_PRODUCT, BENCH_GREATEST).value;
  return worse(compare(c->type, decode(c->type, range), least, 0),
               compare(c->type, decode(c->type, range + bench_size(c->type)), greatest, 0));
}

static double sum_of(const bench_case *c, bench_factors factors) {
  return evaluate_as(fold_of(c, factors), BENCH_PRODUCT, BENCH_ADD).value.re;
}

/* Either may be NULL. A second operand is the weights. */
static bench_verdict check_moments(const bench_case *c, const void *mean, const void *spread) {
  sumac_type type = c->result_type;
  bool weighs = c->operand_count > 1;
  double count = weighs ? sum_of(c, (bench_factors){1, {1}}) : (double)c->count;
  bench_partial sum = evaluate_as(whole(c), BENCH_PRODUCT, BENCH_ADD);
  bench_number average = {sum.value.re / count, sum.value.im / count, 0};
  bench_verdict verdict =
      mean ? compare(type, decode(type, mean), average, sum.magnitude / count) : BENCH_RIGHT;
  if (!spread)
    return verdict;
  double square = (weighs ? sum_of(c, (bench_factors){3, {0, 0, 1}})
                          : evaluate_as(whole(c), BENCH_SQUARE, BENCH_ADD).value.re) /
                  count;
  double want = square - average.re * average.re - average.im * average.im;
  bench_number got = decode(type, spread);
  if (c->job->op == SUMAC_BUILTIN_STDDEV)
    got = bench_multiply(got, got);
  return worse(verdict, compare(type, got, bench_real(want), square));
}

static bench_verdict check_covariance(const bench_case *c, bench_number got) {
  double count = (double)c->count;
  bench_partial products = evaluate_as(whole(c), BENCH_PRODUCT, BENCH_ADD);
  double means = sum_of(c, (bench_factors){1, {0}}) * sum_of(c, (bench_factors){1, {1}}) / count;
  return compare(c->result_type, got, bench_real((products.value.re - means) / count),
                 products.magnitude / count);
}

static bench_verdict check_location(const bench_case *c) {
  bench_fold fold = whole(c);
  bench_partial want = evaluate(&fold);
  int64_t index = *(const int64_t *)c->result;
  bench_number value = decode(c->result_type, (const int64_t *)c->result + 1);
  if (!bench_is_complex(c->type))
    return worse(require(index == want.index), compare(c->result_type, value, want.value, 0));
  /* Rounding may reorder moduli that are nearly equal. */
  return worse(compare(c->result_type, bench_term_at(&fold, index), want.value, want.magnitude),
               compare(c->result_type, value, want.value, want.magnitude));
}

static bench_verdict check_whole(const bench_case *c) {
  const char *result = c->result;
  bench_number got = decode(c->result_type, result);
  int64_t size = bench_size(c->result_type);
  if (c->job->result == BENCH_RESULT_RANGE)
    return check_range(c, result);
  if (c->job->result == BENCH_RESULT_LOCATION)
    return check_location(c);
  /* These make more of their terms than the row says. */
  switch (c->job->op) {
  case SUMAC_BUILTIN_NRM2:
    return check_fold(c, whole(c), bench_multiply(got, got));
  case SUMAC_BUILTIN_LOGSUMEXP:
    return check_fold(c, whole(c), bench_real(exp(got.re)));
  case SUMAC_BUILTIN_COVARIANCE:
    return check_covariance(c, got);
  case SUMAC_BUILTIN_EXACT_MEAN:
  case SUMAC_BUILTIN_MEAN:
    return check_moments(c, result, NULL);
  case SUMAC_BUILTIN_STDDEV:
  case SUMAC_BUILTIN_VARIANCE:
    return check_moments(c, NULL, result);
  case SUMAC_BUILTIN_STATISTICS:
    return worse(worse(require(*(const int64_t *)c->result == c->count),
                       check_moments(c, result + 8, result + 8 + size)),
                 check_range(c, result + 8 + 2 * size));
  case SUMAC_BUILTIN_EXACT_SUM:
  case SUMAC_BUILTIN_EXACT_DOT:
    if (c->data != BENCH_DECADES && c->data != BENCH_WHOLE_RANGE)
      break;
    return got.re == 1 ? BENCH_RIGHT : worse(BENCH_INEXACT, require(fabs(got.re - 1) < 0.25));
  default:
    break;
  }
  return check_fold(c, whole(c), got);
}

static bench_verdict check_terms(const bench_case *c) {
  bench_verdict verdict = BENCH_RIGHT;
  bool dots = c->kind == BENCH_DOT_MANY;
  for (int i = 0; i < (dots ? c->k : BENCH_FIELD_SUMS); i++) {
    bench_fold fold = fold_of(c, dots ? (bench_factors){2, {0, i + 1}} : bench_field_sums[i]);
    const char *got = (const char *)c->result + i * bench_size(c->result_type);
    verdict = worse(verdict, check_fold(c, fold, decode(c->result_type, got)));
  }
  return verdict;
}

static bench_verdict check_warp(const bench_case *c, int64_t at) {
  int64_t first = at - at % c->warp_width;
  bool scan = c->kind == BENCH_WARP_SCAN;
  int64_t lanes = scan ? at - first + 1 : c->warp_width;
  bench_fold fold = line(whole(c), first, lanes, 1);
  bench_number sum = evaluate(&fold).value;
  int64_t added = lanes * BENCH_WARP_ROUNDS * (BENCH_WARP_ROUNDS - 1) / 2;
  bench_number want = {sum.re * BENCH_WARP_ROUNDS + (double)added, 0,
                       sum.bits * BENCH_WARP_ROUNDS + (uint64_t)added};
  /* CUB's warp sum reaches the first lane only. */
  return compare(c->type, fetch(c->type, c->out, scan ? at : first), want, want.re);
}

static bench_verdict check_output(const bench_case *c, int64_t at) {
  bench_number got = fetch(c->result_type, c->out, at);
  if (c->kind == BENCH_AXIS) {
    int64_t extent = c->extents[3 - c->rank + c->axis];
    int64_t inner = c->operands[0].strides[3 - c->rank + c->axis];
    return check_fold(c, line(whole(c), at / inner * inner * extent + at % inner, extent, inner),
                      got);
  }
  if (c->kind == BENCH_SEGMENTS) {
    int32_t bounds[2];
    bench_download(bounds, c->offsets + at, sizeof bounds);
    return check_fold(c, line(whole(c), bounds[0], bounds[1] - bounds[0], 1), got);
  }
  if (c->kind == BENCH_COPY)
    return compare(c->type, got, bench_element(&c->operands[0], at), 0);
  return check_warp(c, at);
}

/* A scan's output is the prefix sum, and a selected element's place is the prefix count. */
static bench_verdict check_prefixes(const bench_case *c) {
  bool select = c->kind == BENCH_SELECT;
  bench_fold fold = fold_of(c, (bench_factors){1, {select}});
  bench_verdict verdict = BENCH_RIGHT;
  bench_partial prefix = {.index = 0};
  int64_t done = 0;
  for (int number = 0; number < SAMPLES; number++) {
    int64_t at = sample(number, c->count);
    bench_fold piece = line(fold, done, at + 1 - done, 1);
    prefix = bench_merge(BENCH_ADD, prefix, evaluate(&piece));
    done = at + 1;
    if (!select) {
      verdict = worse(verdict,
                      compare(c->type, fetch(c->type, c->out, at), prefix.value, prefix.magnitude));
    } else if (bench_element(&c->operands[1], at).bits) {
      bench_number got = fetch(c->type, c->out, (int64_t)prefix.value.bits - 1);
      verdict = worse(verdict, compare(c->type, got, bench_element(&c->operands[0], at), 0));
    }
  }
  return worse(verdict, require(!select || *(const uint64_t *)c->result == prefix.value.bits));
}

/* k elements in strict order, of which the last has just k - 1 ahead of it, are the top k. */
static bench_verdict check_top(const bench_case *c) {
  static int64_t out[2 * SUMAC_MAX_K];
  int64_t size = bench_size(c->type);
  bench_download(out, c->out, (size_t)(c->k * (8 + size)));
  bench_fold fold = whole(c);
  for (int64_t i = 0; i < c->k; i++) {
    fold.pivot = out[i];
    bench_number got = decode(c->type, (const char *)(out + c->k) + i * size);
    if (out[i] < 0 || out[i] >= c->count ||
        compare(c->type, got, bench_operand(&fold, 0, out[i]), 0) != BENCH_RIGHT ||
        (i > 0 && !bench_term_at(&fold, out[i - 1]).bits))
      return BENCH_WRONG;
  }
  return require((int64_t)evaluate(&fold).value.bits == c->k - 1);
}

bench_verdict bench_check(const bench_case *c) {
  switch (c->kind) {
  case BENCH_REDUCE:
  case BENCH_STENCIL:
    return check_whole(c);
  case BENCH_WEIGHTED_SUMS:
  case BENCH_DOT_MANY:
    return check_terms(c);
  case BENCH_SCAN:
  case BENCH_SELECT:
    return check_prefixes(c);
  case BENCH_TOP:
    return check_top(c);
  default:
    break;
  }
  bench_verdict verdict = BENCH_RIGHT;
  for (int number = 0; number < SAMPLES; number++) {
    int64_t at = sample(number, c->out_count);
    if (number == 0 || at != sample(number - 1, c->out_count))
      verdict = worse(verdict, check_output(c, at));
  }
  return verdict;
}
