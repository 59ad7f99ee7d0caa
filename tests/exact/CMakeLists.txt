find_library(MPFR_LIBRARY NAMES libmpfr.a mpfr REQUIRED)
find_library(GMP_LIBRARY NAMES libgmp.a gmp REQUIRED)

sumac_test_program(test_exact_accumulator test_accumulator.c)
sumac_test(exact.accumulator COMMAND test_exact_accumulator)

add_library(exact_cases STATIC cases.c)
target_link_libraries(exact_cases PRIVATE test_harness)

sumac_test_program(test_exact_mpfr test_mpfr.c)
target_link_libraries(test_exact_mpfr PRIVATE exact_cases ${MPFR_LIBRARY} ${GMP_LIBRARY})
sumac_test(exact.rounding COMMAND test_exact_mpfr accumulators_* ties_*)
sumac_test(exact.operators COMMAND test_exact_mpfr operators_* ON CPU DEVICE)

# The library does not export its kernels.
file(GLOB kernels "${PROJECT_SOURCE_DIR}/cpu/*/exact.c")
sumac_test_program(test_exact_kernels test_kernels.c ${kernels})
target_include_directories(test_exact_kernels PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(test_exact_kernels PRIVATE exact_cases)
sumac_test(exact.kernels COMMAND test_exact_kernels)
