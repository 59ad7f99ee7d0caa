#include "src/mpi/tiles.h"

#include "src/mpi/steps.h"

/* The least is kept negated, so that MPI_MAX merges both. */
struct range {
  int64_t most, negated_least;
};

struct survey {
  int64_t failure_word;
  struct range rank, dim, has_origin;
  struct range kept_origin; /* a hash of the origin in the dimensions other than `dim` */
  struct range last_subscripts[SUMAC_MAX_RANK];
};

static struct range only(int64_t value) { return (struct range){value, -value}; }

static const struct range nothing = {0, -INT64_MAX};

static bool varies(struct range range) { return range.most > -range.negated_least; }

/* The limit of sumac_options.first_index. */
static const int64_t MOST_ELEMENTS = (INT64_C(1) << 62) - 1;

static sumac_status describe(const struct tile *tile, struct survey *survey) {
  const sumac_view *const x = tile->x;
  if (x->problem)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "x: %s", x->problem);
  survey->rank = only(x->rank);
  survey->dim = only(tile->dim);
  survey->has_origin = only(tile->origin != NULL);
  /* An empty tile may have any shape, unless that gives the results theirs. */
  const bool counts = tile->dim != 0 || sumac_mpi_elements(x) != 0;
  struct signature kept = {{0}};
  for (int d = 0; d < x->rank; d++) {
    const int64_t first = tile->origin ? tile->origin[d] : 1;
    if (first < 1 || first > MOST_ELEMENTS)
      return sumac_fail(SUMAC_ERROR_ARGUMENT, "origin: %" PRId64 " is no subscript from 1", first);
    survey->last_subscripts[d] = counts ? only(first - 1 + x->extents[x->rank - 1 - d]) : nothing;
    if (tile->dim != 0 && d + 1 != tile->dim)
      sumac_mpi_sign(&kept, TOPIC_SHAPE, (uint64_t)first);
  }
  survey->kept_origin = only(kept.hashes[TOPIC_SHAPE]);
  return SUMAC_OK;
}

static sumac_status check_agreement(const struct survey *survey) {
  const char *disputed = NULL;
  if (varies(survey->rank))
    disputed = "how many dimensions x has";
  else if (varies(survey->dim))
    disputed = "dim";
  else if (varies(survey->has_origin))
    disputed = "whether there is an origin";
  else if (varies(survey->kept_origin))
    disputed = "the origin in a dimension other than dim";
  return disputed ? sumac_fail(SUMAC_ERROR_ARGUMENT, "comm: the ranks disagree on %s", disputed)
                  : SUMAC_OK;
}

static sumac_status check_parts_line_up(const struct tile *tile, const struct survey *survey) {
  const int along = tile->dim != 0 ? tile->dim : tile->x->rank;
  for (int d = 1; d <= tile->x->rank; d++)
    if (d != along && varies(survey->last_subscripts[d - 1]))
      return sumac_fail(SUMAC_ERROR_ARGUMENT,
                        "x: the ranks' parts cannot be joined along dimension %d, since their "
                        "extents differ in dimension %d%s",
                        along, d, tile->dim ? "" : "; to locate in tiles, give each its origin");
  return SUMAC_OK;
}

static sumac_status check_size(const int64_t *extents, int rank) {
  int64_t elements = 1;
  for (int d = 0; d < rank; d++)
    if (__builtin_mul_overflow(elements, extents[d], &elements) || elements > MOST_ELEMENTS)
      return sumac_fail(SUMAC_ERROR_ARGUMENT, "origin: the whole has 2^62 elements or more");
  return SUMAC_OK;
}

sumac_status sumac_mpi_join_tiles(const struct group *group, sumac_status status,
                                  const struct tile *tile, int64_t *extents) {
  struct survey survey = {0};
  if (status == SUMAC_OK)
    status = describe(tile, &survey);
  survey.failure_word = (int64_t)sumac_mpi_failure_word(group->rank, status);
  const int code = sumac_mpi_allreduce_in_place(&survey, sizeof survey / sizeof(int64_t),
                                                MPI_INT64_T, MPI_MAX, group, NULL);
  if (code != MPI_SUCCESS)
    return sumac_mpi_status(code);
  if (status == SUMAC_OK)
    status = sumac_mpi_remote_status((uint64_t)survey.failure_word);
  if (status == SUMAC_OK)
    status = check_agreement(&survey);
  if (status != SUMAC_OK)
    return status;
  for (int d = 0; d < tile->x->rank; d++)
    extents[d] = survey.last_subscripts[d].most;
  return tile->origin && tile->dim == 0 ? check_size(extents, tile->x->rank)
                                        : check_parts_line_up(tile, &survey);
}
