/* Template: the locations down columns; part of columns.h. */

/* Ones in the lanes whose flag is zero. */
VECTOR_INLINE vector_u64 T_(dropped_at)(const uint8_t *mask) {
  typedef uint8_t flags __attribute__((vector_size(LANES)));
  flags some;
  memcpy(&some, mask, sizeof some);
  return (vector_u64)(__builtin_convertvector(some, BITS) == 0);
}

/* The first best key of each column, and one more than its row; 0 if no element counts. The last
 * vector overlaps the one before. */
VECTOR_INLINE void T_(find_places)(const struct sumac_run *band, const struct sumac_rows *rows,
                                   const uint8_t *mask, bool is_masked, enum term term,
                                   enum ends end, ELEMENT *keys, ELEMENT *places) {
  enum { DEPTH = 4 };
  const ELEMENT *x = band->input[0];
  const int64_t last = rows->count - 1;
  const int64_t pitch = rows->step.at[SUMAC_X];
  for (int64_t top = 0; top <= last; top += DEPTH)
    for (int64_t next = 0; next < band->count; next += LANES) {
      const int64_t column = at_most(band->count - LANES, next);
      VECTOR best = top ? T_(load)(keys + next) : T_(keys_at)(term, x, NULL, column);
      VECTOR place = top ? T_(load)(places + next) : (VECTOR)((BITS){0} + (uint8_t)!is_masked);
      UNROLLED
      for (int k = 0; k < DEPTH; k++) {
        /* A row that comes twice cannot beat itself. */
        const int64_t row = at_most(last, top + k);
        ask_below(band->fetch, x + row * pitch + column, pitch * (int)sizeof *x, DEPTH);
        const VECTOR key = T_(keys_at)(term, x, NULL, row * pitch + column);
        const VECTOR same = best;
        vector_u64 keep =
            (vector_u64)((end == HIGH_END ? key <= best : key >= best) | (best != same));
        if (is_masked)
          keep = (keep & (vector_u64)((BITS)place != 0)) |
                 T_(dropped_at)(mask + row * rows->step.at[SUMAC_MASK] + column);
        best = (VECTOR)choose(keep, (vector_u64)best, (vector_u64)key);
        place =
            (VECTOR)choose(keep, (vector_u64)place, (vector_u64)((BITS){0} + (uint8_t)(row + 1)));
      }
      memcpy(keys + next, &best, sizeof best);
      memcpy(places + next, &place, sizeof place);
    }
}

VECTOR_INLINE void T_(locate_in_band)(const struct sumac_run *band, const struct sumac_rows *rows,
                                      const uint8_t *mask, const int64_t *column_index, void *all,
                                      enum term term, enum ends end, int builtin) {
  if (band->count < LANES) {
    GENERIC(builtin)->fold_columns(band, rows, mask, column_index, all);
    return;
  }
  _Alignas(VECTOR_BYTES) ELEMENT keys[STRIP];
  _Alignas(VECTOR_BYTES) ELEMENT places[STRIP];
  if (mask)
    T_(find_places)(band, rows, mask, true, term, end, keys, places);
  else
    T_(find_places)(band, rows, NULL, false, term, end, keys, places);
  const int64_t whole = band->count - band->count % LANES;
  const int64_t step = rows->step.at[SUMAC_INDEX], first = band->index, count = band->count;
  OP_(argmax, found) loser;
  SUMAC_ROLLED
  for (int64_t column = 0; column < count; column++) {
    const int64_t slot = column < whole ? column : column + whole + LANES - count;
    const int64_t place = *(const uint8_t *)&places[slot];
    /* The three accumulators differ only in the type of the key. */
    OP_(argmax, found) *found = (OP_(argmax, found) *)all + column;
    const int64_t index = first + column_index[column] + (place - 1) * step;
    const SUMAC_ELEMENT(value) value = T_(value_of_key)(term, keys[slot]);
    if (place == 0)
      continue;
    /* Either may win, so a branch would be mispredicted. */
    OP_(argmax, found) *const both[] = {&loser, found};
    if (found->index >= 0) {
      const bool is_better = T_(is_as_good)(value, found->value, term, end);
      const bool is_tie = T_(is_as_good)(found->value, value, term, end);
      found = both[is_better & (!is_tie | (index < found->index))];
    }
    found->index = index;
    found->value = value;
  }
}

/* A place fits a byte. */
DEFINE_COLUMNS(argmin, SUMAC_BUILTIN_ARGMIN, 252, STRIP, 1, locate_in_band, TERM_X, LOW_END,
               SUMAC_BUILTIN_ARGMIN)
DEFINE_COLUMNS(argmax, SUMAC_BUILTIN_ARGMAX, 252, STRIP, 1, locate_in_band, TERM_X, HIGH_END,
               SUMAC_BUILTIN_ARGMAX)
DEFINE_COLUMNS(argabsmax, SUMAC_BUILTIN_ARGABSMAX, 252, STRIP, 1, locate_in_band, TERM_SIZE,
               HIGH_END, SUMAC_BUILTIN_ARGABSMAX)
