/* What a bin must hold: MPFR's sum, or else what sumac_reduce() makes of its elements on the CPU,
 * which the conformance suite checks and which shares no kernel with the call under test. */
#include "cases.h"
#include "true_sums.h"

#include <math.h>
#include <string.h>

/* The rows of one bin, in order, and one of its columns. */
struct members {
  const int64_t *rows;
  int64_t count, bin, column;
};

static bool is_nan_at(sumac_view view, int64_t row, int64_t column) {
  return view.data && (isnan(real_at(element_of(view, row, column), view.type, 0)) ||
                       isnan(real_at(element_of(view, row, column), view.type, 1)));
}

static bool counts(const struct bin_case *c, int64_t row, int64_t column) {
  const sumac_options *o = &c->options;
  if (o->mask.data && !integer_at(element_of(o->mask, row, column), o->mask.type))
    return false;
  return !(o->flags & SUMAC_SKIP_NAN) ||
         !(is_nan_at(c->x, row, column) || is_nan_at(o->y, row, column) ||
           is_nan_at(o->weights, row, column));
}

/* A factor that is not there is 1, with no imaginary part to multiply an infinity by. */
static void add_products(const struct bin_case *c, int64_t row, int64_t column, int part) {
  const bool squares = c->op == SUMAC_BUILTIN_SUMSQ || c->op == SUMAC_BUILTIN_EXACT_SUMSQ;
  const sumac_view views[] = {c->x, squares ? c->x : c->options.y, c->options.weights};
  for (int parts = 0; parts < (c->x.type >= SUMAC_CF32 ? 8 : 1); parts++) {
    double factors[3];
    bool exists = __builtin_parity((unsigned)parts) == part;
    for (int k = 0; k < 3; k++) {
      exists &= views[k].data || !(parts >> k & 1);
      factors[k] =
          views[k].data ? real_at(element_of(views[k], row, column), c->x.type, parts >> k & 1) : 1;
    }
    if (c->op == SUMAC_BUILTIN_ASUM || c->op == SUMAC_BUILTIN_EXACT_ASUM)
      factors[0] = fabs(factors[0]);
    const bool is_negated =
        (__builtin_popcount((unsigned)parts) >= 2) != (c->op == SUMAC_BUILTIN_DOTC && parts & 1);
    if (exists)
      add_true_term(is_negated ? -factors[0] : factors[0], factors[1], factors[2]);
  }
}

static bool is_true_sum(const struct bin_case *c, struct members m, sumac_view initial, int part) {
  const sumac_type type = c->out.type == SUMAC_CF32   ? SUMAC_F32
                          : c->out.type == SUMAC_CF64 ? SUMAC_F64
                                                      : c->out.type;
  int64_t count = 0;
  begin_true_sum();
  if (initial.data)
    add_true_term(real_at(element_of(initial, m.bin, m.column), initial.type, part), 1, 1);
  for (int64_t i = 0; i < m.count; i++)
    if (counts(c, m.rows[i], m.column)) {
      add_products(c, m.rows[i], m.column, part);
      count++;
    }
  const bool is_mean = c->op == SUMAC_BUILTIN_MEAN;
  const double wanted = round_true_sum(type, is_mean ? count : 1);
  const double got = real_at(element_of(c->out, m.bin, m.column), c->out.type, part);
  if (memcmp(&got, &wanted, sizeof got) == 0)
    return true;
  /* A mean is rounded more than once. */
  static const double units[][2] = {
      {0}, {0x1p-10, 0x1p-24}, {0x1p-7, 0x1p-133}, {0x1p-23, 0x1p-149}, {0x1p-51, 0x1p-1074}};
  return is_mean && fabs(got - wanted) <= fmax(fabs(wanted) * units[type][0], units[type][1]);
}

static sumac_view gather(sumac_view view, struct members m, char **room) {
  if (!view.data)
    return view;
  const size_t size = sumac_type_size(view.type);
  for (int64_t i = 0; i < m.count; i++)
    memcpy(*room + (size_t)i * size, element_of(view, m.rows[i], m.column), size);
  view = sumac_vector(*room, view.type, m.count);
  *room += 16 * m.count;
  return view;
}

static bool are_same(const char *got, const char *wanted, sumac_type type) {
  return memcmp(got, wanted, sumac_type_size(type)) == 0 ||
         (isnan(real_at(got, type, 0)) && isnan(real_at(wanted, type, 0)));
}

static bool is_reduction(const struct bin_case *c, struct members m, sumac_view initial,
                         char *room) {
  sumac_options options = c->options;
  const sumac_view x = gather(c->x, m, &room);
  options.y = gather(options.y, m, &room);
  options.weights = gather(options.weights, m, &room);
  options.mask = gather(options.mask, m, &room);
  if (initial.data)
    options.initial = sumac_scalar(element_of(initial, m.bin, m.column), initial.type);
  int64_t wanted[2] = {0};
  assert_ok(sumac_reduce(sumac_if_target(0), sumac_builtin_op(c->op), x,
                         sumac_scalar(wanted, c->out.type), &options));
  const char *got = element_of(c->out, m.bin, m.column);
  const sumac_type value = c->out.type > SUMAC_STRUCT_BASE ? c->out.type >> 24 & 15 : c->out.type;
  if (!options.first_index) {
    const size_t last = sumac_type_size(c->out.type) - sumac_type_size(value);
    return are_same(got, (char *)wanted, value) &&
           are_same(got + last, (char *)wanted + last, value);
  }
  const int64_t place = wanted[0] - options.first_index;
  if (place >= 0 && place < m.count)
    wanted[0] = m.rows[place] + options.first_index;
  return are_same(got, (char *)wanted, SUMAC_I64) &&
         (c->out.type == SUMAC_I64 || are_same(got + 8, (char *)&wanted[1], value));
}

void check_bin_case(const struct bin_case *c, sumac_view initial, int64_t number) {
  int64_t *ends = memset(take_bytes((size_t)(c->bins + 1) * 8), 0, (size_t)(c->bins + 1) * 8);
  int64_t *rows = take_bytes((size_t)c->n * 8);
  char *room = take_bytes((size_t)c->n * 4 * 16);
  for (int64_t i = 0; i < c->n; i++)
    ends[integer_at(element_of(c->indices, i, 0), c->indices.type) + 1]++;
  for (int64_t bin = 0; bin < c->bins; bin++)
    ends[bin + 1] += ends[bin];
  for (int64_t i = 0; i < c->n; i++)
    rows[ends[integer_at(element_of(c->indices, i, 0), c->indices.type)]++] = i;
  const bool picks = c->op >= SUMAC_BUILTIN_MIN && c->op <= SUMAC_BUILTIN_ARGABSMAX;
  const bool is_complex = c->out.type == SUMAC_CF32 || c->out.type == SUMAC_CF64;
  for (int64_t cell = 0; cell < c->bins * (c->width ? c->width : 1); cell++) {
    const int64_t bin = cell % c->bins, begin = bin ? ends[bin - 1] : 0;
    const struct members m = {rows + begin, ends[bin] - begin, bin, cell / c->bins};
    const bool is_right =
        picks || (c->out.type > SUMAC_F64 && !is_complex)
            ? is_reduction(c, m, initial, room)
            : is_true_sum(c, m, initial, 0) && (!is_complex || is_true_sum(c, m, initial, 1));
    if (!is_right)
      fail_msg("case %lld: %s of %s into %s, bin %lld of %lld, column %lld, of %lld elements",
               (long long)number, sumac_op_name(sumac_builtin_op(c->op)),
               sumac_type_name(c->x.type), sumac_type_name(c->out.type), (long long)bin,
               (long long)c->bins, (long long)m.column, (long long)m.count);
  }
}
