#include "cpu/scan/room.h"

#include "cpu/convert/convert.h"
#include "cpu/overrides.h"
#include "cpu/tuning.h"

bool sumac_scans_in_place(const struct sumac_task *task, const struct sumac_cursor *step) {
  return task->ports[SUMAC_OUT].conversion.count == 0 && step->at[SUMAC_OUT] == 1;
}

bool sumac_scans_in_lanes(const struct sumac_task *task) {
  return sumac_cpu_override(task->fold.bound->isa, sumac_op_of(task))->scan_segments;
}

int64_t sumac_scan_capacity(const struct sumac_task *task) {
  return sumac_lesser(sumac_packed_capacity(task),
                      (int64_t)sizeof((struct sumac_scan_room *)NULL)->results /
                          sumac_op_of(task)->result_size);
}

void sumac_store_scanned(const struct sumac_task *task, struct sumac_cursor first, int64_t step,
                         int64_t width, const struct sumac_rows *rows,
                         const struct sumac_rows *layers, struct sumac_scan_room *room) {
  const struct sumac_port *out = &task->ports[SUMAC_OUT];
  const struct sumac_conversion copy = sumac_copy_of(out->conversion.to_size);
  const int64_t each = width * rows->count, count = each * (layers ? layers->count : 1);
  /* Only long runs of adjacent elements convert in vectors. The block is done with. */
  const bool converts_first = out->conversion.count && (step != 1 || width < COLUMNS_ENOUGH) &&
                              count * copy.to_size <= (int64_t)sizeof room->block.buffers;
  const struct sumac_conversion *now = converts_first ? &copy : &out->conversion;
  char *results = converts_first ? (char *)room->block.buffers : room->results;
  if (converts_first)
    sumac_cpu_convert(results, 1, room->results, 1, count, &out->conversion);
  struct level {
    int64_t count, from, to;
  } inner = {rows->count, width, rows->step.at[SUMAC_OUT]}, outer = {1, 0, 0};
  if (layers)
    outer = (struct level){layers->count, each, layers->step.at[SUMAC_OUT]};
  if (step == 1 && sumac_copies_by_slabs(outer.count, outer.to, inner.to, copy.to_size)) {
    const struct level slabs = inner;
    inner = outer;
    outer = slabs;
  }
  for (int64_t i = 0; i < outer.count; i++)
    sumac_cpu_convert_rows(
        (struct sumac_matrix){sumac_element_at(out, first.at[SUMAC_OUT] + i * outer.to), step,
                              inner.to},
        (struct sumac_matrix){results + i * outer.from * now->from_size, 1, inner.from}, width,
        inner.count, now);
}

void sumac_store_totals(const struct sumac_task *task, struct sumac_cursor first, int64_t count,
                        struct sumac_scan_room *room) {
  if (sumac_has_totals(task))
    sumac_store_results(task, SUMAC_TOTAL, first.at[SUMAC_TOTAL],
                        task->plan.kept.axes[0].step.at[SUMAC_TOTAL], NULL,
                        room->accumulators.bytes, count);
}
