#define _GNU_SOURCE
#include "cpu/forks.h"

#include "src/core/callers_openmp.h"
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool forked;

static void note_fork(void) { forked = true; }

/* LLVM's runtime starts afresh after any fork that it has seen. */
static bool has_gcc_runtime(void) {
  Dl_info runtime;
  return dladdr((void *)GOMP_parallel, &runtime) && strstr(runtime.dli_fname, "libgomp");
}

/* No handler of ours has seen such a fork, but Linux marks a process that has not called exec. */
static bool is_loaded_after_fork(void) {
  enum { FORKED_WITHOUT_EXEC = 0x40, FIELDS_FROM_NAME_TO_FLAGS = 7 };
  char line[256] = "";
  FILE *file = fopen("/proc/self/stat", "re");
  if (!file)
    return false;
  const size_t length = fread(line, 1, sizeof line - 1, file);
  (void)fclose(file);
  const char *field = length ? strrchr(line, ')') : NULL;
  for (int i = 0; field && i < FIELDS_FROM_NAME_TO_FLAGS; i++)
    field = strchr(field + 1, ' ');
  return field && strtoul(field, NULL, 10) & FORKED_WITHOUT_EXEC;
}

__attribute__((constructor)) static void watch_forks(void) {
  forked = has_gcc_runtime() && is_loaded_after_fork();
  pthread_atfork(NULL, NULL, note_fork);
}

bool sumac_is_forked_child(void) { return forked; }
