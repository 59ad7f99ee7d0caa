/* All work is done in child processes. The library reads its ISA and engine once, and a fault on a
 * GPU ends the process, after which the check should name the kind and go on. */
#define _GNU_SOURCE
#include "src/info/check.h"

#include "src/info/describe.h"
#include "src/info/report.h"
#include <dlfcn.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_EXECUTORS = 80, SECONDS_FOR_A_KIND = 120 };

/* The first is the reference. */
static const char *const isas[] = {"portable", "avx2", "avx512", "neon"};

/* The children write this. */
static struct shared {
  int executor_count;
  struct executor executors[MOST_EXECUTORS];
  int next_kind;
  struct outcome outcomes[];
} *shared;

static struct inputs inputs;
static int *references; /* a file for each kind */

/* Gives the child's status, or -1 if there could be none. */
static int in_child(bool (*work)(int number), int number) {
  (void)fflush(stdout);
  const pid_t child = fork();
  if (child == 0) {
    alarm(SECONDS_FOR_A_KIND);
    const bool succeeded = work(number);
    (void)fflush(stdout);
    _exit(succeeded ? EXIT_SUCCESS : EXIT_FAILURE);
  }
  int status;
  return child > 0 && waitpid(child, &status, 0) == child ? status : -1;
}

static sumac_status make_queue(const struct executor *executor, sumac_queue **q) {
  if (executor->device >= 0)
    return sumac_queue_create(
        &(sumac_queue_options){.executor = SUMAC_EXECUTOR_DEVICE, .device = executor->device}, q);
  setenv("SUMAC_ISA", executor->name, 1);
  return sumac_queue_create(&(sumac_queue_options){.executor = SUMAC_EXECUTOR_CPU}, q);
}

static bool list_isa(int number) {
  struct executor executor = {.device = -1};
  (void)snprintf(executor.name, sizeof executor.name, "%s", isas[number]);
  sumac_queue *q;
  if (make_queue(&executor, &q) != SUMAC_ERROR_UNAVAILABLE)
    shared->executors[shared->executor_count++] = executor;
  return true;
}

static bool list_devices(int room) {
  if (!describe())
    return false;
  for (int device = 0; device < sumac_device_count() && shared->executor_count < room; device++)
    if (sumac_device_check(device) == SUMAC_OK) {
      struct executor *executor = &shared->executors[shared->executor_count++];
      executor->device = device;
      (void)snprintf(executor->name, sizeof executor->name, "device %d", device);
    }
  return true;
}

/* PASSED if the trial is ready for kinds with these needs. A node may lack libomptarget, and then
 * still runs the kinds that need nothing. */
static struct outcome prepare(const struct executor *executor, enum needs needs, struct trial *t) {
  if (needs != NEEDS_NOTHING && !SUMAC_CHECK_MODULE[0])
    return (struct outcome){.verdict = NOT_RUN};
  setenv("SUMAC_ENGINE", needs == NEEDS_DIRECTIVE_ENGINE ? "directive" : "tuned", 1);
  if (needs == NEEDS_OWN_KERNELS) {
    const struct own_kernels *(*find)(void) = NULL;
    void *module = dlopen(SUMAC_CHECK_MODULE, RTLD_NOW | RTLD_GLOBAL);
    if (module)
      *(void **)&find = dlsym(module, "sumac_own_kernels");
    if (!find)
      return outcome_of(SKIPPED, "users' kernels do not load: %s", dlerror());
    t->own = find();
  }
  const sumac_status status = make_queue(executor, &t->q);
  if (status == SUMAC_ERROR_UNAVAILABLE && needs != NEEDS_NOTHING)
    return outcome_of(SKIPPED, "libomptarget does not offer it: %s", sumac_last_error());
  return outcome_of(status ? FAILED : PASSED, "%s", sumac_last_error());
}

/* Runs the next kind, and those after it that have the same needs. */
static bool run_kinds(int number) {
  const enum needs needs = kinds[shared->next_kind].needs;
  struct trial t = {.length = inputs.length, .inputs = &inputs};
  const struct outcome readiness = prepare(&shared->executors[number], needs, &t);
  for (int kind = shared->next_kind; kind < kind_count && kinds[kind].needs == needs; kind++) {
    alarm(SECONDS_FOR_A_KIND);
    shared->outcomes[number * kind_count + kind] =
        readiness.verdict == PASSED ? compare(&kinds[kind], &t, references[kind], number == 0)
                                    : readiness;
    shared->next_kind = kind + 1;
  }
  return true;
}

static struct outcome cause_of_death(int status) {
  if (status == -1)
    return outcome_of(FAILED, "no process could be started for it");
  if (!WIFSIGNALED(status))
    return outcome_of(FAILED, "its process exited with status %d", WEXITSTATUS(status));
  if (WTERMSIG(status) == SIGALRM)
    return outcome_of(FAILED, "it did not end in %d s", SECONDS_FOR_A_KIND);
  return outcome_of(FAILED, "its process died: %s", strsignal(WTERMSIG(status)));
}

static bool run_all(void) {
  for (int isa = 0; isa < (int)(sizeof isas / sizeof *isas); isa++)
    if (in_child(list_isa, isa) != 0)
      return complain("the library did not start");
  if (in_child(list_devices, MOST_EXECUTORS) != 0)
    return complain("the devices could not be listed");
  printf("\nEach kind of kernel on %" PRId64 " elements against the portable ISA, with the GB/s of "
         "input that it read:\n\n",
         inputs.length);
  for (int number = 0; number < shared->executor_count; number++)
    for (shared->next_kind = 0; shared->next_kind < kind_count;) {
      const int status = in_child(run_kinds, number);
      if (status != 0 && shared->next_kind < kind_count)
        shared->outcomes[number * kind_count + shared->next_kind++] = cause_of_death(status);
    }
  return report(shared->executors, shared->executor_count, shared->outcomes);
}

bool check(int64_t length) {
  /* A job's launcher may have left it ignored, and a child then has no status. */
  (void)signal(SIGCHLD, SIG_DFL);
  shared = mmap(NULL, sizeof *shared + sizeof(struct outcome) * MOST_EXECUTORS * kind_count,
                PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  references = calloc((size_t)kind_count, sizeof *references);
  bool is_ready = shared != MAP_FAILED && references && make_inputs(length, &inputs);
  for (int kind = 0; is_ready && kind < kind_count; kind++) {
    references[kind] = memfd_create("reference", 0);
    is_ready = references[kind] >= 0;
  }
  const bool passed = is_ready ? run_all() : complain("out of memory; give --check fewer elements");
  free_inputs(&inputs);
  free(references);
  return passed;
}
