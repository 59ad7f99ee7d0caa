/* Calls large enough for threads, for staging in pieces, and for limbs to overflow. */
#include "cases.h"
#include "support/device.h"

#include <string.h>

/* In a random order, which must change no bit. */
static void shuffle(rng *r, double *x, int32_t *indices, int64_t n) {
  for (int64_t i = n - 1; i > 0; i--) {
    const int64_t other = random_below(r, i + 1);
    const double term = x[i];
    const int32_t index = indices[i];
    x[i] = x[other], indices[i] = indices[other];
    x[other] = term, indices[other] = index;
  }
}

TEST(threads_and_order_change_no_bit) {
  static const int64_t bin_counts[] = {3, 5000, 150000};
  const int threads = thread_count();
  const bool is_emulated = backend_is_device() && backend_is_emulated();
  rng r = {5};
  for (int i = is_emulated ? 2 : 0; i < COUNT_OF(bin_counts); i++) {
    struct bin_case c = {SUMAC_BUILTIN_SUM, .n = is_emulated ? 100000 : 300000,
                         .bins = bin_counts[i]};
    c.x = take_array(SUMAC_F64, c.n, 0);
    c.indices = take_array(SUMAC_I32, c.n, 0);
    c.out = take_array(SUMAC_F64, c.bins, 0);
    const sumac_view again = take_array(SUMAC_F64, c.bins, 0);
    fill_array(&r, c.x, (struct spread){1023, 60, 50000});
    for (int64_t k = 0; k < c.n; k++)
      ((int32_t *)c.indices.data)[k] = (int32_t)random_below(&r, c.bins);
    set_thread_count(1);
    assert_ok(sumac_reduce_by_index(NULL, SUMAC_SUM, c.x, c.indices, c.out, NULL));
    check_bin_case(&c, (sumac_view){0}, i);
    shuffle(&r, c.x.data, c.indices.data, c.n);
    set_thread_count(5);
    assert_ok(sumac_reduce_by_index(NULL, SUMAC_SUM, send_array(c.x), send_array(c.indices), again,
                                    NULL));
    assert_memory_equal(again.data, c.out.data, (size_t)c.bins * sizeof(double));
    c.op = SUMAC_BUILTIN_ARGMAX;
    c.options.first_index = 1;
    c.out.type = SUMAC_I64;
    assert_ok(sumac_reduce_by_index(NULL, SUMAC_ARGMAX, c.x, c.indices, c.out, &c.options));
    check_bin_case(&c, (sumac_view){0}, i);
    release_arrays();
  }
  set_thread_count(threads);
}

TEST(operands_elsewhere_go_in_pieces) {
  enum { N = 700000, BINS = 400000 };
  if (!backend_is_device())
    skip_because("the CPU stages nothing");
  const sumac_view x = take_array(SUMAC_F64, N, 0), indices = take_array(SUMAC_I32, N, 0);
  const sumac_view out = take_array(SUMAC_F64, BINS, 0);
  for (int32_t i = 0; i < N; i++) {
    ((double *)x.data)[i] = i;
    ((int32_t *)indices.data)[i] = i / 2;
    ((double *)out.data)[i % BINS] = 0.5;
  }
  assert_ok(sumac_reduce_by_index(NULL, SUMAC_SUM, x, indices, out, SUMAC_OPTIONS(.initial = out)));
  for (int64_t bin = 0; bin < BINS; bin++)
    assert_true(((double *)out.data)[bin] == (bin < N / 2 ? 4.0 * (double)bin + 1.5 : 0.5));
  release_arrays();
}

/* Every digit of the term is full, so any limb that was not carried in time would overflow. */
TEST(past_2_to_the_32_terms_in_one_bin) {
  const int64_t n = ((int64_t)1 << 32) + 3;
  const double term = 0x1.fffffffffffffp52;
  const int32_t index = 1;
  const sumac_view x = sumac_broadcast(send_array(SUMAC_SCALAR(&term)), 0, n);
  const sumac_view indices = sumac_broadcast(send_array(SUMAC_SCALAR(&index)), 0, n);
  double sums[2] = {-1};
  int64_t counts[2] = {-1};
  assert_ok(sumac_reduce_by_index(NULL, SUMAC_SUM, x, indices, SUMAC_ARRAY(sums, 2), NULL));
  assert_true(sums[0] == 0 && sums[1] == term * (double)n);
  assert_ok(sumac_reduce_by_index(NULL, SUMAC_COUNT, (sumac_view){0}, indices,
                                  SUMAC_ARRAY(counts, 2), NULL));
  assert_true(counts[0] == 0 && counts[1] == n);
  release_arrays();
}

TEST(past_2_to_the_28_bins) {
  const int64_t bins = ((int64_t)1 << 28) + 5, indices[] = {bins - 1, 0, bins - 1};
  const float x[] = {1, 2, 4};
  const sumac_view out = send_array(take_array(SUMAC_F32, bins, 0));
  float total = 0, last = 0;
  assert_ok(sumac_reduce_by_index(NULL, SUMAC_SUM, send_array(SUMAC_ARRAY(x, 3)),
                                  send_array(SUMAC_ARRAY(indices, 3)), out, NULL));
  assert_ok(sumac_reduce(NULL, SUMAC_ASUM, out, SUMAC_SCALAR(&total), NULL));
  assert_ok(sumac_copy(NULL, &last, element_of(out, bins - 1, 0), sizeof last));
  assert_true(total == 7 && last == 5);
  release_arrays();
}
