/* What every call with an operator does with its inputs, whatever its shape. */
#pragma once

#include "src/check/bind.h"
#include "src/core/planner.h"
#include "src/run/executors.h"

/* The view for each of the kernels' inputs, which is absent if they do not read it. */
struct sumac_inputs {
  const sumac_view *views[SUMAC_MAX_INPUTS];
  const char *names[SUMAC_MAX_INPUTS];
};

/* Checks y, the weights and the mask against a checked x. */
sumac_status sumac_check_inputs(const struct sumac_choice *choice, const sumac_view *x,
                                const sumac_options *options, struct sumac_inputs *inputs);

/* Refuses a user's operator or expression that has no kernels for the device. */
sumac_status sumac_check_executor(const struct sumac_choice *choice, struct sumac_site site);

/* Gives a shape the strides of the inputs, or of an expression's coordinates, and of the mask. */
void sumac_shape_inputs(const struct sumac_choice *choice, const struct sumac_inputs *inputs,
                        const sumac_options *options, struct sumac_shape *shape);

/* Has a plan start at the first index, and at an expression's first point. */
void sumac_set_origin(const struct sumac_choice *choice, const sumac_options *options,
                      struct sumac_cursor *origin);
