/* The SUMAC_ variables, read once, and the log that one of them asks for. */
#pragma once

#include "src/run/executors.h"

/* Fails, on every call, if a variable has an unknown value or names an ISA that is not there. */
sumac_status sumac_read_settings(void);

/* Up to this length a flat reduction with no queue runs on the host, and logs nothing. It is 0
 * until the settings are read, and wherever there may be a device. */
extern _Atomic int64_t sumac_surely_on_host;

/* Valid after sumac_read_settings() has succeeded. */
extern struct sumac_settings sumac_settings;

const char *sumac_isa_name(enum sumac_isa isa);

/* What SUMAC_VERBOSE says of a call. */
struct sumac_log_line {
  const char *call;
  const char *op; /* may be NULL */
  int64_t count;
  sumac_type type;
  bool is_flat;
};

void sumac_log(struct sumac_log_line line, const struct sumac_site *site);
