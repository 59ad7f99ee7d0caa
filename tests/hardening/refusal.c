#include "refusal.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static int misses;

void report_miss(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vprint_error(format, arguments);
  va_end(arguments);
  print_error("\n");
  misses++;
}

void assert_no_misses(void) {
  const int count = misses;
  misses = 0;
  assert_int_equal(count, 0);
}

static bool is_in_word(char c) { return isalnum((unsigned char)c) || c == '_'; }

static bool names_argument(const char *message, const char *names) {
  const char *cause = strrchr(message, ':') ? strrchr(message, ':') : strchr(message, ' ');
  for (const char *name = names; cause && *name; name += strspn(name, " ")) {
    const size_t length = strcspn(name, " ");
    for (const char *at = message; at < cause; at++)
      if (strncmp(at, name, length) == 0 && !is_in_word(at[length]) &&
          (at == message || !is_in_word(at[-1])))
        return true;
    name += length;
  }
  return false;
}

void expect_refusal(const char *what, sumac_status status, unsigned statuses, const char *names) {
  if (!(statuses & 1U << status))
    report_miss("%s: gave %s (%s)", what, sumac_status_name(status),
                status == SUMAC_OK ? "accepted" : sumac_last_error());
  else if (!names_argument(sumac_last_error(), names))
    report_miss("%s: \"%s\" does not name %s", what, sumac_last_error(), names);
}

void expect_request_refused(workload *w, const request *r, const char *fault, unsigned statuses,
                            const char *names) {
  static sumac_queue *later;
  if (!later)
    later = make_queue(SUMAC_EXECUTOR_AUTO, 0, true);
  const int earlier_misses = misses;
  for (int is_queued = 0; is_queued < 2 && misses == earlier_misses; is_queued++) {
    char what[160];
    (void)snprintf(what, sizeof what, "%s%s, %s", ENTRY_NAMES[r->entry],
                   is_queued ? " (non-blocking)" : "", fault);
    const uint64_t untouched = reset_outputs(w);
    sumac_status status = submit(is_queued ? later : NULL, r);
    if (is_queued && (statuses & BAD_DATA) && status == SUMAC_OK)
      status = sumac_queue_wait(later);
    expect_refusal(what, status, statuses, names);
    if (sumac_queue_wait(later) != SUMAC_OK)
      report_miss("%s: the queue failed too", what);
    if (status != SUMAC_OK && hash_outputs(w) != untouched)
      report_miss("%s: an output was written", what);
  }
}
