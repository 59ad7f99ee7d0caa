/* Bad arguments and bad data, which must leave the results as they were. */
#include "cases.h"
#include "support/device.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static void expect(sumac_status status, sumac_status wanted, const char *message) {
  assert_status(status, wanted);
  if (!strstr(sumac_last_error(), message))
    fail_msg("\"%s\" lacks \"%s\"", sumac_last_error(), message);
}

TEST(the_first_stray_index_is_named) {
  sumac_queue *const queued = make_queue(SUMAC_EXECUTOR_AUTO, 0, true);
  for (int64_t number = 0; number < scaled(40); number++) {
    rng r = {(uint64_t)number};
    struct bin_case c = draw_bin_case(&r, 20000, 100);
    if (c.n > 0) {
      const int64_t first = random_below(&r, c.n);
      const double strays[] = {-1, (double)c.bins,
                               sumac_type_size(c.indices.type) > 4 ? 0x1p32 : -128};
      set_real(element_of(c.indices, random_between(&r, first, c.n - 1), 0), c.indices.type, -1);
      set_real(element_of(c.indices, first, 0), c.indices.type, strays[number % 3]);
      c.options.mask = c.options.initial = (sumac_view){0};
      c.options.flags = 0;
      const size_t bytes = (size_t)(c.bins * (c.width ? c.width : 1)) * sumac_type_size(c.out.type);
      const sumac_view out = take_array(c.out.type, c.bins, c.width);
      const sumac_view sent = number % 4 ? send_array(out) : out;
      sumac_queue *const q = number % 5 ? NULL : queued;
      char message[64];
      snprintf(message, sizeof message, "indices: the one at position %lld ", (long long)first);
      const sumac_status status = sumac_reduce_by_index(q, sumac_builtin_op(c.op), send_array(c.x),
                                                        send_array(c.indices), sent, &c.options);
      expect(status ? status : sumac_queue_wait(q), SUMAC_ERROR_DATA, message);
      fetch_array(out, sent);
      assert_memory_equal(out.data, take_bytes(bytes), bytes);
    }
    release_arrays();
  }
  assert_ok(sumac_queue_destroy(queued));
}

TEST(an_element_that_is_left_out_needs_no_bin) {
  const double x[] = {1, 2, NAN, 8};
  const int8_t indices[] = {1, -1, -2, 1}, mask[] = {1, 0, 1, 1};
  double out[300] = {-1};
  const sumac_view v = SUMAC_ARRAY(x, 4), at = SUMAC_ARRAY(indices, 4), to = SUMAC_ARRAY(out, 300);
  expect(sumac_reduce_by_index(NULL, SUMAC_SUM, v, at, to,
                               SUMAC_OPTIONS(.mask = SUMAC_ARRAY(mask, 4))),
         SUMAC_ERROR_DATA, "position 2 ");
  assert_ok(
      sumac_reduce_by_index(NULL, SUMAC_SUM, v, at, to,
                            SUMAC_OPTIONS(.mask = SUMAC_ARRAY(mask, 4), .flags = SUMAC_SKIP_NAN)));
  assert_true(out[0] == 0 && out[1] == 9);
  expect(sumac_reduce_by_index(NULL, SUMAC_SUM, v, at, SUMAC_ARRAY(out, 0), NULL), SUMAC_ERROR_DATA,
         "position 0 ");
}

TEST(bad_edges_are_named) {
  const double x[] = {1, 2}, falling[] = {0, 2, 1, 3, 2}, spoilt[] = {NAN, 1, 2, 3, 4};
  int64_t out[4] = {7, 7, 7, 7};
  const sumac_view v = SUMAC_ARRAY(x, 2), to = SUMAC_ARRAY(out, 4);
  expect(sumac_histogram(NULL, v, SUMAC_ARRAY(falling, 5), to, NULL), SUMAC_ERROR_DATA,
         "edges: number 2 ");
  expect(sumac_histogram(NULL, v, SUMAC_ARRAY(spoilt, 5), to, NULL), SUMAC_ERROR_DATA,
         "edges: number 0 ");
  expect(sumac_histogram(NULL, v, SUMAC_ARRAY(spoilt, 4), to, NULL), SUMAC_ERROR_ARGUMENT,
         "edges and out: there are 4");
  expect(sumac_histogram(NULL, sumac_vector(x, SUMAC_U64, 2), sumac_vector(falling, SUMAC_I64, 5),
                         to, NULL),
         SUMAC_ERROR_UNSUPPORTED, "edges: no type");
  expect(sumac_histogram(NULL, sumac_vector(x, SUMAC_CF64, 1), SUMAC_ARRAY(falling, 5), to, NULL),
         SUMAC_ERROR_UNSUPPORTED, "x: elements of type cf64 have no order");
  expect(sumac_histogram(NULL, v, SUMAC_ARRAY(falling, 5), to,
                         SUMAC_OPTIONS(.weights = SUMAC_ARRAY(x, 1))),
         SUMAC_ERROR_ARGUMENT, "weights: its shape");
  assert_memory_equal(out, ((int64_t[]){7, 7, 7, 7}), sizeof out);
}

TEST(bad_arguments_by_index_are_named) {
  double x[6] = {0}, out[6] = {0};
  const int32_t indices[6] = {0};
  const sumac_view v = SUMAC_ARRAY(x, 6), at = SUMAC_ARRAY(indices, 6), to = SUMAC_ARRAY(out, 6);
  const sumac_view absent = {0};
  const struct {
    const sumac_op *op;
    sumac_view x, indices, out;
    const sumac_options *options;
    sumac_status status;
    const char *message;
  } calls[] = {
      {NULL, v, at, to, NULL, SUMAC_ERROR_ARGUMENT, "op: null"},
      {SUMAC_PROD, v, at, to, NULL, SUMAC_ERROR_UNSUPPORTED, "op: prod of f64 cannot"},
      {SUMAC_VARIANCE, v, at, to, NULL, SUMAC_ERROR_UNSUPPORTED, "op: variance"},
      {SUMAC_LOGSUMEXP, v, at, to, NULL, SUMAC_ERROR_UNSUPPORTED, "op: logsumexp"},
      {SUMAC_EXACT_MEAN, v, at, to, NULL, SUMAC_ERROR_UNSUPPORTED, "op: exact_mean"},
      {SUMAC_MEAN, v, at, to, SUMAC_OPTIONS(.weights = v), SUMAC_ERROR_UNSUPPORTED,
       "op: mean of f64 with weights"},
      {SUMAC_SUM, absent, at, to, NULL, SUMAC_ERROR_ARGUMENT, "x: the view is missing"},
      {SUMAC_SUM, v, absent, to, NULL, SUMAC_ERROR_ARGUMENT, "indices: the view is missing"},
      {SUMAC_SUM, v, v, to, NULL, SUMAC_ERROR_ARGUMENT, "indices: their type is f64"},
      {SUMAC_SUM, v, SUMAC_ARRAY(indices, 5), to, NULL, SUMAC_ERROR_ARGUMENT, "indices: its shape"},
      {SUMAC_SUM, v, SUMAC_ARRAY(indices, 6, 1), to, NULL, SUMAC_ERROR_ARGUMENT,
       "indices: its shape"},
      {SUMAC_SUM, SUMAC_ARRAY(x, 3, 2), SUMAC_ARRAY(indices, 3), to, NULL, SUMAC_ERROR_ARGUMENT,
       "out: its shape"},
      {SUMAC_SUM, v, at, v, NULL, SUMAC_ERROR_ARGUMENT, "out: it overlaps x"},
      {SUMAC_SUM, v, at, sumac_vector(out, SUMAC_I64, 6), NULL, SUMAC_ERROR_ARGUMENT,
       "out: its type"},
      {SUMAC_SUM, v, at, SUMAC_ARRAY(out, (int64_t)1 << 31), NULL, SUMAC_ERROR_ARGUMENT,
       "the limit is 2147483647"},
      {SUMAC_SUM, v, at, to, SUMAC_OPTIONS(SUMAC_AXES(0)), SUMAC_ERROR_UNSUPPORTED, "axes"},
      {SUMAC_SUM, v, at, to, SUMAC_OPTIONS(.initial = SUMAC_ARRAY(x, 5)), SUMAC_ERROR_ARGUMENT,
       "initial: its shape"},
      {SUMAC_MEAN, v, at, to, SUMAC_OPTIONS(.initial = to), SUMAC_ERROR_UNSUPPORTED,
       "initial: mean"},
      {SUMAC_DOT, v, at, to, NULL, SUMAC_ERROR_ARGUMENT, "y: the view is missing"},
  };
  for (int i = 0; i < COUNT_OF(calls); i++)
    expect(sumac_reduce_by_index(NULL, calls[i].op, calls[i].x, calls[i].indices, calls[i].out,
                                 calls[i].options),
           calls[i].status, calls[i].message);
}
