#include "src/run/topk.h"

#include "src/run/pieces.h"
#include <string.h>

/* A sorted list in host memory. An index of -1 ends it early. */
struct ranking {
  int64_t indices[SUMAC_MAX_K];
  uint64_t values[SUMAC_MAX_K]; /* room for elements of the input's size, packed */
};

static uint64_t key_of_slot(const struct sumac_key_order *order, const struct ranking *ranking,
                            int64_t slot) {
  const int size = (int)order->size;
  return sumac_key64(order, sumac_read_bits(ranking->values, slot, size), size, order->infinity);
}

struct joining {
  struct sumac_top_k top_k;
  struct ranking *best, *merged, *latest;
  int64_t k, latest_slots;
  bool is_first;
};

static void merge(const struct joining *joining) {
  const struct ranking *a = joining->best, *b = joining->latest;
  struct ranking *to = joining->merged;
  const int size = (int)joining->top_k.order.size;
  for (int64_t i = 0, j = 0; i + j < joining->k;) {
    bool takes_b = j < joining->latest_slots && b->indices[j] >= 0;
    if (takes_b && a->indices[i] >= 0) {
      const uint64_t a_key = key_of_slot(&joining->top_k.order, a, i);
      const uint64_t b_key = key_of_slot(&joining->top_k.order, b, j);
      takes_b = b_key > a_key || (b_key == a_key && b->indices[j] < a->indices[i]);
    }
    const struct ranking *from = takes_b ? b : a;
    const int64_t slot = i + j, source = takes_b ? j++ : i++;
    to->indices[slot] = from->indices[source];
    memcpy((char *)to->values + slot * size, (const char *)from->values + source * size,
           (size_t)size);
  }
}

static sumac_status join(void *data, struct sumac_context *host) {
  (void)host;
  const struct joining *joining = data;
  const int64_t size = joining->top_k.order.size;
  for (int64_t slot = 0; joining->is_first && slot < joining->k; slot++) {
    joining->best->indices[slot] = -1;
    memcpy((char *)joining->best->values + slot * size, &joining->top_k.identity, (size_t)size);
  }
  merge(joining);
  *joining->best = *joining->merged;
  return SUMAC_OK;
}

static sumac_status send_ranking(struct sumac_stage stage, const struct sumac_task *task,
                                 const struct sumac_cursor *line, const struct ranking *ranking) {
  const void *const lists[] = {ranking->values, ranking->indices};
  sumac_status status = SUMAC_OK;
  for (int port = SUMAC_OUT; port <= SUMAC_POSITIONS && !status; port++)
    if (task->ports[port].data)
      status = sumac_send(stage, &task->ports[port], line->at[port], lists[port - SUMAC_OUT],
                          task->ports[port].type, task->slots);
  return status;
}

static sumac_status join_on_host(struct sumac_stage stage, struct sumac_pieces *pieces) {
  const struct sumac_task *task = pieces->whole;
  struct sumac_task *piece = &pieces->piece;
  const struct sumac_cursor line = piece->plan.origin;
  void *room;
  sumac_status status = sumac_get_buffer(stage.workspace, SUMAC_HOST, SUMAC_FOR_JOINING,
                                         3 * sizeof(struct ranking), &room);
  if (status)
    return status;
  struct ranking *best = room, *latest = best + 2;
  piece->slots = sumac_lesser(task->slots, piece->plan.reduced.count);
  piece->ports[SUMAC_OUT] =
      sumac_make_port(latest->values, SUMAC_HOST, task->ports[SUMAC_X].type, true);
  piece->ports[SUMAC_POSITIONS] = sumac_make_port(latest->indices, SUMAC_HOST, SUMAC_I64, true);
  piece->plan.origin.at[SUMAC_OUT] = piece->plan.origin.at[SUMAC_POSITIONS] = 0;
  status = sumac_run_piece(stage, piece, sumac_run_directly);
  struct joining joining = {task->top_k,         best, best + 1, latest, task->slots, piece->slots,
                            pieces->element == 0};
  if (!status)
    status = sumac_then(stage.workspace, SUMAC_BY_THE_WAIT, join, &joining, sizeof joining);
  return status || !sumac_ends_lines(pieces) ? status : send_ranking(stage, task, &line, best);
}

sumac_status sumac_run_top_k(struct sumac_stage stage, const struct sumac_task *task) {
  struct sumac_pieces pieces;
  sumac_status status =
      sumac_begin_pieces(&pieces, stage, task, sumac_footprint_of(stage, task), 1);
  while (!status && sumac_next_piece(&pieces))
    status = sumac_cuts_lines(&pieces) ? join_on_host(stage, &pieces)
                                       : sumac_run_piece(stage, &pieces.piece, sumac_run_directly);
  return status;
}
