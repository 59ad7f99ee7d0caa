/* Strided, converting copies on one core. */
#ifndef SUMAC_CPU_COPY_COPY_H
#define SUMAC_CPU_COPY_COPY_H

#include "src/core/convert.h"

/* Steps are in elements. */
void sumac_convert_run(void *to, int64_t to_step, const void *from, int64_t from_step,
                       int64_t count, const struct sumac_conversion *conversion);

#endif
