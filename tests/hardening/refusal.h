/* Checks of refused calls, which report a miss and go on. */
#ifndef TESTS_REFUSAL_H
#define TESTS_REFUSAL_H

#include "request.h"

/* Sets of acceptable statuses. */
enum {
  BAD_ARGUMENT = 1 << SUMAC_ERROR_ARGUMENT,
  UNSUPPORTED = 1 << SUMAC_ERROR_UNSUPPORTED,
  MISPLACED = 1 << SUMAC_ERROR_PLACEMENT,
  UNAVAILABLE = 1 << SUMAC_ERROR_UNAVAILABLE,
  NO_MEMORY = 1 << SUMAC_ERROR_MEMORY,
  BAD_DATA = 1 << SUMAC_ERROR_DATA,
  /* Where the header does not say whether a thing is wrong or merely unsupported. */
  UNUSABLE = BAD_ARGUMENT | UNSUPPORTED
};

/* Expects a status from the set, and a message "argument: cause" whose first part (or word) has one
 * of the `names` (separated by spaces) as a word. */
void expect_refusal(const char *what, sumac_status status, unsigned statuses, const char *names);
#define EXPECT_REFUSAL(call, statuses, names) expect_refusal(#call, call, statuses, names)

/* Expects that of a request, with no queue and on a non-blocking one, and untouched outputs. Only
 * BAD_DATA may wait for the wait. */
void expect_request_refused(workload *w, const request *r, const char *fault, unsigned statuses,
                            const char *names);

__attribute__((format(printf, 1, 2))) void report_miss(const char *format, ...);

/* Fails the test if there has been a miss since the last time. */
void assert_no_misses(void);

#endif
