/* Two fused expressions over the interior of 3D fields of ELEMENT. Included once for each type. */
#define CHANGE(suffix) SUMAC_PASTE(NAMED(change), suffix)
#define RESIDUAL(suffix) SUMAC_PASTE(NAMED(residual), suffix)
#define FIELDS struct NAMED(fields)

FIELDS {
  const ELEMENT *u, *v;
  int64_t plane, row;
};

static inline ELEMENT CHANGE(at)(int64_t k, int64_t j, int64_t i, const FIELDS *f) {
  int64_t at = k * f->plane + j * f->row + i;
  return f->u[at] - f->v[at];
}
#define SUMAC_EXPRESSION_NAME NAMED(change)
#define SUMAC_EXPRESSION_OP NAMED(sumac_sumsq)
#define SUMAC_EXPRESSION_RANK 3
#define SUMAC_EXPRESSION_ARGUMENTS FIELDS
#define SUMAC_EXPRESSION_POINTERS u, v
#define SUMAC_EXPRESSION_SHAPES SUMAC_SHAPE_FLAT
#include <sumac/define_expression.h>

static inline ELEMENT RESIDUAL(at)(int64_t k, int64_t j, int64_t i, const FIELDS *f) {
  const ELEMENT *u = f->u + k * f->plane + j * f->row + i;
  return u[-f->plane] + u[-f->row] + u[-1] - 6 * u[0] + u[1] + u[f->row] + u[f->plane];
}
#define SUMAC_EXPRESSION_NAME NAMED(residual)
#define SUMAC_EXPRESSION_OP NAMED(sumac_sumsq)
#define SUMAC_EXPRESSION_RANK 3
#define SUMAC_EXPRESSION_ARGUMENTS FIELDS
#define SUMAC_EXPRESSION_POINTERS u
#define SUMAC_EXPRESSION_SHAPES SUMAC_SHAPE_FLAT
#include <sumac/define_expression.h>

static const char *NAMED(fused_expression)(bench_case *c) {
  const bench_array *u = &c->operands[0];
  FIELDS fields = {u->memory, c->operands[1].memory, u->strides[0], u->strides[1]};
  const int64_t starts[3] = {c->halo, c->halo, c->halo};
  sumac_queue *q = bench_sumac.queue;
  if (c->kind == BENCH_STENCIL)
    return bench_failure(RESIDUAL(reduce)(q, starts, c->extents, &fields, c->result));
  if (c->kind == BENCH_REDUCE && c->rank == 3 && c->job->op == SUMAC_BUILTIN_DISTANCE_SQ)
    return bench_failure(CHANGE(reduce)(q, starts, c->extents, &fields, c->result));
  return "not a case of this side";
}

#undef CHANGE
#undef RESIDUAL
#undef FIELDS
