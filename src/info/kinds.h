/* A call for each kind of kernel. */
#pragma once

#include "src/info/trial.h"

/* Kinds that differ in this cannot share a process. */
enum needs { NEEDS_NOTHING, NEEDS_DIRECTIVE_ENGINE, NEEDS_OWN_KERNELS };

struct kind {
  const char *name;
  sumac_status (*call)(struct trial *t);
  enum needs needs;
  double tolerance; /* relative; 0 asks for the same bits */
};

extern const struct kind kinds[];
extern const int kind_count;
