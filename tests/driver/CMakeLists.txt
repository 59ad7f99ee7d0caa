# A stand-in for the CUDA driver. A test has it preloaded, and it then answers to the driver's name.
# Its file has another, so that no search path can find it in place of the real one.
add_library(stand_in_cuda MODULE contexts.c for_gcc.c modules.c streams.c)
set_target_properties(stand_in_cuda PROPERTIES PREFIX "" SUFFIX .module)
target_link_options(stand_in_cuda PRIVATE LINKER:-soname,libcuda.so.1)
target_link_libraries(stand_in_cuda PRIVATE Threads::Threads)
target_compile_definitions(stand_in_cuda PRIVATE
  ARCHITECTURE=$<IF:$<BOOL:${SUMAC_HOST_DEVICES}>,0,90> PTXAS="${SUMAC_CUDA}/bin/ptxas")
foreach(name CtxSynchronize DeviceTotalMem_v2 EventCreate EventDestroy_v2 EventElapsedTime EventQuery
    EventRecord EventSynchronize LinkAddData LinkComplete LinkCreate LinkDestroy MemAllocHost_v2
    MemGetInfo_v2 MemHostGetDevicePointer_v2 MemcpyDtoDAsync_v2 MemcpyDtoHAsync_v2 MemcpyHtoDAsync_v2
    ModuleGetGlobal_v2 ModuleLoad ModuleUnload StreamAddCallback StreamWaitEvent)
  target_link_options(stand_in_cuda PRIVATE LINKER:--defsym=cu${name}=absent)
endforeach()

if(NOT SUMAC_OFFLOAD)
  return()
endif()

find_path(SUMAC_HSA_HEADERS hsa/hsa_ext_amd.h
  HINTS ENV ROCM_PATH PATHS /opt/rocm "${SUMAC_CACHE_DIR}/hsa/usr" PATH_SUFFIXES include
  DOC "Folder of hsa/hsa.h, for the tests")
find_path(SUMAC_CUDA_HEADERS cuda.h HINTS "${SUMAC_CUDA}" "${SUMAC_CACHE_DIR}/cuda-12.6"
  PATH_SUFFIXES include NO_DEFAULT_PATH DOC "Folder of cuda.h, for the tests")
foreach(vendor cuda hsa)
  string(TOUPPER SUMAC_${vendor}_HEADERS headers)
  add_executable(test_${vendor}_constants ${vendor}_constants.c)
  target_link_libraries(test_${vendor}_constants PRIVATE test_harness)
  target_include_directories(test_${vendor}_constants PRIVATE "${PROJECT_SOURCE_DIR}")
  if(${headers})
    target_include_directories(test_${vendor}_constants SYSTEM PRIVATE "${${headers}}")
    target_compile_definitions(test_${vendor}_constants PRIVATE HAS_HEADER)
  endif()
  sumac_test(driver.${vendor}_constants COMMAND test_${vendor}_constants)
endforeach()

if(SUMAC_HSA_HEADERS)
  include(amd.cmake)
elseif(SUMAC_AMD_ARCHS)
  sumac_test(driver.amd COMMAND sh -c "echo 'Skipped: there is no hsa.h.' && exit 77")
endif()
