#include "moments.h"

#include <math.h>

enum { TOTALS = 6 };

static total *total_at(moments *m, int i) {
  total *const all[TOTALS] = {&m->weight, &m->x, &m->y, &m->xx, &m->yy, &m->xy};
  return all[i];
}

void moments_create(moments *m, bool exact) {
  for (int i = 0; i < TOTALS; i++)
    total_create(total_at(m, i), exact && i < 2);
}

void moments_destroy(moments *m) {
  for (int i = 0; i < TOTALS; i++)
    total_destroy(total_at(m, i));
}

void moments_clear(moments *m) {
  for (int i = 0; i < TOTALS; i++)
    total_clear(total_at(m, i));
}

void moments_add(moments *m, int variables, double x, double y, double weight) {
  total_add(&m->weight, isinf(weight) ? NAN : weight, 1, 1);
  total_add(&m->x, x, weight, 1);
  if (variables > 0)
    total_add(&m->xx, x, x, weight);
  if (variables < 2)
    return;
  total_add(&m->y, y, weight, 1);
  total_add(&m->yy, y, y, weight);
  total_add(&m->xy, x, y, weight);
}

sized moments_mean(const moments *m) {
  const double weight = total_f64(&m->weight);
  const double mean = weight == 0 ? NAN : total_f64(&m->x) / weight;
  return (sized){mean, (m->x.magnitude + fabs(mean) * m->weight.magnitude) / fabs(weight)};
}

static long double divisor(const moments *m, int64_t ddof) {
  const long double rest = total_long(&m->weight) - (long double)ddof;
  return rest > 0 ? rest : NAN;
}

/* How much taking ddof away magnifies the error of the weights' sum. */
static long double growth(const moments *m, int64_t ddof) {
  return total_long(&m->weight) / divisor(m, ddof);
}

static long double x_spread(const moments *m) {
  return total_comoment(&m->xx, &m->x, &m->x, &m->weight);
}

static long double y_spread(const moments *m) {
  return total_comoment(&m->yy, &m->y, &m->y, &m->weight);
}

sized moments_variance(const moments *m, int64_t ddof) {
  const long double variance = x_spread(m) / divisor(m, ddof);
  return (sized){(double)variance, (double)(variance * growth(m, ddof))};
}

sized moments_deviation(const moments *m, int64_t ddof) {
  const long double deviation = sqrtl(x_spread(m) / divisor(m, ddof));
  return (sized){(double)deviation, (double)(deviation * growth(m, ddof))};
}

sized moments_covariance(const moments *m, int64_t ddof) {
  const long double most = sqrtl(x_spread(m) * y_spread(m)) / divisor(m, ddof);
  const long double covariance =
      total_comoment(&m->xy, &m->x, &m->y, &m->weight) / divisor(m, ddof);
  return (sized){isnan(most) ? NAN : (double)covariance, (double)(most * growth(m, ddof))};
}

double moments_correlation(const moments *m) {
  return (double)(total_comoment(&m->xy, &m->x, &m->y, &m->weight) /
                  sqrtl(x_spread(m) * y_spread(m)));
}

void exponentials_add(exponentials *e, double x) {
  if (x > e->max)
    *e = (exponentials){x, e->sum * exp((double)(e->max - x)) + 1};
  else
    e->sum += x == e->max ? 1 : exp((double)(x - e->max));
}
