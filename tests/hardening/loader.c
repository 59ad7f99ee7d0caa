/* Loads the library that its argument names, sums with it and unloads it, twice. It is linked with
 * neither Sumac nor OpenMP. With FORKS_FIRST it has OpenMP, and a child of a process that has used
 * that does the loading. */
#include <dlfcn.h>
#include <stdio.h>
#include <sumac/sumac.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 1 << 21 };

int main(int argc, char **argv) {
  static float ones[N];
#ifdef FORKS_FIRST
#pragma omp parallel for num_threads(2)
#endif
  for (int i = 0; i < N; i++)
    ones[i] = 1;
#ifdef FORKS_FIRST
  int status = -1;
  if (fork() != 0)
    return wait(&status) < 0 || status != 0;
  alarm(60);
#endif
  for (int round = 0; round < 2; round++) {
    void *library = argc == 2 ? dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : NULL;
    __typeof__(sumac_sum_f32) *sum_f32 = library ? dlsym(library, "sumac_sum_f32") : NULL;
    if (!sum_f32) {
      printf("cannot load the library: %s\n", dlerror());
      return 1;
    }
    float sum = 0;
    if (sum_f32(NULL, ones, N, &sum) != SUMAC_OK || sum != N || dlclose(library) != 0)
      return 2;
  }
#ifdef FORKS_FIRST
  /* LLVM's runtime abandons its parent's memory, which a leak check at the exit would report. */
  _exit(0);
#endif
  return 0;
}
