/* sumac-info: prints what the library was built for and where it would run, and checks that. */
#include "src/info/check.h"
#include "src/info/describe.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int usage(const char *program) {
  fprintf(stderr,
          "usage: %s [--check [ELEMENTS]]\n"
          "Prints Sumac's devices, architectures, ISA and executor.\n"
          "--check also runs every kind of kernel on each device and ISA, and compares them.\n"
          "ELEMENTS is from %d to %d, and %d if it is left out.\n",
          program, SHORTEST_CHECK, LONGEST_CHECK, USUAL_CHECK);
  return 2;
}

int main(int argc, char **argv) {
  if (argc <= 1)
    return describe() ? EXIT_SUCCESS : EXIT_FAILURE;
  char *rest = "";
  const int64_t length = argc > 2 ? strtoll(argv[2], &rest, 10) : USUAL_CHECK;
  if (strcmp(argv[1], "--check") != 0 || argc > 3 || *rest || length < SHORTEST_CHECK ||
      length > LONGEST_CHECK)
    return usage(argv[0]);
  return check(length) ? EXIT_SUCCESS : EXIT_FAILURE;
}
