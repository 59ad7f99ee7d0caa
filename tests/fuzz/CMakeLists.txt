if(NOT SUMAC_FUZZ)
  return()
endif()

# The seed and the number of runs are fixed, so a failure repeats. Run a program by hand to go on.
function(sumac_fuzz_test name runs)
  sumac_test_program(fuzz_${name} fuzz_${name}.c ${ARGN})
  target_compile_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  sumac_test(fuzz_${name} COMMAND fuzz_${name} -seed=1 -runs=${runs} -timeout=20 -verbosity=0)
endfunction()

sumac_fuzz_test(calls 150000 ../hardening/request.c)
sumac_fuzz_test(exact_load 150000)
