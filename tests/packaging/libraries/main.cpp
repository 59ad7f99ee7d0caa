extern "C" {
#include "kernels.h"
}

int main() { check_kernels(); }
