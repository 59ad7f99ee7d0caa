/* Template: how a tiled kernel writes results. A built-in operator's converts them to any type. */

/* Results that go to memory or to the tile, `step` bytes apart: the first `valid` of `count`. */
typedef struct {
  char *to;
  int step, count, valid;
  uint32_t formats;
} SUMAC_INSTANCE(outlet);

#ifdef SUMAC_ELEMENT_BITS
/* False unless the output's numbers have this constant size. */
SUMAC_INLINE bool SUMAC_INSTANCE(store_sized)(SUMAC_INSTANCE(outlet) outlet,
                                              const SUMAC_RESULT *results, const uint64_t *integers,
                                              int size) {
  SUMAC_IN_REGISTERS(results, integers)
  const bool is_integer = SUMAC_IS_INTEGER(*results);
  if (size < 8 && !sumac_has_format(outlet.formats, SUMAC_FORMAT_STORE_BYTES, (uint32_t)size))
    return false;
  const bool is_bf16 =
      sumac_has_format(outlet.formats, SUMAC_FORMAT_FLAGS, SUMAC_FORMAT_OTHER_KIND);
  /* Else the compiler merges the sizes again, and tests them for each result. */
  const int step = sumac_opaque_word(outlet.step);
  SUMAC_UNROLL
  for (int k = 0; k < outlet.count; k++) {
    if (k > 0 && k >= outlet.valid)
      continue;
    if (is_integer)
      sumac_write_integer(outlet.to + k * step, size, integers[k]);
    else
      sumac_write_real(outlet.to + k * step,
                       size == 8   ? SUMAC_F64
                       : size == 4 ? SUMAC_F32
                       : is_bf16   ? SUMAC_BF16
                                   : SUMAC_F16,
                       sumac_read_real(&results[k], sizeof *results == 4 ? SUMAC_F32 : SUMAC_F64));
  }
  return true;
}

SUMAC_INLINE void SUMAC_INSTANCE(store_numbers)(SUMAC_INSTANCE(outlet) outlet,
                                                const SUMAC_RESULT *results) {
  SUMAC_IN_REGISTERS(results)
  const struct sumac_tile_store *store = &sumac_tiling()->store;
  const bool is_integer = SUMAC_IS_INTEGER(*results);
  uint64_t integers[SUMAC_MOST_STORED] = {0};
  SUMAC_UNROLL
  for (int k = 0; is_integer && k < outlet.count; k++)
    __builtin_memcpy(&integers[k], &results[k], sizeof *results < 8 ? sizeof *results : 8);
  if (is_integer && sumac_has_format(outlet.formats, SUMAC_FORMAT_FLAGS, SUMAC_FORMAT_OTHER_KIND)) {
    SUMAC_UNROLL
    for (int k = 0; k < outlet.count; k++)
      integers[k] =
          sumac_clamp_integer(integers[k], sizeof *results, store->bias, store->least, store->most);
  }
  if (!(is_integer && SUMAC_INSTANCE(store_sized)(SUMAC_VALUE(outlet), results, integers, 1)) &&
      !SUMAC_INSTANCE(store_sized)(SUMAC_VALUE(outlet), results, integers, 2) &&
      !SUMAC_INSTANCE(store_sized)(SUMAC_VALUE(outlet), results, integers, 4))
    SUMAC_INSTANCE(store_sized)(SUMAC_VALUE(outlet), results, integers, 8);
}
#endif

/* In any way but SUMAC_STORE_FIELDS. */
SUMAC_INLINE void SUMAC_INSTANCE(store_simply)(SUMAC_INSTANCE(outlet) outlet,
                                               const SUMAC_RESULT *results) {
  SUMAC_IN_REGISTERS(results)
  const bool converts =
      sumac_format_of(outlet.formats, SUMAC_FORMAT_STORE_WAY) != SUMAC_STORE_AS_IT_IS;
  const bool gives_index =
      converts && SUMAC_OPERATOR(builtin) != 0 && SUMAC_OPERATOR(uses_index) != 0;
#ifdef SUMAC_ELEMENT_BITS
  if ((SUMAC_IS_INTEGER(*results) || SUMAC_IS_REAL(*results)) && converts) {
    SUMAC_INSTANCE(store_numbers)(SUMAC_VALUE(outlet), results);
    return;
  }
#endif
  SUMAC_UNROLL
  for (int k = 0; k < outlet.count; k++) {
    if (k > 0 && k >= outlet.valid)
      continue;
    if (gives_index)
      __builtin_memcpy(__builtin_assume_aligned(outlet.to + k * outlet.step, 8), &results[k],
                       sizeof *results < 8 ? sizeof *results : 8);
    else
      *(SUMAC_RESULT *)(outlet.to + k * outlet.step) = results[k];
  }
}

SUMAC_INLINE void SUMAC_INSTANCE(store)(SUMAC_INSTANCE(outlet) outlet,
                                        const SUMAC_RESULT *results) {
  SUMAC_IN_REGISTERS(results)
#ifdef SUMAC_ELEMENT_BITS
  /* Not a call: with one here, a kernel needs half as many registers again. */
  if (!SUMAC_IS_INTEGER(*results) && !SUMAC_IS_REAL(*results) &&
      sumac_format_of(outlet.formats, SUMAC_FORMAT_STORE_WAY) == SUMAC_STORE_FIELDS) {
    SUMAC_RESULT copies[sizeof *results <= 8 ? SUMAC_MOST_STORED : SUMAC_MOST_STORED / 2];
    SUMAC_UNROLL
    for (int k = 0; k < outlet.count; k++)
      copies[k] = results[k];
    SUMAC_ROLLED
    for (int k = 0; k < outlet.valid; k++)
      sumac_convert_fields(outlet.to + k * outlet.step, &copies[k],
                           &sumac_tiling()->store.conversion);
    return;
  }
#endif
  SUMAC_INSTANCE(store_simply)(SUMAC_VALUE(outlet), results);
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
