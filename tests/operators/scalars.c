/* Operators on numbers, and expressions that feed them. This file is built at -O0 too. */
#include "subject.h"

static inline uint32_t scramble(uint32_t x, int64_t index, const struct context *context) {
  count_lift(context);
  return (x ^ context->salt) * ((uint32_t)index * 2 + 1) + (uint32_t)(index >> 32);
}

static inline uint32_t checksum_identity(void) { return 0; }
static inline uint32_t checksum_lift(uint32_t x, int64_t index, const struct context *context) {
  return scramble(x, index, context);
}
static inline uint32_t checksum_combine(uint32_t a, uint32_t b) { return a + b; }
static inline uint32_t checksum_finish(uint32_t all, const struct context *context) {
  return all ^ context->salt;
}
#define SUMAC_OP_NAME checksum
#define SUMAC_OP_INPUT uint32_t
#define SUMAC_OP_ACCUMULATOR uint32_t
#define SUMAC_OP_RESULT uint32_t
#define SUMAC_OP_COMMUTES 1
#define SUMAC_OP_INPUTS 1
#include "serial.h"
TEST_EVERY_SHAPE(checksum, checksum_serial, 0)

static inline uint32_t line_at(int64_t i, const struct reader *reader) {
  return ((const uint32_t *)reader->x)[visit(reader, along(reader, 0, i))];
}
#define SUMAC_EXPRESSION_NAME line
#define SUMAC_EXPRESSION_OP checksum
#define SUMAC_EXPRESSION_RANK 1
#define SUMAC_EXPRESSION_ARGUMENTS struct reader
#define SUMAC_EXPRESSION_POINTERS x, visits
#define SUMAC_EXPRESSION_OP_ARGUMENTS context
#define SUMAC_EXPRESSION_SHAPES SUMAC_SHAPE_ALL
#include <sumac/define_expression.h>
TEST_EVERY_SHAPE(line, checksum_serial, 1)

static inline uint32_t sheet_at(int64_t j, int64_t i, const struct reader *reader) {
  return ((const uint32_t *)reader->x)[visit(reader, along(reader, 0, j) + along(reader, 1, i))];
}
#define SUMAC_EXPRESSION_NAME sheet
#define SUMAC_EXPRESSION_OP checksum
#define SUMAC_EXPRESSION_RANK 2
#define SUMAC_EXPRESSION_ARGUMENTS struct reader
#define SUMAC_EXPRESSION_POINTERS x, visits
#define SUMAC_EXPRESSION_OP_ARGUMENTS context
#include <sumac/define_expression.h>
TEST(sheet_in_reductions) { try_reductions((struct subject){sheet_op(), &checksum_serial, 2}); }

static inline uint32_t solid_at(int64_t k, int64_t j, int64_t i, const struct reader *reader) {
  const int64_t at = visit(reader, along(reader, 0, k) + along(reader, 1, j) + along(reader, 2, i));
  return ((const uint32_t *)reader->x)[at];
}
#define SUMAC_EXPRESSION_NAME solid
#define SUMAC_EXPRESSION_OP checksum
#define SUMAC_EXPRESSION_RANK 3
#define SUMAC_EXPRESSION_ARGUMENTS struct reader
#define SUMAC_EXPRESSION_POINTERS x, visits
#define SUMAC_EXPRESSION_OP_ARGUMENTS context
#include <sumac/define_expression.h>
TEST(solid_in_reductions) { try_reductions((struct subject){solid_op(), &checksum_serial, 3}); }

/* The map x -> scale * x + shift. With an odd scale, none forgets those before it. */
struct map {
  uint32_t scale, shift;
};

static inline struct map affine_identity(void) { return (struct map){1, 0}; }
static inline struct map affine_lift(uint16_t x, uint16_t y, int64_t index,
                                     const struct context *context) {
  return (struct map){x * 2U + 1, scramble(y, index, context)};
}
static inline struct map affine_combine(struct map first, struct map then) {
  return (struct map){first.scale * then.scale, first.shift * then.scale + then.shift};
}
static inline uint32_t affine_finish(struct map all, const struct context *context) {
  return all.scale * context->salt + all.shift;
}
#define SUMAC_OP_NAME affine
#define SUMAC_OP_INPUT uint16_t
#define SUMAC_OP_ACCUMULATOR struct map
#define SUMAC_OP_RESULT uint32_t
#define SUMAC_OP_COMMUTES 0
#define SUMAC_OP_INPUTS 2
#include "serial.h"
TEST_EVERY_SHAPE(affine, affine_serial, 0)

static inline affine_point box_at(int64_t k, int64_t j, int64_t i, const struct reader *reader) {
  const int64_t at = visit(reader, along(reader, 0, k) + along(reader, 1, j) + along(reader, 2, i));
  return (affine_point){{((const uint16_t *)reader->x)[at], ((const uint16_t *)reader->y)[at]}};
}
#define SUMAC_EXPRESSION_NAME box
#define SUMAC_EXPRESSION_OP affine
#define SUMAC_EXPRESSION_RANK 3
#define SUMAC_EXPRESSION_ARGUMENTS struct reader
#define SUMAC_EXPRESSION_POINTERS x, y, visits
#define SUMAC_EXPRESSION_OP_ARGUMENTS context
#define SUMAC_EXPRESSION_SHAPES (SUMAC_SHAPE_AXES | SUMAC_SHAPE_SCAN)
#include <sumac/define_expression.h>
TEST_EVERY_SHAPE(box, affine_serial, 3)
