#include "cpu/copy/copy.h"

#include "cpu/executor.h"
#include "cpu/threads.h"
#include <string.h>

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

enum { JOB_ELEMENTS = 1 << 15 };

static void copy_job(const void *context, int64_t job, void *room) {
  (void)room;
  const struct sumac_copy *copy = context;
  const struct sumac_conversion *conversion = &copy->conversion;
  const struct sumac_axis *inner = &copy->space.axes[0];
  const int64_t end = sumac_lesser(copy->space.count, (job + 1) * JOB_ELEMENTS);
  for (int64_t i = job * JOB_ELEMENTS; i < end;) {
    const struct sumac_cursor cursor = sumac_seek((struct sumac_cursor){{0}}, &copy->space, 0, i);
    const int64_t count = sumac_lesser(end - i, inner->extent - i % inner->extent);
    sumac_convert_run((char *)copy->to + cursor.at[SUMAC_OUT] * conversion->to_size,
                      inner->step.at[SUMAC_OUT],
                      (const char *)copy->from + cursor.at[SUMAC_X] * conversion->from_size,
                      inner->step.at[SUMAC_X], count, conversion);
    i += count;
  }
}

void sumac_cpu_copy(const struct sumac_copy *copy) {
  sumac_cpu_for(NULL, sumac_pieces(copy->space.count, JOB_ELEMENTS),
                copy->space.count * copy->conversion.from_size, copy_job, copy);
}
