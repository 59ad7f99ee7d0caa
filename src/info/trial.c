#include "src/info/trial.h"

#include <stdlib.h>
#include <string.h>

static sumac_view refused(const char *problem) { return (sumac_view){.problem = problem}; }

sumac_view input(struct trial *t, enum input which) {
  const sumac_view host = t->inputs->views[which];
  const size_t bytes = (size_t)host.extents[0] * sumac_type_size(host.type);
  if (!t->placed[which]) {
    void *data;
    if (sumac_alloc(t->q, bytes, &data) || sumac_copy(t->q, data, host.data, bytes))
      return refused("the check could not place this input");
    t->placed[which] = data;
  }
  t->bytes_read += (int64_t)bytes;
  return sumac_vector(t->placed[which], host.type, host.extents[0]);
}

sumac_view input_rows(struct trial *t, enum input which, int64_t width) {
  const sumac_view x = input(t, which);
  return x.problem ? x : sumac_pitched(x.data, x.type, width, t->length / width, width);
}

size_t output_bytes(const struct output *output) {
  return (size_t)output->count * sumac_type_size(output->type);
}

/* So that a kernel which writes nothing cannot pass with what an earlier one left. */
static sumac_status blank(struct trial *t, const struct output *output) {
  const size_t bytes = output_bytes(output);
  void *pattern = malloc(bytes);
  if (!pattern)
    return SUMAC_ERROR_MEMORY;
  const sumac_status status = sumac_copy(t->q, output->data, memset(pattern, 0xA5, bytes), bytes);
  free(pattern);
  return status;
}

sumac_view output(struct trial *t, sumac_type type, int64_t count) {
  if (t->output_count == MOST_OUTPUTS)
    return refused("the check has no room for this output");
  struct output *made = &t->outputs[t->output_count++];
  if (!made->data) {
    *made = (struct output){NULL, type, count};
    if (sumac_alloc(t->q, output_bytes(made), &made->data) || blank(t, made))
      return refused("the check could not make this output");
  }
  return sumac_vector(made->data, type, count);
}

sumac_view output_like(struct trial *t, sumac_type type, sumac_view x) {
  int64_t count = 1;
  for (int axis = 0; axis < x.rank; axis++)
    count *= x.extents[axis];
  const sumac_view out = output(t, type, count);
  return out.problem ? out : sumac_row_major(out.data, type, x.rank, x.extents);
}

sumac_status repeat_trial(struct trial *t) {
  sumac_status status = SUMAC_OK;
  for (int i = 0; !status && i < t->output_count; i++)
    status = blank(t, &t->outputs[i]);
  t->count = t->bytes_read = t->output_count = 0;
  return status;
}

void clear_trial(struct trial *t) {
  for (int i = 0; i < t->output_count; i++)
    (void)sumac_free(t->q, t->outputs[i].data);
  memset(t->outputs, 0, sizeof t->outputs);
  t->count = t->bytes_read = t->output_count = 0;
}
