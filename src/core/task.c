#include "src/core/task.h"

#include "src/core/error.h"

sumac_status sumac_refuse_offset(const struct sumac_task *task, int64_t number) {
  return sumac_fail(SUMAC_ERROR_DATA,
                    "offsets: number %" PRId64 " decreases, is negative, or passes the end of x "
                    "(%" PRId64 " elements)",
                    number, task->plan.reduced.count);
}
