/* The calls on a sumac_bins. */
#include "src/check/bins.h"
#include "src/run/allocations.h"
#include <string.h>

static int64_t count_words(sumac_bins bins) {
  return SUMAC_BINS_HEADER_WORDS_ + (int64_t)bins.count * bins.depth;
}

static sumac_view view_of(sumac_bins bins) {
  const sumac_view words = sumac_vector(bins.words, SUMAC_I64, count_words(bins));
  return bins.device == SUMAC_HOST ? sumac_on_host(words) : sumac_on_device(words, bins.device);
}

/* The work goes to the bins, whatever the queue prefers. */
static sumac_status begin(sumac_queue *q, sumac_bins bins, enum sumac_bin_step step,
                          const sumac_view *out, const sumac_view *initial, struct sumac_job *job) {
  struct sumac_task *task = &job->task;
  const sumac_view words = view_of(bins);
  struct sumac_port home;
  const struct sumac_operand operands[] = {
      {"bins", &words, SUMAC_READ, &home},
      {"out", out, SUMAC_WRITTEN | SUMAC_UPDATED, &task->ports[SUMAC_OUT]},
      {"initial", initial, job->has_one_initial ? SUMAC_ADDRESS : SUMAC_UPDATED,
       &task->ports[SUMAC_INITIAL]}};
  if (!bins.words)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "bins: they have not been created, or are destroyed");
  const sumac_status status = sumac_place(q, operands, out ? 3 : 1, &job->site);
  job->site.executor = bins.device;
  struct sumac_address at = sumac_host_address(bins.words);
  if (!status && bins.device != SUMAC_HOST && !sumac_find_home("bins", &at, 0, 1, NULL))
    job->site.owner = at.owner;
  memset(&task->bin, 0, sizeof task->bin);
  task->bin.step = step;
  task->plan.origin = (struct sumac_cursor){{0}};
  task->plan.reduced = (struct sumac_space){1, 1, {{.extent = 1}}};
  return status;
}

static sumac_status submit(sumac_queue *q, struct sumac_job *job) {
  return sumac_submit(
      q, &(struct sumac_work){sumac_run_bins_step, job, sizeof *job, job->site, .waits = false});
}

sumac_status sumac_bins_clear(sumac_queue *q, sumac_bins bins) {
  struct sumac_job job;
  sumac_begin_job(&job, SUMAC_BIN);
  const sumac_status status = begin(q, bins, SUMAC_CLEAR_WORDS, NULL, NULL, &job);
  job.task.bin.binning.words = (uint64_t *)bins.words;
  job.task.plan.kept = (struct sumac_space){count_words(bins), 1, {{.extent = count_words(bins)}}};
  return status ? status : submit(q, &job);
}

static sumac_status check_results(sumac_bins bins, const sumac_view *out,
                                  const sumac_view *initial) {
  const sumac_status status = sumac_check_view("out", out);
  if (status)
    return status;
  if (!sumac_is_float(out->type))
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "out: its type is %s, not a real float",
                      sumac_type_name(out->type));
  if (bins.words && sumac_count_elements(out) != bins.count)
    return sumac_fail(SUMAC_ERROR_ARGUMENT,
                      "out: it has %" PRId64 " elements, but there are %d bins",
                      sumac_count_elements(out), bins.count);
  if (initial->type && !sumac_converts(initial->type, SUMAC_F64))
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "initial: its type is %s, not a real number",
                      sumac_type_name(initial->type));
  return SUMAC_OK;
}

sumac_status sumac_bins_round(sumac_queue *q, sumac_bins bins, sumac_view out,
                              const sumac_options *options) {
  struct sumac_job job;
  sumac_begin_job(&job, SUMAC_BIN);
  sumac_status status = sumac_read_options(&options, SUMAC_TAKES_INITIAL);
  if (!status)
    status = check_results(bins, &out, &options->initial);
  if (!status)
    status = sumac_plan_cells(&out, &options->initial, &job);
  if (!status)
    status = begin(q, bins, SUMAC_FINISH_BINS, &out, &options->initial, &job);
  if (status)
    return status;
  struct sumac_binning *binning = &job.task.bin.binning;
  binning->result.form = SUMAC_BIN_DIGITS;
  binning->result.out = out.type;
  binning->result.initial = options->initial.type;
  binning->result.depth = bins.depth;
  binning->result.lowest_exponent = sumac_factor_of_bits((uint64_t)bins.lowest << 52).exponent;
  binning->bins = bins.count;
  binning->aside = (uint64_t *)bins.words;
  binning->words = binning->aside + SUMAC_BINS_HEADER_WORDS_;
  return submit(q, &job);
}

sumac_status sumac_bins_create(sumac_queue *q, int64_t count, double smallest, double largest,
                               sumac_bins *bins) {
  /* As bits, which no floating-point mode flushes or traps on. */
  const uint64_t low = sumac_bits_of_double(smallest), high = sumac_bits_of_double(largest);
  if (!bins)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "bins: null pointer");
  if (count < 1 || count > SUMAC_MAX_BINS)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "count: %" PRId64 " is not from 1 to %d", count,
                      SUMAC_MAX_BINS);
  if (high >= SUMAC_INFINITY_BITS)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "largest: it is negative or not finite");
  if (low > high)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "smallest: it is negative, NaN or above largest");
  sumac_bins made = {.count = (int32_t)count,
                     .lowest = (int32_t)sumac_greater((int64_t)(low >> 52), 1),
                     .highest = (int32_t)sumac_greater((int64_t)(high >> 52), 1)};
  /* A mantissa, and room for the sign and the carries of 2^62 terms. */
  made.depth = (int32_t)sumac_pieces(made.highest - made.lowest + 53 + 63, 64);
  sumac_status status = sumac_choose_home(q, &made.device);
  if (!status)
    status = sumac_alloc(q, (size_t)count_words(made) * sizeof(int64_t), (void **)&made.words);
  if (status)
    return status;
  status = sumac_bins_clear(q, made);
  if (status)
    (void)sumac_deallocate(made.words);
  else
    *bins = made;
  return status;
}

sumac_status sumac_bins_destroy(sumac_queue *q, sumac_bins *bins) {
  if (!bins)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "bins: null pointer");
  const sumac_status status = sumac_free(q, bins->words);
  if (!status)
    *bins = (sumac_bins){0};
  return status;
}
