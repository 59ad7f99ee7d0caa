/* Template: how a kernel reads elements, from arrays or an expression, and writes results. */

typedef struct {
#if SUMAC_INSTANCE_RANK
  /* Not a local copy: the expression could hold its address in memory. See SUMAC_IN_REGISTERS. */
  const SUMAC_INSTANCE(parameters) * parameters;
#else
  const SUMAC_INPUT *input[SUMAC_OPERATOR(inputs)];
#endif
  const uint8_t *mask;
  const struct sumac_layout *layout;
  bool skip_nan;
  const void *arguments; /* the operator's */
} SUMAC_INSTANCE(source);

SUMAC_INLINE SUMAC_INSTANCE(source) SUMAC_INSTANCE(open)(const struct sumac_launch *launch) {
  SUMAC_IN_REGISTERS(launch)
  SUMAC_INSTANCE(source) source;
#if SUMAC_INSTANCE_RANK
  source.parameters = (const SUMAC_INSTANCE(parameters) *)launch->arguments;
  source.arguments = (const char *)launch->arguments + SUMAC_INSTANCE(op_arguments_offset);
#else
  SUMAC_UNROLL
  for (int input = 0; input < SUMAC_OPERATOR(inputs); input++)
    source.input[input] = (const SUMAC_INPUT *)launch->input[input];
  source.arguments = launch->arguments;
#endif
  source.mask = launch->mask;
  source.layout = launch->layout;
  source.skip_nan = sumac_has_nan(SUMAC_OPERATOR(type)) && (launch->flags & SUMAC_LAUNCH_SKIP_NAN);
  return source;
}

/* Reads the first `valid` of `count` elements, `step` apart, and gives a bit for each that counts.
 * All the loads are under way before any is needed. `valid` is at least 1. */
SUMAC_INLINE uint32_t SUMAC_INSTANCE(gather)(const SUMAC_INSTANCE(source) * source,
                                             struct sumac_cursor first, struct sumac_cursor step,
                                             int count, int valid, SUMAC_POINT *points) {
  SUMAC_IN_REGISTERS(source, points)
  uint32_t kept = sumac_first_bits(valid);
#if !SUMAC_INSTANCE_RANK
  /* Reading the last element again is cheaper than a branch around each load. */
  SUMAC_UNROLL
  for (int input = 0; input < SUMAC_OPERATOR(inputs); input++) {
    const char *start = (const char *)(source->input[input] + first.at[input]);
    const int64_t bytes = sumac_opaque_step(step.at[input] * (int64_t)sizeof(SUMAC_INPUT));
    SUMAC_UNROLL
    for (int k = 0; k < count; k++)
      points[k].operand[input] = *(const SUMAC_INPUT *)(start + sumac_clamp(k, valid - 1) * bytes);
  }
#endif
  if (source->mask)
    kept = sumac_read_mask(source->mask, source->layout->geometry.wide_mask, first.at[SUMAC_MASK],
                           step.at[SUMAC_MASK], count, valid);
#if SUMAC_INSTANCE_RANK
  /* An expression may write, so it runs for no point twice and for none that is masked out. */
  if (kept == sumac_first_bits(count)) {
    SUMAC_UNROLL
    for (int k = 0; k < count; k++)
      points[k] = SUMAC_INSTANCE(value)(sumac_advance(first, step, k), source->parameters);
  } else {
    SUMAC_UNROLL
    for (int k = 0; k < count; k++) {
      __builtin_memset(&points[k], 0, sizeof *points);
      if (kept >> k & 1)
        points[k] = SUMAC_INSTANCE(value)(sumac_advance(first, step, k), source->parameters);
    }
  }
#endif
  if (source->skip_nan) {
    SUMAC_UNROLL
    for (int k = 0; k < count; k++) {
      SUMAC_UNROLL
      for (int input = 0; input < SUMAC_OPERATOR(inputs); input++)
        kept &= ~((uint32_t)sumac_is_nan(&points[k].operand[input], SUMAC_OPERATOR(type)) << k);
    }
  }
  return kept;
}

/* Appends the first `valid` of `count` elements, `step` apart. */
SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_INSTANCE(fold_strided)(SUMAC_ACCUMULATOR before,
                                                            const SUMAC_INSTANCE(source) * source,
                                                            struct sumac_cursor first,
                                                            struct sumac_cursor step, int count,
                                                            int valid) {
  SUMAC_POINT points[SUMAC_INSTANCE(fold_batch)];
  uint32_t kept = SUMAC_INSTANCE(gather)(source, first, step, count, valid, points);
  struct sumac_batch batch = {count, kept, 1, first.at[SUMAC_INDEX], step.at[SUMAC_INDEX]};
  return SUMAC_OPERATOR(append)(before, points, batch, source->arguments);
}

/* A tagged result ends the call, so what the team's expression has written must be there first. */
SUMAC_INLINE void SUMAC_INSTANCE(show_writes)(const struct sumac_launch *launch) {
  if (SUMAC_INSTANCE_RANK && (launch->flags & SUMAC_LAUNCH_TAGGED))
    sumac_device_fence();
}

#if !SUMAC_INSTANCE_EXACT
/* The initial value at `offset`, or the identity if the call has none. */
SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_INSTANCE(initial_at)(const struct sumac_launch *launch,
                                                          int64_t offset) {
  if (!launch->initial)
    return SUMAC_OPERATOR(identity)();
  if (SUMAC_OPERATOR(resumes) != 0 && (launch->flags & SUMAC_LAUNCH_RESUME))
    return SUMAC_OPERATOR(resume_at)(launch->initial, offset);
  return ((const SUMAC_ACCUMULATOR *)launch->initial)[offset];
}

SUMAC_INLINE void SUMAC_INSTANCE(deliver)(const struct sumac_launch *launch,
                                          const SUMAC_INSTANCE(source) * source,
                                          struct sumac_cursor output, SUMAC_ACCUMULATOR all) {
  const int64_t offset = output.at[SUMAC_OUT];
  if (launch->initial)
    all =
        SUMAC_OPERATOR(combine)(SUMAC_INSTANCE(initial_at)(launch, output.at[SUMAC_INITIAL]), all);
  if (launch->flags & SUMAC_LAUNCH_RAW)
    ((SUMAC_ACCUMULATOR *)launch->out)[offset] = all;
  else
    ((SUMAC_RESULT *)launch->out)[offset] = SUMAC_OPERATOR(conclude)(all, source->arguments);
}

/* The same, in a kernel that may have just one result, and so may be asked to tag it. */
SUMAC_INLINE void SUMAC_INSTANCE(answer)(const struct sumac_launch *launch,
                                         const SUMAC_INSTANCE(source) * source,
                                         struct sumac_cursor output, SUMAC_ACCUMULATOR all) {
  if (sizeof all > SUMAC_MOST_TAGGED_BYTES || sizeof(SUMAC_RESULT) > SUMAC_MOST_TAGGED_BYTES ||
      !(launch->flags & SUMAC_LAUNCH_TAGGED)) {
    SUMAC_INSTANCE(deliver)(launch, source, output, all);
    return;
  }
  SUMAC_INSTANCE(show_writes)(launch);
  if (launch->initial)
    all =
        SUMAC_OPERATOR(combine)(SUMAC_INSTANCE(initial_at)(launch, output.at[SUMAC_INITIAL]), all);
  if (launch->flags & SUMAC_LAUNCH_RAW) {
    const SUMAC_ACCUMULATOR whole = all;
    sumac_send_tagged(launch, &whole, sizeof whole);
  } else {
    const SUMAC_RESULT result = SUMAC_OPERATOR(conclude)(all, source->arguments);
    sumac_send_tagged(launch, &result, sizeof result);
  }
}

/* Appends numbers begin .. end - 1 of some partial results that lie `stride` apart. */
SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_INSTANCE(fold_in_turn)(SUMAC_ACCUMULATOR all,
                                                            const SUMAC_ACCUMULATOR *partials,
                                                            int stride, int begin, int end) {
  enum { AT_ONCE = sizeof *partials <= 16 ? 4 : 1 };
  SUMAC_ROLLED
  for (int i = begin; i < end; i += AT_ONCE) {
    SUMAC_ACCUMULATOR parts[AT_ONCE];
    SUMAC_UNROLL
    for (int k = 0; k < AT_ONCE; k++)
      parts[k] = partials[(int64_t)(i + k < end ? i + k : i) * stride];
    SUMAC_UNROLL
    for (int k = 0; k < AT_ONCE; k++)
      if (i + k < end)
        all = SUMAC_OPERATOR(combine)(SUMAC_VALUE(all), SUMAC_VALUE(parts[k]));
  }
  return all;
}

/* One thread's share of `count` of them, such that the shares of 1 << sharers_log threads combine
 * in thread order. */
SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_INSTANCE(fold_partials)(const SUMAC_ACCUMULATOR *partials,
                                                             int stride, int count, int sharer,
                                                             int sharers_log) {
  const int share = ((count - 1) >> sharers_log) + 1;
  return SUMAC_INSTANCE(fold_in_turn)(SUMAC_OPERATOR(identity)(), partials, stride, sharer * share,
                                      (sharer + 1) * share < count ? (sharer + 1) * share : count);
}
#endif
