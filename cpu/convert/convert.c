#include "cpu/convert/convert.h"

#include "cpu/bind.h"
#include "cpu/unrolled.h"
#include <string.h>

enum { SQUARE_BYTES = 16, WIDEST_PIECE = 32 };

typedef uint8_t squares_portable __attribute__((vector_size(SQUARE_BYTES)));

SUMAC_INLINE squares_portable load_rows_portable(const char *first, int64_t apart) {
  (void)apart;
  squares_portable row;
  memcpy(&row, first, sizeof row);
  return row;
}

/* The source of byte i. */
#define ZIP_1(i, size, upper)                                                                      \
  ((i) / (size) % 2 * 16 + (upper) * 8 + (i) / (size) / 2 * (size) + (i) % (size))
#define ZIP_4(i, ...)                                                                              \
  ZIP_1(i, __VA_ARGS__), ZIP_1((i) + 1, __VA_ARGS__), ZIP_1((i) + 2, __VA_ARGS__),                 \
      ZIP_1((i) + 3, __VA_ARGS__)
#define ZIP(...)                                                                                   \
  __builtin_shufflevector(a, b, ZIP_4(0, __VA_ARGS__), ZIP_4(4, __VA_ARGS__),                      \
                          ZIP_4(8, __VA_ARGS__), ZIP_4(12, __VA_ARGS__))

SUMAC_INLINE squares_portable zip_portable(squares_portable a, squares_portable b, int size,
                                           bool upper) {
  if (upper)
    return size == 1 ? ZIP(1, 1) : size == 2 ? ZIP(2, 1) : size == 4 ? ZIP(4, 1) : ZIP(8, 1);
  return size == 1 ? ZIP(1, 0) : size == 2 ? ZIP(2, 0) : size == 4 ? ZIP(4, 0) : ZIP(8, 0);
}

/* AArch64's baseline converts these itself. */
#ifdef __aarch64__
typedef __fp16 __attribute__((may_alias)) half;
#define FLOAT_OF(x) (x)
#define HALF_OF(x) (x)
#else
typedef sumac_f16 half;
#define FLOAT_OF sumac_float_of_f16
#define HALF_OF sumac_f16_of_float
#endif

static void widen_halves_portable(void *restrict to, const void *restrict from, int64_t count) {
  for (int64_t i = 0; i < count; i++)
    ((float *)to)[i] = FLOAT_OF(((const half *)from)[i]);
}

static void narrow_halves_portable(void *restrict to, const void *restrict from, int64_t count) {
  for (int64_t i = 0; i < count; i++)
    ((half *)to)[i] = HALF_OF(((const float *)from)[i]);
}

/* Rounded to odd, with two bits more than either 16-bit float has, so that it can be rounded again.
 * Floats hold all such numbers that those do not round to zero. */
SUMAC_INLINE float float_for_halves(uint64_t bits) {
  const uint64_t dropped = (UINT64_C(1) << 40) - 1;
  const union {
    uint64_t bits;
    double value;
  } odd = {(bits | ((bits & dropped) + dropped)) & ~dropped};
  return (float)odd.value;
}

/* Few ISAs convert 64 bits in vectors. Each half becomes the low bits of a double whose exponent is
 * fixed, and only their sum is rounded. */
SUMAC_INLINE double double_of_integer(uint64_t bits, bool is_signed) {
  const union {
    uint64_t bits;
    double value;
  } high = {(bits >> 32 ^ (uint64_t)is_signed << 31) | 0x453ULL << 52},
    low = {(uint32_t)bits | 0x433ULL << 52};
  return (high.value - (0x1p84 + 0x1p52 + (is_signed ? 0x1p63 : 0))) + low.value;
}

#define CONVERT_ISA portable
#define CONVERT_TARGET
#include "cpu/convert/loops.h"

#ifdef __x86_64__
#include <immintrin.h>

#define CONVERT_ISA avx2
#define CONVERT_TARGET __attribute__((target(SUMAC_AVX2_FEATURES)))
typedef __m256i squares_avx2;

CONVERT_TARGET SUMAC_INLINE __m256i load_rows_avx2(const char *first, int64_t apart) {
  return _mm256_loadu2_m128i((const void *)(first + apart), (const void *)first);
}

CONVERT_TARGET SUMAC_INLINE __m256i zip_avx2(__m256i a, __m256i b, int size, bool upper) {
  if (size == 1)
    return upper ? _mm256_unpackhi_epi8(a, b) : _mm256_unpacklo_epi8(a, b);
  if (size == 2)
    return upper ? _mm256_unpackhi_epi16(a, b) : _mm256_unpacklo_epi16(a, b);
  if (size == 4)
    return upper ? _mm256_unpackhi_epi32(a, b) : _mm256_unpacklo_epi32(a, b);
  return upper ? _mm256_unpackhi_epi64(a, b) : _mm256_unpacklo_epi64(a, b);
}

CONVERT_TARGET static void widen_halves_avx2(void *to, const void *from, int64_t count) {
  for (int64_t i = 0; i < count / 8; i++)
    _mm256_storeu_ps((float *)to + 8 * i,
                     _mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)from + i)));
}

CONVERT_TARGET static void narrow_halves_avx2(void *to, const void *from, int64_t count) {
  for (int64_t i = 0; i < count / 8; i++)
    _mm_storeu_si128(
        (__m128i *)to + i,
        _mm256_cvtps_ph(_mm256_loadu_ps((const float *)from + 8 * i), _MM_FROUND_TO_NEAREST_INT));
}

#include "cpu/convert/loops.h"

/* AVX-512 takes the loops of AVX2. */
#define LOOP(name) (sumac_cpu_isa == SUMAC_ISA_PORTABLE ? name##_portable : name##_avx2)
#else
#define LOOP(name) name##_portable
#endif

static bool has_gather(int64_t step) { return step == -1 || (step >= 2 && step <= 4) || step == 8; }

static bool is_word(int size) { return size <= 8 && (size & (size - 1)) == 0; }

/* A struct of a word's size may be less aligned. */
static bool are_words(const void *to, const void *from, int size) {
  return is_word(size) && (((uintptr_t)to | (uintptr_t)from) & (unsigned)(size - 1)) == 0;
}

/* How many numbers of one type make up each element on both sides; 0 if they have other fields. */
static int numbers_in(const struct sumac_conversion *conversion) {
  const struct sumac_field *fields = conversion->fields;
  const int count = conversion->count;
  const bool is_plain = count > 0 && !conversion->saturate && !conversion->empty.test &&
                        conversion->from_size == count * (int)sumac_size_of(fields[0].from_type);
  return is_plain && (count == 1 || (count == 2 && fields[1].from_offset > 0 &&
                                     fields[1].from_type == fields[0].from_type &&
                                     fields[1].to_type == fields[0].to_type))
             ? count
             : 0;
}

/* Of adjacent numbers. The last vector overlaps the one before. */
static bool convert_numbers(char *to, const char *from, int64_t count, struct sumac_field field) {
  enum { VECTOR = 8 };
  const int64_t to_size = field.to_type == SUMAC_TRUTH ? 1 : (int64_t)sumac_size_of(field.to_type);
  const int64_t last = count - VECTOR;
  return last >= 0 && LOOP(convert)(to, from, count - count % VECTOR, field) &&
         (count % VECTOR == 0 ||
          LOOP(convert)(to + last * to_size, from + last * (int64_t)sumac_size_of(field.from_type),
                        VECTOR, field));
}

static void copy_run(char *to, int64_t to_step, const char *from, int64_t from_step, int64_t count,
                     int size) {
  const struct sumac_conversion copy = sumac_copy_of(size);
  const bool in_vectors = to_step == 1 && count > 1 && are_words(to, from, size);
  if (in_vectors && has_gather(from_step))
    LOOP(gather)(to, from, from_step, count, size);
  else if (in_vectors && from_step == 0)
    LOOP(copy_rows)((struct sumac_matrix){to, 1, 0}, (struct sumac_matrix){(char *)from, 0, 0},
                    count, 1, size);
  else
    sumac_convert_run(to, to_step, from, from_step, count, &copy);
}

/* One field of elements that are so many bytes apart. Only adjacent numbers convert in vectors. */
static void convert_field(char *to, int64_t to_apart, const char *from, int64_t from_apart,
                          int64_t count, struct sumac_field field) {
  enum { SOME = 128 };
  const struct sumac_conversion alone = sumac_make_conversion(field.from_type, field.to_type);
  const int64_t to_step = to_apart / alone.to_size, from_step = from_apart / alone.from_size;
  if (alone.count == 0) {
    copy_run(to, to_step, from, from_step, count, alone.to_size);
    return;
  }
  uint64_t gathered[SOME], converted[SOME];
  for (int64_t first = 0; first < count; first += SOME) {
    const int64_t some = sumac_lesser(SOME, count - first);
    char *adjacent = to_step == 1 ? to + first * to_apart : (char *)converted;
    copy_run((char *)gathered, 1, from + first * from_apart, from_step, some, alone.from_size);
    if (!convert_numbers(adjacent, (char *)gathered, some, field))
      sumac_convert_run(adjacent, 1, gathered, 1, some, &alone);
    if (to_step != 1)
      copy_run(to + first * to_apart, to_step, adjacent, 1, some, alone.to_size);
  }
}

/* Whether each field is a real number. */
static bool has_real_fields(const struct sumac_conversion *conversion) {
  for (int i = 0; i < conversion->count; i++) {
    const struct sumac_field field = conversion->fields[i];
    if (field.from_type == SUMAC_NO_TYPE || sumac_is_complex(field.from_type))
      return false;
  }
  return true;
}

SUMAC_INLINE bool any_crossed(const char *last, int64_t apart, int64_t count, sumac_type type) {
  const int64_t size = (int64_t)sumac_size_of(type);
  bool any = false;
  for (int64_t i = 0; i < count; i++)
    any |= sumac_read_real(last + i * apart, type) < sumac_read_real(last + i * apart - size, type);
  return any;
}

/* Whether some record needs more than its fields' types changed. Statistics saturate only where
 * they count no element. */
static bool any_empty(const char *from, int64_t apart, int64_t count,
                      const struct sumac_conversion *conversion) {
  const int test = conversion->empty.test;
  if (test == SUMAC_EMPTY_IF_CROSSED)
    return conversion->empty.type == SUMAC_F32
               ? any_crossed(from + conversion->empty.offset, apart, count, SUMAC_F32)
               : any_crossed(from + conversion->empty.offset, apart, count, SUMAC_F64);
  if (test == SUMAC_EMPTY_IF_NAN || (conversion->saturate && conversion->count < 5))
    return true;
  int64_t signs = 0;
  for (int64_t i = 0; (test || conversion->saturate) && i < count; i++)
    signs |= (int64_t)sumac_read_bits(from + i * apart, 0, 8) - !test;
  return signs < 0;
}

/* The count, mean and variance of statistics, which have 16 or 24 bytes, move as one. */
static void convert_fields(char *to, int64_t to_step, const char *from, int64_t from_step,
                           int64_t count, const struct sumac_conversion *conversion) {
  const int64_t to_apart = to_step * conversion->to_size,
                from_apart = from_step * conversion->from_size;
  const struct sumac_field *fields = conversion->fields;
  int same = 0;
  while (same < conversion->count && fields[same].from_type == fields[same].to_type &&
         fields[same].from_offset == fields[same].to_offset)
    same++;
  if (same == conversion->count && conversion->from_size == conversion->to_size) {
    copy_run(to, to_step, from, from_step, count, conversion->to_size);
    return;
  }
  same = same >= 3 && same < conversion->count ? 3 : 0;
  for (int64_t i = 0; same && i < count; i++) {
    const int last = fields[same].to_offset - 16;
    memcpy(to + i * to_apart, from + i * from_apart, 16);
    memcpy(to + i * to_apart + last, from + i * from_apart + last, 16);
  }
  for (int i = same; i < conversion->count; i++)
    convert_field(to + fields[i].to_offset, to_apart, from + fields[i].from_offset, from_apart,
                  count, fields[i]);
}

void sumac_cpu_convert(void *to, int64_t to_step, const void *from, int64_t from_step,
                       int64_t count, const struct sumac_conversion *conversion) {
  enum { FEWEST_BY_FIELDS = 16 };
  const int numbers = to_step == 1 && from_step == 1 ? numbers_in(conversion) : 0;
  if (conversion->count == 0) {
    copy_run(to, to_step, from, from_step, count, conversion->from_size);
  } else if (numbers) {
    if (!convert_numbers(to, from, count * numbers, conversion->fields[0]))
      sumac_convert_run(to, 1, from, 1, count, conversion);
  } else if (count >= FEWEST_BY_FIELDS && has_real_fields(conversion) &&
             !any_empty(from, from_step * conversion->from_size, count, conversion)) {
    convert_fields(to, to_step, from, from_step, count, conversion);
  } else {
    sumac_convert_run(to, to_step, from, from_step, count, conversion);
  }
}

/* How many columns the vectors took. Columns shorter than a square are read along with the next
 * ones, which must then follow them. */
static int64_t transpose(struct sumac_matrix to, struct sumac_matrix from, int64_t width,
                         int64_t rows, int size) {
  if (from.pitch == -1) {
    to = (struct sumac_matrix){to.data + (rows - 1) * to.pitch * size, to.step, -to.pitch};
    from = (struct sumac_matrix){from.data - (rows - 1) * size, from.step, 1};
  }
  if (to.step != 1 || from.pitch != 1 || from.step == 1 || !is_word(size))
    return 0;
  if (rows * size < SQUARE_BYTES)
    width = from.step == rows && rows > 1 ? width - SQUARE_BYTES / size / rows : 0;
  if (width * size < 2 * SQUARE_BYTES)
    return 0;
  LOOP(transpose)(to, from, width, rows, NULL, size);
  return width;
}

void sumac_cpu_transpose_runs(void *to, const void *from, const int64_t *starts, int64_t runs,
                              int64_t length, int size) {
  LOOP(transpose)((struct sumac_matrix){to, 1, runs}, (struct sumac_matrix){(char *)from, 0, 1},
                  runs, length, starts, size);
}

void sumac_cpu_convert_rows(struct sumac_matrix to, struct sumac_matrix from, int64_t width,
                            int64_t rows, const struct sumac_conversion *conversion) {
  enum { NARROW = 12, LONG_ROW_BYTES = 2048 };
  const int to_size = conversion->to_size;
  const int size = conversion->from_size;
  if (to.pitch == width * to.step && from.pitch == width * from.step) {
    width *= rows;
    rows = 1;
  }
  if (conversion->count == 0 && to.pitch == 1 && to.step == rows && from.step == 1 && rows > 1 &&
      rows <= SUMAC_MOST_INTERLEAVED && size <= 4 && are_words(to.data, from.data, size)) {
    LOOP(interleave)(to.data, from.data, from.pitch, rows, width, size);
    return;
  }
  /* Vectors are written along the side whose elements are adjacent. */
  if (to.pitch == 1 && to.step != 1 && rows > 1) {
    const int64_t columns = width;
    to = (struct sumac_matrix){to.data, to.pitch, to.step};
    from = (struct sumac_matrix){from.data, from.pitch, from.step};
    width = rows;
    rows = columns;
  }
  /* memcpy is faster on long rows, but costs more to start. */
  if (conversion->count == 0 && to.step == 1 && width > 1 &&
      (from.step == 1 ? width * size < LONG_ROW_BYTES
                      : from.step == 0 && are_words(to.data, from.data, size))) {
    LOOP(copy_rows)(to, from, width, rows, size);
    return;
  }
  const int64_t done = conversion->count ? 0 : transpose(to, from, width, rows, size);
  const bool by_columns = width - done < sumac_lesser(NARROW, rows);
  for (int64_t column = done; by_columns && column < width; column++)
    sumac_cpu_convert(to.data + column * to.step * to_size, to.pitch,
                      from.data + column * from.step * size, from.pitch, rows, conversion);
  for (int64_t row = 0; !by_columns && row < rows; row++)
    sumac_cpu_convert(to.data + (row * to.pitch + done * to.step) * to_size, to.step,
                      from.data + (row * from.pitch + done * from.step) * size, from.step,
                      width - done, conversion);
}
