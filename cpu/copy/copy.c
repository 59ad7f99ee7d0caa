#include "cpu/copy/copy.h"

#include "cpu/convert/convert.h"
#include "cpu/threads.h"
#include "cpu/tuning.h"

static void copy_job(const void *context, int64_t job, void *room) {
  (void)room;
  const struct sumac_task *task = context;
  const struct sumac_port *to = &task->ports[SUMAC_OUT];
  const struct sumac_space *space = &task->plan.reduced;
  const struct sumac_axis *inner = &space->axes[0];
  const int64_t end = sumac_lesser(space->count, (job + 1) * COPY_JOB_ELEMENTS);
  for (int64_t i = job * COPY_JOB_ELEMENTS; i < end;) {
    const struct sumac_cursor cursor = sumac_seek((struct sumac_cursor){{0}}, space, 0, i);
    const int64_t count = sumac_lesser(end - i, inner->extent - i % inner->extent);
    sumac_cpu_convert(sumac_element_at(to, cursor.at[SUMAC_OUT]), inner->step.at[SUMAC_OUT],
                      sumac_element_at(&task->ports[SUMAC_X], cursor.at[SUMAC_X]),
                      inner->step.at[SUMAC_X], count, &to->conversion);
    i += count;
  }
}

sumac_status sumac_cpu_copy(struct sumac_context *context, const struct sumac_task *task) {
  (void)context;
  const int64_t count = task->plan.reduced.count;
  sumac_cpu_for(NULL, sumac_pieces(count, COPY_JOB_ELEMENTS),
                count * sumac_port_size(&task->ports[SUMAC_X]), copy_job, task);
  return SUMAC_OK;
}
