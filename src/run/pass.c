/* Running a shared pass. */
#include "cpu/pass/pass.h"
#include "offload/pass/pass.h"
#include "src/ops/builtins.h"
#include "src/run/settings.h"
#include <math.h>

static sumac_status execute(struct sumac_workspace *workspace, int executor,
                            const struct sumac_pass *pass, double *results) {
  if (executor == SUMAC_HOST)
    return sumac_cpu_many(pass, sumac_settings.isa, &workspace->cpu, results);
  struct sumac_device *device = NULL;
  const sumac_status status = sumac_open_device(workspace, executor, &device);
  return status ? status : sumac_offload_many(device, pass, results);
}

static bool is_identity_of_end(const struct sumac_pass_term *term, double result) {
  const int builtin = term->kernels->builtin;
  return (builtin == SUMAC_BUILTIN_MIN && result == INFINITY) ||
         (builtin == SUMAC_BUILTIN_MAX && result == -INFINITY);
}

/* A maximum of -inf had no element only if the minimum is +inf, which a second pass finds out. */
static sumac_status mark_empty_ends(struct sumac_workspace *workspace, int executor,
                                    const struct sumac_pass *pass, double *results) {
  struct sumac_pass opposite = *pass;
  int doubtful[SUMAC_PASS_TERMS];
  opposite.term_count = 0;
  for (int i = 0; i < pass->term_count; i++) {
    struct sumac_pass_term term = pass->terms[i];
    if (!is_identity_of_end(&term, results[i]))
      continue;
    term.kernels =
        sumac_builtin_kernels(results[i] > 0 ? SUMAC_BUILTIN_MAX : SUMAC_BUILTIN_MIN, pass->type);
    doubtful[opposite.term_count] = i;
    opposite.terms[opposite.term_count++] = term;
  }
  if (opposite.term_count == 0)
    return SUMAC_OK;
  double other_ends[SUMAC_PASS_TERMS];
  const sumac_status status = execute(workspace, executor, &opposite, other_ends);
  for (int i = 0; !status && i < opposite.term_count; i++)
    if (is_identity_of_end(&opposite.terms[i], other_ends[i]))
      results[doubtful[i]] = NAN;
  return status;
}

sumac_status sumac_run_pass(struct sumac_workspace *workspace, int executor,
                            const struct sumac_pass *pass, double *results) {
  const sumac_status status = execute(workspace, executor, pass, results);
  return status || !pass->skip_nan ? status : mark_empty_ends(workspace, executor, pass, results);
}
