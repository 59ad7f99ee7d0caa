/* Template: an operator's CPU kernels. Included by <sumac/detail/kernels.h>. */

#if !SUMAC_INSTANCE_EXACT
#include <sumac/detail/cpu/scalar.h>
#endif

#define SUMAC_ISA_NAME portable
#define SUMAC_ISA_TARGET
#define SUMAC_ISA_LANE_BYTES 128
#include <sumac/detail/cpu/vector.h>

#ifdef __x86_64__
#define SUMAC_ISA_NAME avx2
#define SUMAC_ISA_TARGET __attribute__((target(SUMAC_AVX2_FEATURES)))
#define SUMAC_ISA_LANE_BYTES 256
#include <sumac/detail/cpu/vector.h>

#define SUMAC_ISA_NAME avx512
#ifdef __clang__
#define SUMAC_ISA_TARGET __attribute__((target(SUMAC_AVX512_FEATURES), min_vector_width(512)))
#else
#define SUMAC_ISA_TARGET __attribute__((target(SUMAC_AVX512_FEATURES)))
#endif
#define SUMAC_ISA_LANE_BYTES 256
#include <sumac/detail/cpu/vector.h>
#endif
