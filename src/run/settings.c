#include "src/run/settings.h"

#include "cpu/executor.h"
#include "src/core/error.h"
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct sumac_settings sumac_settings;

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
  int best = SUMAC_ISAS - 1;
  while (!sumac_cpu_has(best))
    best--;
  sumac_settings.isa = choose("SUMAC_ISA", "portable|avx2|avx512|neon", best);
  if (!sumac_cpu_has(sumac_settings.isa)) {
    outcome = SUMAC_ERROR_UNAVAILABLE;
    (void)snprintf(complaint, sizeof complaint, "SUMAC_ISA: this CPU does not have %s",
                   sumac_isa_name(sumac_settings.isa));
  }
  sumac_settings.executor = choose("SUMAC_EXECUTOR", "auto|cpu|device", SUMAC_EXECUTOR_AUTO);
  sumac_settings.directive = choose("SUMAC_ENGINE", "tuned|directive", 0);
  sumac_settings.verbose = choose("SUMAC_VERBOSE", "0|1", 0);
  sumac_settings.keep_wait_mode = choose("SUMAC_WAIT", "spin|keep", 0);
  /* The emulation reads this one itself. */
  (void)choose("SUMAC_EMULATED_LANES", "32|64", 0);
}

sumac_status sumac_read_settings(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, read_environment);
  return outcome ? sumac_fail(outcome, "%s", complaint) : SUMAC_OK;
}
