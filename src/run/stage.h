/* Staging: giving an executor a dense copy, piece by piece, of an operand that it cannot use as it
 * is, because it lives elsewhere or has another type. */
#ifndef SUMAC_RUN_STAGE_H
#define SUMAC_RUN_STAGE_H

#include "src/check/validate.h"
#include "src/run/queue.h"

/* What the staged operands of one piece may take together. */
enum { SUMAC_STAGE_BYTES = 6 << 20 };

struct sumac_stage {
  struct sumac_workspace *workspace;
  struct sumac_site site;
  size_t used; /* set it to 0 before each piece */
};

/* Room that both the executor and `home` (a device or SUMAC_HOST) can reach. */
sumac_status sumac_stage_room(struct sumac_stage *stage, int home, size_t bytes, void **room);

/* Copies what `piece` covers of an input to dense elements of `type`, then points the array and its
 * port of the piece at those. The dense layout has the reduced axes fastest, unless `across`. */
sumac_status sumac_stage_input(struct sumac_stage *stage, struct sumac_plan *piece, int port,
                               struct sumac_array *array, sumac_type type, bool across);

/* The same through any conversion. It leaves array->type alone. */
sumac_status sumac_stage_converted(struct sumac_stage *stage, struct sumac_plan *piece, int port,
                                   struct sumac_array *array, struct sumac_conversion conversion,
                                   bool across);

/* Likewise for an output, whose dense elements have conversion.from_size bytes. Axes along which
 * the port does not move take no room. `back` is for sumac_run_copy(), once they are written. */
sumac_status sumac_stage_output(struct sumac_stage *stage, struct sumac_plan *piece, int port,
                                struct sumac_array *array, struct sumac_conversion conversion,
                                bool across, struct sumac_copy *back);

/* Runs a copy on `home`, a device or SUMAC_HOST, which can reach both its ends. */
sumac_status sumac_run_copy(struct sumac_workspace *workspace, int home,
                            const struct sumac_copy *copy);

#endif
