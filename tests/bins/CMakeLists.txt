add_library(bin_cases OBJECT cases.c model.c true_sums.c)
target_link_libraries(bin_cases PUBLIC test_harness ${MPFR_LIBRARY} ${GMP_LIBRARY})

sumac_test_program(test_bins test_by_index.c test_histogram.c test_refusals.c test_scale.c)
target_link_libraries(test_bins PRIVATE bin_cases)
sumac_test(bins COMMAND test_bins -past_* ON CPU TUNED ENVIRONMENT ${scale})
sumac_test(bins.threads COMMAND test_bins threads_* ON ANY_CPU LABELS threads)

sumac_test_program(test_own_bins test_expressions.c test_own_loops.c)
sumac_add_kernels(test_own_bins)
target_link_libraries(test_own_bins PRIVATE bin_cases OpenMP::OpenMP_C)
sumac_test(bins.own COMMAND test_own_bins ON ANY_CPU TUNED ENVIRONMENT ${scale})
