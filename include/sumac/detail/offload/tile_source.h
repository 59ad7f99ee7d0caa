/* Template: how a tiled kernel reads elements and writes results. A built-in operator's converts
 * both, so it serves every narrower type of its kind and every type of output. */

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

/* The first `valid` of `count` points. */
SUMAC_INLINE void SUMAC_INSTANCE(fetch)(SUMAC_POINT *points, SUMAC_INSTANCE(walker) walker,
                                        int count, int valid) {
  SUMAC_UNROLL
  for (int input = 0; input < SUMAC_OPERATOR(inputs); input++) {
    const int near = walker.near[input], step = walker.step[input];
#ifdef SUMAC_ELEMENT_BITS
    const int type = sumac_format_of(walker.formats, SUMAC_FORMAT_TYPES + input);
#define SUMAC_FROM(TYPE, kinds, bits)                                                              \
  if (SUMAC_ELEMENT_IS(kinds) && SUMAC_ELEMENT_BITS > (bits) && type == (TYPE)) {                  \
    SUMAC_INSTANCE(fetch_as)(TYPE, points, input, near, step, count, valid);                       \
    continue;                                                                                      \
  }
    if (SUMAC_OPERATOR(estimates) == 0 && type != SUMAC_NO_TYPE) {
      /* An unsigned type runs its signed twin's kernels where the bits agree. */
      SUMAC_FROM(SUMAC_I8, SUMAC_SIGNED, 8)
      SUMAC_FROM(SUMAC_U8, SUMAC_INTEGER, 8)
      SUMAC_FROM(SUMAC_I16, SUMAC_SIGNED, 16)
      SUMAC_FROM(SUMAC_U16, SUMAC_INTEGER, 16)
      SUMAC_FROM(SUMAC_I32, SUMAC_SIGNED, 32)
      SUMAC_FROM(SUMAC_U32, SUMAC_INTEGER, 32)
      SUMAC_FROM(SUMAC_F16, SUMAC_FLOAT, 16)
      SUMAC_FROM(SUMAC_BF16, SUMAC_FLOAT, 16)
      SUMAC_FROM(SUMAC_F32, SUMAC_FLOAT, 32)
      SUMAC_FROM(SUMAC_CF32, SUMAC_COMPLEX, 32)
    }
#undef SUMAC_FROM
#endif
    SUMAC_INSTANCE(fetch_as)(SUMAC_NO_TYPE, points, input, near, step, count, valid);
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

/* Gives a bit for each element that counts. */
SUMAC_INLINE uint32_t SUMAC_INSTANCE(fetch_some)(SUMAC_INSTANCE(walker) walker, int count,
                                                 int valid, SUMAC_POINT *points) {
  SUMAC_IN_REGISTERS(points)
  SUMAC_INSTANCE(fetch)(points, SUMAC_VALUE(walker), count, valid);
  const int mask_bytes = sumac_format_of(walker.formats, SUMAC_FORMAT_MASK_BYTES);
  uint32_t kept = mask_bytes ? sumac_read_flags(walker.near[SUMAC_MASK], walker.step[SUMAC_MASK],
                                                mask_bytes, count, valid)
                             : sumac_first_bits(valid);
  if (sumac_has_nan(SUMAC_OPERATOR(type)) &&
      sumac_format_of(walker.formats, SUMAC_FORMAT_SKIPS_NAN)) {
    SUMAC_UNROLL
    for (int k = 0; k < count; k++) {
      SUMAC_UNROLL
      for (int input = 0; input < SUMAC_OPERATOR(inputs); input++)
        kept &= ~((uint32_t)sumac_is_nan(&points[k].operand[input], SUMAC_OPERATOR(type)) << k);
    }
  }
  return kept;
}

/* Appends `count` elements. Whole batches in which every element counts take the fewest
 * instructions, and short ones waste the least. */
SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_INSTANCE(fold_walk)(SUMAC_ACCUMULATOR all,
                                                         const struct sumac_launch *launch,
                                                         SUMAC_INSTANCE(walker) walker, int count) {
  SUMAC_IN_REGISTERS(launch)
  enum { WHOLE = SUMAC_INSTANCE(fold_batch), SHORT = WHOLE < 4 ? WHOLE : 4 };
  const bool is_filtered = sumac_format_of(walker.formats, SUMAC_FORMAT_MASK_BYTES) ||
                           sumac_format_of(walker.formats, SUMAC_FORMAT_SKIPS_NAN);
  SUMAC_ROLLED
  for (; (int)WHOLE > SHORT && !is_filtered && count >= WHOLE; count -= WHOLE) {
    SUMAC_POINT points[WHOLE];
    SUMAC_INSTANCE(fetch)(points, SUMAC_VALUE(walker), WHOLE, WHOLE);
    const struct sumac_batch batch = {WHOLE, sumac_first_bits(WHOLE), 1, walker.index,
                                      walker.index_step};
    all = SUMAC_OPERATOR(append)(SUMAC_VALUE(all), points, batch,
                                 SUMAC_INSTANCE(op_arguments)(launch));
    walker = SUMAC_INSTANCE(walk_on)(SUMAC_VALUE(walker), WHOLE);
  }
  SUMAC_ROLLED
  for (; count > 0; count -= SHORT) {
    SUMAC_POINT points[SHORT];
    const uint32_t kept = SUMAC_INSTANCE(fetch_some)(SUMAC_VALUE(walker), SHORT,
                                                     count < SHORT ? count : SHORT, points);
    const struct sumac_batch batch = {SHORT, kept, 1, walker.index, walker.index_step};
    all = SUMAC_OPERATOR(append)(SUMAC_VALUE(all), points, batch,
                                 SUMAC_INSTANCE(op_arguments)(launch));
    walker = SUMAC_INSTANCE(walk_on)(SUMAC_VALUE(walker), SHORT);
  }
  return all;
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

/* Writes the first `valid` of `count` results, `step` bytes apart, as the output's elements. */
SUMAC_INLINE void SUMAC_INSTANCE(store)(char *to, int step, const SUMAC_RESULT *results, int count,
                                        int valid, uint32_t formats) {
  SUMAC_IN_REGISTERS(results)
  (void)formats;
#ifdef SUMAC_ELEMENT_BITS
  const int way = sumac_format_of(formats, SUMAC_FORMAT_STORE_WAY);
  const struct sumac_tile_store *store = &sumac_tiling()->store;
  if (way == SUMAC_STORE_NUMBER && SUMAC_IS_INTEGER(*results)) {
    const int size = store->conversion.to_size;
    uint64_t bits[SUMAC_MOST_STORED] = {0};
    SUMAC_UNROLL
    for (int k = 0; k < count; k++) {
      __builtin_memcpy(&bits[k], &results[k], sizeof *results < 8 ? sizeof *results : 8);
      bits[k] =
          sumac_clamp_integer(bits[k], sizeof *results, store->bias, store->least, store->most);
    }
    sumac_write_integers(to, step, bits, size, count, valid);
    return;
  }
  if (way == SUMAC_STORE_NUMBER && SUMAC_IS_REAL(*results)) {
    SUMAC_UNROLL
    for (sumac_type type = SUMAC_F16; type <= SUMAC_F64; type++) {
      if (type != store->conversion.fields[0].to_type)
        continue;
      SUMAC_UNROLL
      for (int k = 0; k < count; k++)
        if (k < valid)
          sumac_write_real(
              to + k * step, type,
              sumac_read_real(&results[k], sizeof *results == 4 ? SUMAC_F32 : SUMAC_F64));
      break;
    }
    return;
  }
  if (SUMAC_OPERATOR(uses_index) != 0 && way == SUMAC_STORE_INDEX) {
    SUMAC_UNROLL
    for (int k = 0; k < count; k++)
      if (k < valid)
        *(uint64_t *)(to + k * step) = sumac_read_bits(&results[k], 0, 8);
    return;
  }
  /* Not a call: with one here, a kernel needs half as many registers again. */
  if (!SUMAC_IS_INTEGER(*results) && !SUMAC_IS_REAL(*results) && way != SUMAC_STORE_AS_IT_IS) {
    SUMAC_RESULT copies[sizeof *results <= 8 ? SUMAC_MOST_STORED : SUMAC_MOST_STORED / 2];
    SUMAC_UNROLL
    for (int k = 0; k < count; k++)
      copies[k] = results[k];
    SUMAC_ROLLED
    for (int k = 0; k < valid; k++)
      sumac_convert_fields(to + k * step, &copies[k], &store->conversion);
    return;
  }
#endif
  SUMAC_UNROLL
  for (int k = 0; k < count; k++)
    if (k < valid)
      *(SUMAC_RESULT *)(to + k * step) = results[k];
}

/* As SUMAC_INSTANCE(answer)(), with the output's conversion. */
SUMAC_INLINE void SUMAC_INSTANCE(deliver_tiled)(const struct sumac_launch *launch, int64_t offset,
                                                int64_t initial, SUMAC_ACCUMULATOR all) {
  SUMAC_IN_REGISTERS(launch)
  const bool is_tagged = launch->flags & SUMAC_LAUNCH_TAGGED;
  if (launch->initial)
    all = SUMAC_OPERATOR(combine)(SUMAC_INSTANCE(initial_at)(launch, initial), SUMAC_VALUE(all));
  if (launch->flags & SUMAC_LAUNCH_RAW) {
    const SUMAC_ACCUMULATOR whole = all;
    if (is_tagged)
      sumac_send_tagged(launch, &whole, sizeof whole);
    else
      ((SUMAC_ACCUMULATOR *)launch->out)[offset] = all;
    return;
  }
  const SUMAC_RESULT result =
      SUMAC_OPERATOR(conclude)(SUMAC_VALUE(all), SUMAC_INSTANCE(op_arguments)(launch));
  if (SUMAC_OPERATOR(estimates) != 0 && sumac_is_nan(&result, SUMAC_F64))
    *launch->doubts = launch->check;
  if (is_tagged)
    sumac_send_tagged(launch, &result, sizeof result);
  else
    SUMAC_INSTANCE(store)((char *)launch->out + offset * sumac_tiling()->store.conversion.to_size,
                          0, &result, 1, 1, sumac_tiling()->formats);
}
