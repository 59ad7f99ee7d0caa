/* Turns a case's name into its description. */
#include "bench.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define JOB(name, op, operands, term, combine, result, kind)                                       \
  {#name,           SUMAC_BUILTIN_##op,    operands,    BENCH_##term,                              \
   BENCH_##combine, BENCH_RESULT_##result, BENCH_##kind},
#define ROW(name, op, operands, term, combine, types, result, ...)                                 \
  JOB(name, op, operands, term, combine, result, REDUCE)
#define PRIVATE_ROW(...)

// clang-format off
static const bench_job jobs[] = {
#include "../../src/ops/list.h"
    /* Their second operand is the weights. */
    JOB(weighted_mean, MEAN, 2, PRODUCT, ADD, MEAN, REDUCE)
    JOB(weighted_exact_mean, EXACT_MEAN, 2, PRODUCT, ADD, MEAN, REDUCE)
    JOB(weighted_variance, VARIANCE, 2, PRODUCT, ADD, REAL, REDUCE)
    JOB(weighted_statistics, STATISTICS, 2, PRODUCT, ADD, STATISTICS, REDUCE)
    JOB(top, MAX, 1, OUTRANKS, ADD, SAME, TOP)
    JOB(weighted_sums, SUM, BENCH_FIELD_SUMS, PRODUCT, ADD, WIDE, WEIGHTED_SUMS)
    JOB(dot_many, DOT, 1, PRODUCT, ADD, WIDE, DOT_MANY)
    JOB(scan, SUM, 1, PRODUCT, ADD, SAME, SCAN)
    JOB(select, COUNT, 2, NONZERO, ADD, SAME, SELECT)
    JOB(partition, COUNT, 2, NONZERO, ADD, SAME, SELECT)
    JOB(copy, SUM, 1, PRODUCT, ADD, SAME, COPY)
    JOB(stencil, SUM, 1, SQUARED_LAPLACIAN, ADD, WIDE, STENCIL)
    JOB(warp_reduce, SUM, 1, PRODUCT, ADD, SAME, WARP_REDUCE)
    JOB(warp_scan, SUM, 1, PRODUCT, ADD, SAME, WARP_SCAN)
};
// clang-format on

const bench_factors bench_field_sums[BENCH_FIELD_SUMS] = {
    {1, {0}}, {2, {1, 0}}, {3, {1, 2, 0}}, {3, {1, 3, 0}}, {2, {4, 0}}};

static const struct {
  const char *word;
  int64_t value;
} words[] = {{"f16", SUMAC_F16},
             {"bf16", SUMAC_BF16},
             {"f32", SUMAC_F32},
             {"f64", SUMAC_F64},
             {"i8", SUMAC_I8},
             {"i16", SUMAC_I16},
             {"i32", SUMAC_I32},
             {"i64", SUMAC_I64},
             {"u8", SUMAC_U8},
             {"u16", SUMAC_U16},
             {"u32", SUMAC_U32},
             {"u64", SUMAC_U64},
             {"cf32", SUMAC_CF32},
             {"cf64", SUMAC_CF64},
             {"power_law", BENCH_POWER_LAW},
             {"all", 0},
             {"ascending", BENCH_ASCENDING},
             {"constant", BENCH_CONSTANT},
             {"two_valued", BENCH_COIN},
             {"15_decades", BENCH_DECADES},
             {"whole_range", BENCH_WHOLE_RANGE},
             {"submit", BENCH_SUBMIT},
             {"chain", BENCH_CHAIN},
             {"user", BENCH_USER},
             {"fused", BENCH_FUSED},
             {"lambda", BENCH_LAMBDA}};

/* One of the words above, a number, or 2^number. */
static bool parse_value(const char *text, int64_t *value) {
  for (size_t i = 0; i < COUNT_OF(words); i++) {
    if (strcmp(text, words[i].word) == 0) {
      *value = words[i].value;
      return true;
    }
  }
  bool power = strncmp(text, "2^", 2) == 0;
  const char *digits = power ? text + 2 : text;
  char *end = NULL;
  int64_t number = strtoll(digits, &end, 10);
  if (end == digits || *end != '\0' || number < 0 || (power && number > 40))
    return false;
  *value = power ? (int64_t)1 << number : number;
  return true;
}

static bool parse_extents(char *text, bench_case *c) {
  int64_t *extents = c->extents;
  extents[0] = extents[1] = extents[2] = c->count = 1;
  for (char *word = strsep(&text, "x"); word; word = strsep(&text, "x")) {
    memmove(extents, extents + 1, 2 * sizeof *extents);
    if (++c->rank > 3 || !parse_value(word, &extents[2]) || extents[2] < 1 ||
        __builtin_mul_overflow(c->count, extents[2], &c->count))
      return false;
  }
  return c->rank > 0;
}

static bool parse_key(char *text, bench_case *c) {
  const struct {
    const char *name;
    int64_t *value;
  } keys[] = {
      {"axis", &c->axis},         {"halo", &c->halo},       {"pad", &c->pad},   {"k", &c->k},
      {"segments", &c->segments}, {"threads", &c->threads}, {"data", &c->data}, {"via", &c->via}};
  const char *name = strsep(&text, "=");
  for (size_t i = 0; i < COUNT_OF(keys); i++)
    if (strcmp(name, keys[i].name) == 0)
      return text && parse_value(text, keys[i].value);
  return false;
}

static const bench_job *find_job(const char *name) {
  for (size_t i = 0; i < COUNT_OF(jobs); i++)
    if (strcmp(name, jobs[i].name) == 0)
      return &jobs[i];
  return NULL;
}

/* Of a result that is a struct, the type of the number that the check compares first. */
static sumac_type result_type(const bench_job *job, sumac_type input) {
  bool integer = bench_is_integer(input);
  sumac_type real = integer || bench_is_double(input) ? SUMAC_F64 : SUMAC_F32;
  switch (job->result) {
  case BENCH_RESULT_WIDE:
    if (integer)
      return bench_is_signed(input) ? SUMAC_I64 : SUMAC_U64;
    return bench_is_complex(input) ? input : real;
  case BENCH_RESULT_REAL:
  case BENCH_RESULT_STATISTICS:
  case BENCH_RESULT_COVARIANCE:
    return real;
  case BENCH_RESULT_NORM:
    return integer ? SUMAC_U64 : real;
  case BENCH_RESULT_MEAN:
    return bench_is_complex(input) ? input : real;
  case BENCH_RESULT_FLAG:
    return SUMAC_U8;
  case BENCH_RESULT_TALLY:
    return SUMAC_I64;
  default:
    if (job->term != BENCH_MODULUS)
      return input;
    if (bench_is_signed(input))
      return input - SUMAC_I8 + SUMAC_U8;
    return bench_is_complex(input) ? real : input;
  }
}

/* Data that neither overflows a product nor lets a side stop early. */
static bench_data data_for(const bench_job *job) {
  return job->combine == BENCH_MULTIPLY ? BENCH_UNITS
         : job->combine == BENCH_AND    ? BENCH_LAST_CLEAR
         : job->combine == BENCH_OR     ? BENCH_LAST_SET
                                        : BENCH_UNIFORM;
}

/* Works out what follows from the name, and whether its parts go together. */
static bool complete(bench_case *c) {
  c->kind = c->job->kind;
  if (c->kind == BENCH_REDUCE && (c->axis >= 0 || c->segments != 0))
    c->kind = c->axis >= 0 ? BENCH_AXIS : BENCH_SEGMENTS;
  c->partitions = strcmp(c->job->name, "partition") == 0;
  c->result_type = result_type(c->job, c->type);
  c->threads = c->threads > 0 ? c->threads : omp_get_num_procs();
  if (c->kind == BENCH_DOT_MANY && c->k >= BENCH_MAX_OPERANDS)
    return false;
  c->operand_count = c->job->operand_count + (c->kind == BENCH_DOT_MANY ? (int)c->k : 0);
  return c->axis < c->rank && c->data >= 0 && c->data <= BENCH_WHOLE_RANGE &&
         (c->k > 0) == (c->kind == BENCH_TOP || c->kind == BENCH_DOT_MANY) &&
         (c->kind != BENCH_SEGMENTS || c->count <= INT32_MAX) &&
         (c->kind != BENCH_STENCIL || (c->rank == 3 && c->halo > 0));
}

bool bench_parse(const char *name, bench_case *c) {
  char copy[256];
  if (snprintf(copy, sizeof copy, "%s", name) >= (int)sizeof copy)
    return false;
  char *rest = copy;
  *c = (bench_case){.job = find_job(strsep(&rest, "/")), .axis = -1, .threads = 1, .calls = 1};
  int64_t type = 0;
  if (!c->job || !rest || !parse_value(strsep(&rest, "/"), &type) || type < SUMAC_F16 ||
      type > SUMAC_CF64 || !parse_extents(strsep(&rest, "/"), c))
    return false;
  c->type = (sumac_type)type;
  c->data = data_for(c->job);
  while (rest)
    if (!parse_key(strsep(&rest, "/"), c))
      return false;
  return complete(c);
}
