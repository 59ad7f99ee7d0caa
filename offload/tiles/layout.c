#include "offload/tiles/layout.h"

#include <stdlib.h>

enum {
  VECTOR = SUMAC_VECTOR_BYTES,
  SHORTEST_IN_VECTORS = 2 * VECTOR, /* a run of fewer bytes would be mostly ends */
  BANK_BYTES = 128
};

static int64_t whole_vectors(int64_t bytes) { return (bytes + VECTOR - 1) / VECTOR * VECTOR; }

int sumac_order_axes(const struct sumac_tiling *tiling, int port, uint8_t *axes) {
  int count = 0;
  for (int axis = 0; axis < tiling->rank; axis++) {
    const int64_t step = llabs(tiling->axes[axis].step.at[port]);
    int at = count;
    for (; step && at > 0 && llabs(tiling->axes[axes[at - 1]].step.at[port]) > step; at--)
      axes[at] = axes[at - 1];
    if (step) {
      axes[at] = (uint8_t)axis;
      count++;
    }
  }
  return count;
}

/* Copying a small gap between two runs takes fewer instructions than skipping it. */
static int64_t widest_gap(const struct sumac_tiling *tiling, int number, int64_t bytes) {
  if (!(tiling->loads >> number & 1))
    return 0;
  if (bytes < SHORTEST_IN_VECTORS)
    return tiling->ports[number].size <= 4 ? sumac_greater(VECTOR - bytes, 4) : 0;
  return sumac_lesser(bytes / 4, BANK_BYTES / 2);
}

/* Joins the axes whose elements are adjacent into one run, and gives its bytes. *below gets those
 * that lie before the first element. */
static int64_t make_run(struct sumac_tiling *tiling, int number, int crossed, int64_t *below) {
  struct sumac_tile_port *port = &tiling->ports[number];
  uint8_t order[SUMAC_TILE_AXES];
  const int count = sumac_order_axes(tiling, number, order);
  int64_t bytes = port->size;
  bool is_whole = true;
  *below = port->inside = port->outside = 0;
  for (int i = 0; i < count; i++) {
    struct sumac_tile_axis *axis = &tiling->axes[order[i]];
    const int64_t step = axis->step.at[number];
    const int64_t length = axis->length.value;
    axis->near[number] = 0;
    if (length == 1)
      continue;
    port->axes[port->inside + port->outside] = order[i];
    const int64_t stride = llabs(step) * port->size;
    const bool follows = stride >= bytes && stride <= bytes + widest_gap(tiling, number, bytes);
    /* Threads that are half the banks apart or more need a gap between their rows, and a quarter
     * where those are long enough to copy one by one. */
    const bool collides =
        order[i] == crossed && stride % (BANK_BYTES / (stride > BANK_BYTES / 2 ? 4 : 2)) == 0;
    if (port->outside > 0 || !is_whole || !follows || collides) {
      port->outside++;
      continue;
    }
    port->inside++;
    axis->near[number] = (int32_t)(step * port->size);
    *below += step < 0 ? stride * (length - 1) : 0;
    bytes += stride * (length - 1);
    /* A tile at the edge has fewer, and a gap behind them. */
    is_whole = length == axis->extent;
  }
  return bytes;
}

/* For the fewest instructions. Fewer than eight lanes would not read whole lines of memory. */
static int choose_lanes_log(int64_t runs, int64_t vectors) {
  enum { FEWEST_LOG = 3, RUN_COST = 2 };
  int best = 0;
  int64_t least = INT64_MAX;
  for (int log = FEWEST_LOG; 1 << log <= SUMAC_TEAM_THREADS; log++) {
    const int64_t rounds = ((runs << log) + SUMAC_TEAM_THREADS - 1) / SUMAC_TEAM_THREADS;
    const int64_t cost = rounds * (RUN_COST + ((vectors - 1) >> log) + 1);
    if (cost <= least) {
      least = cost;
      best = log;
    }
  }
  return best;
}

/* Gives the end of the port's room. */
static int64_t lay_out_port(struct sumac_tiling *tiling, int number, const void *data, int crossed,
                            int64_t start) {
  struct sumac_tile_port *port = &tiling->ports[number];
  int64_t below;
  int64_t bytes = make_run(tiling, number, crossed, &below);
  const bool in_vectors = bytes >= SHORTEST_IN_VECTORS;
  port->unit = in_vectors
                   ? VECTOR
                   : 1 << __builtin_ctzll((uintptr_t)data | (unsigned)port->size | VECTOR / 2);
  port->pieces = sumac_make_count(sumac_lesser(bytes / port->unit, INT32_MAX));
  int64_t runs = 1;
  for (int i = port->inside; i < port->inside + port->outside; i++) {
    struct sumac_tile_axis *axis = &tiling->axes[port->axes[i]];
    if (in_vectors)
      bytes +=
          (int64_t)(((uint64_t)axis->step.at[number] * (uint64_t)port->size - (uint64_t)bytes) %
                    VECTOR);
    if (port->axes[i] == crossed && bytes % (2 * VECTOR) == 0)
      bytes += VECTOR;
    axis->near[number] = (int32_t)bytes;
    bytes *= axis->length.value;
    runs *= axis->length.value;
  }
  port->runs = (int32_t)runs;
  port->lanes_log =
      in_vectors && port->outside <= 1 ? choose_lanes_log(runs, port->pieces.value) : 0;
  port->near = (int32_t)(start + whole_vectors(below));
  return start + whole_vectors(bytes) + 2 * VECTOR;
}

/* Whether a scan's results can take the places of its elements. */
static bool overlays_x(const struct sumac_task *task, const struct sumac_tiling *tiling) {
  const struct sumac_tile_port *x = &tiling->ports[SUMAC_X];
  const struct sumac_tile_port *out = &tiling->ports[SUMAC_OUT];
  bool same =
      x->size == out->size && x->unit == out->unit &&
      ((uintptr_t)sumac_origin_of(task, SUMAC_X) - (uintptr_t)sumac_origin_of(task, SUMAC_OUT)) %
              (unsigned)x->unit ==
          0;
  for (int i = 0; i < tiling->rank; i++) {
    const struct sumac_tile_axis *axis = &tiling->axes[i];
    same &= axis->near[SUMAC_X] == axis->near[SUMAC_OUT] &&
            (axis->step.at[SUMAC_X] - axis->step.at[SUMAC_OUT]) * x->size % x->unit == 0;
  }
  return same;
}

int64_t sumac_lay_out_tile(const struct sumac_task *task, int crossed, int slot_bytes,
                           struct sumac_tiling *tiling) {
  tiling->slots =
      (int32_t)whole_vectors((int64_t)offsetof(struct sumac_tile, tiling) + tiling->bytes);
  int64_t end = tiling->slots + whole_vectors(slot_bytes);
  for (int number = 0; number < SUMAC_TILE_PORTS; number++) {
    struct sumac_tile_port *port = &tiling->ports[number];
    /* Copies are fastest where a line of memory stays within one row of the banks. */
    const int64_t start = port->size ? sumac_pieces(end, BANK_BYTES) * BANK_BYTES : end;
    if (port->size && number != SUMAC_OUT && !(tiling->loads >> number & 1)) {
      /* The kernel makes these itself: an expression's values, or the heads of segments. */
      *port = (struct sumac_tile_port){.size = port->size, .near = (int32_t)start, .unit = 1};
      tiling->axes[0].near[number] = port->size;
      end = start + whole_vectors((int64_t)tiling->axes[0].length.value * port->size);
    } else if (port->size) {
      end = lay_out_port(tiling, number, task->ports[number].data, crossed, start);
    }
    if (number == SUMAC_OUT && port->size && overlays_x(task, tiling)) {
      port->near = tiling->ports[SUMAC_X].near;
      end = start;
    }
  }
  tiling->piece_starts = (int32_t)end;
  if (task->kind == SUMAC_RUNS || task->kind == SUMAC_SEGMENTS)
    end += whole_vectors((tiling->axes[0].length.value / sumac_greater(tiling->weight, 1) + 3) *
                         (int64_t)sizeof(uint16_t));
  return end;
}
