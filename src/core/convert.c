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
  for (int64_t i = 0; i < walk.count; i++)
    memcpy(walk.to + i * walk.to_step, walk.from + i * walk.from_step, size);
}

/* With constant types the conversion is one instruction, and the dense loop vectorises. */
SUMAC_INLINE bool convert_if(struct walk walk, struct sumac_field field, sumac_type from,
                             int64_t from_size, sumac_type to, int64_t to_size) {
  if (field.from_type != from || field.to_type != to)
    return false;
  if (walk.from_step == from_size && walk.to_step == to_size) {
    for (int64_t i = 0; i < walk.count; i++)
      sumac_convert_number(walk.to + i * to_size, to, walk.from + i * from_size, from,
                           SUMAC_NO_TYPE);
    return true;
  }
  SUMAC_ROLLED
  for (int64_t i = 0; i < walk.count; i++)
    sumac_convert_number(walk.to + i * walk.to_step, to, walk.from + i * walk.from_step, from,
                         SUMAC_NO_TYPE);
  return true;
}

/* The conversions that inputs and masks most often need. */
static bool convert_commonly(struct walk walk, struct sumac_field field) {
  return convert_if(walk, field, SUMAC_F16, 2, SUMAC_F32, 4) ||
         convert_if(walk, field, SUMAC_BF16, 2, SUMAC_F32, 4) ||
         convert_if(walk, field, SUMAC_F16, 2, SUMAC_F64, 8) ||
         convert_if(walk, field, SUMAC_BF16, 2, SUMAC_F64, 8) ||
         convert_if(walk, field, SUMAC_F32, 4, SUMAC_F64, 8) ||
         convert_if(walk, field, SUMAC_F64, 8, SUMAC_F32, 4) ||
         convert_if(walk, field, SUMAC_I8, 1, SUMAC_I32, 4) ||
         convert_if(walk, field, SUMAC_I16, 2, SUMAC_I32, 4) ||
         convert_if(walk, field, SUMAC_U8, 1, SUMAC_U32, 4) ||
         convert_if(walk, field, SUMAC_U16, 2, SUMAC_U32, 4) ||
         convert_if(walk, field, SUMAC_U8, 1, SUMAC_F64, 8) ||
         convert_if(walk, field, SUMAC_I32, 4, SUMAC_I64, 8) ||
         convert_if(walk, field, SUMAC_U32, 4, SUMAC_U64, 8) ||
         convert_if(walk, field, SUMAC_I32, 4, SUMAC_TRUTH, 1);
}

void sumac_convert_run(void *to, int64_t to_step, const void *from, int64_t from_step,
                       int64_t count, const struct sumac_conversion *conversion) {
  const int size = conversion->from_size;
  const struct walk walk = {to, from, to_step * conversion->to_size, from_step * size, count};
  if (conversion->count > 0) {
    if (conversion->count == 1 && !conversion->saturate && !conversion->empty.test &&
        conversion->fields[0].from_offset == 0 && convert_commonly(walk, conversion->fields[0]))
      return;
    for (int64_t i = 0; i < count; i++)
      sumac_convert_fields(walk.to + i * walk.to_step, walk.from + i * walk.from_step, conversion);
  } else if (to_step == 1 && from_step == 1) {
    memcpy(to, from, (size_t)(count * size));
  } else if (size == 1) {
    copy_each(walk, 1);
  } else if (size == 4) {
    copy_each(walk, 4);
  } else if (size == 8) {
    copy_each(walk, 8);
  } else {
    copy_each(walk, (size_t)size);
  }
}
