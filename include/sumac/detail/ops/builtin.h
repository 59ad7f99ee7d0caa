/* Template: <sumac/define_op.h> with the parameters that all built-in operators of a type share. */
#define SUMAC_OP_INPUT SUMAC_ELEMENT_TYPE
#define SUMAC_OP_TYPE SUMAC_ELEMENT_NUMBER
#define SUMAC_OP_COMMUTES 1
#ifndef SUMAC_OP_USES_INDEX
#define SUMAC_OP_USES_INDEX 0
#endif
#ifndef SUMAC_OP_SHAPES
#define SUMAC_OP_SHAPES SUMAC_OTHER_SHAPES
#endif
#include <sumac/define_op.h>
