# The real libomptarget on a stand-in for AMD's HSA runtime. That has the real one's file name, by
# which libomptarget opens it, and so a folder that only these tests search.
add_library(stand_in_hsa SHARED hsa/agents.c hsa/executables.c hsa/memory.c hsa/queues.c)
set_target_properties(stand_in_hsa PROPERTIES
  OUTPUT_NAME hsa-runtime64 SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY hsa)
target_include_directories(stand_in_hsa SYSTEM PUBLIC "${SUMAC_HSA_HEADERS}")
target_compile_options(stand_in_hsa PRIVATE -Wno-unused-parameter)
target_link_libraries(stand_in_hsa PRIVATE Threads::Threads)
foreach(name amd_memory_fill executable_create executable_iterate_symbols memory_copy signal_create
    system_get_info)
  target_link_options(stand_in_hsa PRIVATE LINKER:--defsym=hsa_${name}=absent)
endforeach()

string(REGEX MATCH "gfx[0-9a-f]+" arch "${SUMAC_AMD_ARCHS}")
add_executable(test_amd amd.c)
target_compile_definitions(test_amd PRIVATE ARCHITECTURE="${arch}")
target_link_libraries(test_amd PRIVATE test_harness stand_in_hsa)
add_executable(test_amd_unified amd_unified.c)
target_link_libraries(test_amd_unified PRIVATE test_harness stand_in_hsa)
sumac_add_kernels(test_amd_unified)

# The linter reads their flags from a build that has no AMD code.
if(NOT SUMAC_AMD_ARCHS)
  set_target_properties(stand_in_hsa test_amd test_amd_unified PROPERTIES EXCLUDE_FROM_ALL ON)
  return()
endif()

# A real NVIDIA GPU would be found first.
set(on_stand_in LD_LIBRARY_PATH=$<TARGET_FILE_DIR:stand_in_hsa> CUDA_VISIBLE_DEVICES=-1)
sumac_test(driver.amd COMMAND test_amd
  ENVIRONMENT ${on_stand_in} STAND_IN_GPUS=gfx701,${arch},${arch})
sumac_test(driver.amd.unified COMMAND test_amd_unified
  ENVIRONMENT ${on_stand_in} STAND_IN_GPUS=${arch}:xnack+)
sumac_test(driver.amd.no_xnack COMMAND test_amd_unified
  ENVIRONMENT ${on_stand_in} STAND_IN_GPUS=${arch}:xnack-)

file(CONFIGURE OUTPUT other_code.c CONTENT "")
add_library(test_other_code MODULE "${CMAKE_CURRENT_BINARY_DIR}/other_code.c")
set(for_another_gpu -fopenmp --offload-arch=gfx803 -nogpulib)
target_compile_options(test_other_code PRIVATE ${for_another_gpu})
target_link_options(test_other_code PRIVATE ${for_another_gpu}
  -L${SUMAC_LLVM_LIBDIR} LINKER:-rpath,${SUMAC_LLVM_LIBDIR})
sumac_test(driver.amd.messages
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/amd_messages.sh" $<TARGET_FILE:sumac-info>
    $<TARGET_FILE:stand_in_hsa> ${arch} $<TARGET_FILE:test_other_code> ${SUMAC_KERNEL_CLANG}
  ENVIRONMENT ${on_stand_in})
