#include "offload/executor.h"

#include "offload/bins/bins.h"
#include "offload/copy/copy.h"
#include "offload/own/own.h"
#include "offload/pass/pass.h"
#include "offload/quantiles/quantiles.h"
#include "offload/reduce/reduce.h"
#include "offload/runtime/devices.h"
#include "offload/runtime/locate.h"
#include "offload/runtime/memory.h"
#include "offload/runtime/order.h"
#include "offload/runtime/owners.h"
#include "offload/runtime/streams.h"
#include "offload/scan/scan.h"
#include "offload/segments/segments.h"
#include "offload/select/select.h"
#include "offload/topk/topk.h"

/* A built-in operator's tiled kernels convert elements, flags and results. A lone result is left to
 * the kernel that suits the input best. Other kernels take only their own types, and masks of C's
 * bool and int or of Fortran's logical. */
static bool takes(const struct sumac_task *task, int number) {
  const struct sumac_port *port = &task->ports[number];
  if (port->conversion.count == 0 || (number == SUMAC_MASK && sumac_port_size(port) == 4))
    return true;
  const struct sumac_op *op = sumac_has_operator(task) ? sumac_op_of(task) : NULL;
  return op && op->builtin && op->device->tile_scan && number != SUMAC_INITIAL &&
         number != SUMAC_TOTAL &&
         !(number == SUMAC_OUT && task->kind == SUMAC_REDUCE && task->plan.kept.count == 1 &&
           task->plan.reduced.count > 0);
}

const struct sumac_executor_table sumac_offload_executor = {
    .configure = sumac_configure_devices,
    .may_hold_data = sumac_devices_may_hold_data,
    .count = sumac_count_devices,
    .default_device = sumac_default_device,
    .check = sumac_check_device,
    .is_usable = sumac_is_usable_device,
    .describe = sumac_describe_devices,
    .locate = sumac_locate_address,
    .has_unified_memory = sumac_has_unified_memory,
    .owner_for = sumac_owner_for,
    .life = sumac_life_of,
    .streams = &sumac_streams,
    .allocate = sumac_device_allocate,
    .free = sumac_device_free,
    .copy = sumac_device_copy,
    .open = sumac_open_device,
    .close = sumac_close_device,
    .takes = takes,
    .takes_whole_lines = sumac_offload_takes_whole_lines,
    .finds_runs = sumac_offload_finds_runs,
    .longest = {[SUMAC_SELECT] = SUMAC_LONGEST_SELECTION,
                [SUMAC_TOP_K] = SUMAC_TOPK_LONGEST_LINE,
                [SUMAC_QUANTILES] = SUMAC_LONGEST_QUANTILE_PIECE},
    .start = {[SUMAC_REDUCE] = sumac_offload_reduce,
              [SUMAC_SEGMENTS] = sumac_offload_segments,
              [SUMAC_CHECK_OFFSETS] = sumac_offload_segments,
              [SUMAC_RUNS] = sumac_offload_runs,
              [SUMAC_SCAN] = sumac_offload_scan,
              [SUMAC_SELECT] = sumac_offload_select,
              [SUMAC_TOP_K] = sumac_offload_top_k,
              [SUMAC_QUANTILES] = sumac_offload_quantiles,
              [SUMAC_PASS] = sumac_offload_pass,
              [SUMAC_BIN] = sumac_offload_bin,
              [SUMAC_COPY] = sumac_offload_copy,
              [SUMAC_OWN_KERNEL] = sumac_offload_own_kernel},
    .takes_flat = sumac_offload_takes_flat,
    .flat = sumac_offload_flat,
    .wait = sumac_wait_for_device,
    .resume = sumac_resume_device};
