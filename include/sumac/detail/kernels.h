/* Template: an operator's kernels and its descriptor. The includer defines SUMAC_OP_NAME,
 * SUMAC_INSTANCE_NAME and these, which it undefines:
 *
 *   SUMAC_INSTANCE_SHAPES  which kernels to build
 *   SUMAC_INSTANCE_RANK    the rank of a fused expression, or 0 for an operator on arrays
 *   SUMAC_INSTANCE_EXACT   1 if the operator is exact
 *
 * Only the functions that the descriptor names are compiled, and only if it is used. */

#if !SUMAC_INSTANCE_RANK
enum { SUMAC_INSTANCE(op_arguments_offset) = 0 };
#endif

#define SUMAC_INSTANCE_HAS(shape) ((SUMAC_INSTANCE_SHAPES & (shape)) != 0)
/* The CPU's kernels cost little to build, so a built-in operator has them all. A 16-bit float is
 * faster through those of f32. */
#define SUMAC_INSTANCE_ON_CPU(shape)                                                               \
  (SUMAC_INSTANCE_HAS(shape) ||                                                                    \
   (SUMAC_INSTANCE_HAS(SUMAC_SHAPE_CONTIGUOUS) && (int)SUMAC_OPERATOR(type) > SUMAC_BF16))
#define SUMAC_INSTANCE_WHEN(condition, name) ((condition) ? SUMAC_INSTANCE(name) : NULL)

#if !SUMAC_ON_GPU
#include <sumac/detail/cpu/kernels.h>
#endif
#ifdef SUMAC_KERNEL_ARCHS
SUMAC_IEEE_BEGIN
#include <sumac/detail/offload/kernels.h>
SUMAC_IEEE_END
#endif

SUMAC_TABLE struct sumac_op SUMAC_INSTANCE(descriptor) = {
    .version = SUMAC_DESCRIPTOR_VERSION,
    .builtin = SUMAC_OPERATOR(builtin),
#if SUMAC_INSTANCE_RANK
    .name = SUMAC_STRING(SUMAC_EXPRESSION_NAME),
#else
    .name = SUMAC_STRING(SUMAC_OP_NAME),
#endif
    .input_type = SUMAC_OPERATOR(type),
    .accumulator_type = SUMAC_TYPE_OF((SUMAC_ACCUMULATOR *)0),
    .result_type = SUMAC_TYPE_OF((SUMAC_RESULT *)0),
    .inputs = SUMAC_OPERATOR(inputs),
    .input_size = sizeof(SUMAC_INPUT),
    .accumulator_size = SUMAC_INSTANCE_EXACT ? sizeof(sumac_exact) : sizeof(SUMAC_ACCUMULATOR),
    .result_size = sizeof(SUMAC_RESULT),
#if SUMAC_INSTANCE_RANK
    .arguments_size = sizeof(SUMAC_INSTANCE(parameters)),
#else
    .arguments_size = SUMAC_OPERATOR(builtin) != 0 ? 0 : SUMAC_OPERATOR(arguments_size),
#endif
    .shapes = SUMAC_INSTANCE_SHAPES,
    .commutes = SUMAC_OPERATOR(commutes),
    .uses_index = SUMAC_OPERATOR(uses_index),
    .exact = SUMAC_INSTANCE_EXACT,
    .expression_rank = SUMAC_INSTANCE_RANK,
#if SUMAC_INSTANCE_RANK && defined(SUMAC_EXPRESSION_POINTERS)
    .pointer_count = SUMAC_MEMBER_COUNT(SUMAC_EXPRESSION_POINTERS),
    .pointer_offsets = SUMAC_INSTANCE(pointer_offsets),
    .pointer_names = SUMAC_STRING(SUMAC_EXPRESSION_POINTERS),
#endif
    .op_arguments_offset = SUMAC_INSTANCE(op_arguments_offset),
    .op_arguments_size = SUMAC_OPERATOR(arguments_size),
#ifdef SUMAC_INSTANCE_WITH_BOUNDS
    .with_bounds = SUMAC_INSTANCE_WITH_BOUNDS,
#endif

#if !SUMAC_ON_GPU
#if !SUMAC_INSTANCE_EXACT
    .identity = SUMAC_INSTANCE(set_identity),
    .merge = SUMAC_INSTANCE(merge),
    .finish = SUMAC_INSTANCE(finish_all),
    .resume = SUMAC_INSTANCE_WHEN(SUMAC_OPERATOR(resumes) != 0, resume_all),
#endif
#if defined(__x86_64__)
    .cpu = {&SUMAC_INSTANCE(portable), &SUMAC_INSTANCE(avx2), &SUMAC_INSTANCE(avx512)},
#else
    /* NEON is part of the AArch64 baseline, so the portable kernels are compiled to it. */
    .cpu = {&SUMAC_INSTANCE(portable), NULL, NULL, &SUMAC_INSTANCE(portable)},
#endif
#if !SUMAC_INSTANCE_EXACT
    .fold_segments = SUMAC_INSTANCE_WHEN(SUMAC_INSTANCE_ON_CPU(SUMAC_SHAPE_SEGMENTS),
                                         fold_segments),
    .scan_segments = SUMAC_INSTANCE_WHEN(SUMAC_INSTANCE_ON_CPU(SUMAC_SHAPE_SCAN), scan_segments),
    .prefixes = SUMAC_INSTANCE_WHEN(SUMAC_INSTANCE_ON_CPU(SUMAC_SHAPE_SCAN), prefixes),
    .finish_after = SUMAC_INSTANCE_WHEN(SUMAC_INSTANCE_ON_CPU(SUMAC_SHAPE_SCAN), finish_after),
#endif
#endif

#ifdef SUMAC_KERNEL_ARCHS
    .device = &SUMAC_INSTANCE(device),
#endif
};

SUMAC_INLINE const sumac_op *SUMAC_INSTANCE(op)(void) { return &SUMAC_INSTANCE(descriptor); }

#undef SUMAC_INSTANCE_HAS
#undef SUMAC_INSTANCE_ON_CPU
#undef SUMAC_INSTANCE_WHEN
#undef SUMAC_INSTANCE_SHAPES
#undef SUMAC_INSTANCE_RANK
#undef SUMAC_INSTANCE_EXACT
