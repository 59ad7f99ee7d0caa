/* A thread's batch of elements as it is read, whatever its source. */
#ifndef SUMAC_DETAIL_OFFLOAD_BIN_BATCH_H
#define SUMAC_DETAIL_OFFLOAD_BIN_BATCH_H

#include <sumac/detail/bin_layout.h>
#include <sumac/detail/offload/paths.h>

/* The constants that a kernel is built for. */
struct sumac_bin_form {
  int batch;
  int planes;          /* as in sumac_bin_sink */
  int factors, parts;  /* the most that it takes */
  bool is_plain;       /* as in sumac_bin_layout */
  bool looks_up_edges; /* if there are any */
};

SUMAC_INLINE const struct sumac_bin_layout *sumac_bin_layout_of(const struct sumac_launch *launch) {
  SUMAC_IN_REGISTERS(launch)
  return (const struct sumac_bin_layout *)launch->layout;
}

/* The recipe, with all that the form settles as constants. */
SUMAC_INLINE struct sumac_recipe sumac_recipe_for(const struct sumac_bin_layout *layout,
                                                  struct sumac_bin_form form) {
  struct sumac_recipe recipe = layout->binning.recipe;
  if (form.factors <= 1)
    recipe.inputs = recipe.factors = form.factors;
  if (form.parts == 1)
    recipe.parts = 1;
  if (form.factors == 0)
    recipe.gives = SUMAC_GIVES_ONE;
  if (form.planes == SUMAC_LIMBS)
    recipe.wide = SUMAC_F64;
  return recipe;
}

/* A warp's elements are adjacent, so that sorted indices give a thread equal ones. Past the end it
 * reads the last again, which is cheaper than a branch around each load. */
SUMAC_INLINE uint32_t sumac_place_batch(uint32_t *positions, int first, int end, int count) {
  SUMAC_IN_REGISTERS(positions)
  const int lane = sumac_hardware_lane();
  uint32_t kept = 0;
  SUMAC_UNROLL
  for (int k = 0; k < count; k++) {
    const int position = first + (sumac_thread_id() - lane) * count + k * sumac_warp_size() + lane;
    kept |= (uint32_t)(position < end) << k;
    positions[k] = sumac_clamp(position, end - 1);
  }
  return kept;
}

/* The elements are read once, and should leave the cache to the cells. */
SUMAC_INLINE uint64_t sumac_read_once(const void *array, int64_t at, int size) {
#ifdef __NVPTX__
  uint64_t bits;
  if (size == 8)
    __asm__ volatile("ld.global.cs.u64 %0, [%1];" : "=l"(bits) : "l"((const uint64_t *)array + at));
  else if (size == 4)
    __asm__ volatile("ld.global.cs.u32 %0, [%1];" : "=l"(bits) : "l"((const uint32_t *)array + at));
  if (size >= 4)
    return bits;
#endif
  return sumac_read_bits(array, at, size);
}

SUMAC_INLINE void sumac_read_each(uint64_t *bits, const void *array, const int64_t *offsets,
                                  int count, int size) {
  SUMAC_IN_REGISTERS(bits, array, offsets)
  SUMAC_UNROLL
  for (int k = 0; k < count; k++)
    bits[k] = sumac_read_once(array, offsets[k], size);
}

/* It only starts the loads, so that those of several arrays are under way together. */
SUMAC_INLINE void sumac_read_batch(uint64_t *bits, const void *array, const int64_t *offsets,
                                   int count, int size) {
  if (size == 8)
    sumac_read_each(bits, array, offsets, count, 8);
  else if (size == 4)
    sumac_read_each(bits, array, offsets, count, 4);
  else if (size == 2)
    sumac_read_each(bits, array, offsets, count, 2);
  else
    sumac_read_each(bits, array, offsets, count, 1);
}

SUMAC_INLINE int sumac_real_bytes(sumac_type type) {
  return type >= SUMAC_I8    ? sumac_integer_bytes(type)
         : type == SUMAC_F64 ? 8
         : type == SUMAC_F32 ? 4
                             : 2;
}

SUMAC_INLINE uint64_t sumac_sign_of(sumac_type integer) {
  return (uint64_t)sumac_is_signed(integer) << (8 * sumac_integer_bytes(integer) - 1);
}

SUMAC_INLINE void sumac_widen_floats(uint64_t *bits, int count, sumac_type stored) {
  SUMAC_IN_REGISTERS(bits)
  SUMAC_UNROLL
  for (int k = 0; k < count; k++) {
    const float value =
        stored == SUMAC_F16
            ? sumac_float_of_f16((sumac_f16){(uint16_t)bits[k]})
            : sumac_float_of_bits((uint32_t)bits[k] << (stored == SUMAC_BF16 ? 16 : 0));
    bits[k] = sumac_bits_of_double(value);
  }
}

SUMAC_INLINE void sumac_convert_integers(uint64_t *bits, int count, sumac_type holder) {
  SUMAC_IN_REGISTERS(bits)
  SUMAC_UNROLL
  for (int k = 0; k < count; k++)
    bits[k] = sumac_bits_of_double(holder == SUMAC_I32   ? (double)(int32_t)bits[k]
                                   : holder == SUMAC_I64 ? (double)(int64_t)bits[k]
                                                         : (double)bits[k]);
}

SUMAC_INLINE void sumac_widen_batch(uint64_t *bits, int count, sumac_type stored, sumac_type wide) {
  SUMAC_IN_REGISTERS(bits)
  if (stored == wide)
    return;
  if (stored == SUMAC_F16) {
    sumac_widen_floats(bits, count, SUMAC_F16);
  } else if (stored < SUMAC_F64) {
    sumac_widen_floats(bits, count, stored == SUMAC_F32 ? SUMAC_F32 : SUMAC_BF16);
  } else {
    const uint64_t sign = sumac_sign_of(stored);
    SUMAC_UNROLL
    for (int k = 0; k < count; k++)
      bits[k] = (bits[k] ^ sign) - sign;
    if (wide != SUMAC_F64)
      return;
    if (stored == SUMAC_U64)
      sumac_convert_integers(bits, count, SUMAC_U64);
    else if (stored == SUMAC_I64 || stored == SUMAC_U32)
      sumac_convert_integers(bits, count, SUMAC_I64);
    else
      sumac_convert_integers(bits, count, SUMAC_I32);
  }
}

SUMAC_INLINE uint32_t sumac_read_batch_mask(const struct sumac_launch *launch,
                                            struct sumac_bin_form form, const uint32_t *positions) {
  SUMAC_IN_REGISTERS(launch)
  const struct sumac_bin_layout *layout = sumac_bin_layout_of(launch);
  if (form.is_plain || !launch->mask)
    return UINT32_MAX;
  int64_t offsets[SUMAC_LARGEST_BIN_BATCH];
  uint64_t flags[SUMAC_LARGEST_BIN_BATCH];
  sumac_follow_path(offsets, layout->paths + SUMAC_MASK, positions, form.batch, false);
  sumac_read_batch(flags, launch->mask, offsets, form.batch, layout->mask_size);
  uint32_t kept = 0;
  SUMAC_UNROLL
  for (int k = 0; k < form.batch; k++)
    kept |= (uint32_t)(flags[k] != 0) << k;
  return kept;
}

SUMAC_INLINE uint32_t sumac_keep_numbers(struct sumac_recipe recipe, struct sumac_bin_form form,
                                         const struct sumac_operands *operands, uint32_t kept) {
  SUMAC_IN_REGISTERS(operands)
  if (!recipe.skips_nan)
    return kept;
  SUMAC_UNROLL
  for (int i = 0; i < form.batch * form.factors * form.parts; i++) {
    const int k = i % form.batch, input = i / form.batch / form.parts;
    kept &=
        ~((uint32_t)sumac_bits_are_nan(operands[k].of[input][i / form.batch % form.parts]) << k);
  }
  return kept;
}

SUMAC_INLINE int64_t sumac_logical_index(const struct sumac_bin_layout *layout, uint32_t position) {
  return layout->origin.at[SUMAC_INDEX] + sumac_offset_on(layout->paths + SUMAC_INDEX, position);
}

#endif
