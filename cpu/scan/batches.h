/* Scanning short lines and segments, many in one block. */
#pragma once

#include "cpu/threads.h"

/* Each is the body of a loop over jobs: the blocks of a struct sumac_columns, or a task's windows.
 */
sumac_loop_body sumac_scan_short_lines, sumac_scan_between_offsets, sumac_scan_from_heads;
