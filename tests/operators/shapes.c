/* The shapes in which each subject is tried. Options and layouts are drawn at random. */
#include "trial.h"

/* Around a warp and a team, and enough for several teams and CPU chunks. */
static const int64_t lengths[] = {0, 1, 2, 33, 257, 4099, 70001};

static const int64_t planes[][3] = {{0, 3}, {1, 1}, {37, 70}, {3, 9001}, {9001, 3}, {43, 301}};
static const int64_t boxes[][3] = {{2, 0, 3}, {5, 7, 9}, {19, 3, 300}, {11, 14, 75}};

/* A real GPU needs far more to fill its grid. */
static int64_t longest(struct subject subject) {
  const bool roomy = sumac_type_size(subject.serial->result) <= 16;
  return backend_is_device() && !backend_is_emulated() && roomy ? 1500007 : 0;
}

static void try_shape(struct subject subject, struct trial trial, rng *r) {
  if (subject.expression_rank && subject.expression_rank != trial.rank)
    return;
  /* The plain case has kernels of its own. */
  run_trial(subject, trial, r);
  for (int64_t draw = 0; draw < scaled(2); draw++) {
    trial.layout = (enum layout)random_below(r, LAYOUTS);
    trial.masked = one_in(r, 2);
    trial.initial = one_in(r, 2);
    trial.total = one_in(r, 2);
    trial.queued = one_in(r, 3);
    trial.staged = !subject.expression_rank && one_in(r, 4);
    trial.first_index = one_in(r, 2) ? 0 : random_below(r, (int64_t)1 << 40);
    run_trial(subject, trial, r);
  }
}

static enum call some_scan(rng *r) { return one_in(r, 2) ? INCLUSIVE : EXCLUSIVE; }

static void try_length(struct subject subject, bool scan, int64_t length, rng *r) {
  struct trial trial = {scan ? INCLUSIVE : REDUCE, 1, .extents = {length}};
  try_shape(subject, trial, r);
  trial.call = scan ? EXCLUSIVE : IN_PARTS;
  try_shape(subject, trial, r);
  for (trial.mean_segment = 1; trial.mean_segment <= length + 1; trial.mean_segment *= 150) {
    trial.call = scan ? some_scan(r) : REDUCE;
    trial.restart = scan && one_in(r, 2) ? HEADS : OFFSETS;
    try_shape(subject, trial, r);
  }
}

static void try_axes(struct subject subject, bool scan, int rank, const int64_t *extents, rng *r) {
  for (unsigned axes = 0; axes < (1U << rank) - 1; axes++) {
    if (scan && axes & (axes - 1))
      continue;
    const bool splits = (!axes || axes & 1) && one_in(r, 3);
    const enum call call = scan ? some_scan(r) : splits ? IN_PARTS : REDUCE;
    try_shape(subject,
              (struct trial){call, rank, {extents[0], extents[1], extents[2]}, .axes = axes}, r);
  }
}

static void try_all(struct subject subject, bool scan) {
  rng r = {scan};
  for (int i = 0; i < COUNT_OF(lengths); i++)
    try_length(subject, scan, lengths[i], &r);
  if (longest(subject))
    try_shape(subject, (struct trial){scan ? INCLUSIVE : REDUCE, 1, .extents = {longest(subject)}},
              &r);
  for (int i = 0; i < COUNT_OF(planes); i++)
    try_axes(subject, scan, 2, planes[i], &r);
  for (int i = 0; i < COUNT_OF(boxes); i++)
    try_axes(subject, scan, 3, boxes[i], &r);
}

void try_reductions(struct subject subject) { try_all(subject, false); }

void try_scans(struct subject subject) { try_all(subject, true); }

void try_staging(struct subject subject) {
  enum { BYTES = 13 << 20 };
  rng r = {2};
  const int64_t n = BYTES / (int64_t)sumac_type_size(subject.serial->input) + 1;
  const struct trial trials[] = {
      {REDUCE, 1, .extents = {n}, .initial = true},
      {REDUCE, 2, {n / 2, 2}, .axes = 1},
      {REDUCE, 1, {n}, .restart = OFFSETS, .mean_segment = n / 2, .initial = true},
      {EXCLUSIVE, 1, {n}, .initial = true, .total = true}};
  for (int i = 0; i < COUNT_OF(trials); i++) {
    struct trial trial = trials[i];
    trial.staged = true;
    run_trial(subject, trial, &r);
  }
}
