/* Template: one element type's kernels of the built-in operators. Only what it names is compiled.
 */
#include "src/ops/builtins.h"

/* These keep their argument if the type is among a row's, since otherwise it is not defined. */
#define IF_NUMBERS(...) __VA_ARGS__
#if SUMAC_ELEMENT_IS(SUMAC_COMPLEX)
#define IF_COMPLEX(...) __VA_ARGS__
#define IF_REALS(...)
#else
#define IF_COMPLEX(...)
#define IF_REALS(...) __VA_ARGS__
#endif
#if SUMAC_ELEMENT_IS(SUMAC_INTEGER)
#define IF_INTEGERS(...) __VA_ARGS__
#define IF_INEXACT(...)
#else
#define IF_INTEGERS(...)
#define IF_INEXACT(...) __VA_ARGS__
#endif
#if SUMAC_ELEMENT_IS(SUMAC_FLOAT) && SUMAC_ELEMENT_BITS >= 32
#define IF_F32_F64(...) __VA_ARGS__
#else
#define IF_F32_F64(...)
#endif
#if SUMAC_ELEMENT_IS(SUMAC_INTEGER) && SUMAC_ELEMENT_BITS == 32
#define IF_I32_U32(...) __VA_ARGS__
#else
#define IF_I32_U32(...)
#endif

/* And these if the type is among those of a row's last column. */
#define IF_OWN(...) __VA_ARGS__
#define IF_TWIN IF_OWN
#define IF_NARROW IF_OWN
#define IF_DOUBLE IF_F32_F64
#if SUMAC_ELEMENT_IS(SUMAC_INTEGER) && SUMAC_ELEMENT_BITS == 64
#define IF_WIDEST IF_OWN
#else
#define IF_WIDEST IF_F32_F64
#endif

enum {
  KERNELS_IF_OWN = 1,
  KERNELS_IF_DOUBLE = 1,
  KERNELS_IF_WIDEST = 1,
  KERNELS_IF_TWIN = !SUMAC_ELEMENT_IS(SUMAC_UNSIGNED),
  KERNELS_IF_NARROW = !SUMAC_ELEMENT_IS(SUMAC_UNSIGNED) || SUMAC_ELEMENT_BITS < 64,
  /* Weighted forms have no kernel for a contiguous array alone: a wider type's stand in. */
  WEIGHTED_KERNELS = SUMAC_OTHER_SHAPES & SUMAC_SHAPE_ALL
};

#define ENTRY(name, NUMBER, wanted)                                                                \
  [SUMAC_BUILTIN_##NUMBER] = (wanted) ? &SUMAC_SIBLING(sumac_##name, descriptor) : NULL,
#define ROW(name, NUMBER, inputs, TERM, COMBINE, TYPES, RESULT, KERNELS, ...)                      \
  IF_##TYPES(IF_##KERNELS(ENTRY(name, NUMBER, KERNELS_IF_##KERNELS)))
#define PRIVATE_ROW(name, NUMBER, inputs, TERM, COMBINE, TYPES, RESULT, KERNELS, ...)              \
  IF_##TYPES(IF_##KERNELS(                                                                         \
      ENTRY(name, NUMBER, KERNELS_IF_##KERNELS != 0 && ((inputs) == 1 || WEIGHTED_KERNELS != 0))))

sumac_kernel_table SUMAC_TYPED(sumac_builtins) = {
#include "src/ops/list.h"
};
