/* The SUMAC_ variables, read once. */
#ifndef SUMAC_RUN_SETTINGS_H
#define SUMAC_RUN_SETTINGS_H

#include <sumac/detail/descriptor.h>

struct sumac_settings {
  sumac_executor executor;
  enum sumac_isa isa;
  bool directive, verbose;
  bool keep_wait_mode;
};

/* Fails, on every call, if a variable has an unknown value or names an ISA that is not there. */
sumac_status sumac_read_settings(void);

/* Valid after sumac_read_settings() has succeeded. */
extern struct sumac_settings sumac_settings;

const char *sumac_isa_name(enum sumac_isa isa);

#endif
