/* Template: how a tiled kernel writes results. A built-in operator's converts them to any type. */

/* Results that go to memory or to the tile, `step` bytes apart: the first `valid` of `count`. */
typedef struct {
  char *to;
  int step, count, valid;
  uint32_t formats;
} SUMAC_INSTANCE(outlet);

#ifdef SUMAC_ELEMENT_BITS
/* The numbers that a result ends in, and the bytes before them. */
enum {
  SUMAC_INSTANCE(gives_struct) =
      !SUMAC_IS_INTEGER(*(SUMAC_RESULT *)0) && !SUMAC_IS_REAL(*(SUMAC_RESULT *)0),
  SUMAC_INSTANCE(ends_in_integers) = SUMAC_INSTANCE(gives_struct)
                                         ? SUMAC_ELEMENT_IS(SUMAC_INTEGER) != 0
                                         : SUMAC_IS_INTEGER(*(SUMAC_RESULT *)0),
  SUMAC_INSTANCE(ends) = SUMAC_INSTANCE(gives_struct) && !SUMAC_OPERATOR(uses_index) ? 2 : 1,
  SUMAC_INSTANCE(end_bytes) =
      SUMAC_INSTANCE(gives_struct) ? SUMAC_ELEMENT_BITS / 8 : (int)sizeof(SUMAC_RESULT),
  SUMAC_INSTANCE(front_bytes) =
      SUMAC_OPERATOR(uses_index)
          ? (int)sizeof(int64_t)
          : (int)sizeof(SUMAC_RESULT) - SUMAC_INSTANCE(ends) * SUMAC_INSTANCE(end_bytes),
  /* Statistics in double stand in for a narrower float's, whose mean and variance are floats. */
  SUMAC_INSTANCE(narrows_front) =
      SUMAC_INSTANCE_HAS(SUMAC_SHAPE_IN_DOUBLE) && SUMAC_INSTANCE(front_bytes) > 0,
  SUMAC_INSTANCE(gives_complex) = SUMAC_INSTANCE(ends) == 2 && SUMAC_ELEMENT_IS(SUMAC_COMPLEX) != 0,
  /* A range of floats stands in for a minimum or maximum that skips NaNs. */
  SUMAC_INSTANCE(has_spare_end) = SUMAC_INSTANCE(ends) == 2 && SUMAC_INSTANCE(front_bytes) == 0 &&
                                  SUMAC_ELEMENT_IS(SUMAC_FLOAT) != 0
};

/* The bits of those numbers, for each result. */
typedef struct {
  uint64_t at[SUMAC_MOST_STORED][SUMAC_INSTANCE(ends)];
} SUMAC_INSTANCE(numbers);

/* False unless the output's numbers have this constant size. A struct's are never widened. */
SUMAC_INLINE bool SUMAC_INSTANCE(store_sized)(SUMAC_INSTANCE(outlet) outlet,
                                              const SUMAC_INSTANCE(numbers) * numbers, int size) {
  SUMAC_IN_REGISTERS(numbers)
  const int least = SUMAC_INSTANCE(ends_in_integers) ? 1 : SUMAC_INSTANCE(gives_complex) ? 4 : 2;
  const int most = SUMAC_INSTANCE(gives_struct) ? SUMAC_INSTANCE(end_bytes) : 8;
  if (size < least ||
      (size < most && !sumac_has_format(outlet.formats, SUMAC_FORMAT_STORE_BYTES, (uint32_t)size)))
    return false;
  const bool is_bf16 =
      sumac_has_format(outlet.formats, SUMAC_FORMAT_FLAGS, SUMAC_FORMAT_OTHER_KIND);
  const bool takes_both =
      !SUMAC_INSTANCE(has_spare_end) ||
      sumac_format_of(outlet.formats, SUMAC_FORMAT_STORE_WAY) == SUMAC_STORE_NUMBERS;
  const int front = SUMAC_INSTANCE(narrows_front) && size < 8
                        ? (int)offsetof(sumac_statistics_f32, min)
                        : SUMAC_INSTANCE(front_bytes);
  /* Else the compiler merges the sizes again, and tests them for each result. */
  const int step = sumac_opaque_word(outlet.step);
  SUMAC_UNROLL
  for (int i = 0; i < outlet.count * SUMAC_INSTANCE(ends); i++) {
    const int k = i / SUMAC_INSTANCE(ends), end = i % SUMAC_INSTANCE(ends);
    char *to = outlet.to + k * step + front + end * size;
    if ((k > 0 && k >= outlet.valid) || (end > 0 && !takes_both))
      continue;
    if (SUMAC_INSTANCE(ends_in_integers))
      sumac_write_integer(to, size, numbers->at[k][end]);
    else
      sumac_write_real(to,
                       size == 8   ? SUMAC_F64
                       : size == 4 ? SUMAC_F32
                       : is_bf16   ? SUMAC_BF16
                                   : SUMAC_F16,
                       sumac_real_of_bits(numbers->at[k][end], SUMAC_INSTANCE(end_bytes)));
  }
  return true;
}

SUMAC_INLINE void SUMAC_INSTANCE(store_front)(char *to, uint32_t formats,
                                              const SUMAC_RESULT *result) {
  SUMAC_IN_REGISTERS(result)
  if (!SUMAC_INSTANCE(narrows_front) || sumac_has_format(formats, SUMAC_FORMAT_STORE_BYTES, 8)) {
    __builtin_memcpy(__builtin_assume_aligned(to, 8), result, SUMAC_INSTANCE(front_bytes));
    return;
  }
  sumac_statistics_f64 wide;
  sumac_statistics_f32 *narrow = (sumac_statistics_f32 *)to;
  __builtin_memcpy(&wide, result, SUMAC_INSTANCE(front_bytes));
  narrow->count = wide.count;
  narrow->mean = (float)wide.mean;
  narrow->variance = (float)wide.variance;
}

SUMAC_INLINE void SUMAC_INSTANCE(store_numbers)(SUMAC_INSTANCE(outlet) outlet,
                                                const SUMAC_RESULT *results) {
  SUMAC_IN_REGISTERS(results)
  enum { ENDS = SUMAC_INSTANCE(ends), SIZE = SUMAC_INSTANCE(end_bytes) };
  const struct sumac_tile_store *store = &sumac_tiling()->store;
  SUMAC_INSTANCE(numbers) numbers = {{{0}}};
  SUMAC_UNROLL
  for (int i = 0; i < outlet.count * ENDS; i++)
    __builtin_memcpy(
        &numbers.at[i / ENDS][i % ENDS],
        (const char *)&results[i / ENDS] + SUMAC_INSTANCE(front_bytes) + i % ENDS * SIZE, SIZE);
  if (SUMAC_INSTANCE(ends_in_integers) &&
      sumac_has_format(outlet.formats, SUMAC_FORMAT_FLAGS, SUMAC_FORMAT_OTHER_KIND)) {
    SUMAC_UNROLL
    for (int i = 0; i < outlet.count * ENDS; i++)
      numbers.at[i / ENDS][i % ENDS] = sumac_clamp_integer(numbers.at[i / ENDS][i % ENDS], SIZE,
                                                           store->bias, store->least, store->most);
  }
  SUMAC_UNROLL
  for (int k = 0;
       SUMAC_INSTANCE(gives_struct) && SUMAC_ELEMENT_IS(SUMAC_FLOAT) != 0 && k < outlet.count;
       k++) {
    uint64_t *own = numbers.at[k];
    int64_t index;
    __builtin_memcpy(&index, &results[k], sizeof *results < 8 ? sizeof *results : 8);
    const bool is_empty =
        ENDS == 1 ? index < 0
                  : sumac_real_of_bits(own[ENDS - 1], SIZE) < sumac_real_of_bits(own[0], SIZE);
    if (is_empty && sumac_has_format(outlet.formats, SUMAC_FORMAT_FLAGS, SUMAC_FORMAT_FILLS_NAN))
      own[0] = own[ENDS - 1] = sumac_bits_of_nan(SIZE);
    if (SUMAC_INSTANCE(has_spare_end) &&
        sumac_format_of(outlet.formats, SUMAC_FORMAT_STORE_WAY) == SUMAC_STORE_MAXIMUM)
      own[0] = own[ENDS - 1];
  }
  (void)(SUMAC_INSTANCE(store_sized)(SUMAC_VALUE(outlet), &numbers, 1) ||
         SUMAC_INSTANCE(store_sized)(SUMAC_VALUE(outlet), &numbers, 2) ||
         SUMAC_INSTANCE(store_sized)(SUMAC_VALUE(outlet), &numbers, 4) ||
         SUMAC_INSTANCE(store_sized)(SUMAC_VALUE(outlet), &numbers, 8));
}
#endif

SUMAC_INLINE void SUMAC_INSTANCE(store)(SUMAC_INSTANCE(outlet) outlet,
                                        const SUMAC_RESULT *results) {
  SUMAC_IN_REGISTERS(results)
#ifdef SUMAC_ELEMENT_BITS
  const int way = sumac_format_of(outlet.formats, SUMAC_FORMAT_STORE_WAY);
  if (way != SUMAC_STORE_AS_IT_IS) {
    SUMAC_UNROLL
    for (int k = 0; SUMAC_INSTANCE(front_bytes) > 0 && k < outlet.count; k++)
      if (k == 0 || k < outlet.valid)
        SUMAC_INSTANCE(store_front)(outlet.to + k * outlet.step, outlet.formats, &results[k]);
    if (SUMAC_OPERATOR(uses_index) == 0 || way != SUMAC_STORE_INDEX)
      SUMAC_INSTANCE(store_numbers)(SUMAC_VALUE(outlet), results);
    return;
  }
#endif
  SUMAC_UNROLL
  for (int k = 0; k < outlet.count; k++)
    if (k == 0 || k < outlet.valid)
      *(SUMAC_RESULT *)(outlet.to + k * outlet.step) = results[k];
}

SUMAC_INLINE SUMAC_RESULT SUMAC_INSTANCE(result_of)(const struct sumac_launch *launch,
                                                    SUMAC_ACCUMULATOR all) {
  SUMAC_IN_REGISTERS(launch)
  const SUMAC_RESULT result =
      SUMAC_OPERATOR(conclude)(SUMAC_VALUE(all), SUMAC_INSTANCE(op_arguments)(launch));
  if (SUMAC_OPERATOR(estimates) != 0 && sumac_is_nan(&result, SUMAC_F64))
    *launch->doubts = launch->check;
  return result;
}

/* As SUMAC_INSTANCE(answer)(), to the output's element at `to`. */
SUMAC_INLINE void SUMAC_INSTANCE(deliver_tiled)(const struct sumac_launch *launch, char *to,
                                                int64_t initial, uint32_t formats,
                                                SUMAC_ACCUMULATOR all, bool may_tag) {
  SUMAC_IN_REGISTERS(launch)
  const bool is_tagged = may_tag && (launch->flags & SUMAC_LAUNCH_TAGGED);
  if (launch->initial)
    all = SUMAC_OPERATOR(combine)(SUMAC_INSTANCE(initial_at)(launch, initial), SUMAC_VALUE(all));
  if (launch->flags & SUMAC_LAUNCH_RAW) {
    const SUMAC_ACCUMULATOR whole = all;
    if (is_tagged)
      sumac_send_tagged(launch, &whole, sizeof whole);
    else
      *(SUMAC_ACCUMULATOR *)to = all;
    return;
  }
  const SUMAC_RESULT result = SUMAC_INSTANCE(result_of)(launch, SUMAC_VALUE(all));
  if (is_tagged)
    sumac_send_tagged(launch, &result, sizeof result);
  else
    SUMAC_INSTANCE(store)((SUMAC_INSTANCE(outlet)){to, 0, 1, 1, formats}, &result);
}
