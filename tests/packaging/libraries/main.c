#include "kernels.h"

int main(void) {
#ifdef RELAYED
  relay_check();
#else
  check_kernels();
#endif
  return 0;
}
