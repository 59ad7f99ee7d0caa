/* Workspaces for the calls that have no queue. */
#pragma once

#include "src/run/workspace.h"

struct sumac_loan {
  struct sumac_workspace *workspace;
  struct sumac_loan *next_idle;
};

/* One that no other call is using; NULL if out of memory. */
struct sumac_loan *sumac_borrow_workspace(void);
void sumac_return_workspace(struct sumac_loan *loan);
