/* Template: defines an operator that takes a struct context, as <sumac/define_op.h> does, and
 * NAME_serial from the same four functions. */
#include "subject.h"

#include <sumac/detail/names.h>

#define SERIAL_(suffix) SUMAC_PASTE(SUMAC_OP_NAME, suffix)

static void SERIAL_(serial_identity)(void *all) {
  *(SUMAC_OP_ACCUMULATOR *)all = SERIAL_(identity)();
}

static void SERIAL_(serial_append)(void *all, const void *const *operands, int64_t index,
                                   const struct context *context) {
  SUMAC_OP_ACCUMULATOR *before = all;
  *before = SERIAL_(combine)(*before, SERIAL_(lift)(*(const SUMAC_OP_INPUT *)operands[0],
#if SUMAC_OP_INPUTS > 1
                                                    *(const SUMAC_OP_INPUT *)operands[1],
#endif
#if SUMAC_OP_INPUTS > 2
                                                    *(const SUMAC_OP_INPUT *)operands[2],
#endif
                                                    index, context));
}

static void SERIAL_(serial_finish)(const void *all, void *result, const struct context *context) {
  *(SUMAC_OP_RESULT *)result = SERIAL_(finish)(*(const SUMAC_OP_ACCUMULATOR *)all, context);
}

static const struct serial SERIAL_(serial) = {SUMAC_TYPE_OF((SUMAC_OP_INPUT *)0),
                                              SUMAC_TYPE_OF((SUMAC_OP_RESULT *)0),
                                              sizeof(SUMAC_OP_ACCUMULATOR),
                                              SUMAC_OP_INPUTS,
                                              SERIAL_(serial_identity),
                                              SERIAL_(serial_append),
                                              SERIAL_(serial_finish)};

#undef SERIAL_
#define SUMAC_OP_ARGUMENTS struct context
#include <sumac/define_op.h>
