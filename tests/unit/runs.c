#include "runs.h"

#include "src/ops/builtins.h"
#include "support/harness.h"
#include <math.h>
#include <sys/mman.h>

sumac_type part_of(sumac_type type) {
  return type == SUMAC_CF32 ? SUMAC_F32 : type == SUMAC_CF64 ? SUMAC_F64 : type;
}

static double draw_float(rng *r, sumac_type type, enum filling filling, int64_t n) {
  static const double specials[] = {NAN, -NAN, INFINITY, -INFINITY};
  double small = (double)random_between(r, -20, 20);
  int reach = type == SUMAC_F64 ? 600 : type == SUMAC_F16 ? 10 : 120;
  switch (filling) {
  case SPARSE:
    return one_in(r, n) ? small : one_in(r, n) ? 0.0 : -0.0;
  case SPECIAL:
    return random_below(r, n) < 2 ? specials[random_below(r, 4)] : small;
  case HUGE_VALUES:
    return ldexp(small, reach);
  case TINY_VALUES:
    return ldexp(small, -reach);
  case FAR_MEAN:
    return one_in(r, n) ? 0 : 100 + small;
  case ROUNDED_AND_SPECIAL:
    return draw_float(r, type, SPECIAL, n) / 7;
  case ROUNDED:
    return small / 7;
  default:
    return small;
  }
}

static uint64_t draw_integer(rng *r, int bytes, enum filling filling, int64_t n) {
  uint64_t sign = 1ULL << (8 * bytes - 1);
  switch (filling) {
  case SMALL:
    return (uint64_t)random_between(r, -20, 20);
  case SPARSE:
    return one_in(r, n) ? 1ULL << random_below(r, 8 * bytes) : 0;
  case HUGE_VALUES:
    return sign + one_in(r, n);
  case TINY_VALUES:
    return one_in(r, n) ? 0 : UINT64_MAX;
  default:
    return random_bits(r);
  }
}

static char *guarded_room(void) {
  enum { GUARD = 1 << 16 };
  char *pages = mmap(NULL, ROOM + 2 * GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  assert_true(pages != MAP_FAILED && mprotect(pages + GUARD, ROOM, PROT_READ | PROT_WRITE) == 0);
  return pages + GUARD;
}

void *draw_array(rng *r, int room, sumac_type type, enum filling filling, int64_t n) {
  static char *rooms[ROOMS];
  if (!rooms[room])
    rooms[room] = guarded_room();
  int64_t bytes = n * (int64_t)sumac_type_size(type);
  char *array = rooms[room] + (one_in(r, 4) ? 0 : ROOM - bytes);
  sumac_type part = part_of(type);
  int size = (int)sumac_type_size(part);
  for (char *x = array; x < array + bytes; x += size)
    if (sumac_is_integer(part))
      sumac_write_integer(x, size, draw_integer(r, size, filling, n));
    else
      sumac_convert_number(x, part, &(double){draw_float(r, part, filling, n)}, SUMAC_F64, false);
  return array;
}

void fold_twice(const sumac_op *op, sumac_fold_kernel *fold, struct sumac_run run,
                char *two_results) {
  sumac_any_value all;
  op->identity(&all, 1);
  for (int pass = 0; pass < 2; pass++, run.index--) {
    fold(&run, &all);
    op->finish(&all, two_results + pass * op->result_size, 1, run.arguments);
  }
}
