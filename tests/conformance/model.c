#include "model.h"

void model_create(model *m) {
  total_create(&m->re, m->op->traits & EXACT);
  total_create(&m->im, false);
  total_create(&m->squares, false);
  moments_create(&m->moments, m->op->number == SUMAC_BUILTIN_EXACT_MEAN);
  model_restart(m, 0);
}

void model_destroy(model *m) {
  total_destroy(&m->re);
  total_destroy(&m->im);
  total_destroy(&m->squares);
  moments_destroy(&m->moments);
}

static number modulus(sumac_type type, number x) {
  if (is_kind(type, INEXACT))
    return real(is_nan(x) ? NAN : x.im == 0 ? fabs(x.re) : hypot(x.re, x.im));
  return (number){fabs(x.re), 0, x.re < 0 ? -x.bits : x.bits};
}

/* x - y, or for integers its magnitude, which always fits in 64 bits. */
static number difference(sumac_type type, number x, number y) {
  if (is_kind(type, INEXACT))
    return (number){x.re - y.re, x.im - y.im, 0};
  const uint64_t gap = is_less(type, x, y) ? y.bits - x.bits : x.bits - y.bits;
  return (number){(double)gap, 0, gap};
}

static void add_product(model *m, number x, number y, number w) {
  if (is_kind(m->type, INTEGER)) {
    m->bits += x.bits * y.bits * w.bits;
    return;
  }
  total_add(&m->re, x.re, y.re, w.re);
  if (!is_kind(m->type, COMPLEX))
    return;
  total_add(&m->re, -x.im, y.im, w.re);
  total_add(&m->im, x.re, y.im, w.re);
  total_add(&m->im, x.im, y.re, w.re);
  if (w.im == 0)
    return;
  total_add(&m->re, -x.re, y.im, w.im);
  total_add(&m->re, -x.im, y.re, w.im);
  total_add(&m->im, x.re, y.re, w.im);
  total_add(&m->im, -x.im, y.im, w.im);
}

static void add_square(model *m, total *sum, number x, number w) {
  m->bits += x.bits * x.bits * w.bits;
  total_add(sum, x.re, x.re, w.re);
  if (x.im != 0)
    total_add(sum, x.im, x.im, w.re);
}

static void add_value(model *m, number x) {
  total_add(&m->re, x.re, 1, 1);
  if (x.im != 0)
    total_add(&m->im, x.im, 1, 1);
}

static void multiply(model *m, number x) {
  m->bits *= x.bits;
  if (is_kind(m->type, INTEGER))
    return;
  const long double re = m->product_re;
  m->product_re *= x.re;
  if (is_kind(m->type, COMPLEX)) {
    m->product_re -= m->product_im * x.im;
    m->product_im = re * x.im + m->product_im * x.re;
  }
  m->rounded_factors += fabs(x.re) + fabs(x.im) != 1 || x.re * x.im != 0;
}

static void lower_min(model *m, number x) {
  const bool is_lower_zero = x.re == 0 && m->min.re == 0 && signbit(x.re);
  if (is_nan(x) || is_less(m->type, x, m->min) || is_lower_zero)
    m->min = x;
}

static void raise_max(model *m, sumac_type type, number x) {
  const bool is_higher_zero = x.re == 0 && m->max.re == 0 && !signbit(x.re);
  if (is_nan(x) || is_less(type, m->max, x) || is_higher_zero)
    m->max = x;
}

/* The best value so far is in `max`, for argmin too. */
static void locate(model *m, sumac_type type, number x, int64_t index) {
  const bool is_better =
      m->op->number == SUMAC_BUILTIN_ARGMIN ? is_less(type, x, m->max) : is_less(type, m->max, x);
  if (m->index < 0 || (!is_nan(m->max) && (is_nan(x) || is_better))) {
    m->max = x;
    m->index = index;
  }
}

static void locate_modulus(model *m, number x, int64_t index) {
  const number size = modulus(m->type, x);
  const number best = m->max;
  const bool had_leader = m->index >= 0;
  locate(m, magnitude_type(m->type), size, index);
  if (!is_kind(m->type, COMPLEX))
    return;
  const double blur = fmax(ldexp(best.re, 3 - TYPES[m->type].digits),
                           ldexp(8, 2 - TYPES[m->type].max_exponent - TYPES[m->type].digits));
  const bool is_mirror = fabs(x.re) == fabs(m->leader.re) && fabs(x.im) == fabs(m->leader.im);
  if (had_leader && fabs(size.re - best.re) <= blur)
    m->is_near_tie |= !is_mirror;
  else if (m->index == index)
    m->is_near_tie = false;
  if (m->index == index)
    m->leader = x;
}

static void add_ordered(model *m, number x, number y, int64_t index) {
  switch (m->op->number) {
  case SUMAC_BUILTIN_ABSMAX:
    raise_max(m, magnitude_type(m->type), modulus(m->type, x));
    break;
  case SUMAC_BUILTIN_DISTANCE_MAX:
    raise_max(m, magnitude_type(m->type), modulus(m->type, difference(m->type, x, y)));
    break;
  case SUMAC_BUILTIN_ARGMIN:
  case SUMAC_BUILTIN_ARGMAX:
    locate(m, m->type, x, index);
    break;
  case SUMAC_BUILTIN_ARGABSMAX:
    locate_modulus(m, x, index);
    break;
  default:
    lower_min(m, x);
    raise_max(m, m->type, x);
  }
}

static void add_term(model *m, number x, number weight) {
  if (weight.re == 1 && weight.im == 0 && !is_kind(m->type, INTEGER))
    add_value(m, x);
  else
    add_product(m, x, whole(1), weight);
}

static void add_squared_term(model *m, number x, number weight) {
  if (is_kind(m->type, INTEGER))
    add_product(m, x, x, weight);
  else
    add_square(m, &m->re, x, weight);
}

bool uses_moments(const model *m) {
  const sumac_builtin op = m->op->number;
  return op == SUMAC_BUILTIN_EXACT_MEAN || op == SUMAC_BUILTIN_STDDEV ||
         op == SUMAC_BUILTIN_COVARIANCE || (m->is_weighted && (m->op->traits & NO_INITIAL));
}

void model_add(model *m, number x, number y, number weight, int64_t index) {
  m->count++;
  if (uses_moments(m)) {
    moments_add(&m->moments, !!(m->op->traits & TAKES_DDOF) + !!(m->op->traits & TAKES_Y), x.re,
                y.re, weight.re);
    add_ordered(m, x, y, index);
    return;
  }
  switch (m->op->number) {
  case SUMAC_BUILTIN_LOGSUMEXP:
    exponentials_add(&m->exponentials, x.re);
    break;
  case SUMAC_BUILTIN_SUM:
  case SUMAC_BUILTIN_EXACT_SUM:
    add_term(m, x, weight);
    break;
  case SUMAC_BUILTIN_ASUM:
  case SUMAC_BUILTIN_EXACT_ASUM:
    add_term(m, modulus(m->type, x), weight);
    break;
  case SUMAC_BUILTIN_DISTANCE_L1:
    add_term(m, modulus(m->type, difference(m->type, x, y)), weight);
    break;
  case SUMAC_BUILTIN_SUMSQ:
  case SUMAC_BUILTIN_EXACT_SUMSQ:
  case SUMAC_BUILTIN_NRM2:
    add_squared_term(m, x, weight);
    break;
  case SUMAC_BUILTIN_DISTANCE_SQ:
    add_squared_term(m, difference(m->type, x, y), weight);
    break;
  case SUMAC_BUILTIN_DOT:
  case SUMAC_BUILTIN_EXACT_DOT:
    add_product(m, x, y, weight);
    break;
  case SUMAC_BUILTIN_DOTC:
    add_product(m, (number){x.re, -x.im, x.bits}, y, weight);
    break;
  case SUMAC_BUILTIN_PROD:
    multiply(m, x);
    break;
  case SUMAC_BUILTIN_MEAN:
    add_value(m, x);
    break;
  case SUMAC_BUILTIN_VARIANCE:
  case SUMAC_BUILTIN_STATISTICS:
    add_value(m, x);
    add_square(m, &m->squares, x, weight);
    add_ordered(m, x, y, index);
    break;
  case SUMAC_BUILTIN_AND:
    m->bits &= x.bits;
    break;
  case SUMAC_BUILTIN_OR:
    m->bits |= x.bits;
    break;
  case SUMAC_BUILTIN_XOR:
    m->bits ^= x.bits;
    break;
  case SUMAC_BUILTIN_ANY:
    m->bits |= !is_zero(x);
    break;
  case SUMAC_BUILTIN_ALL:
    m->bits &= !is_zero(x);
    break;
  case SUMAC_BUILTIN_COUNT:
    m->bits += !is_zero(x);
    break;
  default:
    add_ordered(m, x, y, index);
  }
}

static void enter_initial(model *m, const char *initial) {
  if (is_location(m->op)) {
    const bool is_modulus = m->op->number == SUMAC_BUILTIN_ARGABSMAX;
    m->index = *(const int64_t *)initial;
    m->max = load(is_modulus ? magnitude_type(m->type) : m->type, initial + 8, 0);
    m->leader = m->max;
    return;
  }
  if (m->op->result == RESULT_RANGE) {
    m->min = load(m->type, initial, 0);
    m->max = load(m->type, initial, 1);
    return;
  }
  const number value = load(m->initial_type, initial, 0);
  if (m->op->number == SUMAC_BUILTIN_PROD) {
    multiply(m, value);
  } else if (m->op->number == SUMAC_BUILTIN_LOGSUMEXP) {
    exponentials_add(&m->exponentials, value.re);
  } else if (m->op->number == SUMAC_BUILTIN_NRM2) {
    add_square(m, &m->re, value, whole(1));
  } else {
    m->min = m->max = value;
    m->bits = value.bits;
    add_value(m, value);
  }
}

void model_restart(model *m, int64_t result) {
  const sumac_builtin op = m->op->number;
  const bool is_modulus = op == SUMAC_BUILTIN_ABSMAX || op == SUMAC_BUILTIN_ARGABSMAX ||
                          op == SUMAC_BUILTIN_DISTANCE_MAX;
  total_clear(&m->re);
  total_clear(&m->im);
  total_clear(&m->squares);
  if (uses_moments(m))
    moments_clear(&m->moments);
  m->exponentials = (exponentials){-INFINITY, 1};
  m->count = m->rounded_factors = 0;
  m->bits =
      op == SUMAC_BUILTIN_AND ? UINT64_MAX : op == SUMAC_BUILTIN_PROD || op == SUMAC_BUILTIN_ALL;
  m->product_re = 1;
  m->product_im = 0;
  m->min = highest(m->type);
  m->max = is_modulus ? whole(0) : op == SUMAC_BUILTIN_ARGMIN ? m->min : lowest(m->type);
  m->index = -1;
  m->leader = whole(0);
  m->is_near_tie = false;
  if (m->initial)
    enter_initial(m, (const char *)m->initial +
                         (m->has_many_initials ? (size_t)result * size_of(m->initial_type) : 0));
}
