/* Moving elements between the caller's arrays and the kernels' buffers, on one core. */
#pragma once

#include "src/core/convert.h"

/* Element c of row r is number r * pitch + c * step. */
struct sumac_matrix {
  char *data;
  int64_t step, pitch;
};

/* As sumac_convert_run(), with vectors where they serve. */
void sumac_cpu_convert(void *to, int64_t to_step, const void *from, int64_t from_step,
                       int64_t count, const struct sumac_conversion *conversion);

void sumac_cpu_convert_rows(struct sumac_matrix to, struct sumac_matrix from, int64_t width,
                            int64_t rows, const struct sumac_conversion *conversion);
