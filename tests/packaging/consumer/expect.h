/* The one check of the programs that stand for other people's, in C, C++ and CUDA. */
#ifndef TESTS_PACKAGING_EXPECT_H
#define TESTS_PACKAGING_EXPECT_H

#include <stdio.h>
#include <stdlib.h>
#include <sumac/sumac.h>

static inline void expect(int holds, const char *condition, int line) {
  if (!holds) {
    fprintf(stderr, "line %d: expected %s; Sumac's last error: '%s'\n", line, condition,
            sumac_last_error());
    exit(EXIT_FAILURE);
  }
}

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define EXPECT_OK(call) expect((call) == SUMAC_OK, #call " to succeed", __LINE__)

#endif
