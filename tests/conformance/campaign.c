#include "campaign.h"

#include "support/device.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

enum { CPU, GPU, EMULATED };

typedef struct tier {
  const char *name;
  int64_t least, most; /* elements; for the staged tier, bytes */
  /* On the CPU, a GPU and emulated lanes: cases for each pair, or else in all, mostly of the pairs
   * that have tuned kernels. */
  double cases[3];
  bool is_per_pair;
} tier;

/* The sizes cross a vector, a warp, a team and a chunk, then the threads and a GPU's whole grid. */
static const tier TIERS[] = {
    {"small", 0, 300, {24, 4, 6}, true},           {"medium", 300, 40000, {1.5, 2, 1}, true},
    {"large", 100000, 2500000, {8, 16, 5}, false}, {"staged", 20 << 20, 36 << 20, {1, 2, 1}, false},
    {"huge", 6000000, 40000000, {6, 6, 6}, false}, {"repeated", 100, 1000000, {8, 16, 6}, false},
    {"sweep", 0, 0, {SWEEP_ROUNDS, 16, 48}, true}, {"wide", 70000, 300000, {1, 1, 0.5}, true},
    {"resumed", 70000, 600000, {3, 6, 3}, false}};

typedef struct pair {
  const op_info *op;
  sumac_type type;
} pair;

typedef struct run {
  const campaign *campaign;
  int tier;
  char name[48];
} run;

static const trial *current;

/* cmocka's handler would jump out of the library, perhaps from another thread.
 * NOLINTBEGIN(bugprone-signal-handler,cert-msc54-cpp,cert-sig30-c): the process is lost anyway. */
static void describe_crash(int signal_number) {
  (void)signal(signal_number, SIG_DFL);
  print_error("CRASHED with signal %d in ", signal_number);
  if (current)
    trial_describe(current);
  (void)raise(signal_number);
}
/* NOLINTEND(bugprone-signal-handler,cert-msc54-cpp,cert-sig30-c) */

static int64_t variable_or(const char *name, int64_t otherwise) {
  const char *text = getenv(name);
  return text ? strtoll(text, NULL, 0) : otherwise;
}

void require_large(void) {
  if (!getenv("TEST_LARGE"))
    skip_because("TEST_LARGE is not set");
}

static int list_pairs(const campaign *c, pair *pairs) {
  int count = 0;
  for (const op_info *op = &OPS[FIRST_OP]; op <= &OPS[LAST_OP]; op++)
    for (sumac_type type = FIRST_TYPE; type <= LAST_TYPE; type++)
      if (has_type(op, type) && (!c->accepts || c->accepts(op, type)))
        pairs[count++] = (pair){op, type};
  return count;
}

static bool suits(unsigned tier_bit, pair p, bool is_choosy) {
  if (tier_bit == TIER_STAGED)
    return size_of(p.type) >= 8;
  /* In these an initial value that enters once for each thread or team cannot hide. */
  if (tier_bit == TIER_RESUMED)
    return p.op->number == SUMAC_BUILTIN_SUM && size_of(p.type) >= 4 && is_kind(p.type, INTEGER);
  if (tier_bit == TIER_REPEATED)
    return is_kind(p.type, INEXACT) && p.op->result != RESULT_FLAG &&
           p.op->result != RESULT_COUNT &&
           (!is_choosy || p.op->result == RESULT_WIDE || p.op->result == RESULT_STATISTICS);
  return !is_choosy || ((p.op->traits & TUNED) && size_of(p.type) >= 4 && is_kind(p.type, REAL));
}

static pair draw_pair(rng *r, unsigned tier_bit, const pair *pairs, int count) {
  const bool is_choosy = !one_in(r, 3);
  pair p = pairs[random_below(r, count)];
  for (int tries = 0; tries < 2000 && !suits(tier_bit, p, is_choosy); tries++)
    p = pairs[random_below(r, count)];
  return p;
}

static policy draw_policy(rng *r, bool has_device) {
  const int64_t draw = random_below(r, 16);
  if (!has_device)
    return ALL_ON_HOST;
  if (getenv("SUMAC_EXECUTOR") && !backend_is_device())
    return draw == 0 ? MIXED : ALL_ON_HOST;
  return draw < (backend_is_device() ? 11 : 4) ? ALL_ON_DEVICE : MIXED;
}

static void run_trial(const campaign *c, trial *t) {
  current = t;
  trial_begin(t);
  c->body(t);
  if (getenv("TEST_TRACE"))
    trial_describe(t);
  trial_end(t);
  current = NULL;
}

/* The same case again, at other addresses and with other numbers of threads. */
static bool repeats(const campaign *c, const trial *fresh, uint64_t digest) {
  const int usual_threads = thread_count();
  bool is_same = true;
  for (int shift = 1; shift <= 2 && is_same; shift++) {
    trial t = *fresh;
    t.shift = shift;
    set_thread_count(shift == 1 ? 1 : usual_threads + 1);
    run_trial(c, &t);
    if (t.digest != digest)
      trial_fail(&t, "the bits changed with %d threads at another address", thread_count());
    is_same = !t.has_failed;
  }
  set_thread_count(usual_threads);
  return is_same;
}

static uint64_t seed_of(const char *name) {
  rng r = {(uint64_t)variable_or("TEST_SEED", 0)};
  for (; *name; name++)
    r.state = random_bits(&r) + (uint64_t)*name;
  return random_bits(&r);
}

/* A prime above any number of pairs, so that few cases still sample the whole table. */
enum { PAIR_STEP = 1009, ROUND_STEP = 97 };

static bool run_case(const run *test, const pair *pairs, int pair_count, int64_t number) {
  const tier *level = &TIERS[test->tier];
  const unsigned tier_bit = 1U << test->tier;
  const uint64_t test_seed = seed_of(test->name);
  rng r = {test_seed ^ (uint64_t)number * 0xd1342543de82ef95U};
  const int64_t place = (number * PAIR_STEP + (int64_t)(test_seed % PAIR_STEP)) % pair_count;
  const pair p = level->is_per_pair ? pairs[place] : draw_pair(&r, tier_bit, pairs, pair_count);
  trial fresh = {.test = test->name, .number = number, .op = p.op, .type = p.type};
  fresh.round = (number / pair_count + place) * ROUND_STEP;
  fresh.size = draw_size(&r, level->least, level->most);
  fresh.policy = draw_policy(&r, usable_devices() > 0);
  fresh.needs_initial = tier_bit == TIER_RESUMED;
  fresh.seed = random_bits(&r);
  if (tier_bit == TIER_STAGED) {
    fresh.size /= (int64_t)size_of(p.type);
    fresh.policy = MAIN_INPUT_ELSEWHERE;
  }
  trial t = fresh;
  run_trial(test->campaign, &t);
  return !t.has_failed && (tier_bit != TIER_REPEATED || repeats(test->campaign, &fresh, t.digest));
}

static void run_tier(void **state) {
  const run *test = *state;
  const tier *level = &TIERS[test->tier];
  if (1U << test->tier == TIER_HUGE)
    require_large();
  if (1U << test->tier == TIER_STAGED)
    require_devices(1);
  if (1U << test->tier == TIER_REPEATED && backend_is_directive())
    skip_because("the directive engine does not promise the same bits");
  (void)signal(SIGSEGV, describe_crash);
  (void)signal(SIGABRT, describe_crash);
  (void)signal(SIGFPE, describe_crash);

  pair pairs[(LAST_OP + 1) * (LAST_TYPE + 1)];
  const int pair_count = list_pairs(test->campaign, pairs);
  const bool uses_device = backend_is_device() || (!getenv("SUMAC_EXECUTOR") && usable_devices());
  const double share = level->cases[!uses_device ? CPU : backend_is_emulated() ? EMULATED : GPU];
  /* A call that has few pairs still has as many shapes to get wrong. */
  const int slots = !level->is_per_pair ? 1 : pair_count < 128 ? 128 : pair_count;
  const int64_t only = variable_or("TEST_CASE", -1);
  const int64_t end = only >= 0 ? only + 1 : scaled((int64_t)(share * slots));
  int failures = 0;
  for (int64_t number = only >= 0 ? only : 0; number < end; number++)
    failures += !run_case(test, pairs, pair_count, number);
  if (failures > 0)
    fail_msg("%d of %lld cases failed", failures, (long long)end);
}

void register_campaign(const campaign *c) {
  static run runs[160];
  static int count;
  for (int i = 0; i < COUNT_OF(TIERS); i++) {
    if (!(c->tiers & 1U << i))
      continue;
    assert_true(count < COUNT_OF(runs));
    run *test = &runs[count++];
    *test = (run){.campaign = c, .tier = i};
    (void)snprintf(test->name, sizeof test->name, "%s.%s", c->name, TIERS[i].name);
    register_test(test->name, run_tier, test);
  }
}
