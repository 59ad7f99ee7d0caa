/* Template: the built-in operators of SUMAC_SUFFIX, and their table. A group of them whose shapes
 * are not given has kernels for a contiguous array alone. */
#ifndef SUMAC_COMMON_SHAPES
#define SUMAC_COMMON_SHAPES SUMAC_SHAPE_CONTIGUOUS
#endif
#ifndef SUMAC_TRUTH_SHAPES
#define SUMAC_TRUTH_SHAPES SUMAC_SHAPE_CONTIGUOUS
#endif
#ifndef SUMAC_OTHER_SHAPES
#define SUMAC_OTHER_SHAPES SUMAC_SHAPE_CONTIGUOUS
#endif
#define SUMAC_THEN_INCLUDE "src/ops/kernels/table.h"
#include <sumac/detail/ops/type.h>
