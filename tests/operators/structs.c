/* Operators on structs that do not commute. */
#include "subject.h"

struct matrix {
  uint32_t a, b, c, d;
};

static inline struct matrix matrices_identity(void) { return (struct matrix){1, 0, 0, 1}; }
/* An odd determinant keeps a long product from decaying to zero. */
static inline struct matrix matrices_lift(struct matrix x, int64_t index,
                                          const struct context *context) {
  (void)index;
  count_lift(context);
  return (struct matrix){x.a | 1, x.b << 1, x.c, x.d | 1};
}
static inline struct matrix matrices_combine(struct matrix x, struct matrix y) {
  return (struct matrix){x.a * y.a + x.b * y.c, x.a * y.b + x.b * y.d, x.c * y.a + x.d * y.c,
                         x.c * y.b + x.d * y.d};
}
static inline struct matrix matrices_finish(struct matrix all, const struct context *context) {
  (void)context;
  return all;
}
#define SUMAC_OP_NAME matrices
#define SUMAC_OP_INPUT struct matrix
#define SUMAC_OP_ACCUMULATOR struct matrix
#define SUMAC_OP_RESULT struct matrix
#define SUMAC_OP_COMMUTES 0
#define SUMAC_OP_INPUTS 1
#define SUMAC_OP_USES_INDEX 0
#include "serial.h"
TEST_EVERY_SHAPE(matrices, matrices_serial, 0)
TEST(matrices_keep_their_order_when_staged) { try_staging(matrices_subject()); }

static inline struct matrix plane_at(int64_t j, int64_t i, const struct reader *reader) {
  return (
      (const struct matrix *)reader->x)[visit(reader, along(reader, 0, j) + along(reader, 1, i))];
}
#define SUMAC_EXPRESSION_NAME plane
#define SUMAC_EXPRESSION_OP matrices
#define SUMAC_EXPRESSION_RANK 2
#define SUMAC_EXPRESSION_ARGUMENTS struct reader
#define SUMAC_EXPRESSION_POINTERS x, y, visits
#define SUMAC_EXPRESSION_OP_ARGUMENTS context
#define SUMAC_EXPRESSION_SHAPES (SUMAC_SHAPE_AXES | SUMAC_SHAPE_SCAN)
#include <sumac/define_expression.h>
TEST_EVERY_SHAPE(plane, matrices_serial, 2)

/* Keep-left and keep-right, on sizes of 3, 5 and 7 bytes. */
struct pixel {
  uint8_t red, green, blue;
};
struct ends {
  uint8_t any, sum;
  uint8_t first, last, first_index;
};
struct report {
  struct ends ends;
  uint8_t salt[2];
};

static inline struct ends ends_identity(void) { return (struct ends){0, 0, 0, 0, 0}; }
static inline struct ends ends_lift(struct pixel x, int64_t index, const struct context *context) {
  count_lift(context);
  return (struct ends){1, x.green, x.red, x.blue, (uint8_t)index};
}
static inline struct ends ends_combine(struct ends left, struct ends right) {
  if (!left.any || !right.any)
    return left.any ? left : right;
  return (struct ends){1, (uint8_t)(left.sum + right.sum), left.first, right.last,
                       left.first_index};
}
static inline struct report ends_finish(struct ends all, const struct context *context) {
  return (struct report){all, {(uint8_t)context->salt, (uint8_t)(context->salt >> 8)}};
}
#define SUMAC_OP_NAME ends
#define SUMAC_OP_INPUT struct pixel
#define SUMAC_OP_ACCUMULATOR struct ends
#define SUMAC_OP_RESULT struct report
#define SUMAC_OP_COMMUTES 0
#define SUMAC_OP_INPUTS 1
#include "serial.h"
TEST_EVERY_SHAPE(ends, ends_serial, 0)
