/* OpenMP answers for one byte at a time, under a lock, so some bytes stand for all. */
#include "offload/runtime/mapping.h"

#include "src/core/error.h"
#include <stdlib.h>

enum {
  /* Any mapped piece of this size holds a probe. The CPU takes far longer to read as much. */
  PROBE_BYTES = 256 << 10,
  /* Between the probes of any view. A mapped one needs no more: pieces that are mapped apart do not
   * lie on the device as they do on the host. */
  GAPS = 8
};

/* A view's axes that move, in bytes, with the longest stride last. */
struct lattice {
  int rank;
  struct {
    int64_t extent, stride;
  } axes[SUMAC_MAX_RANK];
};

static struct lattice lattice_of(const sumac_view *view) {
  struct lattice lattice = {0};
  for (int axis = 0; axis < view->rank; axis++) {
    if (view->extents[axis] == 1 || view->strides[axis] == 0)
      continue;
    const int64_t stride = labs(view->strides[axis]) * (int64_t)sumac_type_size(view->type);
    int at = lattice.rank++;
    for (; at > 0 && lattice.axes[at - 1].stride > stride; at--)
      lattice.axes[at] = lattice.axes[at - 1];
    lattice.axes[at].extent = view->extents[axis];
    lattice.axes[at].stride = stride;
  }
  return lattice;
}

/* Among the first `rank` axes, which span `bytes` from `first`. It skips the wide gaps of a sparse
 * view, which would take longer to probe than its elements to read. */
static bool has_mapped_piece(const struct lattice *lattice, int rank, const char *first,
                             int64_t bytes, struct sumac_mappings mappings) {
  if (rank > 0) {
    const int64_t extent = lattice->axes[rank - 1].extent;
    const int64_t stride = lattice->axes[rank - 1].stride;
    const int64_t inner = bytes - (extent - 1) * stride;
    if (stride > inner + 2 * (int64_t)PROBE_BYTES) {
      for (int64_t i = 0; i < extent; i++)
        if (has_mapped_piece(lattice, rank - 1, first + i * stride, inner, mappings))
          return true;
      return false;
    }
  }
  for (int64_t offset = 0; offset < bytes; offset += PROBE_BYTES)
    if (mappings.is_present(first + offset, mappings.device))
      return true;
  return rank > 0 && mappings.is_present(first + bytes - 1, mappings.device);
}

static bool is_uniform(const sumac_view *view, const char *first, int64_t bytes, const char *mapped,
                       struct sumac_mappings mappings) {
  const int64_t last = bytes - 1;
  const int64_t number_size = sumac_lesser((int64_t)sumac_type_size(view->type), sizeof(double));
  const int64_t gaps = sumac_lesser(GAPS, last / number_size);
  for (int64_t sample = gaps; sample > 0; sample--) {
    const int64_t offset = last * sample / gaps;
    if (mappings.mapped_address(first + offset, mappings.device) !=
        (mapped ? mapped + offset : NULL))
      return false;
  }
  if (mapped || bytes <= GAPS * (int64_t)PROBE_BYTES)
    return true;
  const struct lattice lattice = lattice_of(view);
  return !has_mapped_piece(&lattice, lattice.rank, first, bytes, mappings);
}

sumac_status sumac_follow_mapping(const struct sumac_stretch *stretch,
                                  struct sumac_mappings mappings, void **mapped) {
  const char *first = (const char *)stretch->view->data + stretch->low;
  char *there = mappings.mapped_address(first, mappings.device);
  *mapped = NULL;
  if (!is_uniform(stretch->view, first, stretch->high - stretch->low, there, mappings))
    return sumac_fail(SUMAC_ERROR_PLACEMENT, "%s: it is only partly mapped to device %d",
                      stretch->name, mappings.device);
  *mapped = there ? there - stretch->low : NULL;
  return SUMAC_OK;
}
