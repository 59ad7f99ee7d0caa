find_library(CMOCKA_LIBRARY cmocka REQUIRED)
find_package(Threads REQUIRED)

# A back end is a name, and in backend_<name> the variables that select it. One that this machine
# lacks is still registered, and reports a skip.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(backends_CPU portable neon)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(backends_CPU portable avx2 avx512)
else()
  set(backends_CPU portable)
endif()
foreach(isa IN LISTS backends_CPU)
  set(backend_${isa} SUMAC_EXECUTOR=cpu SUMAC_ISA=${isa})
endforeach()
set(backends_ANY_CPU cpu)

set(backend_cpu SUMAC_EXECUTOR=cpu)
set(backend_tuned SUMAC_EXECUTOR=device SUMAC_ENGINE=tuned)
set(backend_directive SUMAC_EXECUTOR=device SUMAC_ENGINE=directive)
set(backend_lanes32 ${backend_tuned} SUMAC_EMULATED_LANES=32)
set(backend_lanes64 ${backend_tuned} SUMAC_EMULATED_LANES=64)
set(emulated_devices 0)
if(SUMAC_HOST_DEVICES)
  set(emulated_devices 1)
  set(backends_TUNED lanes32 lanes64)
  # The other presets run each ISA.
  set(backends_CPU cpu)
  list(APPEND backend_cpu TEST_SCALE=0.25)
elseif(SUMAC_OFFLOAD)
  set(backends_TUNED tuned)
endif()
if(SUMAC_OFFLOAD)
  set(backends_DIRECTIVE directive)
endif()
set(backends_DEVICE ${backends_TUNED} ${backends_DIRECTIVE})

# For ENVIRONMENT: fewer cases where each one is slow.
if(CMAKE_CROSSCOMPILING_EMULATOR)
  set(scale TEST_SCALE=0.1)
elseif(SUMAC_SANITIZE)
  set(scale TEST_SCALE=0.25)
endif()

# LLVM's Archer tells ThreadSanitizer where OpenMP's threads fork and join.
if(SUMAC_SANITIZE STREQUAL "thread")
  sumac_ask_clang(-print-file-name "" resources)
  set(openmp_for_thread_sanitizer "OMP_TOOL_LIBRARIES=${resources}/../../libarcher.so")
endif()

# The linker takes main.c only for a program that has no main() of its own.
file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_harness STATIC ${support_sources})
target_include_directories(test_harness PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_harness PRIVATE TESTS_EMULATED_DEVICES=${emulated_devices})
target_link_libraries(test_harness PUBLIC sumac::sumac ${CMOCKA_LIBRARY} Threads::Threads m ${CMAKE_DL_LIBS})

# Device code of the program's own, without which OpenMP offers it no GPU to map data to.
if(SUMAC_OFFLOAD AND NOT SUMAC_HOST_DEVICES)
  file(CONFIGURE OUTPUT offloading.c CONTENT "")
  add_library(test_offloading SHARED "${CMAKE_CURRENT_BINARY_DIR}/offloading.c")
  sumac_add_kernels(test_offloading)
endif()

# For ENVIRONMENT: has a test run on the stand-in for the CUDA driver.
set(stand_in LD_PRELOAD=$<TARGET_FILE:stand_in_cuda>)

# sumac_test_program(<target> <source>...): a cmocka program that may use support/harness.h.
function(sumac_test_program target)
  add_executable(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE test_harness $<TARGET_NAME_IF_EXISTS:test_offloading>)
endfunction()

# sumac_test(<name> COMMAND <target> [<argument>...] [ON <kind>...] [LABELS <label>...]
#            [ENVIRONMENT <variable>=<value>...])
# Registers <name>.<back end> for each of this build's back ends of these kinds: CPU (each ISA),
# ANY_CPU (the best one), TUNED, DIRECTIVE, or DEVICE (both engines). Without ON it registers <name>
# alone, with no back end forced.
function(sumac_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "COMMAND;ON;LABELS;ENVIRONMENT")
  set(backends "")
  if(NOT arg_ON)
    set(backends auto)
  endif()
  foreach(kind IN LISTS arg_ON)
    list(APPEND backends ${backends_${kind}})
  endforeach()
  if("threads" IN_LIST arg_LABELS)
    list(GET arg_COMMAND 0 program)
    add_dependencies(thread_tests ${program})
    list(APPEND arg_ENVIRONMENT ${openmp_for_thread_sanitizer})
  endif()
  foreach(backend IN LISTS backends)
    string(REGEX REPLACE "\\.auto$" "" test ${name}.${backend})
    set(environment ${backend_${backend}} ${arg_ENVIRONMENT})
    add_test(NAME ${test} COMMAND ${arg_COMMAND})
    set_tests_properties(${test} PROPERTIES ENVIRONMENT "${environment}" LABELS "${arg_LABELS}"
                                            SKIP_RETURN_CODE 77 TIMEOUT 600)
  endforeach()
endfunction()

foreach(suite driver unit conformance hardening fuzz exact bins quantiles operators warp streams mpi cpp fortran runtimes info packaging docs)
  add_subdirectory(${suite})
endforeach()
