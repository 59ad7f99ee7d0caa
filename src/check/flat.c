#include "src/check/flat.h"

#include "src/ops/builtins.h"
#include <string.h>

/* An input or an output, and the alignment that the planner asks of it. */
struct bytes {
  const void *start;
  size_t size, alignment;
};

static inline struct bytes bytes_of(const void *start, sumac_type type, size_t size,
                                    int64_t count) {
  return (struct bytes){start, size * (size_t)count,
                        type > SUMAC_STRUCT_BASE ? 1 : size >> sumac_is_complex(type)};
}

static inline bool is_sound(struct bytes bytes) {
  return bytes.start && ((uintptr_t)bytes.start & (bytes.alignment - 1)) == 0;
}

static inline bool are_apart(struct bytes a, struct bytes b) {
  const uintptr_t distance = (uintptr_t)b.start - (uintptr_t)a.start;
  return is_sound(a) && is_sound(b) && distance + b.size - 1 >= a.size + b.size - 1;
}

/* The built-in operator that the planner would run. */
static inline int builtin_of(const struct sumac_flat_call *call) {
  const struct sumac_row *row = sumac_row_of(call->op->builtin);
  if (call->flat.gives == SUMAC_FLAT_ACCUMULATOR && row->both_ends && sumac_is_float(call->type))
    return row->both_ends;
  if (sumac_is_flat_scan(&call->flat) && row->wrapping && sumac_is_integer(call->out_type) &&
      call->flat.out_size == 4)
    return row->wrapping;
  return sumac_builtin_for_type(call->op->builtin, call->type);
}

/* Everything that can be told without asking where the operands live. */
static bool describe(struct sumac_flat_call *call) {
  /* Beyond this the planner checks for overflow. */
  const int64_t most = (int64_t)1 << 48;
  struct sumac_flat *flat = &call->flat;
  flat->kernels =
      sumac_is_handle(call->op) ? sumac_builtin_kernels(builtin_of(call), call->type) : call->op;
  if (!flat->kernels || flat->count <= 0 || flat->count > most || flat->ddof < 0)
    return false;
  const bool scans = sumac_is_flat_scan(flat);
  const size_t size = (size_t)flat->kernels->input_size;
  const struct bytes x = bytes_of(flat->input[SUMAC_X], call->type, size, flat->count);
  const struct bytes out =
      bytes_of(flat->out, call->out_type, flat->out_size, scans ? flat->count : 1);
  if (flat->kernels->inputs > 1 &&
      !are_apart((struct bytes){flat->input[SUMAC_Y], x.size, x.alignment}, out))
    return false;
  if (flat->value) {
    const struct bytes value = bytes_of(flat->value, call->type, size, 1);
    if (!are_apart(x, value) || !are_apart(out, value))
      return false;
  }
  return scans && x.start == out.start ? is_sound(x) && x.size == out.size : are_apart(x, out);
}

static bool locate(const sumac_queue_options *queue, struct sumac_home home, sumac_view view,
                   int preferred, struct sumac_address *at) {
  view.memory = home.memory;
  view.device = home.device;
  return sumac_locate_view(queue, "", &view, preferred, at) == SUMAC_OK;
}

/* Sets flat->device, and its addresses there. False unless the arrays are together, and a single
 * result on the host. */
SUMAC_OWN_FRAME static bool look_up(const sumac_queue_options *queue,
                                    struct sumac_flat_call *call) {
  struct sumac_flat *flat = &call->flat;
  const int forced = queue->executor == SUMAC_EXECUTOR_DEVICE ? queue->device : SUMAC_HOST;
  const bool scans = sumac_is_flat_scan(flat);
  struct sumac_address x;
  if (!locate(queue, call->x, sumac_vector(flat->input[SUMAC_X], call->type, flat->count), forced,
              &x))
    return false;
  flat->input[SUMAC_X] = x.data;
  flat->device = x.device;
  call->x = (struct sumac_home){x.device == SUMAC_HOST ? SUMAC_MEMORY_HOST : SUMAC_MEMORY_DEVICE,
                                x.device};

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
      y.device != x.device || out.device != (scans ? x.device : SUMAC_HOST))
    return false;
  call->y = call->x;
  flat->input[SUMAC_Y] = y.data;
  flat->out = out.data;
  return true;
}

static const char *name_of(const struct sumac_flat *flat) {
  static const char *const names[] = {"reduce", "accumulate", "inclusive scan", "exclusive scan"};
  return names[flat->gives];
}

bool sumac_try_flat(struct sumac_flat_call *call, sumac_status *status) {
  struct sumac_flat *flat = &call->flat;
  const sumac_queue_options *queue = sumac_options_of(call->q);
  if (!describe(call) || sumac_read_settings())
    return false;
  const bool states_device = call->x.memory == SUMAC_MEMORY_DEVICE ||
                             call->y.memory == SUMAC_MEMORY_DEVICE ||
                             call->out.memory == SUMAC_MEMORY_DEVICE;
  flat->device = SUMAC_HOST;
  if ((states_device || sumac_devices->count() > 0) && !look_up(queue, call))
    return false;
  struct sumac_site site = {flat->device, flat->device, NULL};
  if (sumac_choose_executor(queue, &site) || site.executor != flat->device ||
      !sumac_executor_of(flat->device)->takes_flat(flat))
    return false;
  if (sumac_settings.verbose)
    sumac_log((struct sumac_log_line){name_of(flat), call->op->name, flat->count, call->type, true},
              &site);
  *status = sumac_submit_flat(call->q, flat);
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
         view->memory <= SUMAC_MEMORY_DEVICE;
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
  const sumac_op *kernels = is_handle ? sumac_builtin_kernels(builtin_of(call), call->type) : op;
  if (!kernels || kernels->inputs != inputs ||
      (!is_handle &&
       (op->input_type != call->type || op->builtin || op->expression_rank || op->arguments_size)))
    return false;
  const sumac_type result =
      is_handle ? sumac_builtin_result_type(builtin_of(call), call->type) : op->result_type;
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
