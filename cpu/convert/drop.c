#include "cpu/convert/drop.h"

#include "cpu/bind.h"
#include "src/ops/rows.h"
#include <string.h>

SUMAC_INLINE void drop_typed(uint8_t *restrict keep, const char *restrict elements, int64_t count,
                             sumac_type type) {
  const int64_t size = (int64_t)sumac_size_of(type);
  const sumac_type part = type == SUMAC_CF32 ? SUMAC_F32 : type == SUMAC_CF64 ? SUMAC_F64 : type;
  SUMAC_COLUMN_LOOP
  for (int64_t i = 0; i < count; i++) {
    const int first = sumac_is_nan(elements + i * size, part);
    const int last = part != type && sumac_is_nan(elements + i * size + size / 2, part);
    keep[i] &= (uint8_t)((first | last) - 1);
  }
}

SUMAC_INLINE void drop_nans(uint8_t *keep, const void *elements, sumac_type type, int64_t count) {
  if (type == SUMAC_F32)
    drop_typed(keep, elements, count, SUMAC_F32);
  else if (type == SUMAC_F64)
    drop_typed(keep, elements, count, SUMAC_F64);
  else if (type == SUMAC_CF32)
    drop_typed(keep, elements, count, SUMAC_CF32);
  else if (type == SUMAC_CF64)
    drop_typed(keep, elements, count, SUMAC_CF64);
  else
    drop_typed(keep, elements, count, type == SUMAC_F16 ? SUMAC_F16 : SUMAC_BF16);
}

bool sumac_has_filler(const sumac_op *op) {
  const struct sumac_row *row = sumac_row_of(op->builtin);
  return sumac_ignores_zeros(row) || row->result == SUMAC_RESULT_SAME ||
         row->term == SUMAC_TERM_EXPONENTIAL || row->combine == SUMAC_COMBINE_AND ||
         (row->combine == SUMAC_COMBINE_MULTIPLY && !sumac_is_complex(op->input_type));
}

uint64_t sumac_filler_of(const sumac_op *op) {
  const struct sumac_row *row = sumac_row_of(op->builtin);
  if (sumac_ignores_zeros(row) || row->term == SUMAC_TERM_MODULUS ||
      row->combine == SUMAC_COMBINE_AND)
    return row->combine == SUMAC_COMBINE_AND ? UINT64_MAX : 0;
  const sumac_type type = op->input_type;
  const uint64_t ones = UINT64_MAX >> (64 - 8 * op->input_size);
  const bool is_least = row->combine == SUMAC_COMBINE_LEAST;
  uint64_t bits = 1;
  if (sumac_is_float(type)) {
    _Alignas(8) char element[8];
    sumac_write_real(element, type,
                     row->combine == SUMAC_COMBINE_MULTIPLY ? 1
                     : is_least                             ? __builtin_inf()
                                                            : -__builtin_inf());
    bits = sumac_read_bits(element, 0, op->input_size);
  } else if (row->combine != SUMAC_COMBINE_MULTIPLY) {
    bits = (ones >> sumac_is_signed(type)) ^ (is_least ? 0 : ones);
  }
  return bits * (UINT64_MAX / ones);
}

/* Compilers make a plain loop load only the elements that it keeps, one by one. */
enum { BYTES = 32 };
typedef int8_t lanes8 __attribute__((vector_size(BYTES)));
typedef int16_t lanes16 __attribute__((vector_size(BYTES)));
typedef int32_t lanes32 __attribute__((vector_size(BYTES)));
typedef int64_t lanes64 __attribute__((vector_size(BYTES)));

/* Vectors pass by address, since the baseline has no registers for them. */
SUMAC_INLINE void find_unflagged(lanes64 *dropped, const uint8_t *keep, int size) {
  union {
    lanes8 all;
    int8_t half __attribute__((vector_size(BYTES / 2)));
    int8_t quarter __attribute__((vector_size(BYTES / 4)));
    int8_t eighth __attribute__((vector_size(BYTES / 8)));
  } flags;
  memcpy(&flags, keep, (size_t)(BYTES / size));
  if (size == 1)
    *dropped = (lanes64)(flags.all == 0);
  else if (size == 2)
    *dropped = (lanes64)(__builtin_convertvector(flags.half, lanes16) == 0);
  else if (size == 4)
    *dropped = (lanes64)(__builtin_convertvector(flags.quarter, lanes32) == 0);
  else if (size == 8)
    *dropped = __builtin_convertvector(flags.eighth, lanes64) == 0;
  else
    *dropped = (lanes64){keep[0], keep[0], keep[1], keep[1]} == 0;
}

SUMAC_INLINE void find_nans(lanes64 *dropped, const lanes64 *v, sumac_type type) {
  if (type == SUMAC_F16 || type == SUMAC_BF16)
    *dropped =
        (lanes64)(((lanes16)*v & INT16_MAX) > (int16_t)(type == SUMAC_F16 ? 0x7c00 : 0x7f80));
  else if (type == SUMAC_F32 || type == SUMAC_CF32)
    *dropped = (lanes64)(((lanes32)*v & INT32_MAX) > 0xff << 23);
  else
    *dropped = (*v & INT64_MAX) > INT64_C(0x7ff) << 52;
  if (type == SUMAC_CF32)
    *dropped = *dropped != 0;
  if (type == SUMAC_CF64)
    *dropped |= __builtin_shufflevector(*dropped, *dropped, 1, 0, 3, 2);
}

struct filling {
  char *to;
  const char *from;
  const uint8_t *keep;
  uint64_t filler;
  int64_t bytes;
};

/* With a `type`, its NaNs are dropped. */
SUMAC_INLINE void fill_vector(char *to, const char *from, const uint8_t *keep, uint64_t filler,
                              int size, sumac_type type) {
  lanes64 v, dropped;
  memcpy(&v, from, BYTES);
  if (type)
    find_nans(&dropped, &v, type);
  else
    find_unflagged(&dropped, keep, size);
  v ^= (v ^ (int64_t)filler) & dropped;
  memcpy(to, &v, BYTES);
}

SUMAC_INLINE void fill_sized(struct filling all, int size, sumac_type type) {
  enum { AHEAD = 2048 };
  const bool is_short = all.bytes < BYTES;
  for (; all.bytes >= BYTES; all.bytes -= BYTES, all.to += BYTES, all.from += BYTES) {
    __builtin_prefetch((const void *)((uintptr_t)all.from + AHEAD));
    fill_vector(all.to, all.from, all.keep, all.filler, size, type);
    if (!type)
      all.keep += BYTES / size;
  }
  if (all.bytes == 0)
    return;
  /* An element may be filled in twice. */
  if (!is_short) {
    const int64_t back = BYTES - all.bytes;
    fill_vector(all.to - back, all.from - back, type ? NULL : all.keep - back / size, all.filler,
                size, type);
    return;
  }
  char rest[BYTES] = {0};
  uint8_t flags[BYTES] = {0};
  memcpy(rest, all.from, (size_t)all.bytes);
  if (!type)
    memcpy(flags, all.keep, (size_t)(all.bytes / size));
  fill_vector(rest, rest, flags, all.filler, size, type);
  memcpy(all.to, rest, (size_t)all.bytes);
}

SUMAC_INLINE void fill_nans(struct filling all, sumac_type type) {
  if (type == SUMAC_F16)
    fill_sized(all, 2, SUMAC_F16);
  else if (type == SUMAC_BF16)
    fill_sized(all, 2, SUMAC_BF16);
  else if (type == SUMAC_F32)
    fill_sized(all, 4, SUMAC_F32);
  else if (type == SUMAC_F64)
    fill_sized(all, 8, SUMAC_F64);
  else if (type == SUMAC_CF32)
    fill_sized(all, 8, SUMAC_CF32);
  else
    fill_sized(all, 16, SUMAC_CF64);
}

SUMAC_INLINE void fill(struct filling all, sumac_type type) {
  const size_t size = sumac_size_of(type);
  if (!all.keep)
    fill_nans(all, type);
  else if (size == 1)
    fill_sized(all, 1, SUMAC_NO_TYPE);
  else if (size == 2)
    fill_sized(all, 2, SUMAC_NO_TYPE);
  else if (size == 4)
    fill_sized(all, 4, SUMAC_NO_TYPE);
  else if (size == 8)
    fill_sized(all, 8, SUMAC_NO_TYPE);
  else
    fill_sized(all, 16, SUMAC_NO_TYPE);
}

/* AVX-512 takes the loops of AVX2. */
#ifdef __x86_64__
#define WIDE_TARGET __attribute__((target(SUMAC_AVX2_FEATURES)))
#else
#define WIDE_TARGET
#endif

WIDE_TARGET static void drop_nans_wide(uint8_t *keep, const void *elements, sumac_type type,
                                       int64_t count) {
  drop_nans(keep, elements, type, count);
}

WIDE_TARGET static void fill_wide(const struct filling *all, sumac_type type) { fill(*all, type); }

void sumac_drop_nans(uint8_t *keep, const void *elements, sumac_type type, int64_t count) {
  if (sumac_cpu_isa == SUMAC_ISA_PORTABLE)
    drop_nans(keep, elements, type, count);
  else
    drop_nans_wide(keep, elements, type, count);
}

void sumac_fill_dropped(void *to, const void *from, sumac_type type, const uint8_t *keep,
                        uint64_t filler, int64_t count) {
  const struct filling all = {to, from, keep, filler, count * (int64_t)sumac_size_of(type)};
  if (sumac_cpu_isa == SUMAC_ISA_PORTABLE)
    fill(all, type);
  else
    fill_wide(&all, type);
}
