/* Every hand-written kernel, for the ISA in hand. Its file defines VECTOR_ISA and the name of the
 * table, VECTOR_OVERRIDES, includes vectors.h, and gives the rest of the vector layer:
 *
 *   lesser_T, greater_T           for each type of lane
 *   fused_f32, fused_f64          a * b + c
 *   square_roots                  of doubles
 *   any_set                       whether a comparison held in any lane
 *   first_set                     the first byte in which one did
 *   doubles_at_f32,
 *   floats_at_f16, floats_at_bf16 a vector's worth of narrower elements, converted */
#include "cpu/overrides.h"
#include "cpu/tuning.h"
#include "src/ops/builtins.h"

/* Names for the element type in hand. */
#define T_(name) SUMAC_TYPED(name)
#define OP_(op, suffix) SUMAC_SIBLING(sumac_##op, suffix)
#define ELEMENT SUMAC_ELEMENT_TYPE
#define VECTOR T_(vector)
#define LANES (VECTOR_BYTES / (int)sizeof(ELEMENT))
#define EACH_LANE SUMAC_PASTE(EACH_LANE, SUMAC_ELEMENT_BITS)
#define BITS SUMAC_JOIN(vector_u, SUMAC_ELEMENT_BITS)
#define SIGN_BIT                                                                                   \
  ((SUMAC_JOIN(SUMAC_JOIN(uint, SUMAC_ELEMENT_BITS), _t))(1ULL << (SUMAC_ELEMENT_BITS - 1)))

/* The types that have kernels for statistics with weights. */
#define HAS_WEIGHTS (SUMAC_ELEMENT_IS(SUMAC_FLOAT) || SUMAC_ELEMENT_BITS == 64)

/* What a sum adds up, or an extreme compares, for elements x and y. */
enum term {
  TERM_X,
  TERM_NONZERO,
  TERM_SIZE,
  TERM_GAP,
  TERM_SQUARE,
  TERM_SQUARED_GAP,
  TERM_PRODUCT,
  TERM_COMPLEX_PRODUCT
};

SUMAC_INLINE bool reads_y(enum term term) { return term == TERM_GAP || term >= TERM_SQUARED_GAP; }
SUMAC_INLINE int sweeps_for(enum term term) { return MOST_SWEEPS / (reads_y(term) ? 2 : 1); }
SUMAC_INLINE bool multiplies(enum term term) { return term >= TERM_SQUARE; }

/* For a step of one sweep, which begins at x and y. */
VECTOR_INLINE void ask_for_sweep(struct sweeps sweeps, enum term term, const void *x,
                                 const void *y) {
  if (sweeps.look_ahead)
    look_ahead(x, 2 * VECTOR_BYTES);
  if (sweeps.look_ahead && reads_y(term))
    look_ahead(y, 2 * VECTOR_BYTES);
}

/* For the runs that a kernel declines: those shorter than a vector, or out of its range. */
#define GENERIC(builtin) (T_(sumac_builtins)[builtin]->cpu[VECTOR_ISA])
#define FOLD_GENERICALLY(builtin) GENERIC(builtin)->fold
#define SCAN_GENERICALLY(builtin) T_(sumac_builtins)[builtin]->scan_segments

/* A kernel that is one call of a more general function. */
#define DEFINE_FOLD(name, general, ...)                                                            \
  VECTOR_KERNEL void T_(name)(const struct sumac_run *run, void *all) {                            \
    T_(general)(run, all, __VA_ARGS__);                                                            \
  }

#define DEFINE_SCAN(name, general, ...)                                                            \
  VECTOR_KERNEL void T_(name)(const struct sumac_run *run, bool exclusive, void *carry,            \
                              void *results) {                                                     \
    T_(general)(run, exclusive, carry, results, __VA_ARGS__);                                      \
  }

/* Elements in the buffer of a kernel that converts them first. */
enum { STAGE = 1024 };

/* Columns whose maxima and sums of exponentials are kept at once. */
enum { EXPONENTIALS_WIDTH = 128 };

/* Elements `first` onwards of a run, as many as a buffer holds. The inputs are the caller's to set.
 */
SUMAC_INLINE struct sumac_run stage_of(const struct sumac_run *run, int64_t first) {
  return (struct sumac_run){.count = at_most(STAGE, run->count - first),
                            .index = run->index + first * run->index_step,
                            .index_step = run->index_step,
                            .arguments = run->arguments};
}

/* Sums of the deviations from an origin and of their squares, for even and odd elements. */
struct deviations {
  sumac_complex_f64 sum, squares;
};

SUMAC_INLINE sumac_moments moments_of(double count, double sum, double squares) {
  double offset = sum / count;
  double about_mean = squares - sum * offset;
  return (sumac_moments){count, offset, about_mean > 0 ? about_mean : 0};
}

typedef uint64_t any_word __attribute__((may_alias));

enum ends { LOW_END, HIGH_END, BOTH_ENDS };
enum scan_step { STEP_ADD, STEP_MULTIPLY, STEP_MIN, STEP_MAX, STEP_AND, STEP_OR, STEP_XOR };

#include "cpu/simd/counts.h"
#include "cpu/simd/moment_sums.h"
#include "cpu/simd/scaled.h"

/* A type comes after those whose kernels it borrows. */
#define SUMAC_SUFFIX f64
#define SUMAC_THEN_INCLUDE "cpu/simd/type.h"
#include <sumac/detail/ops/type.h>
#define SUMAC_SUFFIX f32
#define SUMAC_THEN_INCLUDE "cpu/simd/type.h"
#include <sumac/detail/ops/type.h>
#define SUMAC_SUFFIX i64
#define SUMAC_THEN_INCLUDE "cpu/simd/type.h"
#include <sumac/detail/ops/type.h>
#define SUMAC_SUFFIX i32
#define SUMAC_THEN_INCLUDE "cpu/simd/type.h"
#include <sumac/detail/ops/type.h>
#define SUMAC_SUFFIX i16
#define SUMAC_THEN_INCLUDE "cpu/simd/type.h"
#include <sumac/detail/ops/type.h>
#define SUMAC_SUFFIX i8
#define SUMAC_THEN_INCLUDE "cpu/simd/type.h"
#include <sumac/detail/ops/type.h>
#define SUMAC_SUFFIX u64
#define SUMAC_THEN_INCLUDE "cpu/simd/type.h"
#include <sumac/detail/ops/type.h>
#define SUMAC_SUFFIX u32
#define SUMAC_THEN_INCLUDE "cpu/simd/type.h"
#include <sumac/detail/ops/type.h>
#define SUMAC_SUFFIX u16
#define SUMAC_THEN_INCLUDE "cpu/simd/type.h"
#include <sumac/detail/ops/type.h>
#define SUMAC_SUFFIX u8
#define SUMAC_THEN_INCLUDE "cpu/simd/type.h"
#include <sumac/detail/ops/type.h>
#define SUMAC_SUFFIX f16
#define SUMAC_THEN_INCLUDE "cpu/simd/type.h"
#include <sumac/detail/ops/type.h>
#define SUMAC_SUFFIX bf16
#define SUMAC_THEN_INCLUDE "cpu/simd/type.h"
#include <sumac/detail/ops/type.h>
#define SUMAC_SUFFIX cf64
#define SUMAC_THEN_INCLUDE "cpu/simd/type.h"
#include <sumac/detail/ops/type.h>
#define SUMAC_SUFFIX cf32
#define SUMAC_THEN_INCLUDE "cpu/simd/type.h"
#include <sumac/detail/ops/type.h>

sumac_override_table VECTOR_OVERRIDES = {
    [SUMAC_F16] = row_f16,   [SUMAC_BF16] = row_bf16, [SUMAC_F32] = row_f32, [SUMAC_F64] = row_f64,
    [SUMAC_I8] = row_i8,     [SUMAC_I16] = row_i16,   [SUMAC_I32] = row_i32, [SUMAC_I64] = row_i64,
    [SUMAC_U8] = row_u8,     [SUMAC_U16] = row_u16,   [SUMAC_U32] = row_u32, [SUMAC_U64] = row_u64,
    [SUMAC_CF32] = row_cf32, [SUMAC_CF64] = row_cf64};
