# The module is compiled here as a user compiles it. Only C can be built with the sanitizers' and
# the cross compiler's flags.
if(CMAKE_CROSSCOMPILING OR SUMAC_SANITIZE)
  return()
endif()
find_program(CMAKE_Fortran_COMPILER gfortran)
if(NOT CMAKE_Fortran_COMPILER)
  add_test(NAME fortran COMMAND sh -c "echo 'Skipped: there is no gfortran.'; exit 77")
  set_tests_properties(fortran PROPERTIES SKIP_RETURN_CODE 77)
  return()
endif()
enable_language(Fortran)
set(CMAKE_Fortran_FLAGS_RELEASE -O0)
add_compile_options(-std=f2018 -Wall -Wextra -Wno-compare-reals)
include("${PROJECT_SOURCE_DIR}/cmake/SumacFortran.cmake")

add_library(fortran_checks STATIC checks.f90)
target_link_libraries(fortran_checks PUBLIC sumac::fortran)

add_executable(test_fortran main.f90 layouts.f90 reductions.f90 locations.f90 scans.f90 queues.f90
  assumed_size.f90 unset_comm.f90 fields.f90 lists.f90 accumulators.f90 bins.f90 partitions.f90
  quantiles.f90)
target_link_libraries(test_fortran PRIVATE fortran_checks)
# gfortran 12 raises this for any array that an assignment allocates.
target_compile_options(test_fortran PRIVATE -Wno-maybe-uninitialized)
sumac_test(fortran COMMAND test_fortran LABELS fortran)
sumac_test(fortran.stop COMMAND test_fortran stop LABELS fortran)
set_tests_properties(fortran.stop PROPERTIES
  PASS_REGULAR_EXPRESSION "sumac: .*dim is not between" FAIL_REGULAR_EXPRESSION "went on")

if(TARGET sumac::mpi)
  include("${PROJECT_SOURCE_DIR}/cmake/MpiTests.cmake")
  find_package(MPI COMPONENTS Fortran)
endif()
if(TARGET sumac::mpi AND MPI_Fortran_HAVE_F08_MODULE)
  add_executable(test_fortran_ranks ranks.f90 tiles.f90)
  target_compile_options(test_fortran_ranks PRIVATE -Wno-maybe-uninitialized)
  target_link_libraries(test_fortran_ranks PRIVATE fortran_checks sumac::mpi MPI::MPI_Fortran)
  sumac_mpi_test(fortran.ranks
    ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3 $<TARGET_FILE:test_fortran_ranks>)
endif()
