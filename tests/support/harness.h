/* What every cmocka program shares: the back end under test, the amount of work, and main(). */
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <sumac/sumac.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* The exit status that CTest reports as a skip. */
enum { EXIT_SKIPPED = 77 };

/* Exits with EXIT_SKIPPED, saying why, if SUMAC_EXECUTOR or SUMAC_ISA asks for what is absent. */
void require_backend(void);

/* Whether SUMAC_EXECUTOR is "device". */
bool backend_is_device(void);

/* Whether the devices are libomptarget's host devices, which can read any host address. */
bool backend_is_emulated(void);

/* Whether SUMAC_ENGINE is "directive". */
bool backend_is_directive(void);

/* The variable TEST_SCALE, or 1. It multiplies the number of cases that a test draws. */
double test_scale(void);

/* `count` times test_scale(), and at least 1. */
int64_t scaled(int64_t count);

/* A whole main(): require_backend(), then the tests whose names match any of the arguments (shell
 * patterns; all tests if there are none) and none of the arguments that begin with a minus sign.
 * Returns EXIT_SKIPPED if each of them skipped. */
int test_main(int argc, char **argv, const struct CMUnitTest *tests, int count);

/* TEST(name) { ... } defines a test and adds it to those that registered_main() runs. */
#define TEST(name)                                                                                 \
  static void name(void **state);                                                                  \
  __attribute__((constructor)) static void register_##name(void) {                                 \
    register_test(#name, name, NULL);                                                              \
  }                                                                                                \
  static void name(__attribute__((unused)) void **state)
void register_test(const char *name, CMUnitTestFunction function, void *state);
int registered_main(int argc, char **argv);

/* Says why the current test does not apply, and ends it as skipped. */
_Noreturn void skip_because(const char *reason);

/* Fails the current test with the library's message unless `call` gives SUMAC_OK. */
#define assert_ok(call) assert_status_at(call, SUMAC_OK, #call, __FILE__, __LINE__)
#define assert_status(call, expected) assert_status_at(call, expected, #call, __FILE__, __LINE__)
void assert_status_at(sumac_status status, sumac_status expected, const char *call,
                      const char *file, int line);

#endif
