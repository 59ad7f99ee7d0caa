#!/usr/bin/env bash
# The manual's Fortran program builds from the installed module, in both ways that the manual gives.
# shellcheck source=tests/packaging/common.sh
. "$(dirname "$0")/common.sh"
needs pkg-config gfortran

install_and_move
use_pkg_config "$prefix"
first_block fortran docs/fortran.md >demo.f90
gfortran "$(pkg-config --variable=fortran_source sumac)" demo.f90 "${sumac_flags[@]}"
./a.out

# Two programs share the module, and all of the tests are one of them, with wide integers.
mkdir project
mv demo.f90 project
{
  echo 'cmake_minimum_required(VERSION 3.25)'
  echo 'project(demo LANGUAGES Fortran)'
  first_block cmake docs/fortran.md
  echo "file(GLOB sources $SOURCE/tests/fortran/*.f90)"
  echo 'list(FILTER sources EXCLUDE REGEX "/(ranks|tiles)[.]f90")'
  # shellcheck disable=SC2016
  echo 'add_executable(tests ${sources})'
  echo 'target_link_libraries(tests PRIVATE sumac::fortran)'
} >project/CMakeLists.txt
FC=gfortran FFLAGS=-fdefault-integer-8 cmake -S project -B build -G Ninja -DCMAKE_PREFIX_PATH="$prefix"
cmake --build build
build/demo
build/tests
