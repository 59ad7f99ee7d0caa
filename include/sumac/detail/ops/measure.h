/* Template: an operator that adds up one size for each element, in the type's `measure`. The
 * includer names it and defines NAME_lift. */
#define SUMAC_OP_ADDS
#define SUMAC_OP_ACCUMULATOR SUMAC_ELEMENT(measure)
#define SUMAC_OP_RESULT SUMAC_ELEMENT(norm)
#define SUMAC_SCALAR_IDENTITY 0
#define SUMAC_SCALAR_COMBINE (a + b)
#include <sumac/detail/ops/scalar.h>
