/* Top-k by a shortlist for each line. Lines that lie side by side are transposed a panel at a time.
 */
#pragma once

#include "src/core/executor.h"

bool sumac_suits_panels(const struct sumac_task *task);
sumac_starter sumac_run_panels;
