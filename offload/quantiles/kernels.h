/* Template: the quantile kernels that read elements, which layout.h explains. A source file
 * includes it once, with QUANTILE_KEY_BITS as 32 or 64. */
#include "offload/quantiles/layout.h"
#include <sumac/detail/offload/paths.h>

#if SUMAC_KERNEL_BODIES
#if QUANTILE_KEY_BITS == 32
typedef uint32_t key;
#else
typedef uint64_t key;
#endif

#include "offload/quantiles/lines.h"
#include "offload/quantiles/narrowing.h"

#include "offload/quantiles/counting.h"
#include "offload/quantiles/searching.h"
#include "offload/quantiles/sorting.h"
#endif

#define SUMAC_KERNEL sort_kernel
#include <sumac/detail/offload/launcher.h>

#define SUMAC_KERNEL search_kernel
#include <sumac/detail/offload/launcher.h>

#define SUMAC_KERNEL count_kernel
#include <sumac/detail/offload/launcher.h>

const struct sumac_quantile_kernels *SUMAC_JOIN(sumac_quantile_kernels, QUANTILE_KEY_BITS)(void) {
  static const struct sumac_quantile_kernels kernels = {sort_kernel_launch, search_kernel_launch,
                                                        count_kernel_launch};
  return &kernels;
}
