/* Template: how a tiled kernel reads and folds elements. A built-in operator's converts them, so it
 * serves every narrower type of its kind. */

SUMAC_INLINE const void *SUMAC_INSTANCE(op_arguments)(const struct sumac_launch *launch) {
  return (const char *)launch->arguments + SUMAC_INSTANCE(op_arguments_offset);
}

/* Elements of a tile that lie evenly apart. */
typedef struct {
  int near[SUMAC_MASK + 1], step[SUMAC_MASK + 1];
  int64_t index, index_step;
  uint32_t formats;
} SUMAC_INSTANCE(walker);

/* With a constant type, the conversion is an instruction or none. An address that steps on takes
 * fewer registers than the multiples of the step that the compiler would keep. */
SUMAC_INLINE void SUMAC_INSTANCE(fetch_as)(sumac_type type, SUMAC_POINT *points, int input,
                                           int near, int step, int count, int valid) {
  SUMAC_IN_REGISTERS(points)
  SUMAC_UNROLL
  for (int k = 0; k < count; k++, near = sumac_opaque_word(near + step)) {
    if (k > 0 && k >= valid)
      __builtin_memset(&points[k].operand[input], 0, sizeof(SUMAC_INPUT));
#ifdef SUMAC_ELEMENT_BITS
    else if (type != SUMAC_NO_TYPE)
      points[k].operand[input] = SUMAC_ELEMENT(read)(sumac_near(near), type);
#endif
    else
      points[k].operand[input] = *(const SUMAC_INPUT *)sumac_near(near);
  }
  (void)type;
}

#ifdef SUMAC_ELEMENT_BITS
/* For an input whose numbers have `size` bytes. False if the kernel reads no such type. An unsigned
 * type runs its signed twin's kernels where the bits agree. */
SUMAC_INLINE bool SUMAC_INSTANCE(fetch_narrow)(SUMAC_POINT *points, SUMAC_INSTANCE(walker) walker,
                                               int input, int size, int count, int valid) {
  const int field = SUMAC_FORMAT_INPUTS + input;
  const int log = __builtin_ctz((unsigned)size);
  const sumac_type usual = SUMAC_ELEMENT_IS(SUMAC_INTEGER) ? SUMAC_U8 + log
                           : size == 2                     ? SUMAC_F16
                                                           : SUMAC_F32;
  const sumac_type other = SUMAC_ELEMENT_IS(SUMAC_SIGNED) ? SUMAC_I8 + log
                           : usual == SUMAC_F16           ? SUMAC_BF16
                                                          : SUMAC_NO_TYPE;
  const int least = SUMAC_ELEMENT_IS(SUMAC_INTEGER) ? 1 : SUMAC_ELEMENT_IS(SUMAC_FLOAT) ? 2 : 4;
  if (size < least || 8 * size >= SUMAC_ELEMENT_BITS || SUMAC_OPERATOR(estimates) != 0 ||
      !sumac_has_format(walker.formats, field, (uint32_t)size))
    return false;
  if (other != SUMAC_NO_TYPE && sumac_has_format(walker.formats, field, SUMAC_FORMAT_OTHER_KIND))
    SUMAC_INSTANCE(fetch_as)(other, points, input, walker.near[input], walker.step[input], count,
                             valid);
  else
    SUMAC_INSTANCE(fetch_as)(usual, points, input, walker.near[input], walker.step[input], count,
                             valid);
  return true;
}
#endif

/* The first `valid` of `count` points. */
SUMAC_INLINE void SUMAC_INSTANCE(fetch)(SUMAC_POINT *points, SUMAC_INSTANCE(walker) walker,
                                        int count, int valid) {
  SUMAC_UNROLL
  for (int input = 0; input < SUMAC_OPERATOR(inputs); input++) {
#ifdef SUMAC_ELEMENT_BITS
    if (SUMAC_INSTANCE(fetch_narrow)(points, SUMAC_VALUE(walker), input, 1, count, valid) ||
        SUMAC_INSTANCE(fetch_narrow)(points, SUMAC_VALUE(walker), input, 2, count, valid) ||
        SUMAC_INSTANCE(fetch_narrow)(points, SUMAC_VALUE(walker), input, 4, count, valid))
      continue;
#endif
    SUMAC_INSTANCE(fetch_as)(SUMAC_NO_TYPE, points, input, walker.near[input], walker.step[input],
                             count, valid);
  }
}

/* From a spot along the first reduced axis, taking one element in every `stride`. */
SUMAC_INLINE SUMAC_INSTANCE(walker)
    SUMAC_INSTANCE(begin_walk)(struct sumac_spot_in_tile spot, int axis, int stride) {
  SUMAC_INSTANCE(walker) walker;
  SUMAC_UNROLL
  for (int port = 0; port <= SUMAC_MASK; port++) {
    walker.near[port] = spot.near[port];
    walker.step[port] = sumac_tiling()->axes[axis].near[port] * stride;
  }
  walker.formats = sumac_tiling()->formats;
  walker.index = spot.index;
  walker.index_step = sumac_tiling()->axes[axis].step.at[SUMAC_INDEX] * stride;
  return walker;
}

SUMAC_INLINE SUMAC_INSTANCE(walker)
    SUMAC_INSTANCE(walk_on)(SUMAC_INSTANCE(walker) walker, int count) {
  SUMAC_UNROLL
  for (int port = 0; port <= SUMAC_MASK; port++)
    walker.near[port] += walker.step[port] * count;
  walker.index += walker.index_step * count;
  return walker;
}

/* A bit for each of the points that counts. */
SUMAC_INLINE uint32_t SUMAC_INSTANCE(find_kept)(SUMAC_INSTANCE(walker) walker, int count, int valid,
                                                const SUMAC_POINT *points) {
  SUMAC_IN_REGISTERS(points)
  if (sumac_keeps_all(walker.formats))
    return sumac_first_bits(valid);
  const int mask_bytes = sumac_format_of(walker.formats, SUMAC_FORMAT_MASK_BYTES);
  uint32_t kept = mask_bytes ? sumac_read_flags(walker.near[SUMAC_MASK], walker.step[SUMAC_MASK],
                                                mask_bytes, count, valid)
                             : sumac_first_bits(valid);
  if (sumac_has_nan(SUMAC_OPERATOR(type)) &&
      sumac_has_format(walker.formats, SUMAC_FORMAT_FLAGS, SUMAC_FORMAT_SKIPS_NAN)) {
    SUMAC_UNROLL
    for (int k = 0; k < count; k++) {
      SUMAC_UNROLL
      for (int input = 0; input < SUMAC_OPERATOR(inputs); input++)
        kept &= ~((uint32_t)sumac_is_nan(&points[k].operand[input], SUMAC_OPERATOR(type)) << k);
    }
  }
  return kept;
}

/* Appends `count` elements in short batches, which waste the least. */
SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_INSTANCE(fold_few)(SUMAC_ACCUMULATOR all,
                                                        const struct sumac_launch *launch,
                                                        SUMAC_INSTANCE(walker) walker, int count) {
  enum { BATCH = SUMAC_INSTANCE(line_batch) };
  SUMAC_ROLLED
  for (; count > 0; count -= BATCH) {
    SUMAC_POINT points[BATCH];
    const int valid = count < BATCH ? count : BATCH;
    SUMAC_INSTANCE(fetch)(points, SUMAC_VALUE(walker), BATCH, valid);
    const struct sumac_batch batch = {
        BATCH, SUMAC_INSTANCE(find_kept)(SUMAC_VALUE(walker), BATCH, valid, points), 1,
        walker.index, walker.index_step};
    all = SUMAC_OPERATOR(append)(SUMAC_VALUE(all), points, batch,
                                 SUMAC_INSTANCE(op_arguments)(launch));
    walker = SUMAC_INSTANCE(walk_on)(SUMAC_VALUE(walker), BATCH);
  }
  return all;
}

/* The same for any number. Long batches in which every element counts take the fewest instructions.
 */
SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_INSTANCE(fold_walk)(SUMAC_ACCUMULATOR all,
                                                         const struct sumac_launch *launch,
                                                         SUMAC_INSTANCE(walker) walker, int count) {
  enum { BATCH = SUMAC_INSTANCE(fold_batch) };
  const bool in_batches =
      (int)BATCH > SUMAC_INSTANCE(line_batch) && sumac_keeps_all(walker.formats);
  SUMAC_ROLLED
  for (; in_batches && count >= BATCH; count -= BATCH) {
    SUMAC_POINT points[BATCH];
    SUMAC_INSTANCE(fetch)(points, SUMAC_VALUE(walker), BATCH, BATCH);
    const struct sumac_batch batch = {BATCH, sumac_first_bits(BATCH), 1, walker.index,
                                      walker.index_step};
    all = SUMAC_OPERATOR(append)(SUMAC_VALUE(all), points, batch,
                                 SUMAC_INSTANCE(op_arguments)(launch));
    walker = SUMAC_INSTANCE(walk_on)(SUMAC_VALUE(walker), BATCH);
  }
  return SUMAC_INSTANCE(fold_few)(SUMAC_VALUE(all), launch, SUMAC_VALUE(walker), count);
}

/* Member 0 gets the accumulators of `members` threads that lie `apart` apart. The whole team calls
 * it, and a barrier comes between two calls. */
SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_INSTANCE(join_members)(SUMAC_ACCUMULATOR all, int member,
                                                            int members, int apart) {
  SUMAC_ACCUMULATOR *own = (SUMAC_ACCUMULATOR *)sumac_tile_slots() + sumac_thread_anew();
  SUMAC_ROLLED
  while (members > 1) {
    const int staying = (members + 1) / 2;
    if (member >= staying && member < members)
      *own = all;
    sumac_team_barrier();
    if (member + staying < members)
      all = SUMAC_OPERATOR(combine)(SUMAC_VALUE(all), SUMAC_VALUE(own[staying * apart]));
    members = staying;
  }
  return all;
}
