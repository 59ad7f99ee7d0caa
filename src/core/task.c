#include "src/core/task.h"

#include "src/core/error.h"

sumac_status sumac_explain_refusal(enum sumac_reason reason, int64_t found, int64_t limit) {
  if (reason == SUMAC_BAD_OFFSET)
    return sumac_fail(SUMAC_ERROR_DATA,
                      "offsets: number %" PRId64 " decreases, is negative, or passes the end of x "
                      "(%" PRId64 " elements)",
                      found, limit);
  if (reason == SUMAC_TOO_MANY_SELECTED)
    return sumac_fail(SUMAC_ERROR_DATA,
                      "out: it holds %" PRId64 " elements, but the mask selects %" PRId64, limit,
                      found);
  if (reason == SUMAC_TOO_MANY_LEFT)
    return sumac_fail(SUMAC_ERROR_DATA,
                      "rest: it holds %" PRId64 " elements, but the mask leaves %" PRId64, limit,
                      found);
  if (reason == SUMAC_BAD_INDEX)
    return sumac_fail(SUMAC_ERROR_DATA,
                      "indices: the one at position %" PRId64 " is outside the %" PRId64 " bins",
                      found, limit);
  if (reason == SUMAC_BAD_EDGE)
    return sumac_fail(SUMAC_ERROR_DATA, "edges: number %" PRId64 " decreases or is NaN", found);
  if (reason == SUMAC_BAD_INDEX_ADDED)
    return sumac_fail(SUMAC_ERROR_DATA,
                      "bins: a term was added at index %" PRId64 ", but there are %" PRId64 " bins",
                      found, limit);
  if (reason == SUMAC_BAD_TERM_ADDED)
    return sumac_fail(SUMAC_ERROR_DATA,
                      "bins: the term %.17g was added, which is outside their range of magnitudes",
                      sumac_double_of_bits((uint64_t)found));
  /* What is counted is the changes of key, which leaves out the first run. */
  return sumac_fail(
      SUMAC_ERROR_DATA, "%s: it holds %" PRId64 " elements, but the keys have %" PRId64 " runs",
      reason == SUMAC_TOO_MANY_RUNS_FOR_OUT ? "out" : "run_keys", limit + 1, found + 1);
}

sumac_status sumac_check_grid(int teams, int threads, int max_threads) {
  if (teams < 0)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "teams: %d is negative", teams);
  if (threads < 1 || threads > max_threads)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "threads: %d is not from 1 to %d", threads,
                      max_threads);
  return SUMAC_OK;
}
