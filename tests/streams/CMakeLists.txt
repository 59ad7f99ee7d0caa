# Sumac as a guest in a CUDA or HIP program. The stand-in driver runs emulated kernels and only counts
# real ones, so the tests that need answers run in the build for host devices, and on a GPU.
if(CMAKE_CROSSCOMPILING OR SUMAC_SANITIZE)
  return()
endif()

# It has no device code, and so no libomptarget.
add_executable(test_guest guest.c)
target_link_libraries(test_guest PRIVATE test_harness)
if(NOT SUMAC_OFFLOAD)
  sumac_test(guest COMMAND test_guest cpu_only* ENVIRONMENT ${stand_in})
  return()
endif()
if(SUMAC_HOST_DEVICES OR "sm_90" IN_LIST SUMAC_NVIDIA_ARCHS)
  sumac_test(guest COMMAND test_guest -cpu_only* ENVIRONMENT ${stand_in})
endif()

add_executable(test_streams streams.c graphs.c calls.c)
target_link_libraries(test_streams PRIVATE test_harness)
if(SUMAC_HOST_DEVICES)
  # With device code of its own, the program would have OpenMP's devices and not the driver's.
  target_compile_options(test_streams PRIVATE ${SUMAC_LIBRARY_DEFINITIONS} -fopenmp-extensions)
  target_link_libraries(test_streams PRIVATE OpenMP::OpenMP_C)
  sumac_test(streams COMMAND test_streams ENVIRONMENT ${stand_in})

  add_library(stand_in_hip SHARED stand_in_hip.c)
  set_target_properties(stand_in_hip PROPERTIES PREFIX "" SUFFIX .module NO_SONAME ON)
  target_link_options(stand_in_hip PRIVATE LINKER:-soname,libamdhip64.so.6)
  sumac_test_program(test_hip hip.c)
  sumac_test(hip COMMAND test_hip ENVIRONMENT LD_PRELOAD=$<TARGET_FILE:stand_in_hip>)

  sumac_test_program(test_unified unified.c)
  sumac_add_kernels(test_unified)
  sumac_test(unified COMMAND test_unified)
else()
  sumac_add_kernels(test_streams)
  sumac_test(streams COMMAND test_streams)
  if("sm_90" IN_LIST SUMAC_NVIDIA_ARCHS)
    sumac_test(streams.launches COMMAND test_streams launches* ENVIRONMENT ${stand_in})
    sumac_test(streams.launches.later_minor COMMAND test_streams launches*
      ENVIRONMENT ${stand_in} STAND_IN_ARCHITECTURE=91)
    if(SUMAC_CLANG_MAJOR EQUAL 19)
      sumac_test(streams.launches.through_ptx COMMAND test_streams launches*
        ENVIRONMENT ${stand_in} STAND_IN_ARCHITECTURE=120)
    endif()
  endif()

  sumac_test_program(test_variables variables.c)
  sumac_add_kernels(test_variables)
  sumac_test(variables COMMAND test_variables)
  if("sm_90" IN_LIST SUMAC_NVIDIA_ARCHS)
    sumac_test(variables.captured COMMAND test_variables *captured ENVIRONMENT ${stand_in})
    sumac_test(variables.newer COMMAND test_variables *newer_gpu
      ENVIRONMENT ${stand_in} STAND_IN_ARCHITECTURE=120)
  endif()
endif()
