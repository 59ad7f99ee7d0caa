/* Template: an operator's kernels and its descriptor. The includer defines SUMAC_OP_, SUMAC_SELF_,
 * and these, which it undefines:
 *
 *   SUMAC_SELF_SHAPES  which kernels to build
 *   SUMAC_SELF_RANK    the rank of a fused expression, or 0 for an operator on arrays
 *   SUMAC_SELF_EXACT   1 if the operator is exact
 *
 * Only the functions that the descriptor names are compiled, and only if it is used. */

#if !SUMAC_SELF_RANK
enum { SUMAC_SELF_(op_arguments_offset) = 0 };
#endif

#define SUMAC_SELF_HAS(shape) ((SUMAC_SELF_SHAPES & (shape)) != 0)
#define SUMAC_SELF_WHEN(condition, name) ((condition) ? SUMAC_SELF_(name) : NULL)

#if !SUMAC_ON_GPU
#include <sumac/detail/cpu/kernels.h>
#endif
#ifdef SUMAC_KERNEL_ARCHS
SUMAC_IEEE_BEGIN
#include <sumac/detail/offload/kernels.h>
SUMAC_IEEE_END
#endif

static const struct sumac_op SUMAC_SELF_(descriptor) __attribute__((unused)) = {
    .version = SUMAC_DESCRIPTOR_VERSION,
    .builtin = SUMAC_OP_(builtin),
    .input_type = SUMAC_OP_(type),
    .accumulator_type = SUMAC_TYPE_OF((SUMAC_OP_(accumulator) *)0),
    .result_type = SUMAC_TYPE_OF((SUMAC_OP_(result) *)0),
    .inputs = SUMAC_OP_(inputs),
    .input_size = sizeof(SUMAC_OP_(input)),
    .accumulator_size = SUMAC_SELF_EXACT ? sizeof(sumac_exact) : sizeof(SUMAC_OP_(accumulator)),
    .result_size = sizeof(SUMAC_OP_(result)),
    .shapes = SUMAC_SELF_SHAPES,
    .commutes = SUMAC_OP_(commutes),
    .uses_index = SUMAC_OP_(uses_index),
    .exact = SUMAC_SELF_EXACT,
    .op_arguments_offset = SUMAC_SELF_(op_arguments_offset),
    .op_arguments_size = SUMAC_OP_(arguments_size),
#if SUMAC_SELF_RANK
    .name = SUMAC_STRING(SUMAC_EXPRESSION_NAME),
    .arguments_size = sizeof(SUMAC_SELF_(parameters)),
    .expression_rank = SUMAC_SELF_RANK,
#ifdef SUMAC_SELF_WITH_BOUNDS
    .with_bounds = SUMAC_SELF_WITH_BOUNDS,
#endif
#ifdef SUMAC_EXPRESSION_POINTERS
    .pointer_count = SUMAC_MEMBER_COUNT(SUMAC_EXPRESSION_POINTERS),
    .pointer_offsets = SUMAC_SELF_(pointer_offsets),
    .pointer_names = SUMAC_STRING(SUMAC_EXPRESSION_POINTERS),
#endif
#else
    .name = SUMAC_STRING(SUMAC_OP_NAME),
    .arguments_size = SUMAC_OP_(builtin) != 0 ? 0 : SUMAC_OP_(arguments_size),
#endif

#if !SUMAC_ON_GPU
#if !SUMAC_SELF_EXACT
    .identity = SUMAC_SELF_(set_identity),
    .merge = SUMAC_SELF_(merge),
    .finish = SUMAC_SELF_(finish_all),
    .resume = SUMAC_SELF_WHEN(SUMAC_OP_(resumes) != 0, resume_all),
    .fold_segments = SUMAC_SELF_WHEN(SUMAC_SELF_HAS(SUMAC_SHAPE_SEGMENTS), fold_segments),
    .prefixes = SUMAC_SELF_WHEN(SUMAC_SELF_HAS(SUMAC_SHAPE_SCAN), prefixes),
    .finish_after = SUMAC_SELF_WHEN(SUMAC_SELF_HAS(SUMAC_SHAPE_SCAN), finish_after),
#endif
#if defined(__x86_64__)
    .cpu = {[SUMAC_ISA_PORTABLE] = &SUMAC_SELF_(portable),
            [SUMAC_ISA_AVX2] = &SUMAC_SELF_(avx2),
            [SUMAC_ISA_AVX512] = &SUMAC_SELF_(avx512)},
#else
    /* NEON is part of the AArch64 baseline, so the portable kernels are compiled to it. */
    .cpu =
        {[SUMAC_ISA_PORTABLE] = &SUMAC_SELF_(portable), [SUMAC_ISA_NEON] = &SUMAC_SELF_(portable)},
#endif
#endif

#ifdef SUMAC_KERNEL_ARCHS
    .device = &SUMAC_SELF_(device),
#endif
};

SUMAC_INLINE const sumac_op *SUMAC_SELF_(op)(void) { return &SUMAC_SELF_(descriptor); }

#undef SUMAC_SELF_HAS
#undef SUMAC_SELF_WHEN
#undef SUMAC_SELF_SHAPES
#undef SUMAC_SELF_RANK
#undef SUMAC_SELF_EXACT
