#include "kernels.h"

void relay_check(void) { check_kernels(); }
