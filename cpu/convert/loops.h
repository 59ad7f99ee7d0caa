/* Template: the loops of convert.c for one ISA. Parameters, undefined at the end:
 *
 *   CONVERT_ISA     the suffix of the names
 *   CONVERT_TARGET  the target attribute
 *
 * The includer defines these, with that suffix:
 *
 *   squares                      a vector of one or two rows of 16 bytes, each of its own square
 *   load_rows(first, apart)      those rows, `apart` bytes apart
 *   zip(a, b, size, upper)       in each row, the elements of one half of a and of b by turns
 *   widen_halves, narrow_halves  between f16 and f32, for a multiple of 8 elements */
#define CONVERT_(name) SUMAC_PASTE(name, CONVERT_ISA)

CONVERT_TARGET SUMAC_INLINE bool CONVERT_(convert_if)(char *restrict to, const char *restrict from,
                                                      int64_t count, struct sumac_field field,
                                                      sumac_type from_type, sumac_type to_type) {
  if (field.from_type != from_type || field.to_type != to_type)
    return false;
  const size_t to_size = to_type == SUMAC_TRUTH ? 1 : sumac_size_of(to_type);
  SUMAC_COLUMN_LOOP
  for (int64_t i = 0; i < count; i++)
    if (sumac_is_integer(from_type) && sumac_size_of(from_type) == 8 && to_type == SUMAC_F64)
      ((double *)to)[i] = double_of_integer(sumac_read_bits(from, i, 8), from_type == SUMAC_I64);
    else if (from_type == SUMAC_F64 && to_type == SUMAC_BF16)
      ((sumac_bf16 *)to)[i] = sumac_bf16_of_float(float_for_halves(sumac_read_bits(from, i, 8)));
    else
      sumac_convert_number(to + i * to_size, to_type, from + i * sumac_size_of(from_type),
                           from_type, SUMAC_NO_TYPE);
  return true;
}

/* Converts the numbers that kernels and callers most often differ in. False for others. */
CONVERT_TARGET static bool CONVERT_(convert)(char *to, const char *from, int64_t count,
                                             struct sumac_field field) {
  enum { SOME = 512 };
  const bool widens = field.from_type == SUMAC_F16 && field.to_type != SUMAC_BF16;
  if ((widens || field.to_type == SUMAC_F16) && sumac_is_float(field.from_type) && count % 8 == 0) {
    const sumac_type wide = widens ? field.to_type : field.from_type;
    float floats[SOME];
    if (wide == SUMAC_F32)
      (widens ? CONVERT_(widen_halves) : CONVERT_(narrow_halves))(to, from, count);
    for (int64_t first = 0; wide == SUMAC_F64 && first < count; first += SOME) {
      const int64_t some = sumac_lesser(SOME, count - first);
      if (widens)
        CONVERT_(widen_halves)(floats, from + 2 * first, some);
      for (int64_t i = 0; widens && i < some; i++)
        ((double *)to)[first + i] = floats[i];
      for (int64_t i = 0; !widens && i < some; i++)
        floats[i] = float_for_halves(sumac_read_bits(from, first + i, 8));
      if (!widens)
        CONVERT_(narrow_halves)(to + 2 * first, floats, some);
    }
    return wide == SUMAC_F32 || wide == SUMAC_F64;
  }
  /* The sign matters only where an integer widens. */
  if (sumac_is_integer(field.to_type))
    field.to_type = SUMAC_U8 + (field.to_type - SUMAC_I8) % 4;
  if (sumac_is_signed(field.from_type) && !sumac_is_float(field.to_type) &&
      (field.to_type < field.from_type + 4 || field.to_type == SUMAC_TRUTH))
    field.from_type += SUMAC_U8 - SUMAC_I8;
#define PAIR(FROM, TO) CONVERT_(convert_if)(to, from, count, field, SUMAC_##FROM, SUMAC_##TO)
  return PAIR(BF16, F32) || PAIR(BF16, F64) || PAIR(F32, F64) || PAIR(F64, F32) ||
         PAIR(F32, BF16) || PAIR(F64, BF16) || PAIR(U8, U16) || PAIR(I8, U32) || PAIR(I16, U32) ||
         PAIR(U8, U32) || PAIR(U16, U32) || PAIR(I8, U64) || PAIR(I16, U64) || PAIR(I32, U64) ||
         PAIR(U8, U64) || PAIR(U16, U64) || PAIR(U32, U64) || PAIR(U32, U8) || PAIR(U32, U16) ||
         PAIR(U64, U8) || PAIR(U64, U16) || PAIR(U64, U32) || PAIR(U16, TRUTH) ||
         PAIR(U32, TRUTH) || PAIR(U64, TRUTH) || PAIR(I8, F64) || PAIR(U8, F64) || PAIR(I16, F64) ||
         PAIR(U16, F64) || PAIR(I32, F64) || PAIR(U32, F64) || PAIR(I64, F64) || PAIR(U64, F64);
#undef PAIR
}

CONVERT_TARGET SUMAC_INLINE void CONVERT_(gather_every)(char *restrict to,
                                                        const char *restrict from, int step,
                                                        int64_t count, int size) {
  SUMAC_COLUMN_LOOP
  for (int64_t i = 0; i < count; i++)
    sumac_write_integer(to + i * size, size, sumac_read_bits(from, i * step, size));
}

CONVERT_TARGET SUMAC_INLINE void CONVERT_(gather_sized)(char *to, const char *from, int64_t step,
                                                        int64_t count, int size) {
  if (step == -1)
    CONVERT_(gather_every)(to, from, -1, count, size);
  else if (step == 2)
    CONVERT_(gather_every)(to, from, 2, count, size);
  else if (step == 3)
    CONVERT_(gather_every)(to, from, 3, count, size);
  else if (step == 4)
    CONVERT_(gather_every)(to, from, 4, count, size);
  else
    CONVERT_(gather_every)(to, from, 8, count, size);
}

/* For elements of 1, 2, 4 or 8 bytes, and the steps of has_gather(). A constant one takes shuffles.
 */
CONVERT_TARGET static void CONVERT_(gather)(char *to, const char *from, int64_t step, int64_t count,
                                            int size) {
  if (size == 1)
    CONVERT_(gather_sized)(to, from, step, count, 1);
  else if (size == 2)
    CONVERT_(gather_sized)(to, from, step, count, 2);
  else if (size == 4)
    CONVERT_(gather_sized)(to, from, step, count, 4);
  else
    CONVERT_(gather_sized)(to, from, step, count, 8);
}

CONVERT_TARGET SUMAC_INLINE void CONVERT_(interleave_exactly)(char *restrict to,
                                                              const char *restrict from,
                                                              int64_t pitch, int rows,
                                                              int64_t count, int size) {
  SUMAC_COLUMN_LOOP
  for (int64_t i = 0; i < count; i++)
    for (int row = 0; row < rows; row++)
      sumac_write_integer(to + (i * rows + row) * size, size,
                          sumac_read_bits(from, row * pitch + i, size));
}

CONVERT_TARGET SUMAC_INLINE void CONVERT_(interleave_sized)(char *to, const char *from,
                                                            int64_t pitch, int64_t rows,
                                                            int64_t count, int size) {
  if (rows == 2)
    CONVERT_(interleave_exactly)(to, from, pitch, 2, count, size);
  else if (rows == 3)
    CONVERT_(interleave_exactly)(to, from, pitch, 3, count, size);
  else
    CONVERT_(interleave_exactly)(to, from, pitch, 4, count, size);
}

/* Takes an element from each of 2, 3 or 4 rows by turns. Elements have 1, 2 or 4 bytes. */
CONVERT_TARGET static void CONVERT_(interleave)(char *to, const char *from, int64_t pitch,
                                                int64_t rows, int64_t count, int size) {
  if (size == 1)
    CONVERT_(interleave_sized)(to, from, pitch, rows, count, 1);
  else if (size == 2)
    CONVERT_(interleave_sized)(to, from, pitch, rows, count, 2);
  else
    CONVERT_(interleave_sized)(to, from, pitch, rows, count, 4);
}

/* In pieces of a constant size, the last of which overlaps the one before. */
CONVERT_TARGET SUMAC_INLINE void CONVERT_(copy_in_pieces)(struct sumac_matrix to,
                                                          struct sumac_matrix from, int64_t bytes,
                                                          int64_t rows, int size, size_t piece) {
  typedef uint64_t words __attribute__((vector_size(WIDEST_PIECE)));
  const int64_t last = bytes - (int64_t)piece;
  const uint64_t repeater = size == 1   ? 0x0101010101010101
                            : size == 2 ? 0x0001000100010001
                            : size == 4 ? 0x100000001
                                        : 1;
  if (from.step == 0) {
    SUMAC_ROLLED
    for (int64_t row = 0; row < rows; row++) {
      char *target = to.data + row * to.pitch * size;
      const words same = (words){0} + sumac_read_bits(from.data, row * from.pitch, size) * repeater;
      SUMAC_ROLLED
      for (int64_t at = 0; at < last; at += (int64_t)piece)
        memcpy(target + at, &same, piece);
      memcpy(target + last, &same, piece);
    }
    return;
  }
  const int64_t middle_end = piece == WIDEST_PIECE ? last : 0;
  SUMAC_ROLLED
  for (int64_t row = 0; row < rows; row++) {
    char *target = to.data + row * to.pitch * size;
    const char *source = from.data + row * from.pitch * size;
    memcpy(target, source, piece);
    SUMAC_ROLLED
    for (int64_t at = (int64_t)piece; at < middle_end; at += WIDEST_PIECE)
      memcpy(target + at, source + at, piece);
    memcpy(target + last, source + last, piece);
  }
}

/* To rows of two adjacent elements or more, from such rows or from rows that repeat one word. */
CONVERT_TARGET static void CONVERT_(copy_rows)(struct sumac_matrix to, struct sumac_matrix from,
                                               int64_t width, int64_t rows, int size) {
  const int64_t bytes = width * size;
  if (bytes > WIDEST_PIECE)
    CONVERT_(copy_in_pieces)(to, from, bytes, rows, size, WIDEST_PIECE);
  else if (bytes >= 16)
    CONVERT_(copy_in_pieces)(to, from, bytes, rows, size, 16);
  else if (bytes >= 8)
    CONVERT_(copy_in_pieces)(to, from, bytes, rows, size, 8);
  else if (bytes >= 4)
    CONVERT_(copy_in_pieces)(to, from, bytes, rows, size, 4);
  else
    CONVERT_(copy_in_pieces)(to, from, bytes, rows, size, 2);
}

/* The last squares along each side overlap those before. With `starts`, columns begin there. */
CONVERT_TARGET SUMAC_INLINE void CONVERT_(transpose_sized)(struct sumac_matrix to,
                                                           struct sumac_matrix from, int64_t width,
                                                           int64_t rows, const int64_t *starts,
                                                           int size) {
  const int side = SQUARE_BYTES / size;
  const int64_t columns = (int64_t)sizeof(CONVERT_(squares)) / size;
  for (int64_t next = 0; next < width; next += columns)
    for (int64_t top = 0; top < rows; top += side) {
      const int64_t column = sumac_lesser(next, width - columns);
      const int64_t row = sumac_greater(sumac_lesser(top, rows - side), 0);
      const char *first = from.data + (column * from.step + row) * size;
      CONVERT_(squares) v[2][SQUARE_BYTES];
      int turn = 0;
      UNROLLED
      for (int k = 0; k < side; k++)
        v[0][k] = starts
                      ? CONVERT_(load_rows)(
                            from.data + (starts[column + k] + row) * size,
                            (starts[column + k + columns - side] - starts[column + k]) * size)
                      : CONVERT_(load_rows)(first + k * from.step * size, from.step * SQUARE_BYTES);
      UNROLLED
      for (int done = 1; done < side; done *= 2, turn = !turn) {
        UNROLLED
        for (int k = 0; k < side; k++)
          v[!turn][k] = CONVERT_(zip)(v[turn][k / 2], v[turn][(k + side) / 2], size, k % 2);
      }
      UNROLLED
      for (int k = 0; k < side; k++)
        if (k < rows)
          memcpy(to.data + ((row + k) * to.pitch + column) * size, &v[turn][k], sizeof **v);
    }
}

CONVERT_TARGET SUMAC_INLINE void CONVERT_(transpose_words)(struct sumac_matrix to,
                                                           struct sumac_matrix from, int64_t width,
                                                           int64_t rows, const int64_t *starts,
                                                           int size) {
  if (size == 1)
    CONVERT_(transpose_sized)(to, from, width, rows, starts, 1);
  else if (size == 2)
    CONVERT_(transpose_sized)(to, from, width, rows, starts, 2);
  else if (size == 4)
    CONVERT_(transpose_sized)(to, from, width, rows, starts, 4);
  else
    CONVERT_(transpose_sized)(to, from, width, rows, starts, 8);
}

/* For adjacent elements along the rows of `to` and down the columns of `from`. It reads
 * SQUARE_BYTES of each column at least, and there are two squares' columns at least. */
CONVERT_TARGET static void CONVERT_(transpose)(struct sumac_matrix to, struct sumac_matrix from,
                                               int64_t width, int64_t rows, const int64_t *starts,
                                               int size) {
  if (starts)
    CONVERT_(transpose_words)(to, from, width, rows, starts, size);
  else
    CONVERT_(transpose_words)(to, from, width, rows, NULL, size);
}

#undef CONVERT_
#undef CONVERT_ISA
#undef CONVERT_TARGET
