#include "src/info/compare.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

struct outcome outcome_of(enum verdict verdict, const char *format, ...) {
  struct outcome outcome = {.verdict = verdict};
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(outcome.reason, sizeof outcome.reason, format, arguments);
  va_end(arguments);
  return outcome;
}

static struct outcome refusal(sumac_status status) {
  return outcome_of(FAILED, "%s: %s", sumac_status_name(status), sumac_last_error());
}

static long double element(const void *data, sumac_type type, int64_t i) {
  switch (type) {
  case SUMAC_F32:
    return ((const float *)data)[i];
  case SUMAC_F64:
    return ((const double *)data)[i];
  case SUMAC_I32:
    return ((const int32_t *)data)[i];
  case SUMAC_I64:
  case SUMAC_U64:
    return ((const int64_t *)data)[i];
  default:
    return NAN;
  }
}

static struct outcome compare_elements(const struct output *got, const char *wanted,
                                       double tolerance) {
  const size_t size = sumac_type_size(got->type);
  if (memcmp(got->data, wanted, output_bytes(got)) == 0)
    return (struct outcome){.verdict = PASSED};
  for (int64_t i = 0; i < got->count; i++) {
    const long double a = element(got->data, got->type, i), b = element(wanted, got->type, i);
    if (memcmp((const char *)got->data + i * size, wanted + i * size, size) != 0 &&
        !(fabsl(a - b) < tolerance * fabsl(b)))
      return outcome_of(FAILED, "%s result %" PRId64 " of %" PRId64 " is %.17Lg, not %.17Lg",
                        sumac_type_name(got->type), i, got->count, a, b);
  }
  return (struct outcome){.verdict = PASSED};
}

/* A kind's place in its file of reference results. */
struct cursor {
  int file;
  off_t at;
  bool writes;
};

static struct outcome compare_on_host(const struct output *got, double tolerance,
                                      struct cursor *cursor) {
  const size_t bytes = output_bytes(got);
  char *wanted = malloc(bytes);
  const bool has_reference =
      wanted &&
      (!cursor->writes || pwrite(cursor->file, got->data, bytes, cursor->at) == (ssize_t)bytes) &&
      pread(cursor->file, wanted, bytes, cursor->at) == (ssize_t)bytes;
  const struct outcome outcome = has_reference
                                     ? compare_elements(got, wanted, tolerance)
                                     : outcome_of(FAILED, "the reference's results are missing");
  cursor->at += (off_t)bytes;
  free(wanted);
  return outcome;
}

static struct outcome compare_results(struct trial *t, double tolerance, struct cursor cursor) {
  struct outcome outcome = compare_on_host(&(struct output){&t->count, SUMAC_I64, 1}, 0, &cursor);
  for (int i = 0; outcome.verdict == PASSED && i < t->output_count; i++) {
    struct output got = t->outputs[i];
    got.data = malloc(output_bytes(&got));
    if (!got.data)
      return outcome_of(FAILED, "out of host memory");
    const sumac_status status = sumac_copy(t->q, got.data, t->outputs[i].data, output_bytes(&got));
    outcome = status ? refusal(status) : compare_on_host(&got, tolerance, &cursor);
    free(got.data);
  }
  return outcome;
}

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static struct outcome run_once(const struct kind *kind, struct trial *t, struct cursor cursor) {
  sumac_status status = repeat_trial(t);
  const double start = seconds();
  if (!status)
    status = kind->call(t);
  const double elapsed = seconds() - start;
  struct outcome outcome = status ? refusal(status) : compare_results(t, kind->tolerance, cursor);
  outcome.bytes_per_second = (double)t->bytes_read / elapsed;
  return outcome;
}

/* The first run loads code and places the operands. The second is timed, and meets whatever the
 * first has left in the scratch memory. */
struct outcome compare(const struct kind *kind, struct trial *t, int reference, bool is_reference) {
  struct outcome outcome = run_once(kind, t, (struct cursor){reference, 0, is_reference});
  if (outcome.verdict == PASSED)
    outcome = run_once(kind, t, (struct cursor){reference, 0, false});
  if (outcome.verdict == PASSED && is_reference)
    outcome.verdict = REFERENCE;
  clear_trial(t);
  return outcome;
}
