/* Template: an ISA's loops for both widths of key. It undefines KEYS_ISA, which is its name,
 * KEYS_TARGET, its attribute, and KEYS_VECTOR_BYTES, what its step takes at once. */
#define KEYS_(name) SUMAC_PASTE(SUMAC_PASTE(name, KEYS_ISA), KEY_BITS)

#define KEY uint32_t
#define KEY_BITS 32
#include "cpu/quantiles/loops.h"

#define KEY uint64_t
#define KEY_BITS 64
#include "cpu/quantiles/loops.h"

#undef KEYS_
#undef KEYS_ISA
#undef KEYS_TARGET
#undef KEYS_VECTOR_BYTES
