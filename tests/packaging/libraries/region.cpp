// A region in C++ must run where Sumac does, or not compile.
#include "../consumer/expect.h"

int main() {
  int is_shared = 0;
#pragma omp target map(to : is_shared)
  is_shared = 1;
  EXPECT(is_shared == (sumac_device_check(0) != SUMAC_OK));
}
