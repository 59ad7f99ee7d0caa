#include "src/check/pointers.h"

#include "src/check/place.h"
#include "src/core/error.h"
#include "src/run/queue.h"
#include <string.h>

static void *pointer_at(const sumac_op *op, const void *arguments, int i) {
  void *pointer;
  memcpy((void *)&pointer, (const char *)arguments + op->pointer_offsets[i], sizeof pointer);
  return pointer;
}

sumac_view sumac_first_pointer(const sumac_op *op, const void *arguments,
                               const sumac_view *indices) {
  sumac_view view = {.type = SUMAC_U8, .memory = indices->memory, .device = indices->device};
  for (int i = 0; !view.data && i < op->pointer_count; i++)
    view.data = pointer_at(op, arguments, i);
  return view;
}

static sumac_status refuse_stray(const sumac_op *op, int i, struct sumac_site site) {
  const char *executor = site.executor == SUMAC_HOST ? "the CPU" : "a device";
  if (op->pointer_names)
    return sumac_fail(SUMAC_ERROR_PLACEMENT,
                      "arguments: %s runs on %s (%s), but pointer %d of \"%s\" is not there; map "
                      "all of them or none",
                      op->name, executor, site.reason, i + 1, op->pointer_names);
  if (!op->device)
    return sumac_fail(SUMAC_ERROR_UNSUPPORTED,
                      "op: lambda has no device kernels, but captures a device's data; compile it "
                      "with Clang and sumac_add_kernels(), or pkg-config's offload flags");
  return sumac_fail(
      SUMAC_ERROR_PLACEMENT,
      "lambda: it runs on %s (%s), but a pointer or reference that it captures is not "
      "there; map all of its arrays or none, and capture the rest by value",
      executor, site.reason);
}

sumac_status sumac_place_pointers(const sumac_queue *q, const sumac_view *indices,
                                  const struct sumac_port *first, struct sumac_job *job) {
  const sumac_op *op = &job->bound.op;
  if (op->pointer_count == 0)
    return SUMAC_OK;
  char *arguments = job->bound.arguments;
  sumac_view view = sumac_first_pointer(op, arguments, indices);
  const void *first_data = view.data;
  for (int i = 0; i < op->pointer_count; i++) {
    view.data = pointer_at(op, arguments, i);
    if (!view.data)
      continue;
    struct sumac_address at = sumac_address_on(first->device, first->data);
    const sumac_status status =
        view.data == first_data
            ? SUMAC_OK
            : sumac_locate_view(sumac_options_of(q), "arguments", &view, job->site.device, &at);
    if (status || at.device != job->site.executor)
      return status ? status : refuse_stray(op, i, job->site);
    memcpy(arguments + op->pointer_offsets[i], (void *)&at.data, sizeof at.data);
  }
  return SUMAC_OK;
}
