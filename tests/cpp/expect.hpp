// What the C++ tests share. They need no test library, so that they also run against a package.
#ifndef TESTS_CPP_EXPECT_HPP
#define TESTS_CPP_EXPECT_HPP

#include "../packaging/consumer/expect.h"
#include <cstring>
#include <sumac/sumac.hpp>

template <class Call> bool is_refused(sumac_status status, const char *words, Call call) {
  try {
    call();
  } catch (const sumac::error &error) {
    return error.status() == status && std::strstr(error.what(), words) != nullptr;
  }
  return false;
}

// The exit status of a test program.
template <class Tests> int run(Tests tests) noexcept {
  try {
    tests();
    return EXIT_SUCCESS;
  } catch (const sumac::error &error) {
    fprintf(stderr, "%s\n", error.what());
    enum { SKIPPED = 77 };
    return error.status() == SUMAC_ERROR_UNAVAILABLE && sumac_device_count() == 0 ? SKIPPED
                                                                                  : EXIT_FAILURE;
  }
}

#endif
