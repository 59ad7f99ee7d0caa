#define SUMAC_T f64
#define SUMAC_T_COMMON_SHAPES SUMAC_SHAPE_ALL
#define SUMAC_T_TRUTH_SHAPES (SUMAC_SHAPE_ALL | SUMAC_SHAPE_COMPACT)
#define SUMAC_T_OTHER_SHAPES (SUMAC_SHAPE_ALL | SUMAC_SHAPE_COMPACT)
#define SUMAC_T_THEN "src/ops/kernels/table.h"
#include <sumac/detail/ops/type.h>
