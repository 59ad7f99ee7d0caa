#include "cpu/forks.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool forked;

static void note_fork(void) { forked = true; }

#ifdef __clang__
/* LLVM's runtime starts afresh after any fork that it has seen. */
static bool is_loaded_after_fork(void) { return false; }
#else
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
#endif

__attribute__((constructor)) static void watch_forks(void) {
  forked = is_loaded_after_fork();
  pthread_atfork(NULL, NULL, note_fork);
}

bool sumac_is_forked_child(void) { return forked; }
