/* Each hand-written CPU kernel against its operator's portable one, at the lengths where its loops
 * hand over to each other. Most values are small integers, whose sums are exact in any order. */
#include "cpu/bind.h"
#include "cpu/convert/drop.h"
#include "cpu/overrides.h"
#include "cpu/tuning.h"
#include "runs.h"
#include "src/core/convert.h"
#include "src/ops/builtins.h"
#include "support/harness.h"
#include <math.h>
#include <string.h>

static _Alignas(16) char results[2][ROOM];

/* Compares the two sides' real numbers or integers at `offset`. */
static bool agrees(int builtin, int field, sumac_type part, size_t offset, double reach) {
  const char *got = results[0] + offset;
  const char *wanted = results[1] + offset;
  if (memcmp(got, wanted, sumac_type_size(part)) == 0)
    return true;
  if (!sumac_is_float(part))
    return false;
  const double x = sumac_read_real(got, part);
  const double y = sumac_read_real(wanted, part);
  const bool statistics = builtin == SUMAC_BUILTIN_STATISTICS;
  if (isnan(x) && isnan(y))
    return true;
  if ((builtin >= SUMAC_BUILTIN_MIN && builtin <= SUMAC_BUILTIN_ARGABSMAX) ||
      (statistics && field > 2))
    return false;
  /* Squares that overflow give infinity or NaN, by the order. */
  if (!isfinite(x) || !isfinite(y))
    return !isfinite(x) && !isfinite(y) &&
           (builtin == SUMAC_BUILTIN_VARIANCE || (statistics && field == 2));
  /* A mean may cancel to nothing, so its error is set against the spread. */
  double scale = fabs(y) + reach;
  if (statistics && field == 1)
    scale += sqrt(sumac_read_real(wanted + sumac_type_size(part), part)) +
             (part == SUMAC_F32 ? 0x1p-100 : 0x1p-500);
  return !(fabs(x - y) > (part == SUMAC_F64 ? 1e-10 : 1e-5) * scale);
}

static void expect_same(int builtin, sumac_type type, int64_t count, const struct sumac_run *run) {
  struct sumac_record record = sumac_builtin_result(builtin, type);
  double reach = 0; /* of running means */
  for (int64_t i = 0; builtin == SUMAC_BUILTIN_MEAN && sumac_is_integer(type) && i < count; i++)
    reach = fmax(reach, fabs(((const double *)results[1])[i]));
  for (int64_t i = 0; i < count; i++)
    for (int f = 0; f < record.count; f++) {
      const sumac_type part = part_of(record.fields[f].type);
      const size_t offset = (size_t)(i * record.size + record.fields[f].offset);
      for (size_t at = 0; at < sumac_type_size(record.fields[f].type); at += sumac_type_size(part))
        if (!agrees(builtin, f, part, offset + at, reach))
          fail_msg("%s of %lld elements: field %d of result %lld differs",
                   sumac_builtin_kernels(builtin, type)->name, (long long)run->count, f,
                   (long long)i);
    }
}

static void check_fold(const sumac_op *op, sumac_fold_kernel *fold, struct sumac_run run) {
  fold_twice(op, fold, run, results[0]);
  fold_twice(op, op->cpu[SUMAC_ISA_PORTABLE]->fold, run, results[1]);
  expect_same(op->builtin, op->input_type, 2, &run);
}

static void check_skipping_fold(const sumac_op *op, sumac_fold_kernel *fold, struct sumac_run run) {
  static _Alignas(16) char numbers[ROOM];
  const size_t size = (size_t)op->input_size;
  struct sumac_run rest = {.input = {numbers}};
  for (const char *x = run.input[0], *end = x + (size_t)run.count * size; x < end; x += size)
    if (!sumac_is_nan(x, op->input_type))
      memcpy(numbers + (size_t)rest.count++ * size, x, size);
  fold_twice(op, fold, run, results[0]);
  fold_twice(op, op->cpu[SUMAC_ISA_PORTABLE]->fold, rest, results[1]);
  expect_same(op->builtin, op->input_type, 2, &run);
}

/* The run, cut into short rows. */
static void check_rows(rng *r, const sumac_op *op, struct sumac_cpu_override override,
                       struct sumac_run run) {
  static _Alignas(16) char all[ROOM];
  const int64_t width = one_in(r, 2) ? 1 << random_below(r, 5) : random_between(r, 1, 47);
  const int64_t pitch = width + one_in(r, 4);
  const struct sumac_rows rows = {(run.count + pitch - width) / pitch, {{pitch}}};
  run.count = width;
  for (int side = 0; side < 2; side++) {
    (side ? op->cpu[SUMAC_ISA_PORTABLE]->fold_rows : override.fold_rows)(&run, &rows, all);
    op->finish(all, results[side], rows.count, NULL);
  }
  expect_same(op->builtin, op->input_type, rows.count, &run);
}

/* The run, as the rows of a matrix. */
static void check_columns(rng *r, const sumac_op *op, struct sumac_cpu_override override,
                          struct sumac_run run) {
  enum { WIDEST = 1100 };
  static _Alignas(16) char all[ROOM];
  int64_t column_index[WIDEST];
  const int64_t width = random_between(r, 1, one_in(r, 4) ? WIDEST : 40);
  const struct sumac_rows rows = {run.count / width,
                                  {{[SUMAC_X] = width, [SUMAC_Y] = width, [SUMAC_INDEX] = 3}}};
  run.count = width;
  for (int64_t column = 0; column < width; column++)
    column_index[column] = column;
  for (int side = 0; side < 2; side++) {
    op->identity(all, width);
    (side ? op->cpu[SUMAC_ISA_PORTABLE]->fold_columns : override.fold_columns)(&run, &rows, NULL,
                                                                               column_index, all);
    op->finish(all, results[side], width, run.arguments);
  }
  expect_same(op->builtin, op->input_type, width, &run);
}

static void check_scan(rng *r, const sumac_op *op, struct sumac_cpu_override override,
                       struct sumac_run run) {
  static _Alignas(16) char prefixes[ROOM];
  run.count = sumac_lesser(run.count, ROOM / op->accumulator_size - 1);
  bool exclusive = one_in(r, 2);
  sumac_any_value carry;
  op->identity(&carry, 1);
  struct sumac_run before = run;
  before.count = run.count > 0 && one_in(r, 2);
  op->cpu[SUMAC_ISA_PORTABLE]->fold(&before, &carry);
  op->prefixes(&run, NULL, prefixes);
  op->finish_after(&carry, prefixes + !exclusive * op->accumulator_size, results[1], run.count,
                   run.arguments);
  op->finish_after(&carry, prefixes + run.count * op->accumulator_size,
                   results[1] + run.count * op->result_size, 1, run.arguments);
  if (op->result_size == op->input_size && one_in(r, 2))
    run.input[0] = memcpy(results[0], run.input[0], (size_t)(run.count * op->input_size));
  if (override.scan)
    override.scan(&run, exclusive, &carry, results[0]);
  else
    override.scan_segments(&run, NULL, (int64_t[]){0, run.count}, 1, exclusive, &carry, results[0]);
  op->finish(&carry, results[0] + run.count * op->result_size, 1, run.arguments);
  expect_same(op->builtin, op->input_type, run.count + 1, &run);
}

/* Two rows, of which the second meets accumulators that are not the identity. */
static void check_column_scan(rng *r, const sumac_op *op, struct sumac_cpu_override override,
                              struct sumac_run run) {
  static _Alignas(16) char all[ROOM];
  static uint8_t mask[200];
  run.count = sumac_lesser(run.count, sizeof mask) / 2;
  const int64_t width = run.count;
  const struct sumac_rows rows = {
      2, {{width, [SUMAC_MASK] = width, [SUMAC_INDEX] = 3, [SUMAC_OUT] = width}}};
  const bool is_masked = !sumac_has_filler(op) && one_in(r, 2), exclusive = one_in(r, 2);
  for (int64_t i = 0; i < 2 * width; i++)
    mask[i] = (uint8_t)(2 * random_below(r, 3));
  for (int side = 0; side < 2; side++) {
    op->identity(all, width);
    (side ? op->cpu[SUMAC_ISA_PORTABLE]->scan_columns : override.scan_columns)(
        &run, &rows, is_masked ? mask : NULL, exclusive, all, results[side]);
    op->finish(all, results[side] + 2 * width * op->result_size, width, run.arguments);
  }
  expect_same(op->builtin, op->input_type, 3 * width, &run);
}

static int check_operators(rng *r, enum sumac_isa isa, sumac_type type, struct sumac_run run) {
  int checked = 0;
  for (int builtin = 1; builtin < SUMAC_BUILTINS; builtin++) {
    const sumac_op *op = sumac_builtin_kernels(builtin, type);
    /* Weights of both signs make these ill-conditioned. Conformance checks each ISA's. */
    if (!op || op->input_type != type || op->shapes & SUMAC_SHAPE_IN_DOUBLE ||
        builtin == SUMAC_BUILTIN_WEIGHTED_STATISTICS)
      continue;
    struct sumac_cpu_override override = *sumac_cpu_override(isa, op);
    if (override.fold)
      check_fold(op, override.fold, run);
    if (override.fold_in_double)
      check_fold(op, override.fold_in_double, run);
    if (override.fold_numbers)
      check_skipping_fold(op, override.fold_numbers, run);
    if (override.fold_rows)
      check_rows(r, op, override, run);
    if (override.fold_columns)
      check_columns(r, op, override, run);
    if (override.scan_columns)
      check_column_scan(r, op, override, run);
    if (override.scan || override.scan_segments)
      check_scan(r, op, override, run);
    checked += override.fold || override.scan;
  }
  return checked;
}

static void check_isa(enum sumac_isa isa) {
  static const sumac_moment_arguments arguments = {0};
  if (!sumac_cpu_has(isa))
    skip_because("this CPU lacks the ISA");
  rng r = {1};
  for (sumac_type type = SUMAC_F16; type <= SUMAC_CF64; type++)
    for (int64_t trial = 0; trial < scaled(600); trial++) {
      enum filling filling = (enum filling)(trial % FILLINGS);
      int64_t n = trial < FILLINGS ? REDUCE_SPAN
                  : one_in(&r, 8)  ? (512 << random_below(&r, 5)) + random_between(&r, -1, 9)
                                   : random_below(&r, 4 << random_below(&r, 9));
      struct sumac_run run = {
          {draw_array(&r, 0, type, filling, n), draw_array(&r, 1, type, filling, n)},
          n,
          7,
          random_below(&r, 4),
          &arguments,
          (enum sumac_fetch)random_below(&r, SUMAC_FROM_MEMORY_IN_ORDER + 1)};
      assert_true(check_operators(&r, isa, type, run) > 0);
    }
}

static void avx2_agrees(void **state __attribute__((unused))) { check_isa(SUMAC_ISA_AVX2); }
static void avx512_agrees(void **state __attribute__((unused))) { check_isa(SUMAC_ISA_AVX512); }
static void neon_agrees(void **state __attribute__((unused))) { check_isa(SUMAC_ISA_NEON); }

int main(int argc, char **argv) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(avx2_agrees), cmocka_unit_test(avx512_agrees),
                                     cmocka_unit_test(neon_agrees)};
  return test_main(argc, argv, tests, COUNT_OF(tests));
}
