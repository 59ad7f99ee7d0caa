/* The bounding box of particles: of an array of points, and of where they are about to be. */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct point {
  float x, y, z;
};

struct box {
  struct point low, high;
};

static inline struct box bounds_identity(void) {
  return (struct box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}
static inline struct box bounds_lift(struct point p, int64_t index) {
  (void)index;
  return (struct box){p, p};
}
static inline struct box bounds_combine(struct box a, struct box b) {
  return (struct box){
      {fminf(a.low.x, b.low.x), fminf(a.low.y, b.low.y), fminf(a.low.z, b.low.z)},
      {fmaxf(a.high.x, b.high.x), fmaxf(a.high.y, b.high.y), fmaxf(a.high.z, b.high.z)}};
}
static inline struct box bounds_finish(struct box all) { return all; }
#define SUMAC_OP_NAME bounds
#define SUMAC_OP_INPUT struct point
#define SUMAC_OP_ACCUMULATOR struct box
#define SUMAC_OP_RESULT struct box
#define SUMAC_OP_COMMUTES 1
#define SUMAC_OP_SHAPES SUMAC_SHAPE_FLAT
#include <sumac/define_op.h>

struct motion {
  const struct point *positions, *velocities;
  float dt;
};

/* An expression returns several values as the operator's input struct. */
static inline struct point moved_at(int64_t i, const struct motion *m) {
  const struct point p = m->positions[i], v = m->velocities[i];
  return (struct point){p.x + m->dt * v.x, p.y + m->dt * v.y, p.z + m->dt * v.z};
}
#define SUMAC_EXPRESSION_NAME moved
#define SUMAC_EXPRESSION_OP bounds
#define SUMAC_EXPRESSION_RANK 1
#define SUMAC_EXPRESSION_ARGUMENTS struct motion
#define SUMAC_EXPRESSION_POINTERS positions, velocities
#include <sumac/define_expression.h>

static bool report(const char *name, struct box b, float x_low, float x_high) {
  printf("%s: (%g, %g, %g) to (%g, %g, %g)\n", name, b.low.x, b.low.y, b.low.z, b.high.x, b.high.y,
         b.high.z);
  return b.low.x == x_low && b.high.x == x_high && b.low.y == -6 && b.high.y == 0 && b.low.z == 3 &&
         b.high.z == 3;
}

int main(void) {
  enum { N = 50000 };
  static struct point positions[N], velocities[N];
  for (int i = 0; i < N; i++) {
    positions[i] = (struct point){i % 101, -(i % 7), 3};
    velocities[i] = (struct point){4, 0, 0};
  }

  struct box now, next;
  bool failed;
#pragma omp target data map(to : positions, velocities)
  failed = bounds_reduce(NULL, positions, N, &now) != SUMAC_OK ||
           moved_reduce(NULL, N, &(struct motion){positions, velocities, 0.5F}, &next) != SUMAC_OK;
  if (failed) {
    fprintf(stderr, "%s\n", sumac_last_error());
    return 1;
  }
  return !(report("now", now, 0, 100) && report("next", next, 2, 102));
}
