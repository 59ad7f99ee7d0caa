/* What the reference's state means as a result, and how far from it the contract lets one be. */
#include "model.h"

static bool is_double(const model *m) {
  return real_type(m->type) == SUMAC_F64 || m->out_type == SUMAC_F64 || m->out_type == SUMAC_CF64;
}

static double roundoff(const model *m) { return is_double(m) ? 0x1p-53 : 0x1p-24; }

static double smallest(const model *m) { return is_double(m) ? 0x1p-1074 : 0x1p-149; }

/* The error of a sum, as a share of the sum of its terms' magnitudes. */
static double sum_bound(const model *m) {
  return is_double(m) ? (0x1p13 + (double)m->count * 0x1p-12) * 0x1p-53 : 0x1p-17;
}

static void expect_sum(const model *m, field *f) {
  const bool has_moduli = is_kind(m->type, COMPLEX) && (m->op->number == SUMAC_BUILTIN_ASUM ||
                                                        m->op->number == SUMAC_BUILTIN_DISTANCE_L1);
  const double magnitude = m->re.magnitude + m->im.magnitude;
  f->value = (number){total_f64(&m->re), total_f64(&m->im), 0};
  if (magnitude == 0) {
    f->value = whole(0);
    f->zero_has_sign = m->re.all_whole && m->im.all_whole;
  }
  /* Small whole numbers add up without rounding in any order. That shows one lost element among
   * millions, which the bound would hide. */
  if (has_moduli)
    f->tolerance = sum_bound(m) * magnitude + (double)m->count * smallest(m);
  else if (!m->re.all_whole || !m->im.all_whole || magnitude * roundoff(m) > 1)
    f->tolerance = sum_bound(m) * magnitude;
}

static void expect_sized(const model *m, field *f, sized want, double factor) {
  f->value = real(want.value);
  f->tolerance = factor * sum_bound(m) * want.size + smallest(m);
}

static void expect_mean(const model *m, field *f) {
  if (uses_moments(m)) {
    expect_sized(m, f, moments_mean(&m->moments), 1);
    return;
  }
  const double count = (double)m->count;
  f->value = (number){total_f64(&m->re) / count, total_f64(&m->im) / count, 0};
  f->tolerance = sum_bound(m) * (m->re.magnitude + m->im.magnitude) / count + smallest(m);
}

static void expect_variance(const model *m, field *f) {
  if (uses_moments(m)) {
    expect_sized(m, f, moments_variance(&m->moments, m->ddof), 4);
    return;
  }
  f->value = real(NAN);
  if (m->count > m->ddof)
    f->value.re =
        total_spread(&m->squares, &m->re, &m->im, m->count) / (double)(m->count - m->ddof);
  f->tolerance = 4 * sum_bound(m) * f->value.re;
}

static void expect_element(field *f, number value) {
  f->value = value;
  f->zero_has_sign = true;
}

static void expect_end(const model *m, field *f, number value) {
  expect_element(f, m->skips_nan && m->count == 0 && !m->initial ? real(NAN) : value);
}

/* A modulus or a difference is rounded, unless it is the magnitude of a real number. */
static void expect_modulus(const model *m, field *f) {
  expect_element(f, m->max);
  if (is_kind(m->type, COMPLEX) || m->op->number == SUMAC_BUILTIN_DISTANCE_MAX)
    f->tolerance = 4 * roundoff(m) * m->max.re + smallest(m);
}

static void expect_scalar(const model *m, field *f) {
  switch (m->op->number) {
  case SUMAC_BUILTIN_MIN:
    expect_end(m, f, m->min);
    return;
  case SUMAC_BUILTIN_MAX:
    expect_end(m, f, m->max);
    return;
  case SUMAC_BUILTIN_ABSMAX:
  case SUMAC_BUILTIN_DISTANCE_MAX:
    expect_modulus(m, f);
    return;
  case SUMAC_BUILTIN_MEAN:
    expect_mean(m, f);
    return;
  case SUMAC_BUILTIN_VARIANCE:
    expect_variance(m, f);
    return;
  case SUMAC_BUILTIN_STDDEV:
    expect_sized(m, f, moments_deviation(&m->moments, m->ddof), 2);
    return;
  case SUMAC_BUILTIN_COVARIANCE:
    expect_sized(m, f, moments_covariance(&m->moments, m->ddof), 4);
    return;
  case SUMAC_BUILTIN_EXACT_MEAN:
    expect_element(f,
                   real(total_quotient(&m->moments.x, &m->moments.weight, f->type == SUMAC_F32)));
    return;
  case SUMAC_BUILTIN_LOGSUMEXP:
    f->value = real((double)(m->exponentials.max + log((double)m->exponentials.sum)));
    f->tolerance = sum_bound(m) + 2 * roundoff(m) * fabs(f->value.re);
    return;
  case SUMAC_BUILTIN_NRM2:
    f->value = real(total_sqrt(&m->re));
    f->tolerance = sum_bound(m) * f->value.re + smallest(m);
    return;
  default:
    break;
  }
  if (is_kind(f->type, INTEGER)) {
    f->value = narrow(result_type(m->op, m->type), (number){0, 0, m->bits});
  } else if (m->op->traits & EXACT) {
    expect_element(f, real(f->type == SUMAC_F32 ? total_f32(&m->re) : total_f64(&m->re)));
  } else if (m->op->number == SUMAC_BUILTIN_PROD) {
    f->value = (number){(double)m->product_re, (double)m->product_im, 0};
    f->tolerance =
        4 * roundoff(m) * (double)m->rounded_factors * (fabs(f->value.re) + fabs(f->value.im));
  } else {
    expect_sum(m, f);
  }
}

static int expect_location(const model *m, field *fields) {
  int count = 0;
  if (!m->is_near_tie)
    fields[count++] = (field){.name = "index", .type = SUMAC_I64, .value = whole(m->index)};
  if (m->out_type == SUMAC_I64)
    return count;
  fields[count] = (field){.name = "value", .offset = sizeof(int64_t), .type = m->type};
  if (m->op->number == SUMAC_BUILTIN_ARGABSMAX) {
    fields[count].type = magnitude_type(m->type);
    expect_modulus(m, &fields[count]);
  } else {
    expect_end(m, &fields[count], m->max);
  }
  return count + 1;
}

static void expect_range(const model *m, size_t offset, field *fields) {
  fields[0] = (field){.name = "min", .offset = offset, .type = m->type};
  fields[1] = (field){.name = "max", .offset = offset + size_of(m->type), .type = m->type};
  expect_end(m, &fields[0], m->min);
  expect_end(m, &fields[1], m->max);
}

int model_fields(const model *m, field fields[MAX_FIELDS]) {
  if (is_location(m->op))
    return expect_location(m, fields);
  if (m->op->result == RESULT_RANGE) {
    expect_range(m, 0, fields);
    return 2;
  }
  if (m->op->result == RESULT_STATISTICS) {
    const sumac_type moment = real_type(m->type);
    fields[0] = (field){.name = "count", .type = SUMAC_I64, .value = whole(m->count)};
    fields[1] = (field){.name = "mean", .offset = 8, .type = moment};
    fields[2] = (field){.name = "variance", .offset = 8 + size_of(moment), .type = moment};
    expect_mean(m, &fields[1]);
    expect_variance(m, &fields[2]);
    expect_range(m, 8 + 2 * size_of(moment), &fields[3]);
    return 5;
  }
  if (m->out_type > LAST_TYPE) {
    const sumac_type moment = real_type(m->type);
    fields[0] = (field){.name = "covariance", .type = moment};
    fields[1] = (field){.name = "correlation", .offset = size_of(moment), .type = moment};
    expect_scalar(m, &fields[0]);
    expect_sized(m, &fields[1], (sized){moments_correlation(&m->moments), 1}, 8);
    return 2;
  }
  fields[0] = (field){.name = "value", .type = m->out_type};
  expect_scalar(m, &fields[0]);
  return 1;
}

/* Rounding is monotonic, so the ends of the allowed interval may be rounded to the output's type.
 */
static bool is_within(const field *f, double want, double got) {
  if (want == got)
    return !f->zero_has_sign || !signbit(want) == !signbit(got);
  if (isinf(want))
    return false;
  return narrow(f->type, real(want - f->tolerance)).re <= got &&
         got <= narrow(f->type, real(want + f->tolerance)).re;
}

bool field_accepts(const field *f, number got) {
  if (is_kind(f->type, INTEGER))
    return got.bits == narrow(f->type, f->value).bits;
  if (is_nan(f->value))
    return is_nan(got);
  return is_within(f, f->value.re, got.re) &&
         (!is_kind(f->type, COMPLEX) || is_within(f, f->value.im, got.im));
}
