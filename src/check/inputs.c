#include "src/check/inputs.h"

#include "src/check/validate.h"
#include "src/core/error.h"

sumac_status sumac_check_inputs(const struct sumac_choice *choice, const sumac_view *x,
                                const sumac_options *options, struct sumac_inputs *inputs) {
  static const sumac_view absent;
  const sumac_op *op = choice->kernels;
  const sumac_view *const views[] = {x, &options->y, &options->weights};
  static const char *const names[] = {"x", "y", "weights"};
  if (op->expression_rank && x->rank != op->expression_rank)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "x: its rank is %d, but %s has rank %d", x->rank,
                      op->name, op->expression_rank);
  unsigned used = 0;
  for (int input = 0; input < SUMAC_MAX_INPUTS; input++) {
    enum sumac_source source = choice->sources[input];
    bool read = input < op->inputs && !op->expression_rank;
    inputs->views[input] = read ? views[source] : &absent;
    inputs->names[input] = names[source];
    used |= (unsigned)read << source;
  }
  for (int source = SUMAC_FROM_Y; source <= SUMAC_FROM_WEIGHTS; source++) {
    const sumac_view *view = views[source];
    if (!(used >> source & 1)) {
      if (!sumac_is_absent(view))
        return sumac_fail(SUMAC_ERROR_UNSUPPORTED, "%s: %s has no use for the option",
                          names[source], choice->op->name);
      continue;
    }
    sumac_status status = sumac_check_like(names[source], view, x);
    if (status)
      return status;
    if (view->type != x->type)
      return sumac_fail(SUMAC_ERROR_ARGUMENT, "%s: its type is %s, and x's %s", names[source],
                        sumac_type_name(view->type), sumac_type_name(x->type));
  }
  return sumac_check_flags("mask", &options->mask, x);
}

sumac_status sumac_check_executor(const struct sumac_choice *choice, struct sumac_site site) {
  const sumac_op *op = choice->kernels;
  if (site.executor == SUMAC_HOST || sumac_is_handle(choice->op))
    return SUMAC_OK;
  if (!op->device)
    return sumac_fail(SUMAC_ERROR_UNSUPPORTED,
                      "op: %s has no device kernels, but must run on device %d (%s); compile it "
                      "with Clang and sumac_add_kernels(), or pkg-config's offload flags",
                      op->name, site.executor, site.reason);
  if (sumac_devices->check(site.executor, op->device->architectures))
    return sumac_fail(SUMAC_ERROR_UNSUPPORTED, "op: %s: %s", op->name, sumac_last_error());
  return SUMAC_OK;
}

void sumac_shape_inputs(const struct sumac_choice *choice, const struct sumac_inputs *inputs,
                        const sumac_options *options, struct sumac_shape *shape) {
  static const int64_t unit_steps[] = {0, 0, 1, 0, 0};
  const int rank = choice->kernels->expression_rank;
  for (int input = 0; input < SUMAC_MAX_INPUTS; input++)
    if (inputs->views[input]->type)
      shape->strides[input] = inputs->views[input]->strides;
  /* Port X is the last coordinate, Y the one before, and Z the first of three. */
  for (int port = 0; port < rank; port++)
    shape->strides[port] = unit_steps + 3 - rank + port;
  if (!sumac_is_absent(&options->mask))
    shape->strides[SUMAC_MASK] = options->mask.strides;
}

void sumac_set_origin(const struct sumac_choice *choice, const sumac_options *options,
                      struct sumac_cursor *origin) {
  const int rank = choice->kernels->expression_rank;
  origin->at[SUMAC_INDEX] = options->first_index;
  for (int port = 0; port < rank; port++)
    origin->at[port] = options->origin[rank - 1 - port];
}
