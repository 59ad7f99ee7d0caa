/* Sumac's side of quantiles.py, on either executor. */
#include <sumac/sumac.h>

/* A dense matrix, reduced along one axis. */
struct call {
  const void *x;
  const uint8_t *mask; /* may be NULL */
  const double *fractions;
  void *out;
  int64_t type, out_type, rows, columns, axis, count;
};

SUMAC_API int quantiles(const struct call *call) {
  const int64_t extents[] = {call->rows, call->columns};
  const int64_t results[] = {call->count, extents[1 - call->axis]};
  const sumac_view mask =
      call->mask ? sumac_row_major(call->mask, SUMAC_U8, 2, extents) : (sumac_view){0};
  return sumac_quantiles(NULL, sumac_row_major(call->x, (sumac_type)call->type, 2, extents),
                         call->fractions, (int)call->count,
                         sumac_row_major(call->out, (sumac_type)call->out_type, 2, results),
                         SUMAC_OPTIONS(SUMAC_AXES((int32_t)call->axis), .mask = mask));
}

/* The yardstick: so many floats, summed. */
SUMAC_API int flat_sum(const struct call *call) {
  float sum;
  return sumac_sum_f32(NULL, call->x, call->columns, &sum);
}
