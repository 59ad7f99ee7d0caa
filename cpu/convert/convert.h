/* Moving elements between the caller's arrays and the kernels' buffers, on one core. */
#pragma once

#include "src/core/convert.h"

/* Element c of row r is number r * pitch + c * step. */
struct sumac_matrix {
  char *data;
  int64_t step, pitch;
};

/* So many rows at most are interleaved in vectors, if they are fewer than a transposition takes. */
enum { SUMAC_MOST_INTERLEAVED = 4 };

/* As sumac_convert_run(), with vectors where they serve. */
void sumac_cpu_convert(void *to, int64_t to_step, const void *from, int64_t from_step,
                       int64_t count, const struct sumac_conversion *conversion);

void sumac_cpu_convert_rows(struct sumac_matrix to, struct sumac_matrix from, int64_t width,
                            int64_t rows, const struct sumac_conversion *conversion);

enum { SUMAC_LEAST_TRANSPOSED = 16 };

/* Makes a column of `length` elements of each run, which begins at element starts[run]. There are
 * 32 runs at least, of elements of 1, 2, 4 or 8 bytes. It reads SUMAC_LEAST_TRANSPOSED bytes of
 * each at least. */
void sumac_cpu_transpose_runs(void *to, const void *from, const int64_t *starts, int64_t runs,
                              int64_t length, int size);
