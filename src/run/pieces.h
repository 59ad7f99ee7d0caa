/* Cutting a task into pieces that fit the stage and the executor. Each kind of work joins them in
 * its own way. */
#pragma once

#include "src/run/stage.h"

/* Pieces come line by line, and in order along each. */
struct sumac_pieces {
  const struct sumac_task *whole;
  int64_t outputs, elements; /* the most that one has */
  int64_t output, element;   /* where this one starts */
  int64_t next_output, next_element;
  struct sumac_task piece;
};

/* Lines that are too long for a piece go `side_by_side` at a time. */
sumac_status sumac_begin_pieces(struct sumac_pieces *pieces, struct sumac_stage stage,
                                const struct sumac_task *task, struct sumac_footprint footprint,
                                int64_t side_by_side);

/* Sets pieces->piece. False after the last. */
bool sumac_next_piece(struct sumac_pieces *pieces);

static inline bool sumac_cuts_lines(const struct sumac_pieces *pieces) {
  return pieces->elements < pieces->whole->plan.reduced.count;
}

static inline bool sumac_ends_lines(const struct sumac_pieces *pieces) {
  return pieces->next_element == 0;
}
