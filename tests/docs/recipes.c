/* Each recipe of docs/recipes.md, and the pragma that it replaces, on mapped data. The values are
 * small whole numbers or halves, so every order of adding them gives the same bits. */
#include "support/harness.h"
#include "support/random.h"
#include <string.h>

#include "recipes.inc"
#include "recipes_cpp.h"

enum { NX = 37, NY = 21, CELLS = NX * NY, PADDED = (NX + 5) * (NY + 5), FIELDS = 5 };

/* A kernel that read the host's copy would find other values there. */
static double *mapped_field(rng *r, int n) {
  double *field = test_malloc(n * sizeof *field);
  for (int i = 0; i < n; i++)
    field[i] = (double)random_between(r, 1, 9);
#pragma omp target enter data map(to : field[0 : n])
  for (int i = 0; sumac_device_count() > 0 && i < n; i++)
    field[i] = -1;
  return field;
}

static void free_field(double *field, __attribute__((unused)) int n) {
#pragma omp target exit data map(delete : field[0 : n])
  test_free(field);
}

/* Runs `check` on five fields that are large enough for any recipe. */
static void with_fields(void (*check)(double *const *)) {
  rng r = {1};
  double *fields[FIELDS];
  for (int i = 0; i < FIELDS; i++)
    fields[i] = mapped_field(&r, PADDED);
  check(fields);
  for (int i = 0; i < FIELDS; i++)
    free_field(fields[i], PADDED);
}

static void assert_same(const double *actual, const double *expected, int count) {
  for (int i = 0; i < count; i++)
    assert_true(expected[i] > 0);
  assert_memory_equal(actual, expected, count * sizeof *actual);
}

static void check_dot(double *const *f) {
  double actual;
  assert_ok(dot(f[0], f[1], CELLS, &actual));
  assert_same(&actual, &(double){dot_omp(f[0], f[1], CELLS)}, 1);
}
TEST(dot_of_mapped_vectors) { with_fields(check_dot); }

static void check_interior(double *const *f) {
  double actual;
  assert_ok(interior(f[0], NX, NY, 2, &actual));
  assert_same(&actual, &(double){interior_omp(f[0], NX, NY, 2)}, 1);
}
TEST(squares_of_an_interior) { with_fields(check_interior); }

static void check_summary(double *const *f) {
  const struct grid grid = {NX, NY, f[0], f[1], f[2], f[3], f[4]};
  double actual[5];
  double expected[5];
  assert_ok(summary(grid, actual));
  summary_omp(grid, expected);
  assert_same(actual, expected, 5);
}
TEST(five_weighted_sums) { with_fields(check_summary); }

static void check_time_step(double *const *f) {
  double actual;
  int64_t cell[2];
  int64_t expected_cell[2];
  assert_ok(time_step(f[0], f[1], NX, NY, &actual, cell));
  assert_same(&actual, &(double){time_step_omp(f[0], f[1], NX, NY, expected_cell)}, 1);
  assert_memory_equal(cell, expected_cell, sizeof cell);
}
TEST(least_of_a_stencil_and_its_cell) { with_fields(check_time_step); }

static void check_change(double *const *f) {
  double actual;
  assert_ok(change(f[0], f[1], CELLS, &actual));
  assert_same(&actual, &(double){change_omp(f[0], f[1], CELLS)}, 1);
}
TEST(norm_of_a_difference) { with_fields(check_change); }

static void check_update(double *const *f) {
  double actual;
  assert_ok(update(f[0], f[1], 0.5, CELLS, &actual));
  /* A step of zero measures what Sumac wrote. Then go back, and forth by the pragma. */
  assert_same(&actual, &(double){update_omp(f[0], f[1], 0, CELLS)}, 1);
  assert_true(update_omp(f[0], f[1], -0.5, CELLS) > actual);
  assert_same(&actual, &(double){update_omp(f[0], f[1], 0.5, CELLS)}, 1);
}
TEST(update_and_norm) { with_fields(check_update); }

TEST(row_counts_to_offsets) {
  int32_t actual[CELLS + 1] = {0};
  int32_t expected[CELLS + 1];
  rng r = {2};
  for (int i = 0; i < CELLS; i++)
    actual[i] = (int32_t)random_below(&r, 9);
  memcpy(expected, actual, sizeof actual);
  int32_t total;
#pragma omp target data map(tofrom : actual)
  assert_ok(row_offsets(actual, CELLS, &total));
  assert_int_equal(total, row_offsets_omp(expected, CELLS));
  assert_memory_equal(actual, expected, sizeof actual);
}

static void check_projections(double *const *f) {
  const double *const basis[] = {f[1], f[2], f[3], f[4]};
  double actual[4];
  double expected[4];
  assert_ok(project(f[0], basis, 4, CELLS, actual));
  project_omp(f[0], basis, 4, CELLS, expected);
  assert_same(actual, expected, 4);
}
TEST(one_vector_against_several) { with_fields(check_projections); }

static void check_momentum(double *const *f) {
  enum { ATOMS = CELLS / 3 };
  int in_group[ATOMS];
  for (int i = 0; i < ATOMS; i++)
    in_group[i] = i % 3 * 256;
  double actual[3];
  double expected[3];
#pragma omp target data map(to : in_group)
  {
    assert_ok(momentum(f[0], f[1], in_group, ATOMS, actual));
    momentum_omp(f[0], f[1], in_group, ATOMS, expected);
  }
  assert_same(actual, expected, 3);
}
TEST(masked_sums) { with_fields(check_momentum); }

#ifdef WITH_CPP
static void check_scalars_in_cpp(double *const *f) {
  int64_t cell[2];
  int64_t expected_cell[2];
  const double actual[] = {dot_cpp(f[0], f[1], CELLS), interior_cpp(f[0], NX, NY, 2),
                           time_step_cpp(f[0], f[1], NX, NY, cell), change_cpp(f[0], f[1], CELLS)};
  const double expected[] = {dot_omp(f[0], f[1], CELLS), interior_omp(f[0], NX, NY, 2),
                             time_step_omp(f[0], f[1], NX, NY, expected_cell),
                             change_omp(f[0], f[1], CELLS)};
  assert_same(actual, expected, 4);
  assert_memory_equal(cell, expected_cell, sizeof cell);
  const double updated = update_cpp(f[0], f[1], 0.5, CELLS);
  assert_same(&updated, &(double){update_omp(f[0], f[1], 0, CELLS)}, 1);
  assert_true(update_omp(f[0], f[1], -0.5, CELLS) > updated);
}

static void check_arrays_in_cpp(double *const *f) {
  const struct grid grid = {NX, NY, f[0], f[1], f[2], f[3], f[4]};
  const double *const basis[] = {f[1], f[2], f[3], f[4]};
  int32_t counts[] = {3, 0, 2, 0};
  double actual[12];
  double expected[12];
  summary_cpp(grid, actual);
  summary_omp(grid, expected);
  project_cpp(f[0], basis, 4, CELLS, actual + 5);
  project_omp(f[0], basis, 4, CELLS, expected + 5);
#pragma omp target data map(tofrom : counts)
  {
    momentum_cpp(f[0], f[1], counts, 4, actual + 9);
    momentum_omp(f[0], f[1], counts, 4, expected + 9);
    assert_int_equal(row_offsets_cpp(counts, 3), 5);
  }
  assert_same(actual, expected, 12);
  assert_memory_equal(counts, ((int32_t[]){0, 3, 3, 5}), sizeof counts);
}
#endif

TEST(the_same_in_cpp) {
#ifdef WITH_CPP
  with_fields(check_scalars_in_cpp);
  with_fields(check_arrays_in_cpp);
#else
  skip_because("this build has no C++ compiler");
#endif
}

#ifdef USE_MPI
static void check_layers(double *const *f) {
  enum { LAYERS = 3, ROWS = NY / LAYERS };
  double actual[LAYERS];
  double expected[LAYERS];
  assert_ok(layer_totals(f[0], f[1], NX, ROWS, LAYERS, actual, MPI_COMM_WORLD));
  layer_totals_omp(f[0], f[1], NX, ROWS, LAYERS, expected, MPI_COMM_WORLD);
  assert_same(actual, expected, LAYERS);
#ifdef WITH_CPP
  layer_totals_cpp(f[1], f[0], NX, ROWS, 1, actual, MPI_COMM_WORLD);
  assert_same(actual, expected, 1);
#endif

  /* What the pragma cannot do: each rank's 1 survives between two numbers that cancel. */
  int ranks;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  assert_ok(layer_totals((double[]){1e30, 1, -1e30}, (double[]){1, 1, 1}, 3, 1, 1, actual,
                         MPI_COMM_WORLD));
  assert_same(actual, &(double){ranks}, 1);
}
#endif

/* Only under mpiexec, where the command line names it. */
static void layers(__attribute__((unused)) void **state) {
#ifdef USE_MPI
  MPI_Init(NULL, NULL);
  with_fields(check_layers);
  MPI_Finalize();
#else
  skip_because("this build has no MPI");
#endif
}

int main(int argc, char **argv) {
  const struct CMUnitTest across_ranks[] = {cmocka_unit_test(layers)};
  return argc > 1 && strcmp(argv[1], "layers") == 0 ? test_main(argc, argv, across_ranks, 1)
                                                    : registered_main(argc, argv);
}
