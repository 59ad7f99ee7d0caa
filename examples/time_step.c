/* The largest stable time step of a flow, and the cell that sets it, with no temporary array. */
#include <math.h>
#include <stdio.h>
#include <sumac/operators.h>

enum { NX = 130, NY = 66, CELLS = NX * NY }; /* with a halo of one cell */

struct flow {
  const double *density, *pressure, *velocity;
  double gamma, dx;
};

/* The time that a signal takes to cross the cell, with the faster of its two faces. */
static inline double crossing_at(int64_t j, int64_t i, const struct flow *flow) {
  const int64_t cell = j * NX + i;
  const double sound = sqrt(flow->gamma * flow->pressure[cell] / flow->density[cell]);
  return flow->dx / (sound + fmax(fabs(flow->velocity[cell]), fabs(flow->velocity[cell + 1])));
}
#define SUMAC_EXPRESSION_NAME crossing
#define SUMAC_EXPRESSION_OP sumac_argmin_f64
#define SUMAC_EXPRESSION_RANK 2
#define SUMAC_EXPRESSION_ARGUMENTS struct flow
#define SUMAC_EXPRESSION_POINTERS density, pressure, velocity
#include <sumac/define_expression.h>

int main(void) {
  static double density[CELLS], pressure[CELLS], velocity[CELLS];
  for (int cell = 0; cell < CELLS; cell++) {
    density[cell] = 1.5;
    pressure[cell] = velocity[cell] = 1;
  }
  pressure[40 * NX + 17] = 49;
  pressure[0] = 1e6; /* in the halo, so it does not count */

  const struct flow flow = {density, pressure, velocity, .gamma = 1.5, .dx = 2};
  const int64_t starts[] = {1, 1}, extents[] = {NY - 2, NX - 2};
  sumac_location_f64 limit;
  sumac_status status;
#pragma omp target data map(to : density, pressure, velocity)
  status = crossing_reduce(NULL, starts, extents, &flow, &limit);
  if (status != SUMAC_OK) {
    fprintf(stderr, "%s\n", sumac_last_error());
    return 1;
  }

  const int j = (int)(starts[0] + limit.index / extents[1]);
  const int i = (int)(starts[1] + limit.index % extents[1]);
  printf("dt = %g, set by the cell in row %d, column %d\n", limit.value, j, i);
  return !(limit.value == 0.25 && j == 40 && i == 17);
}
