/* Summarises a square field on the GPU if there is one, else on the CPU, and checks the answers.
 *
 *   summary [SIDE] */
#include <math.h>
#include <omp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sumac/sumac.h>

struct summary {
  sumac_statistics_f32 statistics;
  sumac_location_f32 peak;
  float sum;
};

static void require(bool ok, const char *why) {
  if (!ok) {
    fprintf(stderr, "summary: %s\n", why);
    exit(EXIT_FAILURE);
  }
}

static void check(sumac_status status) { require(status == SUMAC_OK, sumac_last_error()); }

/* Ripples, with one spike in them. */
static void fill(float *field, int64_t side) {
  for (int64_t row = 0; row < side; row++)
    for (int64_t column = 0; column < side; column++)
      field[row * side + column] = 280 + (float)((3 * row + column) % 41) / 2;
  field[side / 3 * side + side / 2] = 350;
}

/* Reduces the whole field a few times, and prints the speed of the best. */
static void reduce(sumac_queue *q, const sumac_op *op, sumac_view field, sumac_view result) {
  double best = INFINITY;
  for (int run = 0; run < 5; run++) {
    double start = omp_get_wtime();
    check(sumac_reduce(q, op, field, result, NULL));
    best = fmin(best, omp_get_wtime() - start);
  }
  double bytes = (double)(field.extents[0] * field.extents[1]) * sizeof(float);
  printf("  %-10s %7.1f GB/s  ", sumac_op_name(op), bytes / best / 1e9);
}

static struct summary summarise(sumac_queue *q, sumac_view field) {
  struct summary s = {0};
  reduce(q, SUMAC_SUM, field, SUMAC_SCALAR(&s.sum));
  printf("%g\n", s.sum);

  reduce(q, SUMAC_STATISTICS, field, SUMAC_SCALAR(&s.statistics));
  printf("mean %g, variance %g, from %g to %g\n", s.statistics.mean, s.statistics.variance,
         s.statistics.min, s.statistics.max);

  reduce(q, SUMAC_ARGMAX, field, SUMAC_SCALAR(&s.peak));
  int64_t cell[2];
  check(sumac_coordinates(field, s.peak.index, cell));
  printf("%g at row %lld, column %lld\n", s.peak.value, (long long)cell[0], (long long)cell[1]);
  return s;
}

static bool near(double value, double expected) {
  return fabs(value - expected) <= 1e-5 * expected;
}

static bool agrees_with_plain_loops(struct summary s, const float *field, int64_t n) {
  double sum = 0, squares = 0;
  int64_t lowest = 0, highest = 0;
  for (int64_t i = 0; i < n; i++) {
    sum += field[i];
    lowest = field[i] < field[lowest] ? i : lowest;
    highest = field[i] > field[highest] ? i : highest;
  }
  double mean = sum / (double)n;
  for (int64_t i = 0; i < n; i++)
    squares += (field[i] - mean) * (field[i] - mean);
  return near(s.sum, sum) && s.statistics.count == n && near(s.statistics.mean, mean) &&
         near(s.statistics.variance, squares / (double)n) && s.statistics.min == field[lowest] &&
         s.statistics.max == field[highest] && s.peak.index == highest;
}

int main(int argc, char **argv) {
  char *rest = "";
  int64_t side = argc > 1 ? strtoll(argv[1], &rest, 10) : 1024;
  require(!*rest && side > 0 && side <= 1 << 20, "SIDE must be a number from 1 to 1048576");
  size_t bytes = (size_t)(side * side) * sizeof(float);
  float *field = malloc(bytes);
  require(field, "the field does not fit in memory");
  fill(field, side);

  int device = omp_get_default_device();
  bool on_device = sumac_device_check(device) == SUMAC_OK;
  sumac_queue_options options = {.executor = on_device ? SUMAC_EXECUTOR_DEVICE : SUMAC_EXECUTOR_CPU,
                                 .device = on_device ? device : 0};
  sumac_queue *q;
  void *copy;
  check(sumac_queue_create(&options, &q));
  check(sumac_alloc(q, bytes, &copy));
  check(sumac_copy(q, copy, field, bytes));

  printf("%lld x %lld floats, ", (long long)side, (long long)side);
  if (on_device)
    printf("on device %d:\n", device);
  else
    printf("on the CPU:\n");
  struct summary s = summarise(q, SUMAC_ARRAY((float *)copy, side, side));
  require(agrees_with_plain_loops(s, field, side * side), "the answers are wrong");
  puts("The answers agree with plain loops.");

  check(sumac_free(q, copy));
  check(sumac_queue_destroy(q));
  free(field);
  return EXIT_SUCCESS;
}
