/* What the driver tells the kernels of a shared pass, and how a warp folds one chunk. */
#pragma once

#include "offload/runtime/launch.h"
#include <sumac/detail/offload/grid.h>

#define SUMAC_SUFFIX f64
#include <sumac/detail/ops/type.h>

enum { ITEMS = 8 }; /* that a lane takes of each operand in a chunk */

/* A term is the sum of a product, or a minimum. A maximum is the minimum of the negated elements.
 */
enum { FACTORS = 3, ABSOLUTE = 4, LEAST = 8, NEGATED = 16 };
struct form {
  _Alignas(4) uint8_t traits;
  uint8_t inputs[SUMAC_MAX_INPUTS];
};

/* A chunk is a patch of the first two axes: its lanes stand in rows of 1 << lanes_log, and their
 * items follow along axis `item_axis`. */
struct pass_layout {
  uint8_t rank, operands, terms;
  uint8_t mask_type;
  uint8_t lanes_log, item_axis;
  int64_t chunks;
  int64_t extents[2];
  struct form forms[SUMAC_PASS_TERMS];
  const char *data[SUMAC_PASS_OPERANDS];
  struct {
    int64_t chunks;
    struct sumac_divisor divisor;
  } axes[SUMAC_MAX_RANK - 1];
  int64_t steps[SUMAC_MAX_RANK][SUMAC_PASS_OPERANDS]; /* in bytes */
};
_Static_assert(sizeof(struct pass_layout) <= SUMAC_CONSTANT_BYTES, "it travels as one constant");
_Static_assert(SUMAC_PASS_OPERANDS <= 32 && SUMAC_PASS_TERMS <= 32, "each takes a lane");

/* How many elements a chunk covers along an axis. */
SUMAC_INLINE int chunk_extent(int axis, int lanes, int lanes_log, int item_axis) {
  if (axis > 1)
    return 1;
  return (axis == 0 ? 1 << lanes_log : lanes >> lanes_log) * (axis == item_axis ? ITEMS : 1);
}

#if SUMAC_KERNEL_BODIES
SUMAC_INLINE double identity_of(struct form form) {
  return form.traits & LEAST ? sumac_min_f64_identity() : 0;
}

SUMAC_INLINE double combine(struct form form, double left, double right) {
  return form.traits & LEAST ? sumac_min_f64_combine(left, right) : left + right;
}

/* Every lane gets the same result, since both operations give the same bits either way round. */
SUMAC_INLINE double combine_lanes(struct form form, double value) {
  const int lanes = sumac_warp_size();
  return form.traits & LEAST ? sumac_min_f64_warp_reduce(value, lanes, lanes)
                             : sumac_add_f64_warp_reduce(value, lanes, lanes);
}

/* What is constant in a kernel. `rows`: each chunk is a full stretch of adjacent elements, for
 * which the last of a row starts early. */
struct variant {
  int size;
  bool rows;
};

/* One lane's view of a chunk. */
struct chunk {
  const char *start; /* in the operand that has the lane's number */
  int column, row;   /* of the lane's first item, from the start */
  int spacing;       /* of its items, along their axis */
  uint32_t kept;     /* which of its items count */
};

/* Reads a lane's items of one operand. Unless `whole`, those that do not count are zero. */
SUMAC_INLINE void read_bits(const struct pass_layout *layout, const struct chunk *chunk,
                            int operand, int size, bool whole, uint64_t *bits) {
  const int lanes = sumac_warp_size();
  const char *next = sumac_warp_broadcast(chunk->start, operand, lanes);
  int64_t step = lanes * size;
  if (whole) {
    next += sumac_hardware_lane() * size;
  } else {
    const int64_t across = layout->steps[0][operand];
    const int64_t down = layout->steps[1][operand];
    next += chunk->column * across + chunk->row * down;
    step = (layout->item_axis ? down : across) * chunk->spacing;
  }
  SUMAC_UNROLL
  for (int k = 0; k < ITEMS; k++, next += step)
    bits[k] = whole || chunk->kept >> k & 1 ? sumac_read_bits(next, 0, size) : 0;
}

SUMAC_INLINE double number_of(uint64_t bits, struct variant variant) {
  return variant.size == sizeof(float) ? sumac_float_of_bits((uint32_t)bits)
                                       : __builtin_bit_cast(double, bits);
}

/* Gives the first factor's bits the sign that the term wants. */
SUMAC_INLINE uint64_t with_sign(uint64_t bits, struct form form, int shape, int size) {
  const uint64_t sign = (uint64_t)1 << (8 * size - 1);
  const uint64_t cleared = (shape & FACTORS) < 3 && (form.traits & ABSOLUTE) ? sign : 0;
  const uint64_t flipped = (shape & LEAST) && (form.traits & NEGATED) ? sign : 0;
  return (bits & ~cleared) ^ flipped;
}

/* A lane's products so far, and which of them count. */
struct products {
  double values[ITEMS];
  uint32_t kept;
};

/* Starts the products, or multiplies them by a further factor. */
SUMAC_INLINE void take_factor(struct products *products, const uint64_t *bits, bool first,
                              bool skip_nan, struct variant variant) {
  SUMAC_UNROLL
  for (int k = 0; k < ITEMS; k++) {
    const double factor = number_of(bits[k], variant);
    products->values[k] = first ? factor : products->values[k] * factor;
    if (skip_nan)
      products->kept &= ~((uint32_t)__builtin_isnan(factor) << k);
  }
}

/* A term over a patch, in every lane. Its addresses take so many registers that the factors are
 * read one at a time. `shape` is LEAST or 0. */
SUMAC_INLINE double fold_patch(const struct sumac_launch *launch, const struct chunk *chunk,
                               struct form form, int shape, struct variant variant) {
  const struct form kind = {.traits = (uint8_t)shape};
  const bool skip_nan = launch->flags & SUMAC_LAUNCH_SKIP_NAN;
  struct products products = {.kept = chunk->kept};
  uint64_t bits[ITEMS];
  read_bits(launch->arguments, chunk, form.inputs[0], variant.size, false, bits);
  SUMAC_UNROLL
  for (int k = 0; k < ITEMS; k++)
    bits[k] = with_sign(bits[k], form, shape, variant.size);
  take_factor(&products, bits, true, skip_nan, variant);
  SUMAC_ROLLED
  for (int input = 1; shape != LEAST && input < (form.traits & FACTORS); input++) {
    read_bits(launch->arguments, chunk, input == 1 ? form.inputs[1] : form.inputs[2], variant.size,
              false, bits);
    take_factor(&products, bits, false, skip_nan, variant);
  }
  double all = identity_of(kind);
  SUMAC_UNROLL
  for (int k = 0; k < ITEMS; k++)
    all = combine(kind, all, products.kept >> k & 1 ? products.values[k] : identity_of(kind));
  return combine_lanes(kind, all);
}

/* A term over a stretch of a row, in every lane. `shape` is its LEAST and FACTORS, as a constant.
 * Unless `careful`, every item counts. */
SUMAC_INLINE double fold_stretch(const struct sumac_launch *launch, const struct chunk *chunk,
                                 struct form form, int shape, struct variant variant,
                                 bool careful) {
  const struct form kind = {.traits = (uint8_t)shape};
  const int factors = shape & FACTORS;
  uint64_t bits[SUMAC_MAX_INPUTS][ITEMS];
  SUMAC_UNROLL
  for (int input = 0; input < factors; input++)
    read_bits(launch->arguments, chunk, form.inputs[input], variant.size, true, bits[input]);
  const bool skip_nan = launch->flags & SUMAC_LAUNCH_SKIP_NAN;
  double all = 0;
  SUMAC_UNROLL
  for (int k = 0; k < ITEMS; k++) {
    double product = number_of(with_sign(bits[0][k], form, shape, variant.size), variant);
    bool has_nan = __builtin_isnan(product);
    SUMAC_UNROLL
    for (int input = 1; input < factors; input++) {
      const double factor = number_of(bits[input][k], variant);
      product *= factor;
      has_nan |= __builtin_isnan(factor);
    }
    if (careful && (!(chunk->kept >> k & 1) | (skip_nan & has_nan)))
      product = identity_of(kind);
    all = k == 0 ? product : combine(kind, all, product);
  }
  return combine_lanes(kind, all);
}

SUMAC_INLINE double fold_term(const struct sumac_launch *launch, const struct chunk *chunk,
                              struct form form, struct variant variant, bool careful) {
  const int factors = form.traits & FACTORS;
  if (!variant.rows)
    return form.traits & LEAST ? fold_patch(launch, chunk, form, LEAST, variant)
                               : fold_patch(launch, chunk, form, 0, variant);
  if (form.traits & LEAST)
    return fold_stretch(launch, chunk, form, 1 | LEAST, variant, careful);
  return factors == 1   ? fold_stretch(launch, chunk, form, 1, variant, careful)
         : factors == 2 ? fold_stretch(launch, chunk, form, 2, variant, careful)
                        : fold_stretch(launch, chunk, form, 3, variant, careful);
}

/* The part of the term that has the lane's number. */
SUMAC_INLINE double fold_chunk(const struct sumac_launch *launch, const struct chunk *chunk,
                               struct variant variant, bool careful) {
  const struct pass_layout *layout = launch->arguments;
  double mine = 0;
  SUMAC_ROLLED
  for (int term = 0; term < layout->terms; term++) {
    const double part =
        fold_term(launch, chunk, SUMAC_VALUE(layout->forms[term]), variant, careful);
    if (sumac_hardware_lane() == term)
      mine = part;
  }
  return mine;
}

SUMAC_INLINE uint32_t read_mask(const struct pass_layout *layout, const struct chunk *chunk,
                                int size) {
  uint64_t bits[ITEMS];
  read_bits(layout, chunk, layout->operands, size, false, bits);
  uint32_t kept = 0;
  SUMAC_UNROLL
  for (int k = 0; k < ITEMS; k++)
    kept |= (uint32_t)(bits[k] != 0) << k;
  return kept;
}
#endif
