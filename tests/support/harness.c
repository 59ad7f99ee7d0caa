#include "harness.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int skipped_tests;
static struct CMUnitTest registered[256];
static int registered_count;

static bool variable_is(const char *name, const char *value) {
  const char *text = getenv(name);
  return text && strcmp(text, value) == 0;
}

bool backend_is_device(void) { return variable_is("SUMAC_EXECUTOR", "device"); }

bool backend_is_directive(void) { return variable_is("SUMAC_ENGINE", "directive"); }

bool backend_is_emulated(void) { return TESTS_EMULATED_DEVICES; }

void require_backend(void) {
  const float one = 1;
  float sum = 0;
  if (sumac_sum_f32(NULL, &one, 1, &sum) == SUMAC_ERROR_UNAVAILABLE) {
    printf("skipped: %s\n", sumac_last_error());
    exit(EXIT_SKIPPED);
  }
}

double test_scale(void) {
  const char *text = getenv("TEST_SCALE");
  return text ? strtod(text, NULL) : 1;
}

int64_t scaled(int64_t count) {
  const int64_t product = (int64_t)((double)count * test_scale());
  return product > 1 ? product : 1;
}

static bool is_chosen(const char *name, int argc, char **argv) {
  bool any_wanted = false;
  bool wanted = false;
  for (int i = 1; i < argc; i++) {
    if (argv[i][0] != '-') {
      any_wanted = true;
      wanted |= fnmatch(argv[i], name, 0) == 0;
    } else if (fnmatch(argv[i] + 1, name, 0) == 0) {
      return false;
    }
  }
  return wanted || !any_wanted;
}

int test_main(int argc, char **argv, const struct CMUnitTest *tests, int count) {
  require_backend();
  struct CMUnitTest *chosen = calloc((size_t)count, sizeof *chosen);
  int chosen_count = 0;
  for (int i = 0; i < count; i++)
    if (is_chosen(tests[i].name, argc, argv))
      chosen[chosen_count++] = tests[i];
  const int failures = _cmocka_run_group_tests(argv[0], chosen, (size_t)chosen_count, NULL, NULL);
  free(chosen);
  if (chosen_count == 0)
    print_error("No test has a name that matches the arguments.\n");
  if (failures != 0 || chosen_count == 0)
    return EXIT_FAILURE;
  return skipped_tests == chosen_count ? EXIT_SKIPPED : EXIT_SUCCESS;
}

void register_test(const char *name, CMUnitTestFunction function, void *state) {
  assert_true(registered_count < COUNT_OF(registered));
  registered[registered_count++] =
      (struct CMUnitTest){.name = name, .test_func = function, .initial_state = state};
}

int registered_main(int argc, char **argv) {
  return test_main(argc, argv, registered, registered_count);
}

void skip_because(const char *reason) {
  print_message("skipped: %s\n", reason);
  skipped_tests++;
  skip();
  abort();
}

void assert_status_at(sumac_status status, sumac_status expected, const char *call,
                      const char *file, int line) {
  if (status == expected)
    return;
  print_error("%s gave %s, not %s (latest message: %s)\n", call, sumac_status_name(status),
              sumac_status_name(expected), sumac_last_error());
  _fail(file, line);
}
