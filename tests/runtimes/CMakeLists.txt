# Programs whose OpenMP or OpenACC runtime is not the library's. GCC's real runtime maps data on the
# stand-in driver. Where GCC can compile for NVIDIA, the programs for a GPU have kernels too.
if(CMAKE_CROSSCOMPILING OR SUMAC_SANITIZE)
  return()
endif()

if(SUMAC_HOST_DEVICES)
  sumac_test_program(test_other_runtime other_runtime.c)
  set_target_properties(test_other_runtime PROPERTIES ENABLE_EXPORTS ON)
  sumac_test(runtimes.other COMMAND test_other_runtime ENVIRONMENT ${stand_in})
endif()

# For tests/run-on-gpu.sh.
add_library(cuda_mappings MODULE cuda_mappings.c)
set_target_properties(cuda_mappings PROPERTIES PREFIX "" SUFFIX .module)
target_link_libraries(cuda_mappings PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

find_program(SUMAC_GCC gcc)
if(NOT SUMAC_GCC)
  add_test(NAME runtimes.gcc COMMAND sh -c "echo 'Skipped: there is no gcc.'; exit 77")
  set_tests_properties(runtimes.gcc PROPERTIES SKIP_RETURN_CODE 77)
  return()
endif()

set(offload -foffload=disable)
set(driver ${stand_in})
if(NOT SUMAC_OFFLOAD)
  list(APPEND offload -DCPU_ONLY)
elseif(NOT SUMAC_HOST_DEVICES)
  set(driver "")
  execute_process(COMMAND "${SUMAC_GCC}" -print-prog-name=accel/nvptx-none/mkoffload
    OUTPUT_VARIABLE mkoffload OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(IS_ABSOLUTE "${mkoffload}")
    set(offload -DWITH_KERNELS -foffload=nvptx-none -foffload-options=nvptx-none=-misa=sm_80
      -fcf-protection=none -fno-stack-protector -no-pie)
  endif()
endif()

# Builds test_<name> from one source file with that compiler and those flags, and runs it.
function(gcc_program name source)
  set(library "$<TARGET_FILE_DIR:sumac::sumac>")
  add_custom_command(OUTPUT test_${name} DEPENDS ${source} sumac::sumac ${module} VERBATIM
    COMMAND ${ARGN} -O1 -Wall -Wextra -Werror ${offload} "-I${PROJECT_SOURCE_DIR}/include"
      -o test_${name} "${CMAKE_CURRENT_SOURCE_DIR}/${source}" ${module_flags}
      "-L${library}" -lsumac "-Wl,-rpath,${library}")
  add_custom_target(build_test_${name} ALL DEPENDS test_${name})
  sumac_test(runtimes.${name} COMMAND "${CMAKE_CURRENT_BINARY_DIR}/test_${name}" ENVIRONMENT ${driver})
endfunction()

gcc_program(gcc_threads gcc_threads.c "${SUMAC_GCC}" -fopenmp)
foreach(model openmp openacc)
  gcc_program(gcc_${model} mapped.c "${SUMAC_GCC}" -f${model})
  sumac_test(runtimes.gcc_${model}.after_cuda
    COMMAND "${CMAKE_CURRENT_BINARY_DIR}/test_gcc_${model}" after_cuda ENVIRONMENT ${driver})
endforeach()

if(TARGET fortran_checks AND SUMAC_OFFLOAD)
  set(module sumac_fortran)
  set(module_flags -Wno-compare-reals "-I$<TARGET_PROPERTY:sumac_fortran,Fortran_MODULE_DIRECTORY>"
    "$<TARGET_FILE:sumac_fortran>")
  foreach(model openmp openacc)
    gcc_program(gfortran_${model} mapped.F90 "${CMAKE_Fortran_COMPILER}" -f${model})
  endforeach()
endif()
