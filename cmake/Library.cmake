# libsumac.

# Gives one of Sumac's shared libraries its name (sumac::<name>), version, flags and exports.
function(sumac_configure_library target name)
  set(exports "${PROJECT_SOURCE_DIR}/src/sumac.map")
  add_library(sumac::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name}
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}
    C_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}"
    LINK_DEPENDS "${exports}")
  target_include_directories(${target}
    PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
    PRIVATE "${PROJECT_SOURCE_DIR}")
  target_compile_features(${target} INTERFACE c_std_11)
  # Results must not depend on the flags of a project around this one, or on whether the target has
  # a fused multiply-add.
  target_compile_options(${target} PRIVATE -fno-fast-math -fno-math-errno -ffp-contract=off
    $<$<C_COMPILER_ID:GNU>:-fno-allow-store-data-races>)
  if(SUMAC_CHECK_ABI)
    target_compile_options(${target} PRIVATE -g)
  endif()
  # Threads and exit handlers of the library outlive a dlclose().
  target_link_options(${target} PRIVATE "LINKER:--version-script=${exports}" LINKER:-z,nodelete)
endfunction()

file(GLOB_RECURSE cpu_sources CONFIGURE_DEPENDS cpu/*.c)
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  list(FILTER cpu_sources EXCLUDE REGEX "/avx(2|512)/[^/]*$")
endif()
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  list(FILTER cpu_sources EXCLUDE REGEX "/neon/[^/]*$")
endif()
file(GLOB core_sources CONFIGURE_DEPENDS src/core/*.c src/ops/*.c src/run/*.c src/check/*.c src/api/*.c)
# The files that hold device kernels.
file(GLOB kernel_sources CONFIGURE_DEPENDS src/ops/kernels/*.c)
if(SUMAC_OFFLOAD)
  file(GLOB_RECURSE offload_sources CONFIGURE_DEPENDS offload/*.c)
  file(GLOB device_only_sources CONFIGURE_DEPENDS
    offload/bins/*.c offload/copy/*.c offload/pass/*.c offload/quantiles/*.c offload/segments/*.c
    offload/select/*.c offload/topk/*.c)
  list(REMOVE_ITEM offload_sources ${device_only_sources}
    "${PROJECT_SOURCE_DIR}/offload/absent.c" "${PROJECT_SOURCE_DIR}/offload/anchor/anchor.c")
  list(APPEND kernel_sources ${device_only_sources})
else()
  set(offload_sources amd cuda mapping nvidia objects other_runtimes vendor)
  list(TRANSFORM offload_sources REPLACE ".+" "offload/runtime/\\0.c")
  list(APPEND offload_sources offload/absent.c offload/emulation/emulation.c)
endif()

# Each file's device code is linked apart. AMD's is generated at the link, in one thread, and an image
# of NVIDIA's has room for the PTX of one file.
function(sumac_link_kernels_apart)
  add_library(sumac_kernels OBJECT ${ARGN})
  set_target_properties(sumac_kernels PROPERTIES
    POSITION_INDEPENDENT_CODE ON
    C_VISIBILITY_PRESET hidden
    COMPILE_OPTIONS $<TARGET_PROPERTY:sumac,COMPILE_OPTIONS>
    INCLUDE_DIRECTORIES $<TARGET_PROPERTY:sumac,INCLUDE_DIRECTORIES>)
  foreach(source IN LISTS ARGN)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${PROJECT_SOURCE_DIR}")
    string(MAKE_C_IDENTIFIER ${source} name)
    set(object "$<FILTER:$<TARGET_OBJECTS:sumac_kernels>,INCLUDE,/${source}[.]>")
    # The link would run LLVM's OpenMP pass again. Clang warns that the flag is unused, but uses it.
    add_custom_command(OUTPUT ${name}.o
      COMMAND "${CMAKE_C_COMPILER}" -r -fPIC ${SUMAC_LIBRARY_LINK_FLAGS} -mllvm=-openmp-opt-disable
        "${object}" -o ${name}.o
      DEPENDS sumac_kernels "${object}"
      VERBATIM)
    target_sources(sumac PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${name}.o")
  endforeach()
  target_link_options(sumac PRIVATE -L${SUMAC_LLVM_LIBDIR} LINKER:-rpath,${SUMAC_LLVM_LIBDIR})
endfunction()

add_library(sumac SHARED ${cpu_sources} ${core_sources} ${offload_sources})
sumac_configure_library(sumac sumac)
target_link_libraries(sumac PRIVATE OpenMP::OpenMP_C Threads::Threads m ${CMAKE_DL_LIBS})
if(SUMAC_AMD_ARCHS OR SUMAC_NVIDIA_ARCHS)
  sumac_link_kernels_apart(${kernel_sources})
else()
  target_sources(sumac PRIVATE ${kernel_sources})
  target_link_options(sumac PRIVATE ${SUMAC_LIBRARY_LINK_FLAGS})
endif()
target_compile_options(sumac PRIVATE ${SUMAC_LIBRARY_DEFINITIONS})
if(SUMAC_OFFLOAD)
  find_package(LibLZMA REQUIRED)
  target_link_libraries(sumac PRIVATE LibLZMA::LibLZMA)
  # The library answers Clang's calls itself, and loads libomptarget only if it must.
  target_link_options(sumac PRIVATE ${SUMAC_WRAP_FLAGS} LINKER:--as-needed)
  file(REAL_PATH "${SUMAC_LLVM_LIBDIR}/libomptarget.so" libomptarget)
  cmake_path(GET libomptarget FILENAME libomptarget)
  set_property(SOURCE offload/runtime/openmp.c APPEND PROPERTY COMPILE_DEFINITIONS
    SUMAC_LIBOMPTARGET="${libomptarget}")
endif()
set_property(SOURCE ${kernel_sources} APPEND PROPERTY COMPILE_OPTIONS ${SUMAC_LIBRARY_COMPILE_FLAGS})
if(SUMAC_NVIDIA_ARCHS)
  # Its teams have 1024 threads, and Clang gives a bare kernel no launch bounds.
  set_property(SOURCE offload/bins/arrays.c APPEND PROPERTY COMPILE_OPTIONS -Xcuda-ptxas --maxrregcount=64)
  # Four teams must fit a multiprocessor, to hide each other's waits.
  set_property(SOURCE offload/quantiles/keys32.c offload/quantiles/keys64.c APPEND PROPERTY
    COMPILE_OPTIONS -Xcuda-ptxas --maxrregcount=64)
endif()
if(SUMAC_CHECK_ABI)
  # Debug information would slow the longest compilations, and they hold no entry points.
  set_property(SOURCE ${kernel_sources} APPEND PROPERTY COMPILE_OPTIONS -g0)
endif()
if(SUMAC_SANITIZE AND NOT SUMAC_OFFLOAD)
  # Optimising so much checked code takes minutes longer than running it as it is.
  set_property(SOURCE ${kernel_sources} cpu/avx2/kernels.c cpu/avx512/kernels.c APPEND PROPERTY
    COMPILE_OPTIONS -O0)
endif()
if(SUMAC_FUZZ)
  set_property(SOURCE ${core_sources} APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
endif()
