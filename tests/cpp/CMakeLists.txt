if(NOT CMAKE_CXX_COMPILER_LOADED)
  add_test(NAME cpp COMMAND sh -c "echo 'Skipped: there is no C++ compiler.'; exit 77")
  set_tests_properties(cpp PROPERTIES SKIP_RETURN_CODE 77)
  return()
endif()

add_executable(test_cpp_calls calls.cpp)
target_link_libraries(test_cpp_calls PRIVATE sumac::sumac)
sumac_test(cpp.calls COMMAND test_cpp_calls ON ANY_CPU TUNED)

# It maps its data, and so chooses its own executor.
add_executable(test_cpp_lambdas lambdas.cpp)
sumac_add_kernels(test_cpp_lambdas)
sumac_test(cpp.lambdas COMMAND test_cpp_lambdas)
if(SUMAC_AMD_ARCHS)
  list(GET SUMAC_AMD_ARCHS 0 arch)
  device_ir_test(cpp.amd_ir ${arch} "${miscompiled}" test_cpp_lambdas)
endif()

if(TARGET sumac::mpi AND NOT SUMAC_OFFLOAD)
  include("${PROJECT_SOURCE_DIR}/cmake/MpiTests.cmake")
  add_executable(test_cpp_ranks ranks.cpp)
  target_link_libraries(test_cpp_ranks PRIVATE sumac::mpi)
  target_compile_definitions(test_cpp_ranks PRIVATE OMPI_SKIP_MPICXX)
  sumac_mpi_test(cpp.ranks ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3 $<TARGET_FILE:test_cpp_ranks>)
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND NOT SUMAC_OFFLOAD AND NOT SUMAC_SANITIZE)
  add_test(NAME cpp.mistakes COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/mistakes.sh" ${CMAKE_CXX_COMPILER}
    -std=c++17 "-I${PROJECT_SOURCE_DIR}/include")
endif()
