/* Template: the sums of 2 to 8 values of a type. */
#ifndef __cplusplus
SUMAC_IEEE_BEGIN
#define SUMAC_SEVERAL 2
#include <sumac/detail/ops/several.h>
#define SUMAC_SEVERAL 3
#include <sumac/detail/ops/several.h>
#define SUMAC_SEVERAL 4
#include <sumac/detail/ops/several.h>
#define SUMAC_SEVERAL 5
#include <sumac/detail/ops/several.h>
#define SUMAC_SEVERAL 6
#include <sumac/detail/ops/several.h>
#define SUMAC_SEVERAL 7
#include <sumac/detail/ops/several.h>
#define SUMAC_SEVERAL 8
#include <sumac/detail/ops/several.h>
SUMAC_IEEE_END
#endif
