# One program for each side of the benchmark; run.py drives them. None of this is a test.
if(TARGET sumac::mpi AND EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/mpi_allreduce.c")
  add_executable(bench-mpi-allreduce mpi_allreduce.c)
  target_link_libraries(bench-mpi-allreduce PRIVATE sumac::mpi m)
endif()

# survey.py drives this one.
add_executable(bench-survey survey/main.c survey/model.c survey/operands.c)
target_link_libraries(bench-survey PRIVATE sumac::sumac OpenMP::OpenMP_C m)

# by_index.py loads this one, and on a GPU bench-bins too.
add_library(bench-bin-calls MODULE by_index/calls.c)
target_link_libraries(bench-bin-calls PRIVATE sumac::sumac OpenMP::OpenMP_C)

# quantiles.py loads this one.
add_library(bench-quantile-calls MODULE quantiles/calls.c)
target_link_libraries(bench-quantile-calls PRIVATE sumac::sumac)

add_library(bench_harness OBJECT harness/main.c harness/case.c harness/arrays.c harness/check.c)
target_include_directories(bench_harness PUBLIC harness "${PROJECT_SOURCE_DIR}/include")
# Device code has no libm to call for a square root.
target_compile_options(bench_harness PUBLIC -fno-math-errno)
target_link_libraries(bench_harness PUBLIC OpenMP::OpenMP_C m)

add_library(bench_host OBJECT harness/platform_host.c)
target_link_libraries(bench_host PRIVATE bench_harness)

function(bench_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE bench_harness)
endfunction()

set(host $<TARGET_OBJECTS:bench_host>)
set(sumac_side sides/sumac.c sides/sumac_users.c sides/sumac_warp.c)
if(CMAKE_CXX_COMPILER_LOADED)
  list(APPEND sumac_side sides/sumac_lambdas.cpp)
endif()

bench_program(bench-cpu ${sumac_side} ${host})
target_link_libraries(bench-cpu PRIVATE sumac::sumac)

if(SUMAC_OFFLOAD)
  # It is slow to build, so like those at the end it is built only when named.
  bench_program(bench-gpu EXCLUDE_FROM_ALL ${sumac_side} harness/platform_openmp.c)
  sumac_add_kernels(bench-gpu)
  bench_program(bench-clause sides/clause.c harness/platform_openmp.c)
  sumac_add_kernels(bench-clause)
  # It needs Sumac's flags, and must not load Sumac.
  target_link_options(bench-clause PRIVATE LINKER:--as-needed)
  bench_program(bench-clause-spin sides/clause.c harness/platform_openmp.c)
  sumac_add_kernels(bench-clause-spin)
  target_compile_definitions(bench-clause-spin PRIVATE BENCH_SPIN)
endif()

if(CMAKE_CROSSCOMPILING)
  return()
endif()

# Clang vectorises a float maximum only if it may ignore NaN and the sign of zero.
set(fastest -O3 -ffinite-math-only -fno-signed-zeros)
bench_program(bench-simd sides/simd.c ${host})
target_compile_options(bench-simd PRIVATE ${fastest} -march=native)
# For a machine that has AVX-512 when the one that builds does not. The faster of the two counts.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  bench_program(bench-simd-avx512 sides/simd.c ${host})
  target_compile_options(bench-simd-avx512 PRIVATE
    ${fastest} -march=x86-64-v4 -mprefer-vector-width=512)
endif()

# The programs below are large or slow to build, so they are built only when named:
#   cmake --build --preset gpu --target bench-gpu bench-openblas bench-cub bench-solver bench-bins
find_library(SUMAC_OPENBLAS NAMES libopenblas.a openblas DOC "OpenBLAS, for the benchmark")
find_path(SUMAC_OPENBLAS_INCLUDE openblas_config.h PATH_SUFFIXES openblas)
if(SUMAC_OPENBLAS AND SUMAC_OPENBLAS_INCLUDE)
  bench_program(bench-openblas EXCLUDE_FROM_ALL sides/openblas.c ${host})
  target_include_directories(bench-openblas SYSTEM PRIVATE "${SUMAC_OPENBLAS_INCLUDE}")
  target_link_libraries(bench-openblas PRIVATE "${SUMAC_OPENBLAS}" Threads::Threads m)
  target_link_options(bench-openblas PRIVATE -s)
endif()

# A custom command, since enabling the CUDA language would slow every configure step.
find_program(SUMAC_NVCC nvcc DOC "nvcc, for the benchmark")
find_path(SUMAC_CCCL cub/cub.cuh HINTS "${SUMAC_CACHE_DIR}/cccl/include" PATH_SUFFIXES cccl
  DOC "The headers of CUB 3.2 or later, for the benchmark; nvcc's own are used without this")
set(SUMAC_CUB_ARCH sm_90 CACHE STRING "The architecture that the benchmark's CUB side is built for")
if(SUMAC_NVCC)
  file(GLOB harness_headers harness/*.h solver/*.h solver/*.cuh)
  file(REAL_PATH "${SUMAC_NVCC}" nvcc)
  get_filename_component(nvcc_folder "${nvcc}" DIRECTORY)
  set(example "${PROJECT_SOURCE_DIR}/examples/cuda")

  function(add_cuda_sources target)
    foreach(source IN LISTS ARGN)
      get_filename_component(stem ${source} NAME_WE)
      add_custom_command(OUTPUT ${stem}.o
        COMMAND "${SUMAC_NVCC}" -std=c++17 -O3 -DNDEBUG -arch=${SUMAC_CUB_ARCH} -Xcompiler -fPIC
          "$<$<BOOL:${SUMAC_CCCL}>:-I${SUMAC_CCCL}>" "-I${CMAKE_CURRENT_SOURCE_DIR}/harness"
          "-I${PROJECT_SOURCE_DIR}/include" "-I${example}"
          -c "${CMAKE_CURRENT_SOURCE_DIR}/${source}" -o ${stem}.o
        DEPENDS ${source} ${harness_headers}
        COMMAND_EXPAND_LISTS VERBATIM)
      target_sources(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${stem}.o")
    endforeach()
    target_link_directories(${target} PRIVATE "${nvcc_folder}/../lib64" "${nvcc_folder}/../lib")
    target_link_libraries(${target} PRIVATE cudart_static stdc++ Threads::Threads rt ${CMAKE_DL_LIBS})
    target_link_options(${target} PRIVATE -s)
  endfunction()

  bench_program(bench-cub EXCLUDE_FROM_ALL)
  add_cuda_sources(bench-cub harness/platform_cuda.cu sides/cub.cu sides/cub_warp.cu)
  if(SUMAC_NVIDIA_ARCHS)
    add_executable(bench-solver EXCLUDE_FROM_ALL solver/expression.c "${example}/iteration.c")
    sumac_add_kernels(bench-solver)
    add_cuda_sources(bench-solver solver/main.cu solver/long_calls.cu)
    add_library(bench-bins MODULE EXCLUDE_FROM_ALL)
    target_link_libraries(bench-bins PRIVATE sumac::sumac)
    set_target_properties(bench-bins PROPERTIES LINKER_LANGUAGE C)
    add_cuda_sources(bench-bins by_index/kernels.cu)
  endif()
endif()
