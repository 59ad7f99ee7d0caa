#include "src/check/flat.h"

#include <string.h>

static bool locate(const sumac_queue_options *queue, struct sumac_home home, sumac_view view,
                   int preferred, struct sumac_address *at) {
  view.memory = home.memory;
  view.device = home.device;
  return sumac_locate_view(queue, "", &view, preferred, at) == SUMAC_OK;
}

static bool takes_result(const sumac_queue_options *queue, const struct sumac_flat_call *call,
                         int home) {
  const struct sumac_flat *flat = &call->flat;
  struct sumac_address value = sumac_host_address(NULL);
  if (flat->value &&
      !locate(queue, call->out, sumac_scalar(flat->value, call->type), flat->device, &value))
    return false;
  if (sumac_is_flat_scan(flat))
    return home == flat->device;
  if (home == SUMAC_HOST)
    return value.device == SUMAC_HOST;
  return home == flat->device && !flat->value && flat->out_size == sumac_flat_result_size(flat);
}

/* Sets flat->device, and its addresses there. False unless the arrays are together, and a single
 * result is on the host or whole beside them. */
static bool look_up(const sumac_queue_options *queue, struct sumac_flat_call *call) {
  struct sumac_flat *flat = &call->flat;
  const int forced = queue->executor == SUMAC_EXECUTOR_DEVICE ? queue->device : SUMAC_HOST;
  const bool scans = sumac_is_flat_scan(flat);
  struct sumac_address x;
  if (!locate(queue, call->x, sumac_vector(flat->input[SUMAC_X], call->type, flat->count), forced,
              &x))
    return false;
  flat->input[SUMAC_X] = x.data;
  flat->device = x.device;
  flat->owner = x.owner;
  /* Stating a home would lose its owner. */
  call->x = x.owner
                ? (struct sumac_home){SUMAC_MEMORY_UNMAPPED, 0}
                : (struct sumac_home){
                      x.device == SUMAC_HOST ? SUMAC_MEMORY_HOST : SUMAC_MEMORY_DEVICE, x.device};

  struct sumac_flat there = *flat;
  /* Whatever the other operands turn out to be, so that a refused call looks none of them up twice.
   */
  there.input[SUMAC_Y] = x.data;
  if ((forced != SUMAC_HOST && forced != x.device) ||
      !sumac_executor_of(x.device)->takes_flat(&there))
    return false;
  struct sumac_address y = x;
  struct sumac_address out;
  if ((flat->kernels->inputs > 1 &&
       !locate(queue, call->y, sumac_vector(flat->input[SUMAC_Y], call->type, flat->count),
               x.device, &y)) ||
      !locate(queue, call->out, sumac_vector(flat->out, call->out_type, scans ? flat->count : 1),
              x.device, &out) ||
      y.device != x.device || !takes_result(queue, call, out.device))
    return false;
  flat->out_is_there = out.device != SUMAC_HOST;
  call->y = call->x;
  flat->input[SUMAC_Y] = y.data;
  flat->out = out.data;
  return true;
}

bool sumac_place_flat(struct sumac_flat_call *call) {
  static const char *const names[] = {"reduce", "accumulate", "inclusive scan", "exclusive scan"};
  struct sumac_flat *flat = &call->flat;
  const sumac_queue_options *queue = sumac_options_of(call->q);
  if (sumac_read_settings() ||
      ((sumac_states_device(call) || sumac_devices->may_hold_data()) && !look_up(queue, call)))
    return false;
  struct sumac_site site = sumac_site_on(flat->device, flat->owner);
  if (sumac_choose_executor(queue, &site) || site.executor != flat->device ||
      !sumac_executor_of(flat->device)->takes_flat(flat))
    return false;
  if (sumac_settings.verbose)
    sumac_log(
        (struct sumac_log_line){names[flat->gives], call->op->name, flat->count, call->type, true},
        &site);
  return true;
}

static bool is_zero(const sumac_options *options, size_t begin, size_t end) {
  static const char zeros[sizeof *options];
  return memcmp((const char *)options + begin, zeros, end - begin) == 0;
}

static bool has_only_y_and_ddof(const sumac_options *options) {
  return (options->size == 0 || options->size == sizeof *options) && options->flags == 0 &&
         options->axis_count == 0 &&
         is_zero(options, offsetof(sumac_options, weights), offsetof(sumac_options, ddof)) &&
         is_zero(options, offsetof(sumac_options, first_index), sizeof *options);
}

static bool has_rank(const sumac_view *view, int rank) {
  return view->rank == rank && !view->problem && view->memory >= SUMAC_MEMORY_AUTO &&
         view->memory <= SUMAC_MEMORY_UNMAPPED;
}

static bool is_dense_like(const sumac_view *view, const sumac_view *x) {
  return has_rank(view, 1) && view->strides[0] == 1 && view->extents[0] == x->extents[0];
}

/* Whether the operator's own kernels read x and y, and write `out`, with no conversion. */
static bool needs_no_conversion(const struct sumac_flat_call *call, int inputs) {
  const sumac_op *op = call->op;
  if (!op || op->version != SUMAC_DESCRIPTOR_VERSION || call->type < SUMAC_F16 ||
      call->type > SUMAC_CF64 || call->out_type == SUMAC_NO_TYPE ||
      (call->flat.ddof && !sumac_row_of(op->builtin)->has_ddof))
    return false;
  const bool is_handle = sumac_is_handle(op);
  const sumac_op *kernels =
      is_handle ? sumac_builtin_kernels(sumac_flat_builtin(call), call->type) : op;
  if (!kernels || kernels->inputs != inputs ||
      (!is_handle &&
       (op->input_type != call->type || op->builtin || op->expression_rank || op->arguments_size)))
    return false;
  const sumac_type result =
      is_handle ? sumac_builtin_result_type(sumac_flat_builtin(call), call->type) : op->result_type;
  if (sumac_is_flat_scan(&call->flat))
    return kernels->shapes & SUMAC_SHAPE_SCAN && call->out_type == result;
  /* An accumulator is that of the kernels for every shape. */
  if (call->flat.gives == SUMAC_FLAT_ACCUMULATOR)
    return kernels->shapes & SUMAC_SHAPE_FLAT &&
           call->out_type == SUMAC_STRUCT_BASE + kernels->accumulator_size;
  return call->out_type == result ||
         (call->out_type == SUMAC_I64 && sumac_locates(sumac_row_of(op->builtin)));
}

bool sumac_try_flat_views(const struct sumac_call *call, sumac_view *x, sumac_status *status) {
  const sumac_options *options = call->options;
  const sumac_view *out = call->out;
  const bool scans = call->shape == SUMAC_SHAPE_SCAN;
  if (!is_dense_like(x, x) || !(scans ? is_dense_like(out, x) : has_rank(out, 0)) ||
      (options && !has_only_y_and_ddof(options)))
    return false;
  const sumac_view *y = options && !sumac_is_absent(&options->y) ? &options->y : x;
  struct sumac_flat_call flat = {call->q,
                                 call->op,
                                 x->type,
                                 out->type,
                                 .flat = {.gives = scans ? SUMAC_FLAT_INCLUSIVE + call->exclusive
                                                         : SUMAC_FLAT_RESULT + call->raw,
                                          .input = {x->data, y->data},
                                          .count = x->extents[0],
                                          .ddof = options ? options->ddof : 0,
                                          .out = out->data,
                                          .out_size = sumac_size_of(out->type)},
                                 {x->memory, x->device},
                                 {y->memory, y->device},
                                 {out->memory, out->device}};
  if (!is_dense_like(y, x) || y->type != x->type || !needs_no_conversion(&flat, y == x ? 1 : 2))
    return false;
  if (sumac_try_flat(&flat, status))
    return true;
  x->data = (void *)flat.flat.input[SUMAC_X];
  x->memory = flat.x.memory;
  x->device = flat.x.device;
  return false;
}
