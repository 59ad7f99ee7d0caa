/* What <sumac/define_op.h> hands to the library's type-blind drivers. */
#ifndef SUMAC_DETAIL_DESCRIPTOR_H
#define SUMAC_DETAIL_DESCRIPTOR_H

#include <sumac/detail/launch.h>
#include <sumac/exact.h>
#include <sumac/reduce.h>

#define SUMAC_MAX_ELEMENT_BYTES 1024
#define SUMAC_MAX_ARGUMENT_BYTES 1024

/* Bits of SUMAC_OP_SHAPES. */
#define SUMAC_SHAPE_NONE 0
#define SUMAC_SHAPE_FLAT 1 /* whole arrays and views */
#define SUMAC_SHAPE_AXES 2
#define SUMAC_SHAPE_SEGMENTS 4
#define SUMAC_SHAPE_SCAN 8
#define SUMAC_SHAPE_ALL 15
/* For built-in operators, whose number makes compile time matter: the kernels of a contiguous array
 * alone, and none that a tiled or flat one can stand in for. */
#define SUMAC_SHAPE_CONTIGUOUS 16
#define SUMAC_SHAPE_COMPACT 32
/* For an expression under a built-in operator. It is not among the rest, since the expression then
 * runs more than once for a point. */
#define SUMAC_SHAPE_BY_INDEX 64
/* For a built-in operator whose kernels of f64 read every real type. */
#define SUMAC_SHAPE_IN_DOUBLE 256

enum sumac_isa { SUMAC_ISA_PORTABLE, SUMAC_ISA_AVX2, SUMAC_ISA_AVX512, SUMAC_ISA_NEON, SUMAC_ISAS };

#define SUMAC_AVX2_FEATURES "avx2,fma,f16c,bmi,bmi2"
#define SUMAC_AVX512_FEATURES "avx2,fma,f16c,bmi,bmi2,avx512f,avx512bw,avx512dq,avx512vl"

/* Built-in operators that have no public number, because options or the output's type pick them.
 * They start well past the public ones, so that either list can grow under users' compiled code. */
enum {
  SUMAC_FIRST_PRIVATE_BUILTIN = 48,
  SUMAC_BUILTIN_ADD = SUMAC_FIRST_PRIVATE_BUILTIN, /* a sum in the element's own type */
  SUMAC_BUILTIN_WEIGHTED_DOT,
  SUMAC_BUILTIN_WEIGHTED_ASUM,
  SUMAC_BUILTIN_EXACT_WEIGHTED_DOT,
  SUMAC_BUILTIN_EXACT_WEIGHTED_ASUM,
  SUMAC_BUILTIN_WEIGHTED_MEAN,
  SUMAC_BUILTIN_WEIGHTED_VARIANCE,
  SUMAC_BUILTIN_WEIGHTED_STATISTICS,
  SUMAC_BUILTIN_WEIGHTED_COVARIANCE,
  SUMAC_BUILTIN_EXACT_WEIGHTED_MEAN,
  SUMAC_BUILTINS = 64
};

/* The arguments of a built-in operator that has any. Most have only the first. */
typedef struct sumac_moment_arguments {
  int64_t ddof, takes_root;
} sumac_moment_arguments;

/* Where a run's elements are likely to be, and how this CPU fetches them best. It changes no bit of
 * a result. */
enum sumac_fetch { SUMAC_FROM_CACHE, SUMAC_FROM_MEMORY_IN_SWEEPS, SUMAC_FROM_MEMORY_IN_ORDER };

/* Adjacent elements in host memory, at any alignment. Element i has the logical index
 * index + i * index_step, and index_step is never negative. */
struct sumac_run {
  const void *input[SUMAC_MAX_INPUTS];
  int64_t count;
  int64_t index, index_step;
  const void *arguments;
  enum sumac_fetch fetch;
};

/* A run and its repeats, `step` apart. */
struct sumac_rows {
  int64_t count;
  struct sumac_cursor step;
};

/* Appends a run to the accumulator. */
typedef void sumac_fold_kernel(const struct sumac_run *run, void *accumulator);

struct sumac_cpu_kernels {
  sumac_fold_kernel *fold;
  /* accumulators[r] = row r alone. For short rows, where a call for each would cost too much. */
  void (*fold_rows)(const struct sumac_run *run, const struct sumac_rows *rows, void *accumulators);
  /* Appends element c of each row to accumulators[c], unless `mask` has a zero for it. Here an
   * element's index is run->index + column_index[c] + r * rows->step.at[SUMAC_INDEX]. */
  void (*fold_columns)(const struct sumac_run *run, const struct sumac_rows *rows,
                       const uint8_t *mask, const int64_t *column_index, void *accumulators);
  /* The same, and writes the results after each row or, if `exclusive`, before it. Their rows are
   * rows->step.at[SUMAC_OUT] apart, and overlap no input. */
  void (*scan_columns)(const struct sumac_run *run, const struct sumac_rows *rows,
                       const uint8_t *mask, bool exclusive, void *accumulators, void *results);
  /* Writes a fused expression's values at `count` points to values[0 .. inputs - 1]. */
  void (*evaluate)(const struct sumac_cursor *first, const struct sumac_cursor *step, int64_t count,
                   const uint8_t *mask, const void *arguments, void *const *values);
};

struct sumac_op {
  int32_t version;
  int32_t builtin; /* its number, or 0 for a user's operator */
  const char *name;

  /* SUMAC_NO_TYPE marks the handle of a built-in operator, which stands for all its types and has
   * none of the fields below. */
  sumac_type input_type;
  sumac_type accumulator_type, result_type;
  int32_t inputs;
  int32_t input_size, accumulator_size, result_size, arguments_size;
  int32_t shapes;
  bool commutes;
  bool uses_index;
  /* The accumulator is a sumac_exact, and the library has the host's side of the work. */
  bool exact;

  /* A fused expression: its rank, and where its arguments hold pointers. Its operator's own
   * arguments lie within those, or behind them. */
  int32_t expression_rank;
  int32_t pointer_count;
  const size_t *pointer_offsets;
  const char *pointer_names;
  int32_t op_arguments_offset, op_arguments_size;
  /* Of an expression under a float's min or max: the same expression under minmax. */
  const struct sumac_op *with_bounds;

  void (*identity)(void *accumulators, int64_t count);
  void (*merge)(void *left, const void *right, int64_t count);
  void (*finish)(const void *accumulators, void *results, int64_t count, const void *arguments);
  /* The accumulators that give these results. NULL where a result does not hold enough. */
  void (*resume)(const void *results, void *accumulators, int64_t count);

  const struct sumac_cpu_kernels *cpu[SUMAC_ISAS];
  /* accumulators[s] = elements bounds[s] .. bounds[s + 1] - 1 of the run. For short segments. Here
   * and below, an element with a zero in `mask` (may be NULL) adds nothing. */
  void (*fold_segments)(const struct sumac_run *run, const uint8_t *mask, const int64_t *bounds,
                        int64_t count, void *accumulators);
  /* Appends them to accumulators[s], and writes the result after each or, if `exclusive`, before
   * it. `results` may be the input. */
  void (*scan_segments)(const struct sumac_run *run, const uint8_t *mask, const int64_t *bounds,
                        int64_t count, bool exclusive, void *accumulators, void *results);
  /* A scan in two steps, so that threads can lift each element once and learn what precedes it
   * later. prefixes[i] = the first i elements, for i <= count. Then results[i] = `before` followed
   * by prefixes[i], finished. */
  void (*prefixes)(const struct sumac_run *run, const uint8_t *mask, void *prefixes);
  void (*finish_after)(const void *before, const void *prefixes, void *results, int64_t count,
                       const void *arguments);

  const struct sumac_device_kernels *device; /* NULL if it was compiled without the flags */
};

enum sumac_whereabouts {
  SUMAC_NO_MATTER, /* no device can hold data, or the bytes cannot be read */
  SUMAC_READABLE_BESIDE_DEVICES,
  SUMAC_ON_A_DEVICE
};

/* Where a call on `q` would find what any address points to. */
SUMAC_API enum sumac_whereabouts sumac_find_whereabouts(sumac_queue *q, const void *address,
                                                        size_t bytes);

/* Evaluates an expression that has no operator at each of the `indices`. */
SUMAC_API sumac_status sumac_for_each(sumac_queue *q, const sumac_op *expression,
                                      sumac_view indices, const sumac_options *options);

#endif
