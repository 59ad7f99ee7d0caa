/* The vector loops of top-k, for each kind of element and each ISA. */
#include "cpu/topk/search.h"

#define BITS_4(first) 1U << (first), 2U << (first), 4U << (first), 8U << (first)
/* A table, since the baseline of x86 cannot shift each lane by its own amount. */
static const uint32_t single_bits[SUMAC_SIEVE_LENGTH] = {
    BITS_4(0), BITS_4(4), BITS_4(8), BITS_4(12), BITS_4(16), BITS_4(20), BITS_4(24), BITS_4(28)};

/* The template's loops, compiled once more under an ISA's attributes. */
// NOLINTBEGIN(bugprone-macro-parentheses): an attribute cannot stand in parentheses
#define TOPK_FOR_ISA(isa, target)                                                                  \
  target static uint64_t TOPK_(best_##isa)(const struct sumac_key_run *run, const uint8_t *mask) { \
    return TOPK_(best)(run, mask);                                                                 \
  }                                                                                                \
  target static void TOPK_(best_across_##isa)(const struct sumac_key_run *run, int columns,        \
                                              uint64_t *best) {                                    \
    TOPK_(best_across)(run, columns, best);                                                        \
  }                                                                                                \
  target static uint32_t TOPK_(sieve_##isa)(const struct sumac_key_run *run, uint64_t floor) {     \
    return TOPK_(sieve)(run, floor);                                                               \
  }                                                                                                \
  target static void TOPK_(climb_##isa)(const struct sumac_key_run *run, const uint8_t *mask,      \
                                        int first, int k, void *rungs) {                           \
    TOPK_(climb)(run, mask, first, k, rungs);                                                      \
  }
// NOLINTEND(bugprone-macro-parentheses)
#define TOPK_ENTRY(isa)                                                                            \
  {TOPK_(best_##isa), TOPK_(best_across_##isa), TOPK_(sieve_##isa), TOPK_(climb_##isa),            \
   TOPK_(read_rungs)}

#define TOPK_NAME integers8
#define TOPK_SIZE 1
#define TOPK_IS_FLOAT false
#include "cpu/topk/loops.h"

#define TOPK_NAME integers16
#define TOPK_SIZE 2
#define TOPK_IS_FLOAT false
#include "cpu/topk/loops.h"

#define TOPK_NAME integers32
#define TOPK_SIZE 4
#define TOPK_IS_FLOAT false
#include "cpu/topk/loops.h"

#define TOPK_NAME integers64
#define TOPK_SIZE 8
#define TOPK_IS_FLOAT false
#include "cpu/topk/loops.h"

#define TOPK_NAME floats16
#define TOPK_SIZE 2
#define TOPK_IS_FLOAT true
#include "cpu/topk/loops.h"

#define TOPK_NAME floats32
#define TOPK_SIZE 4
#define TOPK_IS_FLOAT true
#include "cpu/topk/loops.h"

#define TOPK_NAME floats64
#define TOPK_SIZE 8
#define TOPK_IS_FLOAT true
#include "cpu/topk/loops.h"

const struct sumac_key_search *sumac_key_search(enum sumac_isa isa,
                                                const struct sumac_key_order *order) {
  static const struct sumac_key_search *const tables[2][4] = {
      {integers8, integers16, integers32, integers64}, {NULL, floats16, floats32, floats64}};
  return &tables[order->infinity != 0][__builtin_ctzll((uint64_t)order->size)][isa];
}
