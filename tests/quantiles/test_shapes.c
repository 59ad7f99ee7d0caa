/* Drawn calls against a full sort, at the sizes where each method takes over. */
#include "support/device.h"
#include "trial.h"

#include <math.h>

static int64_t draw_size(rng *r, int64_t least, int64_t most) {
  return (int64_t)((double)least * pow((double)(most + 1) / (double)least, random_unit(r)));
}

static void run_trials(uint64_t seed, int64_t count, int64_t shortest, int64_t longest,
                       int64_t most_lines) {
  sumac_queue *const queued = make_queue(SUMAC_EXECUTOR_AUTO, 0, true);
  rng r = {seed};
  for (int64_t i = 0; i < scaled(count); i++) {
    struct trial trial = {random_bits(&r), .q = i % 4 ? NULL : queued};
    trial.lines = draw_size(&r, 1, most_lines);
    trial.length = draw_size(&r, shortest, longest);
    trial.is_plain = i % 3 == 0;
    run_trial(trial);
  }
  assert_ok(sumac_queue_destroy(queued));
}

TEST(short_lines) { run_trials(1, 400, 1, 512, 150); }
TEST(lines_that_fit_a_cache) { run_trials(2, 120, 513, 9000, 20); }
TEST(long_lines) { run_trials(3, 30, 66000, 90000, 1); }
TEST(several_long_lines) { run_trials(4, 6, 66000, 70000, 10); }

TEST(lengths_beside_each_power_of_two) {
  for (uint64_t log = 1; log <= (test_scale() < 1 ? 12 : 16); log++)
    for (uint64_t beside = 0; beside < 3; beside++)
      run_trial((struct trial){100 * log + beside, log < 11 ? 35 : 1,
                               (int64_t)((UINT64_C(1) << log) + beside - 1), .is_plain = true});
}

TEST(no_elements_or_no_lines) {
  for (uint64_t seed = 0; seed < 40; seed++)
    run_trial((struct trial){seed, (int64_t)(seed % 4 * 5), .length = seed % 8 ? 0 : 7});
}

TEST(more_fractions_than_one_task_takes) {
  const int64_t lengths[] = {5, 300, 3000, 70000};
  for (int i = 0; i < scaled(3 * COUNT_OF(lengths)); i++)
    run_trial((struct trial){(uint64_t)i, i % 4 == 3 ? 1 : 9, lengths[i % 4],
                             .fractions = (const int[]){129, 128, 300}[i % 3]});
}

TEST(threads_share_lines_and_deal_them) {
  const int threads = thread_count();
  set_thread_count(3);
  const int64_t lines[] = {1, 50, 3, 4000};
  for (int64_t i = 0; i < 1 + scaled(11); i++)
    run_trial((struct trial){(uint64_t)i, lines[i % 4], .length = 210000 / lines[i % 4]});
  set_thread_count(threads);
}
