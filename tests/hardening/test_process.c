/* What holds for a whole process: its variables, its exit, its children, and silence. Each check
 * starts one of the small programs beside this one. */
#define _GNU_SOURCE
#include "refusal.h"

#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char output[8192];

/* Returns the exit status. `output` gets both stdout and stderr. */
static int run(const char *variables, const char *program, const char *argument) {
  char self[PATH_MAX] = {0};
  assert_true(readlink("/proc/self/exe", self, sizeof self - 1) > 0);
  char *command = NULL;
  assert_true(asprintf(&command, "env -u SUMAC_EXECUTOR -u SUMAC_VERBOSE %s %s '%s/%s' '%s' 2>&1",
                       variables, TESTS_EMULATOR, dirname(self), program, argument) > 0);
  FILE *pipe = popen(command, "r"); // NOLINT(cert-env33-c): the command is the test's own
  free(command);
  if (!pipe)
    return -1;
  output[fread(output, 1, sizeof output - 1, pipe)] = '\0';
  const int status = pclose(pipe);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static void expect_silent_success(const char *variables, const char *program,
                                  const char *argument) {
  const int status = run(variables, program, argument);
  if (status != 0 || output[0])
    report_miss("%s %s %s: status %d, output \"%s\"", variables, program, argument, status, output);
}

static void expect_probe_works(const char *variables, const char *mode) {
  expect_silent_success(variables, "hardening_probe", mode);
}

static bool is_one_line(const char *text) {
  const char *end = strchr(text, '\n');
  return end && end[1] == '\0';
}

/* The one line is the probe's own copy of the message. */
static void expect_probe_refused(const char *variables, sumac_status expected, const char *word) {
  const int status = run(variables, "hardening_probe", "everything");
  if (status != (int)expected || !strstr(output, word) || !is_one_line(output))
    report_miss("%s: status %d and \"%s\", not %s naming %s", variables, status, output,
                sumac_status_name(expected), word);
}

TEST(process_refuses_unknown_values_of_variables) {
  expect_probe_refused("SUMAC_EXECUTOR=gpu", SUMAC_ERROR_ENVIRONMENT, "SUMAC_EXECUTOR");
  expect_probe_refused("SUMAC_ENGINE=tune", SUMAC_ERROR_ENVIRONMENT, "SUMAC_ENGINE");
  expect_probe_refused("SUMAC_ISA=avx2x", SUMAC_ERROR_ENVIRONMENT, "SUMAC_ISA");
  expect_probe_refused("SUMAC_VERBOSE=loud", SUMAC_ERROR_ENVIRONMENT, "SUMAC_VERBOSE");
  expect_probe_refused("SUMAC_WAIT=never", SUMAC_ERROR_ENVIRONMENT, "SUMAC_WAIT");
  expect_probe_works("SUMAC_EXECUTOR=auto SUMAC_ENGINE=tuned SUMAC_VERBOSE=0 SUMAC_WAIT=keep",
                     "everything");
  assert_no_misses();
}

TEST(process_never_falls_back_from_what_is_forced) {
#ifdef __aarch64__
  expect_probe_refused("SUMAC_ISA=avx2", SUMAC_ERROR_UNAVAILABLE, "SUMAC_ISA");
#else
  expect_probe_refused("SUMAC_ISA=neon", SUMAC_ERROR_UNAVAILABLE, "SUMAC_ISA");
#endif
  expect_probe_refused("SUMAC_EXECUTOR=device OMP_TARGET_OFFLOAD=DISABLED", SUMAC_ERROR_UNAVAILABLE,
                       "device");
  assert_no_misses();
}

TEST(process_works_with_any_openmp_variables) {
  expect_probe_works("OMP_TARGET_OFFLOAD=DISABLED", "everything");
  expect_probe_works("OMP_TARGET_OFFLOAD=MANDATORY", "everything");
  expect_probe_works("OMP_TARGET_OFFLOAD=MANDATORY CUDA_VISIBLE_DEVICES=", "everything");
  expect_probe_works("OMP_NUM_THREADS=1", "sum");
  expect_probe_works("OMP_NUM_THREADS=37 OMP_DYNAMIC=true", "sum");
#ifndef __aarch64__ /* where the C library allows no stack so small */
  expect_probe_works("OMP_NUM_THREADS=3 OMP_STACKSIZE=64K", "sum");
#endif
  assert_no_misses();
}

static void expect_logged(const char *variables, const char *mode, const char *place) {
  const int status = run(variables, "hardening_probe", mode);
  if (status != 0 || !is_one_line(output) || !strstr(output, "sum") || !strcasestr(output, place))
    report_miss("%s %s: status %d, and \"%s\" is not one line that says %s", variables, mode,
                status, output, place);
}

TEST(process_logs_one_line_a_call_when_asked) {
  expect_logged("SUMAC_VERBOSE=1", "sum", "cpu");
  expect_logged("SUMAC_VERBOSE=1 SUMAC_ISA=portable", "sum", "portable");
  if (usable_devices() > 0) {
    expect_logged("SUMAC_VERBOSE=1", "mapped", "device 0");
    /* On a host device with few cores, libomp warns that it forms fewer teams. */
    expect_logged("SUMAC_VERBOSE=1 SUMAC_ENGINE=directive KMP_WARNINGS=0", "mapped", "directive");
    expect_logged("SUMAC_VERBOSE=1 SUMAC_EXECUTOR=device", "sum", "device 0");
    expect_logged("SUMAC_VERBOSE=1 SUMAC_EXECUTOR=cpu", "mapped", "cpu");
  }
  assert_no_misses();
}

static int count_in_output(const char *text) {
  int count = 0;
  for (const char *at = output; (at = strstr(at, text)); at++)
    count++;
  return count;
}

static void expect_route(const char *mode, int calls, const char *place, const char *route) {
  const int status = run("SUMAC_VERBOSE=1 SUMAC_ENGINE=tuned", "hardening_probe", mode);
  if (status != 0 || count_in_output("\n") != calls || count_in_output(place) != calls ||
      count_in_output(route) != calls)
    report_miss("%s: status %d, and \"%s\" is not %d calls%s by the %s", mode, status, output,
                calls, place, route);
}

TEST(process_takes_the_flat_route_wherever_the_data_is) {
  expect_route("flat", 6, usable_devices() > 0 ? " on device" : " on cpu", "flat route");
  expect_route("flat-on-host", 2, " on cpu", "flat route");
  expect_route("planned", 3, " on cpu", "planned route");
  /* The portable kernels have no scan that takes a whole run. */
  expect_route("flat-scan", 1, " on cpu",
               strstr(output, "portable") ? "planned route" : "flat route");
  assert_no_misses();
}

TEST(process_calls_from_an_exit_handler) {
  for (int on_device = 0; on_device <= (usable_devices() > 0); on_device++) {
    expect_probe_works(on_device ? "SUMAC_EXECUTOR=device" : "", "first-at-exit");
    expect_probe_works(on_device ? "SUMAC_EXECUTOR=device" : "", "again-at-exit");
  }
  assert_no_misses();
}

TEST(process_calls_in_a_forked_child) {
  if (TESTS_EMULATOR[0])
    skip_because("qemu cannot start a thread in the child of a threaded process");
  expect_probe_works("OMP_NUM_THREADS=2", "fork");
  Dl_info library;
  assert_true(dladdr(sumac_version(), &library));
  expect_silent_success("OMP_NUM_THREADS=2 OMP_TARGET_OFFLOAD=DISABLED", "hardening_late_loader",
                        library.dli_fname);
  assert_no_misses();
}

TEST(process_forks_while_another_thread_allocates) {
  expect_probe_works("", "fork-amid-allocations");
  assert_no_misses();
}

TEST(process_loads_the_library_with_dlopen) {
  Dl_info library;
  assert_true(dladdr(sumac_version(), &library));
  expect_silent_success("", "hardening_loader", library.dli_fname);
  if (usable_devices() > 0)
    expect_silent_success("SUMAC_EXECUTOR=device", "hardening_loader", library.dli_fname);
  assert_no_misses();
}
