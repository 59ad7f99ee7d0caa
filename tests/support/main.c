/* The main() of a program whose tests are all defined with TEST(). */
#include "harness.h"

int main(int argc, char **argv) { return registered_main(argc, argv); }
