# A stand-in for the CUDA driver. A test has it preloaded, and it then answers to the driver's name.
# Its file has another, so that no search path can find it in place of the real one.
add_library(stand_in_cuda MODULE contexts.c for_gcc.c modules.c streams.c)
set_target_properties(stand_in_cuda PROPERTIES PREFIX "" SUFFIX .module)
target_link_options(stand_in_cuda PRIVATE LINKER:-soname,libcuda.so.1)
target_link_libraries(stand_in_cuda PRIVATE Threads::Threads)
target_compile_definitions(stand_in_cuda PRIVATE MAJOR=$<IF:$<BOOL:${SUMAC_HOST_DEVICES}>,0,9>)
foreach(name CtxSynchronize DeviceTotalMem_v2 EventCreate EventDestroy_v2 EventElapsedTime EventQuery
    EventRecord EventSynchronize LinkAddData LinkComplete LinkCreate LinkDestroy MemAllocHost_v2
    MemGetInfo_v2 MemHostGetDevicePointer_v2 MemcpyDtoDAsync_v2 MemcpyDtoHAsync_v2 MemcpyHtoDAsync_v2
    ModuleGetGlobal_v2 ModuleLoad ModuleUnload StreamAddCallback StreamWaitEvent)
  target_link_options(stand_in_cuda PRIVATE LINKER:--defsym=cu${name}=absent)
endforeach()
