/* An operator of three inputs with an accumulator of 264 bytes. */
#include "subject.h"

enum { BINS = 33 };

struct histogram {
  uint64_t bins[BINS];
};

static inline struct histogram histogram_identity(void) { return (struct histogram){{0}}; }
static inline struct histogram histogram_lift(uint64_t bin, uint64_t value, uint64_t weight,
                                              int64_t index, const struct context *context) {
  count_lift(context);
  struct histogram one = {{0}};
  one.bins[bin % BINS] = value * (weight | 1) + (uint64_t)index;
  return one;
}
static inline struct histogram histogram_combine(struct histogram a, struct histogram b) {
  for (int bin = 0; bin < BINS; bin++)
    a.bins[bin] += b.bins[bin];
  return a;
}
static inline uint64_t histogram_finish(struct histogram all, const struct context *context) {
  uint64_t digest = context->salt;
  for (int bin = 0; bin < BINS; bin++)
    digest = digest * 31 + all.bins[bin];
  return digest;
}
#define SUMAC_OP_NAME histogram
#define SUMAC_OP_INPUT uint64_t
#define SUMAC_OP_ACCUMULATOR struct histogram
#define SUMAC_OP_RESULT uint64_t
#define SUMAC_OP_COMMUTES 1
#define SUMAC_OP_INPUTS 3
#include "serial.h"
TEST_EVERY_SHAPE(histogram, histogram_serial, 0)

static inline histogram_point binned_at(int64_t j, int64_t i, const struct reader *reader) {
  const uint64_t *x = reader->x, *y = reader->y, *z = reader->z;
  const int64_t at = visit(reader, along(reader, 0, j) + along(reader, 1, i));
  return (histogram_point){{x[at], y[at], z[at]}};
}
#define SUMAC_EXPRESSION_NAME binned
#define SUMAC_EXPRESSION_OP histogram
#define SUMAC_EXPRESSION_RANK 2
#define SUMAC_EXPRESSION_ARGUMENTS struct reader
#define SUMAC_EXPRESSION_POINTERS x, y, z, visits
#define SUMAC_EXPRESSION_OP_ARGUMENTS context
#include <sumac/define_expression.h>
TEST(binned_in_reductions) { try_reductions((struct subject){binned_op(), &histogram_serial, 2}); }
