/* sumac-info: prints what the library was built for and where it would run. */
#include <stdio.h>
#include <stdlib.h>
#include <sumac/sumac.h>

static int fail(const char *why) {
  fprintf(stderr, "sumac-info: %s\n", why);
  return EXIT_FAILURE;
}

int main(int argc, char **argv) {
  if (argc > 1) {
    fprintf(stderr, "usage: %s\nPrints Sumac's devices, architectures, ISA and executor.\n",
            argv[0]);
    return 2;
  }
  size_t length = 0;
  if (sumac_describe(NULL, 0, &length) != SUMAC_OK)
    return fail(sumac_last_error());
  char *text = malloc(length + 1);
  if (!text)
    return fail("out of memory");
  sumac_status status = sumac_describe(text, length + 1, NULL);
  if (status == SUMAC_OK)
    fputs(text, stdout);
  free(text);
  return status == SUMAC_OK ? EXIT_SUCCESS : fail(sumac_last_error());
}
