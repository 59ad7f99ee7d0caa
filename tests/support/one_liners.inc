/* Defines CALLER(), which makes a one-liner's call through its _Generic form. ELEMENT is the C
 * type, and IS_FLOAT and IS_COMPLEX say which calls it has. */
static sumac_status CALLER(const call *c) {
  const ELEMENT *x = c->x;
  switch (c->name) {
  case SUM:
    return sumac_sum(c->q, x, c->n, c->out);
  case PROD:
    return sumac_prod(c->q, x, c->n, c->out);
  case MEAN:
    return sumac_mean(c->q, x, c->n, c->out);
  case ASUM:
    return sumac_asum(c->q, x, c->n, c->out);
  case SUMSQ:
    return sumac_sumsq(c->q, x, c->n, c->out);
  case VARIANCE:
    return sumac_variance(c->q, x, c->n, c->ddof, c->out);
  case SUM_2D:
    return sumac_sum_2d(c->q, x, c->n, c->height, c->row_stride, c->out);
  case SEGMENTED_SUM:
    return sumac_segmented_sum(c->q, x, c->n, c->offsets, c->count, c->out);
  case INCLUSIVE_SUM:
    return sumac_inclusive_sum(c->q, x, c->n, c->out);
  case EXCLUSIVE_SUM:
    return sumac_exclusive_sum(c->q, x, c->n, c->out, c->second_out);
#if !IS_COMPLEX
  case MIN:
    return sumac_min(c->q, x, c->n, c->out);
  case MAX:
    return sumac_max(c->q, x, c->n, c->out);
  case MIN_2D:
    return sumac_min_2d(c->q, x, c->n, c->height, c->row_stride, c->out);
  case MAX_2D:
    return sumac_max_2d(c->q, x, c->n, c->height, c->row_stride, c->out);
  case ARGMIN:
    return sumac_argmin(c->q, x, c->n, c->out, c->second_out);
  case ARGMAX:
    return sumac_argmax(c->q, x, c->n, c->out, c->second_out);
  case DOT:
    return sumac_dot(c->q, x, c->y, c->n, c->out);
  case TOPK:
    return sumac_topk(c->q, x, c->n, c->count, c->out, c->second_out);
#else
  case DOT:
    return sumac_dotu(c->q, x, c->y, c->n, c->out);
  case DOTC:
    return sumac_dotc(c->q, x, c->y, c->n, c->out);
#endif
#if IS_FLOAT || IS_COMPLEX
  case NRM2:
    return sumac_nrm2(c->q, x, c->n, c->out);
#endif
#if IS_FLOAT
  case EXACT_SUM:
    return sumac_exact_sum(c->q, x, c->n, c->out);
  case EXACT_ASUM:
    return sumac_exact_asum(c->q, x, c->n, c->out);
  case EXACT_SUMSQ:
    return sumac_exact_sumsq(c->q, x, c->n, c->out);
  case EXACT_DOT:
    return sumac_exact_dot(c->q, x, c->y, c->n, c->out);
#endif
  default:
    abort();
  }
}
#undef CALLER
#undef ELEMENT
