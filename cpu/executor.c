#include "cpu/executor.h"

#include "cpu/bind.h"
#include "cpu/bins/bins.h"
#include "cpu/copy/copy.h"
#include "cpu/flat/flat.h"
#include "cpu/pass/pass.h"
#include "cpu/quantiles/quantiles.h"
#include "cpu/reduce/reduce.h"
#include "cpu/scan/scan.h"
#include "cpu/scratch.h"
#include "cpu/segments/offsets.h"
#include "cpu/segments/segments.h"
#include "cpu/select/select.h"
#include "cpu/topk/topk.h"
#include "cpu/tuning.h"
#include <stdlib.h>

static bool configure(struct sumac_settings *settings) {
  if (settings->isa == SUMAC_ISAS)
    while (!sumac_cpu_has(--settings->isa)) {
    }
  sumac_cpu_isa = settings->isa;
  return sumac_cpu_has(settings->isa);
}

static void *allocate(int owner, bool pinned, size_t bytes) {
  enum { ALIGNMENT = 64 };
  (void)owner, (void)pinned;
  return aligned_alloc(ALIGNMENT, (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT);
}

static void release(int owner, bool pinned, void *data) {
  (void)owner, (void)pinned;
  free(data);
}

static sumac_status open_scratch(int owner, struct sumac_ordering ordering,
                                 struct sumac_context **context) {
  (void)ordering;
  struct sumac_cpu_scratch *scratch = allocate(owner, false, sizeof *scratch);
  if (!scratch)
    return sumac_lack_of_scratch(owner, false, sizeof *scratch);
  scratch->context = (struct sumac_context){.executor = &sumac_cpu_executor};
  scratch->partials = scratch->other_rooms = scratch->bins_of_values = (struct sumac_buffer){0};
  *context = &scratch->context;
  return SUMAC_OK;
}

static void close_scratch(struct sumac_context *context) {
  sumac_release(context, &sumac_scratch_of(context)->partials);
  sumac_release(context, &sumac_scratch_of(context)->other_rooms);
  sumac_release(context, &sumac_scratch_of(context)->bins_of_values);
  free(context);
}

static void bind(struct sumac_operator *bound, bool in_double) {
  sumac_cpu_bind(bound, sumac_cpu_isa, in_double);
}

/* It converts and gathers through small buffers in the first-level cache: see blocks.h. */
static bool takes(const struct sumac_task *task, int port) {
  (void)task, (void)port;
  return true;
}

static sumac_status wait(struct sumac_context *context) {
  (void)context;
  return SUMAC_OK;
}

const struct sumac_executor_table sumac_cpu_executor = {
    .configure = configure,
    .allocate = allocate,
    .free = release,
    .open = open_scratch,
    .close = close_scratch,
    .bind = bind,
    .takes = takes,
    .takes_whole_lines = sumac_cpu_takes_whole_lines,
    .start = {[SUMAC_REDUCE] = sumac_cpu_reduce,
              [SUMAC_SEGMENTS] = sumac_cpu_segments,
              [SUMAC_CHECK_OFFSETS] = sumac_cpu_check_offsets,
              [SUMAC_SCAN] = sumac_cpu_scan,
              [SUMAC_FINISH] = sumac_cpu_finish,
              [SUMAC_SELECT] = sumac_cpu_select,
              [SUMAC_TOP_K] = sumac_cpu_top_k,
              [SUMAC_QUANTILES] = sumac_cpu_quantiles,
              [SUMAC_PASS] = sumac_cpu_pass,
              [SUMAC_BIN] = sumac_cpu_bin,
              [SUMAC_COPY] = sumac_cpu_copy},
    .longest_flat = REDUCE_SPAN,
    .takes_flat = sumac_cpu_takes_flat,
    .flat = sumac_cpu_flat,
    .wait = wait};
