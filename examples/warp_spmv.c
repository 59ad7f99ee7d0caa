/* A sparse matrix times a vector, eight lanes to a row. The same kernel runs on the GPU, if there
 * is one, and else in the emulation. */
#include <stdio.h>
#include <sumac/operators.h>
#include <sumac/warp.h>

enum { WIDTH = 8, THREADS = 128 };

struct product {
  int rows;
  const int *offsets, *columns;
  const float *values, *x;
  float *y;
};

SUMAC_INLINE void spmv(const struct product *p) {
  const int row = sumac_team_id() * sumac_warp_count(WIDTH) + sumac_warp_id(WIDTH);
  const int lane = sumac_lane_id(WIDTH);
  if (row >= p->rows)
    return;
  float sum = 0;
  for (int i = p->offsets[row] + lane; i < p->offsets[row + 1]; i += WIDTH)
    sum += p->values[i] * p->x[p->columns[i]];
  sum = sumac_add_f32_warp_reduce(sum, WIDTH, WIDTH);
  if (lane == 0)
    p->y[row] = sum;
}
#define SUMAC_KERNEL_NAME spmv
#define SUMAC_KERNEL_ARGUMENTS struct product
#include <sumac/define_kernel.h>

int main(void) {
  /* Twos below the diagonal, so row r of the product is 2 * (0 + 1 + ... + r - 1). */
  enum { ROWS = 100, ENTRIES = ROWS * (ROWS - 1) / 2 };
  int offsets[ROWS + 1] = {0}, columns[ENTRIES];
  float values[ENTRIES], x[ROWS], y[ROWS];
  for (int r = 0; r < ROWS; r++) {
    x[r] = (float)r;
    offsets[r + 1] = offsets[r] + r;
    for (int c = 0; c < r; c++) {
      columns[offsets[r] + c] = c;
      values[offsets[r] + c] = 2;
    }
  }

  const int device = sumac_kernel_device();
  const int teams = (ROWS * WIDTH + THREADS - 1) / THREADS;
  sumac_status status;
#pragma omp target data device(device) map(to : offsets, columns, values, x) map(from : y)
#pragma omp target data device(device) use_device_addr(offsets, columns, values, x, y)
  status = spmv_launch(device, teams, THREADS, 0,
                       &(struct product){ROWS, offsets, columns, values, x, y});
  if (status != SUMAC_OK) {
    fprintf(stderr, "%s\n", sumac_last_error());
    return 1;
  }

  int wrong = 0;
  for (int r = 0; r < ROWS; r++)
    wrong += y[r] != (float)(r * (r - 1));
  printf("%d of %d rows are wrong\n", wrong, ROWS);
  return wrong != 0;
}
