/* Template: the directive engine, which needs nothing but standard OpenMP. */
#if !SUMAC_KERNEL_BODIES
/* The host's copy of the region never runs: the driver has checked the device. */
SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_INSTANCE(fold_flat_share)(const struct sumac_launch *launch,
                                                               int team, int teams, int thread) {
  (void)launch, (void)team, (void)teams, (void)thread;
  return SUMAC_OPERATOR(identity)();
}
#endif

/* For the reason given in launcher.h. */
#line __LINE__ __BASE_FILE__
static inline sumac_status SUMAC_INSTANCE(launch_directive)(const struct sumac_grid *grid,
                                                            const struct sumac_launch *launch) {
  const void *x = launch->input[SUMAC_X], *y = launch->input[SUMAC_Y], *z = launch->input[SUMAC_Z];
  const void *arguments = launch->arguments;
  int64_t first = launch->first, count = launch->count;
  int teams = grid->teams;
  /* The runtime combines teams' results one after another, so they are few and large. But a large
   * team caps the registers, and the link fails if a function of a user's needs more. */
  enum { TOGETHER = SUMAC_OPERATOR(builtin) == 0 ? 1 : 4 };
  SUMAC_ACCUMULATOR all = SUMAC_OPERATOR(identity)();
#pragma omp target teams distribute parallel for device(grid->device)                              \
    num_teams((teams + TOGETHER - 1) / TOGETHER) thread_limit(TOGETHER *SUMAC_TEAM_THREADS)        \
    is_device_ptr(x, y, z, arguments) reduction(SUMAC_OP_NAME : all)
  for (int worker = 0; worker < teams * SUMAC_TEAM_THREADS; worker++) {
    const struct sumac_launch own = {
        .input = {x, y, z}, .arguments = arguments, .first = first, .count = count};
    all = SUMAC_OPERATOR(combine)(
        SUMAC_VALUE(all), SUMAC_INSTANCE(fold_flat_share)(&own, worker / SUMAC_TEAM_THREADS, teams,
                                                          worker % SUMAC_TEAM_THREADS));
  }
  *(SUMAC_ACCUMULATOR *)launch->reply = all;
  return SUMAC_OK;
}
