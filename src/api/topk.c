/* sumac_top_k() and sumac_bottom_k(): from the arguments to a task. */
#include "src/check/call.h"
#include "src/core/error.h"
#include "src/core/planner.h"

static void set_order(struct sumac_top_k *top_k, sumac_type type, bool largest, bool skip_nan) {
  const uint64_t sign = UINT64_C(1) << 63, direction = largest ? 0 : UINT64_MAX;
  const int size = (int)sumac_type_size(type);
  struct sumac_key_order order = {.flip = direction, .size = size};
  uint64_t identity;
  if (sumac_is_float(type)) {
    const int exponent_bits = type == SUMAC_F16 ? 5 : type == SUMAC_F64 ? 11 : 8;
    order.infinity = sign - (sign >> exponent_bits);
    order.nan = skip_nan ? 0 : largest ? UINT64_MAX : UINT64_C(1) << 32;
    identity = order.infinity | (largest ? sign : 0);
  } else {
    order.flip ^= sumac_is_signed(type) ? sign : 0;
    identity = order.flip;
  }
  top_k->order = order;
  top_k->identity = identity >> (64 - 8 * size);
}

/* Gives an output's stride from slot to slot, and from line to line along each axis of x. `axis` is
 * -1 for the whole of x. */
static sumac_status match_slots(const char *name, const sumac_view *out, sumac_type type,
                                const sumac_view *x, int axis, int64_t k, int64_t *slot_step,
                                int64_t *strides) {
  if (sumac_is_absent(out))
    return SUMAC_OK;
  sumac_status status = sumac_check_view(name, out);
  if (status)
    return status;
  if (out->type != type)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "%s: has type %s, but must have type %s", name,
                      sumac_type_name(out->type), sumac_type_name(type));
  sumac_view slots = axis < 0 ? (sumac_view){.rank = 1} : *x;
  const int slot_axis = axis < 0 ? 0 : axis;
  slots.extents[slot_axis] = k;
  status = sumac_match_output(name, out, &slots, 0, strides);
  *slot_step = strides[slot_axis];
  strides[slot_axis] = 0;
  return status;
}

static sumac_status check_input(const sumac_view *x, int64_t k, const sumac_options *options,
                                unsigned *axes) {
  sumac_status status = sumac_check_ordered("x", x);
  if (status)
    return status;
  status = sumac_read_axes(options, x->rank, axes);
  if (status)
    return status;
  if (options->axis_count > 1)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "axes: names %d axes, but at most one is taken",
                      options->axis_count);
  const int64_t length =
      options->axis_count ? x->extents[options->axes[0]] : sumac_count_elements(x);
  if (k < 0 || k > SUMAC_MAX_K)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "k: is %" PRId64 ", but must be from 0 to %d", k,
                      SUMAC_MAX_K);
  if (k > length)
    return sumac_fail(SUMAC_ERROR_ARGUMENT,
                      "k: is %" PRId64 ", but there are only %" PRId64 " elements to choose from",
                      k, length);
  if (options->first_index > INT64_MAX - length)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "first_index: the last index overflows");
  return sumac_check_flags("mask", &options->mask, x);
}

static sumac_status choose(sumac_queue *q, bool largest, const sumac_view *x, int64_t k,
                           const sumac_view *values, const sumac_view *indices,
                           const sumac_options *options) {
  unsigned axes = 0;
  sumac_status status =
      sumac_read_options(&options, SUMAC_TAKES_SKIP_NAN | SUMAC_TAKES_AXES | SUMAC_TAKES_MASK |
                                       SUMAC_TAKES_FIRST_INDEX);
  if (!status)
    status = check_input(x, k, options, &axes);
  if (status)
    return status;

  struct sumac_job job;
  struct sumac_port *ports = job.task.ports;
  sumac_begin_job(&job, SUMAC_TOP_K);
  job.task.slots = k;
  int64_t value_step = 0, index_step = 0;
  const int axis = options->axis_count ? options->axes[0] : -1;
  int64_t value_strides[SUMAC_MAX_RANK] = {0}, index_strides[SUMAC_MAX_RANK] = {0};
  status = match_slots("values", values, x->type, x, axis, k, &value_step, value_strides);
  if (!status)
    status = match_slots("indices", indices, SUMAC_I64, x, axis, k, &index_step, index_strides);
  if (status)
    return status;

  const struct sumac_operand operands[] = {
      {"x", x, SUMAC_READ, &ports[SUMAC_X]},
      {"mask", &options->mask, SUMAC_READ, &ports[SUMAC_MASK]},
      {"values", values, SUMAC_WRITTEN, &ports[SUMAC_OUT]},
      {"indices", indices, SUMAC_WRITTEN, &ports[SUMAC_POSITIONS]}};
  status = sumac_place(q, operands, 4, &job.site);
  if (status)
    return status;
  sumac_log_call(largest ? "top-k" : "bottom-k", NULL, x, &job.site);
  if (!ports[SUMAC_OUT].data && !ports[SUMAC_POSITIONS].data)
    return SUMAC_OK;
  ports[SUMAC_OUT].slot_step = value_step;
  ports[SUMAC_POSITIONS].slot_step = index_step;

  const struct sumac_shape shape = {
      .rank = x->rank,
      .extents = x->extents,
      .reduced = axes,
      .strides = {[SUMAC_X] = x->strides,
                  [SUMAC_MASK] = ports[SUMAC_MASK].data ? options->mask.strides : NULL,
                  [SUMAC_OUT] = value_strides,
                  [SUMAC_POSITIONS] = index_strides},
      .commutes = true,
      .uses_index = true};
  sumac_make_plan(&shape, &job.task.plan);
  job.task.plan.origin.at[SUMAC_INDEX] += options->first_index;
  set_order(&job.task.top_k, x->type, largest, options->flags & SUMAC_SKIP_NAN);
  return sumac_submit_job(q, &job);
}

sumac_status sumac_top_k(sumac_queue *q, sumac_view x, int64_t k, sumac_view values,
                         sumac_view indices, const sumac_options *options) {
  return choose(q, true, &x, k, &values, &indices, options);
}

sumac_status sumac_bottom_k(sumac_queue *q, sumac_view x, int64_t k, sumac_view values,
                            sumac_view indices, const sumac_options *options) {
  return choose(q, false, &x, k, &values, &indices, options);
}
