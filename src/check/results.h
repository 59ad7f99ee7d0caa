/* Between the caller's types and those of the bound kernels: results on their way out, and initial
 * values on their way in. */
#pragma once

#include "src/check/bind.h"

/* From the bound kernels' results to outputs of a checked type. */
struct sumac_conversion sumac_choose_store(const struct sumac_choice *choice,
                                           const struct sumac_operator *bound, sumac_type out,
                                           bool skip_nan);

/* Refuses initial values that cannot stand for the operator's results. */
sumac_status sumac_check_initial_type(const struct sumac_choice *choice, sumac_type given);

/* Sets the conversion of options->initial, whose type it checks, and whether the task resumes. It
 * needs the task's skip_nan. */
sumac_status sumac_choose_load(const struct sumac_choice *choice, const sumac_options *options,
                               const struct sumac_operator *bound, struct sumac_task *task);
