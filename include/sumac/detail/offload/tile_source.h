/* Template: how a tiled kernel reads and folds elements. A built-in operator's converts them, so it
 * serves every narrower type of its kind. */

SUMAC_INLINE const void *SUMAC_INSTANCE(op_arguments)(const struct sumac_launch *launch) {
  return (const char *)launch->arguments + SUMAC_INSTANCE(op_arguments_offset);
}

enum {
#ifdef SUMAC_ELEMENT_BITS
  /* Whether it is the kernel that 8- and 16-bit types usually run. */
  SUMAC_INSTANCE(reads_small) =
      SUMAC_ELEMENT_BITS == 32
          ? !SUMAC_ELEMENT_IS(SUMAC_COMPLEX)
          : SUMAC_ELEMENT_IS(SUMAC_INTEGER) && SUMAC_INSTANCE_HAS(SUMAC_SHAPE_COMPACT),
#else
  SUMAC_INSTANCE(reads_small) = 0,
#endif
  /* One of 64 bits folds those in a loop of their own, where most arithmetic takes 32. */
  SUMAC_INSTANCE(has_small_batches) = SUMAC_INSTANCE(reads_small) && sizeof(SUMAC_INPUT) == 8,
  SUMAC_INSTANCE(long_batch) = SUMAC_INSTANCE(has_small_batches) && SUMAC_OPERATOR(inputs) == 2
                                   ? 2 * SUMAC_INSTANCE(fold_batch)
                                   : SUMAC_INSTANCE(fold_batch)
};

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
#if SUMAC_INSTANCE_HAS(SUMAC_SHAPE_IN_DOUBLE)
    else if (type != SUMAC_NO_TYPE)
      points[k].operand[input] = (SUMAC_INPUT)sumac_read_real(sumac_near(near), type);
#elif defined(SUMAC_ELEMENT_BITS)
    else if (type != SUMAC_NO_TYPE)
      points[k].operand[input] = SUMAC_ELEMENT(read)(sumac_near(near), type);
#endif
    else
      points[k].operand[input] = *(const SUMAC_INPUT *)sumac_near(near);
  }
  (void)type;
}

#ifdef SUMAC_ELEMENT_BITS
/* Shows the compiler that an integer has only a word's bits. */
SUMAC_INLINE void SUMAC_INSTANCE(note_small)(SUMAC_INPUT *x) {
#if SUMAC_ELEMENT_IS(SUMAC_INTEGER) && SUMAC_ELEMENT_BITS == 64
  *x = (SUMAC_ELEMENT(word))sumac_opaque_word((int)*x);
#endif
  (void)x;
}

/* For an input whose numbers have `size` bytes, which is tested unless it `is_sure`. False if the
 * kernel reads no such type. An unsigned type runs its signed twin's kernels where the bits agree.
 */
SUMAC_INLINE bool SUMAC_INSTANCE(fetch_narrow)(SUMAC_POINT *points, SUMAC_INSTANCE(walker) walker,
                                               int input, int size, bool is_sure, int count,
                                               int valid) {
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
      !(is_sure || sumac_has_format(walker.formats, field, (uint32_t)size)))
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

#if SUMAC_INSTANCE_HAS(SUMAC_SHAPE_IN_DOUBLE)
/* False unless the input is of this constant type. */
SUMAC_INLINE bool SUMAC_INSTANCE(fetch_if)(sumac_type type, SUMAC_POINT *points,
                                           SUMAC_INSTANCE(walker) walker, int input, int count,
                                           int valid) {
  /* Else the compiler would jump through a table. */
  if (sumac_opaque_word(sumac_format_of(walker.formats, SUMAC_FORMAT_INPUTS + input)) != type)
    return false;
  SUMAC_INSTANCE(fetch_as)(type, points, input, walker.near[input], walker.step[input], count,
                           valid);
  return true;
}

SUMAC_INLINE void SUMAC_INSTANCE(fetch_any_real)(SUMAC_POINT *points, SUMAC_INSTANCE(walker) walker,
                                                 int input, int count, int valid) {
#define SUMAC_FETCH_(TYPE)                                                                         \
  SUMAC_INSTANCE(fetch_if)(SUMAC_##TYPE, points, SUMAC_VALUE(walker), input, count, valid)
  if (!(SUMAC_FETCH_(F32) || SUMAC_FETCH_(NO_TYPE) || SUMAC_FETCH_(F16) || SUMAC_FETCH_(BF16) ||
        SUMAC_FETCH_(U8) || SUMAC_FETCH_(I8) || SUMAC_FETCH_(U16) || SUMAC_FETCH_(I16) ||
        SUMAC_FETCH_(I32) || SUMAC_FETCH_(U32) || SUMAC_FETCH_(I64)))
    SUMAC_INSTANCE(fetch_as)(SUMAC_U64, points, input, walker.near[input], walker.step[input],
                             count, valid);
#undef SUMAC_FETCH_
}
#endif

/* The first `valid` of `count` points, whose inputs are known to have these widths. */
SUMAC_INLINE void SUMAC_INSTANCE(fetch)(SUMAC_POINT *points, SUMAC_INSTANCE(walker) walker,
                                        enum sumac_widths widths, int count, int valid) {
  SUMAC_UNROLL
  for (int input = 0; input < SUMAC_OPERATOR(inputs); input++) {
#if SUMAC_INSTANCE_HAS(SUMAC_SHAPE_IN_DOUBLE)
    SUMAC_INSTANCE(fetch_any_real)(points, SUMAC_VALUE(walker), input, count, valid);
#else
#ifdef SUMAC_ELEMENT_BITS
    if (widths != SUMAC_ONLY_WIDE &&
        (SUMAC_INSTANCE(fetch_narrow)(points, SUMAC_VALUE(walker), input, 1, false, count, valid) ||
         SUMAC_INSTANCE(fetch_narrow)(points, SUMAC_VALUE(walker), input, 2,
                                      widths == SUMAC_ONLY_SMALL, count, valid))) {
      SUMAC_UNROLL
      for (int k = 0; widths == SUMAC_ONLY_SMALL && k < count; k++)
        SUMAC_INSTANCE(note_small)(&points[k].operand[input]);
      continue;
    }
    if (SUMAC_INSTANCE(fetch_narrow)(points, SUMAC_VALUE(walker), input, 4, false, count, valid))
      continue;
#endif
    SUMAC_INSTANCE(fetch_as)(SUMAC_NO_TYPE, points, input, walker.near[input], walker.step[input],
                             count, valid);
#endif
  }
  (void)widths;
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

/* A sum of floats that is scanned takes its terms `in_turn`, as its results do. */
SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_INSTANCE(fold_points)(SUMAC_ACCUMULATOR all,
                                                           const struct sumac_launch *launch,
                                                           const SUMAC_POINT *points,
                                                           struct sumac_batch batch, bool in_turn) {
  SUMAC_IN_REGISTERS(points)
  const void *arguments = SUMAC_INSTANCE(op_arguments)(launch);
  if (!in_turn)
    return SUMAC_OPERATOR(append)(SUMAC_VALUE(all), points, batch, arguments);
  SUMAC_UNROLL
  for (int k = 0; k < batch.count; k++)
    if (sumac_batch_keeps(batch, k))
      all = SUMAC_OPERATOR(combine)(
          SUMAC_VALUE(all), SUMAC_OPERATOR(lift_point)(SUMAC_VALUE(points[k]),
                                                       sumac_batch_index(batch, k), arguments));
  return all;
}

/* Appends `count` elements in short batches, which waste the least. */
SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_INSTANCE(fold_few)(SUMAC_ACCUMULATOR all,
                                                        const struct sumac_launch *launch,
                                                        SUMAC_INSTANCE(walker) walker, int count,
                                                        bool in_turn) {
  enum { BATCH = SUMAC_INSTANCE(line_batch) };
  SUMAC_ROLLED
  for (; count > 0; count -= BATCH) {
    SUMAC_POINT points[BATCH];
    const int valid = count < BATCH ? count : BATCH;
    SUMAC_INSTANCE(fetch)(points, SUMAC_VALUE(walker), SUMAC_ANY_WIDTHS, BATCH, valid);
    const struct sumac_batch batch = {
        BATCH, SUMAC_INSTANCE(find_kept)(SUMAC_VALUE(walker), BATCH, valid, points), 1,
        walker.index, walker.index_step};
    all = SUMAC_INSTANCE(fold_points)(SUMAC_VALUE(all), launch, points, batch, in_turn);
    walker = SUMAC_INSTANCE(walk_on)(SUMAC_VALUE(walker), BATCH);
  }
  return all;
}

/* Appends the whole batches of `size` among `count` elements, none of which is left out. */
SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_INSTANCE(fold_batches)(SUMAC_ACCUMULATOR all,
                                                            const struct sumac_launch *launch,
                                                            SUMAC_INSTANCE(walker) walker,
                                                            enum sumac_widths widths, int count,
                                                            int size, bool in_turn) {
  SUMAC_ROLLED
  for (; count >= size; count -= size) {
    SUMAC_POINT points[SUMAC_INSTANCE(long_batch)];
    SUMAC_INSTANCE(fetch)(points, SUMAC_VALUE(walker), widths, size, size);
    const struct sumac_batch batch = {size, sumac_first_bits(size), 1, walker.index,
                                      walker.index_step};
    all = SUMAC_INSTANCE(fold_points)(SUMAC_VALUE(all), launch, points, batch, in_turn);
    walker = SUMAC_INSTANCE(walk_on)(SUMAC_VALUE(walker), size);
  }
  return all;
}

/* The same for any number. Long batches in which every element counts take the fewest instructions.
 * A scan moves so many bytes besides that only small inputs are worth the code. */
SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_INSTANCE(fold_walk)(SUMAC_ACCUMULATOR all,
                                                         const struct sumac_launch *launch,
                                                         SUMAC_INSTANCE(walker) walker, int count,
                                                         bool scans) {
  enum { BATCH = SUMAC_INSTANCE(fold_batch), SMALL_BATCH = SUMAC_INSTANCE(long_batch) };
  const bool in_turn = scans && SUMAC_OPERATOR(adds_floats) != 0;
  const bool has_small = scans ? SUMAC_INSTANCE(reads_small) : SUMAC_INSTANCE(has_small_batches);
  const enum sumac_widths widths = sumac_widths_of(walker.formats, SUMAC_OPERATOR(inputs));
  const bool keeps_all = count > 0 && sumac_keeps_all(walker.formats);
  int done = 0;
  if (keeps_all && has_small && widths == SUMAC_ONLY_SMALL) {
    done = count & -SMALL_BATCH;
    all = SUMAC_INSTANCE(fold_batches)(SUMAC_VALUE(all), launch, SUMAC_VALUE(walker),
                                       SUMAC_ONLY_SMALL, count, SMALL_BATCH, in_turn);
  } else if (keeps_all && !scans && (int)BATCH > SUMAC_INSTANCE(line_batch) &&
             (widths == SUMAC_ONLY_WIDE || !has_small)) {
    done = count & -BATCH;
    all = SUMAC_INSTANCE(fold_batches)(SUMAC_VALUE(all), launch, SUMAC_VALUE(walker),
                                       has_small ? SUMAC_ONLY_WIDE : SUMAC_ANY_WIDTHS, count, BATCH,
                                       in_turn);
  }
  return SUMAC_INSTANCE(fold_few)(SUMAC_VALUE(all), launch,
                                  SUMAC_INSTANCE(walk_on)(SUMAC_VALUE(walker), done), count - done,
                                  in_turn);
}

/* Member 0 gets the accumulators of `members` threads that lie `apart` apart. The whole team calls
 * it, and a barrier comes between two calls. Neither is needed if they are `aligned` in a warp. */
SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_INSTANCE(join_members)(SUMAC_ACCUMULATOR all, int member,
                                                            int members, int apart, bool aligned) {
  SUMAC_ACCUMULATOR *own = (SUMAC_ACCUMULATOR *)sumac_tile_slots() + sumac_thread_anew();
  SUMAC_ROLLED
  while (members > 1) {
    const int staying = (members + 1) / 2;
    SUMAC_ACCUMULATOR theirs = all;
    if (aligned && members <= sumac_warp_size()) {
      if (member >= sumac_warp_size())
        break;
      sumac_shuffle_by(sumac_all_lanes(), &theirs, &theirs, sizeof theirs, SUMAC_ROUTE_XOR,
                       staying);
    } else {
      if (member >= staying && member < members)
        *own = all;
      sumac_team_barrier();
      if (member + staying < members)
        theirs = own[staying * apart];
    }
    if (member + staying < members)
      all = SUMAC_OPERATOR(combine)(SUMAC_VALUE(all), SUMAC_VALUE(theirs));
    members = staying;
  }
  return all;
}
