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
    "OFFLOAD=${SUMAC_OFFLOAD}" "EMULATED=${emulated_devices}" "WITH_MPI=$<TARGET_EXISTS:sumac::mpi>")
  set_tests_properties(packaging.${name} PROPERTIES LABELS packaging SKIP_RETURN_CODE 77 TIMEOUT 900)
endfunction()

packaging_test(find_package)
packaging_test(pkg_config)
packaging_test(libraries)
packaging_test(cpp)
if(NOT SUMAC_HOST_DEVICES)
  packaging_test(cpack)
endif()
# These compile much and need no device, so only the cheapest preset has them.
if(NOT SUMAC_OFFLOAD)
  packaging_test(callers)
  packaging_test(fortran)
  packaging_test(fetch_content)
endif()
if(SUMAC_HOST_DEVICES)
  packaging_test(toolchain)
  packaging_test(llvm22)
  packaging_test(gcc_offload)
  set_property(TEST packaging.gcc_offload APPEND PROPERTY ENVIRONMENT
    "STAND_IN=$<TARGET_FILE:stand_in_cuda>")
endif()
if(SUMAC_AMD_ARCHS)
  packaging_test(no_rocm)
  list(JOIN SUMAC_ARCHS , archs)
  set_property(TEST packaging.no_rocm APPEND PROPERTY ENVIRONMENT "ARCHS=${archs}" "CUDA=${SUMAC_CUDA}"
    "STAND_IN=$<$<TARGET_EXISTS:stand_in_hsa>:${PROJECT_BINARY_DIR}/tests/driver/hsa>")
endif()
if(SUMAC_CHECK_ABI)
  add_test(NAME packaging.abi COMMAND "${PROJECT_SOURCE_DIR}/scripts/abi" check "${PROJECT_BINARY_DIR}")
  set_tests_properties(packaging.abi PROPERTIES LABELS packaging)
endif()

# This one is built with the rest, so that it can be taken to a machine that has a GPU.
if(SUMAC_NVIDIA_ARCHS)
  find_program(SUMAC_NVCC nvcc PATHS "${SUMAC_CUDA}/bin")
  list(GET SUMAC_NVIDIA_ARCHS 0 arch)
  if(SUMAC_NVCC)
    add_custom_command(OUTPUT caller_cuda DEPENDS cuda.cu sumac::sumac VERBATIM
      COMMAND "${SUMAC_NVCC}" -arch=${arch} -std=c++17 -O1 -o caller_cuda
        "${CMAKE_CURRENT_SOURCE_DIR}/cuda.cu" "-I${PROJECT_SOURCE_DIR}/include"
        "-L$<TARGET_FILE_DIR:sumac::sumac>" -lsumac
        -Xlinker -rpath -Xlinker "$<TARGET_FILE_DIR:sumac::sumac>")
    add_custom_target(build_caller_cuda ALL DEPENDS caller_cuda)
    add_test(NAME packaging.cuda COMMAND "${CMAKE_CURRENT_BINARY_DIR}/caller_cuda")
    set_tests_properties(packaging.cuda PROPERTIES LABELS packaging SKIP_RETURN_CODE 77)
  else()
    message(STATUS "Sumac: no nvcc, so the CUDA caller's test is skipped")
  endif()
endif()
