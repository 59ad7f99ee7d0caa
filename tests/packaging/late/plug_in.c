/* Whether a region ran on the host. The stand-in HSA runtime runs none. */
int runs_on_host(void) {
  int has_run = 0;
#pragma omp target map(has_run)
  has_run = 1;
  return has_run;
}
