# Sumac as other projects meet it: installed, packaged, and called from other compilers.
if(CMAKE_CROSSCOMPILING OR SUMAC_SANITIZE)
  return()
endif()

include("${PROJECT_SOURCE_DIR}/cmake/MpiTests.cmake")

# Some of these start an MPI program. They take turns, as they must: each writes the build
# folder's install manifest.
function(packaging_test name)
  sumac_mpi_test(packaging.${name} "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh")
  set_property(TEST packaging.${name} APPEND PROPERTY ENVIRONMENT
    "SOURCE=${PROJECT_SOURCE_DIR}" "BUILD=${PROJECT_BINARY_DIR}" "CC=${CMAKE_C_COMPILER}"
    "OFFLOAD=${SUMAC_OFFLOAD}" "WITH_MPI=$<TARGET_EXISTS:sumac::mpi>")
  set_tests_properties(packaging.${name} PROPERTIES LABELS packaging SKIP_RETURN_CODE 77 TIMEOUT 900)
endfunction()

packaging_test(find_package)
packaging_test(pkg_config)
packaging_test(libraries)
if(NOT SUMAC_HOST_DEVICES)
  packaging_test(callers)
  packaging_test(fortran)
  packaging_test(cpack)
endif()
# This one builds the library again, so only the cheapest preset has it.
if(NOT SUMAC_OFFLOAD)
  packaging_test(fetch_content)
endif()
if(SUMAC_HOST_DEVICES)
  packaging_test(toolchain)
endif()
if(SUMAC_CHECK_ABI)
  add_test(NAME packaging.abi COMMAND "${PROJECT_SOURCE_DIR}/scripts/abi" check "${PROJECT_BINARY_DIR}")
  set_tests_properties(packaging.abi PROPERTIES LABELS packaging)
endif()

# These two are built with the rest, so that they can be taken to a machine that has a GPU.

# Builds caller_<name> from one source file with another compiler, and runs it as a test.
function(foreign_caller name source)
  add_custom_command(OUTPUT caller_${name} DEPENDS ${source} sumac::sumac VERBATIM
    COMMAND ${ARGN} -O1 -o caller_${name} "${CMAKE_CURRENT_SOURCE_DIR}/${source}"
      "-I${PROJECT_SOURCE_DIR}/include" "-L$<TARGET_FILE_DIR:sumac::sumac>" -lsumac
      -Xlinker -rpath -Xlinker "$<TARGET_FILE_DIR:sumac::sumac>")
  add_custom_target(build_caller_${name} ALL DEPENDS caller_${name})
  add_test(NAME packaging.${name} COMMAND "${CMAKE_CURRENT_BINARY_DIR}/caller_${name}")
  set_tests_properties(packaging.${name} PROPERTIES LABELS packaging SKIP_RETURN_CODE 77)
endfunction()

find_program(SUMAC_GCC gcc)
if(SUMAC_GCC)
  foreign_caller(gcc_openmp gcc_openmp.c "${SUMAC_GCC}" -fopenmp -Wall -Wextra -Werror)
else()
  message(STATUS "Sumac: no gcc, so its caller's test is skipped")
endif()

if(SUMAC_NVIDIA_ARCHS)
  find_program(SUMAC_NVCC nvcc PATHS "${SUMAC_CUDA}/bin")
  list(GET SUMAC_NVIDIA_ARCHS 0 arch)
  if(SUMAC_NVCC)
    foreign_caller(cuda cuda.cu "${SUMAC_NVCC}" -arch=${arch})
  else()
    message(STATUS "Sumac: no nvcc, so the CUDA caller's test is skipped")
  endif()
endif()
