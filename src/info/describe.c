#include "src/info/describe.h"

#include <stdio.h>
#include <stdlib.h>
#include <sumac/sumac.h>

bool complain(const char *why) {
  fprintf(stderr, "sumac-info: %s\n", why);
  return false;
}

bool describe(void) {
  size_t length = 0;
  if (sumac_describe(NULL, 0, &length) != SUMAC_OK)
    return complain(sumac_last_error());
  char *text = malloc(length + 1);
  if (!text)
    return complain("out of memory");
  sumac_status status = sumac_describe(text, length + 1, NULL);
  if (status == SUMAC_OK)
    fputs(text, stdout);
  free(text);
  return status == SUMAC_OK || complain(sumac_last_error());
}
