/* Runs one kind, and compares its results with those of the reference. */
#pragma once

#include "src/info/kinds.h"

enum verdict { NOT_RUN, REFERENCE, PASSED, SKIPPED, FAILED, VERDICTS };

struct outcome {
  enum verdict verdict;
  double bytes_per_second;
  char reason[400]; /* of a skip or a failure */
};

/* `reference` is a file for this kind alone, which is written if `is_reference` and else read. */
struct outcome compare(const struct kind *kind, struct trial *t, int reference, bool is_reference);

__attribute__((format(printf, 2, 3))) struct outcome outcome_of(enum verdict verdict,
                                                                const char *format, ...);
