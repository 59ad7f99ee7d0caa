#include "src/info/report.h"

#include <stdio.h>
#include <string.h>

static void print_cell(const struct outcome *outcome) {
  static const char *const words[VERDICTS] = {"-", "ref", "pass", "skip", "FAIL"};
  if (outcome->verdict == REFERENCE || outcome->verdict == PASSED)
    printf("  %4s %7.1f", words[outcome->verdict], outcome->bytes_per_second * 1e-9);
  else
    printf("  %4s %7s", words[outcome->verdict], "");
}

/* A skip's reason is given once for the kinds that it covers. */
static void print_reasons(const struct executor *executor, const struct outcome *outcomes) {
  for (int kind = 0; kind < kind_count; kind++) {
    const struct outcome *outcome = &outcomes[kind];
    if (outcome->verdict == FAILED)
      printf("FAIL: %s on %s: %s\n", kinds[kind].name, executor->name, outcome->reason);
    else if (outcome->verdict == SKIPPED &&
             (kind == 0 || strcmp(outcome->reason, outcome[-1].reason) != 0))
      printf("Skipped on %s: %s\n", executor->name, outcome->reason);
  }
}

bool report(const struct executor *executors, int count, const struct outcome *outcomes) {
  int totals[VERDICTS] = {0};
  printf("%-24s", "");
  for (int i = 0; i < count; i++)
    printf("  %12s", executors[i].name);
  for (int kind = 0; kind < kind_count; kind++) {
    if (outcomes[kind].verdict == NOT_RUN)
      continue;
    printf("\n%-24s", kinds[kind].name);
    for (int i = 0; i < count; i++) {
      print_cell(&outcomes[i * kind_count + kind]);
      totals[outcomes[i * kind_count + kind].verdict]++;
    }
  }
  puts("\n");
  for (int i = 0; i < count; i++)
    print_reasons(&executors[i], &outcomes[i * kind_count]);
  if (executors[count - 1].device < 0)
    puts("No device is usable, so only the CPU was checked.");
  if (count == 1)
    puts("It has one ISA, so there was nothing to compare.");
  printf("Check: %d passed, %d failed, %d skipped\n", totals[PASSED], totals[FAILED],
         totals[SKIPPED]);
  return totals[PASSED] > 0 && totals[FAILED] == 0;
}
