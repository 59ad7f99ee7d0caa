/* What extract.cmake turns a page's claims into. */
#ifndef TESTS_DOCS_CLAIM_H
#define TESTS_DOCS_CLAIM_H

#include "support/harness.h"

/* The examples leave out their checks of the status, so any failure shows here. `name` is a number,
 * an array or a struct without padding, and the rest is an initializer for it. */
#define CLAIM(name, ...)                                                                           \
  assert_string_equal(sumac_last_error(), "");                                                     \
  assert_memory_equal(&(name), &((struct { __typeof__(name) value; }){__VA_ARGS__}), sizeof(name))

#endif
