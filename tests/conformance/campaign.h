/* Runs a body of trials over the (operator, type) pairs, as tests named <shape>.<tier>.
 *
 * TEST_SCALE multiplies the number of cases, TEST_SEED draws other ones, TEST_CASE runs the one
 * that a failure names, and TEST_TRACE prints each. */
#ifndef TESTS_CAMPAIGN_H
#define TESTS_CAMPAIGN_H

#include "inputs.h"

/* Bits that choose tiers: see TIERS in campaign.c. */
enum {
  TIER_SMALL = 1 << 0,
  TIER_MEDIUM = 1 << 1,
  TIER_LARGE = 1 << 2,
  TIER_STAGED = 1 << 3,
  TIER_HUGE = 1 << 4,
  TIER_REPEATED = 1 << 5,
  TIER_SWEEP = 1 << 6,
  TIER_WIDE = 1 << 7,
  TIER_RESUMED = 1 << 8,
  TIERS_USUAL = TIER_SMALL | TIER_MEDIUM | TIER_LARGE | TIER_STAGED | TIER_HUGE | TIER_REPEATED
};

/* TIER_SWEEP gives each pair this many rounds: enough for every tail of the widest unrolled loop.
 */
enum { SWEEP_ROUNDS = 307 };

typedef struct campaign {
  const char *name;
  void (*body)(trial *t);
  bool (*accepts)(const op_info *op, sumac_type type); /* NULL: every pair */
  unsigned tiers;
} campaign;

void register_campaign(const campaign *c);

/* CAMPAIGN(name, body, accepts, tiers) at file scope. */
#define CAMPAIGN(name, ...)                                                                        \
  __attribute__((constructor)) static void register_campaign_##name(void) {                        \
    static const campaign c = {#name, __VA_ARGS__};                                                \
    register_campaign(&c);                                                                         \
  }

/* Skips the test unless TEST_LARGE is set. */
void require_large(void);

#endif
