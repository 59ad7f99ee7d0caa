/* Template: the kernels that fold any plan; see struct sumac_geometry. */

#if SUMAC_INSTANCE_RANK > 1
/* An expression cannot be run twice to fill a batch, and a batch that is not full loads one point
 * after another. Along a row, most chunks would end in one. So here a thread takes one column of
 * several rows, which also lets a stencil reuse what it has loaded. */
SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_INSTANCE(walk_bands)(SUMAC_ACCUMULATOR all,
                                                          const SUMAC_INSTANCE(source) * source,
                                                          const struct sumac_layout *layout,
                                                          struct sumac_cursor start, int64_t chunk,
                                                          int stride, int lane) {
  enum { BATCH = SUMAC_INSTANCE(fold_batch) };
  const struct sumac_geometry *geometry = &layout->geometry;
  const struct sumac_space *space = &layout->plan.reduced;
  struct sumac_cursor along = space->axes[0].step;
  struct sumac_cursor down = space->axes[1].step;
  /* As constants, for the compiler's sake. */
  along.at[SUMAC_X] = down.at[SUMAC_Y] = 1;
  along.at[SUMAC_Y] = along.at[SUMAC_Z] = down.at[SUMAC_X] = down.at[SUMAC_Z] = 0;
  SUMAC_ROLLED
  for (; chunk < geometry->chunks; chunk += stride) {
    const int64_t band = sumac_divide(chunk, SUMAC_VALUE(geometry->by_chunks_per_row));
    const int64_t plane = sumac_divide(band, SUMAC_VALUE(geometry->by_bands));
    const int64_t column =
        ((chunk - band * geometry->chunks_per_row) << geometry->lanes_log) + lane;
    const int64_t row = (band - plane * geometry->bands) * BATCH;
    if (column >= space->axes[0].extent)
      continue;
    const struct sumac_cursor first =
        sumac_advance(sumac_advance(start, SUMAC_VALUE(along), column), SUMAC_VALUE(down), row);
    all = SUMAC_INSTANCE(fold_strided)(
        all, source, sumac_advance(first, SUMAC_VALUE(space->axes[2].step), plane),
        SUMAC_VALUE(down), BATCH, (int)sumac_lesser(BATCH, space->axes[1].extent - row));
  }
  return all;
}
#endif

/* Appends one member's share of one output, whose rows have `width` elements and come to `chunks`
 * chunks. Workers take turns if the operator commutes, so that the teams read memory in order, and
 * else each takes a stretch of its own. */
SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_INSTANCE(walk)(SUMAC_ACCUMULATOR all,
                                                    const SUMAC_INSTANCE(source) * source,
                                                    const struct sumac_layout *layout,
                                                    struct sumac_cursor start, int64_t width,
                                                    int64_t chunks, int part, int member) {
  enum { BATCH = SUMAC_INSTANCE(fold_batch) };
  const struct sumac_geometry *geometry = &layout->geometry;
  const struct sumac_space *space = &layout->plan.reduced;
  const int lanes_log = geometry->lanes_log;
  const int workers_log = geometry->members_log - lanes_log;
  const int lane = member & ((1 << lanes_log) - 1);
  int64_t chunk = (part << workers_log) + (member >> lanes_log);
  const int stride = SUMAC_OPERATOR(commutes) ? (int)geometry->parts << workers_log : 1;
  if (!SUMAC_OPERATOR(commutes)) {
    chunk *= geometry->chunks_per_worker;
    chunks = sumac_lesser(chunks, chunk + geometry->chunks_per_worker);
  }
#if SUMAC_INSTANCE_RANK > 1
  if (geometry->bands)
    return SUMAC_INSTANCE(walk_bands)(all, source, layout, start, chunk, stride, lane);
#endif
  SUMAC_ROLLED
  for (; chunk < chunks; chunk += stride) {
    struct sumac_cursor row_start = start;
    int64_t column = chunk;
    if (space->rank > 1) {
      int64_t row = sumac_divide(chunk, SUMAC_VALUE(geometry->by_chunks_per_row));
      column -= row * geometry->chunks_per_row;
      row_start = sumac_seek(start, space, 1, row);
    }
    column = (column * BATCH << lanes_log) + lane;
    if (column >= width)
      continue;
    int valid = (int)sumac_lesser(BATCH, ((width - column - 1) >> lanes_log) + 1);
    const struct sumac_cursor step = space->axes[0].step;
    all = SUMAC_INSTANCE(fold_strided)(all, source, sumac_advance(row_start, step, column),
                                       sumac_scale(step, 1 << lanes_log), BATCH, valid);
  }
  return all;
}

#if SUMAC_INSTANCE_EXACT
#include <sumac/detail/offload/exact_fold.h>
#else
SUMAC_INLINE void SUMAC_INSTANCE(fold_tile)(const struct sumac_launch *launch,
                                            const SUMAC_INSTANCE(source) * source, int64_t tile,
                                            int part) {
  const struct sumac_layout *layout = launch->layout;
  const struct sumac_geometry *geometry = &layout->geometry;
  const struct sumac_seat seat = sumac_take_seat(geometry);
  const int64_t output = (tile << geometry->across_log) + seat.place;

  SUMAC_ACCUMULATOR all = SUMAC_OPERATOR(identity)();
  if (output < geometry->outputs)
    all = SUMAC_INSTANCE(walk)(all, source, layout, sumac_seek_output(launch, output),
                               layout->plan.reduced.axes[0].extent, geometry->chunks, part,
                               seat.member);

  const int parts = (int)geometry->parts;
  const int across = 1 << geometry->across_log;
  SUMAC_ROLLED
  for (bool whole = parts == 1;; whole = true) {
    all = SUMAC_OPERATOR(team_reduce_groups)(all, 1 << geometry->spacing_log,
                                             1 << geometry->members_log,
                                             (SUMAC_ACCUMULATOR *)sumac_team_scratch());
    if (whole)
      break;
    SUMAC_ACCUMULATOR *partials =
        (SUMAC_ACCUMULATOR *)launch->partials + tile * parts * across + seat.place;
    if (seat.member == 0)
      partials[(int64_t)part * across] = all;
    sumac_team_barrier();
    if (!sumac_team_arrives_last(launch->tickets + tile, parts))
      return;
    all =
        SUMAC_INSTANCE(fold_partials)(partials, across, parts, seat.member, geometry->members_log);
  }
  if (seat.member == 0 && output < geometry->outputs)
    SUMAC_INSTANCE(answer)(launch, source, sumac_seek_output(launch, output), all);
}
#endif

/* Neighbouring teams take neighbouring tiles, which in a fold down columns are neighbours in
 * memory. */
SUMAC_INLINE void SUMAC_INSTANCE(fold_kernel)(const struct sumac_launch *launch) {
  SUMAC_IN_REGISTERS(launch)
  if (SUMAC_INSTANCE_EXACT && launch->doubts && *launch->doubts != launch->check)
    return;
  const SUMAC_INSTANCE(source) source = SUMAC_INSTANCE(open)(launch);
  const struct sumac_geometry *geometry = &launch->layout->geometry;
  SUMAC_ROLLED
  for (int64_t job = sumac_team_id(); job < geometry->tiles * geometry->parts;
       job += sumac_team_count()) {
    int64_t part = sumac_divide(job, SUMAC_VALUE(geometry->by_tiles));
    SUMAC_INSTANCE(fold_tile)(launch, &source, job - part * geometry->tiles, (int)part);
  }
}
