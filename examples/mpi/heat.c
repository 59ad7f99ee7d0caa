/* One implicit step of the heat equation on a square plate with cold edges, solved by conjugate
 * gradients. Each rank has a strip of rows with a halo, mapped to its device if it has one.
 *
 *   mpirun -n 7 heat [all | even | none]     the ranks that may use a device; all by default
 *
 * The dot products are exact, so the output is the same to the last bit however it is run. That
 * also needs -ffp-contract=off, or the stencil would round differently on a GPU. */
#include "ranks.h"

enum { SIDE = 96, PITCH = SIDE + 2, MOST_ITERATIONS = 200 };

struct strip {
  int rank, above, below;
  int64_t first_row, rows;
  bool on_device;
};

static struct strip make_strip(struct rank rank) {
  if (rank.count > SIDE)
    stop("there are more ranks than rows");
  const int64_t first_row = SIDE * rank.number / rank.count;
  return (struct strip){.rank = rank.number,
                        .above = rank.number > 0 ? rank.number - 1 : MPI_PROC_NULL,
                        .below = rank.number < rank.count - 1 ? rank.number + 1 : MPI_PROC_NULL,
                        .first_row = first_row,
                        .rows = SIDE * (rank.number + 1) / rank.count - first_row,
                        .on_device = rank.on_device};
}

static int64_t cell_count(const struct strip *strip) { return (strip->rows + 2) * PITCH; }

/* A mapped field: `scale` times a lukewarm plate with a hot disc on it, inside a halo of zeros. */
static double *make_field(const struct strip *strip, double scale) {
  const int64_t cells = cell_count(strip);
  double *field = calloc((size_t)cells, sizeof *field);
  if (!field)
    stop("out of memory");
  for (int64_t j = 1; j <= strip->rows; j++)
    for (int64_t i = 1; i <= SIDE; i++) {
      const int64_t dx = i - 30;
      const int64_t dy = strip->first_row + j - 55;
      field[j * PITCH + i] = scale * (dx * dx + dy * dy < 150 ? 1000.0 : 0.1);
    }
#pragma omp target enter data map(to : field[0 : cells]) if (strip -> on_device)
  return field;
}

static void free_field(const struct strip *strip, double *field) {
#pragma omp target exit data map(delete : field[0 : cell_count(strip)]) if (strip->on_device)
  free(field);
}

static sumac_view interior(const struct strip *strip, const double *field) {
  return sumac_interior(SUMAC_ARRAY(field, strip->rows + 2, PITCH), 1);
}

static double dot(const struct strip *strip, const double *a, const double *b) {
  double result = 0;
  check(sumac_mpi_allreduce(NULL, SUMAC_EXACT_DOT, interior(strip, a), SUMAC_SCALAR(&result),
                            SUMAC_OPTIONS(.y = interior(strip, b)), MPI_COMM_WORLD));
  return result;
}

static void pass_row(const struct strip *strip, double *field, int64_t sent, int to,
                     int64_t received, int from) {
#pragma omp target update from(field[sent * PITCH : PITCH]) if (strip -> on_device)
  MPI_Sendrecv(field + sent * PITCH, PITCH, MPI_DOUBLE, to, 0, field + received * PITCH, PITCH,
               MPI_DOUBLE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#pragma omp target update to(field[received * PITCH : PITCH]) if (strip -> on_device)
}

/* w = (1 - diffusion * Laplacian) p */
static void apply_matrix(const struct strip *strip, double *p, double *w) {
  const double diffusion = 2.3;
  const int64_t rows = strip->rows;
  pass_row(strip, p, 1, strip->above, rows + 1, strip->below);
  pass_row(strip, p, rows, strip->below, 0, strip->above);
#pragma omp target teams distribute parallel for collapse(2) if (target : strip->on_device)
  for (int64_t j = 1; j <= rows; j++)
    for (int64_t i = 1; i <= SIDE; i++) {
      const int64_t c = j * PITCH + i;
      w[c] = p[c] + diffusion * (4 * p[c] - p[c - 1] - p[c + 1] - p[c - PITCH] - p[c + PITCH]);
    }
}

/* y = a * x + b * y */
static void blend(const struct strip *strip, double a, const double *x, double b, double *y) {
  const int64_t rows = strip->rows;
#pragma omp target teams distribute parallel for collapse(2) if (target : strip->on_device)
  for (int64_t j = 1; j <= rows; j++)
    for (int64_t i = 1; i <= SIDE; i++)
      y[j * PITCH + i] = a * x[j * PITCH + i] + b * y[j * PITCH + i];
}

/* Fills u, which starts at zero. Returns whether it converged. */
static bool solve(const struct strip *strip, double *u) {
  double *r = make_field(strip, 1);
  double *p = make_field(strip, 1);
  double *w = make_field(strip, 0);
  double rr = dot(strip, r, r);
  const double enough = 1e-20 * rr;
  for (int iteration = 1; iteration <= MOST_ITERATIONS && rr > enough; iteration++) {
    apply_matrix(strip, p, w);
    const double alpha = rr / dot(strip, p, w);
    blend(strip, alpha, p, 1, u);
    blend(strip, -alpha, w, 1, r);
    const double previous = rr;
    rr = dot(strip, r, r);
    blend(strip, 1, r, rr / previous, p);
    if (strip->rank == 0)
      printf("iteration %3d: squared residual %.16e\n", iteration, rr);
  }
  free_field(strip, w);
  free_field(strip, p);
  free_field(strip, r);
  return rr <= enough;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  const struct strip strip = make_strip(join_ranks(argc, argv));
  double *u = make_field(&strip, 0);
  const bool converged = solve(&strip, u);

  double heat = 0;
  sumac_location_f64 hottest = {0, 0};
  check(sumac_mpi_allreduce(NULL, SUMAC_EXACT_SUM, interior(&strip, u), SUMAC_SCALAR(&heat), NULL,
                            MPI_COMM_WORLD));
  check(sumac_mpi_allreduce(NULL, SUMAC_ARGMAX, interior(&strip, u), SUMAC_SCALAR(&hottest), NULL,
                            MPI_COMM_WORLD));
  if (strip.rank == 0)
    printf("heat %.16e, hottest %.16e in row %d, column %d\n", heat, hottest.value,
           (int)(hottest.index / SIDE), (int)(hottest.index % SIDE));
  free_field(&strip, u);
  MPI_Finalize();
  const int64_t middle_of_disc = 54 * SIDE + 29;
  return converged && hottest.index == middle_of_disc ? EXIT_SUCCESS : EXIT_FAILURE;
}
