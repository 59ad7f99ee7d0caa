#include "src/run/settings.h"

#include "src/core/error.h"
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct sumac_settings sumac_settings;
_Atomic int64_t sumac_surely_on_host;

static sumac_status outcome;
static char complaint[SUMAC_MESSAGE_BYTES];

const char *sumac_isa_name(enum sumac_isa isa) {
  static const char *const names[SUMAC_ISAS] = {"portable", "avx2", "avx512", "neon"};
  return names[isa];
}

/* The position of the variable's value among the `choices`, which are separated by |. */
static int choose(const char *variable, const char *choices, int unset) {
  const char *value = getenv(variable); /* NOLINT(concurrency-mt-unsafe): nothing here sets one */
  if (!value || !*value)
    return unset;
  const char *choice = choices;
  for (int position = 0; *choice; position++) {
    size_t length = strcspn(choice, "|");
    if (length == strlen(value) && strncmp(choice, value, length) == 0)
      return position;
    choice += length + (choice[length] != 0);
  }
  outcome = SUMAC_ERROR_ENVIRONMENT;
  (void)snprintf(complaint, sizeof complaint, "%s: unknown value \"%.100s\"; use %s", variable,
                 value, choices);
  return unset;
}

static void read_environment(void) {
  sumac_settings.isa = choose("SUMAC_ISA", "portable|avx2|avx512|neon", SUMAC_ISAS);
  sumac_settings.executor = choose("SUMAC_EXECUTOR", "auto|cpu|device", SUMAC_EXECUTOR_AUTO);
  sumac_settings.directive = choose("SUMAC_ENGINE", "tuned|directive", 0);
  sumac_settings.verbose = choose("SUMAC_VERBOSE", "0|1", 0);
  sumac_settings.keep_wait_mode = choose("SUMAC_WAIT", "spin|keep", 0);
  sumac_settings.through_openmp = choose("SUMAC_RUNTIME", "cuda|openmp", 0);
  /* The emulation reads this one itself. */
  (void)choose("SUMAC_EMULATED_LANES", "32|64", 0);
  sumac_devices->configure(&sumac_settings);
  if (!sumac_host->configure(&sumac_settings) && !outcome) {
    outcome = SUMAC_ERROR_UNAVAILABLE;
    (void)snprintf(complaint, sizeof complaint, "SUMAC_ISA: this CPU does not have %s",
                   sumac_isa_name(sumac_settings.isa));
  }
  if (!outcome && !sumac_settings.verbose && sumac_settings.executor != SUMAC_EXECUTOR_DEVICE &&
      !sumac_devices->may_hold_data())
    sumac_surely_on_host = sumac_host->longest_flat;
}

sumac_status sumac_read_settings(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, read_environment);
  return outcome ? sumac_fail(outcome, "%s", complaint) : SUMAC_OK;
}

void sumac_log(struct sumac_log_line line, const struct sumac_site *site) {
  char where[48];
  if (site->executor == SUMAC_HOST)
    (void)snprintf(where, sizeof where, "cpu (%s)", sumac_isa_name(sumac_settings.isa));
  else
    (void)snprintf(where, sizeof where, "device %d (%s)", site->executor,
                   sumac_settings.directive ? "directive" : "tuned");
  (void)fprintf(stderr, "sumac: %s%s%s of %" PRId64 " %s on %s: %s; %s route\n", line.call,
                line.op ? " " : "", line.op ? line.op : "", line.count, sumac_type_name(line.type),
                where, site->reason, line.is_flat ? "flat" : "planned");
}
