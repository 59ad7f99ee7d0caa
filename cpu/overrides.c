#include "cpu/overrides.h"

struct sumac_cpu_override sumac_cpu_override(enum sumac_isa isa, int builtin, sumac_type type) {
  (void)isa;
  (void)builtin;
  (void)type;
  return (struct sumac_cpu_override){0};
}
