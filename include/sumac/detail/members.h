/* From a list of a struct's pointer members to a list of their offsets. */
#ifndef SUMAC_DETAIL_MEMBERS_H
#define SUMAC_DETAIL_MEMBERS_H

#include <stddef.h>
#include <sumac/detail/names.h>

#define SUMAC_POINTER_OFFSETS(type, ...)                                                           \
  SUMAC_PASTE(SUMAC_OFFSETS, SUMAC_MEMBER_COUNT(__VA_ARGS__))(type, __VA_ARGS__)

#define SUMAC_MEMBER_COUNT(...)                                                                    \
  SUMAC_SEVENTEENTH(__VA_ARGS__, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define SUMAC_SEVENTEENTH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, count, ...) count

/* The size of the struct is there for its assertion. An array would pass for a pointer in most
 * tests, but not in this one. */
#define SUMAC_OFFSETS_1(type, member)                                                              \
  offsetof(type, member) +                                                                         \
      0 * sizeof(struct {                                                                          \
        _Static_assert(                                                                            \
            __builtin_classify_type(((type *)0)->member) == __builtin_classify_type((void *)0) &&  \
                __builtin_types_compatible_p(__typeof__(((type *)0)->member),                      \
                                             __typeof__(((void)0, ((type *)0)->member))),          \
            "SUMAC_EXPRESSION_POINTERS: " #member " is not a pointer");                            \
        char unused;                                                                               \
      })
#define SUMAC_OFFSETS_2(type, m, ...) SUMAC_OFFSETS_1(type, m), SUMAC_OFFSETS_1(type, __VA_ARGS__)
#define SUMAC_OFFSETS_3(type, m, ...) SUMAC_OFFSETS_1(type, m), SUMAC_OFFSETS_2(type, __VA_ARGS__)
#define SUMAC_OFFSETS_4(type, m, ...) SUMAC_OFFSETS_1(type, m), SUMAC_OFFSETS_3(type, __VA_ARGS__)
#define SUMAC_OFFSETS_5(type, m, ...) SUMAC_OFFSETS_1(type, m), SUMAC_OFFSETS_4(type, __VA_ARGS__)
#define SUMAC_OFFSETS_6(type, m, ...) SUMAC_OFFSETS_1(type, m), SUMAC_OFFSETS_5(type, __VA_ARGS__)
#define SUMAC_OFFSETS_7(type, m, ...) SUMAC_OFFSETS_1(type, m), SUMAC_OFFSETS_6(type, __VA_ARGS__)
#define SUMAC_OFFSETS_8(type, m, ...) SUMAC_OFFSETS_1(type, m), SUMAC_OFFSETS_7(type, __VA_ARGS__)
#define SUMAC_OFFSETS_9(type, m, ...) SUMAC_OFFSETS_1(type, m), SUMAC_OFFSETS_8(type, __VA_ARGS__)
#define SUMAC_OFFSETS_10(type, m, ...) SUMAC_OFFSETS_1(type, m), SUMAC_OFFSETS_9(type, __VA_ARGS__)
#define SUMAC_OFFSETS_11(type, m, ...) SUMAC_OFFSETS_1(type, m), SUMAC_OFFSETS_10(type, __VA_ARGS__)
#define SUMAC_OFFSETS_12(type, m, ...) SUMAC_OFFSETS_1(type, m), SUMAC_OFFSETS_11(type, __VA_ARGS__)
#define SUMAC_OFFSETS_13(type, m, ...) SUMAC_OFFSETS_1(type, m), SUMAC_OFFSETS_12(type, __VA_ARGS__)
#define SUMAC_OFFSETS_14(type, m, ...) SUMAC_OFFSETS_1(type, m), SUMAC_OFFSETS_13(type, __VA_ARGS__)
#define SUMAC_OFFSETS_15(type, m, ...) SUMAC_OFFSETS_1(type, m), SUMAC_OFFSETS_14(type, __VA_ARGS__)
#define SUMAC_OFFSETS_16(type, m, ...) SUMAC_OFFSETS_1(type, m), SUMAC_OFFSETS_15(type, __VA_ARGS__)

#endif
