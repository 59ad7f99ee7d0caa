/* What by_index.py gives each side: doubles with their indices, and a result for each bin. */
#pragma once

#include <sumac/sumac.h>

struct call {
  const double *x;
  const int32_t *indices;
  const int32_t *edges; /* 0, 1, ... bins */
  void *out;
  int64_t n, bins;
};

/* It gives 0, or a status. */
#define BENCH_SIDE(name) SUMAC_API int name(const struct call *call)
