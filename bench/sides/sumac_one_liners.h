/* The calls that a user would write for a flat array of ELEMENT. Included once for each type. */
static const char *NAMED(one_liner)(bench_case *c) {
  sumac_queue *q = bench_sumac.queue;
  const ELEMENT *x = c->operands[0].memory;
  NAMED(sumac_location) *location = c->result;
  switch (c->job->op) {
  case SUMAC_BUILTIN_SUM:
    return bench_failure(sumac_sum(q, x, c->count, c->result));
  case SUMAC_BUILTIN_MIN:
    return bench_failure(sumac_min(q, x, c->count, c->result));
  case SUMAC_BUILTIN_MAX:
    return bench_failure(sumac_max(q, x, c->count, c->result));
  case SUMAC_BUILTIN_ARGMAX:
    return bench_failure(sumac_argmax(q, x, c->count, &location->index, &location->value));
  case SUMAC_BUILTIN_DOT:
    return bench_failure(sumac_dot(q, x, c->operands[1].memory, c->count, c->result));
  case SUMAC_BUILTIN_NRM2:
    return bench_failure(sumac_nrm2(q, x, c->count, c->result));
  default:
    return reduce(c);
  }
}

#undef ELEMENT
#undef NAMED
