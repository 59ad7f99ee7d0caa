# Only subjects.c gets these flags.
function(fast_math_test name)
  add_library(${name}_subjects OBJECT subjects.c)
  sumac_add_kernels(${name}_subjects)
  target_compile_options(${name}_subjects PRIVATE ${ARGN})
  sumac_test_program(test_${name} checks.c)
  target_compile_options(test_${name} PRIVATE -fno-fast-math)
  target_link_libraries(test_${name} PRIVATE ${name}_subjects)
  sumac_test(operators.${name} COMMAND test_${name} ON CPU TUNED)
endfunction()

# This is -Ofast, a spelling that Clang warns of.
fast_math_test(fast_math -O3 -ffast-math)
if(NOT SUMAC_OFFLOAD)
  fast_math_test(reassociation -O3 -ffast-math -fno-finite-math-only)
endif()

# Without a GPU to run on, this shows that none of those flags reaches the templates there.
if(NOT SUMAC_HOST_DEVICES)
  foreach(arch IN LISTS SUMAC_NVIDIA_ARCHS SUMAC_AMD_ARCHS)
    device_ir_test(operators.fast_math.ir.${arch} ${arch}
      " (fast|reassoc|nnan|ninf|nsz|arcp|contract|afn) " fast_math_subjects)
  endforeach()
endif()

if(CMAKE_C_COMPILER_ID STREQUAL "Clang")
  set(compile ${CMAKE_C_COMPILER} -I${PROJECT_SOURCE_DIR}/include -O1 -S -o -
    ${CMAKE_CURRENT_SOURCE_DIR}/../mistakes.c)
  # These flags are refused, with one error.
  function(refusal name pattern)
    add_test(NAME operators.fast_math.refuses_${name} COMMAND ${compile} ${ARGN})
    set_tests_properties(operators.fast_math.refuses_${name}
      PROPERTIES PASS_REGULAR_EXPRESSION "error: [^\n]*${pattern}.*\n1 error generated")
  endfunction()
  refusal(no_nans "together" -fno-honor-nans)
  refusal(no_infinities "together" -fno-honor-infinities)
  if(SUMAC_AMD_ARCHS)
    list(GET SUMAC_AMD_ARCHS 0 arch)
    refusal(other_device_flags "needs Sumac's kernel flags" -ffast-math -fopenmp
      --offload-arch=${arch} --offload-device-only -nogpulib)
  endif()
endif()

if(SUMAC_GCC AND CMAKE_C_COMPILER_ID STREQUAL "Clang" AND NOT CMAKE_CROSSCOMPILING
    AND NOT SUMAC_OFFLOAD)
  add_custom_command(OUTPUT subjects_gcc.o
    COMMAND ${SUMAC_GCC} -Ofast -fPIC -Wall -Wextra -Werror -Wno-unknown-pragmas
      -I${PROJECT_SOURCE_DIR}/include -MD -MF subjects_gcc.d
      -c ${CMAKE_CURRENT_SOURCE_DIR}/subjects.c -o subjects_gcc.o
    DEPENDS subjects.c DEPFILE subjects_gcc.d)
  sumac_test_program(test_fast_math_gcc checks.c ${CMAKE_CURRENT_BINARY_DIR}/subjects_gcc.o)
  target_link_libraries(test_fast_math_gcc PRIVATE OpenMP::OpenMP_C)
  sumac_test(operators.fast_math.gcc COMMAND test_fast_math_gcc ON CPU)
endif()
