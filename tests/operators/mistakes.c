/* A right operator and expression. Defining one of the macros below makes one mistake in them,
 * and CMakeLists.txt says what the compiler must then report. */
#include <stdint.h>

#ifndef IDENTITY_TYPE
#define IDENTITY_TYPE double
#endif
#ifndef LIFT_TYPE
#define LIFT_TYPE double
#endif
#ifndef COMBINE_TYPE
#define COMBINE_TYPE double
#endif
#ifndef FINISH_TYPE
#define FINISH_TYPE double
#endif
#ifndef AT_TYPE
#define AT_TYPE double
#endif
#ifndef COMMUTES
#define COMMUTES 1
#endif
#ifndef POINTERS
#define POINTERS x
#endif

static inline IDENTITY_TYPE total_identity(void) { return 0; }
static inline LIFT_TYPE total_lift(double x, int64_t index) { return x * (double)index; }
static inline double total_combine(double a, COMBINE_TYPE b) { return a + b; }
static inline FINISH_TYPE total_finish(double all) { return all; }
#ifndef NO_NAME
#define SUMAC_OP_NAME total
#endif
#ifndef NO_INPUT
#define SUMAC_OP_INPUT double
#endif
#ifndef NO_ACCUMULATOR
#define SUMAC_OP_ACCUMULATOR double
#endif
#ifndef NO_RESULT
#define SUMAC_OP_RESULT double
#endif
#ifndef NO_COMMUTES
#define SUMAC_OP_COMMUTES COMMUTES
#endif
#include <sumac/define_op.h>

struct terms {
  const double *x;
  double array[1];
  int64_t number;
};

static inline AT_TYPE term_at(int64_t i, const struct terms *terms) { return terms->x[i]; }
#ifndef NO_EXPRESSION_NAME
#define SUMAC_EXPRESSION_NAME term
#endif
#ifndef NO_OP
#define SUMAC_EXPRESSION_OP total
#endif
#ifndef NO_RANK
#define SUMAC_EXPRESSION_RANK 1
#endif
#ifndef NO_ARGUMENTS
#define SUMAC_EXPRESSION_ARGUMENTS struct terms
#endif
#define SUMAC_EXPRESSION_POINTERS POINTERS
#include <sumac/define_expression.h>

#ifndef TRUTH_TYPE
#define TRUTH_TYPE bool
#endif
static inline TRUTH_TYPE is_odd_at(int64_t i, const int *period) { return i % *period; }
#define SUMAC_EXPRESSION_NAME is_odd
#define SUMAC_EXPRESSION_IS_PREDICATE
#define SUMAC_EXPRESSION_RANK 1
#define SUMAC_EXPRESSION_ARGUMENTS int
#include <sumac/define_expression.h>
