#include "src/core/convert.h"

#include <string.h>

bool sumac_converts(sumac_type from, sumac_type to) {
  if (sumac_is_integer(from))
    return sumac_is_integer(to) || sumac_has_nan(to);
  return from == to || (sumac_is_float(from) && sumac_has_nan(to)) ||
         (sumac_is_complex(from) && sumac_is_complex(to));
}

struct sumac_conversion sumac_make_conversion(sumac_type from, sumac_type to) {
  struct sumac_conversion conversion = {.from_size = (int32_t)sumac_size_of(from),
                                        .to_size =
                                            to == SUMAC_TRUTH ? 1 : (int32_t)sumac_size_of(to)};
  bool same_bits = sumac_is_integer(from) && (sumac_is_integer(to) || to == SUMAC_TRUTH) &&
                   conversion.from_size == conversion.to_size;
  if (from == to || same_bits)
    return conversion;
  if (!sumac_is_complex(to)) {
    conversion.fields[conversion.count++] = (struct sumac_field){(uint8_t)from, 0, (uint8_t)to, 0};
    return conversion;
  }
  const uint8_t to_part = to == SUMAC_CF32 ? SUMAC_F32 : SUMAC_F64;
  const uint8_t from_part = from == SUMAC_CF32   ? SUMAC_F32
                            : from == SUMAC_CF64 ? SUMAC_F64
                                                 : (uint8_t)from;
  conversion.count = 2;
  conversion.fields[0] = (struct sumac_field){from_part, 0, to_part, 0};
  conversion.fields[1] = (struct sumac_field){sumac_is_complex(from) ? from_part : SUMAC_NO_TYPE,
                                              (uint8_t)(conversion.from_size / 2), to_part,
                                              (uint8_t)(conversion.to_size / 2)};
  return conversion;
}

/* Here steps are in bytes. */
struct walk {
  char *to;
  const char *from;
  int64_t to_step, from_step, count;
};

SUMAC_INLINE void copy_each(struct walk walk, size_t size) {
#pragma GCC unroll 4
  for (int64_t i = 0; i < walk.count; i++)
    memcpy(walk.to + i * walk.to_step, walk.from + i * walk.from_step, size);
}

static void copy_elements(struct walk walk, int size) {
  if (size == 1)
    copy_each(walk, 1);
  else if (size == 2)
    copy_each(walk, 2);
  else if (size == 4)
    copy_each(walk, 4);
  else if (size == 8)
    copy_each(walk, 8);
  else if (size == 16)
    copy_each(walk, 16);
  else
    copy_each(walk, (size_t)size);
}

/* With constant types the conversion is a few instructions. */
SUMAC_INLINE bool convert_if(struct walk walk, struct sumac_field field, sumac_type from,
                             sumac_type to) {
  if (field.from_type != from || field.to_type != to)
    return false;
  SUMAC_ROLLED
  for (int64_t i = 0; i < walk.count; i++)
    sumac_convert_number(walk.to + i * walk.to_step, to, walk.from + i * walk.from_step, from,
                         SUMAC_NO_TYPE);
  return true;
}

static void convert_field(struct walk walk, struct sumac_field field) {
  walk.to += field.to_offset;
  walk.from += field.from_offset;
  if (field.from_type == field.to_type) {
    copy_elements(walk, (int)sumac_size_of(field.to_type));
  } else if (!convert_if(walk, field, SUMAC_F32, SUMAC_F16) &&
             !convert_if(walk, field, SUMAC_F32, SUMAC_BF16) &&
             !convert_if(walk, field, SUMAC_F32, SUMAC_F64) &&
             !convert_if(walk, field, SUMAC_F64, SUMAC_F32)) {
    convert_if(walk, field, field.from_type, field.to_type);
  }
}

void sumac_convert_run(void *to, int64_t to_step, const void *from, int64_t from_step,
                       int64_t count, const struct sumac_conversion *conversion) {
  const int size = conversion->from_size;
  const struct walk walk = {to, from, to_step * conversion->to_size, from_step * size, count};
  if (conversion->count == 0 && to_step == 1 && from_step == 1)
    memcpy(to, from, (size_t)(count * size));
  else if (conversion->count == 0)
    copy_elements(walk, size);
  for (int i = 0; !conversion->saturate && i < conversion->count; i++)
    convert_field(walk, conversion->fields[i]);
  for (int64_t i = 0; (conversion->saturate || conversion->empty.test) && i < count; i++)
    if (conversion->saturate || sumac_is_empty(walk.from + i * walk.from_step, conversion))
      sumac_convert_fields(walk.to + i * walk.to_step, walk.from + i * walk.from_step, conversion);
}
