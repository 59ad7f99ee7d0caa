/* Template: the results of SUMAC_OP_NAME, whose divisions, roots or logarithms take most of the
 * time of a scan or of short rows. The compiler vectorises them, once the merges are out of their
 * loop. */

VECTOR_KERNEL void SUMAC_OPERATOR(in_vectors)(const void *restrict accumulators,
                                              void *restrict results, int64_t count,
                                              const void *restrict arguments) {
  const SUMAC_ACCUMULATOR *all = accumulators;
  SUMAC_COLUMN_LOOP
  for (int64_t i = 0; i < count; i++) {
#ifdef GIVES_COVARIANCE /* Clang takes a returned pair of floats for a vector, and goes no further \
                         */
    ((ELEMENT *)results)[2 * i] = (ELEMENT)sumac_covariance_of(all[i], *(const int64_t *)arguments);
    ((ELEMENT *)results)[2 * i + 1] = (ELEMENT)sumac_correlation_of(all[i]);
#else
    ((SUMAC_RESULT *)results)[i] = SUMAC_OPERATOR(conclude)(all[i], arguments);
#endif
  }
}

VECTOR_KERNEL void SUMAC_OPERATOR(in_vectors_after)(const void *before, const void *prefixes,
                                                    void *results, int64_t count,
                                                    const void *arguments) {
  enum { AT_ONCE = 32 };
  const SUMAC_ACCUMULATOR first = *(const SUMAC_ACCUMULATOR *)before;
  SUMAC_ACCUMULATOR all[AT_ONCE];
  for (int64_t done = 0; done < count; done += AT_ONCE) {
    const int64_t some = at_most(AT_ONCE, count - done);
    SUMAC_ROLLED
    for (int64_t i = 0; i < some; i++)
      all[i] = SUMAC_OPERATOR(combine)(first, ((const SUMAC_ACCUMULATOR *)prefixes)[done + i]);
    SUMAC_OPERATOR(in_vectors)(all, (SUMAC_RESULT *)results + done, some, arguments);
  }
}

VECTOR_KERNEL void SUMAC_OPERATOR(scan_in_vectors)(const struct sumac_run *run,
                                                   const struct sumac_rows *rows,
                                                   const uint8_t *mask, bool exclusive,
                                                   void *restrict accumulators,
                                                   void *restrict results) {
  SUMAC_ACCUMULATOR *all = accumulators;
  const int64_t *pitch = rows->step.at;
  for (int64_t row = 0; row < rows->count; row++) {
    SUMAC_RESULT *out = (SUMAC_RESULT *)results + row * pitch[SUMAC_OUT];
    if (exclusive)
      SUMAC_OPERATOR(in_vectors)(all, out, run->count, run->arguments);
    SUMAC_ROLLED
    for (int64_t column = 0; column < run->count; column++) {
      SUMAC_POINT point;
      for (int input = 0; input < SUMAC_OPERATOR(inputs); input++)
        point.operand[input] = ((const ELEMENT *)run->input[input])[row * pitch[input] + column];
      if (!mask || mask[row * pitch[SUMAC_MASK] + column])
        all[column] = SUMAC_OPERATOR(combine)(all[column],
                                              SUMAC_OPERATOR(lift_point)(point, 0, run->arguments));
    }
    if (!exclusive)
      SUMAC_OPERATOR(in_vectors)(all, out, run->count, run->arguments);
  }
}

#undef SUMAC_OP_NAME
#undef GIVES_COVARIANCE
