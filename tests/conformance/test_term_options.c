/* The options that a term of sumac_reduce_many() has to itself. */
#include "support/device.h"

#include <math.h>
#include <sched.h>
#include <string.h>

static const double x[] = {1, 3, 8, NAN};

static sumac_status hold(void *released) {
  while (!*(_Atomic bool *)released)
    sched_yield();
  return SUMAC_OK;
}

TEST(many_terms_have_their_own_ddof) {
  static _Atomic bool released;
  sumac_queue *q = make_queue(SUMAC_EXECUTOR_AUTO, 0, true);
  assert_ok(sumac_queue_call(q, hold, (void *)&released));
  sumac_options sample = {.ddof = 1};
  const sumac_view in = SUMAC_ARRAY(x, 4);
  const sumac_term terms[] = {{SUMAC_VARIANCE, .x = in, .options = &sample},
                              {SUMAC_SUM, .x = in, .options = &(const sumac_options){0}},
                              {SUMAC_VARIANCE, .x = in, .options = SUMAC_OPTIONS(.ddof = 2)}};
  double out[3] = {0};
  assert_ok(
      sumac_reduce_many(q, terms, 3, SUMAC_ARRAY(out, 3), SUMAC_OPTIONS(.flags = SUMAC_SKIP_NAN)));
  sample.ddof = 0;
  released = true;
  assert_ok(sumac_queue_destroy(q));
  assert_true(fabs(out[0] - 13) < 1e-12 && out[1] == 12 && fabs(out[2] - 26) < 1e-12);
}

TEST(many_terms_refuse_other_options) {
  const sumac_view in = SUMAC_ARRAY(x, 3);
  const struct {
    sumac_options options;
    const char *words;
  } strays[] = {{{.flags = SUMAC_SKIP_NAN}, "terms[1]: flags"},
                {{.flags = SUMAC_CHECK_ONLY}, "terms[1]: flags"},
                {{SUMAC_AXES(0)}, "terms[1]: axes"},
                {{.y = in}, "terms[1]: y"},
                {{.weights = in}, "terms[1]: weights"},
                {{.mask = in}, "terms[1]: mask"},
                {{.initial = SUMAC_SCALAR(x)}, "terms[1]: initial"},
                {{.first_index = 1}, "terms[1]: first_index"},
                {{.total = in}, "terms[1]: total"},
                {{.ddof = 1}, "terms[1]: ddof"},
                {{.arguments = x}, "terms[1]: arguments"},
                {{.origin = {0, 0, 1}}, "terms[1]: origin"}};
  double out[2] = {7, 7};
  for (int i = 0; i < 2 * COUNT_OF(strays); i++) {
    const sumac_term terms[] = {
        {SUMAC_MAX, .x = in},
        {i % 2 ? SUMAC_SUM : SUMAC_MEAN, .x = in, .options = &strays[i / 2].options}};
    assert_status(sumac_reduce_many(NULL, terms, 2, SUMAC_ARRAY(out, 2), NULL),
                  SUMAC_ERROR_UNSUPPORTED);
    assert_non_null(strstr(sumac_last_error(), strays[i / 2].words));
  }
  const sumac_term cut_short = {SUMAC_SUM, .x = in, .options = &(const sumac_options){.size = 8}};
  assert_status(sumac_reduce_many(NULL, &cut_short, 1, SUMAC_ARRAY(out, 1), NULL),
                SUMAC_ERROR_ARGUMENT);
  assert_true(out[0] == 7 && out[1] == 7);
}
