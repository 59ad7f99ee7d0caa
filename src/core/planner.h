/* From a call's shapes to a plan, and from a plan to its pieces. */
#pragma once

#include <sumac/detail/plan.h>

/* A call's index space in the caller's own terms. */
struct sumac_shape {
  int rank;
  const int64_t *extents;
  unsigned reduced; /* a bit for each axis that is reduced, or scanned along */
  /* One stride for each axis; NULL for a port that the call lacks. The planner makes the index's.
   */
  const int64_t *strides[SUMAC_PORTS];
  bool commutes;   /* the reduced axes may be visited in any order */
  bool uses_index; /* the plan must carry the logical index */
  /* The strides of operands that have no port. Axes merge only where these run through them evenly
   * too. `sources`, unless NULL, takes the axis along which each reduced axis of the plan starts.
   */
  const int64_t *const *further;
  int further_count;
  int *sources;
};

/* Drops axes of extent 1, orders the rest by the stride of X as far as the operator allows, and
 * merges those that every port runs through evenly. The index never steps backwards. An empty
 * space is one axis of extent 0. */
void sumac_make_plan(const struct sumac_shape *shape, struct sumac_plan *plan);

/* Merges axes again, after a port's steps have changed. */
void sumac_merge_axes(struct sumac_space *space);

/* Makes `piece` the largest box of at most `limit` points that begins at point number `position` of
 * `whole`, and moves `origin` there. `position` is 0 or the end of a piece cut with that limit. */
void sumac_cut(const struct sumac_space *whole, int64_t position, int64_t limit,
               struct sumac_space *piece, struct sumac_cursor *origin);

/* Whether neighbouring outputs lie closer together in X than neighbouring elements of one output.
 */
bool sumac_runs_across(const struct sumac_plan *plan);

/* Whether the plan has one output, whose elements are adjacent in each of the first `inputs`
 * ports. */
bool sumac_is_flat(const struct sumac_plan *plan, int inputs);
