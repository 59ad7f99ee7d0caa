/* Each make of CPU fetches in its own way, and one ISA must give the same bits on all of them. */
#include "cpu/blocks.h"
#include "runs.h"
#include "src/ops/builtins.h"
#include "support/harness.h"
#include <string.h>

static _Alignas(16) char results[2][ROOM];

static void expect_same_bits(const sumac_op *op, int64_t count, const struct sumac_run *run) {
  const struct sumac_record record = sumac_builtin_result(op->builtin, op->input_type);
  for (int64_t i = 0; i < count; i++)
    for (int f = 0; f < record.count; f++) {
      const int64_t at = i * record.size + record.fields[f].offset;
      if (memcmp(results[0] + at, results[1] + at, sumac_type_size(record.fields[f].type)) != 0)
        fail_msg("%s of %lld elements: fetch %d changes field %d of result %lld", op->name,
                 (long long)run->count, run->fetch, f, (long long)i);
    }
}

static void fetch_flat(const sumac_op *op, sumac_fold_kernel *fold, struct sumac_run run) {
  for (int fetch = SUMAC_FROM_CACHE; fetch <= SUMAC_FROM_MEMORY_IN_ORDER; fetch++) {
    run.fetch = (enum sumac_fetch)fetch;
    fold_twice(op, fold, run, results[fetch != SUMAC_FROM_CACHE]);
    if (fetch != SUMAC_FROM_CACHE)
      expect_same_bits(op, 2, &run);
  }
}

/* The run, cut into short rows. In order, the executor also hands those over in smaller pieces. */
static void fetch_rows(rng *r, const sumac_op *op, const struct sumac_cpu_kernels *kernels,
                       struct sumac_run run) {
  enum { PIECE = REDUCE_ROW_PIECE };
  static _Alignas(16) char all[ROOM];
  const struct sumac_run whole = run;
  const int64_t width = one_in(r, 2) ? 1 << random_below(r, 5) : random_between(r, 1, 95);
  const int64_t count = sumac_lesser(run.count / width / PIECE, 10) * PIECE;
  run.count = width;
  for (int fetch = SUMAC_FROM_CACHE; fetch <= SUMAC_FROM_MEMORY_IN_ORDER; fetch++) {
    const struct sumac_rows rows = {fetch == SUMAC_FROM_MEMORY_IN_ORDER ? PIECE : count,
                                    {{width, width, [SUMAC_INDEX] = width}}};
    run.fetch = (enum sumac_fetch)fetch;
    for (int64_t row = 0; row < count; row += rows.count) {
      for (int input = 0; input < op->inputs; input++)
        run.input[input] = (const char *)whole.input[input] + row * width * op->input_size;
      run.index = row * width;
      kernels->fold_rows(&run, &rows, all + row * op->accumulator_size);
    }
    op->finish(all, results[fetch != SUMAC_FROM_CACHE], count, run.arguments);
    if (fetch != SUMAC_FROM_CACHE)
      expect_same_bits(op, count, &run);
  }
}

/* The run, as a matrix of which some columns count. */
static void fetch_columns(rng *r, const sumac_op *op, const struct sumac_cpu_kernels *kernels,
                          struct sumac_run run) {
  static _Alignas(16) char all[ROOM];
  const int64_t pitch = random_between(r, 1, sumac_lesser(run.count, 600));
  const struct sumac_rows rows = {run.count / pitch, {{pitch, pitch, [SUMAC_INDEX] = 1}}};
  run.count = random_between(r, 1, pitch);
  for (int fetch = SUMAC_FROM_CACHE; fetch <= SUMAC_FROM_MEMORY_IN_ORDER; fetch++) {
    run.fetch = (enum sumac_fetch)fetch;
    op->identity(all, run.count);
    kernels->fold_columns(&run, &rows, NULL, sumac_same_index, all);
    op->finish(all, results[fetch != SUMAC_FROM_CACHE], run.count, run.arguments);
    if (fetch != SUMAC_FROM_CACHE)
      expect_same_bits(op, run.count, &run);
  }
}

static void check_fetches(rng *r, const sumac_op *op, enum sumac_isa isa, struct sumac_run run) {
  struct sumac_operator bound = {.op = *op};
  sumac_cpu_bind(&bound, isa, false);
  fetch_flat(op, bound.cpu.fold, run);
  if (bound.cpu.fold_rows)
    fetch_rows(r, op, &bound.cpu, run);
  if (bound.cpu.fold_columns)
    fetch_columns(r, op, &bound.cpu, run);
}

static void the_way_of_fetching_changes_no_bit(void **state __attribute__((unused))) {
  static const sumac_moment_arguments arguments = {0};
  static const enum filling fillings[] = {ROUNDED, ROUNDED_AND_SPECIAL, SPECIAL, SPARSE};
  static const enum sumac_isa isas[] = {SUMAC_ISA_AVX2, SUMAC_ISA_AVX512, SUMAC_ISA_NEON};
  rng r = {2};
  int checked = 0;
  for (sumac_type type = SUMAC_F16; type <= SUMAC_CF64; type++)
    for (int trial = 0; trial < scaled(20) * COUNT_OF(fillings); trial++) {
      const enum filling filling = fillings[trial % COUNT_OF(fillings)];
      const int64_t n =
          random_between(&r, 1, trial < scaled(2) * COUNT_OF(fillings) ? REDUCE_SPAN : 400);
      const struct sumac_run run = {
          {draw_array(&r, 0, type, filling, n), draw_array(&r, 1, type, filling, n)},
          n,
          .index_step = 1,
          .arguments = &arguments};
      for (int i = 0; i < COUNT_OF(isas); i++)
        for (int builtin = 1; builtin < SUMAC_BUILTINS && sumac_cpu_has(isas[i]); builtin++) {
          const sumac_op *op = sumac_builtin_kernels(builtin, type);
          if (!op || op->input_type != type || op->exact || op->inputs > ROOMS)
            continue;
          check_fetches(&r, op, isas[i], run);
          checked++;
        }
    }
  if (!checked)
    skip_because("this CPU has none of the ISAs");
}

int main(int argc, char **argv) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(the_way_of_fetching_changes_no_bit)};
  return test_main(argc, argv, tests, COUNT_OF(tests));
}
