/* From an operator and its types to what a reduction by index does with elements and cells. */
#pragma once

#include "src/check/bind.h"
#include "src/run/bins.h"

/* Refuses an operator whose cells could not merge in any order. With no input, it counts. */
sumac_status sumac_make_recipe(const struct sumac_choice *choice, bool has_input, bool skips_nan,
                               struct sumac_bin_job *job);

/* Checks the types of the results and of any initial values. */
sumac_status sumac_describe_results(const struct sumac_choice *choice, sumac_type out,
                                    const sumac_options *options, struct sumac_bin_job *job);
