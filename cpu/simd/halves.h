/* Template: the kernels of a 16-bit float. Its accumulators are those of f32, so it converts a
 * buffer at a time for those kernels. */

VECTOR_INLINE void T_(convert)(const ELEMENT *x, int64_t n, float *floats) {
  enum { WIDTH = VECTOR_BYTES / sizeof(float), STRIDE = 64 / sizeof(ELEMENT) };
  int64_t i = 0;
  SUMAC_ROLLED
  for (; i + STRIDE <= n; i += STRIDE) {
    look_ahead(x + i, STRIDE * sizeof *x);
    UNROLLED
    for (int k = 0; k < STRIDE; k += WIDTH) {
      vector_f32 v = T_(floats_at)(x + i + k);
      memcpy(floats + i + k, &v, sizeof v);
    }
  }
  SUMAC_ROLLED
  for (; i + WIDTH <= n; i += WIDTH) {
    vector_f32 v = T_(floats_at)(x + i);
    memcpy(floats + i, &v, sizeof v);
  }
  SUMAC_ROLLED
  for (; i < n; i++)
    floats[i] = SUMAC_ELEMENT(load)(x[i]);
}

VECTOR_KERNEL void T_(fold_floats)(const struct sumac_run *run, void *all, sumac_fold_kernel *fold,
                                   int inputs) {
  _Alignas(VECTOR_BYTES) float floats[2][STAGE];
  for (int64_t first = 0; first < run->count; first += STAGE) {
    struct sumac_run stage = stage_of(run, first);
    for (int input = 0; input < inputs; input++) {
      T_(convert)((const ELEMENT *)run->input[input] + first, stage.count, floats[input]);
      stage.input[input] = floats[input];
    }
    fold(&stage, all);
  }
}

DEFINE_FOLD(sum, fold_floats, sum_f32, 1)
DEFINE_FOLD(asum, fold_floats, asum_f32, 1)
DEFINE_FOLD(sumsq, fold_floats, sumsq_f32, 1)
DEFINE_FOLD(prod, fold_floats, prod_f32, 1)
DEFINE_FOLD(nrm2, fold_floats, nrm2_f32, 1)
DEFINE_FOLD(mean, fold_floats, mean_f32, 1)
DEFINE_FOLD(variance, fold_floats, variance_f32, 1)
DEFINE_FOLD(statistics, fold_floats, statistics_f32, 1)
DEFINE_FOLD(min, fold_floats, min_f32, 1)
DEFINE_FOLD(max, fold_floats, max_f32, 1)
DEFINE_FOLD(minmax, fold_floats, minmax_f32, 1)
DEFINE_FOLD(absmax, fold_floats, absmax_f32, 1)
DEFINE_FOLD(argmin, fold_floats, argmin_f32, 1)
DEFINE_FOLD(argmax, fold_floats, argmax_f32, 1)
DEFINE_FOLD(argabsmax, fold_floats, argabsmax_f32, 1)
DEFINE_FOLD(dot, fold_floats, dot_f32, 2)
DEFINE_FOLD(distance_l1, fold_floats, distance_l1_f32, 2)
DEFINE_FOLD(distance_sq, fold_floats, distance_sq_f32, 2)
DEFINE_FOLD(distance_max, fold_floats, distance_max_f32, 2)

DEFINE_FOLD(sum_in_double, fold_floats, sum_in_double_f32, 1)
DEFINE_FOLD(asum_in_double, fold_floats, asum_in_double_f32, 1)
DEFINE_FOLD(sumsq_in_double, fold_floats, sumsq_in_double_f32, 1)
DEFINE_FOLD(mean_in_double, fold_floats, mean_in_double_f32, 1)
DEFINE_FOLD(dot_in_double, fold_floats, dot_in_double_f32, 2)
DEFINE_FOLD(distance_l1_in_double, fold_floats, distance_l1_in_double_f32, 2)
DEFINE_FOLD(distance_sq_in_double, fold_floats, distance_sq_in_double_f32, 2)
DEFINE_FOLD(distance_max_in_double, fold_floats, distance_max_in_double_f32, 2)
