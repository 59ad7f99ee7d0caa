/* An expression that has no operator. */
#include "src/check/call.h"

sumac_status sumac_for_each(sumac_queue *q, const sumac_op *expression, sumac_view indices,
                            const sumac_options *options) {
  uint8_t stand_in = 0;
  const sumac_view out = sumac_on_host(sumac_scalar(&stand_in, SUMAC_U8));
  struct sumac_job job;
  const sumac_status status =
      sumac_prepare(&(struct sumac_call){"for each", q, expression, &indices, &out,
                                         .options = options, .shape = SUMAC_SHAPE_AXES},
                    &job);
  job.task.ports[SUMAC_OUT].data = NULL;
  return status ? status : sumac_submit_job(q, &job);
}
