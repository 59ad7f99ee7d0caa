#include "src/run/pass.h"

#include <math.h>

static sumac_status reduce_terms(struct sumac_stage stage, struct sumac_task task,
                                 const struct sumac_pass *pass, double *results) {
  task.pass.terms = pass;
  task.pass.results = results;
  const sumac_status status = sumac_run_directly(stage, &task);
  return status ? status : sumac_wait(stage.workspace);
}

static bool is_identity_of_end(const struct sumac_pass_term *term, double result) {
  return term->opposite && result == (term->combine == SUMAC_PASS_LEAST ? INFINITY : -INFINITY);
}

/* A maximum of -inf had no element only if the minimum is +inf, which a second pass finds out. */
SUMAC_OWN_FRAME static sumac_status
mark_empty_ends(struct sumac_stage stage, const struct sumac_task *task, double *results) {
  const struct sumac_pass *pass = task->pass.terms;
  struct sumac_pass opposite = *pass;
  opposite.term_count = 0;
  for (int i = 0; i < pass->term_count; i++) {
    struct sumac_pass_term term = pass->terms[i];
    if (!is_identity_of_end(&term, results[i]))
      continue;
    term.kernels = term.opposite;
    term.combine = term.combine == SUMAC_PASS_LEAST ? SUMAC_PASS_GREATEST : SUMAC_PASS_LEAST;
    term.slot = i;
    opposite.terms[opposite.term_count++] = term;
  }
  if (opposite.term_count == 0)
    return SUMAC_OK;
  double other_ends[SUMAC_PASS_TERMS] = {0};
  const sumac_status status = reduce_terms(stage, *task, &opposite, other_ends);
  for (int i = 0; !status && i < opposite.term_count; i++)
    if (is_identity_of_end(&opposite.terms[i], other_ends[i]))
      results[opposite.terms[i].slot] = NAN;
  return status;
}

sumac_status sumac_run_pass(struct sumac_stage stage, const struct sumac_task *task) {
  const struct sumac_pass *pass = task->pass.terms;
  const struct sumac_port *out = &task->ports[SUMAC_OUT];
  double results[SUMAC_PASS_TERMS] = {0};
  sumac_status status = reduce_terms(stage, *task, pass, results);
  if (!status && pass->skip_nan)
    status = mark_empty_ends(stage, task, results);
  for (int first = 0, end = 1; first < pass->term_count && !status; first = end++) {
    while (end < pass->term_count && pass->terms[end].slot == pass->terms[end - 1].slot + 1)
      end++;
    status = sumac_send(stage, out, pass->terms[first].slot * out->slot_step, &results[first],
                        SUMAC_F64, end - first);
  }
  return status;
}
