if(NOT TARGET sumac::mpi)
  add_test(NAME mpi COMMAND ${CMAKE_COMMAND} -E echo "skipped: this build has no MPI")
  set_tests_properties(mpi PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
  return()
endif()
include(${PROJECT_SOURCE_DIR}/cmake/MpiTests.cmake)

# One program, because starting the ranks takes longer than most of the tests.
sumac_test_program(test_mpi main.c agreement.c bins.c caller.c errors.c exact.c operators.c
  pieces.c precision.c quantiles.c reductions.c requests.c scans.c ../exact/cases.c)
if(SUMAC_SANITIZE)
  target_compile_definitions(test_mpi PRIVATE TEST_SANITIZED)
endif()
sumac_add_kernels(test_mpi)
target_link_libraries(test_mpi PRIVATE sumac::mpi bin_cases)
foreach(ranks 1 2 3 7)
  sumac_mpi_test(mpi.ranks${ranks}
    ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:test_mpi>)
endforeach()

sumac_test_program(test_mpi_environment environment.c)
target_link_libraries(test_mpi_environment PRIVATE sumac::mpi)
sumac_mpi_test(mpi.environment
  ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3 $<TARGET_FILE:test_mpi_environment>)
