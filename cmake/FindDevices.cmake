# Turns SUMAC_GPU_ARCHS into what this toolchain can build, and finds each vendor's tools. Sets:
#   SUMAC_ARCHS           the architectures to build; empty for a CPU-only library
#   SUMAC_NVIDIA_ARCHS, SUMAC_AMD_ARCHS
#   SUMAC_OFFLOAD         whether there are any
#   SUMAC_HOST_DEVICES    whether they are libomptarget's host devices
#   SUMAC_CLANG_MAJOR     19 or 22, the releases whose ways offload/runtime/clang_abi.h knows
#   SUMAC_LLVM_LIBDIR     where libomptarget is
#   SUMAC_CUDA            the CUDA toolkit in use
#   SUMAC_CACHE_DIR       where scripts/setup puts what it downloads

set(SUMAC_CUDA_PATH "" CACHE PATH "CUDA toolkit whose ptxas and nvlink to use; empty to search")

if(NOT "$ENV{XDG_CACHE_HOME}" STREQUAL "")
  set(SUMAC_CACHE_DIR "$ENV{XDG_CACHE_HOME}/sumac")
else()
  set(SUMAC_CACHE_DIR "$ENV{HOME}/.cache/sumac")
endif()

# Asks Clang where one of its own files is. `query` is -print-prog-name or -print-file-name.
function(sumac_ask_clang query name result)
  execute_process(COMMAND "${CMAKE_C_COMPILER}" ${query}=${name}
    OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  set(${result} "${path}" PARENT_SCOPE)
endfunction()

string(REGEX MATCH "^[0-9]+" SUMAC_CLANG_MAJOR "${CMAKE_C_COMPILER_VERSION}")

function(sumac_find_llvm_libdir result)
  set(${result} "" PARENT_SCOPE)
  if(CMAKE_C_COMPILER_ID STREQUAL "Clang" AND SUMAC_CLANG_MAJOR MATCHES "^(19|22)$")
    sumac_ask_clang(-print-file-name libomptarget.so in_search_path)
    sumac_ask_clang(-print-file-name "" resources)
    foreach(library "${resources}/../../libomptarget.so" "${in_search_path}")
      if(IS_ABSOLUTE "${library}" AND EXISTS "${library}")
        cmake_path(NORMAL_PATH library)
        cmake_path(GET library PARENT_PATH folder)
        set(${result} "${folder}" PARENT_SCOPE)
        return()
      endif()
    endforeach()
  endif()
endfunction()

function(sumac_find_native_archs result)
  set(archs "")
  foreach(lister nvptx-arch amdgpu-arch)
    sumac_ask_clang(-print-prog-name ${lister} program)
    execute_process(COMMAND "${program}" OUTPUT_VARIABLE found ERROR_QUIET)
    string(REGEX MATCHALL "sm_[0-9]+|gfx[0-9a-f]+" found "${found}")
    list(APPEND archs ${found})
  endforeach()
  set(${result} "${archs}" PARENT_SCOPE)
endfunction()

# Fails unless this LLVM has OpenMP's device runtime for a vendor, which is packaged apart.
function(sumac_require_device_runtime triple)
  set(runtime "${SUMAC_LLVM_LIBDIR}/libomptarget.devicertl.a")
  if(SUMAC_CLANG_MAJOR GREATER 19)
    sumac_ask_clang(-print-file-name "" resources)
    cmake_path(SET runtime NORMALIZE "${resources}/../../${triple}/libompdevice.a")
  endif()
  if(NOT EXISTS "${runtime}")
    message(FATAL_ERROR "LLVM ${SUMAC_CLANG_MAJOR} has no OpenMP device runtime for ${triple}: "
      "there is no ${runtime}. Use an LLVM that was built with one, or Debian's LLVM 19. "
      "See \"LLVM 22\" in docs/building.md.")
  endif()
endfunction()

include("${CMAKE_CURRENT_LIST_DIR}/FindCuda.cmake")

sumac_find_llvm_libdir(SUMAC_LLVM_LIBDIR)
set(SUMAC_ARCHS "")
if(SUMAC_GPU_ARCHS STREQUAL "native")
  if(SUMAC_LLVM_LIBDIR)
    sumac_find_native_archs(SUMAC_ARCHS)
  else()
    message(STATUS "Sumac: not looking for GPUs, which need Clang 19 or 22 with libomptarget")
  endif()
elseif(NOT SUMAC_GPU_ARCHS MATCHES "^(none)?$")
  string(REPLACE "," ";" SUMAC_ARCHS "${SUMAC_GPU_ARCHS}")
  if(NOT "${SUMAC_ARCHS};" MATCHES "^(host;|((sm_[0-9]+a?|gfx[0-9a-f]+);)+)$")
    message(FATAL_ERROR "SUMAC_GPU_ARCHS is '${SUMAC_GPU_ARCHS}'. Give native, none, host, or a "
      "list such as sm_80,sm_90,gfx90a.")
  elseif(NOT SUMAC_LLVM_LIBDIR)
    message(FATAL_ERROR "SUMAC_GPU_ARCHS=${SUMAC_GPU_ARCHS} needs Clang 19 or 22 with "
      "libomptarget, but the compiler is ${CMAKE_C_COMPILER}. Run scripts/setup, then configure with --fresh.")
  endif()
endif()
list(REMOVE_DUPLICATES SUMAC_ARCHS)

set(SUMAC_NVIDIA_ARCHS "${SUMAC_ARCHS}")
list(FILTER SUMAC_NVIDIA_ARCHS INCLUDE REGEX "^sm_")
set(SUMAC_AMD_ARCHS "${SUMAC_ARCHS}")
list(FILTER SUMAC_AMD_ARCHS INCLUDE REGEX "^gfx")

if(SUMAC_NVIDIA_ARCHS)
  sumac_find_cuda(SUMAC_CUDA problem)
  if(problem AND SUMAC_GPU_ARCHS STREQUAL "native" AND NOT SUMAC_CUDA_PATH)
    message(WARNING "Building without ${SUMAC_NVIDIA_ARCHS}. ${problem}")
    set(SUMAC_ARCHS "${SUMAC_AMD_ARCHS}")
    set(SUMAC_NVIDIA_ARCHS "")
  elseif(problem)
    message(FATAL_ERROR "${problem}")
  endif()
endif()

if(SUMAC_NVIDIA_ARCHS)
  sumac_require_device_runtime(nvptx64-nvidia-cuda)
endif()
if(SUMAC_AMD_ARCHS)
  sumac_require_device_runtime(amdgcn-amd-amdhsa)
endif()

string(COMPARE NOTEQUAL "${SUMAC_ARCHS}" "" SUMAC_OFFLOAD)
string(COMPARE EQUAL "${SUMAC_ARCHS}" host SUMAC_HOST_DEVICES)
if(SUMAC_OFFLOAD)
  message(STATUS "Sumac: building for the CPU and ${SUMAC_ARCHS}")
else()
  message(STATUS "Sumac: building for the CPU only")
endif()
