/* Moving the tile in hand between the arrays and team memory. */
#ifndef SUMAC_DETAIL_OFFLOAD_TILE_COPIES_H
#define SUMAC_DETAIL_OFFLOAD_TILE_COPIES_H

#include <sumac/detail/offload/tile.h>

#if SUMAC_KERNEL_BODIES
/* The bytes of one run, or of a piece of one. There are none beyond the edge of the plan. */
struct sumac_span {
  char *far;
  int near, bytes;
};

SUMAC_INLINE struct sumac_span sumac_find_run(int port, int run) {
  const struct sumac_tile *tile = sumac_tile();
  const int inside = tile->tiling.ports[port].inside;
  int64_t far = 0;
  int near = tile->runs[port].near;
  int bytes = tile->runs[port].bytes;
  SUMAC_ROLLED
  for (int i = inside; i < inside + tile->tiling.ports[port].outside; i++) {
    const int axis = tile->tiling.ports[port].axes[i];
    const int outer = sumac_quotient(run, tile->tiling.axes[axis].length.inverse);
    const int at = run - outer * tile->tiling.axes[axis].length.value;
    bytes = at < tile->extents[axis] ? bytes : 0;
    far += at * tile->tiling.axes[axis].step.at[port];
    near += at * tile->tiling.axes[axis].near[port];
    run = outer;
  }
  return (struct sumac_span){
      (char *)((uintptr_t)tile->runs[port].far + (uintptr_t)(far * tile->tiling.ports[port].size)),
      near, bytes};
}

SUMAC_INLINE sumac_words sumac_read_piece(const char *from, int unit) {
  if (unit == SUMAC_VECTOR_BYTES)
    return *(const sumac_words *)from;
  const uint64_t bits = sumac_read_bits(from, 0, unit);
  return (sumac_words){(uint32_t)bits, (uint32_t)(bits >> 32)};
}

SUMAC_INLINE void sumac_write_piece(char *to, int unit, sumac_words words) {
  if (unit == SUMAC_VECTOR_BYTES)
    *(sumac_words *)to = words;
  else
    sumac_write_integer(to, unit, (uint64_t)words[1] << 32 | words[0]);
}

/* Most arrays have one axis between their runs, or none, and that stays in registers. */
struct sumac_pieces {
  int port, unit, runs, count;
  struct sumac_count each;
  bool is_simple;
  struct sumac_span first;
  int64_t far_step;
  int near_step;
};

SUMAC_INLINE struct sumac_pieces sumac_pieces_of(int port) {
  const struct sumac_tile *tile = sumac_tile();
  const int outside = tile->tiling.ports[port].outside;
  const int axis = tile->tiling.ports[port].axes[outside ? tile->tiling.ports[port].inside : 0];
  const int runs = outside == 1 ? tile->extents[axis] : tile->tiling.ports[port].runs;
  return (struct sumac_pieces){
      .port = port,
      .unit = tile->tiling.ports[port].unit,
      .runs = runs,
      .count = runs * tile->tiling.ports[port].pieces.value,
      .each = {tile->tiling.ports[port].pieces.value, tile->tiling.ports[port].pieces.inverse},
      .is_simple = outside <= 1,
      .first = {tile->runs[port].far, tile->runs[port].near, tile->runs[port].bytes},
      .far_step = tile->tiling.axes[axis].step.at[port] * tile->tiling.ports[port].size,
      .near_step = tile->tiling.axes[axis].near[port]};
}

SUMAC_INLINE struct sumac_span sumac_find_piece(struct sumac_pieces pieces, int number) {
  const int run = sumac_quotient(number, pieces.each.inverse);
  struct sumac_span span = pieces.first;
  if (pieces.is_simple) {
    span.far += run * pieces.far_step;
    span.near += run * pieces.near_step;
  } else {
    span = sumac_find_run(pieces.port, run);
  }
  const int at =
      (-span.near & (pieces.unit - 1)) + (number - run * pieces.each.value) * pieces.unit;
  return (struct sumac_span){(char *)((uintptr_t)span.far + (unsigned)at), span.near + at,
                             number < pieces.count && at + pieces.unit <= span.bytes};
}

/* A thread takes the bytes of a run that lie before its first whole vector, or after its last. */
SUMAC_SHARED_CODE void sumac_move_ends(int port, int runs, bool stores) {
  sumac_begin_shared_code();
  SUMAC_ROLLED
  for (int end = sumac_thread_anew(); end < 2 * runs; end += SUMAC_TEAM_THREADS) {
    const struct sumac_span run = sumac_find_run(port, end / 2);
    const char *from = stores ? sumac_near(run.near) : run.far;
    char *to = stores ? run.far : sumac_near(run.near);
    const int head = -run.near & (SUMAC_VECTOR_BYTES - 1);
    SUMAC_ROLLED
    for (int i = end % 2; run.bytes < head && i < run.bytes; i += 2)
      to[i] = from[i];
    const int count = run.bytes < head ? 0
                      : end % 2        ? (run.bytes - head) % SUMAC_VECTOR_BYTES
                                       : head;
    uint64_t held[4];
    SUMAC_UNROLL
    for (int log = 0; log < 4; log++) {
      const int smaller = count & ((1 << log) - 1);
      const int at = end % 2 ? run.bytes - smaller - (1 << log) : smaller;
      held[log] = count >> log & 1 ? sumac_read_bits(from + at, 0, 1 << log) : 0;
    }
    SUMAC_UNROLL
    for (int log = 0; log < 4; log++) {
      const int smaller = count & ((1 << log) - 1);
      if (count >> log & 1)
        sumac_write_integer(to + (end % 2 ? run.bytes - smaller - (1 << log) : smaller), 1 << log,
                            held[log]);
    }
  }
}

SUMAC_INLINE void sumac_move_any_ends(int port, bool stores) {
  const int runs = sumac_tiling()->ports[port].runs;
  if (sumac_tile()->runs[port].has_ends && sumac_thread_anew() < 2 * runs)
    sumac_move_ends(port, runs, stores);
}

/* A few loads are under way before the first is stored. */
SUMAC_INLINE void sumac_load_through_registers(struct sumac_pieces pieces) {
  enum { AT_ONCE = SUMAC_COPIES_AHEAD ? 8 : 4 };
  const int unit = !SUMAC_COPIES_AHEAD ? pieces.unit : pieces.unit == 1 ? 1 : 2;
  SUMAC_ROLLED
  for (int first = sumac_thread_anew(); first < pieces.count;
       first += AT_ONCE * SUMAC_TEAM_THREADS) {
    sumac_words held[AT_ONCE];
    int places[AT_ONCE];
    SUMAC_UNROLL
    for (int k = 0; k < AT_ONCE; k++) {
      const struct sumac_span piece =
          sumac_find_piece(SUMAC_VALUE(pieces), first + k * SUMAC_TEAM_THREADS);
      places[k] = piece.bytes ? piece.near : 0;
      held[k] = piece.bytes ? sumac_read_piece(piece.far, unit) : (sumac_words){0};
    }
    SUMAC_UNROLL
    for (int k = 0; k < AT_ONCE; k++)
      if (places[k])
        sumac_write_piece(sumac_near(places[k]), unit, held[k]);
  }
}

/* Whether the port has vectors, and one axis at most between its runs. */
SUMAC_INLINE bool sumac_has_plain_runs(int port) {
  return sumac_tiling()->ports[port].lanes_log > 0;
}

/* Moves the whole vectors of such runs, in a few instructions each. */
SUMAC_INLINE void sumac_move_plain_runs(int port, bool stores) {
  const struct sumac_pieces pieces = sumac_pieces_of(port);
  const int log = sumac_tiling()->ports[port].lanes_log;
  const int thread = sumac_thread_anew();
  const int lead = (thread & ((1 << log) - 1)) * SUMAC_VECTOR_BYTES;
  SUMAC_ROLLED
  for (int run = thread >> log; run < pieces.runs; run += SUMAC_TEAM_THREADS >> log) {
    const int begin = pieces.first.near + run * pieces.near_step;
    const int last = begin + pieces.first.bytes - SUMAC_VECTOR_BYTES;
    const int skip = (-begin & (SUMAC_VECTOR_BYTES - 1)) + lead;
    uintptr_t far =
        (uintptr_t)pieces.first.far + (uintptr_t)(run * pieces.far_step) + (unsigned)skip;
    SUMAC_ROLLED
    for (int near = begin + skip; near <= last;
         near += SUMAC_VECTOR_BYTES << log, far += (unsigned)SUMAC_VECTOR_BYTES << log) {
      if (stores)
        *(sumac_words *)far = *(const sumac_words *)sumac_near(near);
      else
        sumac_copy_ahead(sumac_near(near), (const void *)far, SUMAC_VECTOR_BYTES);
    }
  }
}

/* A bit for each port whose whole vectors go in bulk. That spares all warps but one the work. */
SUMAC_INLINE uint32_t sumac_bulky_ports(void) {
  return SUMAC_COPIES_IN_BULK ? sumac_tiling()->bulky : 0;
}

/* For the first warp, and a port with plain runs. */
SUMAC_INLINE void sumac_move_in_bulk(int port, bool stores) {
  const struct sumac_pieces pieces = sumac_pieces_of(port);
  SUMAC_ROLLED
  for (int run = sumac_thread_anew(); run < pieces.runs; run += sumac_warp_size()) {
    const int begin = pieces.first.near + run * pieces.near_step;
    const int skip = -begin & (SUMAC_VECTOR_BYTES - 1);
    const int bytes = (pieces.first.bytes - skip) & -SUMAC_VECTOR_BYTES;
    if (bytes > 0 && stores)
      sumac_store_bulk(pieces.first.far + run * pieces.far_step + skip, begin + skip, bytes);
    else if (bytes > 0)
      sumac_load_bulk(&sumac_tile()->bulk_loads, begin + skip,
                      pieces.first.far + run * pieces.far_step + skip, bytes);
  }
}

/* The first warp's part of sumac_start_tile(). */
SUMAC_SHARED_CODE void sumac_lead_tile(int64_t kept_tile, int64_t reduced_tile, int64_t begin,
                                       int64_t end) {
  sumac_begin_shared_code();
  sumac_locate_tile(kept_tile, reduced_tile, begin, end);
  if (!SUMAC_COPIES_IN_BULK)
    return;
  sumac_warp_barrier(sumac_all_lanes());
  sumac_fence_bulk();
  SUMAC_ROLLED
  for (uint32_t left = begin == end ? 0 : sumac_tiling()->loads & sumac_bulky_ports(); left;
       left &= left - 1)
    sumac_move_in_bulk(__builtin_ctz(left), false);
  sumac_warp_barrier(sumac_all_lanes());
  if (sumac_thread_anew() == 0)
    sumac_close_bulk_round(&sumac_tile()->bulk_loads);
}

SUMAC_INLINE void sumac_copy_pieces_ahead(struct sumac_pieces pieces) {
  SUMAC_ROLLED
  for (int number = sumac_thread_anew(); number < pieces.count; number += SUMAC_TEAM_THREADS) {
    const struct sumac_span piece = sumac_find_piece(SUMAC_VALUE(pieces), number);
    if (piece.bytes)
      sumac_copy_ahead(sumac_near(piece.near), piece.far, pieces.unit);
  }
}

SUMAC_SHARED_CODE void sumac_load_any_pieces(int port) {
  sumac_begin_shared_code();
  const struct sumac_pieces pieces = sumac_pieces_of(port);
  if (SUMAC_COPIES_AHEAD && pieces.unit >= 4)
    sumac_copy_pieces_ahead(SUMAC_VALUE(pieces));
  else
    sumac_load_through_registers(SUMAC_VALUE(pieces));
}

/* Starts to bring a tile in, in place of the last. Unless `end` is negative, the plan has one axis,
 * and the tile is the part of it from `begin` to there. A call saves registers to memory, as many
 * bytes as the tile has if every thread makes it, so the usual tile needs none of that kind. */
SUMAC_INLINE void sumac_start_tile(int64_t kept_tile, int64_t reduced_tile, int64_t begin,
                                   int64_t end) {
  sumac_team_barrier();
  if (sumac_thread_anew() < sumac_warp_size())
    sumac_lead_tile(kept_tile, reduced_tile, begin, end);
  sumac_team_barrier();
  const uint32_t loads = begin == end ? 0 : sumac_tiling()->loads;
  SUMAC_ROLLED
  for (uint32_t left = loads & ~sumac_bulky_ports(); left; left &= left - 1) {
    const int port = __builtin_ctz(left);
    /* A copy through a register would wait for each vector in turn. */
    if ((SUMAC_COPIES_AHEAD || !SUMAC_ON_GPU) && sumac_has_plain_runs(port))
      sumac_move_plain_runs(port, false);
    else
      sumac_load_any_pieces(port);
  }
  /* Last, since they wait for memory. */
  SUMAC_ROLLED
  for (uint32_t left = loads; left; left &= left - 1)
    sumac_move_any_ends(__builtin_ctz(left), false);
}

SUMAC_INLINE void sumac_await_tile(void) {
  sumac_await_copies();
  if (SUMAC_HAS_BULK_ENGINE && sumac_thread_anew() == 0)
    sumac_await_bulk_round(&sumac_tile()->bulk_loads);
  sumac_team_barrier();
}

SUMAC_SHARED_CODE void sumac_store_any_pieces(void) {
  sumac_begin_shared_code();
  const struct sumac_pieces pieces = sumac_pieces_of(SUMAC_OUT);
  SUMAC_ROLLED
  for (int number = sumac_thread_anew(); number < pieces.count; number += SUMAC_TEAM_THREADS) {
    const struct sumac_span piece = sumac_find_piece(SUMAC_VALUE(pieces), number);
    if (piece.bytes)
      sumac_write_piece(piece.far, pieces.unit,
                        sumac_read_piece(sumac_near(piece.near), pieces.unit));
  }
}

SUMAC_SHARED_CODE void sumac_store_in_bulk(void) {
  sumac_begin_shared_code();
  sumac_move_in_bulk(SUMAC_OUT, true);
  sumac_await_bulk_stores();
}

/* Sends a scan's results on their way, once every thread has written its own. */
SUMAC_INLINE void sumac_store_tile(void) {
  const bool is_bulky = sumac_bulky_ports() & 1U << SUMAC_OUT;
  if (is_bulky)
    sumac_fence_bulk();
  sumac_team_barrier();
  sumac_move_any_ends(SUMAC_OUT, true);
  if (is_bulky && sumac_thread_anew() < sumac_warp_size())
    sumac_store_in_bulk();
  else if (!is_bulky && sumac_has_plain_runs(SUMAC_OUT))
    sumac_move_plain_runs(SUMAC_OUT, true);
  else if (!is_bulky)
    sumac_store_any_pieces();
}

#endif

#endif
