/* The recipes in C++, which have the signatures of those with pragmas. */
#ifndef TESTS_DOCS_RECIPES_CPP_H
#define TESTS_DOCS_RECIPES_CPP_H

#include <stdint.h>
#ifdef USE_MPI
#include <mpi.h>
#endif

#ifdef __cplusplus
struct grid {
  int nx, ny;
  const double *volume, *density, *energy, *pressure, *speed2;
};
extern "C" {
#endif
double dot_cpp(const double *x, const double *y, int n);
double interior_cpp(const double *u, int nx, int ny, int halo);
void summary_cpp(struct grid g, double totals[5]);
double time_step_cpp(const double *u, const double *c, int nx, int ny, int64_t cell[2]);
double change_cpp(const double *x, const double *y, int n);
double update_cpp(double *r, const double *w, double alpha, int n);
int32_t row_offsets_cpp(int32_t *rows, int n);
void project_cpp(const double *x, const double *const *ys, int k, int n, double *dots);
void momentum_cpp(const double *v, const double *mass, const int *in_group, int n, double p[3]);
#ifdef USE_MPI
void layer_totals_cpp(const double *h, const double *area, int nx, int ny, int nz, double *totals,
                      MPI_Comm comm);
#endif
#ifdef __cplusplus
}
#endif

#endif
