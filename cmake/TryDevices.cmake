# Compiles and links a `target` region for each architecture, so that a toolchain that cannot fails
# here with the cure, and not minutes into the build.
if(NOT SUMAC_OFFLOAD OR SUMAC_HOST_DEVICES)
  return()
endif()

set(folder "${PROJECT_BINARY_DIR}/CMakeFiles/try_devices")
file(CONFIGURE OUTPUT "${folder}/region.c" CONTENT [[
int sum(int n) {
  int all = 0;
#pragma omp target teams distribute parallel for reduction(+ : all)
  for (int i = 0; i < n; i++)
    all += i;
  return all;
}
]])

foreach(arch IN LISTS SUMAC_ARCHS)
  set(command "${CMAKE_C_COMPILER}" -shared -fPIC region.c -o region.so
    ${SUMAC_LIBRARY_COMPILE_FLAGS} ${SUMAC_LIBRARY_LINK_FLAGS})
  list(TRANSFORM command REPLACE "^--offload-arch=.*" --offload-arch=${arch})
  if(command STREQUAL "${SUMAC_TRIED_${arch}}")
    continue()
  endif()
  execute_process(COMMAND ${command} WORKING_DIRECTORY "${folder}"
    RESULT_VARIABLE failed OUTPUT_VARIABLE log ERROR_VARIABLE log)
  if(NOT failed)
    set(SUMAC_TRIED_${arch} "${command}" CACHE INTERNAL "The command that built for ${arch}")
    continue()
  endif()
  string(REGEX MATCH "[^\n]*(error|fatal)[^\n]*" complaint "${log}")
  if(arch MATCHES "^sm_[0-9]+a$")
    set(cure "Name it without the a: Sumac uses nothing that only that form has.")
  elseif(complaint MATCHES "unable to execute|[Uu]nable to find|invalid linker")
    set(cure "A tool is missing. On Debian, install llvm-${SUMAC_CLANG_MAJOR}, \
lld-${SUMAC_CLANG_MAJOR} and clang-tools-${SUMAC_CLANG_MAJOR}.")
  else()
    set(cure "Check the name. Clang 19 knows NVIDIA's up to sm_90 and AMD's up to gfx942 and \
gfx1201; later ones take Clang 22, and sm_100 and sm_120 also CUDA 13.")
  endif()
  message(FATAL_ERROR "Clang ${SUMAC_CLANG_MAJOR} cannot build for ${arch}:\n ${complaint}\n${cure}")
endforeach()
