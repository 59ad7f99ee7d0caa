# sumac_add_kernels(<target>)
#
# Links <target> to Sumac, and compiles its C files with OpenMP for the devices that the library was
# built for, so that its operators and its own `target` regions run there. That takes the release
# of Clang that built the library; with any other compiler the same source runs on the CPU.
# SUMAC_CUDA_PATH, if set, replaces the CUDA toolkit that the library was built with.
function(sumac_add_kernels target)
  if(ARGN)
    message(FATAL_ERROR "sumac_add_kernels() takes one target, but was also given: ${ARGN}")
  endif()
  get_target_property(clang_major sumac::sumac SUMAC_KERNEL_CLANG)
  set(compile_flags -fopenmp)
  set(link_flags -fopenmp)
  if(clang_major)
    if(CMAKE_C_COMPILER_ID STREQUAL "Clang" AND CMAKE_C_COMPILER_VERSION MATCHES "^${clang_major}\\.")
      get_target_property(compile_flags sumac::sumac SUMAC_KERNEL_COMPILE_FLAGS)
      get_target_property(link_flags sumac::sumac SUMAC_KERNEL_LINK_FLAGS)
      if(SUMAC_CUDA_PATH)
        list(TRANSFORM compile_flags REPLACE "^--cuda-path=.*" "--cuda-path=${SUMAC_CUDA_PATH}")
        list(TRANSFORM link_flags REPLACE "^--cuda-path=.*" "--cuda-path=${SUMAC_CUDA_PATH}")
      endif()
    else()
      message(STATUS "Sumac: ${target}'s operators will run on the CPU only. "
        "To reach the GPU, compile it with Clang ${clang_major}.")
    endif()
  endif()
  # CMake drops a word that it has seen before, unless it is joined to its value.
  string(REGEX REPLACE "(-Xarch_device|-Xopenmp-target=[^;]*);" "SHELL:\\1 " compile_flags "${compile_flags}")
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C>:${compile_flags}>")
  target_link_options(${target} PRIVATE ${link_flags})
  # Not target_link_libraries(), whose two signatures cannot be mixed on one target.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES sumac::sumac m)
  # The device code of a static or object library is linked by whatever uses that library.
  get_target_property(type ${target} TYPE)
  if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
    target_link_options(${target} INTERFACE ${link_flags})
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES sumac::sumac m)
  endif()
endfunction()
