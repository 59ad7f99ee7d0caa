/* Sums on a device before and after it loads plug_in.c, whose region must go there too. */
#include "../consumer/expect.h"
#include <dlfcn.h>
#include <sumac/sumac.h>

int main(int argc, char **argv) {
  float *x = NULL;
  EXPECT(argc == 2 && sumac_device_count() == 1);
  EXPECT(sumac_alloc(NULL, 3 * sizeof *x, (void **)&x) == SUMAC_OK);
  EXPECT(sumac_sum(NULL, x, 2, x + 2) == SUMAC_OK);
  int (*runs_on_host)(void);
  *(void **)&runs_on_host = dlsym(dlopen(argv[1], RTLD_NOW), "runs_on_host");
  EXPECT(sumac_sum(NULL, x, 2, x + 2) == SUMAC_OK);
  EXPECT(runs_on_host && !runs_on_host());
  return 0;
}
