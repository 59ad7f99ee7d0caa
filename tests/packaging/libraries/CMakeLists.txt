# Stands for a project that keeps its kernels in libraries, and links them with several compilers.
cmake_minimum_required(VERSION 3.25)
project(libraries LANGUAGES C CXX Fortran)
find_package(sumac REQUIRED)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Werror>")

foreach(type STATIC OBJECT SHARED)
  string(TOLOWER ${type} name)
  add_library(${name} ${type} kernels.c)
  sumac_add_kernels(${name})
endforeach()

# None of the targets that take the kernels from a library calls sumac_add_kernels().
add_library(static_of_object STATIC)
target_link_libraries(static_of_object PRIVATE object)
foreach(type STATIC SHARED)
  string(TOLOWER ${type}_over_static name)
  add_library(${name} ${type} relay.c)
  target_link_libraries(${name} PRIVATE static)
  target_compile_definitions(${name} INTERFACE RELAYED)
endforeach()

function(program name main library)
  add_executable(${name} ${main})
  target_link_libraries(${name} PRIVATE ${library})
endfunction()
foreach(library static object shared static_of_object static_over_static shared_over_static)
  program(c_${library} main.c ${library})
endforeach()
program(cxx_static main.cpp static)
program(fortran_static main.f90 static)

add_executable(fortran_own main.f90 kernels.c)
sumac_add_kernels(fortran_own)

add_executable(cxx_region region.cpp)
sumac_add_kernels(cxx_region)
