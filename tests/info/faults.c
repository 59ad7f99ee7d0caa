/* Preloaded into sumac-info, it spoils a few calls on every executor but the reference. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sumac/sumac.h>

static bool is_spoilt(void) {
  const char *isa = getenv("SUMAC_ISA");
  return !isa || strcmp(isa, "portable") != 0;
}

/* The last bit of an exact sum is wrong, and a variance is off by more than rounding. */
sumac_status sumac_reduce(sumac_queue *q, const sumac_op *op, sumac_view x, sumac_view out,
                          const sumac_options *options) {
  __typeof__(sumac_reduce) *real;
  *(void **)&real = dlsym(RTLD_NEXT, __func__);
  sumac_status status = real(q, op, x, out, options);
  if (status || !is_spoilt() || (op != SUMAC_EXACT_SUM && op != SUMAC_VARIANCE))
    return status;
  double *last = (double *)out.data + out.extents[0] - 1;
  uint64_t bits;
  status = sumac_copy(q, &bits, last, sizeof bits);
  bits ^= op == SUMAC_VARIANCE ? 1 << 24 : 1;
  return status ? status : sumac_copy(q, last, &bits, sizeof bits);
}

/* Only the first call writes anything. */
sumac_status sumac_histogram(sumac_queue *q, sumac_view x, sumac_view edges, sumac_view out,
                             const sumac_options *options) {
  static int calls;
  __typeof__(sumac_histogram) *real;
  *(void **)&real = dlsym(RTLD_NEXT, __func__);
  return is_spoilt() && calls++ > 0 ? SUMAC_OK : real(q, x, edges, out, options);
}

/* The count is wrong. */
sumac_status sumac_select(sumac_queue *q, sumac_view x, sumac_view mask, sumac_view out,
                          int64_t *count) {
  __typeof__(sumac_select) *real;
  *(void **)&real = dlsym(RTLD_NEXT, __func__);
  const sumac_status status = real(q, x, mask, out, count);
  *count += is_spoilt();
  return status;
}

/* The process dies. */
sumac_status sumac_reduce_many(sumac_queue *q, const sumac_term *terms, int count, sumac_view out,
                               const sumac_options *options) {
  __typeof__(sumac_reduce_many) *real;
  *(void **)&real = dlsym(RTLD_NEXT, __func__);
  if (is_spoilt())
    (void)raise(SIGKILL);
  return real(q, terms, count, out, options);
}
