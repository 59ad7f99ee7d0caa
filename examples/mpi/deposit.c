/* Particle-in-cell charge deposition. Each particle shares its charge among the eight nodes around
 * it, and every rank has the whole grid and some of the particles.
 *
 *   mpirun -n 7 deposit [all | even | none]     the ranks that may use a device; all by default
 *
 * The grid is the same to the last bit however it is run, and in any order of the particles. That
 * also needs -ffp-contract=off, or the shares would round differently on a GPU. */
#include "ranks.h"

#include <inttypes.h>

enum { SIDE = 24, NODES = SIDE * SIDE * SIDE, PARTICLES = 100003 };

struct particle {
  double place[3], charge;
};

static uint64_t mix(uint64_t bits) {
  bits = (bits ^ bits >> 31) * 0x9e3779b97f4a7c15U;
  return bits ^ bits >> 29;
}

/* Electrons and ions, whose charges nearly cancel. */
static struct particle make_particle(int64_t number) {
  struct particle particle = {.charge = number % 2 ? 1.6e-19 : -1.6e-19};
  for (int axis = 0; axis < 3; axis++)
    particle.place[axis] = (double)(mix(mix((uint64_t)(3 * number + axis))) >> 11) * 0x1p-53 * SIDE;
  return particle;
}

static void deposit(sumac_bins grid, const struct particle *particles, int64_t count,
                    bool on_device) {
#pragma omp target teams distribute parallel for if (target : on_device)                           \
    map(to : particles[0 : count]) firstprivate(grid)
  for (int64_t p = 0; p < count; p++)
    for (int corner = 0; corner < 8; corner++) {
      double share = particles[p].charge;
      int node = 0;
      for (int axis = 0; axis < 3; axis++) {
        const int below = (int)particles[p].place[axis], is_above = corner >> axis & 1;
        const double past = particles[p].place[axis] - below;
        share *= is_above ? past : 1 - past;
        node = node * SIDE + (below + is_above) % SIDE;
      }
      sumac_bins_add(grid, node, share);
    }
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  const struct rank rank = join_ranks(argc, argv);
  const int64_t first = (int64_t)PARTICLES * rank.number / rank.count;
  const int64_t count = (int64_t)PARTICLES * (rank.number + 1) / rank.count - first;
  static struct particle particles[PARTICLES];
  static double densities[2][NODES];

  sumac_queue *const q = sumac_if_target(rank.on_device);
  sumac_bins grid;
  /* A share is a charge times three fractions, each of which may be tiny. */
  check(sumac_bins_create(q, NODES, 1e-50, 1.6e-19, &grid));
  for (int order = 0; order < 2; order++) {
    /* PARTICLES is prime, so any step visits them all. */
    for (int64_t p = 0; p < count; p++)
      particles[p] = make_particle((first + p) * (order ? 7919 : 1) % PARTICLES);
    check(sumac_bins_clear(q, grid));
    deposit(grid, particles, count, rank.on_device);
    check(sumac_mpi_merge_bins(q, grid, MPI_COMM_WORLD));
    check(sumac_bins_round(q, grid, SUMAC_ARRAY(densities[order], NODES), NULL));
  }
  check(sumac_bins_destroy(q, &grid));

  uint64_t checksum = 0, bits[2];
  for (int node = 0; node < NODES; node++) {
    for (int order = 0; order < 2; order++)
      memcpy(&bits[order], &densities[order][node], sizeof *bits);
    if (bits[0] != bits[1])
      stop("the order of the particles changed the grid");
    checksum = mix(checksum ^ bits[0]);
  }
  double charge;
  check(sumac_exact_sum_f64(q, densities[0], NODES, &charge));
  if (rank.number == 0)
    printf("charge %.16e\nchecksum of the grid %016" PRIx64 "\n", charge, checksum);
  MPI_Finalize();
  /* There is one electron more. */
  return charge > -1.600001e-19 && charge < -1.599999e-19 ? EXIT_SUCCESS : EXIT_FAILURE;
}
